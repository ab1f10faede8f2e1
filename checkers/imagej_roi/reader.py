"""Regions as facts, such as `Regions › liver › outline`, in pixels."""

from collections.abc import Iterable
from pathlib import PurePosixPath
from typing import Any

import numpy as np
from numpy.typing import NDArray
from roifile import ROI_OPTIONS, ROI_SUBTYPE, ROI_TYPE, ImagejRoi

from wgym_desktop.checkers.reading import opened_zip, parsing, read_bytes
from wgym_desktop.sdk import Facts, Free, Snapshot, numbered

NOISE = {
    "the order of regions": "They are told apart by name.",
    "colours, line widths, fonts, groups and properties": "They do not change what an area measures.",
    "the handles of a spline, an ellipse or a rotated rectangle": "Its outline is a fact.",
}
FREE = (
    Free(("Regions", "*", "position"), "The ROI Manager notes the slice that happened to show."),
    Free(("Regions", "*", "filled"), "It measures the same."),
)

_AREAS = (ROI_TYPE.POLYGON, ROI_TYPE.RECT, ROI_TYPE.OVAL, ROI_TYPE.FREEHAND, ROI_TYPE.TRACED)
_ANNOTATIONS = {ROI_SUBTYPE.TEXT: "text", ROI_SUBTYPE.ARROW: "arrow", ROI_SUBTYPE.IMAGE: "image"}


def read(snapshot: Snapshot, file: str) -> Facts:
    data = read_bytes(snapshot, file)
    with parsing(file, "ImageJ regions"):
        if file.lower().endswith(".roi"):
            return {"Regions": regions([(file, data)])}
        archive = opened_zip(data)
        return {"Regions": regions((name, archive.read(name)) for name in archive.namelist())}


def regions(files: Iterable[tuple[str, bytes]]) -> Facts:
    """A region with no name of its own has that of its file."""
    decoded = ((PurePosixPath(name).stem, ImagejRoi.frombytes(data)) for name, data in files)
    return numbered((roi.name or name, _region(roi)) for name, roi in decoded)


def _region(roi: ImagejRoi) -> Facts:
    """`outline` is a list of paths. Where those of an area overlap, they make a hole."""
    kind = _ANNOTATIONS.get(roi.subtype, "area" if roi.roitype in _AREAS else roi.roitype.name.lower())
    return {
        "kind": kind,
        "outline": [[[round(float(each), 2) for each in point] for point in path] for path in _paths(roi)],
        "text": roi.text if kind == "text" else None,
        "filled": any(roi.fill_color) or None,
        "position": roi.position or roi.t_position or roi.z_position or None,
    }


def _paths(roi: ImagejRoi) -> Iterable[Iterable[Iterable[float]]]:
    if roi.composite or roi.roitype not in (ROI_TYPE.OVAL, ROI_TYPE.RECT):
        is_spline = roi.options & ROI_OPTIONS.SPLINE_FIT and roi.roitype in _AREAS
        return [_spline(path) if is_spline else path.tolist() for path in roi.coordinates(multi=True)]
    # ImageJ measures these two by their bounds in whole pixels.
    left, top, right, bottom = roi.left, roi.top, roi.right, roi.bottom
    arc = np.inf if roi.roitype == ROI_TYPE.OVAL else roi.rounded_rect_arc_size
    across, down = min(arc, right - left) / 2, min(arc, bottom - top) / 2
    if across <= 0 or down <= 0:
        return [[(left, top), (right, top), (right, bottom), (left, bottom)]]
    # A corner on each row of pixels, so that the outline covers just those that ImageJ does.
    ys, middle = np.arange(top, bottom) + 0.5, (left + right) / 2
    rises = (1 - np.minimum(ys - top, bottom - ys) / down).clip(0)
    rows = list(zip(np.round(across * (1 - np.sqrt(1 - rises**2))), ys, strict=True))
    lefts, rights = [(left + inset, y) for inset, y in rows], [(right - inset, y) for inset, y in rows]
    return [[*rights, (middle, bottom), *reversed(lefts), (middle, top)]]


def _spline(handles: NDArray[Any]) -> Iterable[Iterable[float]]:
    """Only these are saved. ImageJ joins them with a closed cubic, spaced by the roots of their gaps."""
    knots = np.append(0, np.hypot(*(np.roll(handles, -1, axis=0) - handles).T).clip(0.001) ** 0.5).cumsum()

    def basis(places: NDArray[Any]) -> NDArray[Any]:
        turns = (places[:, None] - knots[:-1]) / knots[-1] % 1
        return np.column_stack([(turns * (1 - turns)) ** 2, np.ones(len(places))])

    # The weights of these quartics sum to 0, which leaves a cubic.
    system = np.vstack([basis(knots[:-1]), [*[1] * len(handles), 0]])
    weights = np.linalg.solve(system, np.vstack([handles, [0, 0]]))
    return list(basis(np.linspace(0, knots[-1], 100)) @ weights)
