"""A regulator gets a new output voltage. The order names parts by what they do, so the nets must be read."""

from pathlib import Path
from random import Random

from wgym_desktop.apps_setup.kicad import gestures
from wgym_desktop.apps_setup.kicad.regulator import (
    BOARD,
    BOTTOM,
    CANVAS,
    LEFT,
    LEGEND_AT,
    RIGHT,
    TOP,
    WITHIN,
    Regulator,
)
from wgym_desktop.apps_setup.memo import Memo
from wgym_desktop.sdk import (
    Claim,
    Free,
    Oracle,
    Say,
    Stage,
    Workflow,
    company_for,
    near,
    nothing_else_changed,
)

from . import goals

REQUEST = """\
Please apply change order input/change-order.pdf, which the Documents button on the taskbar shows, to the \
regulator board that is open in KiCad. There is no schematic to update. Positions must be right to 0.05 mm, \
and nothing else on the board may change.

Then write the changed board's position file for our assembler into /home/user/Desktop/output, under the \
name that KiCad gives it: CSV, in millimetres from the new origin, listing only the surface-mount parts that \
are fitted. An empty one for the back may lie beside it. Save the board where it is."""

E12 = (10, 12, 15, 18, 22, 27, 33, 39, 47, 56, 68, 82)
STOCK = [figure * decade for decade in (10, 100, 1000) for figure in E12]
REFERENCE_VOLTS, LED_VOLTS = 1.25, 2


def marked(ohms: int) -> str:
    return f"{ohms / 1000:g}k" if ohms >= 1000 else str(ohms)


def build(seed: int) -> Workflow:
    random, company = Random(seed), company_for(seed)
    board = Regulator(random)
    volts, milliamps = random.choice([5, 6, 9, 12]), random.choice([2, 3.5, 6])
    ideal = board.lower_kilohms * 1000 * (volts / REFERENCE_VOLTS - 1)
    upper = min(STOCK, key=lambda ohms: abs(ohms - ideal))
    ballast = next(ohms for ohms in STOCK if (volts - LED_VOLTS) * 1000 <= milliamps * ohms)
    inset, drop = random.choice([4, 5.5, 7]), random.choice([3.5, 4.5, 6.5])
    fiducial, origin = (RIGHT - inset, TOP + drop), (LEFT, BOTTOM)
    legend, spare = board.legend(chr(ord(board.revision) + 1)), board.feed_forward
    order = Memo(
        "change-order.pdf",
        f"Change order for {board.number}: {volts:g} V output",
        {
            "1. Output voltage": f"U1 holds its FB pin at {REFERENCE_VOLTS} V. Change the resistor between"
            f" VOUT and FB to the stock value that brings the output closest to {volts:g} V.",
            "2. Indicator": f"D1 drops {LED_VOLTS} V. Change its series resistor to the lowest stock value"
            f" that keeps it at or under {milliamps:g} mA with an output of {volts:g} V.",
            "3. Feed-forward capacitor": "The capacitor between VOUT and FB is no longer fitted. Leave it"
            " on the board, marked Do not populate.",
            "4. Fiducial": f"Move FID3 so that its centre is {inset:g} mm from the right edge and"
            f" {drop:g} mm from the top edge.",
            "5. Revision": "Advance the revision letter on the silkscreen by one.",
            "6. Origin": "Put the drill and place file origin on the board's lower left corner.",
            "Stock": f"The E12 series, in every decade: {', '.join(f'{each / 10:.1f}' for each in E12)}.",
        },
    )

    def write_inputs(folder: Path) -> None:
        board.layout().write(folder)
        order.write(folder, company)

    def resistors(series: int) -> Oracle:
        return [
            *gestures.look_up(
                order.file, f"For {volts:g} V the upper resistor would ideally be {ideal:.0f} Ω."
            ),
            *CANVAS.set_value(board.upper, marked(upper)),
            Say(f"{marked(series)} keeps the LED within {milliamps:g} mA."),
            *CANVAS.set_value(board.ballast, marked(series)),
        ]

    values = {board.upper.reference: upper, board.ballast.reference: ballast}
    resistances = {name: {"value": goals.resistance(ohms, marked(ohms))} for name, ohms in values.items()}
    left_out = {part.reference: {"do not populate": part is spare or None} for part in board.parts}
    fitted = [
        part.reference
        for part in board.parts
        if part.package.electrical and not part.package.drill and part is not spare
    ]
    stages = [
        Stage(
            "resistors",
            "Give the feedback resistor and the LED's resistor their new values.",
            Claim(BOARD, {"Parts": resistances}),
            resistors(ballast),
            resistors(STOCK[STOCK.index(ballast) - 1]),
            answers=list(map(marked, values.values())),
        ),
        Stage(
            "not-fitted",
            "Mark the feed-forward capacitor Do not populate.",
            Claim(BOARD, {"Parts": left_out}),
            CANVAS.mark_not_fitted(spare),
            CANVAS.mark_not_fitted(board.upper),
        ),
        Stage(
            "fiducial",
            "Move FID3 to its new place.",
            Claim(BOARD, {"Parts": {"FID3": {"at": near(fiducial, WITHIN)}}}),
            CANVAS.move(board.fiducial, fiducial),
            CANVAS.move(board.fiducial, (RIGHT - drop, TOP + inset)),
        ),
        Stage(
            "revision",
            "Advance the revision on the silkscreen.",
            goals.legend(board.legend(board.revision), legend),
            CANVAS.rewrite(LEGEND_AT, legend),
            CANVAS.rewrite(LEGEND_AT, board.legend("Z")),
        ),
        Stage(
            "origin",
            "Set the drill and place file origin.",
            Claim(BOARD, {"Setup": {"drill and place origin": near(origin, WITHIN)}}),
            CANVAS.place_origin(origin),
            CANVAS.place_origin((LEFT, TOP)),
        ),
        Stage(
            "positions",
            "Write the position file of the fitted surface-mount parts.",
            goals.positions_listed(fitted),
            gestures.export_positions(fitted_only=True),
            gestures.export_positions(fitted_only=False),
            needs=["resistors", "not-fitted", "origin"],
        ),
    ]
    free = [
        Free(("Parts", spare.reference, "exclude from *"), "A part that is not fitted need be in no list."),
        Free(("Parts", "FID3", "angle"), "A fiducial is round."),
    ]
    guards = [nothing_else_changed(stages, free)]
    return Workflow(company.ticket(REQUEST), stages, guards, save=gestures.SAVE, write_inputs=write_inputs)
