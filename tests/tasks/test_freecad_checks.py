"""The FreeCAD workflows' goals, on the facts of solids that are built here, and their seeds."""

import re
from dataclasses import replace
from itertools import combinations
from math import dist
from random import Random

import pytest

from wgym_desktop.apps_setup.freecad.design import surfaces
from wgym_desktop.catalog.tasks import defining_folder, load_task
from wgym_desktop.checkers.freecad.surfaces import X, Y, Z, cylinder, flat, hole, named, poses, surfaces_of
from wgym_desktop.common.folder_imports import run_module
from wgym_desktop.model.numbers import mentions
from wgym_desktop.model.task import EFFORT
from wgym_desktop.sdk import Snapshot, company_for
from wgym_desktop.sdk.claims import result_of

SEEDS = range(200)
change_order, shaft, plate = (
    run_module(defining_folder(f"freecad/{task}") / f"{name}.py")
    for task, name in (("bracket-change-order", "change"), ("drive-shaft", "shaft"), ("motor-plate", "plate"))
)
SHAFT, MODEL = shaft.seeded_shaft(0), "input/shaft.FCStd"


def solid(*features):
    return {"Faces": named(surfaces(features)), "volume": sum(feature.volume for feature in features)}


@pytest.fixture
def failures(tmp_path):
    """The shaft's stages and guards that do not pass, given the solids that show."""
    (tmp_path / "input").mkdir()
    (tmp_path / MODEL).touch()
    workflow, start = load_task("freecad/drive-shaft", 0).workflow, Snapshot(tmp_path, facts={MODEL: {}})

    def judge(*solids):
        facts = {MODEL: dict(zip(("Solid", "Solid (2)"), solids, strict=False))}
        now = Snapshot(tmp_path, answer=f"mass: {SHAFT.grams:.1f} g", facts=facts)
        checks = (*workflow.stages, *workflow.guards)
        results = {each.name: result_of(each.check, now, start).status for each in checks}
        return {name: status for name, status in results.items() if status != "pass"}

    return judge


def test_the_faces_of_one_cylinder_are_joined_where_they_touch():
    def face(start, end):
        bounds = {"low": [-4, -4, start], "high": [4, 4, end]}
        return bounds | {"axis": Z, "facing": 1, "diameter": 8.001, "centre": [-0.001, 0]}

    assert list(named(surfaces_of([face(20, 30), face(4, 10), face(0, 4), face(5, 6)]))) == [
        "Ø8 cylinder at (0, 0), from z = 0 to 10",
        "Ø8 cylinder at (0, 0), from z = 20 to 30",
    ]


def test_a_part_has_24_poses_and_its_mirror_image_is_none_of_them():
    block = [flat(axis, (axis + 5) * (side > 0), side) for axis in (X, Y, Z) for side in (-1, 1)]
    own = [frozenset(named(each)) for each in poses([*block, hole(Z, (1, 2), 1, 0, 3)])]
    assert len(set(own)) == 24
    assert set(named([*block, hole(Z, (4, 4), 1, 0, 3)])) in own
    assert set(named([*block, hole(Z, (4, 2), 1, 4, 7)])) in own
    assert set(named([*block, hole(Z, (4, 2), 1, 0, 3)])) not in own


def test_unfinished_work_is_missing_and_does_no_damage(failures):
    assert failures() == dict.fromkeys(("profile", "bore", "keyway"), "missing")
    assert failures(solid(SHAFT.blank, SHAFT.keyway)) == {"bore": "missing"}
    assert failures(solid(*SHAFT.design)) == {}


def test_a_tool_that_awaits_its_cut_is_no_mistaken_feature(failures):
    tool = replace(SHAFT.bore, surfaces=[cylinder(Z, (0, 0), SHAFT.bore_diameter, 0, SHAFT.bore_depth)])
    found = failures(solid(SHAFT.blank, SHAFT.keyway), solid(tool))
    assert found == {"bore": "missing", "nothing-else": "wrong"}


@pytest.mark.parametrize("size", ["bore_diameter", "bore_depth"])
def test_a_near_miss_is_blamed_on_its_own_stage(failures, size):
    mistaken = replace(SHAFT, **{size: getattr(SHAFT, size) - 0.02})
    assert failures(solid(mistaken.blank, mistaken.bore)) == {"bore": "wrong", "keyway": "missing"}


def test_side_damage_to_a_finished_part(failures):
    whole = solid(*SHAFT.design)
    chamfered = whole | {"Faces": whole["Faces"] | {"curved or sloping face around (0, 0, 0.5)": True}}
    for solids in ([chamfered], [whole | {"has geometry errors": True}], [whole, whole]):
        assert failures(*solids) == {"nothing-else": "wrong"}
    assert failures(whole | {"volume": whole["volume"] - 200})["profile"] == "wrong"


