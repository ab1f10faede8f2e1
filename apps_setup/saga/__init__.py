"""SAGA GIS: generated grids, and the gestures and stages that tasks share."""
