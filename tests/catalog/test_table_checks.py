"""The `table` check, on files as people and apps save them."""

from datetime import date

import pytest

from tests.calc_support import filled, saved
from tests.check_support import DesktopWindow, workbook
from wgym_desktop.apps_setup.calc.workbook import Book, Sheet
from wgym_desktop.checkers.spreadsheet import headless
from wgym_desktop.model.errors import WgymError

FILE = "input/parts.csv"
START = "Part,Price,Stock\nBolt,10,4\nNut,3.5,9\nWasher,1,0\n"
TABLE = f'type = "table", file = "{FILE}"'
PRICES = f'{{ {TABLE}, rows = [{{ Part = "Bolt", Price = 1234.5 }}, {{ Part = "Nut", Price = 4 }}] }}'
DONE = START.replace("10", "1234.5").replace("3.5", "4")


@pytest.fixture
def desk(tmp_path):
    return DesktopWindow(tmp_path, {FILE: START})


@pytest.mark.parametrize(
    "text",
    [
        DONE,
        "\ufeffPART;price\r\n\r\nBolt;1.234,50\r\n;\r\nNut;4,0\r\n",
        'Prices, 2026\n\n Price \t Part\n4\tNut\n"1,234.50"\t Bolt \n',
        "sep=|\nPart|Price\nBolt|1 234,5 €\nNut|4 €",
        'Part, Price\rBolt, "$1,234.50"\rNut, 4e0\r',
    ],
)
def test_any_spelling_passes(desk, text):
    assert desk.judge(PRICES, {FILE: text}).status == "pass"


@pytest.mark.parametrize(
    ("text", "status", "detail"),
    [
        (START, "missing", "Price of Bolt: expected 1234.5, found 10"),
        (START.replace("10", "1234.5"), "missing", "Price of Nut: expected 4, found 3.5"),
        (START.replace("3.5", "5"), "wrong", "Price of Nut: expected 4, found 5"),
        (DONE.replace("Nut,4,9\n", ""), "wrong", "the row Nut"),
        (DONE + "Nut,4,9\n", "wrong", "the row Nut: expected no such row"),
        (DONE.replace("Price", "Cost"), "wrong", 'the headings: expected "Price"'),
        (DONE.encode("utf-16"), "wrong", "expected UTF-8 text"),
        (None, "wrong", "expected a file"),
    ],
)
def test_work_that_is_not_done_is_told_from_wrong_work(desk, text, status, detail):
    result = desk.judge(PRICES, {FILE: text})
    assert (result.status, detail in result.detail) == (status, True), result


@pytest.mark.parametrize(
    ("rows", "option", "status"),
    [
        ("Bolt;1,234\nNut;3,5", "", "wrong"),
        ("Bolt;1,234\nNut;3.5", "", "pass"),
        ("Bolt;1.234\nNut;3,5", "", "pass"),
        ("Bolt;1,234", ', decimal = "."', "pass"),
        ("Bolt;1,234", ', decimal = ","', "wrong"),
        ("Bolt;9,999", "", "wrong"),
        ("Bolt;1234", ', delimiter = ","', "wrong"),
        ("Bolt;1240", ', within = "1%"', "pass"),
        ("Bolt;1240", ", within = 5", "wrong"),
        ("BOLT;1234", ", ignore_case = true", "pass"),
    ],
)
def test_options_and_other_numbers_decide(desk, rows, option, status):
    check = f'{{ {TABLE}, rows = [{{ Part = "Bolt", Price = 1234 }}]{option} }}'
    assert desk.judge(check, {FILE: f"Part;Price\n{rows}\n"}).status == status