@pytest.mark.parametrize(
    ("mm", "formula", "is_free"),
    [(32, "=32 mm", True), (32, "=wall_pitch + 1", False), (20, "=2 * E1", True)],
)
def test_a_size_that_stays_may_not_be_tied_to_another(mm, formula, is_free):
    free = run_module(defining_folder("freecad/bracket-change-order") / "task.py").FREE[0]
    rows = {"mm": mm, "mm formula": formula}, {"mm": 32}
    now, before = ({"Sheets": {"Parameters": {"foot_pitch": row}}} for row in rows)
    assert free.where(("Sheets", "Parameters", "foot_pitch", "mm formula"), now, before) == is_free


@pytest.mark.parametrize(
    ("leftover", "status"),
    [("A.step", "wrong"), ("E.stp", "wrong"), ("A.FCStd", "pass"), ("D.stp", "pass"), ("X.step", "pass")],
)
def test_no_step_file_is_left_under_another_revisions_letter(tmp_path, leftover, status):
    change, step = change_order.seeded_change(0), "output/BR-8009-D.step"
    (tmp_path / "output").mkdir()
    (tmp_path / f"output/BR-8009-{leftover}").touch()
    now = Snapshot(tmp_path, facts={step: {"Solid": solid(*change.new.design)}})
    export = load_task("freecad/bracket-change-order", 0).workflow.stages[-1]
    assert result_of(export.check, now, Snapshot(tmp_path / "start")).status == status


def test_the_volume_of_a_known_shaft():
    known = shaft.Shaft("", "C45", (30, 40, 30, 25), (30, 50, 30, 50), 10, 40, 40)
    slices = [(12.5**2 - (step / 1000 - 3.9995) ** 2) ** 0.5 - 8.5 for step in range(8000)]
    assert known.keyway.volume == pytest.approx(-40 * sum(slices) / 1000)
    assert known.grams == pytest.approx(984.6, abs=0.1)


def test_every_seed_gives_a_bracket_whose_sizes_change_and_whose_holes_fit():
    for change in map(change_order.seeded_change, SEEDS):
        old, new = change.old, change.new
        kept = [size for size in vars(old) if getattr(old, size) == getattr(new, size)]
        assert kept == ["foot_length", "foot_pitch", "wall_edge"]
        assert max(new.wall_pitch + new.wall_hole, new.foot_pitch + new.foot_hole) < old.width - 2
        assert new.foot_length - new.foot_edge - new.foot_hole / 2 > new.thickness + 2
        assert new.thickness != change.rejected.applied_to(old).thickness
        assert change.history[-1].date < change.revision.date


def test_every_seed_gives_a_shaft_with_one_clear_key():
    edges = {edge for key in shaft.KEYS for edge in (key.over, key.up_to)}
    for each in map(shaft.seeded_shaft, SEEDS):
        assert each.diameters[-1] not in edges
        assert each.bore_depth < each.length - each.lengths[-1] - 10
        assert {surface.axis for surface in each.keyway.surfaces} == {X, Y, Z}


def test_every_seed_has_one_clear_motor_that_fits_its_plate():
    for seed in SEEDS:
        workflow, random = load_task("freecad/motor-plate", seed).workflow, Random(seed)
        motors = plate.seeded_motors(random)
        torque = float(re.search(r"at least ([\d.]+)", workflow.instruction)[1])
        assert min(abs(motor.torque - torque) for motor in motors) > 0.1
        assert all(abs(one.kilograms - other.kilograms) > 0.2 for one, other in combinations(motors, 2))
        chosen = min((motor.kilograms, motor) for motor in motors if motor.torque > torque)[1]
        assert chosen.name in workflow.answers and chosen != motors[0]
        each = plate.seeded_plate(random, chosen)
        for one, other in combinations(each.circles, 2):
            assert dist(one[:2], other[:2]) > (one[2] + other[2]) / 2 + 2
        reach = max(x + diameter / 2 for x, _, diameter in each.circles)
        assert reach < min(each.above - 5, each.slot_spacing / 2 - 10)


@pytest.mark.parametrize("name", ["bracket-change-order", "drive-shaft", "motor-plate"])
def test_every_seed_has_its_difficulty_and_keeps_its_answers(name):
    for task in (load_task(f"freecad/{name}", seed) for seed in SEEDS):
        assert task.oracle_steps in EFFORT[task.difficulty]
        assert not any(mentions(task.workflow.instruction, answer) for answer in task.workflow.answers)


def test_a_drawing_has_the_same_bytes_each_time(tmp_path):
    for name in "ab":
        shaft.write_drawing(tmp_path / name, SHAFT, company_for(0))
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()
