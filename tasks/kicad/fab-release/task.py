"""The last nets of a regulator, to house rules that depend on its fuse and its supply."""

from pathlib import Path
from random import Random

from wgym_desktop.apps_setup.freecad.drafting import Sheets
from wgym_desktop.apps_setup.kicad import gestures
from wgym_desktop.apps_setup.kicad.layout import CLEARANCE, TRACK_WIDTH
from wgym_desktop.apps_setup.kicad.regulator import BOARD, CANVAS, NAME, OUTLINE, POWER_NETS, Regulator
from wgym_desktop.checkers.kicad_copper import copper_kept, poured, routed
from wgym_desktop.checkers.kicad_exports import gerbers_plotted, holes_listed
from wgym_desktop.checkers.kicad_parts import parts_kept
from wgym_desktop.checkers.kicad_project import class_defined, class_kept
from wgym_desktop.checkers.kicad_shapes import outline_kept
from wgym_desktop.model.company import Company, company_for
from wgym_desktop.model.oracle import Oracle
from wgym_desktop.model.task import Guard, Stage, Workflow

RULES = "layout-rules.pdf"

REQUEST = """\
The regulator board that is open in KiCad runs from a {volts} V supply, and is due at the board house. \
Please finish it to our rules in input/{rules}, which the Documents button on the taskbar shows: set up its \
Power net class, route VIN, VFUSED, VOUT and PG, and connect GND with a ground plane. The parts, the \
outline, the existing tracks and the Default net class must stay as they are.

Then write the finished board's Gerber and drill files, as the rules describe them, into \
/home/user/Desktop/output, under the names that KiCad gives them. Save the board where it is."""

WIDTHS = {1: 0.4, 1.5: 0.6, 2: 0.8, 2.5: 1.0, 3: 1.2, 4: 2.0}
"""By the most amps that each carries."""
CLEARANCES = {15: 0.2, 30: 0.25, 50: 0.3, 100: 0.6}
"""By the most volts."""
GERBERS = {
    "F.Cu": "F_Cu.gtl",
    "B.Cu": "B_Cu.gbl",
    "F.Mask": "F_Mask.gts",
    "B.Mask": "B_Mask.gbs",
    "F.SilkS": "F_Silkscreen.gto",
    "F.Fab": "F_Fab.gbr",
    "Edge.Cuts": "Edge_Cuts.gm1",
}
UNROUTED = (*POWER_NETS, "PG", "GND")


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
    stages = [
        Stage(
            "net-class",
            "Define the Power net class, and assign its nets.",
            class_defined(BOARD, "Power", POWER_NETS, width=width, clearance=clearance),
            net_class(width),
            net_class(round(width - 0.2, 1)),
            answers=[f"{width:g} mm", f"{clearance:g} mm"],
        ),
        Stage(
            "supply",
            "Route VIN, VFUSED and VOUT.",
            routed(BOARD, POWER_NETS, OUTLINE, width=width, clearance=clearance),
            supply,
            gestures.necked(supply),
            needs=["net-class"],
        ),
        Stage(
            "signal",
            "Route PG.",
            routed(BOARD, ["PG"], OUTLINE, width=TRACK_WIDTH, clearance=CLEARANCE),
            signal,
            gestures.necked(signal),
        ),
        Stage(
            "ground",
            "Pour the ground plane.",
            poured(BOARD, "GND", "B.Cu", OUTLINE, clearance=plane),
            CANVAS.pour_on_back(OUTLINE[:4], "GND", plane),
            CANVAS.pour_on_back(OUTLINE[:4], "GND", CLEARANCE),
        ),
        Stage(
            "gerbers",
            "Plot the Gerber files.",
            gerbers_plotted(BOARD, {layer: f"output/{NAME}-{name}" for layer, name in GERBERS.items()}),
            gestures.plot_gerbers("F.Fab", protel=True),
            gestures.plot_gerbers("F.Fab", protel=False),
            needs=["supply", "signal", "ground"],
        ),
        Stage(
            "drills",
            "Write the drill file.",
            holes_listed(BOARD, f"output/{NAME}.drl"),
            gestures.export_drills(merged=True),
            gestures.export_drills(merged=False),
            needs=["signal"],
        ),
    ]
    guards = [
        Guard("parts", "The parts are as they were.", parts_kept(BOARD)),
        Guard("tracks", "The existing tracks are as they were.", copper_kept(BOARD, growing=UNROUTED)),
        Guard("outline", "The outline is as it was.", outline_kept(BOARD)),
        Guard("default-class", "The Default net class is as it was.", class_kept(BOARD, "Default")),
    ]
    request = REQUEST.format(volts=volts, rules=RULES)
    return Workflow(company.ticket(request), stages, guards, save=gestures.SAVE, write_inputs=write_inputs)
