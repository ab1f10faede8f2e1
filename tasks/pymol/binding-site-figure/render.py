"""Runs inside PyMOL, beside the reader's dump.py: traces session.pse, then without labels, then dashes."""

import runpy
import sys
import zipfile

from pymol import cmd  # type: ignore[import-not-found]

width, height, outlines = map(int, sys.argv[-3:])
runpy.run_path("dump.py")["load"]("session.pse")
for name, value in {"ray_shadow": 0, "antialias": 0, "ray_trace_mode": outlines}.items():
    cmd.set(name, value)
# Where copies lie on each other the window shows the first, and a trace would show the last.
earlier = "none"
for name in cmd.get_object_list("enabled"):
    for rep in ("sticks", "cartoon"):
        cmd.hide(rep, f"%{name} within 0.01 of (({earlier}) and rep {rep})")
    earlier += f" or %{name}"
with zipfile.ZipFile("pictures.zip", "w") as archive:
    for file, hidden in {"fresh.png": "", "bare.png": "labels", "undashed.png": "dashes"}.items():
        if hidden:
            cmd.hide(hidden)
        cmd.png(file, width, height, ray=1)
        archive.write(file)
