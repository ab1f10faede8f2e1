"""Sound files, and what a listener would hear in one."""

SUFFIXES = (".wav", ".flac", ".mp3", ".ogg", ".aiff")
