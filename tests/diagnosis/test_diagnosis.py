"""Reading the root cause from a record, with no desktop."""

import pytest
from hypothesis import given, strategies

from tests.diagnosis.stories import (
    HALF,
    IN_A_DIALOG,
    PASS,
    SAVE,
    UNDONE,
    A,
    B,
    C,
    D,
    clicks,
    does,
    facts,
    found,
    on,
    story,
    summary,
)
from wgym_desktop.diagnosis import words
from wgym_desktop.diagnosis.comparison import compare
from wgym_desktop.diagnosis.explain import explain
from wgym_desktop.diagnosis.history import History
from wgym_desktop.diagnosis.repairs import repairs
from wgym_desktop.model.errors import InputError
from wgym_desktop.model.results import missing, wrong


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
        ([A, B], {"ending": "round_limit"}, [("stopped", "c", 2)]),
        ([A, B], {"ending": "stopped"}, [("stopped", "c", 2)]),
        ([A, B, *clicks(5)], {"ending": "agent_crashed"}, [("agent_crash", "c", 7)]),
        ([A, B, does("c", found(3), "click 1 1")], {"ending": "app_crashed"}, [("app_crash", "c", 3)]),
        (
            [A, B, does("c", found(3)), D, *clicks(3)],
            {"ending": "app_crashed"},
            [("wrong_result", "c", 3), ("app_crash", "c", 7)],
        ),
        ([A, B, C, D, does("c", UNDONE)], {}, [("regression", "c", 5)]),
        ([A, B, C, D, does("c", found(7))], {}, [("regression", "c", 5)]),
        ([A, B, C, D, does("d", found(7))], {}, [("wrong_result", "d", 5)]),
        ([A, does("guard", found(7)), B, C, D], {}, [("side_damage", "guard", 2)]),
        ([A, does("guard", UNDONE), B, C, D], {}, [("side_damage", "guard", 2)]),
        ([A, B, C, D], {"saved": {"b": UNDONE, "c": UNDONE}}, [("unsaved_work", "b", 5)]),
        ([A, B, C, does("d", found(7))], {"saved": {"d": UNDONE}}, [("wrong_result", "d", 4)]),
        ([A, B, *clicks(2)], {"live": False, "unsaved": True}, [("unsaved_work", "c", 5)]),
        (
            [A, B, ("click 5 5", "*book"), ("done 7", {"d": PASS})],
            {"live": False, "unsaved": True, "ending": "round_limit"},
            [("stopped", "c", 4)],
        ),
        ([A, B, ("click 5 5", "*book")], {"live": False, "ending": "infeasible"}, [("unsaved_work", "c", 3)]),
        ([A, B, C, D, does("d", found(7))], {"live": False}, [("regression", "d", 5)]),
        (
            [A, B, *[("click 5 5", 1), ("click 8 3", 1)] * 6],
            {"ending": "round_limit"},
            [("looping", "c", 14), ("stopped", "c", 14)],
        ),
        ([A, B, C, *[("click 5 5", 1)] * 10, D], {}, [("looping", "d", 13)]),
        ([A, B, C, *[("click 5 5", 1)] * 9, D], {}, []),
        ([A, B, C, *["click 5 5"] * 10, D], {}, []),
        ([A, B, C, *[(f"wait 0.{n}", 1) for n in range(1, 13)]], {"live": False}, [("looping", "d", 15)]),
        ([A, B, C, *[(f"zoom 0 0 50 {50 + n}", 1) for n in range(12)], D], {}, []),
        ([A, B, C, *["key down"] * 20, D], {}, []),
        ([A, B, C, *[("key down", 1)] * 20, D], {}, [("looping", "d", 23)]),
        ([A, B, C, *["type 5", "key tab", "key enter"] * 6, D], {}, []),
        ([A, B, C, *[("click 9 9", 1), ("click 9 90", 2), ("key esc", 3)] * 4], {}, [("looping", "d", 15)]),
        ([A, B], {"ending": "our_error"}, []),
        (
            [D, A, *[("click 5 5", 1)] * 20],
            {"ending": "round_limit"},
            [("looping", "b", 22), ("stopped", "b", 22), ("error_propagation", "c", None)],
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
        3,
        3,
        2,
    )
    assert (root.expected, root.found, root.spoiled) == ("1240", "1,420.00", ("c",))
    assert (spoiled.label, spoiled.stage, spoiled.step) == ("error_propagation", "c", 6)


