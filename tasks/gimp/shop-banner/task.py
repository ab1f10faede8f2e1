"""A brief gives every measure. The backdrop also shows through the mug's handle, where a wand misses it."""

from wgym_desktop.apps_setup.gimp import gestures
from wgym_desktop.apps_setup.gimp.campaign import CANVAS, LOGO, LOGO_PLACE, PHOTO, Campaign
from wgym_desktop.apps_setup.gimp.gestures import Canvas, Steps
from wgym_desktop.model.company import company_for
from wgym_desktop.model.oracle import Say
from wgym_desktop.model.task import Guard, Stage, Workflow

BANNER = "output/banner.jpg"
REQUEST = f"""\
Finish the shop banner in input/web-banner.xcf, which is open in GIMP, to the layout in input/brief.pdf, \
which the Documents button on the taskbar shows. The designer will go on working on it, so each part needs \
its own layer: the photo input/mug.png as a layer named Product, with all of its green backdrop hidden by a \
layer mask and none of its pixels erased; the existing Logo layer; the band as a layer named Band; and the \
headline as a text layer that can still be edited. Places and the sizes of layers may be 2 pixels off.

Keep the canvas, its colour mode and the Background layer as they are, and let nothing else show. Save the \
image in place, and export the finished banner at full size as the JPEG {BANNER}."""


def build(seed: int) -> Workflow:
    campaign, canvas = Campaign(seed), Canvas(CANVAS)
    layout, (width, height) = campaign.layout, CANVAS
    margin, band_top = layout.margin, layout.band[1]

    def product(inset: int) -> Steps:
        grip = ((width + PHOTO[0]) // 2 - 20, (height + PHOTO[1]) // 2 - 30)
        return [
            *gestures.look_up(campaign.memo, f"The margin is {inset} px. Open the photo as a layer."),
            *gestures.open_as_second_layer(layout.photo, "Product"),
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
            Say(f"Fill its lowest {layout.band_height} px with {layout.band_colour}."),
            *gestures.foreground(layout.band_colour),
            *canvas.fill((-12, band_top, width + 12, height + 12)),
        ]

    def headline(size: int) -> Steps:
        at = (margin + 2, band_top + layout.band_height // 2 - size * 3 // 5)
        return [
            Say(f"Type it on the band, in white at {size} px."),
            *canvas.white_text(layout.headline, size, at),
        ]

    backdrop = (width - margin - 40, margin + 40)
    stages = [
        Stage(
            "product",
            "Add input/mug.png as a layer named Product, and place it as input/brief.pdf says.",
            layout.product_placed,
            oracle=product(margin),
            slip=product(margin + 10),
        ),
        Stage(
            "mask",
            "Hide all of the green backdrop of Product with a layer mask, and erase none of its pixels.",
            layout.backdrop_masked,
            oracle=[Say("Select the green, invert, and make that the mask."), *canvas.mask_colour(backdrop)],
            slip=canvas.mask_colour(backdrop, tool="u"),
            needs=["product"],
        ),
        Stage(
            "logo",
            "Size and place the Logo layer as input/brief.pdf says.",
            layout.logo_placed,
            oracle=logo(layout.logo_width),
            slip=logo(layout.logo_width + 18),
            answers=[str(layout.logo_width)],
        ),
        Stage(
            "band",
            "Add the band that input/brief.pdf describes, as a layer named Band.",
            layout.band_laid,
            oracle=band(layout.band_opacity),
            slip=band(layout.band_opacity - 20),
        ),
        Stage(
            "headline",
            "Add the headline that input/brief.pdf describes, as a text layer.",
            layout.headline_set,
            oracle=headline(layout.headline_size),
            slip=headline(layout.headline_size - 10),
            answers=[layout.headline],
        ),
        Stage(
            "export",
            f"Export the banner at full size as the JPEG {BANNER}, with nothing else showing.",
            layout.exported(BANNER),
            oracle=gestures.export(BANNER),
            slip=[gestures.TOP_LAYER_EYE, *gestures.export(BANNER), gestures.TOP_LAYER_EYE],
            needs=["mask", "logo", "band", "headline"],
        ),
    ]
    guard = Guard(
        "background", "The canvas and the Background layer are as they were.", layout.background_kept
    )
    return Workflow(
        company_for(seed).ticket(REQUEST), stages, [guard], save=gestures.SAVE, write_inputs=campaign.write
    )
