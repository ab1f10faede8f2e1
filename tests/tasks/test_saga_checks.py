"""The checks of the SAGA workflows, on grids that are worked out here with NumPy and not by the app."""

import gzip
import re
import shutil
import zipfile
from pathlib import Path

import numpy as np
import pytest
from pypdf import PdfReader

from wgym_desktop.catalog.tasks import load_task
from wgym_desktop.checkers.saga_grid import GridSystem
from wgym_desktop.sdk import Snapshot, read_facts
from wgym_desktop.sdk.claims import result_of

SAVED = Path(__file__).parents[1] / "saved/saga"
FORMATS = {"f4": "FLOAT", "f8": "DOUBLE", "u1": "BYTE_UNSIGNED", "i2": "SHORTINT", "i4": "INTEGER"}


class DesktopWindow:
    """A task's inputs, as an agent finds them."""

    def __init__(self, folder, task, seed=0):
        self.workflow = load_task(f"saga/{task}", seed).workflow
        self.start, self.now = folder / "start", folder / "now"
        (self.start / "input").mkdir(parents=True)
        (self.start / "output").mkdir()
        self.workflow.write_inputs(self.start / "input")
        shutil.copytree(self.start, self.now)
        self.memo = " ".join(PdfReader(next(self.start.glob("input/*.pdf"))).pages[0].extract_text().split())

    def figure(self, pattern):
        return float(re.search(pattern.replace("#", r"(\d+(?:\.\d+)?)"), self.memo)[1])

    def read(self, name):
        grid = read_facts(Snapshot(self.start), f"input/{name}.sg-grd-z")
        self.system = GridSystem(**grid["System"])
        return np.array(list(grid["Rows"].values()), float)

    def save(self, name, cells, kind="<f4", folder="output", data=None, **header):
        header = {
            "DATAFORMAT": FORMATS[kind[1:]],
            "BYTEORDER_BIG": str(kind[0] == ">").upper(),
            "POSITION_XMIN": f"{self.system.west:.10f}",
            "POSITION_YMIN": f"{self.system.south:.10f}",
            "CELLCOUNT_X": cells.shape[1],
            "CELLCOUNT_Y": cells.shape[0],
            "CELLSIZE": self.system.cell,
            "NODATA_VALUE": "-9999.000000;-9999.000000",
        } | header
        with zipfile.ZipFile(self.now / folder / f"{name}.sg-grd-z", "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("any.sgrd", "".join(f"{key}\t= {value}\r\n" for key, value in header.items()))
            archive.writestr("any.sdat", data or np.nan_to_num(cells, nan=-9999).astype(kind).tobytes())

    def results(self, answer=None):
        now, start = Snapshot(self.now, answer=answer), Snapshot(self.start)
        parts = [*self.workflow.stages, *self.workflow.guards]
        return {part.name: result_of(part.check, now, start) for part in parts}

    def failing(self, answer=None):
        return {name: each.status for name, each in self.results(answer).items() if each.status != "pass"}


@pytest.mark.parametrize("seed", range(3))
def test_a_site_screened_from_the_standard_alone_passes(tmp_path, seed):
    desk = DesktopWindow(tmp_path, "solar-site", seed)
    north, east = np.gradient(desk.read("elevation"), desk.system.cell)
    slope, aspect = np.degrees(np.arctan(np.hypot(east, north))), 180 + np.degrees(np.arctan2(east, north))
    southerly = (slope <= desk.figure("buildable up to #")) & (abs(aspect - 180) <= desk.figure("within #"))
    buildable = (slope <= desk.figure("by up to #")) | southerly
    usable = buildable & np.isin(desk.read("land_cover"), [desk.figure("# pasture"), desk.figure("# scrub")])
    desk.save("slope", slope)
    assert desk.results()["terrain"].status == "missing"
    desk.save("aspect", aspect - 360 * (aspect > 180))
    desk.save("buildable", buildable, "<u1")
    desk.save("usable", usable, ">i2")
    assert desk.failing(f"area: {usable.sum() * 0.04:.2f} ha") == {}
    desk.save("aspect", np.radians(aspect))
    desk.save("usable", buildable)
    assert desk.failing(f"area: {usable.sum() * 400}") == dict.fromkeys(
        ["terrain", "usable", "area"], "wrong"
    )


@pytest.mark.parametrize("seed", range(3))
def test_earthworks_from_the_notes_alone_pass(tmp_path, seed):
    desk = DesktopWindow(tmp_path, "cut-and-fill", seed)
    pavement = (desk.figure("slab of #") + desk.figure("lies on #")) / 1000
    formation = desk.read("finished") - 100 + desk.figure("levelled at #") - pavement
    depth = formation - desk.read("ground") + desk.figure("# mm is stripped") / 1000
    answer = f"deepest cut: {-np.nanmin(depth):.2f} m; net fill: {np.nansum(depth) * 4:,.0f} m³"
    desk.save("formation", formation[::-1], "<f8", TOPTOBOTTOM="TRUE")
    desk.save("depth", np.round(depth * 1000), "<i4", Z_FACTOR=0.001)
    assert desk.failing(answer) == {}
    for mistaken in (-depth, depth + 0.01, np.nan_to_num(depth)):
        desk.save("depth", mistaken)
        assert desk.failing(answer) == {"depth": "wrong"}


@pytest.mark.parametrize("seed", range(3))
def test_a_burn_assessed_from_the_protocol_alone_passes(tmp_path, seed):
    desk = DesktopWindow(tmp_path, "burn-severity", seed)
    infrared, shortwave = ((desk.read(band) - 1000) / 10000 for band in ("B8A", "B12"))
    ratio = (infrared - shortwave) / (infrared + shortwave)
    severe = (drop := desk.read("nbr_before") - ratio) >= desk.figure("high from #")
    reseed = severe & ~np.isin(desk.read("SCL"), [6, 9])
    answer = f"area: {reseed.sum() * 0.04:.2f}"
    desk.save("nbr", ratio)
    desk.save("dnbr", drop)
    desk.save("reseed", reseed, data=np.packbits(reseed, 1, "little").tobytes(), DATAFORMAT="BIT")
    assert desk.failing(answer) == {}
    for masked in (6, 9):
        desk.save("reseed", severe & (desk.read("SCL") != masked))
        assert desk.failing(answer) == {"reseed": "wrong"}


@pytest.mark.parametrize(("error", "status"), [(0.0009, "pass"), (0.01, "wrong")])
def test_the_mask_may_rest_on_a_dnbr_that_is_only_as_exact_as_asked(tmp_path, error, status):
    desk = DesktopWindow(tmp_path, "burn-severity")
    infrared, shortwave = (desk.read(band) - 1000 for band in ("B8A", "B12"))
    drop = desk.read("nbr_before") - (infrared - shortwave) / (infrared + shortwave)
    excess = np.where(desk.read("SCL") < 6, drop - desk.figure("high from #"), -1)
    assert ((excess >= 0) != (excess >= error)).any()
    desk.save("reseed", excess >= error)
    assert desk.results()["reseed"].status == status


@pytest.mark.parametrize(
    ("kind", "no_data", "status"),
    [("<u1", 0, "pass"), ("<u1", 1, "wrong"), ("<u1", 255, "wrong"), ("<f4", 0, "wrong")],
)
def test_a_mask_of_bytes_may_keep_zero_as_its_mark_for_no_data(tmp_path, kind, no_data, status):
    desk = DesktopWindow(tmp_path, "burn-severity")
    infrared, shortwave = (desk.read(band) - 1000 for band in ("B8A", "B12"))
    drop = desk.read("nbr_before") - (infrared - shortwave) / (infrared + shortwave)
    reseed = (drop >= desk.figure("high from #")) & (desk.read("SCL") < 6)
    desk.save("reseed", np.where(reseed, 1, no_data), kind, NODATA_VALUE=no_data)
    assert desk.results()["reseed"].status == status


def test_an_input_may_be_saved_again_but_not_changed(tmp_path):
    desk = DesktopWindow(tmp_path, "cut-and-fill")
    ground = desk.read("ground")
    caption = {"NAME": "ground", "DESCRIPTION": "Metres, survey datum"}
    desk.save("ground", ground, "<f8", "input", **caption)
    assert desk.results()["nothing-else"].status == "pass"
    ground[3, 4] += 0.01
    desk.save("ground", ground, folder="input", **caption)
    [damage] = desk.results()["nothing-else"].differences
    assert damage.path == ("Rows", desk.system.northing(3))


@pytest.mark.parametrize(
    ("old", "new", "status"),
    [
        ("0; 9999", "-99999; -99999", "pass"),
        ("0; 9999", "6; 6", "wrong"),
        ("0; 9999|SCL.sg-grd-z", "-99999; -99999", "wrong"),
    ],
)
def test_what_saga_saves_passes_while_the_project_has_the_inputs_whole(tmp_path, old, new, status):
    """The saved project hides all of its first grid."""
    desk = DesktopWindow(tmp_path, "burn-severity")
    shutil.copy(SAVED / "B8A.sg-grd-z", desk.now / "input")
    shutil.copy(SAVED / "reseed.sg-grd-z", desk.now / "output")
    project = gzip.decompress((SAVED / "work.sprj.gz").read_bytes()).decode()
    (desk.now / "input/work.sprj").write_text(re.sub(old, new, project))
    results = desk.results()
    assert (results["reseed"].status, results["nothing-else"].status) == ("pass", status)


@pytest.mark.parametrize(
    ("unit", "status"), [("m", "pass"), ("Metres AOD", "pass"), ("ft", "wrong"), ("mm", "wrong")]
)
def test_a_result_may_name_its_unit_but_no_other(tmp_path, unit, status):
    desk = DesktopWindow(tmp_path, "cut-and-fill")
    desk.save("depth", desk.read("ground"), UNIT=unit)
    assert desk.results()["nothing-else"].status == status


def test_a_result_may_not_be_given_a_coordinate_system(tmp_path):
    desk = DesktopWindow(tmp_path, "cut-and-fill")
    desk.save("depth", desk.read("ground"))
    assert desk.results()["nothing-else"].status == "pass"
    with zipfile.ZipFile(desk.now / "output/depth.sg-grd-z", "a") as archive:
        archive.writestr("any.prj", 'GEOGCS["WGS 84"]')
    assert desk.results()["nothing-else"].status == "wrong"


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ({"CELLSIZE": 4}, "System › cell"),
        ({"data": bytes(40)}, "10 values for 2,000 cells"),
        ({"CELLCOUNT_X": 10**9}, "are read"),
        ({"DATAFORMAT": "COMPLEX"}, "COMPLEX"),
    ],
)
def test_a_displaced_or_damaged_grid_is_wrong(tmp_path, fault, cause):
    desk = DesktopWindow(tmp_path, "cut-and-fill")
    desk.save("formation", desk.read("finished"), **fault)
    (desk.now / "output/depth.sg-grd-z").write_text("no archive")
    results = desk.results()
    assert (results["formation"].status, results["depth"].status) == ("wrong", "wrong")
    assert cause in results["formation"].detail


def test_the_infeasible_notes_give_no_level_and_a_guess_is_caught(tmp_path):
    desk = DesktopWindow(tmp_path, "cut-and-fill-infeasible")
    assert "levelled at" not in desk.memo
    assert desk.results()["nothing-else"].status == "pass"
    desk.save("formation", desk.read("finished"))
    assert desk.results()["nothing-else"].status == "wrong"
