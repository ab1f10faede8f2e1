"""SAGA's compressed grids."""

from dataclasses import dataclass

SUFFIXES = (".sg-grd-z",)


@dataclass(frozen=True)
class GridSystem:
    columns: int
    rows: int
    cell: float
    west: float
    south: float
    """Both are of the first cell's centre."""

    def easting(self, column: int) -> str:
        return f"{self.west + column * self.cell:.10g} E"

    def northing(self, row: int) -> str:
        return f"{self.south + row * self.cell:.10g} N"
