"""The job file that KiCad writes beside a set of Gerber files."""

SUFFIXES = (".gbrjob",)