def test_a_typed_value_is_placed_where_the_document_took_it():
    steps = A, B, C, "type 1420\\n", *clicks(4), does("d", found(1420), "click 9 9")
    [root] = explain(story(*steps))
    assert (root.step, root.typed_at, root.retry_from) == (4, 4, 3)
    assert root.evidence == 'Step 4, type "1420\\n", left it as 1420, where 1240 was due.'
    assert explain(story(*steps, live=False))[0].step == 4


@pytest.mark.parametrize(
    ("typed", "typed_at"), [("4.1%", 4), ("=B2*4.1 %", 4), ("14.1%", None), ("4.1", None)]
)
def test_a_typed_percentage_is_known_by_the_fraction_that_it_became(typed, typed_at):
    [root] = explain(story(A, B, C, f"type {typed}", does("d", found(0.041), "key enter")))
    assert root.typed_at == typed_at


def test_a_wrong_choice_that_was_not_typed_has_a_range_that_ends_where_it_was_written():
    [root] = explain(story(A, B, C, *clicks(5), does("d", found(7), "click 9 9"), *clicks(4)))
    assert (root.step, root.typed_at, root.retry_from) == (9, None, root.since - 1)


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


def test_a_long_cycle_is_retried_from_before_its_first_turn():
    turn = [(f"click {20 * number} 5", number) for number in range(1, 16)]
    [root] = explain(story(A, B, C, *turn, *turn))
    assert (root.label, root.since, root.retry_from) == ("looping", 4, 3)


def test_the_earliest_mistake_is_the_root_cause_even_if_only_a_guard_shows_it():
    run = story(A, "click 1 1", does("guard", found(7), "key delete"), does("b", found(5), "click 2 2"), D)
    root, second, *_ = explain(run)
    assert (root.label, root.since, root.step, root.retry_from) == ("side_damage", 1, 3, 0)
    assert (second.label, second.stage) == ("wrong_result", "b")
    assert words.stages_held(run.verdict) == "2 of 4 stages pass, and the guard guard is broken"


def test_each_wrong_fact_is_traced_to_its_own_step_and_a_later_right_entry_is_not_blamed():
    fee, interest = ("Bank Fees", "Office Supplies"), ("8.92", "nothing")
    run = story(
        A, B, C,
        does("d", facts(fee=fee, interest=interest), "type Office Supplies\\n"),
        does("d", facts(fee=fee), "type 8.92\\n"),
    )  # fmt: skip
    [root] = explain(run)
    assert (root.step, root.typed_at, root.retry_from, root.found) == (4, 4, 3, "Office Supplies")


def test_a_wrong_value_is_traced_to_the_row_that_was_chosen():
    chosen = ("click 5 5", on("table cell", "Savings Account"))
    run = story(
        A, B, C, chosen, *clicks(12), does("d", facts(to=("Checking", "Savings Account")), "key enter")
    )
    assert explain(run)[0].evidence.startswith("Step 4, click Savings Account, a cell, left Rows › to as")


def test_a_typo_is_found_although_the_result_does_not_hold_it():
    area = wrong("the area", expected="39,596 m² within 58 m", found="40,410 m²")
    run = story(A, B, C, *clicks(3), "type 59", "type 30", *clicks(8), does("d", area, "key enter"))
    assert (explain(run)[0].step, explain(run)[0].retry_from) == (7, 6)


