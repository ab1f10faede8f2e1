"""What a report says of runs whose stories are known, in each of its forms."""

import csv
import io
import json
import shutil

import pytest
from click.testing import CliRunner
from PyQt6.QtWidgets import QFileDialog, QToolButton

from tests.pages import chromium, stored, sums
from tests.scored_runs import scored
from tests.window_driver import texts
from wgym_desktop.cli import wgym
from wgym_desktop.evaluation import files, tables
from wgym_desktop.evaluation.report import report_on
from wgym_desktop.model import events
from wgym_desktop.model.errors import InputError

BOOKS = {"domain": "finance", "difficulty": "hard", "skills": ("planning", "memorisation"), "oracle_steps": 2}
MAPS = {"domain": "geography", "difficulty": "easy", "skills": ("planning",), "oracle_steps": 2}
HOSTILE = "=1+1<img src=x onerror=alert(1)>[bold]\x1b[2J"


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("runs")
    scored(folder, "human", "books", "+", **BOOKS)
    scored(folder, "old", "books", "wwq", cost=0.5, **BOOKS)
    scored(folder, "old", "maps", "+x+", cost=1, **MAPS)
    scored(folder, "new", "books", "+w+es", **BOOKS)
    scored(folder, "new", "maps", "++q", **MAPS)
    scored(folder, "new", "maps", "+", more=[events.Note(kind="hint", text="Look left.")], **MAPS)
    return folder


@pytest.fixture(scope="module")
def report(runs):
    return report_on([runs])


def score(report, agent, by="all", group=""):
    [found] = [each for each in report.scores if (each.agent, each.by, each.group) == (agent, by, group)]
    return found


def printed(*arguments):
    done = CliRunner().invoke(wgym, ["report", *map(str, arguments)], catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done.stdout


def test_scores_leave_out_what_is_not_the_agents_own_doing(report):
    assert report.agents == ("old", "new", "human")
    old, new = score(report, "old"), score(report, "new")
    assert (old.average_pass.value, old.pass_at_k.value) == pytest.approx((1 / 3, 0.5))
    assert (new.average_pass.value, new.pass_at_k.value) == pytest.approx((2 / 3, 1))
    assert old.outcomes == {"success": 2, "incorrect": 2, "incomplete": 1, "other": 1}
    assert (old.labels["wrong_result"], old.labels["error_propagation"]) == (2, 3)
    assert (old.steps, old.steps_over_oracle, old.seconds, old.cost, report.spent) == (4, 2, 50, 0.75, 4.5)
    assert [each.left_out for each in report.runs if each.left_out] == ["error", "stopped", "assisted"]
    assert score(report, "human").pass_at_k is None
    assert report.notes == ("human is scored on 1 of the 2 tasks.",)


def test_breakdowns_and_funnels(report):
    rates = {
        (each.by, each.group): each.average_pass.value * 6 for each in report.scores if each.agent == "old"
    }
    assert rates == pytest.approx(
        {("all", ""): 2, ("level", "3"): 2, ("skill", "planning"): 2, ("skill", "memorisation"): 0}
        | {("task", "books"): 0, ("domain", "finance"): 0, ("difficulty", "hard"): 0}
        | {("task", "maps"): 4, ("domain", "geography"): 4, ("difficulty", "easy"): 4}
    )
    funnels = {(each.agent, each.task): [*map(len, each.survivors.values())] for each in report.funnels}
    # Stage d holds in both runs that went wrong in b, but they did not survive to it.
    assert (funnels["old", "books"], funnels["old", "maps"]) == ([3, 0, 0, 0, 0], [3, 3, 2, 2, 2])


def test_the_task_to_debug_is_where_one_cause_costs_most(report):
    lead = report.debug_next[0]
    assert (lead.agent, lead.task, lead.failed) == ("old", "books", 3)
    assert [report.runs[each].cause for each in lead.alike] == ["Wrong result in b, step 2"] * 2


def test_a_difference_pairs_runs_by_task_and_seed(report):
    difference = report.differences[0]
    assert (difference.baseline, difference.agent, difference.pairs) == ("old", "new", 6)
    assert difference.change.value == pytest.approx(1 / 3)
    assert len(difference.gained) == 3
    [lost] = difference.lost
    assert {(report.runs[each].task, report.runs[each].seed) for each in lost} == {("maps", 2)}


def test_an_agent_is_compared_with_itself_across_folders_guides_and_levels(tmp_path):
    for folder, letters in (("before", "wwww"), ("after", "++++")):
        scored(tmp_path / folder, "mine", "books", letters)
    scored(tmp_path / "after", "mine", "books", "+w", guide="text")
    scored(tmp_path / "after", "mine", "books", "+", level=2)
    report = report_on([tmp_path / "before", tmp_path / "after", tmp_path / "after"])
    assert [(each.baseline, each.agent, each.change.value) for each in report.differences] == [
        ("mine · level 3 · before", "mine · level 3 · after", 1),
        ("mine · level 3 · after", "mine · text guide · level 3 · after", -0.5),
        ("mine · level 3 · after", "mine · level 2 · after", 0),
    ]
    assert [lead.agent for lead in report.debug_next] == ["mine · text guide · level 3 · after"]
    assert [row[1].text for row in tables.sections(report)[1].tables[0].rows] == [
        "Better",
        *["Not clear"] * 2,
    ]


def test_level_1_has_no_pairs_with_the_others_and_does_not_keep_them_apart(tmp_path):
    for level in (1, 2, 3):
        scored(tmp_path, "mine", "books", "+", level=level, stage="a" if level == 1 else None)
    report = report_on([tmp_path])
    assert [(each.baseline, each.agent) for each in report.differences] == [
        ("mine · level 2", "mine · level 3")
    ]
    assert [(each.agent, each.group) for each in report.scores if each.by == "level"] == [
        ("mine", level) for level in "123"
    ]


def test_folders_with_other_tasks_are_one_agents(tmp_path):
    scored(tmp_path / "1", "mine", "books", "+")
    scored(tmp_path / "2", "mine", "maps", "w")
    assert score(report_on([tmp_path / "1", tmp_path / "2"]), "mine").average_pass.value == 0.5


def test_damaged_unfinished_zipped_and_edited_runs_are_told_apart(tmp_path):
    whole, torn, damaged = scored(tmp_path / "runs", "mine", "books", "+++")
    scored(tmp_path / "runs", "mine", "books", "w", task_hash="f" * 64)
    (torn / "events.jsonl").write_bytes((torn / "events.jsonl").read_bytes()[:-9])
    (damaged / "run.json").write_text("{")
    report = report_on([tmp_path / "runs"])
    assert [each.standing for each in report.runs] == ["Success", "Unfinished", "Incorrect"]
    assert str(damaged) in report.notes[0]
    assert "The files of books differ" in report.notes[1]
    shutil.make_archive(tmp_path / "sent", "zip", whole)
    assert report_on([tmp_path / "sent.zip"]).runs[0].passed


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"k": 4}, "pass@4 needs 4 scored trials"),
        ({"baseline": "olde"}, "did you mean 'old'"),
        ({"where": ["tsk=books"]}, "did you mean 'task'"),
        ({"where": ["task=book"]}, "did you mean 'books'"),
        ({"where": ["task=books", "domain=geography"]}, "no run has"),
    ],
)
def test_bad_options_are_named(runs, options, message):
    with pytest.raises(InputError, match=message):
        report_on([runs], **options)


