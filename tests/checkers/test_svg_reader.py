"""The facts of SVG drawings, and the comparison of their exports."""

import pytest
from PIL import Image, ImageDraw, ImageFont

from tests.support import REPOSITORY
from wgym_desktop.apps_setup.inkscape.artwork import Artwork, View, box, layer, paint, text
from wgym_desktop.checkers.svg.exports import differing_part, exported
from wgym_desktop.model.facts import changes
from wgym_desktop.sdk import Conclusive, Snapshot, read_facts

PANEL, TITLE = box((0, 0, 50, 20), paint("#ffeecc"), "Panel"), text("Draft", (10, 10), 5, label="Title")
START = Artwork("a.svg", (100, 60), View(3, (0, 0)), "Art").markup([layer("Art", [PANEL, TITLE])])
SWATCH = '<linearGradient id="a"><stop style="stop-color:#fec"/></linearGradient>'


@pytest.fixture
def facts(tmp_path):
    def read(markup):
        (tmp_path / "a.svg").write_bytes(markup.encode())
        return read_facts(Snapshot(tmp_path), "a.svg")

    return read


def adding(markup):
    return START.replace("</svg>", f"{markup}</svg>")


def test_a_drawing_that_inkscape_saved():
    drawing = read_facts(Snapshot(REPOSITORY / "tests/saved"), "label.svg")
    assert (drawing["Page"], drawing["Layers"]) == ({"size": [104, 72]}, {"Label": "shown"})
    assert drawing["Objects"]["Barcode"]["at"] == [87, 60]
    assert drawing["Objects"]["Net weight"] == {
        "text": "Net wt 14 oz (397 g)", "at": [8, 54], "size": 4, "fill": "#1e2228",
        "font": {"font-family": "DejaVu Sans"}, "layer": "Label",
    }  # fmt: skip


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (PANEL, '<path inkscape:label="Panel" d="m 0,0 h 50 v 20 h -50 z" fill="#fec" fill-rule="evenodd"/>'),
        (PANEL, f'<g transform="scale(2)"><g transform="scale(0.5)" style="filter:none">{PANEL}</g></g>'),
        (PANEL, f'<defs><g id="p">{PANEL}</g></defs><use href="#p"/>'),
        (PANEL, f'{SWATCH}<linearGradient id="b" href="#a"/>' + PANEL.replace("#ffeecc", "url(#b)")),
        (PANEL, "<style>rect {fill: #fec}</style>" + PANEL.replace("fill:#ffeecc;", "")),
        ("Draft", '<title>A note</title><tspan x="10" y="10">Dr<tspan font-weight="400">af</tspan>t</tspan>'),
        ('width="100mm" height="60mm"', 'width="10cm" height="226.77165"'),
        ("<svg", "\ufeff<svg"),
    ],
    ids=range(8),
)
def test_another_way_to_write_it_changes_no_fact(facts, old, new):
    assert old in START
    assert list(changes(facts(START), facts(START.replace(old, new)))) == []


@pytest.mark.parametrize(
    ("now", "last"),
    [
        (START.replace(PANEL + TITLE, TITLE + PANEL), {"covered"}),
        (START.replace('id="art"', 'style="display:none"'), {"Art", "hidden"}),
        (START.replace(TITLE, f'<g visibility="hidden">{TITLE}</g>'), {"hidden"}),
        (START.replace(TITLE, f'<g opacity="0.5">{TITLE}</g>'), {"fill"}),
        (START.replace(TITLE, f'<clipPath id="c"/><g clip-path="url(#c)">{TITLE}</g>'), {"clip-path"}),
        (START.replace(TITLE, f'<filter id="f"/><g style="filter:url(#f)">{TITLE}</g>'), {"filter"}),
        (START.replace(TITLE, f'<g transform="rotate(90 10 10)">{TITLE}</g>'), {"turned"}),
        (START.replace("DejaVu Sans", "serif"), {"font-family"}),
        (START.replace("Draft", 'Dr<tspan fill="none">aft</tspan>'), {"more styles"}),
        (START.replace("Draft", '<tspan dx="0 9">Draft</tspan>'), {"text-dx"}),
        (adding('<image x="60" width="2" height="2" href="a.png"/>'), {"shape at (61.0, 1.0)"}),
        (adding("<foreignObject/>"), {"Other"}),
        (adding("<style>g > text {display: none}</style>"), {"Other"}),
        (START.replace('"60mm" viewBox="0 0 100 60"', '"70mm" viewBox="0 0 100 70"'), {"size"}),
    ],
    ids=range(14),
)
def test_whatever_changes_the_picture_is_a_fact(facts, now, last):
    assert {change.path[-1] for change in changes(facts(START), facts(now))} == last


@pytest.mark.parametrize(
    "markup",
    [
        START[:-20],
        "",
        "<html/>",
        adding('<path d="M 0,0 L 1e999,0"/>'),
        adding('<g id="loop"><use href="#loop"/></g>'),
        adding("".join(f'<g id="g{n}">' + f'<use href="#g{n + 1}"/>' * 9 + "</g>" for n in range(9))),
    ],
    ids=range(6),
)
def test_a_damaged_drawing_is_wrong(facts, markup):
    with pytest.raises(Conclusive, match="expected an SVG drawing"):
        facts(markup)


def lettered(words, x=10, paper="white"):
    picture = Image.new("RGBA", (200, 70), paper)
    ImageDraw.Draw(picture).text((x, 10), words, "black", ImageFont.load_default(47))
    return picture


def test_an_export_may_be_a_pixel_off_but_not_a_digit_or_a_shade():
    assert differing_part(lettered("198 g"), lettered("198 g", x=11.4)) is None
    cream = lettered("198 g", paper="#f6ecd4")
    assert differing_part(cream, cream.crop((2, 2, 202, 72))) is None
    assert differing_part(lettered("198 g"), lettered("196 g"))
    assert differing_part(lettered("198 g"), lettered("198 g", paper="#f4f4f4"))


@pytest.mark.parametrize(
    ("size", "kind", "subject"), [((90, 50), "png", "size"), ((100, 50), "bmp", "format")]
)
def test_an_export_has_its_size_and_format(tmp_path, size, kind, subject):
    Image.new("RGB", size).save(tmp_path / "a.png", kind)
    result = exported("a.png", "a.svg", (-1, -1, 9, 4), 254)(Snapshot(tmp_path), Snapshot(tmp_path))
    assert (result.status, result.subject) == ("wrong", f"the {subject} of a.png")
