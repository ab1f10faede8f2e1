"""Writer's workflows, on results that their oracles do not make."""

import functools
import importlib
import shutil
import zipfile

import pytest

from wgym_desktop.catalog.tasks import load_task
from wgym_desktop.checkers.office_document import reader
from wgym_desktop.sdk import Snapshot
from wgym_desktop.sdk.claims import result_of


@pytest.fixture
def faults(tmp_path, monkeypatch):
    """The last names of the facts that a check finds wrong, once the task's document is edited."""
    # No edit here is saved by Writer, so there is no drift to take out.
    monkeypatch.setattr(reader, "converted", lambda package, *_, **__: package)
    monkeypatch.setattr(reader, "_parsed", functools.cache(reader._parsed.__wrapped__))

    def judge(task, name, *edits, extra=None, saved_as=None):
        workflow, start, now = load_task(f"writer/{task}").workflow, tmp_path / "a", tmp_path / "b"
        (start / "input").mkdir(parents=True)
        workflow.write_inputs(start / "input")
        shutil.copytree(start, now)
        (now / "output").mkdir()
        [file] = start.glob("input/*.odt")
        with zipfile.ZipFile(file) as source:
            parts = {each: source.read(each).decode() for each in source.namelist()}
        for old, new in edits:
            assert any(old in text for text in parts.values())
            parts = {each: text.replace(old, new) for each, text in parts.items()}
        with zipfile.ZipFile(now / (saved_as or file.relative_to(start)), "w") as target:
            for each, text in (parts | (extra or {})).items():
                target.writestr(each, text)
        [check] = (each.check for each in (*workflow.stages, *workflow.guards) if each.name == name)
        result = result_of(check, Snapshot(now), Snapshot(start))
        return {each.path[-1] for each in result.differences if each.path and each.status == "wrong"}

    return judge


def among_styles(markup):
    return "</office:styles>", f"{markup}</office:styles>"


def in_cell(text):
    return f'"Table_20_Contents">{text}</text:p>'


VERSION = {"Versions/Version1": "an earlier state"}


@pytest.mark.parametrize(("form", "expected"), [("", set()), ("1", {"numbering"})])
def test_a_heading_may_not_be_numbered(faults, form, expected):
    level = f'<text:outline-level-style text:level="2" style:num-format="{form}"/>'
    outline = among_styles(f'<text:outline-style style:name="Outline">{level}</text:outline-style>')
    heading = (
        '<text:p text:style-name="level2">Effect of rain</text:p>',
        '<text:h text:style-name="Heading_20_2" text:outline-level="2">Effect of rain</text:h>',
    )
    assert faults("thesis-house-rules", "headings", outline, heading) == expected


@pytest.mark.parametrize(
    ("below", "is_damage"),
    [("Effect of rain", True), ("Cycling to work", False)],
    ids=["stray", "at a break"],
)
def test_an_empty_heading_is_left_only_by_a_page_break(faults, below, is_damage):
    line = f'<text:p text:style-name="{"level2" if is_damage else "opening"}">{below}'
    empty = '<text:h text:style-name="Heading_20_2" text:outline-level="2"/>'
    assert bool(faults("thesis-house-rules", "nothing-else", (line, empty + line))) == is_damage


@pytest.mark.parametrize(("switch", "expected"), [("false", set()), ("true", {"line numbers"})])
def test_lines_may_not_be_numbered(faults, switch, expected):
    numbering = among_styles(f'<text:linenumbering-configuration text:number-lines="{switch}"/>')
    assert faults("thesis-house-rules", "nothing-else", numbering) == expected


@pytest.mark.parametrize(("size", "expected"), [(10, set()), (30, {"size"})])
def test_the_caption_style_keeps_its_definition(faults, size, expected):
    text = f'<style:text-properties fo:font-size="{size}pt"/>'
    style = among_styles(f'<style:style style:name="Caption" style:family="paragraph">{text}</style:style>')
    assert faults("thesis-house-rules", "captions", style) == expected


@pytest.mark.parametrize(
    ("task", "check", "expected"),
    [("exam-paper", "columns", {"saved versions"}), ("thesis-house-rules", "nothing-else", set())],
)
def test_a_saved_version_is_wrong_only_where_it_gives_something_away(faults, task, check, expected):
    assert faults(task, check, extra=VERSION) == expected


def test_the_clean_copy_holds_no_saved_version(faults):
    untracked = [(f"<text:{mark} ", "<text:bookmark-end ") for mark in ("change", "change-start")]
    copy = "output/agreement-clean.odt"
    assert "saved versions" in faults("contract-redline", "copy", *untracked, extra=VERSION, saved_as=copy)


@pytest.mark.parametrize(("style", "expected"), [("Standard", set()), ("Title", {"style"})])
def test_a_declared_figure_has_a_plain_style(faults, style, expected):
    figure = in_cell(""), f'"{style}">5.38E+00</text:p>'
    assert faults("product-declaration", "declaration", figure) - {"text"} == expected


@pytest.mark.parametrize(("size", "expected"), [(12, set()), (14, {"size"})])
def test_what_is_typed_is_about_as_large_as_its_neighbours(faults, size, expected):
    text = f'<style:text-properties fo:font-size="{size}pt"/>'
    style = f'<style:style style:name="sized" style:family="text">{text}</style:style>'
    declared = "<office:automatic-styles>", f"<office:automatic-styles>{style}"
    typed = "MASS", '<text:span text:style-name="sized">18.81</text:span>'
    assert faults("product-declaration", "reference", declared, typed) == expected


def test_a_question_keeps_its_look(faults):
    question = "Define a carrying amount."
    cell = '<table:table-cell table:style-name="ruled" office:value-type="string"><text:p text:style-name={}'
    hidden = "".join(
        cell.format(in_cell(each)) + "</table:table-cell>"
        for each in ("Assets", "May 2021", "Cost less wear")
    )
    restyled = in_cell(question), f'"Table_20_Heading">{question}</text:p>'
    assert faults("exam-paper", "columns", (hidden, ""), restyled) - {"text"} == {"style"}


def test_no_seed_has_its_questions_in_order_already():
    scenario = importlib.import_module("wgym_desktop.tasks.writer.exam-paper.scenario")
    for seed in range(200):
        chosen = scenario.Bank(seed).chosen
        assert chosen != sorted(chosen)


@pytest.mark.parametrize(
    ("look", "is_readable"),
    [
        ('fo:color="#000080" fo:font-size="16pt"', True),
        ('fo:color="#ffffff"', False),
        ('fo:font-size="2pt"', False),
    ],
)
def test_the_entries_of_a_contents_table_must_be_readable(faults, look, is_readable):
    style = f'<style:style style:name="entry" style:family="paragraph"><style:text-properties {look}/>'
    declared = "<office:automatic-styles>", f"<office:automatic-styles>{style}</style:style>"
    thesis = importlib.import_module("wgym_desktop.tasks.writer.thesis-house-rules.scenario").Thesis(0)
    listed = [text for text, level in thesis.levels.items() if level <= thesis.depth]
    entries = "".join(f'<text:p text:style-name="entry">{each}<text:tab/>1</text:p>' for each in listed)
    table = f"<text:table-of-content><text:index-body>{entries}</text:index-body></text:table-of-content>"
    headings = "".join(f"<text:h>{each}</text:h>" for each in listed)
    opening = "<office:text>", f"<office:text><text:p>Contents</text:p>{table}{headings}"
    old = ">Contents</text:p>", "></text:p>"
    assert bool(faults("thesis-house-rules", "contents", declared, old, opening)) != is_readable
