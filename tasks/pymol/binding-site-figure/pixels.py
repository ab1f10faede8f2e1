"""What the checks of the picture and of its labels both do to pixels."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from PIL.Image import Image


def on_paper(image: "Image") -> "Image":
    from PIL import Image

    return Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA")).convert("RGB")


def dimmed(rgb: Any, ink: Any) -> Any:
    """The brightness in those channels in which ink of that colour is dark."""
    return rgb[..., ink <= ink.min() + 60].max(axis=2)


def spread(pixels: Any, pick: Any, reach: int) -> Any:
    """The least or the most within reach of each."""
    pixels = pixels.copy()
    for view in [pixels, pixels.swapaxes(0, 1)] * reach:
        view[1:] = pick(view[1:], view[:-1])
        view[:-1] = pick(view[1:], view[:-1])
    return pixels
