"""Tiled: its profile, peek, gestures and the levels that its tasks start from."""
