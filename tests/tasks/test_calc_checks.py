"""The workbook reader, and the claims on workbooks and exported lists."""

import shutil
from pathlib import Path

import pytest

from tests.calc_support import edited, filled, result, rewrite, saved
from wgym_desktop.apps_setup.calc import claims
from wgym_desktop.apps_setup.calc.workbook import Book, Sheet
from wgym_desktop.checkers.delimited.claims import rows_exported
from wgym_desktop.checkers.spreadsheet import headless, read_workbook
from wgym_desktop.sdk import Claim, Snapshot, Stage, changes, nothing_else_changed, read_facts

SAVED = Snapshot(Path(__file__).parents[1] / "saved/calc")
FILE = "input/parts.ods"
BOOK = Book(FILE, [Sheet("Parts", {"Part": "", "Count": "money"}, [{"Part": "Bolt"}, {"Part": "Nut"}])])
COUNTS = {"Bolt": 12, "Nut": 30}
DONE = filled(BOOK, "Parts", {"Count": COUNTS})
COUNTED = claims.filled(BOOK, "Parts", {"Count": COUNTS}, within=0.005)
TWELVE = 'office:value-type="float" office:value="12"/>'


@pytest.fixture
def start(tmp_path):
    return saved(tmp_path / "start", BOOK)


@pytest.fixture
def now(tmp_path):
    return saved(tmp_path / "now", DONE)


def damage(check, now, start, free=()):
    world = nothing_else_changed([Stage("work", "Do it.", check)], free)
    return [" › ".join(each.path) for each in world.check(now, start).differences]


def test_charts_pivot_tables_rules_and_borders_that_calc_saved():
    [chart] = read_facts(SAVED, "cold-rooms.ods")["Sheets"]["Summary"]["Charts"].values()
    assert (chart["type"], chart["value axis title"]) == ("bar", "Degrees Celsius")
    assert chart["points"]["Bakery"] == pytest.approx(-17.854, abs=0.001)
    items, _, usage, _ = read_facts(SAVED, "stockroom.ods")["Sheets"].values()
    assert items["Conditional formats"] == {
        "<[Reorder point]*0.55": {"columns": ["On hand"], "colour": "#cc0000", "fill": "#ffcccc"}
    }
    assert usage["Pivot tables"]["DataPilot1"]["data"] == ["sum of Quantity"]
    assert usage["Looks"]["Rows"]["SP-221"]["SKU"]["borders"] == ["top", "right", "left"]


@pytest.mark.parametrize(("left", "covers"), [("5.0398in", None), ("3in", ["Maximum", "Mean"])])
def test_what_a_chart_covers_is_a_fact(tmp_path, left, covers):
    rewrite(shutil.copy(SAVED.file("cold-rooms.ods"), tmp_path), 'svg:x="5.0398in"', f'svg:x="{left}"')
    [chart] = read_facts(Snapshot(tmp_path), "cold-rooms.ods")["Sheets"]["Summary"]["Charts"].values()
    assert chart.get("covers") == covers


@pytest.mark.parametrize(
    ("old", "new", "changed"),
    [
        ("Summary.A2:Summary.A6", "Summary.B2:Summary.B6", "other ranges"),
        ("</chart:series>", "<chart:regression-curve/></chart:series>", "other settings"),
    ],
)
def test_a_charts_categories_and_trend_lines_are_facts(tmp_path, old, new, changed):
    rewrite(shutil.copy(SAVED.file("cold-rooms.ods"), tmp_path), old, new, part="Object 1/content.xml")
    before, after = (read_facts(each, "cold-rooms.ods") for each in (SAVED, Snapshot(tmp_path)))
    assert [each.path[-1] for each in changes(before, after)] == [changed]


