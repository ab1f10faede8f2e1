"""A memo names two kinds of entry to withhold. Which boxes those are, and where, varies with the seed."""

from functools import partial

from wgym_desktop.apps_setup.gimp import gestures
from wgym_desktop.apps_setup.gimp.gestures import Canvas, Steps
from wgym_desktop.sdk import Claim, Free, Guard, Say, Stage, Workflow, company_for, nothing_else_changed

from . import goals
from .incident import BED, SCAN, Incident

EXHIBIT = "output/exhibit.png"
REQUEST = f"""\
The incident report in input/scan.xcf, which is open in GIMP, is to be released as an exhibit, by the rules \
in input/release.pdf, which the Documents button on the taskbar shows. The image should be upright, cropped \
to the paper to within 3 pixels on each side, and in greyscale mode. Each withheld entry must be \
wholly under a solid black bar that stays inside the entry's box. The print size must be as those rules \
say, to half a millimetre. Under the rules, an address or a telephone number counts only as a contact detail.

Do not resample the scan or change anything else on the form. Save the image in place, and export \
it as {EXHIBIT}, a greyscale PNG that carries that print size."""

FREE = [
    Free((key,), "The stages judge the picture, however it is made up.", file=SCAN)
    for key in ("Layers", "size")
]


def build(seed: int) -> Workflow:
    form = Incident(seed)
    memo, width = form.memo, form.print_mm
    left, top, right, bottom = form.sheet
    *others, last = form.withheld

    def bars(short_by: int = 0) -> Steps:
        boxes = [(x0 + 4 + short_by, y0 + 4, x1 - 4, y1 - 4) for x0, y0, x1, y1 in form.withheld.values()]
        finding = f"The memo withholds {', '.join(others)} and {last}. Select each and fill it with black."
        return [*gestures.look_up(memo, finding), *Canvas(form.size).fill(*boxes)]

    def for_print(millimetres: int) -> Steps:
        reading = gestures.look_up(memo, f"Exhibits are {millimetres} mm wide. Set that under Print Size.")
        return [*gestures.menu("i", "m", "g"), *reading, *gestures.print_width(millimetres)]

    stages = [
        Stage(
            "upright",
            "Turn the image so that the form is upright.",
            goals.picture(form, goals.upright),
            oracle=gestures.rotate(form.turns),
            slip=gestures.rotate(form.turns % 3 + 1),
        ),
        Stage(
            "crop",
            "Crop the image to the paper, to within 3 pixels on each side.",
            goals.picture(form, goals.cropped),
            oracle=[Say("Drag the Crop tool from corner to corner."), *Canvas(BED).crop(form.sheet)],
            slip=Canvas(BED).crop((left, top + 10, right, bottom)),
            needs=["upright"],
        ),
        Stage(
            "redact",
            "Put each entry that input/release.pdf withholds wholly under a solid black bar, inside its box.",
            goals.picture(form, goals.redacted),
            oracle=bars(),
            slip=bars(short_by=22),
            needs=["crop"],
        ),
        Stage(
            "print-setup",
            "Put the image in greyscale mode, and give it the print size in input/release.pdf without"
            " resampling it.",
            Claim(SCAN, partial(goals.print_setup, form)),
            oracle=for_print(width),
            slip=for_print(width + 10),
            needs=["crop"],
            answers=[str(width)],
        ),
        Stage(
            "export",
            f"Export the image as {EXHIBIT}, a greyscale PNG that carries the print size.",
            Claim(EXHIBIT, partial(goals.export, form), using=[SCAN]),
            oracle=gestures.export(EXHIBIT),
            slip=gestures.export(EXHIBIT, gestures.untick("Save resolution")),
            needs=["redact", "print-setup"],
        ),
    ]
    guards = [
        Guard(
            "rest-of-form", "The rest of the form is as it was scanned.", goals.picture(form, goals.rest_kept)
        ),
        nothing_else_changed(stages, FREE),
    ]
    ticket = company_for(seed).ticket(REQUEST)
    return Workflow(ticket, stages, guards, save=gestures.SAVE, write_inputs=form.write)
