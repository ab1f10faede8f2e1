"""GeoPackage and GeoJSON files."""

SUFFIXES = (".gpkg", ".geojson")
CHECK_TYPE = "layers"
LIMITED_AS = {".geojson": "json"}
LITTER = ("*.qmd", "*.aux.xml")
PARTS = {".gpkg-wal": ".gpkg"}
