"""glTF 2.0 models."""

SUFFIXES = (".glb",)
"""Not .gltf, whose vertices are in other files."""
CHECK_TYPE = "gltf"
LIMITED_AS = {".gltf": "json", ".glb": "archive"}
