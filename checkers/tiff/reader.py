"""A TIFF as facts, such as `Images › 3` and `pixel width`. Lengths with a unit are in millimetres."""

import io
from typing import Any

import numpy as np
import tifffile
from numpy.typing import NDArray

from wgym_desktop.checkers.imagej_roi.reader import regions
from wgym_desktop.checkers.reading import digest, parsing, read_bytes
from wgym_desktop.sdk import Facts, Free, Snapshot, same

MAX_VALUES = 64_000_000


def _is_rounded(now: Any, before: Any, document: Facts) -> bool:
    return isinstance(before, float) and same(now, before, abs(before) * 2e-5)


def _hides_nothing(now: Any, before: Any, document: Facts) -> bool:
    """What is drawn to measure, and no text, arrow, brush stroke or pasted image."""
    return isinstance(now, dict) and now.get("kind") in ("area", "line", "point") and "filled" not in now


NOISE = {
    "byte order, compression, strips and the writer's name": "They are how the same values are stored.",
    "the coefficients of a polynomial calibration": "The images hold the values that result.",
    "a label that is a title and the header": "ImageJ gives a single image one unasked.",
    "the selection, the window's title and the animation's settings": "They are the view.",
}
FREE = (
    Free(("type",), "It is how the values are stored, and those are facts of their own."),
    Free(("display range",), "It is the view, and changes no value."),
    Free(("Overlay", "*"), "Saving keeps the outlines that the ROI Manager shows.", _hides_nothing, new=True),
    *(
        Free((name,), "A TIFF stores it as a fraction.", _is_rounded)
        for name in ("pixel width", "pixel height")
    ),
)

_MILLIMETRES = {"mm": 1, "millimeter": 1, "millimetre": 1, "cm": 10, "m": 1000, "inch": 25.4, "nm": 1e-6}
_MILLIMETRES |= dict.fromkeys(("um", "µm", "\\u00b5m", "micron", "microns"), 1e-3)
_POLYNOMIALS = range(4)
"""ImageJ's numbers for the calibration functions of the first to fourth degree."""
_UNLISTED = ("ImageJ", "images", "slices", "hyperstack", "mode", "loop", "fps", "name", "UniqueName", "ROI")
_LAYOUT_TAGS = {254, 256, 257, 258, 259, 262, 270, 273, 277, 278, 279, 282, 283, 284, 296, 305, 317, 320, 339}
_IMAGEJ_TAGS = {50838, 50839}


class Plane(str):
    """It reads and compares as a mean and a digest. A goal can look at its calibrated `values`."""

    values: NDArray[np.float32]

    @classmethod
    def of(cls, values: NDArray[Any]) -> "Plane":
        values = values.astype(np.float32) + 0  # The sum turns -0 into 0.
        plane = cls(f"mean {values.mean():.6g}, digest {digest(values.tobytes(), 10)}")
        plane.values = values
        return plane


def read(snapshot: Snapshot, file: str) -> Facts:
    data = read_bytes(snapshot, file)
    with parsing(file, "a TIFF image"), tifffile.TiffFile(io.BytesIO(data)) as tiff:
        if sum(series.size for series in tiff.series) > MAX_VALUES:
            raise ValueError(f"more than {MAX_VALUES:,} values")
        page, notes = tiff.pages.first, dict(tiff.imagej_metadata or {})
        planes = [each for one in tiff.series for each in one.asarray().reshape(-1, *one.keyframe.shape)]
        if len(planes) < notes.get("images", 1):
            raise ValueError(f"only {len(planes)} of {notes['images']} images")
        return _facts(page, _calibrated(planes, notes), notes)


def _facts(page: tifffile.TiffPage, planes: list[NDArray[Any]], notes: dict[str, Any]) -> Facts:
    """Each note is taken out as it is read, so that the rest can be listed."""
    labels, overlays = (_listed(notes.pop(name, [])) for name in ("Labels", "Overlays"))
    notes |= notes.pop("Properties", {})
    header = str(notes.pop("Info", "")).strip() or (None if page.is_imagej else page.description or None)
    tags = (tag for tag in page.tags.values() if tag.code not in _LAYOUT_TAGS | _IMAGEJ_TAGS)
    return {
        "size": [page.imagewidth, page.imagelength],
        "type": "RGB" if page.samplesperpixel > 1 else f"{page.bitspersample}-bit",
        **_scale(page, notes),
        "value unit": notes.pop("vunit", None),
        "display range": [notes.pop("min"), notes.pop("max")] if {"min", "max"} <= notes.keys() else None,
        "lookup table": _lookup_table(page),
        "header": header,
        "Labels": {number: _label(str(label).strip(), header) for number, label in enumerate(labels, 1)},
        "Overlay": regions(("unnamed", each) for each in overlays),
        "Images": {number: Plane.of(each) for number, each in enumerate(planes, 1)},
        "Notes": {name: _brief(each) for name, each in notes.items() if name not in _UNLISTED},
        "Tags": {tag.name: _brief(tag.value) for tag in tags},
    }


def _calibrated(planes: list[NDArray[Any]], notes: dict[str, Any]) -> list[NDArray[Any]]:
    if notes.get("cf") not in _POLYNOMIALS:
        return planes
    coefficients = [notes.pop(f"c{power}", 0) for power in range(notes.pop("cf") + 2)]
    floor = 0 if notes.pop("zeroclip", False) else -np.inf
    return [np.maximum(np.polyval(coefficients[::-1], each.astype(float)), floor) for each in planes]


def _scale(page: tifffile.TiffPage, notes: dict[str, Any]) -> Facts:
    unit = notes.pop("unit", {2: "inch", 3: "cm"}.get(page.tags.valueof("ResolutionUnit"), "pixel"))
    units = [str(notes.pop(name, unit)).lower() for name in ("xunit", "yunit", "zunit")]
    sizes = [*(1 / each for each in page.resolution), notes.pop("spacing", 1)]
    lengths = (
        float(f"{size * _MILLIMETRES.get(each, 1):.6g}") for size, each in zip(sizes, units, strict=True)
    )
    return {
        "unit": ", ".join(dict.fromkeys("mm" if each in _MILLIMETRES else each for each in units)),
        **dict(zip(("pixel width", "pixel height", "slice spacing"), lengths, strict=True)),
    }


def _label(text: str, header: str | None) -> str | None:
    return None if text.partition("\n")[2] == header else text or None


def _lookup_table(page: tifffile.TiffPage) -> str | None:
    if page.colormap is None:
        return "inverted" if page.photometric == tifffile.PHOTOMETRIC.MINISWHITE else None
    is_grey = page.colormap.shape[1] == 256 and (page.colormap >> 8 == np.arange(256)).all()
    return None if is_grey else f"digest {digest(page.colormap.tobytes(), 10)}"


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _brief(value: Any) -> Any:
    return value if isinstance(value, str | int | float) else f"digest {digest(value, 10)}"
