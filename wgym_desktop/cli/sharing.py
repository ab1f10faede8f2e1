"""Exporting runs."""
