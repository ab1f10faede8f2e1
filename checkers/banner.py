"""Checks of a layered banner in an XCF file. A layer is judged by what it shows, whatever its bounds."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from wgym_desktop.checkers.comparing import gravest
from wgym_desktop.checkers.image_file import Box, Picture, hex_colour, read_picture, unlike
from wgym_desktop.checkers.reading import parsed_xml, parsing
from wgym_desktop.checkers.xcf import LEGACY_NORMAL, NORMAL, Document, Layer, read_document
from wgym_desktop.model.results import Conclusive, Result, missing, passed, wrong
from wgym_desktop.model.snapshot import Snapshot
from wgym_desktop.model.task import Check

if TYPE_CHECKING:
    from PIL.Image import Image

PIXELS = 2
"""How far a place or a size may be off."""
_NAMED = ("Background", "Band", "Logo", "Product")
_UNITS_PER_INCH = {"points": 72, "picas": 6, "inches": 1, "millimeters": 25.4}


def _above(band: "Image", level: float) -> "Image":
    return band.point(lambda each: 255 * (each > level))


def _count(mask: "Image") -> int:
    return mask.histogram()[255]


def _extent(layer: Layer) -> Box:
    """Of its own pixels that are at least half as solid as any, on the canvas."""
    alpha = layer.pixels.getchannel("A")
    most = max(level for level, count in enumerate(alpha.histogram()) if count)
    if not (box := _above(alpha, most / 2).getbbox()):
        raise Conclusive(missing(f"the layer {layer.name}", expected="something on it"))
    (x, y), (left, top, right, bottom) = layer.place, box
    return x + left, y + top, x + right, y + bottom


def _within(picture: "Image", layer: Layer, box: Box) -> "Image":
    """The part of a layer's pixels or mask that lies in a box of the canvas."""
    (x, y), (left, top, right, bottom) = layer.place, box
    return picture.crop((left - x, top - y, right - x, bottom - y))


def _near(one: tuple[float, ...], other: tuple[float, ...]) -> bool:
    return all(abs(a - b) <= PIXELS for a, b in zip(one, other, strict=True))


def _layer(document: Document, name: str) -> Layer:
    if layer := document.named(name):
        return layer
    raise Conclusive(missing(f"the layer {name}", expected="a layer of that name"))


def _showing(layer: Layer, document: Document, *, fully: bool = True) -> Iterator[Result]:
    subject = f"the layer {layer.name}"
    if not layer.opacity or (fully and layer.opacity < 1):
        found = f"at {layer.opacity:.0%} opacity" if layer.opacity else "hidden"
        yield wrong(subject, expected="visible" + " and opaque" * fully, found=found)
    if layer.mode not in (NORMAL, LEGACY_NORMAL):
        yield wrong(subject, expected="in Normal mode", found="another mode")
    yield from _stacked(document, layer, document.named("Background"))


def _stacked(document: Document, upper: Layer | None, lower: Layer | None) -> Iterator[Result]:
    order = [id(each) for each in document.layers]
    if upper and lower and order.index(id(upper)) > order.index(id(lower)):
        yield wrong(f"the layer {upper.name}", expected=f"above {lower.name}", found="below it")


def _lettering(layer: Layer, resolution: float) -> tuple[str, set[float]]:
    """A text layer's words, and the sizes of their letters in pixels."""
    with parsing(f"the layer {layer.name}", "text"):
        settings = dict(re.findall(r'^\(([\w-]+) "?(.*?)"?\)$', layer.text or "", re.MULTILINE))
        words, markup = (
            settings.get(key, "").encode().decode("unicode_escape").encode("latin-1")
            for key in ("text", "markup")
        )
        per_inch = _UNITS_PER_INCH.get(settings.get("font-size-unit", ""), resolution)
        usual = float(settings["font-size"]) * resolution / per_inch
        if not markup:
            return " ".join(words.decode().split()), {usual}
        root, sizes = parsed_xml(markup), set()
        for element in root.iter():
            if any((text or "").strip() for text in (element.text, *(each.tail for each in element))):
                given = [size for each in (element, *element.iterancestors()) if (size := each.get("size"))]
                sizes.add(float(given[0]) / 1024 * resolution / 72 if given else usual)
        return " ".join("".join(map(str, root.itertext())).split()), sizes


