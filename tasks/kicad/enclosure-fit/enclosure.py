"""An enclosure for the regulator, the board that fits it, and its drawing."""

from dataclasses import dataclass, replace
from pathlib import Path
from random import Random

from wgym_desktop.apps_setup.freecad.drafting import Sheets
from wgym_desktop.apps_setup.kicad import packages
from wgym_desktop.apps_setup.kicad.gestures import Canvas
from wgym_desktop.apps_setup.kicad.layout import Layout, Line, Part, Text
from wgym_desktop.apps_setup.kicad.regulator import POWER_NETS, Regulator
from wgym_desktop.checkers.kicad_pcb.geometry import Point, rectangle
from wgym_desktop.sdk import Company

DATUM = (100, 120)
SETBACK = 5
"""From the board's edge to a terminal block's pins."""
CANVAS = Canvas((142, 98), 10.646)

HOLES = [Part(f"H{n + 1}", "M3", packages.HOLE, (182, 79 + 7 * n), label=(4.2, 0)) for n in range(4)]


def parked(regulator: Regulator) -> tuple[Part, Part]:
    """Its terminal blocks, beside the board."""
    inlet, outlet = (
        replace(part, at=(177, y), angle=0, label=(9.2, 0.5))
        for part, y in ((regulator.inlet, 109), (regulator.outlet, 119))
    )
    return inlet, outlet


def unfitted(regulator: Regulator) -> Layout:
    """With no outline. A frame around everything keeps the fitted view the same."""
    layout = regulator.layout(unrouted=[*POWER_NETS, "GND"])
    inner = [part for part in layout.parts if part.package not in (packages.TERMINAL, packages.FIDUCIAL)]
    notes = (Line(rectangle((94, 70), (190, 126)), "Dwgs.User"), Text("DATUM", (100, 124), "Dwgs.User"))
    return replace(layout, parts=[*inner, *HOLES, *parked(regulator)], drawings=notes, grid_origin=DATUM)


@dataclass(frozen=True)
class Enclosure:
    """Its inside, seen from above. Millimetres from the lower left corner, with y upward."""

    width: float
    height: float
    gap: float
    """Between the board and any wall."""
    latch: tuple[float, float, float]
    """Where its housing starts and ends along the top wall, and how far it juts in."""
    boss_inset: Point
    openings: tuple[float, float]
    """The centres of those in the left and right walls."""
    clip: tuple[Point, Point]

    @property
    def outline(self) -> list[Point]:
        gap, (start, end, depth) = self.gap, self.latch
        right, top = self.width - gap, self.height - gap
        notch = [(end + gap, top), (end + gap, top - depth), (start - gap, top - depth), (start - gap, top)]
        return _on_page([(gap, gap), (right, gap), (right, top), *notch, (gap, top)])

    @property
    def area(self) -> float:
        start, end, depth = self.latch
        return (self.width - 2 * self.gap) * (self.height - 2 * self.gap) - (
            end - start + 2 * self.gap
        ) * depth

    @property
    def bosses(self) -> list[Point]:
        x, y = self.boss_inset
        return _on_page(rectangle((x, y), (self.width - x, self.height - y))[:4])

    @property
    def terminals(self) -> list[tuple[Point, float]]:
        """The first pin and the angle of the left one and the right one."""
        inset, half_pitch = self.gap + SETBACK, packages.TERMINAL.pads[1][0] / 2
        pins = [(inset, self.openings[0] + half_pitch), (self.width - inset, self.openings[1] - half_pitch)]
        return list(zip(_on_page(pins), (-90, 90), strict=True))

    @property
    def under_clip(self) -> list[Point]:
        return _on_page(rectangle(*self.clip)[:4])

    def write_drawing(self, path: Path, company: Company) -> None:
        sheets = Sheets(company)
        sheets.page("Enclosure base, inside, from above")
        self._view(sheets)
        sheets.top = 500
        sheets.notes(
            "Notes",
            [
                "Dimensions are in millimetres. The lower left corner is the datum. All corners are square.",
                f"The board's edge runs {self.gap:g} mm from each wall and from the latch housing.",
                "A mounting hole is centred on each boss. The bosses are symmetrical.",
                "J1 is at the left opening and J2 at the right one. Each is centred on its opening, with",
                f"its pins {SETBACK} mm from the board's edge. Its arrows show which way the wires go in.",
                "The metal clip touches the board's underside. No track, via or copper pour may lie there.",
            ],
        )
        sheets.save(path)

    def _view(self, sheets: Sheets) -> None:
        def at(x: float, y: float) -> Point:
            return 120 + 5.5 * x, 400 - 5.5 * y

        width, height, (start, end, depth), (x, y) = self.width, self.height, self.latch, self.boss_inset
        (clip_left, clip_low), (clip_right, clip_high) = self.clip
        datum, (right, top) = at(0, 0), at(width, height)
        for name, corner, opposite in (
            ("", (0, 0), (width, height)),
            ("Latch", (start, height - depth), (end, height)),
            ("Clip", *self.clip),
        ):
            sheets.outline(at(*corner), at(*opposite))
            sheets.text(
                at((corner[0] + opposite[0]) / 2, (corner[1] + opposite[1]) / 2 - 0.7), name, align=0.5
            )
        for across, up in rectangle((x, y), (width - x, height - y))[:4]:
            sheets.outline(at(across - 2, up - 2), at(across + 2, up + 2), rounded=True)
        for wall, centre, side in zip((0, width), self.openings, (82, right + 22), strict=True):
            sheets.outline(at(wall - 1, centre - 5), at(wall + 1, centre + 5))
            sheets.text(at(wall + (-2 if wall else 2), centre - 0.7), "Opening", align=bool(wall))
            sheets.dimension(at(wall, 0), at(wall, centre), centre, x=side)
        sheets.text(at(x + 3, y - 0.7), "Boss")
        sheets.text((datum[0] - 6, datum[1] + 14), "Datum", bold=True, align=1)
        for row, point in enumerate(
            [(x, y), (clip_left, clip_low), (clip_right, clip_low), (width, 0)], start=1
        ):
            sheets.dimension(datum, at(*point), point[0], y=datum[1] + 22 * row)
        for row, across in enumerate((start, end), start=1):
            sheets.dimension(at(0, height), at(across, height), across, y=top - 22 * row)
        sheets.dimension(datum, at(0, height), height, x=48)
        sheets.dimension(at(end, height), at(end, height - depth), depth, x=at(end + 4, 0)[0])
        sheets.dimension(at(width - x, height), at(width - x, height - y), y, x=right + 22)
        sheets.dimension(at(clip_left, 0), at(clip_left, clip_high), clip_high, x=at(clip_left - 8, 0)[0])
        sheets.dimension(at(clip_left, 0), at(clip_left, clip_low), clip_low, x=at(clip_left - 3.5, 0)[0])


def _on_page(points: list[Point]) -> list[Point]:
    return [(DATUM[0] + x, DATUM[1] - y) for x, y in points]


def seeded_enclosure(random: Random) -> Enclosure:
    latch, clip = random.randint(15, 20), random.randint(40, 42)
    return Enclosure(
        width=random.randint(64, 70),
        height=random.randint(42, 46),
        gap=random.choice([1, 1.5]),
        latch=(latch, latch + random.randint(10, 14), random.randint(5, 7)),
        boss_inset=(random.choice([6, 7, 7.5]), random.choice([5.5, 6.5])),
        openings=(random.randint(21, 25), random.randint(16, 20)),
        clip=((clip, random.choice([5, 6])), (clip + random.randint(7, 9), random.choice([10, 11]))),
    )
