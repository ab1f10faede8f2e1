"""HomeBank's reader and claims, on the books that the real app saved after two oracles, on seed 0."""

import functools
from pathlib import Path

import pytest
from lxml import etree

from wgym_desktop.catalog.tasks import load_task
from wgym_desktop.sdk import Snapshot, read_facts
from wgym_desktop.sdk.claims import result_of

BOOK, SAVED = "input/ledger.xhb", Path(__file__).parents[1] / "saved/homebank"
PARKING, STAY, POLICY = "asg[@name='NORTHGATE PARKING']", "ope[@tags]", "fav[@limit]"


@pytest.fixture(scope="module")
def started(tmp_path_factory):
    @functools.cache
    def start(task):
        folder, workflow = tmp_path_factory.mktemp(task), load_task(f"homebank/{task}", 0).workflow
        (folder / "input").mkdir()
        workflow.write_inputs(folder / "input")
        return workflow, Snapshot(folder)

    return start


def saved(folder, task, path=None, edit=None):
    """`edit` has attributes for the element at `path`, or for a copy of it if `copy` is among them."""
    root = etree.parse(SAVED / f"{task}.xhb").getroot()
    if path:
        element = root.find(path)
        if edit is None:
            root.remove(element)
        elif "copy" in edit:
            root.append(element := etree.fromstring(etree.tostring(element)))
        element.attrib.update({name: str(value) for name, value in (edit or {}).items() if name != "copy"})
    (folder / "input").mkdir()
    (folder / BOOK).write_bytes(etree.tostring(root))
    return Snapshot(folder, changed=frozenset([BOOK]))


def failures(workflow, now, start):
    parts = (each for each in (*workflow.stages, *workflow.guards) if each.name != "overspend")
    statuses = {each.name: result_of(each.check, now, start).status for each in parts}
    return {name: status for name, status in statuses.items() if status != "pass"}


def copy(**attributes):
    return {"copy": True} | attributes


def test_things_go_by_their_names(tmp_path):
    facts = read_facts(saved(tmp_path, "budget-review"), BOOK)
    assert facts["Schedules"]["Keystone Mutual"] == {
        "amount": -447.81,
        "account": "Checking",
        "payee": "Keystone Mutual",
        "category": "Insurance",
        "next date": "2025-05-06",
        "every": "3 months",
        "payments left": 4,
    }
    assert facts["Categories"]["Travel:Lodging"]["budget"] == [0, 0, -450, 0, 0, 0, 0, 0, -600, 0, 0, 0]
    assert facts["Transactions"]["2025-03-10 -498.57 in Checking"]["other account"] == "Company Card"


DAMAGE = {"nothing-else": "wrong"}


