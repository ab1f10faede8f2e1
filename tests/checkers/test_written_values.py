"""Numbers within a text, and dates as apps write them."""

from pathlib import Path

import pytest

from tests.check_support import DesktopWindow
from wgym_desktop.catalog.tasks import load_task

DUE_DATE = Path(__file__).parents[1] / "own_tasks/own-task-due-date"


@pytest.mark.parametrize(
    ("part", "has", "lacks"),
    [
        ("Total: 12", ["Total: 12.", "Total: 12.00 EUR", "Total: 12, net", "Total: 1200\nTotal: 12"],
         ["Total: 1200", "Total: 12.5", "Total: 12,000", "Total: 12,50", "Total: 12e3"]),
        ("12 kg", ["A-12 kg", "$12 kg", "- 12 kg"], ["112 kg", "0.12 kg", "-12 kg"]),
        ("12.5", ["12.50"], ["12.55", "12.5.1"]),
        ("Bolt,12", ["Bolt,12,500"], ["Bolt,120,5"]),
        ("2", ["1,2,3"], ["1,20,3"]),
        ("Bolt", ["Bolts"], ["bolt"]),
    ],
)  # fmt: skip
def test_a_text_is_not_found_in_part_of_a_number(tmp_path, part, has, lacks):
    desk = DesktopWindow(tmp_path)
    for field, passing in (("contains", has), ("lacks", lacks)):
        check = {"type": "text", "file": "a.txt", field: part}
        assert [
            text for text in has + lacks if desk.judge(check, {"a.txt": text}).status == "pass"
        ] == passing


@pytest.mark.parametrize(
    "written",
    ["03/01/26", "1-Mar-26", "Mar 1, 26", "01.03.26", "03/01/26 12:00 AM", "1-Mar-2026 00:00",
     "March 1st, 2026", "Sunday, March 1, 2026", "2026-03-01 00:00:00", "2026-03-01T00:00:00.000Z"],
)  # fmt: skip
def test_a_date_is_read_as_apps_write_it(tmp_path, written):
    desk, files = DesktopWindow(tmp_path), {"a.csv": f'Part,Due\nBolt,"{written}"\n'}
    checks = (
        f"{{ type = 'table', file = 'a.csv', cells = {{ B2 = {day} }} }}"
        for day in ("2026-03-01", "'2026-03-01'", "2026-01-03", "2026-03-01T12:00:00")
    )
    assert [desk.judge(check, files).status for check in checks] == ["pass", "pass", "wrong", "wrong"]


def test_the_date_that_calc_exported_passes(tmp_path):
    """tests/catalog/proof_own_tasks.py plays the script that saved it."""
    [stage], desk = load_task(str(DUE_DATE)).workflow.stages, DesktopWindow(tmp_path)
    now = desk.state({"output/orders.csv": (DUE_DATE / "saved/orders.csv").read_bytes()})
    assert stage.check(now, desk.start).status == "pass"
