"""The checks of SVG drawings, on small files."""

from functools import partial

import pytest
from PIL import Image

from wgym_desktop.apps_setup.inkscape.artwork import Artwork, View, box, element, layer, paint, text
from wgym_desktop.apps_setup.inkscape.enclosure import GAP, MARGIN, SHEET, Stand
from wgym_desktop.checkers.comparing import settled
from wgym_desktop.checkers.svg_checks import (
    Sample,
    bleeds,
    exported,
    filled,
    in_drawing,
    nothing_added,
    placed,
    reads,
    unchanged,
)
from wgym_desktop.checkers.svg_routes import Route
from wgym_desktop.model.snapshot import Snapshot

FILE = "a.svg"
PAGE = Artwork(FILE, (100, 60), View(3, (0, 0)), "Art")
BACKGROUND = box((0, 0, 100, 60), paint("#ffeecc"), "Background")
SIGN = element(
    "g", box((110, 0, 116, 6), paint("#0000ff"), "Sign"), text("+", (113, 4), 4), label="Sign", id="s"
)
TITLE = text("Draft", (10, 10), 5, label="Title")
START = PAGE.markup([layer("Art", [BACKGROUND, SIGN, TITLE])])
ROUTE = Route("Way out", [(10, 20), (50, 20), (50, 50)], 3)


@pytest.fixture
def status(tmp_path):
    def judged(judge, now, start=START):
        for name, markup in (("now", now), ("start", start)):
            (tmp_path / name).mkdir(exist_ok=True)
            (tmp_path / name / FILE).write_bytes(markup if isinstance(markup, bytes) else markup.encode())
        return settled(
            in_drawing(FILE, judge), Snapshot(tmp_path / "now"), Snapshot(tmp_path / "start")
        ).status

    return judged


def adding(markup, to=START):
    return to.replace("</svg>", f"{markup}</svg>")


def moved(markup, transform):
    return element("g", markup, transform=transform)


@pytest.mark.parametrize(
    ("sign", "expected"),
    [
        (SIGN, "missing"),
        (moved(SIGN, "translate(0 30)"), "missing"),
        (moved(moved(SIGN, "translate(-60 0)"), "matrix(1 0 0 1 -1 29)"), "pass"),
        (SIGN + '<use href="#s" x="-63" y="27"/>', "pass"),
        (moved(SIGN, "translate(-63 31)"), "wrong"),
        (moved(SIGN, "translate(-176 24) scale(2)"), "wrong"),
        (moved(SIGN, "translate(-63 27)") + moved(SIGN, "translate(-30 27)"), "wrong"),
        (element("g", SIGN, transform="translate(-63 27)", style="display:none"), "wrong"),
    ],
)
def test_a_place_is_judged_with_transforms_and_clones_applied(status, sign, expected):
    assert status(placed("Sign", (50, 30), within=3), START.replace(SIGN, sign)) == expected


@pytest.mark.parametrize(
    ("name", "paths", "expected"),
    [
        ("Way out", [], "missing"),
        ("Way out", ["M 12,18 51,22 49,52"], "pass"),
        ("way out", ["M 50,50 V 20 H 10"], "pass"),
        ("Way out", ["M 10,20 H 50", "m 50,20 v 30"], "pass"),
        ("Way out", ["M 10,20 H 46 Q 50,20 50,24 V 50"], "pass"),
        ("Way out", ["M 10,20 H 50"], "missing"),
        ("Way out", ["M 10,20 50,50"], "wrong"),
        ("Way out", ["M 10,20 H 54 V 50"], "wrong"),
        ("Way out", ["M 10,20 H 50 V 50 Z"], "wrong"),
        ("Layer 2", ["M 10,20 H 50 V 50"], "wrong"),
    ],
)
def test_a_route_may_be_drawn_from_either_end_and_in_pieces(status, name, paths, expected):
    drawn = layer(name, [element("path", d=d, style=paint("none", "#000000")) for d in paths])
    assert status(ROUTE.drawn, adding(drawn)) == expected


