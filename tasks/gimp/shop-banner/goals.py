"""What each layer of the banner must show, however it was made."""

from typing import TYPE_CHECKING

from wgym_desktop.checkers.image_file import Box, unlike
from wgym_desktop.checkers.image_file.pixels import Pixels, above, areas_like, blurred_difference
from wgym_desktop.sdk import ANY, Facts, Fault, Goal, Match, New, Point, like, near, one_of, same

from .campaign import BACKDROP, CANVAS, IMAGE, LOGO, LOGO_PLACE, MUG_LEFT, PHOTO, Campaign

if TYPE_CHECKING:
    from PIL.Image import Image

WITHIN = 2
_STRAY_PIXELS = 100
"""Of solid green along the mug's outline. More make a rim that shows."""
_PLAIN = {"hidden": None, "modes": None}


def product(brief: Campaign, now: Facts, start: Facts) -> Goal:
    (x, y), corner = _photo_place(_product(now)), [CANVAS[0] - brief.margin - PHOTO[0], brief.margin]
    as_opened = [(CANVAS[0] - PHOTO[0]) / 2, (CANVAS[1] - PHOTO[1]) / 2]
    bounds = Match(
        f"the photo's top left corner at {corner} ± {WITHIN}",
        lambda _: same([x, y], corner, WITHIN),
        lambda _: same([x, y], as_opened, WITHIN),
        lambda _: f"it at {[x, y]}",
    )
    layer = {"bounds": bounds, "pixels": _whole_photo(brief), "shows": {"opacity": 100}}
    return {"Layers": {like("Product"): layer | _PLAIN}}


def mask(brief: Campaign, now: Facts, start: Facts) -> Goal:
    layer = _product(now)
    goal = {
        "pixels": _whole_photo(brief),
        "mask": Match("a layer mask that is enabled", bool),
        "shows": {"box": ANY, "pixels": _cut_out(layer, brief.photo()) if "shows" in layer else ANY},
    }
    return {"Layers": {like("Product"): goal}}


def _product(image: Facts) -> Facts:
    return next((each for name, each in image.get("Layers", {}).items() if like("Product").test(name)), {})


def _mug(image: "Image") -> "Image":
    """A mask of all but the backdrop."""
    from PIL import Image

    return above(unlike(image, Image.new("RGBA", image.size, BACKDROP)), 0)


def _photo_in(pixels: Pixels) -> Box:
    """Its backdrop tells it from the padding that Layer to Image Size adds."""
    from PIL import ImageChops

    return ImageChops.invert(_mug(pixels.image)).getbbox() or (0, 0, *pixels.image.size)


def _photo_place(layer: Facts) -> Point:
    (x, y, *_), pixels = layer.get("bounds", (0, 0)), layer.get("pixels")
    left, top, *_ = _photo_in(pixels) if pixels else (0, 0)
    return x + left, y + top


def _whole_photo(brief: Campaign) -> Match:
    def is_whole(found: Pixels) -> bool:
        return Pixels.of(found.image.crop(_photo_in(found))) == Pixels.of(brief.photo())

    return Match("the photo at its own size, with none erased or altered", is_whole)


def _cut_out(layer: Facts, photo: "Image") -> Match:
    from PIL import Image, ImageChops, ImageFilter

    shown, whole, mug = Image.new("RGBA", CANVAS), Image.new("RGBA", CANVAS), Image.new("L", CANVAS)
    shown.paste(layer["shows"]["pixels"].image, layer["shows"]["box"][:2])
    whole.paste(photo, place := _photo_place(layer))
    mug.paste(_mug(photo), place)

    def count(faulty: Image.Image, part: Image.Image) -> int:
        """Either side of the outline may be soft or trimmed."""
        inner = above(part.filter(ImageFilter.BoxBlur(WITHIN)), 254)
        return ImageChops.darker(faulty, inner).histogram()[255]

    if spoilt := count(above(unlike(shown, whole), 64), mug):
        return Fault("the whole mug", f"{spoilt:,} of its pixels hidden or altered")
    alpha, backdrop = shown.getchannel("A"), ImageChops.invert(mug)
    rim = ImageChops.darker(above(alpha, 200), backdrop).histogram()[255]
    green = count(above(alpha, 32), backdrop)
    if green or rim > _STRAY_PIXELS:
        is_untouched = layer["shows"]["pixels"] == layer["pixels"]
        return Fault("none of the backdrop", f"{green or rim:,} of its pixels", undone=is_untouched)
    return ANY


