"""Fresh pictures of the saved session, which render.py makes in PyMOL."""

import functools
import io
import json
import zipfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image, ImageDraw

from wgym_desktop.checkers import pymol_session
from wgym_desktop.sdk.headless import run_headless

from .lettering import Label
from .pixels import dimmed, on_paper

_SCRIPTS = (Path(__file__).with_name("render.py"), Path(pymol_session.__file__).with_name("dump.py"))


@functools.lru_cache(2)
def traced(session: bytes, size: tuple[int, int], outlines: int) -> "Trace":
    files: dict[str, Path | bytes] = {"session.pse": session, **{each.name: each for each in _SCRIPTS}}
    command = ["pymol", "-cqk", "render.py", "--", *map(str, (*size, outlines))]
    return Trace(run_headless("pymol", command, files, "pictures.zip"))


class Trace:
    def __init__(self, pictures: bytes) -> None:
        self._archive = zipfile.ZipFile(io.BytesIO(pictures))
        index = json.loads(self._archive.read("index.json"))
        self.scenes = [self._image(file) for file in index["scenes"]]
        """The whole, the same without its labels, and that without its dashes."""
        labels = index["labels"]
        places = [np.nonzero(np.asarray(self._image(each["alone"]))[..., 3] > 60) for each in labels]
        self.letters = [(label["name"], at) for label, at in zip(labels, places, strict=True)]
        """Each label, with the rows and the columns of its pixels if nothing covered it."""
        # Copies of a label lie on each other, and are read once.
        by_box = {
            (columns.min(), rows.min(), columns.max() + 1, rows.max() + 1): label
            for label, (rows, columns) in zip(labels, places, strict=True)
            if len(rows)
        }
        self._lines = Image.new("1", self.scenes[0].size)
        for box, label in by_box.items():
            if "on its atom" in label:
                self._draw_line(self._image(label["on its atom"]), box)
        self._ink = functools.cache(self._read_ink)
        found = (
            self._label(label, box, by_box.keys() - {box}) for box, label in by_box.items() if "card" in label
        )
        self.to_read = [label for label in found if label.beginnings[-1].any()]

    def _image(self, file: str) -> Image.Image:
        return Image.open(self._archive.open(file)).convert("RGBA")

    def _draw_line(self, centred: Image.Image, box: Any) -> None:
        """With no display, PyMOL leaves out the line that leads from an atom to its label."""
        if around := centred.getchannel("A").getbbox():
            atom = np.add(around[:2], around[2:]) / 2
            ends = [*atom, *np.clip(atom, box[:2], box[2:])]
            ImageDraw.Draw(self.scenes[0]).line(ends, "black")
            ImageDraw.Draw(self._lines).line(ends, 1, width=20)

    def _label(self, label: dict[str, Any], box: Any, others: Iterable[Any]) -> Label:
        card = np.asarray(self._image(label["card"]).resize(self.scenes[0].size, Image.Resampling.NEAREST))
        uncovered = (card[..., :3].max(axis=2) < 48) & (card[..., 3] > 0) & ~np.asarray(self._lines)
        for left, top, right, bottom in others:
            uncovered[max(0, top - 3) : bottom + 3, max(0, left - 3) : right + 3] = False
        alone = np.asarray(self._image(label["alone"]))
        colour = _darkest(alone[alone[..., 3] > alone[..., 3].max() * 0.8][:, :3])
        font = {letter: self._ink(file) for letter, file in label["alphabet"].items()}
        beginnings = list(map(self._ink, label["beginnings"]))
        name, text, is_outlined = label["name"], label["text"], label["font"][-1] != "default"
        return Label(name, text, font, beginnings, box, uncovered, colour, is_outlined)

    def _read_ink(self, file: str) -> Any:
        rgb = np.asarray(on_paper(self._image(file)))
        ink = 255 - dimmed(rgb[:, rgb.shape[1] // 2 :], _darkest(rgb.reshape(-1, 3))).astype(np.float32)
        return ink * (ink > 20) / max(ink.max(), 128)


def _darkest(colours: Any) -> Any:
    return colours[colours.sum(axis=1).argmin()].astype(int)