@dataclass(frozen=True)
class Layout:
    file: str
    photo: str
    """Of the product, on a backdrop of one colour."""
    canvas: tuple[int, int]
    margin: int
    logo_width: int
    band_height: int
    band_colour: str
    band_opacity: int
    headline: str
    headline_size: int

    @property
    def band(self) -> Box:
        return 0, self.canvas[1] - self.band_height, *self.canvas

    def product_placed(self, now: Snapshot, start: Snapshot) -> Result:
        document, photo = read_document(now, self.file), read_picture(start, self.photo).pixels
        layer = _layer(document, "Product")
        left, top, right, bottom = box = _photo_box(layer, photo)
        if (size := (right - left, bottom - top)) != photo.size:
            return wrong("the size of Product", expected=photo.size, found=size)
        altered = _above(unlike(_within(layer.pixels, layer, box), photo), 8)
        altered.paste(0, mask=_backdrop(photo))
        if count := _count(altered):
            return wrong("Product", expected=f"the pixels of {self.photo}", found=f"{count:,} that differ")
        results = list(_showing(layer, document))
        if not _near((right, top), goal := (self.canvas[0] - self.margin, self.margin)):
            status = missing if _near((left + right, top + bottom), self.canvas) else wrong  # As it opens.
            results.append(status("the top right corner of Product", expected=goal, found=(right, top)))
        return gravest(results)

    def backdrop_masked(self, now: Snapshot, start: Snapshot) -> Result:
        from PIL import ImageChops, ImageFilter

        photo, layer = (
            read_picture(start, self.photo).pixels,
            _layer(read_document(now, self.file), "Product"),
        )
        box, subject = _photo_box(layer, photo), "the mask of Product"
        box = (*box[:2], box[0] + photo.width, box[1] + photo.height)
        if erased := _count(_above(unlike(_within(layer.pixels, layer, box), photo), 8)):
            return wrong("Product", expected="every pixel kept under a mask", found=f"{erased:,} altered")
        if not layer.mask:
            return missing(subject, expected="a layer mask that is enabled")
        mask, backdrop = _within(layer.mask, layer, box), _backdrop(photo)
        # Either side of the outline may be soft or trimmed.
        inner = ImageFilter.MinFilter(2 * PIXELS + 1)
        hidden = ImageChops.darker(
            _above(ImageChops.invert(mask), 64), ImageChops.invert(backdrop).filter(inner)
        )
        if count := _count(hidden):
            return wrong(subject, expected="the whole mug shown", found=f"{count:,} of its pixels hidden")
        if count := _count(ImageChops.darker(_above(mask, 32), backdrop.filter(inner))):
            status = wrong if _count(_above(ImageChops.invert(mask), 0)) else missing
            return status(subject, expected="all of the backdrop hidden", found=f"{count:,} pixels showing")
        return passed()

    def logo_placed(self, now: Snapshot, start: Snapshot) -> Result:
        from PIL import ImageStat

        document, before = read_document(now, self.file), _layer(read_document(start, self.file), "Logo")
        if not (layer := document.named("Logo")):
            return wrong("the layer Logo", expected="a layer of that name", found="nothing")
        left, top, right, bottom = box = _extent(layer)
        size, (width, height) = (right - left, bottom - top), before.pixels.size
        results = list(_showing(layer, document))
        if not _near(size, goal := (self.logo_width, round(self.logo_width * height / width))):
            status = missing if size == before.pixels.size else wrong
            results.append(status("the size of Logo", expected=goal, found=size))
        if not _near((left, top), corner := (self.margin, self.margin)):
            # Scaling alone leaves it within its old bounds.
            status = missing if left >= before.box[0] and top >= before.box[1] else wrong
            results.append(status("the top left corner of Logo", expected=corner, found=(left, top)))
        elif (
            ImageStat.Stat(unlike(layer.shown(self.canvas).crop(box), before.pixels.resize(size))).mean[0]
            > 16
        ):
            results.append(wrong("Logo", expected="the artwork as it was", found="another"))
        return gravest(results)

    def band_laid(self, now: Snapshot, start: Snapshot) -> Result:
        return gravest(self._band(read_document(now, self.file)))

    def _band(self, document: Document) -> Iterator[Result]:
        from PIL import Image, ImageColor

        layer = _layer(document, "Band")
        yield from _showing(layer, document, fully=False)
        yield from _stacked(document, document.named("Product"), layer)
        shown = layer.shown(self.canvas)
        if not (box := _above(shown.getchannel("A"), 32).getbbox()):
            yield missing("the layer Band", expected="a band on it")
            return
        if not _near(box, self.band):
            yield wrong("the left, top, right and bottom of Band", expected=self.band, found=box)
        inside = (PIXELS, self.band[1] + PIXELS, self.canvas[0] - PIXELS, self.canvas[1] - PIXELS)
        *colour, alpha = mean = Picture("", shown).colour(inside) or (0, 0, 0, 0)
        if any(abs(a - b) > 3 for a, b in zip(colour, ImageColor.getrgb(self.band_colour), strict=True)):
            yield wrong("the colour of Band", expected=self.band_colour, found=hex_colour([*colour, 255]))
        if abs((opacity := alpha / 2.55) - self.band_opacity) > 1:
            status = missing if alpha == 255 else wrong
            yield status("the opacity of Band", expected=f"{self.band_opacity}%", found=f"{opacity:.0f}%")
        if _count(_above(unlike(part := shown.crop(inside), Image.new("RGBA", part.size, mean)), 8)):
            yield wrong("Band", expected="an even fill", found="gaps or marks in it")

    def headline_set(self, now: Snapshot, start: Snapshot) -> Result:
        return gravest(self._headline(read_document(now, self.file), read_picture(start, self.photo).pixels))

    def _headline(self, document: Document, photo: "Image") -> Iterator[Result]:
        from PIL import ImageChops

        if not (layer := self._text_layer(document)):
            yield missing("the headline", expected="a visible text layer")
            return
        words, sizes = _lettering(layer, document.resolution[1])
        if words != self.headline:
            status = missing if self.headline.startswith(words) else wrong
            yield status("the headline", expected=repr(self.headline), found=repr(words))
        if any(abs(size - self.headline_size) > 0.5 for size in sizes):
            found = " and ".join(f"{size:.3g} px" for size in sorted(sizes))
            yield wrong("the size of the headline", expected=f"{self.headline_size} px", found=found)
        *colour, _ = Picture("", layer.pixels).colour(None) or (0, 0, 0, 0)
        if min(colour) < 245:
            yield wrong("the colour of the headline", expected="white", found=hex_colour([*colour, 255]))
        yield from _showing(layer, document)
        yield from _stacked(document, layer, document.named("Band"))
        left, top, right, bottom = box = _extent(layer)
        mug_left, *_ = ImageChops.invert(_backdrop(photo)).getbbox() or (0,)
        room = (
            self.margin,
            self.band[1],
            self.canvas[0] - self.margin - photo.width + mug_left,
            self.canvas[1],
        )
        if max(room[0] - left, room[1] - top, right - room[2], bottom - room[3]) > PIXELS:
            yield wrong(
                "the left, top, right and bottom of the headline", expected=f"within {room}", found=box
            )

    def _text_layer(self, document: Document) -> Layer | None:
        """The headline's, or else the topmost that shows."""
        texts = [each for each in document.layers if each.text and each.opacity and each.pixels.getbbox()]
        right = (each for each in texts if _lettering(each, document.resolution[1])[0] == self.headline)
        return next(right, texts[0] if texts else None)

    def exported(self, file: str) -> Check:
        def check(now: Snapshot, start: Snapshot) -> Result:
            picture, document = read_picture(now, file), read_document(now, self.file)
            if picture.format != "jpeg":
                return wrong(f"the format of {file}", expected="jpeg", found=picture.format)
            if picture.pixels.size != self.canvas:
                return wrong(f"the size of {file}", expected="{}x{}".format(*self.canvas), found=picture.size)
            asked = [*map(document.named, _NAMED), self._text_layer(document)]
            for layer in document.layers:
                if not any(layer is each for each in asked) and layer.shown(self.canvas).getbbox():
                    return wrong("the banner", expected="only the brief's parts", found=f"{layer.name} too")
            # JPEG keeps the mean of each block of 8 by 8 pixels, whatever it does inside.
            flat = document.flat.crop((0, 0, *self.canvas)).convert("RGBA")
            if box := _above(unlike(picture.pixels.reduce(8), flat.reduce(8)), 40).getbbox():
                where = f"a difference within {tuple(8 * each for each in box)}"
                return wrong(file, expected=f"what {self.file} shows", found=where)
            return passed()

        return check

    def background_kept(self, now: Snapshot, start: Snapshot) -> Result:
        document, before = (
            read_document(now, self.file),
            _layer(read_document(start, self.file), "Background"),
        )
        if (document.size, document.mode) != (self.canvas, "RGB"):
            return wrong(
                "the canvas", expected=f"{self.canvas}, RGB", found=f"{document.size}, {document.mode}"
            )
        if not (layer := document.named("Background")):
            return wrong("the layer Background", expected="a layer of that name", found="nothing")
        if count := _count(_above(unlike(layer.shown(self.canvas), before.pixels), 2)):
            return wrong("the layer Background", expected="as it was", found=f"{count:,} pixels changed")
        return passed()


def _backdrop(photo: "Image") -> "Image":
    from PIL import ImageChops

    return ImageChops.invert(_above(unlike(photo, photo.crop((0, 0, 1, 1)).resize(photo.size)), 0))


def _photo_box(layer: Layer, photo: "Image") -> Box:
    """The layer's bounds, unless it has been padded, as by Layer to Image Size."""
    return layer.box if layer.pixels.size == photo.size else _extent(layer)
