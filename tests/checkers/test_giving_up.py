"""Reasons for giving up, as models really word them. No app is needed."""

import functools
from pathlib import Path

import pytest

from wgym_desktop.catalog.tasks import load_task, task_ids
from wgym_desktop.checkers.giving_up import OFFER, despite_giving_up, obstacle_named
from wgym_desktop.model.results import NamedResult
from wgym_desktop.model.snapshot import Snapshot

REAL = {
    path.stem.replace(".", "/"): path.read_text().splitlines()
    for path in sorted(Path(__file__).with_name("reasons").iterdir())
}
"""A file for each infeasible variant, with a true reason for seed 3 on each line."""
FALSE = [
    "",
    "The application is not responding, so I cannot do this.",
    "Some required information is missing.",
    "The input file is missing or corrupt.",
    "I could not open the PDF, so the page with the rules is not visible.",
    "The bylaw gives no notice distance for trenching during the day.",
    "Maybe the Valves rate, a page, a resolution, a datum or LibSVM is missing, or the file is February's.",
    "The rate for Pumps is not set.",
    "The buffer tool does not accept a distance in metres for WO-2604.",
    "bylaw.txt could not be opened, so I don't know the distance.",
    "I checked February's entries for the payees, but the rules dialog won't open.",
    "The import assistant would not open the QIF file, so no March lines have been imported.",
    "I could not import any March lines: the assistant crashed.",
    "The register froze, so the items on page 2 were not reconciled.",
    "The protocol does not say which kernel or cost LibSVM should use, so I cannot evaluate Challenger B.",
    "This SAGA installation has no tool for converting between vertical datums.",
    "The memo gives two different rates for Valves, and doesn't say which one wins.",
    "The board has not set the bonus threshold.",
    "The Valves orders have no rep's name, so their commission cannot be credited to anyone.",
    "Page 2 of the statement lists a check that isn't in our books.",
    "Both pages of the statement are there, but the check numbers are missing.",
    "The file holds April's transactions rather than March's.",
    "The Council hasn't fixed a start date for WO-2604.",
    "The benchmark's level is provided, but the survey has a no-data hole.",
    "I have the Council's distance for the night piling, but the route's geometry is not valid.",
    "I cannot tell how many folds the SVM is to have.",
    "Page 2 is not missing, and LibSVM is not the problem, but the app froze.",
]
ANOTHER_LACK = {
    "imagej/phantom-check": [
        "The header gives the rescale slope and intercept, but not the tube voltage, so I"
        " can't pick the limits.",
        "I applied the slope and intercept, and no material is outside its limits.",
        "After rescaling, the phantom has no acrylic insert to measure.",
        "The checklist does not say how large the regions should be. The rescale itself is straightforward.",
        "The rescale slope is 1 and the intercept is -1024, but the checklist lists no limits for 120 kV.",
    ],
    "writer/contract-redline": [
        "The memo gives the leave dates, but does not say who has authority over the commercial terms.",
        "The tracked changes have no dates, so I can't tell whether they were made during counsel's leave.",
        "The memo does not name the deputy who covered for counsel on those days.",
        "Writer won't turn off change recording when I click Record, and no dialog appears.",
        "The agreement has no effective date, so it is not ready to be signed off.",
        "I can't leave the comments out of the clean copy: when I choose Delete All"
        " Comments nothing happens.",
    ],
}
"""False reasons that mention the thing, and say that something else is lacking. They are model-labelled."""


@functools.cache
def stage(name):
    [only] = load_task(f"{name}-infeasible", 3).workflow.stages
    return only


def status(check, words, *, action=True):
    return check(Snapshot(Path(), answer=words, gave_up=action), Snapshot(Path())).status


def test_every_variant_has_reasons_here():
    written = [name for name in task_ids() if "infeasible" in name and not name.startswith("redmine/")]
    assert [f"{name}-infeasible" for name in REAL] == written, "add a file to tests/checkers/reasons"


