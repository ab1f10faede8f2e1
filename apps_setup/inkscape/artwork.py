"""Writes Inkscape's SVG, in millimetres, with the view that it opens in."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from html import escape
from pathlib import Path

from wgym_desktop.apps_setup.memo import Memo
from wgym_desktop.checkers.svg.objects import Bounds, Spot
from wgym_desktop.sdk import Company, Point

INK = "#1e2228"

_CANVAS_CENTRE = (523.5, 463)
_NAMESPACES = {
    "xmlns": "http://www.w3.org/2000/svg",
    "xmlns__inkscape": "http://www.inkscape.org/namespaces/inkscape",
    "xmlns__sodipodi": "http://sodipodi.sourceforge.net/DTD/sodipodi-0.dtd",
}


@dataclass(frozen=True)
class View:
    """On a 1440x900 screen."""

    pixels_per_mm: int
    page_corner: Point

    def pixel(self, spot: Spot) -> Point:
        x, y = (round(at + mm * self.pixels_per_mm) for at, mm in zip(self.page_corner, spot, strict=True))
        return x, y


def element(tag: str, *content: str, label: str | None = None, **attributes: object) -> str:
    """In an attribute's name, two underscores stand for a colon and one for a hyphen."""
    attributes |= {"inkscape__label": label} if label else {}
    pairs = (
        f' {name.replace("__", ":").replace("_", "-")}="{escape(str(value))}"'
        for name, value in attributes.items()
    )
    return f"<{tag}{''.join(pairs)}>{''.join(content)}</{tag}>\n"


def layer(name: str, content: Sequence[str], *, locked: bool = False) -> str:
    lock = {"sodipodi__insensitive": "true"} if locked else {}
    return element("g", "\n", *content, label=name, id=name.lower(), inkscape__groupmode="layer", **lock)


def paint(fill: str, stroke: str = "none", width: float = 0.3) -> str:
    return f"fill:{fill};fill-rule:evenodd;stroke:{stroke};stroke-width:{width}"


def box(edges: Bounds, style: str, label: str | None = None) -> str:
    left, top, right, bottom = edges
    size = {"width": round(right - left, 3), "height": round(bottom - top, 3)}
    return element("rect", label=label, x=round(left, 3), y=round(top, 3), **size, style=style)


def around(middle: Spot, width: float, height: float) -> Bounds:
    x, y = middle
    return x - width / 2, y - height / 2, x + width / 2, y + height / 2


def text(
    words: str, at: Spot, size: float, colour: str = INK, *, anchor: str = "start", label: str | None = None
) -> str:
    style = f"font-family:'DejaVu Sans';font-size:{size}px;fill:{colour};text-anchor:{anchor}"
    return element("text", escape(words), label=label, x=at[0], y=at[1], style=style, xml__space="preserve")


@dataclass(frozen=True)
class Artwork:
    file: str
    size: Spot
    view: View
    current_layer: str

    def markup(self, layers: Sequence[str]) -> str:
        zoom = self.view.pixels_per_mm * 25.4 / 96
        x, y = (
            round((at - corner) / zoom, 4)
            for at, corner in zip(_CANVAS_CENTRE, self.view.page_corner, strict=True)
        )
        view = element(
            "sodipodi:namedview",
            id="view",
            inkscape__document_units="mm",
            inkscape__current_layer=self.current_layer.lower(),
            inkscape__zoom=round(zoom, 6),
            inkscape__cx=x,
            inkscape__cy=y,
        )
        width, height = self.size
        page = {"width": f"{width}mm", "height": f"{height}mm", "viewBox": f"0 0 {width} {height}"}
        return element("svg", "\n", view, *layers, label=None, inkscape__version="1.4", **page, **_NAMESPACES)

    def inputs(self, layers: Sequence[str], memo: Memo, company: Company) -> Callable[[Path], None]:
        def write(folder: Path) -> None:
            (folder / Path(self.file).name).write_text(self.markup(layers), encoding="utf-8")
            memo.write(folder, company)

        return write
