"""A flood loss assessment: pick and reproject the design flood, clip the parcels, price them, sum by use."""

from wgym_desktop.apps_setup.qgis import gestures, tools
from wgym_desktop.apps_setup.qgis.claims import KEEP_SOURCES, SHARE, about, free_beside, holds, numeric
from wgym_desktop.apps_setup.qgis.projection import UTM
from wgym_desktop.sdk import Oracle, Stage, Workflow, company_for, nothing_else_changed

from .scenario import POLICY, modelled_flood

FLOOD, PIECES, SUMMARY = "output/design_flood.gpkg", "output/flooded_parcels.gpkg", "output/losses.csv"

REQUEST = f"""\
Our insurer wants to know what the design flood would cost the town, assessed as input/{POLICY} lays down \
(read it with the Documents button on the taskbar). The modelled flood extents and the parcels are open in \
QGIS. A parcel's assessed value in dollars is in its field assessed, and its whole area in lot_m2.

We need three files, under /home/user/Desktop. {FLOOD} holds only the extent of the design flood, with its \
attributes. {PIECES} holds the flooded part of each parcel, one feature for each, with the parcel's \
attributes and two more stored numeric fields: flooded_m2, that part's area in square metres, and loss, in \
dollars. Both GeoPackages must be in the project's coordinate system, EPSG:{UTM}. {SUMMARY} has a row for \
each land use that is flooded, with at least the columns land_use, count (of flooded parcels) and sum (of \
their losses). Every area and loss must be right to {SHARE:.0%}, however small.

{KEEP_SOURCES}"""


def build(seed: int) -> Workflow:
    flood = modelled_flood(seed)
    priced, losses = [], dict[str, list[float]]()
    for piece in flood.pieces:
        area, loss = piece["geometry"].area, flood.loss(piece)
        priced.append({"parcel_id": piece["parcel_id"], "flooded_m2": numeric(area), "loss": numeric(loss)})
        losses.setdefault(piece["land_use"], []).append(loss)
    totals = [{"land_use": use, "count": len(each), "sum": about(sum(each))} for use, each in losses.items()]

    def pick_flood(years: int) -> Oracle:
        return [
            *gestures.look_up(POLICY, f"The design flood is the {flood.years}-year one, in {flood.climate}."),
            *gestures.read_attributes("The extents differ by return_yrs and climate."),
            *tools.extract_by_expression(f"return_yrs = {years} and climate = {flood.climate}"),
            *tools.reproject_to_project(FLOOD),
        ]

    def price(ratios: dict[str, float]) -> Oracle:
        cases = " ".join(f"when land_use = '{use}' then {ratio}" for use, ratio in ratios.items())
        loss = f"assessed * flooded_m2 / lot_m2 * (case {cases} end)"
        return [
            *gestures.look_up(POLICY, "The policy gives the formula, and a damage ratio for each land use."),
            *gestures.add_decimal_fields({"flooded_m2": "area(@geometry)", "loss": loss}),
        ]

    stages = [
        Stage(
            "design-flood",
            f"Save the extent of the policy's design flood as {FLOOD}, in EPSG:{UTM}.",
            holds(FLOOD, "model_run", [flood.design]),
            pick_flood(flood.years),
            pick_flood(200 if flood.years == 100 else 100),
        ),
        Stage(
            "flooded-parcels",
            f"Save the part of each parcel that the design flood covers as {PIECES}.",
            holds(PIECES, "parcel_id", flood.pieces),
            tools.clip("parcels", tools.layer_name(FLOOD), PIECES),
            tools.clip("parcels", "parcels", PIECES),
            needs=["design-flood"],
        ),
        Stage(
            "losses",
            f"Add the fields flooded_m2 and loss to {PIECES}, worked out as the policy says.",
            holds(PIECES, "parcel_id", priced),
            price(flood.ratios),
            price(flood.ratios | {"residential": flood.ratios["civic"]}),
            needs=["flooded-parcels"],
            answers=[str(flood.ratios["residential"])],
        ),
        Stage(
            "summary",
            f"Count the flooded parcels and sum their losses by land use, in {SUMMARY}.",
            holds(SUMMARY, "land_use", totals),
            tools.statistics_by_category("loss", "land_use", SUMMARY),
            tools.statistics_by_category("assessed", "land_use", SUMMARY),
            needs=["losses"],
        ),
    ]
    free = free_beside({FLOOD: flood.design, PIECES: flood.pieces[0] | priced[0], SUMMARY: totals[0]})
    guards = [nothing_else_changed(stages, free)]
    return Workflow(company_for(seed).ticket(REQUEST), stages, guards, gestures.SAVE, flood.write_inputs)
