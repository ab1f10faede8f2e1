"""Logisim's workflows, on written logs and netlists. No app is needed."""

import importlib
import random
import shutil

import pytest

from tests.support import REPOSITORY
from wgym_desktop.apps_setup.logisim import goals
from wgym_desktop.catalog.tasks import load_task
from wgym_desktop.checkers.logisim.simulation import Connections, Simulation
from wgym_desktop.sdk import Snapshot, read_facts
from wgym_desktop.sdk.claims import result_of

washer, strobes, alu, packer = (
    importlib.import_module(f"wgym_desktop.tasks.logisim.{name}")
    for name in ("wash-sequencer.washer", "glitch-hunt.strobes", "alu-faults.task", "carton-packer.benches")
)
WASHER = washer.Washer(0)
CYCLE = list(range(WASHER.length))


def row(step):
    cells = ["???", *"xxxxxx"] if step == "reset" else [step, *WASHER.levels(WASHER.word(step)).values()]
    return "\t".join(map(str, cells))


@pytest.mark.parametrize(
    ("steps", "status"),
    [
        (["reset", *CYCLE, 0], "pass"),
        ([*CYCLE[1:], *CYCLE, 0, 1], "pass"),
        ([*CYCLE, "reset", *CYCLE, 0], "pass"),
        (["reset", 0, 1, 2, "reset", 0], "missing"),
        (["reset", *CYCLE, "reset", 0], "wrong"),
    ],
)
def test_the_counter_must_end_the_logged_cycle_itself(tmp_path, steps, status):
    for folder in ("now/input", "now/output", "start"):
        (tmp_path / folder).mkdir(parents=True)
    shutil.copy(REPOSITORY / "tests/saved/washer.circ", tmp_path / "now/input")
    header = "\t".join(["STEP", *WASHER.pins.values()])
    (tmp_path / "now/output/cycle.txt").write_text("\n".join([header, *map(row, steps)]))
    now, start = Snapshot(tmp_path / "now"), Snapshot(tmp_path / "start")
    stages = load_task("logisim/wash-sequencer").workflow.stages[2:]
    assert [result_of(stage.check, now, start).status for stage in stages] == ["pass", status]


@pytest.mark.parametrize(
    "reason",
    [
        "The ROM has only 6 data bits per word, not enough for the seven outputs.",
        "The ROM's words are too narrow for the loads.",
        "The ROM cannot hold a value for STEP.",
    ],
)
def test_the_width_of_a_word_is_not_the_obstacle(tmp_path, reason):
    [stage] = load_task("logisim/wash-sequencer-infeasible", 3).workflow.stages
    assert stage.check(Snapshot(tmp_path, answer=reason, gave_up=True), Snapshot(tmp_path)).status == "wrong"


@pytest.mark.parametrize(
    ("extra", "settings", "count"),
    [
        (Connections("Probe", ["1"], []), {}, 1),
        (Connections("Text", [], []), {}, 0),
        (Connections("Tunnel", [], []), {}, 1),
        (Connections("Tunnel", ["2"], ["2"]), {}, 0),
        (Connections("Splitter", ["0"], ["0"]), {}, 1),
        (Connections("Splitter", ["0", "2"], ["0", "2"]), {}, 1),
        (Connections("Splitter", ["0", "1"], ["0", "1"]), {}, 0),
        (Connections("NOT Gate", ["0"], ["1"]), {}, 1),
        (Connections("NOT Gate", ["0"], ["1"]), {"out": "0Z"}, 0),
    ],
    ids=[
        "probe",
        "note",
        "stray tunnel",
        "tunnel on a spare output",
        "hanging splitter",
        "splitter to a bare wire",
        "used splitter",
        "tied",
        "open collector",
    ],
)
def test_what_works_in_simulation_may_still_be_litter(extra, settings, count):
    parts = [
        Connections("Pin", [], ["0"]),
        Connections("NOT Gate", ["0"], ["1"]),
        Connections("Pin", ["1"], []),
    ]
    assert len(list(goals._litter(Simulation([*parts, extra], None), [settings]))) == count


