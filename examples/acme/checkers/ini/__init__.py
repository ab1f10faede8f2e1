"""Settings files with sections."""

SUFFIXES = (".ini",)