def test_the_terminal_leads_from_a_figure_to_the_debugger(runs):
    text = printed(runs, "--full")
    assert text.index("Debug next") < text.index("Did it help?") < text.index("Stage funnels")
    assert f"wgym ui {runs}/001" in text
    listed = printed(runs, "--runs", "--where", "agent=old", "--where", "label=wrong_result")
    assert [line.split()[-1] for line in listed.splitlines() if "wgym ui" in line] == [
        f"{runs}/001",
        f"{runs}/002",
    ]


def test_json_and_csv_hold_the_same_figures(runs, tmp_path):
    data = json.loads(printed(runs, "--json", "--baseline", "new"))
    assert [each["agent"] for each in data["differences"]] == ["old", "human"]
    printed(runs, "--out", tmp_path / "report.csv")
    first = next(csv.DictReader(io.StringIO((tmp_path / "report.csv").read_text())))
    assert (first["agent"], first["by"], first["measure"], first["runs"]) == (
        "old",
        "all",
        "average_pass",
        "6",
    )
    average = data["scores"][0]["average_pass"]
    assert {name: float(first[name]) for name in average} == pytest.approx(average, abs=1e-6)
    assert len(printed(runs, "--runs", "--format", "csv").splitlines()) == 1 + len(data["runs"])


def test_text_stays_text_and_a_cell_of_the_page_lists_its_runs(tmp_path):
    paths = scored(tmp_path / "it's", HOSTILE, HOSTILE, "+wq", domain=HOSTILE)
    report = report_on([tmp_path])
    assert "\x1b" not in (text := printed(tmp_path, "--runs")) and "[bold]" in text
    for table in (files.as_csv(report), files.runs_as_csv(report)):
        fields = {field for row in csv.reader(io.StringIO(table)) for field in row}
        assert f"'{HOSTILE}" in fields and HOSTILE not in fields
    printed(tmp_path, "--out", tmp_path / "report.html")
    with chromium() as browser:
        page = browser.new_page()
        page.goto((tmp_path / "report.html").as_uri())
        assert page.locator("img").count() == 0
        assert page.locator("article").count() == 3
        page.locator("[data-subject$='· Incorrect']").click()
        assert page.locator("article .cause").all_inner_texts() == ["Wrong result in b, step 2"]
        assert page.locator("article code").inner_text() == "wgym ui '{}'".format(
            str(paths[1]).replace("'", "'\"'\"'")
        )


def test_the_window_opens_a_report_and_from_it_the_root_cause(driver, tmp_path):
    for seed, value in enumerate((1240, 1420)):
        stored(tmp_path / f"{seed}", sums(value), id=f"{seed}", seed=seed, agent="mine")
    driver.click(driver.window.library.report)
    dialog = driver.dialog(QFileDialog)
    dialog.fileSelected.emit(str(tmp_path))
    dialog.close()
    [window] = driver.until(lambda: driver.window.reports)
    [cell] = [each for each in window.cells.buttons() if each.accessibleName() == "mine · Incorrect"]
    cell.click()
    assert "Wrong result in b, step 3" in texts(window.run_list)
    [button] = driver.until(
        lambda: [each for each in window.run_list.findChildren(QToolButton) if each.isVisible()]
    )
    driver.click(button)
    assert driver.until(lambda: driver.window.run).folder == tmp_path / "1"
    assert driver.window.inspector.timeline.current == 3
    window.export(tmp_path / "report.json")
    driver.until((tmp_path / "report.json").exists)
    window.close()
    assert json.loads((tmp_path / "report.json").read_text())["scores"][0]["average_pass"]["value"] == 0.5