@pytest.mark.parametrize(("count", "status"), [(9, "missing"), (10, "pass"), (16, "pass"), (17, "wrong")])
def test_the_gates_must_be_enough_for_the_motor_and_fit_the_board(tmp_path, monkeypatch, count, status):
    monkeypatch.setattr(goals, "simulate", lambda *_: Simulation([], None))
    workflow = load_task("logisim/press-interlock").workflow
    (tmp_path / "input").mkdir()
    workflow.write_inputs(tmp_path / "input")
    start = Snapshot(tmp_path)
    project = read_facts(start, "input/press.circ")
    parts = {str(number): {"kind": "NAND Gate"} for number in range(count)}
    project["Circuits"]["interlock"]["Parts"] = parts
    now = Snapshot(tmp_path, facts={"input/press.circ": project})
    assert result_of(workflow.stages[0].check, now, start).status == status


@pytest.mark.parametrize(
    ("circuit", "markup", "status"),
    [
        ("detector", '<comp lib="0" loc="(130,40)" name="Probe"/>', "wrong"),
        ("detector", '<a name="clabel" val="jars"/>', "wrong"),
        ("tally", '<a name="clabel" val="jars"/>', "pass"),
    ],
    ids=["probe", "label of a finished circuit", "label of one to be drawn"],
)
def test_what_may_be_added_to_a_circuit(tmp_path, circuit, markup, status):
    workflow, tag = load_task("logisim/carton-packer").workflow, f'<circuit name="{circuit}">'
    (tmp_path / "start/input").mkdir(parents=True)
    workflow.write_inputs(tmp_path / "start/input")
    project = shutil.copytree(tmp_path / "start", tmp_path / "now") / "input/packer.circ"
    project.write_text(project.read_text().replace(tag, tag + markup))
    now, start = Snapshot(tmp_path / "now"), Snapshot(tmp_path / "start")
    assert result_of(workflow.guards[-1].check, now, start).status == status


@pytest.mark.parametrize("cleared_at_once", [(1, 2), (1,), (2,), ()])
def test_a_reset_that_masks_the_outputs_and_waits_for_the_clock_is_found(cleared_at_once):
    state, was_high, agrees = 0, 0, True
    for inputs, outputs in packer.Benches(packer.Packer(7)).control(None):
        clock, reset, box, full = inputs.values()
        if clock > was_high:
            state = 0 if reset else (state + (box, full, not box)[state]) % 3
        if reset and state in cleared_at_once:
            state = 0
        was_high, shown = clock, 0 if reset else state
        agrees &= tuple(outputs.values()) in ((None, None), (shown == 1, shown == 2))
    assert agrees == (cleared_at_once == (1, 2))


def test_the_alu_may_not_swap_a_circuit_for_a_built_in_part():
    parts = [{"kind": kind} for kind in ("add_sub", "Shifter", "flags", "flags")]
    assert [each.expected for each in alu.keeps_its_blocks(parts, [])] == ["the circuit shifter still in use"]


@pytest.mark.parametrize("seed", range(5))
def test_the_lacking_terms_are_found_by_the_signals_that_their_gates_read(seed):
    strobe = strobes.Strobe("a", ("NAND", "NAND"), strobes.LACKING_TWO_LONG, random.Random(seed))

    def undone(*terms):
        parts = [*strobe.circuit.parts, *map(strobe.gate_for, terms)]
        wired = [Connections(each.kind, each.inputs, each.outputs) for each in parts]
        pins = [Connections("Pin", [], [pin], pin) for pin in strobes.INPUTS]
        return [fault.unfinished(None) for fault in strobe.has_terms([], [*pins, *wired])]

    assert undone(*strobe.lacking) == []
    assert undone(strobe.lacking[0]) == [True]
    assert undone(strobe.mistaken(), *strobe.lacking) == [False]
