"""A road safety audit: from a log of GPS points to a map of collision rates, and the ward with the worst."""

from shapely import Point

from wgym_desktop.apps_setup.qgis import gestures, tools
from wgym_desktop.apps_setup.qgis.claims import KEEP_SOURCES, SHARE, free_beside, holds, numeric
from wgym_desktop.apps_setup.qgis.project import PROJECT
from wgym_desktop.apps_setup.qgis.projection import UTM, WGS84
from wgym_desktop.sdk import (
    Claim,
    Oracle,
    Stage,
    Workflow,
    company_for,
    nothing_else_changed,
    reported_choice,
)

from .choropleth import Choropleth
from .scenario import LOG, METHOD, WARDS, safety_audit

POINTS, COUNTS, RATES = "output/injuries.gpkg", "output/counts.gpkg", "output/rates.gpkg"

REQUEST = f"""\
We are auditing the town's road safety, by the method in input/{METHOD} (read it with the Documents button \
on the taskbar). The wards and the census are open in QGIS; the census calls a ward's number its district. \
The police's log, input/{LOG}, has GPS positions in WGS 84.

The audit file needs three GeoPackages, under /home/user/Desktop. {POINTS} holds only the collisions that \
count, as points in EPSG:{WGS84} with the log's columns. {COUNTS} holds the wards, with their attributes \
and the number of those collisions in a field named collisions. {RATES} holds the same again, with two \
more stored fields: residents, and rate, a number right to {SHARE:.0%}. The wards stay in EPSG:{UTM}.

Save the project in place with the layer from {RATES} showing, in a graduated style on its field rate as \
the method prescribes, and labelled with the wards' names. Every ward's shade and label must show at any \
scale, with no other layer's fill over them, and each label must stand out from its ward's shade. Leave the \
view on the wards. Report the name of the ward with the highest rate.

{KEEP_SOURCES}"""


def build(seed: int) -> Workflow:
    audit = safety_audit(seed)
    years, codes = audit.years, ", ".join(f"'{code}'" for code in audit.severities)
    counts, rates = audit.counts, audit.rates
    points = [each | {"geometry": Point(each["longitude"], each["latitude"])} for each in audit.counted]
    wards = {ward["name"]: ward for ward in audit.layers[0].features}
    counted = [ward | {"collisions": counts[name]} for name, ward in wards.items()]
    rated = [
        ward | {"residents": audit.residents[name], "rate": numeric(rates[name])}
        for name, ward in zip(wards, counted, strict=True)
    ]

    def pick_collisions(first: int) -> Oracle:
        return [
            *gestures.look_up(METHOD, f"Codes {codes} count, from {years[0]} to {years[-1]}."),
            *gestures.add_gps_points(f"input/{LOG}"),
            *tools.extract_by_expression(
                f"year >= {first} and year <= {years[-1]} and severity in ({codes})", POINTS
            ),
        ]

    def work_out_rates(period: int) -> Oracle:
        return [
            *tools.join("ward_no", "census", "district", RATES),
            *gestures.add_decimal_fields({"rate": f"1000 * collisions / ({period} * residents)"}),
        ]

    stages = [
        Stage(
            "collisions",
            f"Save the collisions that the method counts as points in {POINTS}.",
            holds(POINTS, "ref", points, WGS84),
            pick_collisions(years[0]),
            pick_collisions(years[0] - 1),
            answers=[f"{years[0]} to {years[-1]}"],
        ),
        Stage(
            "counts",
            f"Count those collisions in each ward, and save the wards as {COUNTS}.",
            holds(COUNTS, "name", counted),
            tools.count_points("wards", tools.layer_name(POINTS), "collisions", COUNTS),
            tools.count_points("wards", tools.layer_name(LOG), "collisions", COUNTS),
            needs=["collisions"],
        ),
        Stage(
            "rates",
            f"Add each ward's residents and its rate, and save the wards as {RATES}.",
            holds(RATES, "name", rated),
            work_out_rates(len(years)),
            work_out_rates(len(years) - 1),
            needs=["counts"],
        ),
        Stage(
            "map",
            f"Shade the layer from {RATES} by rate as the method prescribes, and label it by name.",
            Claim(
                PROJECT,
                Choropleth(RATES, list(rates.values()), audit.classes).goal,
                using=[RATES, lambda saved: saved],
            ),
            gestures.shade_and_label("rate", audit.classes, "name"),
            gestures.shade_and_label("rate", audit.classes + 1, "name"),
            needs=["rates"],
            rubric="The map shows areas in several shades of a colour ramp, each labelled with its name.",
        ),
        reported_choice(
            "ward",
            "Report the name of the ward with the highest rate.",
            audit.worst,
            WARDS,
            find_out=gestures.read_attributes("Find the highest rate.", wide=True),
            needs=["rates"],
        ),
    ]
    guards = [
        nothing_else_changed(stages, free_beside({POINTS: points[0], COUNTS: counted[0], RATES: rated[0]}))
    ]
    return Workflow(company_for(seed).ticket(REQUEST), stages, guards, gestures.SAVE, audit.write_inputs)
