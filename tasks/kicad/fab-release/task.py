"""The last nets of a regulator, to house rules that depend on its fuse and its supply."""

from pathlib import Path
from random import Random

from wgym_desktop.apps_setup.freecad.drafting import Sheets
from wgym_desktop.apps_setup.kicad import gestures
from wgym_desktop.apps_setup.kicad.layout import CLEARANCE, TRACK_WIDTH
from wgym_desktop.apps_setup.kicad.regulator import (
    ANY_ORIGIN,
    CANVAS,
    OUTLINE,
    POWER_NETS,
    PROJECT,
    Regulator,
)
from wgym_desktop.sdk import (
    ANY,
    Claim,
    Company,
    Match,
    Oracle,
    Stage,
    Workflow,
    company_for,
    like,
    nothing_else_changed,
)

from . import copper, fabrication

RULES = "layout-rules.pdf"

REQUEST = """\
The regulator board that is open in KiCad runs from a {volts} V supply, and is due at the board house. \
Please finish it to our rules in input/{rules}, which the Documents button on the taskbar shows: set up its \
Power net class, route VIN, VFUSED, VOUT and PG, and connect GND with a ground plane. A net that is \
poured must be as wide as its tracks would be. Change nothing else, not even the existing tracks or the \
Default net class, and leave nothing stray on the board. KiCad's design rules check must find no errors.

Then write the finished board's Gerber and drill files, as the rules describe them, into \
/home/user/Desktop/output, under the names that KiCad gives them. \
Other files in that folder are ignored. Save the board where it is."""

WIDTHS = {1: 0.4, 1.5: 0.6, 2: 0.8, 2.5: 1.0, 3: 1.2, 4: 2.0}
"""By the most amps that each carries."""
CLEARANCES = {15: 0.2, 30: 0.25, 50: 0.3, 100: 0.6}
"""By the most volts."""
UNROUTED = (*POWER_NETS, "PG", "GND")
MEMBERS = Match(
    ", ".join(POWER_NETS),
    lambda nets: set(nets) == set(POWER_NETS),
    unfinished=lambda nets: set(nets) < set(POWER_NETS),
)
LEFT_OPEN = (
    "via diameter",
    "via drill",
    "microvia diameter",
    "microvia drill",
    "diff pair width",
    "diff pair gap",
)
"""Of the Power class."""


def write_rules(path: Path, company: Company, plane_clearance: float) -> None:
    sheets = Sheets(company)
    sheets.page("Layout and release rules")
    sheets.notes(
        "Net classes",
        [
            "The supply nets, from the input terminal to the output terminal, are in a class named Power.",
            "Ground and all signals stay in Default. No track may be narrower than its class's track width,",
            "or closer to another net than its class's clearance.",
        ],
    )
    sheets.table(
        "Power: track width, by the rating of the board's fuse",
        ["Amps, up to", *map(str, WIDTHS)],
        [["Width, mm", *WIDTHS.values()]],
    )
    sheets.table(
        "Power: clearance, by the supply",
        ["Volts, up to", *map(str, CLEARANCES)],
        [["Clearance, mm", *CLEARANCES.values()]],
    )
    sheets.notes(
        "Ground plane",
        [
            "A filled zone covers the back copper layer, out to within 2 mm of every edge.",
            f"Its clearance is {plane_clearance:g} mm, and it joins pads with thermal reliefs.",
        ],
    )
    sheets.notes(
        "Files for the board house",
        [
            "Gerber files, with Protel filename extensions, of at least: both copper layers, both solder",
            "masks, the front silkscreen, the front fabrication layer and the outline.",
            "One Excellon drill file for plated and unplated holes, in decimal millimetres, not mirrored.",
        ],
    )
    sheets.save(path)


def build(seed: int) -> Workflow:
    random, company = Random(seed), company_for(seed)
    board, volts, plane = Regulator(random), random.choice([18, 24, 36, 48]), random.choice([0.35, 0.4, 0.45])
    width = next(each for amps, each in WIDTHS.items() if amps >= board.amps)
    clearance = next(each for most, each in CLEARANCES.items() if most >= volts)

    def write_inputs(folder: Path) -> None:
        board.layout(unrouted=UNROUTED).write(folder)
        write_rules(folder / RULES, company, plane)

    def net_class(width: float) -> Oracle:
        finding = (
            f"{board.amps:g} A needs {width:g} mm tracks, and {volts} V a clearance of {clearance:g} mm."
        )
        return [*gestures.look_up(RULES, finding), *gestures.add_net_class("Power", "V*", width, clearance)]

    chip, (x, y) = board.chip, board.ballast.pad(1)
    supply = CANVAS.route(
        [
            (board.inlet.pad(1), board.fuse.pad(1)),
            (board.fuse.pad(2), chip.pad(1)),
            (chip.pad(8), board.outlet.pad(2)),
            ((x, y), (x, y + 3)),
        ]
    )
    signal = CANVAS.route_under(chip.pad(5), (132.5, 105), board.header.pad(1))
    power = {"track width": width, "clearance": clearance, "nets": MEMBERS} | dict.fromkeys(LEFT_OPEN, ANY)
    stages = [
        Stage(
            "net-class",
            "Define the Power net class, and assign its nets.",
            Claim(PROJECT, {"Net classes": {like("Power"): power}}),
            net_class(width),
            net_class(round(width - 0.2, 1)),
            answers=[f"{width:g} mm", f"{clearance:g} mm"],
        ),
        Stage(
            "supply",
            "Route VIN, VFUSED and VOUT.",
            copper.routed(POWER_NETS, width, clearance),
            supply,
            gestures.necked(supply),
            needs=["net-class"],
        ),
        Stage(
            "signal",
            "Route PG.",
            copper.routed(["PG"], TRACK_WIDTH, CLEARANCE),
            signal,
            gestures.necked(signal),
        ),
        Stage(
            "ground",
            "Pour the ground plane.",
            copper.routed(["GND"], TRACK_WIDTH, CLEARANCE, plane=plane),
            CANVAS.pour_on_back(OUTLINE[:4], "GND", plane),
            CANVAS.pour_on_back(OUTLINE[:4], "GND", CLEARANCE),
        ),
        Stage(
            "gerbers",
            "Plot the Gerber files.",
            fabrication.GERBERS_PLOTTED,
            gestures.plot_gerbers("F.Fab", protel=True),
            gestures.plot_gerbers("F.Fab", protel=False),
            needs=["supply", "signal", "ground"],
        ),
        Stage(
            "drills",
            "Write the drill file.",
            fabrication.HOLES_LISTED,
            gestures.export_drills(merged=True),
            gestures.export_drills(merged=False),
            needs=["signal"],
        ),
    ]
    guards = [nothing_else_changed(stages, [ANY_ORIGIN, *copper.free_on(UNROUTED)])]
    request = REQUEST.format(volts=volts, rules=RULES)
    return Workflow(company.ticket(request), stages, guards, save=gestures.SAVE, write_inputs=write_inputs)
