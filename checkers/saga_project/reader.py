"""A project as facts: the files that it opens, such as `Data › input/ground.sg-grd-z › kind`."""

import posixpath

from wgym_desktop.checkers.reading import parsed_xml, parsing, read_bytes
from wgym_desktop.sdk import Facts, Snapshot

NOISE = {
    "maps, and each file's caption, colours and other settings for display": (
        "They are how the window looked, and SAGA writes all its defaults on any save."
    ),
}

_OVERRIDES = {"No Data": "-99999; -99999", "Z-Scale": "1", "Z-Offset": "0"}
"""The settings by which a project changes a file's values as it opens it, with their defaults."""


def read(snapshot: Snapshot, file: str) -> Facts:
    with parsing(file, "a SAGA project"):
        root = parsed_xml(read_bytes(snapshot, file))
    data = {}
    for dataset in root.iterfind("DATA/DATASET"):
        path = posixpath.normpath(posixpath.join(posixpath.dirname(file), dataset.findtext("FILE", "")))
        settings = {name: dataset.findtext(f"parameters/OPTION[@name='{name}']") for name in _OVERRIDES}
        changed = {name: value for name, value in settings.items() if value != _OVERRIDES[name]}
        data[path.rpartition("/Desktop/")[2]] = {"kind": dataset.get("type")} | changed
    return {"Data": data}
