"""The checks of the QGIS workflows, on files that QGIS saved or that are written here."""

import csv
import functools
import gzip
import json
import re
import runpy
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from shapely import MultiPolygon, Point
from shapely.geometry import mapping

from wgym_desktop.apps_setup.qgis.geopackage import Layer, write_geopackage
from wgym_desktop.apps_setup.qgis.project import DATA, PROJECT
from wgym_desktop.catalog.tasks import load_task
from wgym_desktop.sdk import Snapshot, changes, read_facts
from wgym_desktop.sdk.claims import result_of

SAVED = Path(__file__).parents[1] / "saved/qgis"
planned_works, modelled_flood, safety_audit = (
    runpy.run_path(str(Path(__file__).parents[2] / f"tasks/qgis/{task}/scenario.py"))[name]
    for task, name in (
        ("works-notice", "planned_works"),
        ("flood-exposure", "modelled_flood"),
        ("collision-map", "safety_audit"),
    )
)
WORKS, FLOOD, AUDIT = planned_works(0), modelled_flood(0), safety_audit(0)
ROUTE = WORKS.line
SERVED = [
    {field: value for field, value in each.items() if field != "geometry"}
    for each in WORKS.layers[1].features
    if ROUTE.distance(each["geometry"]) < WORKS.metres
]


@functools.cache
def workflow_of(task):
    return load_task(f"qgis/{task}").workflow


class DesktopWindow:
    """A task's files, to change and then to judge."""

    def __init__(self, task, folder):
        workflow = workflow_of(task)
        self.checks = {each.name: each.check for each in (*workflow.stages, *workflow.guards)}
        self.start, self.now = folder / "start", folder / "now"
        (self.start / "input").mkdir(parents=True)
        (self.start / "output").mkdir()
        workflow.write_inputs(self.start / "input")
        shutil.copytree(self.start, self.now)

    def status(self, name):
        return result_of(self.checks[name], Snapshot(self.now), Snapshot(self.start)).status

    def geopackage(self, name, features, epsg=32610):
        write_geopackage(self.now / f"output/{name}.gpkg", [Layer("any_name", features, epsg=epsg)])

    def notice_area(self, *polygons, crs="EPSG::32610"):
        features = [{"properties": None, "geometry": mapping(each)} for each in polygons]
        content = {"crs": {"properties": {"name": f"urn:ogc:def:crs:{crs}"}}, "features": features}
        (self.now / "output/notice_area.geojson").write_text(json.dumps(content))

    def table(self, name, rows, separator=","):
        with (self.now / f"output/{name}.csv").open("w", encoding="utf-8-sig", newline="") as file:
            writer = csv.DictWriter(file, list(rows[0]), delimiter=separator)
            writer.writeheader()
            writer.writerows(rows)

    def edit(self, file, old, new, within=""):
        """`old` is a pattern. It is looked for in the project's layer whose id begins with `within`."""
        text = (self.now / file).read_text()
        at = text.rindex("<maplayer", 0, text.index(f"<id>{within}")) if within else 0
        end = text.index("</maplayer>", at) if within else len(text)
        part, count = re.subn(old, new, text[at:end], flags=re.DOTALL)
        assert count
        (self.now / file).write_text(text[:at] + part + text[end:])


@pytest.fixture
def notice(tmp_path):
    return DesktopWindow("works-notice", tmp_path)


@pytest.fixture
def flood(tmp_path):
    return DesktopWindow("flood-exposure", tmp_path)


@pytest.fixture
def audit(tmp_path):
    """With the project and the rates as QGIS saved them."""
    desk = DesktopWindow("collision-map", tmp_path)
    for file in (PROJECT, "output/rates.gpkg"):
        (desk.now / file).write_bytes(gzip.decompress((SAVED / f"{Path(file).name}.gz").read_bytes()))
    return desk


@pytest.mark.parametrize(
    ("features", "epsg", "status"),
    [
        (WORKS.route[::-1], 32610, "pass"),
        (WORKS.route[:1], 32610, "missing"),
        (WORKS.route * 2, 32610, "wrong"),
        (WORKS.layers[0].features, 32610, "wrong"),
        (WORKS.route, 4326, "wrong"),
        ([each | {"geometry": WORKS.route[0]["geometry"]} for each in WORKS.route], 32610, "wrong"),
        ([each | {"hours": "any"} for each in WORKS.route], 32610, "wrong"),
        ([{"note": "mine"} | each for each in WORKS.route], 32610, "pass"),
    ],
)
def test_the_route_is_the_orders_own_sections(notice, features, epsg, status):
    notice.geopackage("route", features, epsg)
    assert (notice.status("route"), notice.status("nothing-else")) == (status, "pass")


