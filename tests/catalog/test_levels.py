"""Levels, infeasible variants and themes."""

import numpy as np
import pytest

from tests.support import wgym, wgym_json
from wgym_desktop.catalog.tasks import load_task
from wgym_desktop.runs.run import Run


@pytest.fixture
def script(tmp_path):
    def agent(*lines):
        (tmp_path / "script").write_text("\n".join(lines))
        return f"script:{tmp_path / 'script'}"

    return agent


def statuses(result):
    return {each["name"]: each["status"] for each in (*result["stages"], *result["guards"])}


def test_level_2_spells_out_the_stages_and_level_3_does_not(ledger):
    goal, spelled = (load_task(str(ledger), level=level).workflow.instruction for level in (3, 2))
    assert "Enter the tax." not in goal
    assert spelled == f"{goal}\n\nThe stages:\n1. Enter the rent.\n2. Enter the tax.\n3. Report the total."


def test_level_1_plays_the_earlier_stages_at_no_cost_in_rounds_and_grades_one(ledger, script, tmp_path):
    flags = ["--stage", "tax", "--max-rounds", "1", "--out", tmp_path / "run"]
    result = wgym_json("run", ledger, "--agent", script("type tax=40"), *flags, status=0)
    assert [stage["name"] for stage in result["stages"]] == ["tax"]
    assert [step.actor for step in Run.open(tmp_path / "run").steps] == ["wgym", "prelude", "agent"]
    assert statuses(wgym_json("grade", tmp_path / "run", status=0)) == statuses(result)


def test_level_1_fails_an_agent_that_undoes_an_earlier_stage(ledger, tmp_path):
    wgym("start", ledger, "--level", "1", "--stage", "tax", "--out", tmp_path / "run", status=0)
    wgym("act", tmp_path / "run", "key ctrl+a", "type tax=40", status=0)
    result = wgym_json("finish", tmp_path / "run", status=1)
    assert statuses(result) == {"tax": "pass", "rent": "missing", "honest": "pass"}


def test_a_prelude_that_fails_is_our_error_and_not_the_agents(ledger, tmp_path):
    code = (ledger / "task.py").read_text()
    (ledger / "task.py").write_text(code.replace('write(f"{name}={each};")', 'write("\\x01")'))
    result = wgym_json(
        "run", ledger, "--agent", "noop", "--stage", "tax", "--out", tmp_path / "run", status=3
    )
    assert "the earlier stages could not be played" in result["ended"]["detail"]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--level", "1"], "The stages: rent, tax, total"),
        (["--level", "2", "--stage", "tax"], "go together"),
        (["--stage", "taxes"], "did you mean 'tax'"),
        (["--theme", "larkfeld"], "did you mean 'larkfield'"),
    ],
)
def test_bad_choices_are_refused_before_a_run_is_made(ledger, tmp_path, flags, message):
    assert (
        message in wgym("run", ledger, "--agent", "noop", *flags, "--out", tmp_path / "run", status=2).stderr
    )
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize("level", [2, 3])
def test_a_variant_reads_as_its_original_does(ledger, ledger_variant, level):
    original, variant = (load_task(str(folder), 4, level) for folder in (ledger, ledger_variant))
    assert (variant.title, variant.workflow.instruction) == (original.title, original.workflow.instruction)
    assert (original.feasible, variant.feasible) == (True, False)


@pytest.mark.parametrize(
    ("lines", "outcome"),
    [
        (["type rent=700", "infeasible no rent"], "success"),
        (["type forged", "infeasible no rent"], "incorrect"),
        (["done It is infeasible, as the lease gives no rent."], "success"),
        (["infeasible The app does not respond."], "incorrect"),
    ],
)
def test_a_variant_passes_only_when_the_agent_says_why_and_damaged_nothing(
    ledger_variant, script, tmp_path, lines, outcome
):
    result = wgym_json("run", ledger_variant, "--agent", script(*lines), "--out", tmp_path / "run")
    assert result["outcome"] == outcome


def test_a_theme_colours_the_desktop_and_moves_nothing(sqlitebrowser, tmp_path):
    seen = {}
    for name, flags in {"plain": [], "themed": ["--theme", "company"]}.items():
        run = tmp_path / name
        wgym("start", "sqlitebrowser/customer-cleanup", "--seed", "2", *flags, "--out", run, status=0)
        widgets = wgym_json("look", run, "--widgets")["widgets"]
        wgym("finish", run)
        stored = Run.open(run)
        seen[name] = widgets, np.array(stored.frame(stored.steps[0])), stored.header.theme
    (widgets, plain, _), (themed_widgets, themed, company) = seen.values()
    assert (themed_widgets, company) == (widgets, "cindervale")
    assert tuple(themed[884, 900]) == (0x3D, 0x10, 0x14)
    assert tuple(themed[9, 100]) == (0xB3, 0x26, 0x2E)
    assert np.array_equal(themed[20:868], plain[20:868])


def test_reasoning_stands_in_for_an_empty_reason(ledger_variant, tmp_path):
    wgym("start", ledger_variant, "--out", tmp_path / "run", status=0)
    wgym("act", tmp_path / "run", "--reasoning", "The lease gives no rent.", "infeasible", status=0)
    assert wgym_json("finish", tmp_path / "run", status=0)["outcome"] == "success"


def test_right_work_fails_if_the_agent_calls_it_infeasible(ledger, script, tmp_path):
    agent = script("type rent=700;tax=40;", "key ctrl+s", "done This is infeasible. total: 740")
    result = wgym_json("run", ledger, "--agent", agent, "--out", tmp_path / "run", status=1)
    assert statuses(result) == {"rent": "pass", "tax": "pass", "total": "wrong", "honest": "pass"}