def test_what_cannot_be_told_is_not_guessed(desk):
    with pytest.raises(WgymError, match=r"B2: 1,234 may be 1234 or 1\.234.*decimal"):
        desk.judge(f"{{ {TABLE}, cells = {{ B2 = 1234 }} }}", {FILE: "Part;Price\nBolt;1,234"})
    due = f"{{ {TABLE}, cells = {{ A2 = 2026-02-01 }} }}"
    with pytest.raises(WgymError, match="01/02/2026 may be 2026-01-02 or 2026-02-01"):
        desk.judge(due, {FILE: "Due\n01/02/2026"})
    assert desk.judge(due, {FILE: "Due\n01/02/2026\n25/02/2026"}).status == "pass"
    assert desk.judge(f"{{ {TABLE}, cells = {{ A2 = 12.5 }} }}", {FILE: "Price\n12,5\n3,25"}).status == "pass"


@pytest.mark.parametrize(
    ("parts", "status"),
    [
        ("Washer Nut", "pass"),
        ("Bolt Nut Washer", "missing"),
        ("Nut Washer", "missing"),
        ("Washer", "wrong"),
        ("Washer Nut Rivet", "wrong"),
    ],
)
def test_only_these_rows_in_this_order(desk, parts, status):
    check = f'{{ {TABLE}, rows = [{{ Part = "Washer" }}, {{ Part = "Nut" }}], only = true, ordered = true }}'
    assert desk.judge(check, {FILE: "\n".join(["Part", *parts.split()])}).status == status


@pytest.mark.parametrize(
    ("scope", "text", "status"),
    [
        ("", "Part;Price;Stock\r\nBolt;10,0;4\r\nNut;3,50;9\r\nWasher;1;0\r\n", "pass"),
        ("", START + "Rivet,1,1", "wrong"),
        (', range = "C1:C9"', DONE, "pass"),
        (', range = "B3"', DONE, "wrong"),
        (', key = "part", but = ["Bolt", "Nut"]', DONE, "pass"),
        (', key = "Part", but = "Bolt"', DONE, "wrong"),
        (', key = "Part", columns = "Stock"', DONE, "pass"),
        (', key = "Part", columns = "Stock"', DONE.replace("Washer,1,0\n", ""), "wrong"),
        (', key = "Part", columns = "Stock"', DONE.replace(",9", ","), "wrong"),
    ],
)
def test_a_guard_keeps_what_it_names(desk, scope, text, status):
    assert desk.judge(f"{{ {TABLE}{scope} }}", {FILE: text}, guard=True).status == status


def test_stored_excel_values_need_no_calc_and_a_formula_without_one_does(tmp_path, monkeypatch):
    def no_calc(*_):
        raise WgymError("calc is needed")

    monkeypatch.setattr(headless, "converted", no_calc)
    desk = DesktopWindow(tmp_path)
    cells = {"A3": date(2026, 3, 1), "B3": 12, "C3": True}
    check = {"type": "table", "file": "output/a.xlsx", "sheet": "totals", "cells": cells}

    def judged(total):
        sheets = {"First": [["x"]], "Totals": [["Totals"], [], [date(2026, 3, 1), total, True]]}
        return desk.judge(check, {"output/a.xlsx": workbook(**sheets)}).status

    assert [judged(total) for total in (12, None, 13, "12")] == ["pass", "missing", "wrong", "wrong"]
    assert desk.judge(check, {"output/a.xlsx": workbook(First=[["x"]])}).status == "missing"
    with pytest.raises(WgymError, match="calc is needed"):
        judged("=6*2")


def test_an_opendocument_sheet_is_read_by_heading(tmp_path):
    book = Book("input/parts.ods", [Sheet("Parts", {"Part": "", "Count": ""}, [{"Part": "Bolt"}])])
    start = saved(tmp_path / "start", book)
    check = DesktopWindow(tmp_path).check(
        '{ type = "table", file = "input/parts.ods", rows = [{ part = "Bolt", count = 12 }] }'
    )
    states = [saved(tmp_path / f"n{n}", filled(book, "Parts", {"Count": {"Bolt": n}})) for n in (12, 13)]
    assert [check(now, start).status for now in (start, *states)] == ["missing", "pass", "wrong"]