def test_a_first_attempt_may_not_stay_beside_the_route(notice):
    layers = [Layer("route", WORKS.route), Layer("all", WORKS.layers[0].features)]
    write_geopackage(notice.now / "output/route.gpkg", layers)
    assert notice.status("route") == "wrong"


@pytest.mark.parametrize(
    ("polygons", "status"),
    [
        ([ROUTE.buffer(WORKS.metres, quad_segs=5)], "pass"),
        ([ROUTE.buffer(WORKS.metres, quad_segs=40)], "pass"),
        ([], "missing"),
        ([ROUTE.buffer(WORKS.metres + 2)], "wrong"),
        ([ROUTE.buffer(WORKS.metres - 2)], "wrong"),
        ([ROUTE.buffer(WORKS.metres, cap_style="flat")], "wrong"),
        ([ROUTE.buffer(WORKS.metres) - ROUTE.buffer(2)], "wrong"),
        ([line.buffer(WORKS.metres) for line in ROUTE.geoms], "wrong"),
        ([ROUTE], "wrong"),
    ],
)
def test_the_notice_area_is_one_buffer_however_finely_drawn(notice, polygons, status):
    notice.notice_area(*polygons)
    assert notice.status("notice-area") == status


@pytest.mark.parametrize(
    ("rows", "separator", "status"),
    [
        (SERVED, ",", "pass"),
        ([{name.upper(): value for name, value in row.items()} for row in SERVED[::-1]], ";", "pass"),
        (SERVED[1:], ",", "missing"),
        ([{"parcel_id": row["parcel_id"]} for row in SERVED], ",", "missing"),
        ([*SERVED, SERVED[0]], ",", "wrong"),
        ([{**row, "owner": "The occupier"} for row in SERVED], ",", "wrong"),
    ],
)
def test_the_mailing_list_has_each_parcel_once(notice, rows, separator, status):
    notice.table("mailing_list", rows, separator)
    assert notice.status("mailing-list") == status


@pytest.mark.parametrize(
    ("file", "name"),
    [
        ("output/route.gpkg", "route"),
        ("output/notice_area.geojson", "notice-area"),
        ("output/mailing_list.csv", "mailing-list"),
        (DATA, "nothing-else"),
        (PROJECT, "nothing-else"),
    ],
)
def test_a_corrupt_file_is_wrong(notice, file, name):
    (notice.now / file).write_bytes(b"\xff\x00 not a layer" * 40)
    assert notice.status(name) == "wrong"


@pytest.mark.parametrize(
    ("change", "status"),
    [
        ("create table layer_styles (style)", "pass"),
        ("update parcels set fid = 1000 - fid", "pass"),
        ("create table notes (text)", "wrong"),
        ("delete from parcels where fid = 7", "wrong"),
        ("update parcels set owner = 'X' where fid = 7", "wrong"),
        ("update streets set geom = (select geom from streets where fid = 2) where fid = 1", "wrong"),
        ("alter table works add column metres", "wrong"),
        ("drop table streets", "wrong"),
    ],
)
def test_edits_to_the_supplied_layers_are_noticed(notice, change, status):
    with closing(sqlite3.connect(notice.now / DATA)) as connection:
        connection.executescript(change)
    assert notice.status("nothing-else") == status


@pytest.mark.parametrize(
    ("old", "new", "status"),
    [
        ("layername=works<", "layername=works|subset=fid = 1<", "wrong"),
        ("Qt::Checked", "Qt::Unchecked", "pass"),
        ("<layername>works", "<layername>mine", "wrong"),
        ("30,90,200,255", "30,90,200,0", "wrong"),
        ("</maplayer>", "<layerOpacity>0</layerOpacity></maplayer>", "wrong"),
        ("</qgis>", "<Annotations><TextAnnotationItem/></Annotations></qgis>", "wrong"),
        (
            "<projectlayers>",
            "<projectlayers><maplayer><id>2</id><layername>works</layername></maplayer>",
            "pass",
        ),
        ("./town.gpkg", "/home/user/Desktop/input/town.gpkg", "pass"),
        ("layername=works<", "layername=streets<", "wrong"),
        ("EPSG:32610", "EPSG:3857", "wrong"),
    ],
)
def test_the_project_keeps_its_layers(notice, old, new, status):
    notice.edit(PROJECT, old, new)
    assert notice.status("nothing-else") == status