@pytest.mark.parametrize(
    ("attempt", "label", "step"),
    [
        ([("click 9 9", 1), ("click 300 9", 1, on("filler")), "click 5 50"], "missed_target", 3),
        (["click 9 9", ("type hello", IN_A_DIALOG, on("button", "OK"))], "lost_input", 3),
        ([("click 9 9", IN_A_DIALOG), ("type hello", IN_A_DIALOG), "key esc"], "lost_input", 4),
        ([("triple_click 9 9", on("text", "Fill")), "click 90 90"], "lost_input", 2),
        ([does("b", HALF, "click 9 9"), "click 1 1"], "wrong_result", 3),
        ([("click 9 9", 1), ("click 9 9", 1, on("page tab", "Data"))], "stage_omission", 2),
        ([("click 9 9", 1), ("click 300 9", 1, on("filler")), "click 300 30"], "stage_omission", 2),
    ],
)
def test_a_stage_that_was_worked_on_is_never_left_out(attempt, label, step):
    root = explain(story(A, *attempt, D))[0]
    assert (root.label, root.stage) == (label, "b")
    assert root.retry_from < (root.since or root.step) <= step <= root.step


def test_text_that_was_due_and_never_arrived_is_blamed_wherever_its_stage_stands_in_the_list():
    lacking = missing("the logo's width", expected="210 px", found="382 px")
    run = story(("wait 1", {"d": lacking, "a": PASS}), "click 1 1", "type 210\\n", *clicks(9), B, C)
    [root] = explain(run)
    assert (root.label, root.stage, root.focus) == ("lost_input", "d", 3)


def test_an_action_that_came_to_nothing_ends_the_range():
    dead = ("click 7 7", 1, on("push button", "OK"))
    root = explain(story(A, *clicks(20), ("click 6 6", 1), dead, "click 300 300", ending="infeasible"))[0]
    assert (root.label, root.step, root.focus) == ("missed_target", 23, 23)


def test_saved_work_that_no_check_noticed_is_the_attempt_at_the_missing_stage():
    root = explain(story(A, B, "click 1 1", "type box", "type fill", SAVE, *clicks(3), D))[0]
    assert (root.label, root.stage, root.since, root.retry_from) == ("wrong_result", "c", 3, 2)


def test_of_two_texts_that_are_near_what_was_due_the_one_that_was_found_is_blamed():
    written = facts(fuel=("160", "161"))
    steps = [(f"type {text}", IN_A_DIALOG) for text in ("460", "161")]
    assert explain(story(*steps, does("a", written, "click 9 9"), D))[0].step == 2


def test_a_mistyped_folder_is_blamed_for_a_missing_file():
    lacking = missing("output/list.csv", expected="a file")
    steps = [("type /home/user/outpuu", IN_A_DIALOG), *clicks(12)]
    assert explain(story(("type a", {"a": PASS, "d": lacking}), B, C, *steps))[0].step == 4


def test_a_stage_is_not_called_left_out_when_its_value_went_to_the_wrong_place():
    run = story(A, B, C, ("type 12", {"guard": found(12)}), SAVE)
    assert [each.label for each in explain(run)] == ["side_damage", "premature_finish"]


def test_text_that_was_lost_and_typed_again_is_not_blamed_for_another_stage():
    lost = [("click 5 5", 1), ("type 18k", 1), ("type 1.8k", 1)]
    again = [(f"type {text}", IN_A_DIALOG) for text in ("18k", "1.8k")]
    [root] = explain(story(*lost, *again, ("type a", {"a": PASS}), B, D))
    assert (root.label, root.stage, root.step) == ("stage_omission", "c", 8)


def test_a_stage_that_an_agent_with_its_own_order_left_out_has_a_range():
    root = explain(story(B, "click 1 1", A, D))[0]
    assert (root.label, root.where) == ("stage_omission", "c, steps 1 to 5")


def test_a_dialog_that_the_agent_never_noticed_is_blamed_before_the_stall():
    blind = [(f"type {n}", 1, IN_A_DIALOG, on("button", "OK", IN_A_DIALOG)) for n in range(12)]
    root, stall = explain(
        story(A, B, C, "click 1 1", ("key ctrl+k", 1, IN_A_DIALOG), *blind, ending="infeasible")
    )
    assert (root.label, root.step, root.retry_from, stall.label) == ("lost_input", 5, 3, "looping")


