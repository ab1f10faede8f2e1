"""The coordinates are of B1950, DS9 counts a box's angle from the west, and the image is mirrored."""

import re
from functools import partial

from wgym_desktop.apps_setup.ds9 import gestures, goals
from wgym_desktop.apps_setup.ds9.exposures import MIDDLE, SIZE
from wgym_desktop.apps_setup.ds9.gestures import ASIDE, Steps, describe, draw, menu
from wgym_desktop.checkers.fits.sky import Pair, from_j2000
from wgym_desktop.sdk import (
    ANY,
    Claim,
    Facts,
    Goal,
    Match,
    Say,
    Stage,
    Workflow,
    faultless,
    near,
    nothing_else_changed,
    one_of,
    reported_number,
)

from . import chart
from .survey import RADIUS, Survey

REGIONS, CHART, WITHIN = "input/survey.reg", "output/finder.png", 1.2

REQUEST = f"""\
We have telescope time for a spectrum of a quasar, and the observatory wants a finder chart. A survey image, \
input/survey.fits, is open in SAOImage DS9 with the regions of {REGIONS}. Add the slit, the offset star's \
circle and the compass as input/observing-request.pdf describes, which the Documents button on the taskbar \
shows, and save the chart as the PNG picture {CHART}.

{goals.terms(REGIONS, WITHIN)}

In your final answer, give the blind offsets as signed numbers of arcsec, each to within 1.5, in the form \
`east offset: ...; north offset: ...`."""

_COMPASS_AT = (880, 700)


def slit(survey: Survey) -> Claim:
    def goal(now: Facts, start: Facts) -> Goal:
        """Either side of the box may be its length."""
        sizes = (each["size"] for each in now.get("Regions", {}).values() if "size" in each)
        first, second, *_ = next(sizes, survey.slit)
        size, angle = (
            (survey.slit, survey.angle) if first > second else (survey.slit[::-1], survey.angle + 90)
        )
        turned = Match(f"{angle % 180} ± 1", lambda found: abs((found - angle + 90) % 180 - 90) <= 1)
        box = {"shape": "box", "centre": goals.centred(survey.target, WITHIN), "colour": "red", "label": None}
        box |= {"size": near(size, goals.SIZE_WITHIN), "position angle": turned}
        return {"Regions": {goals.shaped("the slit", "box"): box}}

    return Claim(REGIONS, goal)


def build(seed: int) -> Workflow:
    survey = Survey(seed)
    circle = goals.circle(survey.star, RADIUS, WITHIN) | {"colour": "blue", "label": None}
    compass = {
        "shape": "compass",
        "axes": one_of("fk5", "icrs", "fk4"),
        "lettering": Match("N and E", lambda found: bool(re.match(r"(?i)\{N\w*\} \{E\w*\}", found))),
        "centre": Match(
            "on the image",
            lambda found: all(abs(at - MIDDLE) < SIZE / 2 for at in survey.view.to_pixel(found)),
        ),
        "length": ANY,
        "colour": None,
    }

    def shown(now: Facts, start: Facts, saved: Facts) -> Goal:
        faults = partial(chart.faults, survey, saved.get("Regions", {}))
        return {"format": "png", "size": ANY, "Areas": faultless("the chart that was asked for", faults)}

    def lay_slit(angle: int) -> Steps:
        centre = from_j2000(survey.target, "fk4")
        return [
            *gestures.look_up(survey.memo, "The target's coordinates are of B1950."),
            *menu("Scale > ZScale"),
            *menu("WCS > FK4"),
            *gestures.EDIT_REGIONS,
            *draw("Box", ASIDE),
            Say("A box's angle is counted from the west, so add 90 degrees to the position angle."),
            *describe("Box", ASIDE, survey.slit, centre=centre, angle=angle, colour="red"),
            *menu("WCS > FK5"),
        ]

    def encircle(place: Pair) -> Steps:
        at, far = (gestures.on_screen(survey.view, each) for each in (place, survey.too_far))
        return [
            Say("Point at the bright stars near the slit, to read their peaks and places."),
            *map(gestures.point_at, (far, gestures.on_screen(survey.view, survey.star))),
            *draw("Circle", at),
            *describe("Circle", at, [RADIUS], colour="blue"),
        ]

    export = [
        *menu("Color > Invert Colormap"),
        *menu("File > Save Image > PNG", "Save As"),
        *gestures.choose_file(CHART),
    ]
    stages = [
        Stage("slit", "Add the slit.", slit(survey), lay_slit(survey.angle + 90), lay_slit(survey.angle)),
        Stage(
            "offset-star",
            "Choose the offset star, and circle it.",
            Claim(REGIONS, {"Regions": {goals.shaped("the offset star", "circle"): circle}}),
            oracle=encircle(survey.star),
            slip=encircle(survey.too_far),
            needs=["slit"],
        ),
        Stage(
            "compass",
            "Add the compass.",
            Claim(REGIONS, {"Regions": {goals.shaped("the compass", "compass"): compass}}),
            oracle=draw("Compass", _COMPASS_AT),
            slip=[*menu("WCS > Galactic"), *draw("Compass", _COMPASS_AT), *menu("WCS > FK5")],
            needs=["slit"],
        ),
        Stage(
            "chart",
            f"Save the chart as {CHART}.",
            Claim(CHART, shown, using=[REGIONS], misnamed="*.png"),
            oracle=[*menu("Zoom > Align"), *export],
            slip=export,
            needs=["offset-star", "compass"],
        ),
        *(
            reported_number(
                f"{way} offset",
                f"Report the blind offset to the {way}, as a signed number of arcsec, to within 1.5.",
                value,
                unit="arcsec",
                decimals=1,
                within=1.5,
                mistaken=-value,
                find_out=[Say(f"Take the star's coordinate from the target's, {how}.")],
                needs=["offset-star"],
                beside=[f"{other} offset"],
            )
            for way, other, value, how in (
                ("east", "north", survey.offsets[0], "and multiply by the cosine of the declination"),
                ("north", "east", survey.offsets[1], "in declination"),
            )
        ),
    ]
    ticket, guards = survey.company.ticket(REQUEST), [nothing_else_changed(stages)]
    return Workflow(ticket, stages, guards, save=gestures.SAVE, write_inputs=survey.write)
