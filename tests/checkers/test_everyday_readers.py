"""The facts of everyday formats: what changes them, and what does not."""

import io
from pathlib import Path

import pytest
from PIL import Image, ImageDraw

from tests.calc_support import rewrite
from tests.check_support import DesktopWindow, picture
from wgym_desktop.checkers.image_file import read_picture
from wgym_desktop.model.facts import path_text
from wgym_desktop.sdk import changes, nothing_else_changed, read_facts, shown

SAVED = Path(__file__).parents[1] / "saved/everyday"
"""Calc and DB Browser saved those with a second word in their name."""
PARTS = "Part,Price,Due\nBolt,12.50,2026-03-14\nNut,3,\nNut,4,\nAxle,7,\n"


def damage(tmp_path, name, before, after):
    desk = DesktopWindow(tmp_path, {f"input/{name}": before})
    result = nothing_else_changed([]).check(desk.state({f"input/{name}": after}), desk.start)
    return [path_text(each.path) for each in result.differences]


def test_a_row_is_named_by_its_key(tmp_path):
    facts = read_facts(DesktopWindow(tmp_path, {"parts.csv": PARTS}).start, "parts.csv")
    assert facts["Rows"]["Bolt"] == {"Part": "Bolt", "Price": 12.5, "Due": "2026-03-14"}
    assert facts["order of rows"] == ["Bolt", "Nut, 3", "Nut, 4", "Axle"]


@pytest.mark.parametrize(
    ("name", "before", "after", "changed"),
    [
        ("a.csv", PARTS, PARTS.replace("12.50", '"12.5"').replace("\n", "\r\n"), []),
        ("a.csv", PARTS, PARTS.replace("12.50", "12"), ["Rows › Bolt › Price"]),
        ("a.csv", PARTS, PARTS.replace("Bolt", "Cog,1,\nBolt"), ["Rows › Cog"]),
        ("a.csv", PARTS, PARTS.replace("Axle,7,\n", "").replace("Bolt", "Axle,7,\nBolt"), ["order of rows"]),
        ("a.csv", PARTS, PARTS.replace(",", ";"), ["separator"]),
        ("a.txt", "a\nb\n", "\ufeffa \r\n\r\nb", []),
        ("a.txt", "a\nb\n", "c\na\nb\n", ["Lines › c"]),
        ("a.txt", "a\nb\n", "b\na\n", ["order of lines"]),
        ("a.png", picture(), picture(("#fffffe", (0, 0, 1, 1))), ["Areas › top left"]),
        ("a.jpg", picture(kind="JPEG"), picture(("#fefefe", (0, 0, 40, 20)), kind="JPEG"), []),
    ],
    ids=lambda each: each if isinstance(each, str) and each.startswith("a.") else "",
)
def test_what_changes_a_fact(tmp_path, name, before, after, changed):
    assert damage(tmp_path, name, before, after) == changed


def photo(words="", **options):
    image = Image.linear_gradient("L").resize((1600, 1200)).convert("RGB")
    ImageDraw.Draw(image).text((20, 1100), words, "black", font_size=10)
    image.save(saved := io.BytesIO(), "JPEG", **{"dpi": (300, 300)} | options)
    return saved.getvalue()


@pytest.mark.parametrize(
    ("edit", "changed"),
    [({"quality": 40}, []), ({"words": "DRAFT"}, ["Areas › bottom left"]), ({"dpi": (72, 72)}, ["dpi"])],
)
def test_a_large_jpeg_may_be_saved_again_but_not_marked_or_resized_for_print(tmp_path, edit, changed):
    assert damage(tmp_path, "a.jpg", photo(), photo(**edit)) == changed


@pytest.mark.parametrize(("quality", "is_coarse"), [(90, False), (30, False), (25, True), (5, True)])
def test_a_jpeg_of_low_quality_is_coarse(tmp_path, quality, is_coarse):
    assert (
        read_picture(DesktopWindow(tmp_path, {"a.jpg": photo(quality=quality)}).start, "a.jpg").coarse
        == is_coarse
    )


