"""GnuCash books in SQLite form."""

SUFFIXES = (".gnucash",)