@pytest.mark.parametrize(
    ("d", "style", "expected"),
    [
        ("M 5,10 H 25 V 25", "marker-end:url(#m)", "pass"),
        ("M 25,25 V 10 H 5", "marker-start:url(#m)", "pass"),
        ("M 25,25 V 10 H 5", "marker-end:url(#m)", "wrong"),
        ("M 5,10 H 25 V 25", "", "missing"),
        ("M 5,10 H 25 V 25", "marker-end:url(#m);stroke-width:2", "wrong"),
        ("M 5,10 H 25 V 25", "marker-end:url(#m);stroke-opacity:0.5", "wrong"),
    ],
)
def test_a_route_points_to_its_end_and_its_width_is_that_on_the_page(status, d, style, expected):
    path = element("path", d=d, transform="scale(2)", style=f"{paint('none', 'green', 1)};{style}")
    assert status(partial(ROUTE.styled, colour="#008000", width=2), adding(path)) == expected


@pytest.mark.parametrize(
    ("background", "expected"),
    [
        (BACKGROUND, "missing"),
        (box((-3, -3, 103, 63), paint("#ffeecc")), "pass"),
        (box((-5, -5, 105, 65), paint("#ffeecc")) + BACKGROUND, "pass"),
        (box((0, 0, 106, 66), paint("#ffeecc")), "wrong"),
        (box((-3, -3, 103, 63), paint("#ffffff")), "wrong"),
    ],
)
def test_bleed_surrounds_the_page(status, background, expected):
    assert status(bleeds("Background", 3), START.replace(BACKGROUND, background)) == expected


def test_a_swatch_is_its_colour(status):
    swatch = '<linearGradient id="a"><stop style="stop-color:red"/></linearGradient>'
    now = adding(f'<defs>{swatch}<linearGradient id="b" href="#a"/></defs>').replace("#ffeecc", "url(#b)")
    assert status(filled("Background", "#ff0000"), now) == "pass"
    assert status(filled("Background", "#fe0000"), now) == "wrong"


@pytest.mark.parametrize(
    ("title", "expected"),
    [
        (TITLE, "missing"),
        ('<text><tspan x="11" y="12">FINAL <tspan>plan</tspan></tspan></text>', "pass"),
        (TITLE + text("Final plan", (10, 10), 5), "wrong"),
        (TITLE.replace("Draft", "Final"), "wrong"),
        (text("Final plan", (60, 40), 5, label="Title"), "wrong"),
    ],
)
def test_a_text_may_be_edited_or_replaced(status, title, expected):
    assert status(reads("Title", "Final plan"), START.replace(TITLE, title)) == expected


@pytest.mark.parametrize(
    ("now", "expected"),
    [
        (START.replace(BACKGROUND, '<path d="m 0,0 h 100 v 60 h -100 z" fill="#fec"/>'), "pass"),
        (START.replace('width="100mm" height="60mm"', 'width="10cm" height="226.77165"'), "pass"),
        (b"\xef\xbb\xbf" + START.replace("\n", "\r\n").encode(), "pass"),
        (START.replace("Draft", "Final"), "pass"),
        (START.replace(SIGN, moved(SIGN, "translate(0.3)")), "wrong"),
        (START.replace(SIGN, element("g", SIGN, opacity=0.5)), "wrong"),
        (START.replace('height="60mm" viewBox="0 0 100 60"', 'height="70mm" viewBox="0 0 100 70"'), "wrong"),
        (START[:-20], "wrong"),
        ("", "wrong"),
        ("<html/>", "wrong"),
        (adding('<path d="M 0,0 L 1e999,0"/>'), "wrong"),
        (adding('<g id="loop"><use href="#loop"/></g>'), "wrong"),
        (
            adding("".join(f'<g id="g{n}">' + f'<use href="#g{n + 1}"/>' * 9 + "</g>" for n in range(9))),
            "wrong",
        ),
    ],
    ids=range(13),
)
def test_a_guard_goes_by_what_shows_and_a_corrupt_file_is_wrong(status, now, expected):
    assert status(unchanged("Art", but=["Title"]), now) == expected


def test_a_layer_with_text_may_be_hidden_only_where_that_is_allowed(status):
    hidden = START.replace('id="art"', 'id="art" style="display:none"')
    assert status(unchanged("Art", may_hide=True), hidden) == "pass"
    assert status(unchanged("Art", may_hide=True), hidden.replace(TITLE, "")) == "wrong"
    assert status(unchanged("Art"), hidden) == "wrong"


@pytest.mark.parametrize(
    ("mark", "expected"),
    [
        (box((-3, -3, 103, 63), paint("#ffeecc")), "pass"),
        (text("Final", (11, 11), 5), "pass"),
        (box((120, 20, 130, 30), paint("#ff0000")), "pass"),
        (box((20, 20, 30, 30), paint("#ff0000")), "wrong"),
        (text("s", (60, 40), 5), "wrong"),
    ],
)
def test_only_what_is_to_be_edited_may_be_drawn_anew(status, mark, expected):
    assert status(nothing_added(but=["Background", "Title"]), adding(mark)) == expected