def test_a_new_picture_is_one_change_that_is_shown_whole(tmp_path):
    [new] = changes(None, read_facts(DesktopWindow(tmp_path, {"a.png": picture()}).start, "a.png"))
    assert shown(new.after).startswith('format "png", size [40, 20], Areas (top left "#ffffff, digest ')
    assert shown(new.after).endswith('")')


@pytest.mark.parametrize("suffix", ["ods", "xlsx"])
def test_a_workbook_that_calc_saved(tmp_path, suffix):
    made, saved, edited = ((SAVED / f"parts{end}.{suffix}").read_bytes() for end in ("", "-saved", "-edited"))
    name = f"a.{suffix}"
    desk = DesktopWindow(tmp_path / "read", {name: made})
    facts = read_facts(desk.state({name: saved}), name)
    assert damage(tmp_path / "saved", name, made, saved) == []
    parts, rates, old = facts["Sheets"].values()
    total, formula = (each["Rows"]["Total"]["Value"] for each in (parts, parts["Formulas"]))
    assert (total, formula) == (283.2, "=SUM([Value of the first row to Value of the row above])")
    assert [rule["fill"] for rule in parts["Conditional formats"].values()] == ["#ffc7ce"]
    assert [rule["columns"] for rule in parts["Validation"].values()] == [["Count"]]
    assert (parts["Hidden rows"], parts["Hidden columns"]) == ({"Pin": True}, {"Code": True})
    assert (rates["Filters"], old["hidden"], parts["Charts"]["untitled"]["type"]) == (
        {"Kind": ["= VAT"]},
        True,
        "bar",
    )
    assert {each.removeprefix("Sheets › Parts › ") for each in damage(tmp_path, name, saved, edited)} == {
        "Rows › Nut › Price",
        "Rows › Nut › Count",
        "Formulas › Rows › Washer" + " › Value" * (suffix == "ods"),  # There, a truth value is one too.
        "Rows › Cog",
        "Looks › Rows › Bolt › Part",
    }


CHART, DRAWING = "xl/charts/chart1.xml", "xl/drawings/drawing1.xml"
TREND = '<c:trendline><c:trendlineType val="linear"/></c:trendline>'
CATEGORIES = "<c:cat><c:strRef><c:f>Parts!$A$3:$A$7</c:f></c:strRef></c:cat>"


@pytest.mark.parametrize(
    ("part", "old", "new", "changed"),
    [
        (CHART, '"clustered"', '"percentStacked"', "in percent"),
        (CHART, '"col"', '"bar"', "variant"),
        (CHART, '<c:delete val="0"/>', '<c:delete val="1"/>', "unlabelled"),
        (CHART, '"33110350"/><c:scaling>', '"33110350"/><c:scaling><c:min val="0"/>', "value axis"),
        (CHART, '<c:showVal val="0"/>', '<c:showVal val="1"/>', "series with data labels"),
        (CHART, "<c:val>", f"{CATEGORIES}<c:val>", "other ranges"),
        (CHART, "<c:val>", f"{TREND}<c:val>", "other settings"),
        (CHART, "minMax", "maxMin", "other settings"),
        (CHART, "D9D9D9", "FF0000", None),
        (DRAWING, "<xdr:col>16<", "<xdr:col>9<", "tiny"),
        (
            DRAWING,
            ">9</xdr:col><xdr:colOff>0</xdr:colOff><xdr:row>11<",
            ">0</xdr:col><xdr:colOff>0</xdr:colOff><xdr:row>0<",
            "covers",
        ),
    ],
)
def test_what_changes_a_chart_in_excel(tmp_path, part, old, new, changed):
    (book := tmp_path / "a.xlsx").write_bytes(before := (SAVED / "parts-saved.xlsx").read_bytes())
    rewrite(book, old, new, part)
    found = damage(tmp_path, "a.xlsx", before, book.read_bytes())
    assert found == [f"Sheets › Parts › Charts › untitled › {changed}"] * bool(changed)


def test_a_table_that_db_browser_rebuilt_differs_only_in_what_was_edited(tmp_path):
    files = ((SAVED / name).read_bytes() for name in ("shop.db", "shop-modified.db"))
    assert damage(tmp_path, "a.db", *files) == ["Tables › item › Columns › price › not null"]
