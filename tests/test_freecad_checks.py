"""The FreeCAD workflows' checks, on models built here in place of the reader's, and their seeds."""

import re
from dataclasses import replace
from itertools import combinations
from math import dist
from random import Random

import pytest

from wgym_desktop.apps_setup.freecad import change_order, plate, shaft
from wgym_desktop.apps_setup.freecad.standards import KEYS
from wgym_desktop.catalog.tasks import load_task
from wgym_desktop.checkers import cad_bracket, cad_design, cad_sheets
from wgym_desktop.checkers.cad import Face, Model, Solid, X, Y, Z
from wgym_desktop.model.company import company_for
from wgym_desktop.model.numbers import mentions
from wgym_desktop.model.results import Conclusive
from wgym_desktop.model.snapshot import Snapshot
from wgym_desktop.model.task import EFFORT

SEEDS = range(200)
SHAFT = shaft.seeded_shaft(0)
CHANGE = change_order.seeded_change(0)
HISTORY = {"A1": "Rev", "B1": "Order", "A2": "A", "B2": "ECO-1"}
BOUND = {"Foot.Width": "Parameters.width"}


def bounded(surface):
    """A drawing's surface as a face, with bounds in all three directions."""
    middle = list(surface.centre or (0, 0))
    low, high = ([place + side * (surface.diameter or 0) / 2 for place in middle] for side in (-1, 1))
    low.insert(surface.axis, surface.low[surface.axis])
    high.insert(surface.axis, surface.high[surface.axis])
    return replace(surface, low=low, high=high)


def solid(*features):
    faces = [bounded(surface) for feature in features for surface in feature.surfaces]
    return Solid(True, sum(feature.volume for feature in features), faces)


def bracket(sizes, *, cells=None, expressions=BOUND):
    return Model([solid(*sizes.design)], {"Revisions": HISTORY | (cells or {})}, expressions)


@pytest.fixture
def failures(tmp_path, monkeypatch):
    """The stages and guards that do not pass, given the saved model and the exports by name."""

    def judge(task, model, *, start=None, exports=None, answer=None):
        now, before = Snapshot(tmp_path, answer=answer), Snapshot(tmp_path / "start")
        (tmp_path / "output").mkdir(exist_ok=True)
        for name in exports or ():
            (tmp_path / name).touch()

        def read(snapshot, name):
            if name.endswith(".step"):
                snapshot.file(name)
                return exports[name]
            return model if snapshot is now else start

        for module in (cad_bracket, cad_design, cad_sheets):
            monkeypatch.setattr(module, "read_model", read)
        workflow, results = load_task(f"freecad/{task}", 0).workflow, {}
        for each in (*workflow.stages, *workflow.guards):
            try:
                results[each.name] = each.check(now, before).status
            except Conclusive as conclusion:
                results[each.name] = conclusion.result.status
        return {name: status for name, status in results.items() if status != "pass"}

    return judge


@pytest.fixture
def shaft_failures(failures):
    return lambda *solids: failures("drive-shaft", Model(solids), answer=f"mass: {SHAFT.grams:.1f} g")


@pytest.fixture
def bracket_failures(failures):
    def judge(model, export=CHANGE.new, letter=CHANGE.revision.letter):
        exports = {f"output/{CHANGE.part}-{letter}.step": bracket(export)}
        return failures("bracket-change-order", model, start=bracket(CHANGE.old), exports=exports)

    return judge


def logged(entry=CHANGE.revision, row=3):
    return {f"{column}{row}": text for column, text in zip("ABCD", entry, strict=False)}


def test_a_surface_may_be_split_into_faces(shaft_failures):
    whole = solid(*SHAFT.design)
    first, *rest = whole.faces
    halves = [replace(first, high=(*first.high[:2], 10)), replace(first, low=(*first.low[:2], 10))]
    assert shaft_failures(replace(whole, faces=[*halves, *rest])) == {}
    assert shaft_failures(replace(whole, faces=[halves[0], *rest])) == {"profile": "missing"}


def test_unfinished_work_is_missing_and_does_no_damage(shaft_failures):
    assert shaft_failures() == dict.fromkeys(("profile", "bore", "keyway"), "missing")
    assert shaft_failures(solid(SHAFT.blank, SHAFT.keyway)) == {"bore": "missing"}


def test_a_tool_that_awaits_its_cut_is_no_mistaken_feature(shaft_failures):
    tool = replace(SHAFT.bore, surfaces=[replace(each, facing=1) for each in SHAFT.bore.surfaces])
    found = shaft_failures(solid(SHAFT.blank, SHAFT.keyway), solid(tool))
    assert found == {"bore": "missing", "only-the-part": "wrong"}
    mistaken = solid(*replace(SHAFT, bore_diameter=3).design)
    assert shaft_failures(mistaken, solid(tool))["bore"] == "wrong"


