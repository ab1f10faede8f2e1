"""The export is not of the page: it must take in the bleed, which lies outside it."""

from wgym_desktop.apps_setup.inkscape import gestures
from wgym_desktop.apps_setup.inkscape.gestures import DESELECT, Steps
from wgym_desktop.checkers.svg.exports import exported
from wgym_desktop.checkers.svg.goals import DARK, edited, of_objects, placed, scraps_beside
from wgym_desktop.sdk import Free, Say, Stage, Workflow, like, near, nothing_else_changed, one_of

from .bleed import bleeds
from .jar_label import WEIGHT, JarLabel

REQUEST = """\
The jar label in input/label.svg, which is open in Inkscape, goes to the printer today. Bring it into line \
with input/artwork-spec.pdf, which the Documents button on the taskbar shows: the bleed, the place of the \
barcode (to within 0.5 mm), the colour of the panel behind the flavour's name, and the grams in the net \
weight. Then export the print file as output/label.png.

Leave the page's size and everything else on the label as they are, and save the drawing under its own \
name."""

PRINT_FILE = "output/label.png"
FONT = one_of("DejaVu Sans", "sans-serif", None)
SAME_FONT = Free(("**", "font-family"), "These are all drawn alike.", lambda now, *_: FONT.holds(now))


def build(seed: int) -> Workflow:
    label = JarLabel(seed)
    file, view, colour = label.artwork.file, label.artwork.view, label.colours[label.flavour]
    area, (x, y) = label.with_bleed(label.bleed), label.barcode_goal
    background = gestures.click(view, (4, 30))

    def extend(bleed: float) -> Steps:
        finding = f"The bleed is {label.bleed} mm, and the safe area ends {label.safe} mm inside the trim."
        resize = [Say("Enlarge the background."), background, *gestures.set_bounds(label.with_bleed(bleed))]
        return [*gestures.look_up(label.memo, finding), *resize, DESELECT]

    def drag_barcode(overshoot: float) -> Steps:
        drag = gestures.move(view, label.barcode_start, (x + overshoot, y))
        return [Say("Drag the barcode into the corner of the safe area."), drag, DESELECT]

    def recolour(fill: str) -> Steps:
        panel = gestures.click(view, (11, 37))
        return [Say(f"Fill the panel with {fill}."), panel, *gestures.set_fill(fill), DESELECT]

    def weigh(grams: int) -> Steps:
        retype = gestures.retype(view, WEIGHT, label.net_weight(grams))
        return [Say(f"{label.ounces} oz is {grams} g."), *retype]

    def export(dpi: int) -> Steps:
        say = Say("Export the area of the background, which takes in the bleed.")
        return [say, background, *gestures.export(PRINT_FILE, "Selection", dpi)]

    words, font = like(label.net_weight(label.grams)), {"font-family": FONT}
    weight = edited("Net weight", within=3, text=words, fill=DARK, size=near(4, 0.5), font=font)
    other_colour = next(each for each in label.colours.values() if each != colour)
    stages = [
        Stage(
            "bleed",
            "Give the background the bleed that the specification asks for.",
            of_objects(file, bleeds("Background", area)),
            oracle=extend(label.bleed),
            slip=extend(label.bleed - 1),
        ),
        Stage(
            "barcode",
            "Move the barcode to its place in the safe area, to within 0.5 mm.",
            of_objects(file, placed("Barcode", (x, y), within=0.5)),
            oracle=drag_barcode(0),
            slip=drag_barcode(2),
        ),
        Stage(
            "panel",
            "Give the panel behind the flavour's name that flavour's colour.",
            of_objects(file, edited("Flavour panel", fill=colour)),
            oracle=recolour(colour),
            slip=recolour(other_colour),
            answers=[colour],
        ),
        Stage(
            "weight",
            "Correct the grams in the net weight.",
            of_objects(file, weight),
            oracle=weigh(label.grams),
            slip=weigh(label.ounces * 28),
            answers=[str(label.grams)],
        ),
        Stage(
            "export",
            f"Export the print file as {PRINT_FILE}.",
            exported(PRINT_FILE, file, area, label.dpi),
            oracle=export(label.dpi),
            slip=export(150),
            needs=["bleed", "barcode", "panel", "weight"],
        ),
    ]
    rest = "Leave the page's size and everything else on the label as they are."
    return Workflow(
        label.company.ticket(REQUEST),
        stages,
        [nothing_else_changed(stages, [scraps_beside(area), SAME_FONT], wording=rest)],
        save=gestures.SAVE,
        write_inputs=label.artwork.inputs(label.layers, label.memo, label.company),
    )
