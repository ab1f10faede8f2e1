"""The view is from behind, the frame duration decides what is summed, and one of those frames has moved."""

import itertools
from collections.abc import Mapping
from functools import partial

import numpy as np

from wgym_desktop.apps_setup.imagej import gestures, goals
from wgym_desktop.apps_setup.imagej.gestures import MAIN, REGIONS, Canvas, enter_checked, menu
from wgym_desktop.apps_setup.imagej.scans import Array
from wgym_desktop.sdk import (
    Claim,
    Click,
    Expect,
    Facts,
    Fault,
    Goal,
    Match,
    Oracle,
    OracleStep,
    Say,
    Stage,
    Workflow,
    company_for,
    like,
    nothing_else_changed,
    press,
    reported_number,
    write,
)

from .kidneys import FRAMES, IMAGE, OUTWARD, Study

REQUEST = """\
Nuclear medicine needs a renogram processed. The dynamic series, input/renogram.tif, is open in ImageJ. \
Follow input/protocol.pdf, which the Documents button on the taskbar shows.

Correct the series for motion, and save it in place with nothing else changed. Save the uptake image as \
output/uptake.tif, and the protocol's four regions, and no others, as output/RoiSet.zip. Save their \
curves on the corrected series as output/curves.csv: one row for each frame, in order, with a column of \
each region's mean counts per pixel, headed like "Mean(left kidney)". In your final answer, give the left \
kidney's split function in percent, to within 1.5 points."""

UPTAKE, CURVES = "output/uptake.tif", "output/curves.csv"
_INTERIOR = np.s_[12:-12, 12:-12]
"""A shift leaves nothing that counts at the edges."""


def corrected(study: Study, now: Facts, start: Facts) -> Goal:
    def shifted_back(frame: Array, x: int, y: int) -> Match:
        shifts = itertools.product((-x - 1, -x, 1 - x), (-y - 1, -y, 1 - y))
        allowed = [goals.showing("", np.roll(frame, each, axis=(1, 0)), where=_INTERIOR) for each in shifts]
        return Match(
            f"the frame shifted by {-x}, {-y}", lambda plane: any(each.test(plane) for each in allowed)
        )

    frames = goals.planes(start)
    return {"Images": {number: shifted_back(frames[number - 1], *by) for number, by in study.shifts.items()}}


def summed(study: Study, now: Facts, start: Facts, series: Facts) -> Goal:
    total = np.sum(goals.planes(series)[study.first - 1 : study.last], axis=0)
    return goals.derived([goals.showing(f"the sum of frames {study.first} to {study.last}", total, 0.5)])


def curves(table: Facts, start: Facts, saved: Facts, series: Facts) -> Goal:
    rows, frames, regions = goals.measurements(table), goals.planes(series), goals.pixels_by_region(saved)
    if len(rows) != FRAMES:
        return goals.miscounted(f"a row for each of {FRAMES} frames", rows)
    if [each.shape for each in frames] != [(256, 256)] * FRAMES:
        return Fault(f"the curves of {IMAGE}", "that it has lost its frames or its size")

    def means(frame: Array) -> dict[Match, Match]:
        values = {name: frame[region] for name, region in regions.items()}
        return {like(f"Mean({name})"): goals.statistic(each.mean(), each) for name, each in values.items()}

    return goals.table_of(table, dict(zip(rows, map(means, frames), strict=True)))


def correct(shifts: Mapping[int, tuple[int, int]]) -> Oracle:
    steps: list[OracleStep] = []
    for shown, frame in itertools.pairwise([1, *shifts]):
        x, y = shifts[frame]
        steps += [
            Say(f"Scroll to frame {frame}, whose marker is off by {x}, {y}."),
            Canvas().turn(frame - shown),
        ]
        steps += [*menu("Image > Transform > Translate"), *enter_checked("Translate", -x, -y)]
        steps += [*gestures.on_slices(every=False), MAIN]
    return [*steps, *gestures.save_in_place()]