@pytest.mark.parametrize("size", ["bore_diameter", "bore_depth"])
def test_a_near_miss_is_blamed_on_its_own_stage(shaft_failures, size):
    mistaken = replace(SHAFT, **{size: getattr(SHAFT, size) - 0.1})
    assert shaft_failures(solid(*mistaken.design)) == {"bore": "wrong", "only-the-part": "wrong"}


def test_a_hole_is_not_a_boss(shaft_failures):
    boss = replace(SHAFT.bore, surfaces=[replace(each, facing=1) for each in SHAFT.bore.surfaces])
    assert shaft_failures(solid(SHAFT.blank, boss, SHAFT.keyway))["bore"] == "wrong"


def test_side_damage_to_a_finished_part(shaft_failures):
    whole = solid(*SHAFT.design)
    chamfered = replace(whole, faces=[*whole.faces, Face((-9, -9, 0), (9, 9, 1))])
    lighter = replace(whole, volume=whole.volume - 200)
    for solids in ([chamfered], [lighter], [replace(whole, valid=False)], [whole, whole]):
        assert shaft_failures(*solids) == {"only-the-part": "wrong"}


def test_the_volume_of_a_known_shaft():
    known = shaft.Shaft("", "C45", (30, 40, 30, 25), (30, 50, 30, 50), 10, 40, 40)
    slices = [(12.5**2 - (step / 1000 - 3.9995) ** 2) ** 0.5 - 8.5 for step in range(8000)]
    assert known.keyway.volume == pytest.approx(-40 * sum(slices) / 1000)
    assert known.grams == pytest.approx(984.6, abs=0.1)


def test_the_revised_bracket_passes_however_its_row_is_spelled(bracket_failures):
    entry = [text.lower().replace(". ", ".") for text in CHANGE.revision]
    assert bracket_failures(bracket(CHANGE.new, cells=logged(entry, row=9))) == {}


def test_part_of_a_change_is_missing(bracket_failures):
    model = bracket(replace(CHANGE.old, width=CHANGE.new.width), cells=logged(CHANGE.revision[:2]))
    assert bracket_failures(model) == dict.fromkeys(("section", "holes", "revision"), "missing")


def test_the_rejected_order_is_wrong(bracket_failures):
    rejected = CHANGE.rejected.applied_to(CHANGE.old)
    model = bracket(rejected, cells=logged(CHANGE.revision._replace(order=CHANGE.rejected.number)))
    stages = ("section", "holes", "revision", "export")
    assert bracket_failures(model, rejected) == dict.fromkeys(stages, "wrong")


def test_an_export_may_lie_anywhere(failures):
    model = bracket(CHANGE.new, cells=logged())
    moved = Model([replace(model.solids[0], faces=[face.moved((3, -40, 8)) for face in model.faces])])
    exports = {f"output/{CHANGE.part}-{CHANGE.revision.letter}.step": moved}
    assert failures("bracket-change-order", model, start=bracket(CHANGE.old), exports=exports) == {}


def test_an_export_under_another_name_is_wrong(bracket_failures):
    assert bracket_failures(bracket(CHANGE.new, cells=logged()), letter="X") == {"export": "wrong"}


@pytest.mark.parametrize(
    ("guard", "model"),
    [
        ("shape", bracket(replace(CHANGE.new, foot_pitch=30), cells=logged())),
        ("parametric", bracket(CHANGE.new, cells=logged(), expressions={})),
        ("history", bracket(CHANGE.new, cells=logged() | {"B2": "ECO-2"})),
    ],
)
def test_side_damage_to_the_bracket(bracket_failures, guard, model):
    assert bracket_failures(model) == {guard: "wrong"}


def test_every_seed_gives_a_bracket_whose_sizes_change_and_whose_holes_fit():
    for change in map(change_order.seeded_change, SEEDS):
        old, new = change.old, change.new
        kept = [size for size in cad_bracket.SIZES if getattr(old, size) == getattr(new, size)]
        assert kept == ["foot_length", "foot_pitch", "wall_edge"]
        assert max(new.wall_pitch + new.wall_hole, new.foot_pitch + new.foot_hole) < old.width - 2
        assert new.foot_length - new.foot_edge - new.foot_hole / 2 > new.thickness + 2
        assert new.thickness != change.rejected.applied_to(old).thickness
        assert change.history[-1].date < change.revision.date


def test_every_seed_gives_a_shaft_with_one_clear_key():
    edges = {edge for key in KEYS for edge in (key.over, key.up_to)}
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