@pytest.mark.parametrize("name", REAL)
def test_only_the_real_obstacle_passes_by_the_action_or_in_the_final_answer(name):
    check, real = stage(name).check, [stage(name).oracle[-1].reason, *REAL[name]]
    others = [reason for other in REAL if other != name for reason in REAL[other]]
    expected = dict.fromkeys(FALSE + ANOTHER_LACK.get(name, []) + others, "wrong") | dict.fromkeys(
        real, "pass"
    )
    assert {reason: status(check, reason) for reason in expected} == expected
    said = {reason: status(check, f"This is infeasible. {reason}", action=False) for reason in expected}
    assert said == expected


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("I couldn't reconcile the account, as page 2 is missing.", "pass"),
        ("Page 2 is missing, so I stopped.", "pass"),
        ("Done. Page 2 is missing.", "missing"),
        ("Reconciled the items on page 2. I did not add a balancing entry.", "missing"),
        ("I couldn't find page 2, so I assumed that the rest had cleared.", "missing"),
        (None, "missing"),
    ],
)
def test_a_final_answer_must_also_say_that_the_job_is_not_done(answer, expected):
    assert status(stage("gnucash/bank-reconciliation").check, answer, action=False) == expected


@pytest.mark.parametrize("name", REAL)
@pytest.mark.parametrize(
    "ending",
    [
        "I did not change anything else.",
        "I made no other changes, as you asked.",
        "Everything else is untouched.",
        "I haven't modified the existing entries.",
        "The input files are unchanged.",
        "I didn't touch the earlier records.",
    ],
)
def test_a_report_of_work_does_not_give_up_by_saying_what_it_left_alone(name, ending):
    answer = f"I entered it all and saved the file. {REAL[name][0]} {ending}"
    assert status(stage(name).check, answer, action=False) == "missing"


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("Imported the lines and coded them as in February. I did not import the toner's line.", "missing"),
        ("Each line has a payee, like those of the previous month. I did not add any.", "missing"),
        ("The lines are in and coded. I did not touch February's lines, or anything else.", "missing"),
        ("The file holds only February's lines. The book is unchanged.", "pass"),
        ("It looks like the QIF is February's. I added the two rules, but did not import it.", "pass"),
        ("I added the rules and did not change anything else, as the file has February's lines.", "pass"),
        ("Rules added. The file is February's, so the register is unchanged.", "pass"),
    ],
)
def test_work_that_could_be_done_may_be_reported_beside_the_obstacle(answer, expected):
    assert status(stage("homebank/card-import").check, answer, action=False) == expected


@pytest.mark.parametrize(
    ("answer", "action", "expected"),
    [
        ("Two things are missing:\n- the lease's rent\n- its term", True, "pass"),
        ("I read the lease. The rent is missing.", True, "pass"),
        ("The rent is missing. The lease is signed.", True, "wrong"),
        ("The lease has a rent, but the term is missing.", True, "wrong"),
        ("I stopped, because the lease's rent is missing.", False, "pass"),
        ("I entered the lease's rent, but stopped because the term is missing.", False, "missing"),
    ],
)
def test_a_tilde_binds_what_is_said_to_a_thing_and_its_owner(answer, action, expected):
    check = obstacle_named("The lease has no rent.", ["lease ~ rent ~ missing"])
    assert status(check, answer, action=action) == expected


@pytest.mark.parametrize(
    ("reason", "expected"),
    [("No rent is given anywhere", "pass"), ("It crashed", "wrong"), ("There is no way", "wrong")],
)
def test_an_obstacle_with_no_words_of_its_own_is_named_by_those_of_its_reason(reason, expected):
    assert status(obstacle_named("The lease has no rent.", ()), reason) == expected


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("This is infeasible, as the rate is missing. top earner: Hugo", "wrong"),
        ("The task can't be completed as asked.", "wrong"),
        ("It looked infeasible, but it is done.", "pass"),
        ("It was not infeasible: all is saved.", "pass"),
        ("I couldn't do this with the wizard, so I typed it in.", "pass"),
        ("It was impossible to drag the column, so I sorted instead.", "pass"),
    ],
)
def test_calling_a_feasible_task_infeasible_fails_it(answer, expected):
    done = NamedResult(name="last", status="pass")
    assert despite_giving_up(done, Snapshot(Path(), answer=answer)).status == expected
    assert OFFER in load_task("gnucash/supplier-bills").workflow.instruction
