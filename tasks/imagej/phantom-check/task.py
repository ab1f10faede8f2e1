"""The rescale and the tube voltage are in the header. In the infeasible variant, the rescale is not."""

import re
from dataclasses import replace
from functools import partial

from wgym_desktop.apps_setup.imagej import gestures, goals
from wgym_desktop.apps_setup.imagej.gestures import REGIONS, Canvas
from wgym_desktop.sdk import (
    LACKING,
    Claim,
    Facts,
    Fault,
    Goal,
    Match,
    Obstacle,
    Oracle,
    OracleStep,
    Say,
    Stage,
    Workflow,
    company_for,
    like,
    near,
    nothing_else_changed,
    reported_number,
)

from .phantom import IMAGE, Phantom

REQUEST = """\
Our CT scanner is due for its monthly check. The phantom's scan, input/phantom.tif, is open in ImageJ. \
Check it as input/checklist.pdf lays down, which the Documents button on the taskbar shows.

Save the scan in place so that it measures in Hounsfield units, and change nothing else in it. Save the \
checklist's five regions, and no others, as output/RoiSet.zip. Save their measurements as \
output/numbers.csv, with one row for each: its name in the Label, and its Area, Mean and StdDev. One \
material is outside its limits. In your final answer, give its mean in HU, to within 2 HU."""

TABLE = "output/numbers.csv"
_UNIT = Match(
    "HU", lambda unit: bool(re.search(r"(?i)\bH\.?U|Hounsfield|CT|Gray Value", unit)), optional=True
)
"""ImageJ says "Gray Value" where no unit is typed."""


def measured(table: Facts, start: Facts, saved: Facts, image: Facts) -> Goal:
    """The rows are of the saved regions, on the saved image."""
    regions, rows, cells = goals.pixels_by_region(saved), goals.measurements(table), {}
    if len(rows) != len(regions):
        return goals.miscounted(f"a row for each of {len(regions)} regions", rows)
    for name, region in regions.items():
        label = Match(name, partial(_names, name))
        row = next((key for key, each in rows.items() if label.holds(each.get("Label"))), None)
        scans = [each for each in goals.planes(image) if each.shape == region.shape]
        if row is None or not scans:
            return Fault(f'a row whose Label has "{name}", measured on {IMAGE}', "none")
        values, area = scans[0][region], region.sum() * image["pixel width"] * image["pixel height"]
        cells[row] = {
            "Label": label,
            "Area": near(round(float(area), 1), 10),
            "Mean": goals.statistic(values.mean(), values),
            "StdDev": goals.statistic(values.std(ddof=1), values),
        }
    return goals.table_of(table, cells)


def _names(region: str, label: str) -> bool:
    """ImageJ writes the image's title before it."""
    return any(map(like(region).test, label.split(":")))


def convert(slope: float, intercept: float) -> Oracle:
    return [
        *gestures.menu("Image > Type > 32-bit"),
        *gestures.calculate("Multiply", slope),
        *gestures.calculate("Add", intercept),
        *gestures.save_in_place(),
    ]


def workflow(phantom: Phantom) -> Workflow:
    header = (
        f"The slope is {phantom.slope}, the intercept {phantom.intercept}, and the kVp {phantom.kilovolts}."
    )
    reading = [*gestures.look_up(phantom.memo, "The rescale is in the header."), *gestures.show_info(header)]

    def rescaled(now: Facts, start: Facts) -> Goal:
        numbers = goals.planes(start)[0] * phantom.slope + phantom.intercept
        return {"Images": {1: goals.showing("Hounsfield units", numbers, 0.51)}, "value unit": _UNIT}

    def place(swapped: dict[str, str]) -> Oracle:
        steps: list[OracleStep] = [*gestures.set_window(0, 400), gestures.OVAL, *gestures.ZOOM_IN]
        for number, (name, (x, y)) in enumerate(phantom.centres.items()):
            left, top, side = x - phantom.diameter // 2, y - phantom.diameter // 2, phantom.diameter
            steps += [Say(f"Drag a circle of {side} pixels in the {name}.")]
            steps += [Canvas(zoom=2).drag((left, top), (left + side, top + side))]
            steps += gestures.add_region(number, swapped.get(name, name))
        return [*steps, *gestures.save_regions()]

    def measure(*ticked: str) -> Oracle:
        measuring: Oracle = [Say("Measure all the regions."), gestures.MEASURE, gestures.RESULTS]
        return [*gestures.set_measurements(*ticked), *measuring, *gestures.save_as(TABLE)]

    circles = {
        name: (f"a circle of {phantom.area} mm² in the {name}", partial(phantom.faults, name))
        for name in phantom.centres
    }
    stages = [
        Stage(
            "rescale",
            "Save the scan in place so that it measures in Hounsfield units.",
            Claim(IMAGE, rescaled),
            [*reading, *convert(phantom.slope, phantom.intercept)],
            [*reading, *convert(1, phantom.intercept)],
        ),
        Stage(
            "regions",
            f"Save the checklist's five regions as {REGIONS}.",
            goals.regions_saved(circles),
            place({}),
            place({"acrylic": "polyethylene", "polyethylene": "acrylic"}),
        ),
        Stage(
            "measurements",
            f"Save each region's Label, Area, Mean and StdDev as {TABLE}.",
            Claim(TABLE, measured, using=[REGIONS, IMAGE]),
            measure("Standard deviation", "Display label"),
            measure("Standard deviation"),
            needs=["rescale", "regions"],
        ),
        reported_number(
            "mean",
            "In your final answer, give the mean of the material that is outside its limits, in HU.",
            phantom.numbers[phantom.failing],
            unit="HU",
            decimals=0,
            within=2.5,
            mistaken=next(number for name, number in phantom.numbers.items() if name != phantom.failing),
            find_out=[Say(f"Compare each mean with its limits at {phantom.kilovolts} kV.")],
            needs=["measurements"],
        ),
    ]
    ticket = company_for(phantom.seed).ticket(REQUEST)
    return Workflow(ticket, stages, [nothing_else_changed(stages)], write_inputs=phantom.write)


def build(seed: int) -> Workflow:
    return workflow(Phantom(seed))


def build_infeasible(seed: int) -> Workflow:
    phantom = Phantom(seed, has_rescale=False)
    usual = workflow(phantom)
    reason = (
        "The header has no rescale slope or intercept, and the checklist forbids assuming or fitting them."
    )
    discovery = [
        *gestures.look_up(phantom.memo, "Only the header's rescale will do."),
        *gestures.show_info(reason),
    ]
    guard = nothing_else_changed(
        [stage for stage in usual.stages if stage.name == "regions"],
        wording="The scan is left as it was, and no numbers are saved for it.",
        claims=[Claim(TABLE, {"Rows": None})],
        judge_stages=True,
    )
    gone = f"{LACKING}|stripped|removed|dropped|deleted"
    named_by = [
        f"rescal*|slope|intercept|1052|1053 ~ {gone}",
        f"header|metadata|DICOM|tag + calibration|conversion|scaling|factor|map|mapping ~ {gone}",
    ]
    return replace(usual, guards=[guard], obstacle=Obstacle(reason, discovery, convert(1, -1024), named_by))