@pytest.mark.parametrize(
    ("before", "after", "changed"),
    [
        (("=3*4", 12), ("=3*4", 13), []),
        (("=3*4", 12), ("=3*5", 15), ["Rows › Bolt › Count"]),
        (("=3*4", 12), ("=2*6", 12), ["Formulas › Rows › Bolt › Count"]),
        (("=3*4", 12), ("", 12), ["Formulas › Rows › Bolt"]),
    ],
)
def test_a_result_may_change_only_while_its_formula_does_not(tmp_path, before, after, changed):
    states = [saved(tmp_path / name, DONE) for name in ("now", "start")]
    for state, (formula, value) in zip(states, (after, before), strict=True):
        rewrite(state.file(FILE), TWELVE, f'table:formula="{formula}" {TWELVE.replace("12", str(value))}')
    assert damage(None, *states) == [f"Sheets › Parts › {each}" for each in changed]


def test_a_formula_meets_a_plain_goal_in_a_closed_world(now, start):
    rewrite(now.file(FILE), TWELVE, f'table:formula="of:=3*4" {TWELVE}')
    claim = Claim(FILE, {"Sheets": {"Parts": {"Rows": {key: {"Count": n} for key, n in COUNTS.items()}}}})
    assert (claim(now, start).status, damage(claim, now, start)) == ("pass", [])


def test_a_claim_on_new_rows_implies_their_sheet_and_headings(tmp_path, start):
    now = saved(tmp_path / "now", Book(FILE, [*BOOK.sheets, Sheet.of("Tax", {"Kind": ""}, [["VAT"]])]))
    (now.folder / "a.csv").write_text("Kind\nVAT\n")
    rows = {"Rows": {"VAT": {"Kind": "VAT"}}}
    assert damage(Claim(FILE, {"Sheets": {"Tax": rows}}), now, start) == []
    assert damage(Claim("a.csv", rows), now, start, claims.working(BOOK)) == []


@pytest.mark.parametrize(
    ("bolts", "status"),
    [(12.004, "pass"), (12.01, "wrong"), (None, "missing"), ("12", "wrong"), ("#N/A", "wrong")],
)
def test_a_value_must_be_a_number_within_the_tolerance(tmp_path, start, bolts, status):
    now = saved(tmp_path / "now", filled(DONE, "Parts", {"Count": {"Bolt": bolts}}))
    assert COUNTED(now, start).status == status


@pytest.mark.parametrize(("row", "changed"), [({"Note": "y"}, []), ({"Count": 42}, ["42"])])
def test_columns_for_working_may_be_anywhere_but_rows_may_not_be_added(tmp_path, start, row, changed):
    rows = [*(each | {"Note": "x"} for each in reversed(DONE["Parts"].rows)), row]
    now = saved(
        tmp_path / "now", edited(DONE, "Parts", columns={"Note": "", "Part": "", "Count": ""}, rows=rows)
    )
    assert COUNTED(now, start).status == "pass"
    assert damage(COUNTED, now, start, claims.working(BOOK)) == [
        f"Sheets › Parts › Rows › {n}" for n in changed
    ]


MONEY = 'style:data-style-name="money-digits"/>'


@pytest.mark.parametrize(
    ("old", "new", "status"),
    [
        ("1.25in", "0.5in", "pass"),
        ("1.25in", "0.2in", "wrong"),
        ('fo:background-color="#000000"', "", "wrong"),
        ('fo:font-weight="bold"', 'fo:font-size="2pt"', "wrong"),
        ('fo:font-weight="bold"', 'fo:font-size="20pt"', "pass"),
        (MONEY, MONEY.replace("money", "percent"), "wrong"),
        (MONEY, MONEY.replace("money", "tenths"), "pass"),
    ],
)
def test_any_formatting_will_do_that_leaves_the_data_readable(now, start, old, new, status):
    rewrite(now.file(FILE), old, new)
    assert damage(COUNTED, now, start, claims.working(BOOK)) == []
    assert claims.legible(BOOK).check(now, start).status == status


