"""Audacity: its profile, seeded recordings, gestures and stages."""
