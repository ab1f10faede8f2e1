"""What each ward's labels say, and whether they can be read on its shade."""

import functools
import json
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from wgym_desktop.apps_setup.qgis.project import PROJECT
from wgym_desktop.sdk import Facts, Snapshot, shown

_SCRIPT = Path(__file__).with_name("evaluate.py")
_SMALLEST = {"Point": 4, "Pixel": 5, "MM": 1.4}
"""The least size of a label that can be read, by its unit."""
_CONTRAST = 2
"""WCAG's ratio. It asks for more, but QGIS's own grey on its own red has only 3.2."""


def faults(labels: Facts, shades: Mapping[str, Sequence[float]], now: Snapshot, file: str) -> Iterator[str]:
    """`shades` has each ward's, by its name."""
    used = [each for each in labels.values() if not each.keys() & {"hidden", "scales"}]
    asked = {
        text
        for each in used
        for text in (each.get("text", ""), each.get("filter", "name"), *_overrides(each).values())
    }
    values: Facts = {ward: {"name": ward} for ward in shades}
    if asked - {"name"}:
        files = [now.file(PROJECT), *now.folder.glob("*put/*")]
        given = {str(each.relative_to(now.folder)): each.read_bytes() for each in files if each.is_file()}
        values = _evaluated(json.dumps([PROJECT, Path(file).name, sorted(asked)]), *given.items())
    for ward, shade in shades.items():
        row = values.get(ward, {})
        own = [each for each in used if row.get(each.get("filter", "name"))]
        if not any("filter" in each for each in own):
            own += [each for each in used if each.get("filter", "").upper() == "ELSE"]
        texts = [str(row.get(each.get("text")) or "") for each in own]
        naming = [
            each
            for each, text in zip(own, texts, strict=True)
            if [name for name in shades if name.lower() in text.lower()] == [ward]
        ]
        if not naming:
            yield f"{shown(' '.join(texts)) if any(texts) else 'none'} on {ward}"
        elif not any(_is_legible(each, row, shade) for each in naming):
            yield f"one that cannot be read on {ward}"


def _overrides(label: Facts) -> dict[str, str]:
    """Expressions that give a number, or a colour's parts, however the override spells it."""
    parts = " || ',' || ".join(f"color_part(@it, '{each}')" for each in ("red", "green", "blue", "alpha"))
    return {
        {"Color": "TextColor", "ShapeFillColor": "ShapeColor"}.get(name, name): (
            f"with_variable('it', {text}\n, {parts if name.endswith('Color') else 'to_real(@it)'})"
        )
        for name, text in label.get("Overrides", {}).items()
    }


@functools.lru_cache(4)
def _evaluated(asked: str, *given: tuple[str, bytes]) -> Facts:
    from wgym_desktop.sdk.headless import run_headless

    files: dict[str, Path | bytes] = {**dict(given), "asked.json": asked.encode(), _SCRIPT.name: _SCRIPT}
    return dict(json.loads(run_headless("qgis", ["python3", _SCRIPT.name], files, "found.json")))


def _is_legible(label: Facts, row: Facts, shade: Sequence[float]) -> bool:
    own: Facts = {name: row[text] for name, text in _overrides(label).items() if row.get(text) is not None}
    colours, backing, ground = dict(label["colours"]), label.get("backed by", ()), shade
    for part in colours:
        if colour := own.get(f"{part}Color"):
            colours[part] = json.loads(f"[{colour}]")
    for part in ("Shape", "Buffer"):
        if own.get(f"{part}Draw", part in backing):
            ground = _over(ground, colours[part])
    grounds = [ground, _over(ground, colours["Shadow"])] if "Shadow" in backing else [ground]
    ink = _light(_over(ground, colours["Text"]))
    return bool(
        own.get("Show", True)
        and own.get("Size", float(label["size"])) >= _SMALLEST.get(label.get("unit", ""), 0)
        and any(max(ink / each, each / ink) >= _CONTRAST for each in map(_light, grounds))
    )


def _over(ground: Sequence[float], colour: Sequence[float]) -> list[float]:
    return [under + (part - under) * colour[3] / 255 for under, part in zip(ground, colour[:3], strict=True)]


def _light(colour: Sequence[float]) -> float:
    """Its luminance, with the glare that WCAG adds."""
    linear = (part / 3294.6 if part <= 10 else ((part / 255 + 0.055) / 1.055) ** 2.4 for part in colour)
    return 0.05 + sum(share * part for share, part in zip((0.2126, 0.7152, 0.0722), linear, strict=True))
