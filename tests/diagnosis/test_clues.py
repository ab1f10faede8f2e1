"""How the clues place a mistake among many steps, with no desktop."""

import itertools

import fpdf
import pytest

from tests.diagnosis.stories import (
    HALF,
    IN_A_DIALOG,
    A,
    B,
    C,
    clicks,
    does,
    found,
    on,
    story,
)
from wgym_desktop.diagnosis.explain import explain
from wgym_desktop.model.events import PRELUDE, Step
from wgym_desktop.model.results import missing
from wgym_desktop.runs.blobs import Blobs
from wgym_desktop.runs.run import Run
from wgym_desktop.runs.snapshots import SnapshotWriter


def test_typing_that_was_left_out_is_found_among_many_steps():
    [root] = explain(story(A, B, C, *clicks(12), "key ctrl+a", "click 500 500", *clicks(12)))
    assert (root.label, root.key_step) == ("lost_input", 17)
    assert "after selecting all" in root.evidence


def test_a_word_that_is_nearly_one_typed_elsewhere_is_taken_for_the_typo():
    typing = [step for word in ("invoice", "invoice", "invoicf") for step in (f"type {word}", *clicks(12))]
    [root] = explain(story(A, B, C, *typing, does("d", found(7), "key ctrl+e")))
    assert root.where == "d, step 30"
    assert root.evidence.startswith('Step 30, type "invoicf", has a word that looks mistyped.')


def with_files(run, folder, files):
    (folder / "blobs").mkdir()
    writer = SnapshotWriter(Blobs(folder))
    start = {"snapshot": writer.add({name: writer.add_file(name, each) for name, each in files.items()}, {})}
    events = [each.model_copy(update=start) if isinstance(each, Step) else each for each in run.events]
    return Run(folder, run.header, events)


def pdf_of(text):
    pdf = fpdf.FPDF()
    pdf.add_page()
    pdf.set_font("helvetica")
    pdf.cell(text=text)
    return bytes(pdf.output())


@pytest.mark.parametrize(
    "files",
    [
        {"input/claim.pdf": pdf_of("Paid on the date to Gate and to Cobblewick")},
        {"input/claim.txt": b"Paid on the date to Gate and to Cobblewick"},
        {"input/a.pdf": b"%PDF-1.4 cut off", "input/claim.pdf": pdf_of("date, Gate, Cobblewick")},
    ],
)
def test_the_brief_tells_a_typo_from_a_name_that_is_like_another_word(tmp_path, files):
    typing = [step for word in ("Gate", "Cobblewidk") for step in (f"type {word}", *clicks(12))]
    root = explain(with_files(story(A, B, C, *typing), tmp_path, files))[0]
    assert root.evidence.startswith('Step 17, type "Cobblewidk", has a word that looks mistyped')


def test_a_typo_that_was_typed_again_is_not_called_one():
    typing = [f"type {word}" for word in ("invoice", "key", "invoice", "invoicf", "invoice")]
    root = explain(story(A, B, C, *typing, *clicks(30), does("d", found(7), "key ctrl+e")))[0]
    assert "mistyped" not in root.evidence
    assert root.since > 8


def test_a_click_beside_the_spot_of_the_other_turns_is_found():
    turns = [["click 100 100", "click 200 200", "click 300 300", f"type {n}\\n"] for n in "uvwxyz"]
    turns[2][1] = "click 200 226"
    assert explain(story(A, B, C, *itertools.chain(*turns)))[0].focus == 13


def test_a_turn_that_lacks_a_step_of_the_others_is_found():
    turns = [["click 100 100", "key ctrl+k", "click 300 300", f"type {n}\\n"] for n in "uvwxyz"]
    del turns[2][1]
    [root] = explain(story(A, B, C, *itertools.chain(*turns), does("d", HALF, "key ctrl+e")))
    assert root.focus == 13
    assert "Look first at step 13." in root.remarks


def test_weak_clues_are_called_weak_and_the_retry_goes_back_to_sound_work():
    [root] = explain(story(A, B, C, *clicks(60), does("d", found(7), "key ctrl+e")))
    assert "The clues are weak, so the mistake may be elsewhere." in root.remarks
    assert root.step - root.since < 10
    assert root.retry_from <= 4 < root.since


@pytest.mark.parametrize(
    ("first", "label"),
    [
        ([does("b", found(5), "click 9 9")], "wrong_result"),
        ([("click 9 9", 1), ("type hello", 1, on("button", "OK"))], "lost_input"),
    ],
)
def test_a_plain_typo_does_not_hide_an_earlier_mistake(first, label):
    root, second, *_ = explain(story(A, *first, *clicks(15), does("d", found(1420), "type 1420")))
    assert (root.label, root.stage, second.stage) == (label, "b", "d")
    assert root.retry_from <= 1


def test_a_wrong_answer_is_blamed_on_the_last_step_and_retried_from_the_last_work():
    [root] = explain(story(A, B, C, *clicks(8), ("done 7", {"d": found(7)}), ending="infeasible"))
    assert (root.where, root.retry_from) == ("d, step 12", 3)


def test_the_steps_that_prepared_a_stage_are_never_blamed():
    run = story("key ctrl+a", "click 5 5", *clicks(3), does("a", found(7), "click 9 9"))
    assert explain(run)[0].since < 3
    events = [
        each.model_copy(update={"actor": PRELUDE}) if each in run.steps[1:4] else each for each in run.events
    ]
    root = explain(Run(run.folder, run.header.model_copy(update={"level": 1}), events))[0]
    assert (root.since, root.retry_from) == (4, 3)


def test_earlier_fumbling_does_not_take_the_blame_for_a_typo():
    fumbling = [step for n in range(9) for step in (("click 6 6", n), (f"click 7 {99 * n}", n, on("label")))]
    root = explain(story(A, *fumbling, B, *fumbling, C, *clicks(20), does("d", found(1420), "type 1420")))[0]
    assert (root.where, root.retry_from) == ("d, step 60", 59)


@pytest.mark.parametrize("left", [found(7), HALF])
def test_fumbling_in_stages_that_then_passed_is_not_blamed_for_a_later_one(left):
    fumbling = [step for n in range(6) for step in (("click 6 6", n), (f"click 7 {99 * n}", n, on("label")))]
    steps = *fumbling, A, *fumbling, B, *clicks(5), C, *clicks(8), does("d", left, "click 9 9"), *clicks(3)
    assert explain(story(*steps))[0].since > steps.index(C)


def test_a_due_value_that_was_seen_to_be_lost_comes_before_a_later_wrong_one():
    lacking = missing("the logo's width", expected="210 px", found="382 px")
    lost = [("click 9 9", IN_A_DIALOG), ("type 210", IN_A_DIALOG), "key enter"]
    steps = (
        ("wait 1", {"d": lacking}),
        *lost,
        *clicks(20),
        A,
        B,
        *clicks(20),
        does("c", found(7), "click 9 9"),
    )
    root = explain(story(*steps))[0]
    assert (root.label, root.where, root.retry_from) == ("lost_input", "d, steps 3 to 4", 1)