def logo(brief: Campaign, now: Facts, start: Facts) -> Goal:
    artwork = start["Layers"]["Logo"]["pixels"].image
    size, corner = [brief.logo_width, round(brief.logo_width * LOGO[1] / LOGO[0])], [brief.margin] * 2

    def is_right(box: Box) -> bool:
        return same([*box[:2], *_size(box)], [*corner, *size], WITHIN)

    def is_begun(box: Box) -> bool:
        """Scaling alone leaves it within its old bounds."""
        is_unmoved = box[0] >= LOGO_PLACE[0] and box[1] >= LOGO_PLACE[1]
        is_sized = one_of(LOGO, near(size, WITHIN)).test(_size(box))
        return is_sized and (is_unmoved or same(box[:2], corner, WITHIN))

    def is_the_artwork(found: Pixels) -> bool:
        return blurred_difference(found.image, artwork.resize(found.image.size), 3) <= 64

    shows = {
        "box": Match(f"{size[0]} by {size[1]} px at {corner}, ± {WITHIN}", is_right, is_begun),
        "pixels": Match("the artwork as it was", is_the_artwork),
        "opacity": 100,
    }
    return {"Layers": {"Logo": {"shows": shows} | _PLAIN}}


def band(brief: Campaign) -> Goal:
    def is_even(found: Pixels) -> bool:
        from PIL import ImageColor, ImageOps, ImageStat

        *colour, (faintest, strongest) = ImageStat.Stat(ImageOps.crop(found.image, WITHIN)).extrema
        wanted = [[level, level] for level in ImageColor.getrgb(brief.band_colour)]
        return near(wanted, 3).test([list(each) for each in colour]) and strongest - faintest <= 8

    opacity = near(brief.band_opacity, 1)
    shows = {
        "box": near([0, brief.band_top, *CANVAS], WITHIN),
        "pixels": Match(f"an even fill of {brief.band_colour}", is_even),
        "opacity": Match(opacity.expected, opacity.test, lambda found: found == 100),
        "over": ["Background"],
    }
    return {"Layers": {like("Band"): {"shows": shows} | _PLAIN}}


def headline(brief: Campaign) -> Goal:
    room = brief.margin, brief.band_top, CANVAS[0] - brief.margin - PHOTO[0] + MUG_LEFT, CANVAS[1]

    def fits(box: Box) -> bool:
        return max(room[0] - box[0], room[1] - box[1], box[2] - room[2], box[3] - room[3]) <= WITHIN

    def is_white(found: Pixels) -> bool:
        from PIL import ImageStat

        letters = ImageStat.Stat(found.image.convert("RGB"), above(found.image.getchannel("A"), 127))
        return all(darkest >= 245 for darkest, _ in letters.extrema)

    text = {
        "words": Match(
            f'"{brief.headline}"', lambda found: found == brief.headline, brief.headline.startswith
        ),
        "sizes": near([brief.headline_size], 0.5),
        "font": Match("one with letters", lambda name: not name.startswith(("D050000L", "Standard Symbols"))),
        "cut off": False,
        "struck through": False,
    }
    shows = {"box": Match(f"within {list(room)}", fits), "pixels": Match("white", is_white), "opacity": 100}
    new = New("the headline", lambda layer: "text" in layer and "shows" in layer)
    return {"Layers": {new: {"text": text, "shows": shows} | _PLAIN}}


def export(now: Facts, start: Facts, source: Facts, is_coarse: bool) -> Goal:
    kind = Fault("a JPEG in good quality", "one of a quality below 30") if is_coarse else "jpeg"
    return {"format": kind, "size": CANVAS, "Areas": areas_like(source["picture"], IMAGE, lossy=True)}


def _size(box: Box) -> list[int]:
    return [box[2] - box[0], box[3] - box[1]]
