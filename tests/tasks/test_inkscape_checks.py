"""Inkscape's workflows, on right results by other routes and on wrong ones."""

import re

import pytest

from tests.support import REPOSITORY
from wgym_desktop.apps_setup.inkscape.artwork import around, box, element, layer, paint, text
from wgym_desktop.catalog.tasks import defining_folder
from wgym_desktop.common.folder_imports import run_module
from wgym_desktop.sdk import Claim, Snapshot
from wgym_desktop.sdk.claims import result_of

LABEL, PLAN, LASER = (
    run_module(defining_folder(f"inkscape/{name}") / "task.py")
    for name in ("print-label", "evacuation-plan", "laser-layout")
)


@pytest.fixture
def failures(tmp_path):
    """Of the claims and the guard. Only Inkscape can judge an exported picture."""

    def judged(workflow, start, now):
        for name, files in (("start", start), ("now", now)):
            for file, markup in files.items():
                (tmp_path / name / file).parent.mkdir(parents=True, exist_ok=True)
                (tmp_path / name / file).write_text(markup)
        states = Snapshot(tmp_path / "now"), Snapshot(tmp_path / "start")
        stages = [
            each for each in workflow.stages if isinstance(each.check, Claim) and each.check.file in now
        ]
        statuses = {each.name: result_of(each.check, *states).status for each in (*stages, *workflow.guards)}
        return " ".join(f"{name}={status}" for name, status in statuses.items() if status != "pass")

    return judged


def edited(markup, edits):
    for old, new in edits.items():
        markup, count = re.subn(old, new, markup, count=1, flags=re.DOTALL)
        assert count
    return markup


def moved(markup, transform):
    return element("g", markup, transform=transform)


def two_lines(at, words, then_at, then):
    spans = (element("tspan", each, x=x, y=y) for (x, y), each in ((at, words), (then_at, then)))
    return element("text", *spans, font_size=8)


DAMAGE = "nothing-else=wrong"
END, CREAM = "(?=</svg>)", paint("#f6ecd4")
BACKGROUND, WEIGHT = '<rect\\s+x="-4".*?/>', '<text\\s+x="8"\\s+y="54".*?</text>'
NEW_WEIGHT = text("net wt 14 oz (397g)", (9, 53), 4.2, "#000000").replace("DejaVu Sans", "sans-serif")


@pytest.mark.parametrize(
    ("edits", "expected"),
    [
        ({}, ""),
        ({'inkscape:label="Barcode"': "", 'inkscape:label="Barcode"\\s+id="rect6"': ""}, ""),
        ({'id="text1"': 'inkscape:label="Brand"', '"Flavour panel"': '"Green"'}, ""),
        ({BACKGROUND: box((-5, -5, 120, 80), CREAM) + box((0, 0, 104, 72), CREAM, "Background")}, ""),
        ({BACKGROUND: box((0, 0, 104, 72), paint("#f6ecd4", "#f6ecd4", 8), "Background")}, ""),
        ({"#5f6e2c": "#9e9e9e", '(?=<text\\s+x="39")': box((8, 20, 70, 40), paint("#5f6e2c"))}, ""),
        ({WEIGHT: NEW_WEIGHT}, ""),
        ({WEIGHT: NEW_WEIGHT.replace('y="53"', 'y="56.8"')}, "weight=wrong"),
        ({END: box((120, 0, 130, 9), paint("red")) + '<circle r="9" display="none"/>'}, ""),
        ({BACKGROUND: box((0, 0, 112, 80), CREAM)}, "bleed=wrong"),
        ({"translate\\(-6,48\\)": "translate(-4.3,48.6) scale(0.98)"}, f"barcode=wrong {DAMAGE}"),
        ({'<rect\\s+x="83.15.*?/>': ""}, "barcode=wrong"),
        ({"397": "0", END: NEW_WEIGHT}, "weight=missing"),
        ({WEIGHT: NEW_WEIGHT.replace("#000000", "#f6ecd4")}, "weight=wrong"),
        ({WEIGHT: NEW_WEIGHT.replace("#000000", "#5f6e2c")}, "weight=wrong"),
        ({END: box((60, 30, 80, 42), CREAM)}, "panel=wrong"),
        ({END: box((7, 57, 30, 60), CREAM)}, DAMAGE),
        ({END: text("s", (90, 30), 4)}, DAMAGE),
        ({"font-size:4.5px": "font-size:4.5px;font-style:italic"}, DAMAGE),
        ({END: moved(text("DRAFT", (0, 0), 8), "translate(85 -6) rotate(90)")}, DAMAGE),
        ({END: moved(text("DRAFT", (0, 0), 8), "translate(85 -6) rotate(-90)")}, ""),
        ({END: '<text x="85" y="-9" font-size="8" writing-mode="tb-rl">DRAFT</text>'}, DAMAGE),
        ({END: text("DRAFT", (-27, 30), 8)}, DAMAGE),
        ({END: two_lines((75, -6), "Note", (75, 4), "DRAFT")}, DAMAGE),
        ({END: two_lines((-30, 20), "Note", (-30, 30), "for the printer")}, DAMAGE),
        ({END: two_lines((-30, 20), "Note", (-30, 30), "to us")}, ""),
    ],
    ids=range(26),
)
def test_the_label(failures, edits, expected):
    label, saved = LABEL.JarLabel(0), (REPOSITORY / "tests/saved/label.svg").read_text()
    start, now = label.artwork.markup(label.layers), edited(saved, edits)
    assert failures(LABEL.build(0), {"input/label.svg": start}, {"input/label.svg": now}) == expected


