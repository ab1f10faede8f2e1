"""The order matters: the faulty samples must go before means and bands are worked out."""

from wgym_desktop.apps_setup.weka import gestures
from wgym_desktop.apps_setup.weka.data_set import ANY_ORDER, values_of
from wgym_desktop.sdk import (
    Claim,
    Facts,
    Match,
    Oracle,
    Say,
    Stage,
    Workflow,
    company_for,
    near,
    nothing_else_changed,
)

from .scenario import Survey

REQUEST = """\
Our hydrologists want to model which wells give drinkable water. The laboratory's survey, input/wells.arff, \
is open in Weka's Explorer. Prepare it by the four rules in input/rules.pdf, which the Documents button on \
the taskbar shows: on patchy measurements, faulty samples, gaps and depth.

Leave all other values and the attributes' names as they are, and add no attributes. The laboratory keeps \
the original, so save the result over input/wells.arff, as ARFF."""


def build(seed: int) -> Workflow:
    company, survey = company_for(seed), Survey(seed)
    data, limit = survey.data, survey.ph_limit
    rules = (
        f"Attributes may lack up to {survey.gap_limit}%, a pH above {limit:g} is faulty, and depth gets"
        f" {survey.bands} bands."
    )

    def drop_attributes(names: list[str]) -> Oracle:
        return [
            *gestures.look_up(survey.memo, rules),
            Say("Select each assay to see how much of it is missing. Tick those over the limit, and remove."),
            *gestures.inspect_attributes(data.number(name) for name in survey.assays if name not in names),
            *gestures.remove_attributes(map(data.number, names)),
        ]

    def drop_wells(above: float) -> Oracle:
        options = {"attributeIndex": data.number("ph"), "invertSelection": True, "splitPoint": above}
        return gestures.apply_filter("instance.RemoveWithValues", options)

    def band(count: int) -> Oracle:
        options = {"attributeIndices": data.number("depth"), "bins": count}
        return gestures.apply_filter("attribute.Discretize", options)

    def banded(now: Facts, start: Facts) -> Facts:
        """Bands go by the order of their labels, which Weka words."""
        bands = Match(
            f"{survey.bands} bands", lambda labels: isinstance(labels, list) and len(labels) == survey.bands
        )
        labels = now.get("Attributes", {}).get("depth")
        wells = {
            well: {"depth": labels[at] if bands.holds(labels) else f"band {at + 1}"}
            for well, at in survey.band_of.items()
        }
        return {"Attributes": {"depth": bands}, "Instances": wells}

    kept = data.without(survey.sparse) | {"depth": Match("an attribute", lambda kind: True)}
    fillers = {
        name: each if isinstance(each, str) else near(each, 0.005) for name, each in survey.fillers.items()
    }
    filled = {
        row["well"]: {name: filler for name, filler in fillers.items() if row[name] is None}
        for row in data.rows
        if row["well"] in survey.band_of
    }
    fill = gestures.apply_filter("attribute.ReplaceMissingValues", {})
    stages = [
        Stage(
            "attributes",
            "Remove the attributes that the rules call too patchy.",
            Claim(data.file, {"Attributes": kept}),
            drop_attributes(survey.sparse),
            drop_attributes([*survey.sparse, survey.complete]),
            answers=survey.sparse,
        ),
        Stage(
            "samples",
            "Remove the wells whose sample is faulty.",
            Claim(data.file, data.narrowed_to(survey.band_of)),
            drop_wells(limit),
            drop_wells(round(limit - 0.5, 1)),
            answers=[f"{limit:g}"],
        ),
        Stage(
            "gaps",
            "Replace the missing values, as the rules say.",
            Claim(data.file, {"Instances": filled}),
            fill,
            [gestures.UNDO, *fill, *drop_wells(limit)],
            needs=["samples"],
        ),
        Stage(
            "bands",
            "Turn depth into the bands that the rules ask for.",
            Claim(data.file, banded),
            band(survey.bands),
            band(survey.bands + 1),
            needs=["samples"],
        ),
    ]
    guards = [nothing_else_changed(stages, [ANY_ORDER, *values_of(survey.sparse)])]
    inputs = data.inputs(company, survey.memo)
    return Workflow(company.ticket(REQUEST), stages, guards, gestures.save_data(data.file), inputs)
