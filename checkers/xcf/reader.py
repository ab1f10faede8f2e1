"""An XCF file as facts, read by GIMP itself. A layer's `shows` is what it alone adds to the canvas."""

import base64
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from PIL import Image, ImageChops, ImageStat

from wgym_desktop.checkers.image_file import Box
from wgym_desktop.checkers.image_file.pixels import Pixels, above
from wgym_desktop.checkers.reading import parsed_xml
from wgym_desktop.checkers.through_app import read_with
from wgym_desktop.sdk import Facts, Free, Snapshot

_START = """
mkdir -p /tmp/gimp/plug-ins
cp -R /usr/lib/*/gimp/3.0/plug-ins/python-eval /tmp/gimp/plug-ins
echo '(plug-in-path "/tmp/gimp/plug-ins")' > /tmp/gimp/gimprc
export GIMP3_DIRECTORY=/tmp/gimp
exec gimp-console --no-data --quit --batch-interpreter python-fu-eval -b "import runpy; runpy.run_path('$0')"
"""
"""With all of its plug-ins, GIMP would take three times as long to start."""


def _is_spare(layer: Facts | None, *_: object) -> bool:
    """In two composite modes, even an empty layer wipes out those below."""
    layer = layer or {}
    return "shows" not in layer and not {"clip-to-layer", "intersection"} & set(layer.get("modes", ()))


NOISE = {
    "the selection, the grid, the unit, and the locks, tags and settings of tools": "They only aid editing.",
    "EXIF, XMP and the last export's options": "GIMP rewrites them as it saves.",
    "depth beyond 8 bits": "Pixels are read as 8-bit sRGB. The precision is a fact.",
    "the settings of a group, a filter or a text, but for those listed": "They count by what they show.",
}
FREE = (
    *(Free((key,), "It is how the same picture is stored.") for key in ("precision", "colour profile")),
    *(Free((key,), "It shows in no export.", new=True) for key in ("comment", "guides", "Paths", "Channels")),
    Free(("Layers", "*", "groups"), "What a group does counts in what its layers show."),
    Free(("Layers", "*"), "A spare layer shows nowhere.", _is_spare, new=True),
)


def read(snapshot: Snapshot, file: str) -> Facts:
    image = read_with("gimp", ["sh", "-c", _START], Path(__file__).with_name("dump.py"), snapshot, file)
    layers, covered = {}, Image.new("L", image["size"])
    for name, layer in image["Layers"].items():
        alone = _unpacked(layer["alone"]) if "alone" in layer else Image.new("RGBA", covered.size)
        layers[name] = _layer(layer, alone, covered, image["dpi"][1])
        if not layer["modes"]:
            covered = ImageChops.lighter(covered, above(alone.getchannel("A"), 254))
    showing = [(name, layer["shows"]) for name, layer in layers.items() if layer["shows"]]
    for at, (_, upper) in enumerate(showing, 1):
        upper["over"] = [name for name, lower in showing[at:] if _overlap(upper["box"], lower["box"])] or None
    return {
        **image,
        "dpi": [round(each, 3) for each in image["dpi"]],
        "Channels": {name: Pixels.of(_unpacked(each)) for name, each in image["Channels"].items()},
        "picture": Pixels.of(_unpacked(image["picture"])),
        "Layers": layers,
    }


def _layer(layer: Facts, alone: Image.Image, covered: Image.Image, dpi: float) -> Facts:
    """Its `bounds` and `pixels` leave out a transparent rim, as Layer to Image Size adds."""
    own, (x, y), alpha = _unpacked(layer["pixels"]), layer["offset"], alone.getchannel("A")
    inner, box = _solid_part(own), _solid_part(alone)
    is_covered = box and not ImageChops.subtract(alpha, covered).getbbox()
    facts = {
        "bounds": inner and [x + inner[0], y + inner[1], x + inner[2], y + inner[3]],
        "pixels": inner and Pixels.of(own.crop(inner)),
        "mask": layer["mask"] and Pixels.of(_unpacked(layer["mask"])),
        "hidden": "under other layers" if is_covered else not layer["visible"] or None,
        **{key: layer[key] or None for key in ("groups", "modes", "filters")},
        "shows": None,
    }
    strength = ImageStat.Stat(alpha).extrema[0][1] / 255
    if box and not is_covered:
        facts["shows"] = {"box": box, "opacity": round(100 * strength), "pixels": Pixels.of(alone.crop(box))}
    if text := layer.get("text"):
        runs = list(_runs(text, dpi))
        is_cut_off = box and _ink(alone) < 0.99 * strength * _ink(_unpacked(text["whole"]))
        facts["text"] = {
            "words": " ".join("".join(words for words, _ in runs).split()),
            "sizes": sorted({round(size, 1) for words, size in runs if words.strip()}),
            "font": text["font"],
            "cut off": is_cut_off or None,
            "struck through": "<s>" in (text["markup"] or "") or None,
        }
    return facts


def _runs(text: Facts, dpi: float) -> Iterator[tuple[str, float]]:
    """Each stretch of the words, with its size in pixels."""

    def within(element: Any, size: float) -> Iterator[tuple[str, float]]:
        if given := element.get("size"):
            size = float(given) / 1024 * dpi / 72
        yield element.text or "", size
        for child in element:
            yield from within(child, size)
            yield child.tail or "", size

    if text["markup"]:
        yield from within(parsed_xml(text["markup"].encode()), text["size"])
    else:
        yield text["plain"] or "", text["size"]


def _unpacked(packed: list[Any]) -> Image.Image:
    width, height, data = packed
    return Image.frombytes("RGBA", (width, height), zlib.decompress(base64.b64decode(data)))


def _solid_part(image: Image.Image) -> Box | None:
    """Without the faint fringe that scaling leaves."""
    alpha = image.getchannel("A")
    return above(alpha, ImageStat.Stat(alpha).extrema[0][1] / 16).getbbox()


def _ink(image: Image.Image) -> float:
    return ImageStat.Stat(image.getchannel("A")).sum[0]


def _overlap(one: Box, other: Box) -> bool:
    return one[0] < other[2] and other[0] < one[2] and one[1] < other[3] and other[1] < one[3]
