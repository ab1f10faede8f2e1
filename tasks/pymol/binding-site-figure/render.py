"""Runs inside PyMOL, beside the reader's dump.py: traces session.pse, then without labels, then dashes.

Then it traces each label alone, on nothing.
"""

import runpy
import sys
import zipfile

from pymol import cmd  # type: ignore[import-not-found]

MOST_LABELS = 20

width, height, outlines = map(int, sys.argv[-3:])
runpy.run_path("dump.py")["load"]("session.pse")
for name, value in {"ray_shadow": 0, "antialias": 0, "ray_trace_mode": outlines}.items():
    cmd.set(name, value)
if cmd.get_setting_float("label_size") < 0:  # In ångströms, which a trace scales to the window.
    cmd.viewport(width, height)
# Where copies lie on each other the window shows the first, and a trace would show the last.
earlier = "none"
for name in cmd.get_object_list("enabled"):
    for rep in ("sticks", "cartoon"):
        cmd.hide(rep, f"%{name} within 0.01 of (({earlier}) and rep {rep})")
    earlier += f" or %{name}"
distances = [name for name in cmd.get_names(enabled_only=1) if cmd.get_type(name) == "object:measurement"]
labels = {f"%{name}": "the distance" for name in distances}
cmd.iterate(
    "enabled and rep labels",
    "label.strip() and labels.update({f'%{model} and index {index}': f'the label of {resn}-{resi}'})",
    space={"labels": labels},
)
with zipfile.ZipFile("pictures.zip", "w") as archive:
    for file, hidden in {"fresh.png": "", "bare.png": "labels", "undashed.png": "dashes"}.items():
        if hidden:
            cmd.hide(hidden)
        cmd.png(file, width, height, ray=1)
        archive.write(file)
    cmd.set("ray_opaque_background", 0)
    for number, (owner, name) in enumerate(list(labels.items())[:MOST_LABELS]):
        cmd.hide("everything")
        cmd.show("labels", owner)
        cmd.png("label.png", width, height, ray=1)
        archive.write("label.png", f"{number}/{name}")