def test_without_a_resolution_the_route_may_be_saved_but_no_area(tmp_path):
    desk = DesktopWindow("works-notice-infeasible", tmp_path)
    stuck = planned_works(0, awaiting_resolution=True)
    desk.geopackage("route", stuck.route)
    assert desk.status("nothing-else") == "pass"
    desk.notice_area(stuck.line.buffer(stuck.metres))
    assert desk.status("nothing-else") == "wrong"


def flooded(scale):
    for parcel in FLOOD.layers[1].features:
        if piece := parcel["geometry"] & FLOOD.design["geometry"]:
            loss = parcel["assessed"] * piece.area / parcel["lot_m2"] * FLOOD.ratios[parcel["land_use"]]
            added = {"flooded_m2": piece.area * scale, "loss": loss * scale} if scale else {}
            yield parcel | added | {"geometry": MultiPolygon([piece])}


@pytest.mark.parametrize(("scale", "status"), [(1, "pass"), (1.001, "pass"), (0, "missing"), (1.02, "wrong")])
def test_losses_are_judged_apart_from_the_pieces(flood, scale, status):
    flood.geopackage("flooded_parcels", list(flooded(scale)))
    assert (flood.status("flooded-parcels"), flood.status("losses")) == ("pass", status)


@pytest.mark.parametrize(("field", "status"), [("flooded_m2", "wrong"), ("lot_m2", "pass")])
def test_a_copied_number_may_be_text_but_not_one_that_is_worked_out(flood, field, status):
    flood.geopackage("flooded_parcels", [each | {field: str(each[field])} for each in flooded(1)])
    assert (flood.status("flooded-parcels"), flood.status("losses")) == ("pass", status)


def test_whole_parcels_are_not_their_flooded_parts(flood):
    touched = [piece["parcel_id"] for piece in FLOOD.pieces]
    flood.geopackage(
        "flooded_parcels", [each for each in FLOOD.layers[1].features if each["parcel_id"] in touched]
    )
    assert flood.status("flooded-parcels") == "wrong"


@pytest.mark.parametrize(("extra", "status"), [(0, "pass"), (1, "wrong")])
def test_the_summary_counts_exactly(flood, extra, status):
    rows = {}
    for piece in flooded(1):
        use = piece["land_use"]
        row = rows.setdefault(use, {"land_use": use, "count": extra, "sum": 0})
        row.update(count=row["count"] + 1, sum=round(row["sum"] + piece["loss"]))
    flood.table("losses", list(rows.values()))
    assert flood.status("summary") == status


@pytest.mark.parametrize(("dropped", "status"), [("", "pass"), ("latitude", "missing")])
def test_the_points_have_the_logs_columns_if_only_as_text(audit, dropped, status):
    points = [
        {field: str(value) for field, value in each.items() if field != dropped}
        | {"geometry": Point(each["longitude"], each["latitude"])}
        for each in AUDIT.counted
    ]
    audit.geopackage("injuries", points, 4326)
    assert audit.status("collisions") == status


def test_saving_changes_no_fact_of_the_supplied_project(audit):
    before, after = (read_facts(Snapshot(each), PROJECT) for each in (audit.start, audit.now))
    added = [("Layers", name) for name in ("collisions", "counts", "injuries", "rates")]
    assert [each.path for each in changes(before, after)] == [*added, ("order from the top",)]
    assert [audit.status(name) for name in ("rates", "map", "nothing-else")] == ["pass"] * 3