ROUTE, END_ARROW = "M 210,46 V 67 H 194 V 117 H 225", "marker-end:url(#arrow)"
MARKERS = """<marker id="arrow" orient="auto-start-reverse" inkscape:stockid="Wide arrow">
<path d="M 3,-3 0,0 3,3" transform="rotate(180,0.125,0)"/></marker>
<marker id="back" orient="auto" inkscape:stockid="Wide arrow"><path d="m -1.1,0 4.3,2.5 v -5 z"/></marker>
<marker id="huge" orient="auto" inkscape:stockid="Wide arrow" markerWidth="45" viewBox="0 0 5 5"/>
<marker id="dot" orient="auto" inkscape:stockid="Dot"/>"""


def plan_failures(failures, paths, edits):
    floor = PLAN.Floor(0)
    start = PLAN.PLAN.markup(floor.layers)
    now = start.replace("Room name", floor.room)
    for name, (x, y) in floor.sign_places.items():
        shift = f"translate({x - PLAN.TRAY[name][0]} {y - PLAN.TRAY[name][1]})"
        now = now.replace(f'<g inkscape:label="{name}"', f'<g transform="{shift}" inkscape:label="{name}"')
    line = paint("none", floor.colour, floor.width)
    route = layer("Escape route", [element("path", d=d, style=f"{line};{more}") for d, more in paths.items()])
    now = edited(now.replace("</svg>", f"{MARKERS}{route}</svg>"), edits)
    return failures(PLAN.build(0), {PLAN.PLAN.file: start}, {PLAN.PLAN.file: now})


@pytest.mark.parametrize(
    ("paths", "expected"),
    [
        ({"M 212,44 V 65 Q 210,67 208,67 H 194 V 117 H 227": f"{END_ARROW};stroke-dasharray:2,1"}, ""),
        ({"M 225,117 H 194 V 67 H 210 V 46": "marker-start:url(#arrow);stroke-linecap:round"}, ""),
        ({"M 210,46 V 67 H 194": END_ARROW, "M 194,67 V 117 H 225": END_ARROW}, ""),
        ({ROUTE: f"{END_ARROW};marker-mid:url(#arrow)"}, ""),
        (
            {"M 225,117 H 194 V 67 H 210 V 46": "marker-start:url(#arrow);marker-mid:url(#arrow)"},
            "style=wrong",
        ),
        (
            {"M 210,46 V 67": "", "M 194,67 H 210": END_ARROW, "M 194,67 V 117 H 225": END_ARROW},
            "style=wrong",
        ),
        ({"M 210,46 V 67 H 194 V 90": "", "M 194,92 V 117 H 225": END_ARROW}, ""),
        ({"M 210,46 V 67 H 194 V 88": "", "M 194,96 V 117 H 225": END_ARROW}, "route=missing"),
        ({"M 210,46 V 67 H 194": ""}, "route=missing style=missing"),
        ({"M 210,46 225,117": END_ARROW}, "route=wrong"),
        ({ROUTE: f"{END_ARROW};marker-start:url(#arrow)"}, "style=wrong"),
        ({ROUTE: "marker-end:url(#huge)"}, "style=wrong"),
        ({ROUTE: "marker-end:url(#dot)"}, "style=wrong"),
        ({ROUTE: "marker-end:url(#back)"}, "style=wrong"),
        ({ROUTE: f"{END_ARROW};stroke-opacity:0.5"}, "style=wrong"),
    ],
)
def test_the_route(failures, paths, expected):
    assert plan_failures(failures, paths, {}) == expected


FIRST_AID = '<g transform="([^"]*)" (inkscape:label="First aid">.*?</g>)'


