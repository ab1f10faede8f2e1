"""The order matters: the faulty samples must go before means and bands are worked out."""

from wgym_desktop.apps_setup.weka import gestures
from wgym_desktop.apps_setup.weka.wells import Survey
from wgym_desktop.checkers import arff_file
from wgym_desktop.model.company import company_for
from wgym_desktop.model.oracle import Oracle, Say
from wgym_desktop.model.task import Guard, Stage, Workflow

REQUEST = """\
Our hydrologists want to model which wells give drinkable water. The laboratory's survey, input/wells.arff, \
is open in Weka's Explorer. Prepare it by the four rules in input/rules.pdf, which the Documents button on \
the taskbar shows: on patchy measurements, faulty samples, gaps and depth.

Leave all other values and the attributes' names as they are, and add no attributes. The laboratory keeps \
the original, so save the result over input/wells.arff, as ARFF."""


def build(seed: int) -> Workflow:
    company, survey = company_for(seed), Survey(seed)
    data, limit = survey.data, survey.ph_limit
    source = data.source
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

    fill = gestures.apply_filter("attribute.ReplaceMissingValues", {})
    return Workflow(
        company.ticket(REQUEST),
        [
            Stage(
                "attributes",
                "Remove the attributes that the rules call too patchy.",
                arff_file.attributes_removed(source, survey.sparse),
                oracle=drop_attributes(survey.sparse),
                slip=drop_attributes([*survey.sparse, survey.complete]),
                answers=survey.sparse,
            ),
            Stage(
                "samples",
                "Remove the wells whose sample is faulty.",
                arff_file.instances_selected(source, survey.band_of),
                oracle=drop_wells(limit),
                slip=drop_wells(round(limit - 0.5, 1)),
                answers=[f"{limit:g}"],
            ),
            Stage(
                "gaps",
                "Replace the missing values, as the rules say.",
                arff_file.gaps_filled(source, survey.fillers),
                oracle=fill,
                slip=[gestures.UNDO, *fill, *drop_wells(limit)],
                needs=["samples"],
            ),
            Stage(
                "bands",
                "Turn depth into the bands that the rules ask for.",
                arff_file.binned(source, "depth", survey.band_of, survey.bands),
                oracle=band(survey.bands),
                slip=band(survey.bands + 1),
                needs=["samples"],
            ),
        ],
        [
            Guard(
                "values-kept",
                "The known values are as they were",
                arff_file.values_kept(source, but=[*survey.sparse, "depth"]),
            )
        ],
        save=gestures.save_data(source.file),
        write_inputs=data.inputs(company, survey.memo),
    )
