"""Shapes, with smooth edges. Pillow draws hard ones, so each is drawn large as a mask and then reduced."""

import math
from collections.abc import Iterable

from PIL import Image, ImageDraw

from wgym_desktop.export.film.fonts import write
from wgym_desktop.export.storyboard.layout import Row
from wgym_desktop.model.marks import Circle, Colour, Label, Polygon, Polyline, RoundedBox, Shape, Spot

_FINENESS = 3

_Figure = Polyline | Polygon | Circle | RoundedBox


def paint(image: Image.Image, shapes: Iterable[Shape | Row], scale: float) -> None:
    for shape in shapes:
        if isinstance(shape, Label | Row):
            mono = isinstance(shape, Label)
            x, y = shape.centre if isinstance(shape, Label) else shape.start
            spot = (x * scale, y * scale)
            write(image, spot, shape.text, shape.size * scale, shape.fill, bold=shape.bold, mono=mono)
            continue
        if not isinstance(shape, Polyline):
            _paint_figure(image, shape, scale, shape.fill, 0)
        if shape.width:
            _paint_figure(image, shape, scale, shape.stroke, shape.width)


def _paint_figure(image: Image.Image, shape: _Figure, scale: float, colour: Colour, edge: float) -> None:
    """Its inside or, given a width, its edge."""
    alpha, outline = int(colour[7:], 16), _outline(shape)
    (left, right), (top, bottom) = (
        (
            max(0, math.floor((min(values) - edge) * scale)),
            min(limit, math.ceil((max(values) + edge) * scale)),
        )
        for values, limit in zip(zip(*outline, strict=True), image.size, strict=True)
    )
    if not alpha or left >= right or top >= bottom:
        return
    mask = Image.new("L", ((right - left) * _FINENESS, (bottom - top) * _FINENESS))
    draw = ImageDraw.Draw(mask)
    points = [((x * scale - left) * _FINENESS, (y * scale - top) * _FINENESS) for x, y in outline]
    width = max(1, round(edge * scale * _FINENESS))
    if isinstance(shape, Circle | RoundedBox):
        (x0, y0), (x1, y1), grown = *points, width / 2 if edge else 0
        box, radius = (
            (x0 - grown, y0 - grown, x1 + grown, y1 + grown),
            shape.radius * scale * _FINENESS + grown,
        )
        draw.rounded_rectangle(tuple(map(round, box)), round(radius), None if edge else alpha, alpha, width)
    elif edge:
        draw.line(points + points[:1] * isinstance(shape, Polygon), alpha, width)
        for point in points:
            draw.circle(point, (width - 1) / 2, alpha)
    else:
        draw.polygon(points, alpha)
    image.paste(colour[:7], (left, top, right, bottom), mask.reduce(_FINENESS))


def _outline(shape: _Figure) -> tuple[Spot, ...]:
    """Its points, or two corners of the box around it."""
    if isinstance(shape, Circle):
        (x, y), radius = shape.centre, shape.radius
        return (x - radius, y - radius), (x + radius, y + radius)
    return (shape.area[:2], shape.area[2:]) if isinstance(shape, RoundedBox) else shape.points
