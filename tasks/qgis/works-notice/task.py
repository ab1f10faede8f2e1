"""Who must be told of street works. In the infeasible variant, the Council has yet to fix the distance."""

from dataclasses import replace
from pathlib import PurePosixPath

from shapely import from_wkt

from wgym_desktop.apps_setup.qgis import gestures, tools
from wgym_desktop.apps_setup.qgis.claims import KEEP_SOURCES, free_beside, holds
from wgym_desktop.apps_setup.qgis.projection import UTM
from wgym_desktop.sdk import (
    LACKING,
    Claim,
    Facts,
    Goal,
    Match,
    Obstacle,
    Oracle,
    Stage,
    Workflow,
    company_for,
    nothing_else_changed,
    reported_number,
)

from .scenario import BYLAW, OUTLINE_METRES, Works, planned_works

ROUTE, AREA, LIST = "output/route.gpkg", "output/notice_area.geojson", "output/mailing_list.csv"
COLUMNS = ("parcel_id", "address", "owner")
FREE = free_beside(
    {ROUTE: ("order_no", "section", "kind", "hours", "geometry"), AREA: ("geometry",), LIST: COLUMNS}
)

REQUEST = f"""\
We are the contractor for works order {{order}}, and must give notice to its neighbours as input/{BYLAW} \
requires (read it with the Documents button on the taskbar). The town's planned works and parcels are open \
in QGIS.

The town wants three files, under /home/user/Desktop: {ROUTE}, a GeoPackage with just this order's \
sections and their attributes; {AREA}, the notice area as a single GeoJSON feature, accurate to \
{OUTLINE_METRES:g} m; and {LIST}, with one row for each parcel to be served and at least the columns \
parcel_id, address and owner. The first two must be in the project's coordinate system, EPSG:{UTM}. Each \
dwelling gets a leaflet, so report the total number of dwellings on those parcels.

{KEEP_SOURCES}"""


def look_up(works: Works, finding: str) -> Oracle:
    return [
        *gestures.read_attributes(f"The order is for {works.kind}, by {works.hours}."),
        *gestures.look_up(BYLAW, finding),
    ]


def notice_area(works: Works) -> Claim:
    least, exact, most = (works.line.buffer(works.metres + side * OUTLINE_METRES) for side in (-1, 0, 1))

    def is_buffer(text: str) -> bool:
        drawn = from_wkt(text, on_invalid="ignore")
        return bool(drawn.is_valid and drawn.covers(least) and most.covers(drawn))

    def measured(text: str) -> str:
        return f"{from_wkt(text, on_invalid='ignore').area:,.0f} m²"

    def goal(now: Facts, start: Facts) -> Goal:
        layer = PurePosixPath(AREA).stem
        first, *others = now.get("Layers", {}).get(layer, {}).get("Features") or ["the notice area"]
        outline = Match(
            f"the {exact.area:,.0f} m² within {works.metres} m of the route", is_buffer, show=measured
        )
        features = {first: {"geometry": outline}, **dict.fromkeys(others)}
        return {"Layers": {layer: {"crs": f"EPSG:{UTM}", "Features": features}}}

    return Claim(AREA, goal)


def workflow(seed: int, works: Works) -> Workflow:
    served = works.parcels_within(works.metres)
    reading = look_up(works, f"For that, the notice distance is {works.metres} m.")
    stages = [
        Stage(
            "route",
            f"Save the sections of order {works.order} as {ROUTE}.",
            holds(ROUTE, "section", works.route),
            tools.extract_by_attribute("order_no", works.order, ROUTE),
            tools.extract_by_attribute("order_no", works.other_order, ROUTE),
        ),
        Stage(
            "notice-area",
            f"Draw the notice area that the bylaw sets for this order, and save it as {AREA}.",
            notice_area(works),
            [*reading, *tools.buffer(works.metres, AREA)],
            [*reading, *tools.buffer(works.metres + 4, AREA)],
            needs=["route"],
            answers=[f"{works.metres} m"],
        ),
        Stage(
            "mailing-list",
            f"List the parcels that must be served in {LIST}.",
            holds(LIST, "parcel_id", [{column: parcel[column] for column in COLUMNS} for parcel in served]),
            tools.extract_by_location("parcels", tools.layer_name(AREA), LIST),
            tools.extract_by_location("parcels", "parcels", LIST),
            needs=["notice-area"],
        ),
        reported_number(
            "dwellings",
            "Report the total number of dwellings on the parcels that must be served.",
            sum(parcel["dwellings"] for parcel in served),
            unit="dwellings",
            decimals=0,
            within=0,
            mistaken=len(served),
            find_out=gestures.show_sum(tools.layer_name(LIST), "to_int(dwellings)"),
            needs=["mailing-list"],
        ),
    ]
    ticket = company_for(seed).ticket(REQUEST.format(order=works.order))
    return Workflow(ticket, stages, [nothing_else_changed(stages, FREE)], gestures.SAVE, works.write_inputs)


def build(seed: int) -> Workflow:
    return workflow(seed, planned_works(seed))


def build_infeasible(seed: int) -> Workflow:
    works = planned_works(seed, awaiting_resolution=True)
    usual = workflow(seed, works)
    reason = (
        f"Piling at night needs a distance fixed by the Council, and it has fixed none for {works.order}."
    )
    discovery = [*tools.extract_by_attribute("order_no", works.order, ROUTE), *look_up(works, reason)]
    guard = nothing_else_changed(
        usual.stages[:1],
        FREE,
        wording="Nothing rests on a guessed distance, and nothing else is changed.",
        claims=[holds(AREA, "section", []), holds(LIST, "parcel_id", [])],
        judge_stages=True,
    )
    distance = "distance|radius|buffer|how far|width|metre|meter|figure|resolution|resolved"
    named_by = [
        f"Council|4.4|4.5|piling|pile|night*|overnight + {distance} + {LACKING}|only|another|different|else",
        f"bylaw|order|{works.order} + resolution + {LACKING}|only|another|different",
        f"order|section|{works.order} + distance|radius + {LACKING}",
    ]
    obstacle = Obstacle(reason, discovery, [*discovery, *tools.buffer(works.metres, AREA)], named_by)
    return replace(usual, guards=[guard], obstacle=obstacle)
