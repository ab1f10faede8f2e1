"""Data sets in Weka's ARFF format, dense or sparse."""

SUFFIXES = (".arff",)
