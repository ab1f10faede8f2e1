"""A brief gives every measure. The backdrop also shows through the mug's handle, where a wand misses it."""

from functools import partial

from wgym_desktop.apps_setup.gimp import gestures
from wgym_desktop.apps_setup.gimp.gestures import Canvas, Steps
from wgym_desktop.checkers.image_file import read_picture
from wgym_desktop.sdk import Claim, Free, Say, Stage, Workflow, company_for, nothing_else_changed

from . import goals
from .campaign import CANVAS, IMAGE, LOGO, LOGO_PLACE, PHOTO, Campaign

BANNER = "output/banner.jpg"
REQUEST = f"""\
Finish the shop banner in input/web-banner.xcf, which is open in GIMP, to the layout in input/brief.pdf, \
which the Documents button on the taskbar shows. The designer will go on working on it, so each part needs \
its own layer: the photo input/mug.png as a layer named Product, with all of its green backdrop hidden by a \
layer mask and none of its pixels erased; the existing Logo layer; the band as a layer named Band; and the \
headline as a text layer that can still be edited and is nowhere cut off. Places, and the sizes of the logo \
and the band, may be 2 pixels off.

Keep the canvas, its colour mode and the Background layer as they are, and let nothing else show. Save the \
image in place, and export the finished banner at full size and in good quality as the JPEG {BANNER}."""

FREE = [
    Free(("picture",), "It follows from what the layers show.", file=IMAGE),
    Free(("dpi",), "A web page ignores it.", file=IMAGE),
    Free(("Layers", "*", "text", "font"), "The brief allows any font that has letters."),
    Free(
        ("Layers", "*", "shows", "over"), "Only the band overlaps the other parts, and its stage checks that."
    ),
    *(
        Free(("Layers", "*", key), "A layer counts by what it shows.")
        for key in ("bounds", "pixels", "mask", "filters")
    ),
]


def build(seed: int) -> Workflow:
    brief, canvas = Campaign(seed), Canvas(CANVAS)
    (width, height), margin, band_top = CANVAS, brief.margin, brief.band_top

    def product(inset: int) -> Steps:
        grip = ((width + PHOTO[0]) // 2 - 20, (height + PHOTO[1]) // 2 - 30)
        return [
            *gestures.look_up(brief.memo, f"The margin is {inset} px. Open the photo as a layer."),
            *gestures.open_as_second_layer("input/mug.png", "Product"),
            Say("Drag it to where the top and right margins meet."),
            *canvas.move_layer(grip, (width - inset - 20, inset + PHOTO[1] - 30)),
        ]

    def logo(wide: int) -> Steps:
        middle = (LOGO_PLACE[0] + LOGO[0] // 2, LOGO_PLACE[1] + LOGO[1] // 2)
        return [
            Say(f"Scale the Logo layer to {wide} px wide."),
            gestures.TOP_LAYER,
            *gestures.scale_layer(wide),
            Say("Drag it to where the top and left margins meet."),
            *canvas.move_layer(middle, (margin + wide // 2, margin + wide * LOGO[1] // LOGO[0] // 2)),
        ]

    def band(opacity: int) -> Steps:
        return [
            Say(f"Add a layer at {opacity}% opacity, just above Background."),
            gestures.BOTTOM_LAYER,
            *gestures.new_layer("Band", opacity),
            Say(f"Fill its lowest {brief.band_height} px with {brief.band_colour}."),
            *gestures.foreground(brief.band_colour),
            *canvas.fill((-12, band_top, width + 12, height + 12)),
        ]

    def headline(size: int) -> Steps:
        at = (margin + 2, band_top + brief.band_height // 2 - size * 3 // 5)
        return [
            Say(f"Type it on the band, in white at {size} px."),
            *canvas.white_text(brief.headline, size, at),
        ]

    backdrop = (width - margin - 40, margin + 40)
    stages = [
        Stage(
            "product",
            "Add input/mug.png as a layer named Product, and place it as input/brief.pdf says.",
            Claim(IMAGE, partial(goals.product, brief)),
            oracle=product(margin),
            slip=product(margin + 10),
        ),
        Stage(
            "mask",
            "Hide all of the green backdrop of Product with a layer mask, and erase none of its pixels.",
            Claim(IMAGE, partial(goals.mask, brief)),
            oracle=[Say("Select the green, invert, and make that the mask."), *canvas.mask_colour(backdrop)],
            slip=canvas.mask_colour(backdrop, tool="u"),
            needs=["product"],
        ),
        Stage(
            "logo",
            "Size and place the Logo layer as input/brief.pdf says.",
            Claim(IMAGE, partial(goals.logo, brief)),
            oracle=logo(brief.logo_width),
            slip=logo(brief.logo_width + 18),
            answers=[str(brief.logo_width)],
        ),
        Stage(
            "band",
            "Add the band that input/brief.pdf describes, as a layer named Band.",
            Claim(IMAGE, goals.band(brief)),
            oracle=band(brief.band_opacity),
            slip=band(brief.band_opacity - 20),
        ),
        Stage(
            "headline",
            "Add the headline that input/brief.pdf describes, as a text layer.",
            Claim(IMAGE, goals.headline(brief)),
            oracle=headline(brief.headline_size),
            slip=headline(brief.headline_size - 10),
            answers=[brief.headline],
        ),
        Stage(
            "export",
            f"Export the banner at full size as the JPEG {BANNER}.",
            Claim(BANNER, goals.export, using=[IMAGE, lambda now: read_picture(now, BANNER).coarse]),
            oracle=gestures.export(BANNER),
            slip=[gestures.TOP_LAYER_EYE, *gestures.export(BANNER), gestures.TOP_LAYER_EYE],
            needs=["mask", "logo", "band", "headline"],
        ),
    ]
    guards = [nothing_else_changed(stages, FREE)]
    ticket = company_for(seed).ticket(REQUEST)
    return Workflow(ticket, stages, guards, save=gestures.SAVE, write_inputs=brief.write)
