"""Reading the root cause from a record, with no desktop."""

from datetime import UTC, datetime
from pathlib import Path

import pytest

from wgym_desktop.diagnosis.comparison import compare
from wgym_desktop.diagnosis.explain import explain
from wgym_desktop.diagnosis.history import History
from wgym_desktop.grading.outcome import outcome
from wgym_desktop.model import events
from wgym_desktop.model.errors import InputError
from wgym_desktop.model.geometry import DEFAULT_SCREEN
from wgym_desktop.model.results import NamedResult, Verdict, missing, passed, wrong
from wgym_desktop.model.shorthand import parse_line
from wgym_desktop.runs.run import Run

STAGES = {"a": (), "b": ("a",), "c": ("b",), "d": ()}
SAVE = "key alt+s"
IN_A_DIALOG = "A dialog"
"""A window in which typing leaves the document alone."""
PASS, UNDONE, HALF = passed(), missing("it", expected=12), missing("it", expected=12, found="half")


def found(value):
    return wrong("it", expected=1240, found=value)


def digest(number):
    return f"{number:064x}"


def story(*steps, ending="done", saved=None, live=True, unsaved=False):
    """A step is an action, with the results that it changes, the number of its frame, or its window."""
    header = events.Header(
        id="1", wgym="0", started=datetime.now(UTC), task="t", task_source="t", task_hash=digest(0), title="",
        instruction="", seed=0, app="", agent="", desktop="sandbox", screen=DEFAULT_SCREEN, live=live,
        stages=[events.Wording(name=name, wording="", needs=needs) for name, needs in STAGES.items()],
        guards=[events.Wording(name="guard", wording="")], limits=events.Limits(),
    )  # fmt: skip
    run, results = Run(Path(), header), dict.fromkeys(STAGES, UNDONE) | {"guard": PASS}

    def named(results):
        return [NamedResult(name=name, **result.model_dump()) for name, result in results.items()]

    saves = edits = 0
    for index, step in enumerate([(None, {}), *steps, *["done"] * (ending == "done")]):
        line, detail = step if isinstance(step, tuple) else (step, None)
        frame = digest(detail if isinstance(detail, int) else 1000 + index)
        window, saves = detail if isinstance(detail, str) else "", saves + (line == SAVE)
        edits += (line or "").startswith("type") and window != IN_A_DIALOG
        run.add(
            events.Step(
                index=index, round=index, actor="agent", action=line and parse_line(line), error=None, at=0,
                seconds=0, frame=events.StoredFrame(base=frame), pointer=(0, 0), window=window, settled=True,
                changed=50_000, snapshot=digest(saves), peek=digest(edits),
            )
        )  # fmt: skip
        if isinstance(detail, dict):
            results = results | detail
            run.add(events.Checked(step=index, results=named(results)))
    *stages, guard = named(results | (saved or {}))
    run.add(events.Ended(reason=ending, unsaved=unsaved or saved is not None))
    verdict = Verdict(outcome=outcome(stages, [guard], ending), stages=stages, guards=[guard])
    run.add(events.Judged(verdict=verdict))
    return run


def does(stage, result=PASS, line=None):
    return (line or f"type {stage}", {stage: result})


def clicks(count):
    return [f"click {20 * number} 5" for number in range(count)]


def summary(run):
    return [(each.label, each.stage, each.step) for each in explain(run)]


A, B, C, D = map(does, STAGES)