@pytest.mark.parametrize(
    ("edits", "expected"),
    [
        ({FIRST_AID: '<g id="sign" \\2<use href="#sign" transform="\\1"/>'}, ""),
        ({'<g inkscape:label="Water.*?</g>': "", '"Escape route"': '"escape Route"'}, ""),
        ({FIRST_AID: '\\g<0><g transform="\\1 translate(9)" \\2'}, f"signs=wrong {DAMAGE}"),
        ({'<text[^>]*"Heading".*?</text>': '<text x="15.3" y="24" font-size="3.175">Library</text>'}, ""),
        ({'"Escape route"': '"Layer 2"'}, "route=wrong"),
        ({END: box(around((120, 92), 20, 20), paint("red"))}, DAMAGE),
        ({">Stores<": "><"}, DAMAGE),
    ],
    ids=range(7),
)
def test_the_rest_of_the_plan(failures, edits, expected):
    assert plan_failures(failures, {ROUTE: END_ARROW}, edits) == expected


def laid_out(stand, window=None, **places):
    """With each part turned, and the window as a shape of its own."""
    parts = []
    for part in stand.parts:
        opening = box(window or around(part.middle, *stand.window), paint("none")) * (part is stand.front)
        cuts = re.sub('style="[^"]*"', "", part.markup + opening)
        turn = f"rotate({90 if part is stand.rail else 180}) translate({-part.middle[0]} {-part.middle[1]})"
        parts += [moved(cuts, f"translate({x} {y}) {turn}") for x, y in (stand.layout | places)[part.name]]
    return element("g", *parts, style=paint("none", stand.colour, stand.width))


def sheet_failures(failures, seed, parts, copy=None):
    stand, sheet = LASER.Stand(seed), LASER.SHEET
    now = {sheet.file: sheet.markup([stand.layers[0], parts])}
    now |= {LASER.CUT_FILE: sheet.markup([copy])} if copy else {}
    return failures(LASER.build(seed), {sheet.file: sheet.markup(stand.layers)}, now)


@pytest.mark.parametrize("seed", range(1, 4))
def test_each_seed_has_a_layout_that_fits(failures, seed):
    parts = laid_out(LASER.Stand(seed))
    assert sheet_failures(failures, seed, parts, parts) == ""


STAND = LASER.Stand(0)
FIRST, _, *FEET = STAND.layout["Foot"]
RIGHT, TO_DO = laid_out(STAND), "layout=missing cut-lines=missing"
WINDOW = f'<rect (?=[^>]*width="{STAND.window[0]:g}")'
EASED = edited(RIGHT, {WINDOW: '<rect rx="0.15" '})


@pytest.mark.parametrize(
    ("parts", "copy", "expected"),
    [
        (laid_out(STAND, Foot=[FIRST, *FEET]), None, "copies=missing layout=missing"),
        (laid_out(STAND, Foot=[FIRST, (FIRST[0], FIRST[1] + 1), *FEET]), None, "layout=wrong"),
        (laid_out(STAND, Foot=[FIRST, STAND.knot, *FEET]), None, "layout=wrong"),
        (laid_out(STAND, Rail=[*STAND.layout["Rail"], (0, 300)]), None, "copies=wrong layout=missing"),
        (laid_out(STAND, around((61, 164), *STAND.window)), None, "window=wrong"),
        (laid_out(STAND, around((60, 164), *STAND.window[::-1])), None, "window=wrong"),
        (RIGHT.replace("M 230,117", "M 235,112", 1), None, f"copies=missing layout=missing {DAMAGE}"),
        (laid_out(STAND, Side=[(0, 300)] * 2).replace("fill:none", "fill:#90a4ae"), None, TO_DO),
        (RIGHT.replace("fill:none", "fill:none;stroke-dasharray:1"), None, DAMAGE),
        (RIGHT, moved(RIGHT, "translate(1)"), "cut-file=wrong"),
        (RIGHT, RIGHT + text("Stand", (9, 9), 4), "cut-file=wrong"),
        (RIGHT, laid_out(STAND, Rail=[]), "cut-file=wrong"),
        (edited(RIGHT, {WINDOW: '<rect rx="2" '}), None, "window=wrong"),
        (RIGHT, RIGHT.replace("fill:none", "fill:none;stroke-dasharray:1"), "cut-file=wrong"),
        (EASED, EASED.replace("fill:none", "fill:none;stroke-dasharray:none;stroke-linejoin:round"), ""),
    ],
    ids=range(15),
)
def test_the_sheet_and_its_copy(failures, parts, copy, expected):
    assert sheet_failures(failures, 0, parts, copy) == expected


def test_parts_with_no_paint_are_not_cut_lines(failures):
    unseen = RIGHT.replace(STAND.colour, "none")
    assert "cut-lines=missing cut-file=missing" in sheet_failures(failures, 0, unseen, unseen)
