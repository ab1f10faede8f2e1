"""GIMP: its profile, peek, gestures and the pictures that its tasks start from."""
