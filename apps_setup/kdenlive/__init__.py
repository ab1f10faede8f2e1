"""Kdenlive: its profile, seeded footage, gestures and stages."""
