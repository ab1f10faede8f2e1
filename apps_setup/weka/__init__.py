"""Weka: its profile, seeded data sets, gestures and stages."""