@pytest.mark.parametrize(
    ("steps", "options", "expected"),
    [
        ([does("a", found(1)), A, B, C, D], {}, []),
        ([A, C, D], {}, [("stage_omission", "b", 2)]),
        (
            [D],
            {},
            [("stage_omission", "a", 1), ("error_propagation", "b", None), ("error_propagation", "c", None)],
        ),
        ([A, B, C], {}, [("stage_omission", "d", 4), ("premature_finish", "d", 4)]),
        ([A, B, C, *clicks(4)], {}, [("premature_finish", "d", 8)]),
        ([A, B, C, *clicks(4), SAVE], {}, [("premature_finish", "d", 9)]),
        ([A, B, C, *[(line, "Save as") for line in clicks(9)], SAVE], {}, [("premature_finish", "d", 14)]),
        (
            [A, B, C, *[(line, "Save as") for line in clicks(4)], SAVE],
            {},
            [("stage_omission", "d", 4), ("premature_finish", "d", 9)],
        ),
        ([A, B, C, does("d", HALF)], {}, [("premature_finish", "d", 5)]),
        ([A, B], {}, [("premature_finish", "c", 3)]),
        ([A, B], {"ending": "infeasible"}, [("premature_finish", "c", 2)]),
        ([A, B], {"ending": "round_limit"}, [("stage_omission", "c", 2)]),
        ([A, B, C, D, does("c", UNDONE)], {}, [("regression", "c", 5)]),
        ([A, B, C, D, does("c", found(7))], {}, [("regression", "c", 5)]),
        ([A, B, C, D, does("d", found(7))], {}, [("wrong_result", "d", 5)]),
        ([A, does("guard", found(7)), B, C, D], {}, [("regression", "guard", 2)]),
        ([A, B, C, D], {"saved": {"b": UNDONE, "c": UNDONE}}, [("unsaved_work", "b", 2)]),
        ([A, B, C, does("d", found(7))], {"saved": {"d": UNDONE}}, [("wrong_result", "d", 4)]),
        ([A, B, *clicks(2)], {"live": False, "unsaved": True}, [("unsaved_work", "c", 5)]),
        (
            [A, B, ("click 5 5", "*book"), ("done 7", {"d": PASS})],
            {"live": False, "unsaved": True, "ending": "round_limit"},
            [("unsaved_work", "c", 4)],
        ),
        (
            [A, B, ("click 5 5", "*book")],
            {"live": False, "ending": "round_limit"},
            [("unsaved_work", "c", 3)],
        ),
        ([A, B, C, D, does("d", found(7))], {"live": False}, [("regression", "d", 5)]),
        ([A, B, *["click 5 5", "click 8 3"] * 6], {"ending": "round_limit"}, [("looping", "c", 14)]),
        ([A, B, C, *["click 5 5"] * 10, D], {}, [("looping", "d", 13)]),
        ([A, B, C, *["click 5 5"] * 9, D], {}, []),
        ([A, B, C, *["key down"] * 20, D], {}, []),
        ([A, B, C, *[("key down", 1)] * 20, D], {}, [("looping", "d", 23)]),
        ([A, B, C, *["type 5", "key tab", "key enter"] * 6, D], {}, []),
        ([A, B, C, *[("click 9 9", 1), ("click 9 90", 2), ("key esc", 3)] * 4], {}, [("looping", "d", 15)]),
        ([A, B], {"ending": "our_error"}, []),
        (
            [D, A, *["click 5 5"] * 20],
            {"ending": "round_limit"},
            [("looping", "b", 22), ("error_propagation", "c", None)],
        ),
        (
            [A, B, C, *[("wait 1", 7)] * 10, *clicks(12)],
            {},
            [("premature_finish", "d", 26), ("looping", "d", 13)],
        ),
    ],
)
def test_each_fault_is_named_from_evidence(steps, options, expected):
    assert summary(story(*steps, **options)) == expected


def test_a_wrong_value_is_traced_to_where_it_appeared_and_was_typed_and_what_it_spoiled():
    run = story(
        A,
        does("b", found(14)),
        ("type 1420\\t", IN_A_DIALOG),
        "click 1 1",
        does("b", found("1,420.00"), "key enter"),
        does("c", found(9)),
        D,
    )
    root, spoiled = explain(run)
    assert (root.label, root.stage, root.step, root.typed_at, root.retry_from) == (
        "wrong_result",
        "b",
        5,
        3,
        2,
    )
    assert (root.expected, root.found, root.spoiled) == ("1240", "1,420.00", ("c",))
    assert (spoiled.label, spoiled.stage, spoiled.step) == ("error_propagation", "c", 6)


