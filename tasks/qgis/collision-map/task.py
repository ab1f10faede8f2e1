"""A road safety audit: from a log of GPS points to a map of collision rates, and the ward with the worst."""

from wgym_desktop.apps_setup.qgis import gestures, stages, tools
from wgym_desktop.apps_setup.qgis.collisions import LOG, METHOD, WARDS, safety_audit
from wgym_desktop.apps_setup.qgis.geometry import UTM
from wgym_desktop.apps_setup.reporting import reported_choice
from wgym_desktop.checkers.geo_checks import SHARE, Deliverable, layers_unchanged
from wgym_desktop.checkers.geo_layers import WGS84
from wgym_desktop.checkers.qgis_project import Choropleth
from wgym_desktop.model.company import company_for
from wgym_desktop.model.oracle import Oracle
from wgym_desktop.model.task import Guard, Workflow

POINTS, COUNTS, RATES = "output/injuries.gpkg", "output/counts.gpkg", "output/rates.gpkg"

REQUEST = f"""\
We are auditing the town's road safety, by the method in input/{METHOD} (read it with the Documents button \
on the taskbar). The wards and the census are open in QGIS; the census calls a ward's number its district. \
The police's log, input/{LOG}, has GPS positions in WGS 84.

The audit file needs three GeoPackages, under /home/user/Desktop. {POINTS} holds only the collisions that \
count, as points in EPSG:{WGS84} with the log's columns. {COUNTS} holds the wards, with their attributes \
and the number of those collisions in a field named collisions. {RATES} holds the same again, with two \
more stored fields: residents, and rate, right to {SHARE:.0%}. The wards stay in EPSG:{UTM}.

Save the project in place with the layer from {RATES} showing, in a graduated style on its field rate as \
the method prescribes, and labelled with the wards' names. Report the name of the ward with the highest \
rate.

{stages.KEEP_SOURCES}"""


def build(seed: int) -> Workflow:
    audit = safety_audit(seed)
    years, codes = audit.years, ", ".join(f"'{code}'" for code in audit.severities)
    rated = audit.wards_with(collisions=audit.counts, residents=audit.residents, rate=audit.rates)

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

    return Workflow(
        company_for(seed).ticket(REQUEST),
        [
            stages.delivered(
                "collisions",
                f"Save the collisions that the method counts as points in {POINTS}.",
                Deliverable(POINTS, "ref", audit.counted, WGS84),
                pick_collisions,
                right=years[0],
                slip=years[0] - 1,
                answers=[f"{years[0]} to {years[-1]}"],
            ),
            stages.delivered(
                "counts",
                f"Count those collisions in each ward, and save the wards as {COUNTS}.",
                Deliverable(COUNTS, "name", audit.wards_with(collisions=audit.counts), UTM),
                lambda points: tools.count_points("wards", points, "collisions", COUNTS),
                right=tools.layer_name(POINTS),
                slip=tools.layer_name(LOG),
                needs=["collisions"],
            ),
            stages.delivered(
                "rates",
                f"Add each ward's residents and its rate, and save the wards as {RATES}.",
                Deliverable(RATES, "name", rated, UTM),
                work_out_rates,
                right=len(years),
                slip=len(years) - 1,
                needs=["counts"],
            ),
            stages.mapped(
                "map",
                f"Shade the layer from {RATES} by rate as the method prescribes, and label it by name.",
                Choropleth(RATES, "rate", list(audit.rates.values()), audit.classes, "name"),
                needs=["rates"],
            ),
            reported_choice(
                "ward",
                "Report the name of the ward with the highest rate.",
                audit.worst,
                WARDS,
                find_out=gestures.read_attributes("Find the highest rate.", wide=True),
                needs=["rates"],
            ),
        ],
        [
            *stages.guards(audit.layers),
            Guard("log", f"Leave input/{LOG} as it is", layers_unchanged(f"input/{LOG}")),
        ],
        gestures.SAVE,
        audit.write_inputs,
    )
