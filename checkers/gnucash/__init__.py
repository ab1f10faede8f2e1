"""GnuCash books in SQLite form."""

SUFFIXES = (".gnucash",)
CHECK_TYPE = "gnucash"
LITTER = ("*.gnucash.*.gnucash", "*.gnucash.*.log", "*.gnucash.*.lnk")
