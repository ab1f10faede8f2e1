"""Runs inside PyMOL, beside the reader's dump.py: traces session.pse, then without labels, then dashes.

Then it traces each label alone, on nothing. So that the residues' labels can be read, it also traces where
each would be uncovered, and the letters of its font. index.json says which file is which.
"""

import functools
import json
import re
import runpy
import string
import sys
import zipfile
from typing import Any

from pymol import cmd  # type: ignore[import-not-found]

MOST_LABELS, ONE_SHORT_LINE = 20, re.compile(".{1,30}")
ALPHABET = string.ascii_letters + string.digits + " -/`"
BLACK_CARD = {
    "label_color": "0x010101",
    "label_bg_color": "0x010101",
    "label_bg_transparency": 0,
    "label_padding": (40, 40, 0),
}
width, height, outlines = map(int, sys.argv[-3:])


def load() -> None:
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


def trace(width: int, height: int) -> str:
    cmd.png(file := f"{len(archive.namelist())}.png", width, height, ray=1)
    archive.write(file)
    return file


def trace_card(owner: str) -> str:
    """A wide black card in the label's place shows what would cover the label, at any size."""
    cmd.hide("labels")
    cmd.show("labels", owner)
    cmd.alter(owner, "s.label_position = (0, 0, s.label_position[2])")
    for name, value in BLACK_CARD.items():
        cmd.set(name, value, owner)
    return trace(width // 2, height // 2)


@functools.cache
def trace_text(text: str, font: int, size: float, ink: str, outline: str) -> str:
    """It starts at the middle of the picture. Small letters are bent to fit the pixels, so size matters."""
    size = size if 0 < size < 24 else 24
    for name, value in {"font_id": font, "size": size, "color": ink, "outline_color": outline}.items():
        cmd.set(f"label_{name}", value)
    cmd.label("pen", repr(text))
    return trace(int(size * (len(text) + 1)) * 4, 96)


def colour(setting: str, owner: str) -> str:
    """In a form that lasts when the session's own names for colours are gone."""
    if (name := cmd.get(setting, owner)) in ("default", "front", "back"):
        return str(name)
    return "0x" + bytes(min(255, round(255 * each)) for each in cmd.get_color_tuple(name) or (0, 0, 0)).hex()


def set_everywhere(settings: dict[str, Any]) -> None:
    """For the session, and for each object and atom that has its own."""
    for name, value in settings.items():
        cmd.set(name, value)
        cmd.unset(name, "*")
        cmd.unset(name, "(all)")


load()
distances = [name for name in cmd.get_names(enabled_only=1) if cmd.get_type(name) == "object:measurement"]
labels: list[dict[str, Any]] = [{"owner": f"%{name}", "name": "the distance"} for name in distances]
cmd.iterate(
    "enabled and rep labels",
    "label.strip() and labels.append({'object': model, 'owner': f'%{model} and index {index}',"
    " 'name': f'the label of {resn}-{resi}', 'text': label, 'font': (s.label_font_id, s.label_size),"
    " 'has line': s.label_connector})",
    space={"labels": labels},
)
del labels[MOST_LABELS:]
to_read = [label for label in labels if ONE_SHORT_LINE.fullmatch(label.get("text", ""))]
for label in to_read:
    label["font"] += tuple(colour(f"label_{name}", label["object"]) for name in ("color", "outline_color"))

with zipfile.ZipFile("pictures.zip", "w") as archive:
    scenes = [trace(width, height)]
    for hidden in ("labels", "dashes"):
        cmd.hide(hidden)
        scenes.append(trace(width, height))
    cmd.set("ray_opaque_background", 0)
    set_everywhere({"label_connector": 0, "label_bg_color": -1, "label_bg_outline": 0})
    for label in labels:
        cmd.hide("everything")
        cmd.show("labels", label["owner"])
        label["alone"] = trace(width, height)
        if label.get("has line"):
            cmd.alter(label["owner"], "s.label_position = s.label_placement_offset = (0, 0, 0)")
            label["on its atom"] = trace(width, height)

    load()
    set_everywhere({"ray_opaque_background": 0, "ray_trace_mode": 0, "label_outline_color": -1})
    for label in to_read:
        label["card"] = trace_card(label["owner"])

    cmd.reinitialize()
    cmd.pseudoatom("pen", pos=(0, 0, 0), color="black")
    cmd.hide("everything")
    cmd.zoom("pen", 5)
    cmd.viewport(48, 48)
    cmd.bg_color("white")
    set_everywhere({"antialias": 0, "depth_cue": 0, "label_position": (1, 0, 0)})
    for label in to_read:
        text, font = label["text"], label["font"]
        label["beginnings"] = [trace_text(text[: at + 1], *font) for at in range(len(text))]
        label["alphabet"] = {letter: trace_text(letter, *font) for letter in ALPHABET + text}
    archive.writestr("index.json", json.dumps({"scenes": scenes, "labels": labels}))
