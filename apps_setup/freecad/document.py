"""The FreeCAD document that a task opens. Only FreeCAD can write one."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path

from wgym_desktop.sdk.headless import made_by

_SCRIPT = Path(__file__).with_name("make_document.py")


def write_document(
    path: Path,
    *,
    view_centre: Sequence[float] = (0, 0, 0),
    view_height: float = 220,
    bracket: Mapping[str, Sequence[Sequence[str]]] | None = None,
) -> None:
    """Empty, unless `bracket` gives the rows of its `parameters` and `revisions`."""
    given = {"name": path.name, "centre": view_centre, "height": view_height, "bracket": bracket}
    files: dict[str, Path | bytes] = {_SCRIPT.name: _SCRIPT, "given.json": json.dumps(given).encode()}
    path.write_bytes(made_by("freecad", ["freecadcmd", _SCRIPT.name], files, path.name))
