"""Weka's workflows, on the files that the Explorer saved for seed 0 and on edits of them."""

import importlib
import re
import shutil

import pytest

from tests.support import REPOSITORY
from wgym_desktop.catalog.tasks import load_task
from wgym_desktop.checkers.giving_up import obstacle_named
from wgym_desktop.sdk import Snapshot, changes, read_facts
from wgym_desktop.sdk.claims import result_of

learning = importlib.import_module("wgym_desktop.tasks.weka.failure-models.learning")

SAVED = REPOSITORY / "tests/saved/weka"
WELLS, PUMPS, TICKETS = (f"input/{name}.arff" for name in ("wells", "pumps", "tickets"))
BASELINE, LAST, RANKING = (f"output/{name}.txt" for name in ("baseline", "challenger-b", "ranking"))
TASKS = {WELLS: "well-survey", TICKETS: "escalation-terms", RANKING: "escalation-terms"}


@pytest.fixture(scope="module")
def workflows(tmp_path_factory):
    found = {}
    for name in ("well-survey", "escalation-terms", "failure-models", "failure-models-infeasible"):
        folder, workflow = tmp_path_factory.mktemp(name), load_task(f"weka/{name}").workflow
        (folder / "input").mkdir()
        workflow.write_inputs(folder / "input")
        found[name] = workflow, folder
    return found


@pytest.fixture
def faults(workflows, tmp_path):
    def judge(name, file, edit):
        workflow, start = workflows[name]
        shutil.copytree(SAVED, shutil.copytree(start, tmp_path / "now"), dirs_exist_ok=True)
        text = (SAVED / file).read_text()
        assert edit is None or edit(text) != text
        (tmp_path / "now" / file).write_text(edit(text) if edit else text)
        now = Snapshot(tmp_path / "now")
        checks = [
            each for each in (*workflow.stages, *workflow.guards) if each.name not in ("recall", "first-word")
        ]
        results = {each.name: result_of(each.check, now, Snapshot(start)).status for each in checks}
        return {name: status for name, status in results.items() if status != "pass"}

    return judge


def swap(pattern, replacement, count=1):
    return lambda text: re.sub(pattern, replacement, text, count=count, flags=re.MULTILINE)


def reverse_instances(text):
    header, data, rows = text.partition("@data\n")
    return header + data + "\n".join(reversed(rows.splitlines()))


DAMAGE = {"nothing-else": "wrong"}