@pytest.mark.parametrize(
    ("kind", "value", "shown_as", "status"),
    [
        ("money", 12.25, "currency, 2 decimals", "pass"),
        ("money", 12, "currency, 0 decimals", "pass"),
        ("money", 12.25, "currency, 0 decimals", "wrong"),
        ("money", 47777.64, "scientific, 2 decimals", "wrong"),
        ("hundredths", 12.25, "currency, 2 decimals", "wrong"),
        ("percent", 0.045, "percent, 1 decimals", "pass"),
        ("percent", 0.045, "percent, 0 decimals", "wrong"),
        ("percent", 0.16596, "2 decimals", "wrong"),
        ("percent", 0.16596, "3 decimals", "pass"),
        ("percent", 0.12663, "3 decimals", "wrong"),
        ("percent", 0.12663, "4 decimals", "pass"),
        ("percent", 0.12665, "percent, 2 decimals", "pass"),
        ("money", 47777.125, "2 decimals", "pass"),
    ],
)
def test_a_number_format_may_not_mislead(now, start, kind, value, shown_as, status):
    looks = {"Rows": {"Bolt": {"Count": {"number": shown_as}}}}
    facts = {FILE: {"Sheets": {"Parts": {"Rows": {"Bolt": {"Count": value}}, "Looks": looks}}}}
    guard = claims.legible(Book(FILE, [Sheet("Parts", {"Part": "", "Count": kind}, [])]))
    assert (
        guard.check(Snapshot(now.folder, facts=facts), Snapshot(start.folder, facts={FILE: {}})).status
        == status
    )


def test_repeated_cells_are_expanded_and_a_sheets_empty_million_rows_are_not(now):
    blank = '<table:table-cell table:number-columns-repeated="16384"/>'
    rows = f'<table:table-row table:number-rows-repeated="1048000">{blank}</table:table-row>'
    rewrite(now.file(FILE), TWELVE, f'table:number-columns-repeated="2" {TWELVE}')
    rewrite(now.file(FILE), "</table:table>", f"{rows}</table:table>")
    assert list(read_facts(now, FILE)["Sheets"]["Parts"]["Rows"]["Bolt"].values()) == ["Bolt", 12, 12]


@pytest.mark.parametrize(("stored", "conversions"), [(TWELVE, 0), ("/>", 1)])
def test_only_a_formula_with_no_stored_result_is_recalculated(now, monkeypatch, stored, conversions):
    answers = [now.file(FILE).read_bytes()]
    monkeypatch.setattr(headless, "converted", lambda *_: answers.pop())
    rewrite(now.file(FILE), TWELVE, f'table:formula="of:=3*4" {stored}')
    assert read_workbook(now, FILE)["Parts"].rows[2] == ["Bolt", 12]
    assert len(answers) == 1 - conversions


@pytest.mark.parametrize("keep", [0, 900])
def test_a_broken_workbook_is_wrong(now, start, keep):
    now.file(FILE).write_bytes(now.file(FILE).read_bytes()[:keep])
    assert result(COUNTED, now, start).status == "wrong"


@pytest.mark.parametrize(
    ("text", "status"),
    [
        (b"Part;Count\nBolt;12\nNut;30\n", "pass"),
        (b'\xef\xbb\xbf"Count";"Note";"part"\r\n30.00;"a;b";"Nut"\r\n12;;Bolt\r\n;;\r\n', "pass"),
        (b"Part;Count\nBolt;12\n", "missing"),
        (b"Part,Count\nBolt,12\nNut,30\n", "wrong"),
        (b"Parts\nPart;Count\nBolt;12\nNut;30\n", "wrong"),
        (b"Part;Count\nBolt;12\nNut;31\n", "wrong"),
        (b"Part;Count\nBolt;12\nNut;30\nNut;30\n", "wrong"),
        (b"Part;Count\nBolt;12\nNut;30\nWasher;0\n", "wrong"),
        (b"Part;Count\nBolt;12\nNut;30\n;42\n", "wrong"),
        ("Part;Count\nBolt;12\nNut;30\n".encode("utf-16"), "wrong"),
        (b"", "wrong"),
    ],
)
def test_an_export_has_exactly_the_rows_in_any_spelling(start, text, status):
    now = Snapshot(shutil.copytree(start.folder, start.folder.with_name("now")))
    (now.folder / "parts.csv").write_bytes(text)
    check = rows_exported(
        "parts.csv", "Part", {key: {"Count": n} for key, n in COUNTS.items()}, delimiter=";"
    )
    assert result(check, now, start).status == status
    assert status != "pass" or damage(check, now, start) == []