def add_up(first: int, last: int) -> Oracle:
    return [
        *menu("Image > Stacks > Z Project"),
        Expect("ZProjection"),
        Say(f"Project frames {first} to {last} with Sum Slices."),
        write(f"{first}\t{last}"),
        *gestures.choose(760, 275, 3),
        Click(x=812, y=317),
        Expect("SUM_*"),
        *gestures.save_as(UPTAKE),
    ]


def draw(study: Study, names: list[str]) -> Oracle:
    """`names` are for the sides, from the image's left."""
    steps: list[OracleStep] = [*gestures.ZOOM_IN, gestures.POLYGON]
    parts = itertools.product(zip(OUTWARD, names, strict=True), ("kidney", "background"))
    for number, ((side, name), part) in enumerate(parts):
        corners = study.outline(side) if part == "kidney" else study.crescent(side)
        steps += [Say(f"Outline the {part} on the image's {side}."), *[gestures.SELECT_NONE] * bool(number)]
        steps += [*Canvas(window=1, zoom=2).polygon(corners), *gestures.add_region(number, f"{name} {part}")]
    return [*steps, *gestures.save_regions()]


def measure_frames(*, on_series: bool) -> Oracle:
    raising: Oracle = [Say("Click the series' title."), Click(x=60, y=119), Expect("renogram.tif")]
    return [
        *(raising if on_series else ()),
        Say("In the ROI Manager, choose More > Multi Measure, with one row for each of all the slices."),
        gestures.MORE,
        Click(x=1335, y=377),
        Expect("Multi Measure"),
        press("enter"),
        gestures.RESULTS,
        *gestures.save_as(CURVES),
    ]


def build(seed: int) -> Workflow:
    study = Study(seed)
    reading = [
        *gestures.look_up(study.memo, "The uptake phase is from 1:00 to 3:00."),
        *gestures.show_info(f"The view is posterior, and a frame lasts {study.seconds} seconds."),
    ]
    frame, (x, y) = next(iter(study.shifts.items()))
    regions = {
        f"{side} {part}": (f"the {side} {part}", partial(faults, side))
        for side in OUTWARD
        for part, faults in (("kidney", study.kidney_faults), ("background", study.background_faults))
    }
    stages = [
        Stage(
            "motion",
            "Correct the series for motion, and save it in place.",
            Claim(IMAGE, partial(corrected, study)),
            [*reading, *correct(study.shifts)],
            [*reading, *correct(study.shifts | {frame: (-x, -y)})],
        ),
        Stage(
            "uptake",
            f"Save the uptake image as {UPTAKE}.",
            Claim(UPTAKE, partial(summed, study), using=[IMAGE]),
            add_up(study.first, study.last),
            add_up(study.first - 1, study.last),
            needs=["motion"],
        ),
        Stage(
            "regions",
            f"Save the protocol's four regions as {REGIONS}.",
            goals.regions_saved(regions),
            draw(study, ["left", "right"]),
            draw(study, ["right", "left"]),
            needs=["uptake"],
        ),
        Stage(
            "curves",
            f"Save each region's mean counts in each frame as {CURVES}.",
            Claim(CURVES, curves, using=[REGIONS, IMAGE]),
            measure_frames(on_series=True),
            measure_frames(on_series=False),
            needs=["regions"],
        ),
        reported_number(
            "split function",
            "In your final answer, give the left kidney's split function in percent.",
            100 * study.shares["left"],
            unit="%",
            decimals=1,
            within=1.5,
            mistaken=100 * study.shares["right"],
            find_out=[
                Say("Click the uptake image's title, and measure the four regions on it."),
                Click(x=400, y=137),
                gestures.MEASURE,
                Say("A kidney's net counts are its mean less its background's, times its area."),
            ],
            needs=["regions"],
        ),
    ]
    ticket = company_for(seed).ticket(REQUEST)
    return Workflow(ticket, stages, [nothing_else_changed(stages)], write_inputs=study.write)
