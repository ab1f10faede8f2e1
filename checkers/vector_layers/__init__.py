"""GeoPackage and GeoJSON files."""

SUFFIXES = (".gpkg", ".geojson")
CHECK_TYPE = "layers"
LITTER = ("*.qmd", "*.aux.xml")
PARTS = {".gpkg-wal": ".gpkg"}