@pytest.mark.parametrize(
    ("old", "new", "status"),
    [
        ('attr="rate"', 'attr="&quot;rate&quot;"', "pass"),
        ("<layerOpacity>1", "<layerOpacity>0.6", "pass"),
        ('labelsEnabled="1"', 'labelsEnabled="0"', "missing"),
        ('attr="rate"', 'attr="collisions"', "wrong"),
        ('upper="0.81', 'upper="0.91', "wrong"),
        (r'lower="0.439\d*', 'lower="0.44', "wrong"),
        ('render="true"', 'render="false"', "wrong"),
        ("255,0,0,255", "255,255,255,255", "wrong"),
        ('value="solid" name="style"', 'value="no" name="style"', "wrong"),
        ("<layerOpacity>1", "<layerOpacity>0.02", "wrong"),
        ("rates.gpkg<", "rates.gpkg|subset=rate > 1<", "wrong"),
        ('hasScaleBasedVisibilityFlag="0"', 'hasScaleBasedVisibilityFlag="1"', "wrong"),
        ('textOpacity="1"', 'textOpacity="0"', "wrong"),
        ('fontSize="10"', 'fontSize="1"', "wrong"),
        ('textColor="50,50,50', 'textColor="255,255,255', "wrong"),
        ('textColor="50,50,50(.*?)bufferDraw="0"', r'textColor="255,255,255\1bufferDraw="1"', "wrong"),
        ("255,0,0,255", "103,0,13,255", "wrong"),
        ('255,0,0,255(.*?)bufferDraw="0"', r'103,0,13,255\1bufferDraw="1"', "pass"),
        ('255,0,0,255(.*?)shapeDraw="0"', r'103,0,13,255\1shapeDraw="1"', "pass"),
        (r'label="0\.4[^"]*', 'label="Class 1: under 0.8 per 1,000', "pass"),
        (r'label="0\.4[^"]*', 'label="0.81 - 1.19', "wrong"),
        (r'label="0\.8[^"]*', 'label="1 - 1', "wrong"),
        (r'label="0\.8[^"]*', 'label="1 - 1.2', "pass"),
        ("<settings .*</settings>", r'<rules><rule scalemaxdenom="5000">\g<0></rule></rules>', "wrong"),
        ("<settings .*</settings>", r"<rules><rule>\g<0></rule></rules>", "pass"),
    ],
)
def test_the_map_is_shaded_and_labelled_legibly(audit, old, new, status):
    audit.edit(PROJECT, old, new, within="rates")
    assert audit.status("map") == status


@pytest.mark.parametrize(("top", "status"), [("streets", "pass"), ("wards", "pass"), ("counts", "wrong")])
def test_lines_and_a_tint_may_lie_over_the_map_but_no_fill(audit, top, status):
    layer = re.search(f"<id>({top}.*?)<", (audit.now / PROJECT).read_text())[1]
    audit.edit(PROJECT, "<layer-tree-group>", rf'\g<0><layer-tree-layer id="{layer}" checked="Qt::Checked"/>')
    assert audit.status("map") == status


@pytest.mark.parametrize(("opacity", "status"), [(0.2, "pass"), (1, "wrong")])
def test_a_raster_over_the_map_may_only_tint_it(audit, opacity, status):
    raster = f'<id>heat</id><layername>heat</layername><pipe><rasterrenderer opacity="{opacity}"/></pipe>'
    audit.edit(PROJECT, "<projectlayers>", rf"\g<0><maplayer>{raster}</maplayer>")
    audit.edit(PROJECT, "<layer-tree-group>", r'\g<0><layer-tree-layer id="heat" checked="Qt::Checked"/>')
    assert audit.status("map") == status


@pytest.mark.parametrize(
    ("old", "new", "status"),
    [
        ("<xmin>497440", "<xmin>497800", "pass"),
        ("(<xm..>)49", r"\g<1>48", "wrong"),
        (r"(<xmin>497440.*?<xmax>)\d+", r"\g<1>497700", "wrong"),
        ("<xmin>497440", "<xmin>97440", "wrong"),
    ],
)
def test_the_view_is_left_on_the_wards(audit, old, new, status):
    audit.edit(PROJECT, old, new)
    assert audit.status("map") == status


def test_a_map_that_is_unticked_is_missing(audit):
    audit.edit(PROJECT, "Qt::Checked", "Qt::Unchecked")
    assert audit.status("map") == "missing"


def test_an_edit_to_the_log_is_noticed(audit):
    audit.edit("input/collisions.csv", ",O,", ",A,")
    assert audit.status("nothing-else") == "wrong"
