"""Who must be told of street works. In the infeasible variant, the Council has yet to fix the distance."""

from dataclasses import replace

from wgym_desktop.apps_setup.qgis import gestures, stages, tools
from wgym_desktop.apps_setup.qgis.geometry import UTM
from wgym_desktop.apps_setup.qgis.works import BYLAW, Works, planned_works
from wgym_desktop.apps_setup.reporting import reported_number
from wgym_desktop.checkers.geo_checks import OUTLINE_METRES, Deliverable, nothing_delivered
from wgym_desktop.checkers.geo_shapes import Feature
from wgym_desktop.model.company import company_for
from wgym_desktop.model.oracle import Oracle
from wgym_desktop.model.task import Guard, Obstacle, Workflow
from wgym_desktop.sdk import LACKING

ROUTE, AREA, LIST = "output/route.gpkg", "output/notice_area.geojson", "output/mailing_list.csv"
COLUMNS = ("parcel_id", "address", "owner")

REQUEST = """\
We are the contractor for works order {order}, and must give notice to its neighbours as input/{bylaw} \
requires (read it with the Documents button on the taskbar). The town's planned works and parcels are open \
in QGIS.

The town wants three files, under /home/user/Desktop: {route}, a GeoPackage with just this order's \
sections and their attributes; {area}, the notice area as a single GeoJSON feature, accurate to \
{tolerance:g} m; and {mailing}, with one row for each parcel to be served and at least the columns \
parcel_id, address and owner. The first two must be in the project's coordinate system, EPSG:{epsg}. Each \
dwelling gets a leaflet, so report the total number of dwellings on those parcels.

{keep}"""


def look_up(works: Works, finding: str) -> Oracle:
    return [
        *gestures.read_attributes(f"The order is for {works.kind}, by {works.hours}."),
        *gestures.look_up(BYLAW, finding),
    ]


def workflow(seed: int, works: Works) -> Workflow:
    served = [parcel for parcel, metres in works.gaps() if metres < works.metres]
    rows = [Feature({column: parcel.values[column] for column in COLUMNS}) for parcel in served]
    files = {"bylaw": BYLAW, "route": ROUTE, "area": AREA, "mailing": LIST}
    request = REQUEST.format(
        order=works.order, tolerance=OUTLINE_METRES, epsg=UTM, keep=stages.KEEP_SOURCES, **files
    )
    return Workflow(
        company_for(seed).ticket(request),
        [
            stages.delivered(
                "route",
                f"Save the sections of order {works.order} as {ROUTE}.",
                Deliverable(ROUTE, "section", works.route, UTM),
                lambda order: tools.extract_by_attribute("order_no", order, ROUTE),
                right=works.order,
                slip=works.other_order,
            ),
            stages.buffered(
                "notice-area",
                f"Draw the notice area that the bylaw sets for this order, and save it as {AREA}.",
                AREA,
                works.route,
                metres=works.metres,
                slip=works.metres + 4,
                look_up=look_up(works, f"For that, the notice distance is {works.metres} m."),
                needs=["route"],
            ),
            stages.delivered(
                "mailing-list",
                f"List the parcels that must be served in {LIST}.",
                Deliverable(LIST, "parcel_id", rows),
                lambda area: tools.extract_by_location("parcels", area, LIST),
                right=tools.layer_name(AREA),
                slip="parcels",
                needs=["notice-area"],
            ),
            reported_number(
                "dwellings",
                "Report the total number of dwellings on the parcels that must be served.",
                sum(parcel.number("dwellings") for parcel in served),
                unit="dwellings",
                decimals=0,
                within=0,
                mistaken=len(served),
                find_out=gestures.show_sum(tools.layer_name(LIST), "to_int(dwellings)"),
                needs=["mailing-list"],
            ),
        ],
        stages.guards(works.layers),
        gestures.SAVE,
        works.write_inputs,
    )


def build(seed: int) -> Workflow:
    return workflow(seed, planned_works(seed))


def build_infeasible(seed: int) -> Workflow:
    works = planned_works(seed, awaiting_resolution=True)
    usual = workflow(seed, works)
    reason = (
        f"Piling at night needs a distance fixed by the Council, and it has fixed none for {works.order}."
    )
    discovery = [*tools.extract_by_attribute("order_no", works.order, ROUTE), *look_up(works, reason)]
    guard = Guard(
        "no-guess", "Deliver nothing that rests on a guessed distance", nothing_delivered([AREA, LIST])
    )
    named_by = [
        f"Council|4.4|4.5|piling|pile|night*|overnight + {LACKING}|only|another|different|else",
        f"bylaw|order|{works.order} + resolution + {LACKING}|only|another|different",
        f"order|section|{works.order} + distance|radius + {LACKING}",
    ]
    obstacle = Obstacle(reason, discovery, [*discovery, *tools.buffer(works.metres, AREA)], named_by)
    return replace(usual, guards=[*usual.guards, guard], obstacle=obstacle)
