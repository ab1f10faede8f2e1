"""Runs inside GIMP, and gives an image's layers, each with its own pixels and with what it shows alone."""

import base64
import zlib
from collections.abc import Iterator
from typing import Any

from gi.repository import Gegl, Gimp, Gio

MAX_PIXELS = 100_000_000
"""Of all the pictures that are given."""
_NORMAL = ("normal", "normal-legacy", "pass-through", "auto", "union", "clip-to-backdrop")
_RGBA = "R'G'B'A u8"

# Finding a conversion is slow, and each read is in a fork that would forget it.
Gegl.init(None)
for usual in ("R'G'B' u8", "Y' u8", "Y'A u8"):
    sample = Gegl.Buffer.new(usual, 0, 0, 1, 1)
    sample.get(sample.get_extent(), 1, _RGBA, Gegl.AbyssPolicy.NONE)


def read(path: str) -> dict[str, Any]:
    load = Gimp.get_pdb().lookup_procedure("gimp-xcf-load")
    options = load.create_config()
    options.set_property("file", Gio.File.new_for_path(path))
    if (loaded := load.run(options)).index(0) != Gimp.PDBStatusType.SUCCESS:
        return {"unreadable": Gimp.get_pdb().get_last_error()}
    image = loaded.index(1)
    try:
        return _image(image)
    finally:
        image.delete()


def _image(image: Any) -> dict[str, Any]:
    layers = list(_layers_in(image.get_layers()))
    if (
        sum(each.get_width() * each.get_height() for each in [image, *layers, *[image] * len(layers)])
        > MAX_PIXELS
    ):
        return {"unreadable": f"layers of more than {MAX_PIXELS:,} pixels in all"}
    image.undo_disable()
    channels = {each.get_name(): _pixels(each) for each in image.get_channels()}
    for channel in image.get_channels():
        channel.set_visible(False)
    comment, profile = image.get_parasite("gimp-comment"), image.get_color_profile()
    found = {
        "size": [image.get_width(), image.get_height()],
        "mode": image.get_base_type().value_nick,
        "precision": image.get_precision().value_nick,
        "dpi": list(image.get_resolution()[1:]),
        "colour profile": profile and profile.get_label(),
        "comment": comment and bytes(each & 255 for each in comment.get_data()).decode(errors="replace"),
        "guides": list(_guides(image)) or None,
        "Paths": {
            path.get_name(): [path.stroke_get_points(each)[1] for each in path.get_strokes()]
            for path in image.get_paths()
        },
        "Channels": channels,
        "picture": _visible(image),
        "Layers": {layer.get_name(): _layer(layer) for layer in layers},
    }
    # A floating selection shows as a part of the layer that it will be anchored to.
    showing = [layer for layer in layers if layer.get_visible() and not layer.is_floating_sel()]
    for layer in showing:
        layer.set_visible(False)
    for layer in showing:
        layer.set_visible(True)
        found["Layers"][layer.get_name()]["alone"] = _visible(image)
        layer.set_visible(False)
    for layer in filter(Gimp.Item.is_text_layer, layers):
        found["Layers"][layer.get_name()]["text"] = _text(layer, found["dpi"][1])
    return found


def _layers_in(items: list[Any]) -> Iterator[Any]:
    """From the top down, with groups opened out."""
    for item in items:
        yield from _layers_in(item.get_children()) if item.is_group() else [item]


def _guides(image: Any) -> Iterator[str]:
    guide = 0
    while guide := image.find_next_guide(guide):
        yield f"{image.get_guide_orientation(guide).value_nick} at {image.get_guide_position(guide)}"


def _layer(layer: Any) -> dict[str, Any]:
    nest = [layer]
    while group := nest[0].get_parent():
        nest.insert(0, group)
    modes = (mode.value_nick for each in nest for mode in (each.get_mode(), each.get_composite_mode()))
    return {
        "groups": [each.get_name() for each in nest[:-1]],
        "visible": all(each.get_visible() for each in nest),
        "modes": [mode for mode in modes if mode not in _NORMAL],
        "filters": [each.get_name() for item in nest for each in item.get_filters() if each.get_visible()],
        "offset": layer.get_offsets()[1:],
        "pixels": _pixels(layer),
        "mask": _pixels(layer.get_mask()) if layer.get_mask() and layer.get_apply_mask() else None,
    }


def _text(layer: Any, dpi: float) -> dict[str, Any]:
    size, unit = layer.get_font_size()
    text = {"plain": layer.get_text(), "markup": layer.get_markup(), "font": layer.get_font().get_name()}
    layer.resize(layer.get_width() + 1000, layer.get_height() + 300)  # Room for all that its box cut off.
    return text | {"size": Gimp.units_to_pixels(size, unit, dpi), "whole": _pixels(layer)}


def _visible(image: Any) -> list[Any]:
    flat = Gimp.Layer.new_from_visible(image, image, "")
    pixels = _pixels(flat)
    flat.delete()
    return pixels


def _pixels(drawable: Any) -> list[Any]:
    """Its size, and 8-bit RGBA whatever the image's mode and precision."""
    buffer = drawable.get_buffer()
    data = buffer.get(buffer.get_extent(), 1, _RGBA, Gegl.AbyssPolicy.NONE)
    return [drawable.get_width(), drawable.get_height(), base64.b64encode(zlib.compress(data, 1)).decode()]