STAND = Stand(0)
OFFCUT = STAND.layers[0]
LOOSE = SHEET.markup(STAND.layers)


def laid_out(stand, layout):
    parts = [
        moved(
            part.markup,
            f"translate({x} {y}) rotate({90 if part is stand.rail else 180}) translate({-x0} {-y0})",
        )
        for part in stand.parts
        for x0, y0 in [part.middle]
        for x, y in layout[part.name]
    ]
    return SHEET.markup([stand.layers[0], *parts])


@pytest.mark.parametrize("seed", range(1, 5))
def test_each_seed_has_a_layout_that_fits(status, seed):
    stand = Stand(seed)
    nested = partial(stand.job.nested, margin=MARGIN, gap=GAP)
    assert status(nested, laid_out(stand, stand.layout), SHEET.markup(stand.layers)) == "pass"


def test_parts_keep_their_distances_and_their_number(status):
    nested = partial(STAND.job.nested, margin=MARGIN, gap=GAP)
    [(x, y)], (first, second, *rest) = STAND.layout["Rail"], STAND.layout["Foot"]

    def changed(judge, **places):
        return status(judge, laid_out(STAND, STAND.layout | places), LOOSE)

    assert changed(nested, Foot=[first, *rest]) == changed(STAND.job.counted, Foot=[first]) == "missing"
    assert changed(nested, Rail=[(x + 22, y)]) == "wrong"
    assert changed(nested, Foot=[first, (first[0] + 26, first[1]), *rest]) == "wrong"
    assert changed(nested, Foot=[STAND.knot, second, *rest]) == "wrong"
    assert changed(STAND.job.counted, Rail=[(x, y), (x, 300)]) == "wrong"


@pytest.mark.parametrize(
    ("edges", "turn", "expected"),
    [
        ((35, 154, 85, 174), 0, "pass"),
        ((35, 154, 85, 174), 30, "pass"),
        ((35, 154, 85.1, 174), 0, "wrong"),
        ((36, 154, 86, 174), 0, "wrong"),
        ((50, 139, 70, 189), 0, "wrong"),
    ],
)
def test_an_opening_is_measured_along_its_part_and_may_be_a_shape_of_its_own(status, edges, turn, expected):
    now = SHEET.markup(
        [OFFCUT, moved(STAND.front.markup + box(edges, paint("none", "red")), f"rotate({turn})")]
    )
    assert status(partial(STAND.job.opened, name="Front", size=(50, 20), within=0.05), now, LOOSE) == expected


def test_a_part_keeps_its_size_and_its_holes(status):
    foot = STAND.foot.markup
    assert status(STAND.job.intact, laid_out(STAND, STAND.layout), LOOSE) == "pass"
    assert status(STAND.job.intact, LOOSE.replace(foot, moved(foot, "scale(1.02)")), LOOSE) == "wrong"
    assert status(STAND.job.intact, LOOSE.replace("M 230,117", "M 230,116"), LOOSE) == "wrong"


@pytest.mark.parametrize(
    ("size", "colour", "kind", "expected"),
    [
        ((101, 50), "red", "png", "pass"),
        ((90, 50), "red", "png", "wrong"),
        ((100, 50), "#ff000080", "png", "wrong"),
        ((100, 50), "red", "bmp", "wrong"),
    ],
)
def test_an_export_has_its_size_and_its_colours(tmp_path, size, colour, kind, expected):
    check, now = exported("a.png", (-1, -1, 9, 4), 254, [Sample("it", "#ff0000", (0, 0))]), Snapshot(tmp_path)
    assert settled(check, now, now).status == "missing"
    Image.new("RGBA", size, colour).save(tmp_path / "a.png", kind)
    assert settled(check, now, now).status == expected


@pytest.mark.parametrize(("dot", "expected"), [((52, 21), "pass"), ((30, 21), "wrong")])
def test_an_export_has_lettering_where_a_text_has_grown(tmp_path, dot, expected):
    picture, now = Image.new("RGBA", (100, 50), "white"), Snapshot(tmp_path)
    picture.putpixel(dot, (0, 0, 0, 255))
    picture.save(tmp_path / "a.png")
    check = exported("a.png", (0, 0, 10, 5), 254, [Sample("it", None, (5, 2))])
    assert settled(check, now, now).status == expected
