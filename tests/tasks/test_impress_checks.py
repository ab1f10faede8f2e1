"""Verdicts on edited decks. No app is needed."""

import io
import zipfile
from dataclasses import replace

import pytest

from wgym_desktop.catalog.tasks import load_task
from wgym_desktop.checkers.office_document.markup import Markup
from wgym_desktop.checkers.reading import parsed_xml
from wgym_desktop.sdk import Snapshot, read_facts

FILES = {"board-deck": "input/board.odp", "lecture-deck": "input/lecture.odp"}
TITLE, BAR = 'presentation:class="title"', 'draw:name="Europe bar"'
TITLE_BOX = 'svg:y="0.15in" svg:width="10in" svg:height="0.9in"'


def edited(name, seed, old, new, folder):
    """The workflow, and the deck now and at the start. Given their facts, a check does not save it afresh."""
    workflow, file = load_task(f"impress/{name}", seed).workflow, FILES[name]
    now, start = folder / "now", folder / "start"
    for each in (now, start):
        (each / "input").mkdir(parents=True)
    workflow.write_inputs(start / "input")
    with zipfile.ZipFile(start / file) as source, zipfile.ZipFile(now / file, "w") as target:
        assert old.encode() in source.read("content.xml")
        for part in source.namelist():
            content = source.read(part)
            is_edited = part == "content.xml"
            target.writestr(part, content.replace(old.encode(), new.encode(), 1) if is_edited else content)
    return workflow, *(
        replace(Snapshot(each), facts={file: read_facts(Snapshot(each), file)}, changed=(file,))
        for each in (now, start)
    )


@pytest.mark.parametrize(
    ("name", "old", "new", "damaged"),
    [
        ("board-deck", BAR, f'{BAR} draw:opacity="0%"', [("Europe bar", "other formatting")]),
        ("lecture-deck", TITLE, f'{TITLE} draw:shadow-opacity="50%"', [("title", "other formatting")]),
        ("lecture-deck", 'svg:height="0.9in"', 'svg:height="4in"', [("title", "height")]),
        ("lecture-deck", 'svg:height="0.9in"', 'svg:height="0.5in"', []),
        ("lecture-deck", TITLE_BOX, 'svg:y="0.33in" svg:width="10in" svg:height="0.54in"', []),
        ("lecture-deck", 'svg:y="0.15in"', 'svg:y="0.33in"', [("title", "y")]),
        ("lecture-deck", 'svg:y="1.5in"', 'svg:y="1.25in"', [("outline", "y")]),
        ("lecture-deck", TITLE, f'{TITLE} fo:min-height="1cm" presentation:user-transformed="true"', []),
    ],
)
def test_a_shape_keeps_its_look_but_may_shrink_about_its_text(name, old, new, damaged, tmp_path):
    workflow, now, start = edited(name, 0, old, new, tmp_path)
    assert [each.path[-2:] for each in workflow.guards[0].check(now, start).differences] == damaged


@pytest.mark.parametrize(
    ("region", "is_right"), [("Americas", True), ("The Americas", True), ("Europe", False)]
)
def test_the_americas_may_take_their_article(region, is_right, tmp_path):
    workflow, now, start = edited("board-deck", 6, "", "", tmp_path)
    now.facts[FILES["board-deck"]]["Slides"]["Britain grew fastest"]["title"]["text"] = (
        f"{region} grew fastest"
    )
    unmet = [each.path[-1] for each in workflow.stages[-1].check(now, start).differences]
    assert unmet == ["text"] * (not is_right) + ["width"] * 3


def test_a_transparent_fill_is_told_from_the_opacity_of_text():
    """Impress saves its default style with a text opacity of 0%."""
    parent = '<style:style style:name="standard"><style:text-properties loext:opacity="0%"/></style:style>'

    def look(own):
        root = parsed_xml(
            f"""<o xmlns:style="s" xmlns:loext="l" xmlns:draw="d"><styles>{parent}</styles><automatic-styles>
            <style:style style:name="bar" style:parent-style-name="standard">
            <style:graphic-properties {own}/></style:style>
            </automatic-styles><rect style-name="bar"/></o>""".encode()
        )
        return Markup(zipfile.ZipFile(io.BytesIO(), "w"), root, root).look(root[-1])

    assert look('draw:opacity="0%"') != look("")


@pytest.mark.parametrize(
    ("look", "faults"),
    [
        (
            'fo:font-family="Liberation Sans" fo:font-size="18pt" fo:color="#000000" loext:opacity="100%"',
            set(),
        ),
        ('fo:font-weight="bold" fo:font-family="Carlito"', {"bold", "typeface"}),
        ('style:use-window-font-color="true" loext:opacity="0%"', set()),
        ('fo:color="#000000" loext:opacity="0%"', {"hidden"}),
        ('style:text-scale="5%"', {"hidden"}),
        ('fo:color="#ffffff"', {"colour"}),
        ('fo:font-size="14pt"', {"size"}),
    ],
)
def test_a_figure_keeps_the_font_of_its_table(look, faults, tmp_path):
    fill = 'draw:fill-color="#f4f4f4"/>'
    styled = f'{fill}<style:text-properties xmlns:loext="l" {look}/>'
    workflow, now, start = edited("board-deck", 0, fill, styled, tmp_path)
    assert {each.path[-1] for each in workflow.stages[2].check(now, start).differences} == {"text", *faults}
    assert not [each for each in workflow.guards[0].check(now, start).differences if "cell 2" in each.path]


@pytest.mark.parametrize(("style", "damaged"), [("head", set()), ("cell", {"fill colour", "bold"})])
def test_a_cell_with_no_style_has_that_of_its_row(style, damaged, tmp_path):
    own = '><table:table-cell table:style-name="head">'
    of_row = f' table:default-cell-style-name="{style}"><table:table-cell>'
    workflow, now, start = edited("board-deck", 0, own, of_row, tmp_path)
    assert {each.path[-1] for each in workflow.guards[0].check(now, start).differences} == damaged
