"""GnuCash books in SQLite form."""

SUFFIXES = (".gnucash",)
LITTER = ("*.gnucash.*.gnucash", "*.gnucash.*.log", "*.gnucash.*.lnk")