def test_a_typed_value_is_placed_where_the_document_took_it():
    steps = A, B, C, "type 1420\\n", *clicks(4), does("d", found(1420), "click 9 9")
    [root] = explain(story(*steps))
    assert (root.step, root.typed_at, root.retry_from) == (4, 4, 3)
    assert root.account.startswith("It showed in the result at step 9: ")
    assert explain(story(*steps, live=False))[0].step == 9


@pytest.mark.parametrize(
    ("typed", "typed_at"), [("4.1%", 4), ("=B2*4.1 %", 4), ("14.1%", None), ("4.1", None)]
)
def test_a_typed_percentage_is_known_by_the_fraction_that_it_became(typed, typed_at):
    [root] = explain(story(A, B, C, f"type {typed}", does("d", found(0.041), "key enter")))
    assert root.typed_at == typed_at


def test_a_wrong_choice_that_was_not_typed_is_retried_from_the_start_of_its_stage():
    [root] = explain(story(A, B, C, *clicks(5), does("d", found(7), "click 9 9")))
    assert (root.step, root.typed_at, root.retry_from) == (9, None, 3)


def test_a_wrong_value_is_traced_back_to_the_draft_that_held_it():
    draft = missing("a draft", expected=1240, found=7)
    assert summary(story(A, B, C, does("d", draft), *clicks(5), does("d", found(7)))) == [
        ("wrong_result", "d", 4)
    ]


def test_later_work_that_rewords_a_mistake_is_not_blamed_for_it():
    run = story(A, B, does("c", found("7")), *clicks(5), ("type d", {"d": PASS, "c": found("7, and 2 more")}))
    assert summary(run) == [("wrong_result", "c", 3)]


def test_with_only_saved_files_the_step_is_a_range_that_ends_at_the_save():
    run = story(A, *clicks(5), ("key ctrl+s", {"b": PASS, "c": PASS, "d": found(3)}), live=False)
    assert explain(run)[0].where == "d, steps 2 to 7"


def test_wrong_work_is_in_progress_until_the_agent_moves_on():
    history = History(story(does("a", found(1)), "click 1 1", does("d", HALF), "click 2 2"))
    assert [history.standings(step)["a"] for step in range(4)] == ["untouched", "working", "working", "wrong"]
    assert history.standings(1, known=3)["a"] == "wrong"


@pytest.mark.parametrize(
    ("stall", "label"),
    [
        (
            [each for n in range(16) for each in ((f"click {20 * n} 5", 10 + n), ("key esc", 1))],
            "software_knowledge",
        ),
        ([f"type note {number}" for number in range(32)], "objective_drift"),
    ],
)
def test_a_long_stall_is_only_ever_suspected_and_only_in_a_failed_run(stall, label):
    root, suspicion = explain(story(A, B, C, *stall))
    assert (root.suspected, suspicion.label, suspicion.stage, suspicion.since) == (None, label, "d", 4)
    assert "suspected" in suspicion.title
    assert explain(story(A, B, C, *stall, D)) == []


def test_runs_are_aligned_by_stage_whatever_their_length():
    slow, quick = (
        story(*clicks(3), A, "click 9 9", does("b", found(5), "type 5"), D),
        story(A, "click 9 9", B, C, D),
    )
    comparison = compare(slow, quick)
    assert (comparison.parting.stage, comparison.parting.steps) == ("b", (6, 3))
    assert [side.steps for side in comparison.rows[1].sides] == ["steps 5 to 6", "steps 2 to 3"]
    quick.header = quick.header.model_copy(update={"stages": quick.header.stages[:1]})
    with pytest.raises(InputError, match="different stages"):
        compare(slow, quick)


@pytest.mark.parametrize("saved", [None, {"d": UNDONE}])
def test_a_wrong_result_says_if_it_was_never_saved(saved):
    root, *_ = explain(story(A, B, C, does("d", found(7)), saved=saved))
    assert (root.label, "never saved" in root.evidence) == ("wrong_result", saved is not None)