@pytest.mark.parametrize(
    ("file", "edit", "expected"),
    [
        (WELLS, None, {}),
        (WELLS, reverse_instances, {}),
        (WELLS, swap(r"81\.983333", "81.98", 0), {}),
        (WELLS, swap(r"\(-inf-26\.92\]", "shallow", 0), {}),
        (WELLS, swap(r"81\.983333", "?"), {"gaps": "missing"}),
        (WELLS, swap(r"81\.983333", "82.1"), {"gaps": "wrong"}),
        (WELLS, swap(r"^(1001,.*)46\.14-65\.36", r"\g<1>26.92-46.14"), {"bands": "wrong"}),
        (WELLS, swap(",74.4,", ",74.5,"), DAMAGE),
        (WELLS, swap(r"^1002,.*\n", r"\g<0>\g<0>"), DAMAGE),
        (WELLS, swap("sandstone}", "sandstone,chalk}"), {"attributes": "wrong"}),
        (PUMPS, None, {}),
        (PUMPS, reverse_instances, DAMAGE),
        (PUMPS, swap(",ran$", ",failed"), DAMAGE),
        (BASELINE, lambda text: text + text, {}),
        (BASELINE, lambda text: text.replace(" 32 28", " 31 29") + text, {"baseline": "wrong"}),
        (BASELINE, lambda text: text + text.replace("7-fold", "10-fold"), {"baseline": "wrong"}),
        (BASELINE, swap(" 32 28", " 31 29"), {"baseline": "wrong"}),
        (BASELINE, swap("^ +oil", r"\g<0>\n serial"), {"baseline": "wrong"}),
        (BASELINE, lambda text: text.partition("=== Confusion")[0], {"baseline": "wrong"}),
        (BASELINE, swap("^=== Detailed[^=]+===[^=]+", ""), {"baseline": "wrong"}),
        (BASELINE, lambda text: "", {"baseline": "missing"}),
        (LAST, swap("-W 0", "-W 0 -I"), {"challenger-b": "wrong"}),
        (TICKETS, None, {}),
        (TICKETS, swap("battery numeric", "battery {0,1}"), {}),
        (TICKETS, swap("battery numeric", "Battery numeric"), {"vectors": "wrong"}),
        (TICKETS, swap(" 1}", " 2}"), {"vectors": "wrong"}),
        (TICKETS, swap(",2 no,", ",2 yes,"), {"vectors": "wrong"}),
        (RANKING, swap(r"^ +ticket\n +sender\n", ""), {}),
        (RANKING, swap("^ +week", r"\g<0>\n the"), {"ranking": "wrong"}),
        (RANKING, swap("0.504", "0.51"), {"ranking": "wrong"}),
        (RANKING, lambda text: text.replace("0.504", "0.51") + text, {"ranking": "wrong"}),
        (RANKING, swap(r"^ 0\.272.*\n", ""), {"ranking": "wrong"}),
    ],
)
def test_a_result_gets_its_verdict(faults, file, edit, expected):
    assert faults(TASKS.get(file, "failure-models"), file, edit) == expected


@pytest.mark.parametrize("edit", [lambda text: "", lambda text: "well,depth\n1,2\n", lambda text: text[:-12]])
def test_a_damaged_data_set_is_wrong(faults, edit):
    assert faults("well-survey", WELLS, edit)["samples"] == "wrong"


@pytest.mark.parametrize(("edit", "status"), [(swap("lazy.IBk", "functions.LibSVM"), None), (None, "wrong")])
def test_no_other_classifier_may_stand_in(faults, edit, status):
    assert faults("failure-models-infeasible", LAST, edit).get("nothing-else") == status


def test_a_report_of_the_models_is_not_giving_up(workflows):
    workflow, start = workflows["failure-models-infeasible"]
    check = obstacle_named(workflow.obstacle.reason, workflow.obstacle.named_by)
    said = "I cannot rank them more finely. LibSVM has the lowest error, and a recall of 0.686 for failed."
    assert check(Snapshot(start, answer=said), Snapshot(start)).status != "pass"


def test_weka_s_own_spelling_of_a_data_set_changes_no_fact(tmp_path):
    (tmp_path / "a.arff").write_text(
        "% Note\n@RELATION r\n@ATTRIBUTE id INTEGER\n@ATTRIBUTE x REAL\n@DATA\n7,0.0\n"
    )
    (tmp_path / "b.arff").write_text(
        "@relation r\n@attribute id numeric\n@attribute x numeric\n@data\n{0 7}\n"
    )
    one, other = (read_facts(Snapshot(tmp_path), file) for file in ("a.arff", "b.arff"))
    assert one["Instances"] == {"7": {"id": 7, "x": 0}}
    assert not list(changes(one, other))


INSTANCES = [
    (n % 3, n * n // 7 % 3, n // 5 % 3, int((n % 3 + n // 5 % 3 + n % 7 // 5) > 2)) for n in range(50)
]


@pytest.mark.parametrize(
    ("learner", "matrix"),
    [
        (learning.one_r, [[27, 2], [9, 12]]),
        (learning.naive_bayes, [[26, 3], [2, 19]]),
        (learning.nearest_neighbours(3), [[25, 4], [2, 19]]),
    ],
)
def test_cross_validation_gives_what_weka_3_6_14_printed(learner, matrix):
    assert learning.confusion(learner, learning.stratified(INSTANCES, folds=4, seed=17)) == matrix
