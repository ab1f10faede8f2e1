"""The render, of which every frame is compared with that of the finished edit."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from wgym_desktop.apps_setup.kdenlive.footage import RATE, SIZE, timecode
from wgym_desktop.checkers.video.reader import read_pictures
from wgym_desktop.sdk import ANY, Claim, Facts, Fault, Goal

from .scenario import Tutorial

_PATCH = (6, 2)
"""Rows and columns. The bar at the foot of a shot grows by more than this in each frame."""
_PATCH_WITHIN, _MEAN_WITHIN = 60, 8
"""Of 255. They allow for compression, and for either of the usual colour matrices."""


def rendered(file: str, film: Tutorial) -> Claim:
    length = sum(film.final_lengths)
    form = {"codec": "h264", "size": SIZE, "rate": RATE, "frames": length, "peak of its sound": None}

    def goal(now: Facts, start: Facts, pictures: list[Any]) -> Goal:
        for at, (found, (name, wanted)) in enumerate(zip(pictures, _edit(film), strict=False)):
            if not any(_alike(found, each) for each in wanted):
                return form | {"pictures": Fault(f"{name} at {timecode(at)}", "another picture")}
        return form | {"pictures": ANY}

    return Claim(file, goal, using=[lambda now: read_pictures(now, file, SIZE, length)])


def _edit(film: Tutorial) -> Iterator[tuple[str, list[Any]]]:
    """For each frame, its name and the pictures that will do. The time-lapse may be one step off."""
    for shot, length in zip(film.shots, film.final_lengths, strict=True):
        pictures, kept = list(shot.pictures()), [at for at in range(shot.length) if at not in shot.blemish]
        speed = len(kept) / length
        slack = math.ceil(speed) + 1 if speed > 1 else 0
        for at in (kept[round(number * speed)] for number in range(length)):
            yield f"frame {at} of {shot.file}", pictures[max(0, at - slack) : at + slack + 1]


def _alike(one: Any, other: Any) -> bool:
    rows, columns = _PATCH
    difference = (one.astype(np.int16) - other).reshape(-1, rows, SIZE[0] // columns, columns)
    patches = abs(difference.sum(axis=1).sum(axis=2)) / (rows * columns)
    return bool(patches.max() <= _PATCH_WITHIN and patches.mean() <= _MEAN_WITHIN)
