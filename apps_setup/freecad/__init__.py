"""FreeCAD: its profile, gestures, drawings, and goals for solids."""
