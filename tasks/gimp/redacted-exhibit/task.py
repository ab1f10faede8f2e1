"""A memo names two kinds of entry to withhold. Which boxes those are, and where, varies with the seed."""

from wgym_desktop.apps_setup.gimp import gestures
from wgym_desktop.apps_setup.gimp.gestures import Canvas, Steps
from wgym_desktop.apps_setup.gimp.incident import BED, Incident
from wgym_desktop.checkers.comparing import all_of
from wgym_desktop.model.company import company_for
from wgym_desktop.model.oracle import Say
from wgym_desktop.model.task import Guard, Stage, Workflow

EXHIBIT = "output/exhibit.png"
REQUEST = f"""\
The incident report in input/scan.xcf, which is open in GIMP, is to be released as an exhibit, by the rules \
in input/release.pdf, which the Documents button on the taskbar shows. The image should be upright, cropped \
to the paper to within 3 pixels on each side, and in 8-bit greyscale mode. Each withheld entry must be \
wholly under a solid black bar that stays inside the entry's box. The print size must be as those rules \
say, to half a millimetre.

Do not resample the scan or change anything else on the form. Save the image in place, and export \
it as {EXHIBIT}, a greyscale PNG that carries that print size."""


def build(seed: int) -> Workflow:
    incident = Incident(seed)
    form, memo, width = incident.form, incident.memo, incident.print_mm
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
            form.upright,
            oracle=gestures.rotate(form.turns),
            slip=gestures.rotate(form.turns % 3 + 1),
        ),
        Stage(
            "crop",
            "Crop the image to the paper, to within 3 pixels on each side.",
            form.cropped,
            oracle=[Say("Drag the Crop tool from corner to corner."), *Canvas(BED).crop(form.sheet)],
            slip=Canvas(BED).crop((left, top + 10, right, bottom)),
            needs=["upright"],
        ),
        Stage(
            "redact",
            "Put each entry that input/release.pdf withholds wholly under a solid black bar, inside its box.",
            form.redacted,
            oracle=bars(),
            slip=bars(short_by=22),
            needs=["crop"],
        ),
        Stage(
            "print-setup",
            "Put the image in greyscale mode, and give it the print size in input/release.pdf without"
            " resampling it.",
            all_of(form.greyscale, form.printed(width)),
            oracle=for_print(width),
            slip=for_print(width + 10),
            needs=["crop"],
            answers=[str(width)],
        ),
        Stage(
            "export",
            f"Export the image as {EXHIBIT}, a greyscale PNG that carries the print size.",
            form.exported(EXHIBIT, width),
            oracle=gestures.export(EXHIBIT),
            slip=gestures.export(EXHIBIT, gestures.untick("Save resolution")),
            needs=["redact", "print-setup"],
        ),
    ]
    guard = Guard("rest-of-form", "Everything else on the form is as it was scanned.", form.rest_kept)
    return Workflow(
        company_for(seed).ticket(REQUEST), stages, [guard], save=gestures.SAVE, write_inputs=incident.write
    )