@pytest.mark.parametrize(
    ("path", "edit", "failed"),
    [
        (PARKING, {"name": "northgate park", "notes": "New"}, {}),
        (PARKING, {"name": r"^NORTHGATE P\w+ \d+$", "flags": 6 + 256}, {}),
        (PARKING, {"name": "PARKING", "flags": 512 + 1024}, {}),
        (PARKING, {"name": "NORTHGATE"}, {"rules": "wrong"}),
        (PARKING, {"name": "northgate parking", "flags": 7}, {"rules": "missing"} | DAMAGE),
        (PARKING, {"name": "NORTHGATE PARKING 2961"}, {"rules": "missing"}),
        (PARKING, {"name": "PARKING(", "flags": 6 + 256}, {"rules": "missing"} | DAMAGE),
        (PARKING, {"flags": 2}, {"rules": "missing"}),
        (PARKING, {"flags": 6 + 128}, {"rules": "missing"} | DAMAGE),
        (PARKING, {"flags": 6 + 16, "tags": "trip"}, DAMAGE),
        (PARKING, copy(name="PARKING", key=9, pos=9, category=16), {"rules": "wrong"}),
        (PARKING, copy(name="SQ *", key=9, pos=9, payee=5, category=17), DAMAGE),
        ("asg", None, DAMAGE),
        (STAY, {"wording": "Hotel", "st": 2, "paymode": 1, "tags": "TRIP-162", "smem": "Food||Room"}, {}),
        (STAY, copy(st=4), {}),
        (STAY, copy(), {"import": "wrong"}),
        (STAY, None, {"import": "missing", "hotel-bill": "missing"}),
        (STAY, {"st": 4}, {"import": "wrong"}),
        (STAY, {"account": 1}, {"import": "wrong", "hotel-bill": "missing"}),
        (STAY, {"tags": ""}, {"hotel-bill": "missing"}),
        (STAY, {"scat": "8||9"}, {"hotel-bill": "wrong"}),
        (STAY, {"scat": "8||8"}, {"hotel-bill": "wrong"}),
        ("ope[@wording='Toner, from the receipt']", {"st": 4}, DAMAGE),
        ("account", {"flags": 64}, DAMAGE),
        ("cur", {"frac": 3}, DAMAGE),
        ("pay", {"unforeseen": "x"}, DAMAGE),
    ],
)
def test_a_month_of_card_spending(started, tmp_path, path, edit, failed):
    workflow, start = started("card-import")
    assert failures(workflow, saved(tmp_path, "card-import", path, edit), start) == failed


def test_a_split_is_judged_by_each_categorys_share(started, tmp_path):
    workflow, start = started("card-import")
    meals, lodging = etree.parse(SAVED / "card-import.xhb").find(STAY).get("samt").split("||")
    lines = {"scat": "8||9||8", "samt": f"{float(lodging) + 30.1}||{meals}||-30.1", "smem": "||||Tax"}
    assert failures(workflow, saved(tmp_path, "card-import", STAY, lines), start) == {}


@pytest.mark.parametrize(
    ("path", "edit", "failed"),
    [
        (POLICY, {"wording": "Liability", "weekend": 2, "tags": "insurance"}, {}),
        (POLICY, {"flags": 4}, {"insurance": "missing"}),
        (POLICY, {"flags": 128}, {"insurance": "missing"}),
        (POLICY, {"unit": 1}, {"insurance": "wrong"}),
        (POLICY, {"amount": 447.81}, {"insurance": "wrong"}),
        (POLICY, {"payee": 4}, {"insurance": "wrong"}),
        (POLICY, copy(key=9), DAMAGE),
        ("cat[@name='Fuel']", {"flags": 13, "b0": -7} | {f"b{month}": -145 for month in range(1, 13)}, {}),
        ("cat[@name='Fuel']", {"b0": 145}, {"budgets": "wrong"}),
        ("cat[@name='Vehicle']", {"b0": -145}, DAMAGE),
        ("ope[@wording='Phone, paid online']", {"wording": "Phone plan"}, DAMAGE),
        ("ope[@wording='Rent']", copy(date=739372), {"overdue": "wrong"}),
        ("fav[@wording='Rent']", {"wording": "1728.45"}, DAMAGE),
        ("properties", {"auto_nbdays": 30}, DAMAGE),
    ],
)
def test_a_review_of_the_budget(started, tmp_path, path, edit, failed):
    workflow, start = started("budget-review")
    assert failures(workflow, saved(tmp_path, "budget-review", path, edit), start) == failed


@pytest.mark.parametrize(
    "text",
    [
        "<homebank><ope",
        "<svg/>",
        '<homebank><ope date="0"/></homebank>',
        '<homebank><ope date="739000" st="9"/></homebank>',
        '<homebank><ope date="739000" scat="1||2" samt="3"/></homebank>',
        '<homebank><cat key="1" parent="1"/></homebank>',
    ],
)
def test_a_corrupt_book_is_wrong(started, tmp_path, text):
    (workflow, start), now = started("card-import"), saved(tmp_path, "card-import")
    now.file(BOOK).write_text(text)
    assert list(failures(workflow, now, start).values()) == ["wrong"] * 5