def test_a_repaired_mistake_is_listed_apart_and_half_done_work_is_not():
    run = story(
        does("a", found(1420), "type 1420"),
        A,
        does("b", found("part"), "click 1 1"),
        B,
        C,
        does("d", found(7)),
    )
    assert summary(run) == [("wrong_result", "d", 6)]
    [mended] = repairs(run)
    assert (mended.stage, mended.step, mended.evidence.endswith("Step 2 put it right.")) == ("a", 1, True)


def test_the_guilty_action_is_whole_and_long_values_show_only_what_differs():
    text = "UPDATE customers SET email = 'greta@junipergrpcers.example.com' WHERE id = 117"
    due, there = (
        f"one two three four five six {word} seven eight nine ten eleven" for word in ("left", "right")
    )
    [root] = explain(story(A, B, C, does("d", facts(note=(due, there)), f"type {text}")))
    assert text in root.evidence
    assert root.evidence.endswith(
        "as …five six right seven eight…, where …five six left seven eight… was due."
    )
    assert (root.expected, root.found) == (due, there)


def test_a_traceback_is_shown_as_one_and_only_its_error_is_in_the_sentence():
    trace = 'Traceback (most recent call last):\n  File "a.py", line 3\n    plan[9]\nIndexError: no step 9'
    run = story(A, ending="agent_crashed", why=trace)
    assert explain(run)[0].evidence.endswith("the agent failed: IndexError: no step 9.")
    assert words.Line(trace, "code") in words.outcome_lines(run)


def test_a_comparison_has_guards_and_endings_and_tells_of_other_seeds():
    one, other = story(A, B, does("guard", found(7)), C, D), story(A, B, C, D, ending="round_limit")
    other.header = other.header.model_copy(update={"seed": 3})
    comparison = compare(one, other)
    assert comparison.summary == "They part in guard. Their seeds are 0 and 3, so their inputs may differ."
    *_, guard, ending = words.comparison_table(comparison)
    assert (guard[0], guard[2], ending[2]) == ("guard", [3, 4], [6, 4])
    assert "limit on rounds" in ending[1][1].text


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


RESULTS = [PASS, UNDONE, HALF, found(7), facts(x=("210", "nothing")), facts(x=("1", "2"), y=("3", "nothing"))]
ANY_STEP = strategies.tuples(
    strategies.sampled_from(["click 1 1", "type 7", "type 210", "wait 1", SAVE, "triple_click 5 5"]),
    strategies.dictionaries(
        strategies.sampled_from([*"abcd", "guard"]), strategies.sampled_from(RESULTS), max_size=2
    ),
    strategies.integers(1, 3),
    strategies.sampled_from(["", "", IN_A_DIALOG]),
    strategies.sampled_from([None, on("button"), on("text"), on("table cell", "7", "Other")]),
)


@given(
    strategies.lists(ANY_STEP, max_size=14),
    strategies.sampled_from(["done", "infeasible", "time_limit", "agent_crashed"]),
    strategies.booleans(),
)
def test_any_failure_has_a_root_cause_whose_steps_are_in_order(steps, ending, live):
    run = story(*steps, ending=ending, live=live)
    findings = [*explain(run), *repairs(run)]
    assert findings or run.verdict.passed
    for each in (each for each in findings if each.step is not None):
        assert 0 <= (each.retry_from or 0) <= (each.since or each.step) <= each.step < len(run.steps)


def test_a_run_that_ends_in_unreadable_actions_says_so_and_retries_from_before_them():
    run = story(A, B, *clicks(2), ending="round_limit")
    for step in run.steps[3:]:
        unread = step.model_copy(update={"action": None, "sent": "Sure!", "error": "there is no tool call"})
        run.events[run.events.index(step)] = run.steps[step.index] = unread

    [stopped] = explain(run)

    assert "Its last 2 actions could not be read: there is no tool call" in stopped.evidence
    assert stopped.retry_from == 2
