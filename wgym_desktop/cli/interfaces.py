"""Serving a task to other programs."""
