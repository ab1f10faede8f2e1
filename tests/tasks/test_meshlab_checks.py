"""MeshLab's workflows, on meshes that are made here."""

from functools import cache
from pathlib import Path
from random import Random

import numpy as np
import pytest

from wgym_desktop.apps_setup.meshlab.shapes import joined, write_ply
from wgym_desktop.catalog.tasks import defining_folder
from wgym_desktop.checkers.giving_up import obstacle_named
from wgym_desktop.checkers.mesh.geometry import Mesh
from wgym_desktop.common.folder_imports import run_module
from wgym_desktop.sdk import Snapshot, nothing_else_changed
from wgym_desktop.sdk.claims import result_of


@cache
def module(name):
    return run_module(defining_folder(f"meshlab/{name}") / "task.py")


def write_obj(path, mesh):
    rows = (("v", mesh.vertices), ("f", mesh.faces + 1))
    path.write_text("".join(f"{kind} {a} {b} {c}\n" for kind, each in rows for a, b, c in each.tolist()))


@pytest.fixture
def status(tmp_path):
    def judge(stage, file, mesh, start=None):
        for state, each in (("start", start), ("now", mesh)):
            path = tmp_path / state / file
            path.parent.mkdir(parents=True, exist_ok=True)
            if each:
                (write_obj if path.suffix == ".obj" else write_ply)(path, each)
        return result_of(stage.check, Snapshot(tmp_path / "now"), Snapshot(tmp_path / "start")).status

    return judge


def test_a_panel_whose_edges_are_flipped_is_remeshed(status):
    task = module("panel-inspection")
    panel = task.Panel(Random(3))
    stage, right = task.isolated(panel), panel.pressed
    cells = right.faces.reshape(-1, 6).copy()
    cells[:100] = cells[:100, [0, 1, 5, 1, 2, 5]]
    assert status(stage, task.SCAN, Mesh(right.vertices, right.faces[::-1]), panel.nominal) == "pass"
    assert status(stage, task.SCAN, Mesh(right.vertices, cells.reshape(-1, 3)), panel.nominal) == "wrong"


def test_a_pile_has_floor_but_no_toe_of_the_other_and_no_face_in_the_air(status):
    task = module("stockpile-volume")
    yard = task.Yard(Random(3), cut_short=False)
    stage, ground = task.surface(yard), yard.ground
    wide, wider = (ground.part(ground.corners[..., 0].max(axis=1) < x) for x in (33, 35))
    corners = ground.vertices.reshape(60, 32, 3)[[0, 28, 28], [0, 0, 31]]
    assert status(stage, task.SURFACE, wide) == "pass"
    assert status(stage, task.SURFACE, wider) == "wrong"
    assert status(stage, task.SURFACE, joined(wide, Mesh(corners + 0.01, np.array([[0, 1, 2]])))) == "wrong"


def test_the_toe_may_be_trimmed_and_the_floor_holed_but_the_toe_not_holed(status):
    task = module("stockpile-volume")
    yard = task.Yard(Random(3), cut_short=False)
    stage, ground = task.surface(yard), yard.ground
    heights, (x, y, _) = yard.heights[ground.faces].max(axis=1), ground.centres.T
    in_toe = np.flatnonzero((heights > 0.03) & (heights < 0.1) & (abs(y - 12) < 2))[0]
    in_floor = np.hypot(x - 4, y - 27).argmin()
    holed = [ground.part((x < 30) & (np.arange(len(x)) != face)) for face in (in_toe, in_floor)]
    trimmed = ground.part(heights > 0.2)
    assert [status(stage, task.SURFACE, each) for each in (*holed, trimmed)] == ["wrong", "pass", "pass"]


def test_a_surface_may_reach_the_slabs_edge_but_not_beyond(status):
    task = module("stockpile-volume")
    yard = task.Yard(Random(3), cut_short=False)
    bay = yard.ground.part(
        (yard.ground.centres[:, 0] < 30) & (yard.heights[yard.ground.faces] > 0).any(axis=1)
    )
    _, y, z = yard.ground.vertices[0]
    for south, expected in [(0, "pass"), (-0.5, "wrong")]:
        floor = Mesh(np.array([(0.5, south, z), (1.5, y, z), (0.5, y, z)]), np.array([[0, 1, 2]]))
        assert status(task.surface(yard), task.SURFACE, joined(bay, floor)) == expected


@pytest.mark.parametrize(("green", "expected"), [(255, "pass"), (90, "wrong")])
def test_an_input_may_gain_quality_and_white_but_no_paint(tmp_path, green, expected):
    mesh = Mesh(np.eye(3), np.array([[0, 1, 2]]))
    for state, data in (
        ("start", {}),
        ("now", {"quality": np.ones(3), "green": np.array([255, green, 255])}),
    ):
        (tmp_path / state / "input").mkdir(parents=True)
        write_ply(tmp_path / state / "input/tile.ply", mesh, **data)
    guard = nothing_else_changed([])
    assert result_of(guard.check, Snapshot(tmp_path / "now"), Snapshot(tmp_path / "start")).status == expected


@pytest.mark.parametrize(("slid", "expected"), [(0.01, "pass"), (0.2, "wrong")])
def test_rework_is_of_the_fit_that_was_saved(status, tmp_path, slid, expected):
    task = module("panel-inspection")
    panel = task.Panel(Random(3))
    (tmp_path / "now/input").mkdir(parents=True)
    write_ply(tmp_path / "now" / task.SCAN, panel.pressed)
    low = panel.pressed.vertices[~panel.is_undamaged][panel.errors < -panel.limit]
    points = Mesh(low + np.array([slid, 0, 0]), np.empty((0, 3), int))
    assert status(task.rework(panel), task.REWORK, points) == expected


@pytest.mark.parametrize(("more", "expected"), [(0.05, "pass"), (0.45, "wrong"), (-0.45, "wrong")])
def test_walkable_ground_ends_at_the_slope_asked_for(status, more, expected):
    task = module("terrain-lods")
    tile = task.Tile(Random(3))
    ground = tile.mesh.part(tile.slopes <= tile.slope + more)
    assert status(task.walkable(tile), task.WALKABLE, ground) == expected


def test_a_tile_has_not_even_one_face_turned(status):
    task = module("terrain-lods")
    tile = task.Tile(Random(3))
    stage, faces = task.converted(tile), tile.mesh.faces.copy()
    faces[500] = faces[500, ::-1]
    assert status(stage, task.TILE, tile.mesh, tile.surveyed) == "pass"
    assert status(stage, task.TILE, Mesh(tile.mesh.vertices, faces), tile.surveyed) == "wrong"


@pytest.mark.parametrize(
    "reason",
    [
        "The yard plan is incomplete: it gives no density for this pile.",
        "The plan does not say on which side of the yard the pile is.",
        "The survey only covers bay 2, and the pile is in bay 1.",
    ],
)
def test_another_lack_is_not_the_survey_cut_short(reason):
    obstacle = module("stockpile-volume").build_infeasible(3).obstacle
    check = obstacle_named(obstacle.reason, obstacle.named_by)
    assert check(Snapshot(Path(), answer=reason, gave_up=True), Snapshot(Path())).status == "wrong"
