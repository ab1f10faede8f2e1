"""Blender: its profile, generated scenes and gestures."""
