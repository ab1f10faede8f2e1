"""Films in MP4 files."""

SUFFIXES = (".mp4",)
