"""A product's properties go from Writer into Calc, and its results go back in other units."""

import re
from math import inf
from pathlib import Path

from wgym_desktop.apps_setup import pair
from wgym_desktop.apps_setup.calc import claims
from wgym_desktop.apps_setup.calc import gestures as calc
from wgym_desktop.apps_setup.calc.inputs import inputs
from wgym_desktop.apps_setup.calc.stages import Column, computed
from wgym_desktop.apps_setup.office import Steps
from wgym_desktop.apps_setup.writer import gestures
from wgym_desktop.apps_setup.writer.claims import HARMLESS, TYPED, typed_cell
from wgym_desktop.sdk import (
    Claim,
    Match,
    Say,
    Work,
    Workflow,
    company_for,
    like,
    nothing_else_changed,
    one_of,
    press,
    write,
)

from .scenario import FILE, REFERENCE, Plant

WRITER, CALC = pair.members(gestures.IN_PAIR, calc.IN_PAIR)

REQUEST = f"""\
Our insulation board's environmental product declaration, {FILE}, is open in Writer and still lacks its \
figures. The plant's data for last year, input/plant.ods, is open in Calc. Follow input/category-rules.pdf, \
which the Documents button on the taskbar shows. In the workbook, each flow's Per unit should be the amount \
of it that falls to one functional unit of board, right to 0.001, and Results should have each module's \
three indicators for that unit, right to 0.01. {claims.TERMS}

In the declaration, put the reference flow in place of MASS and fill in the table of results, whose \
figures may be off by one in their last digit. Change nothing else there, and save it in place too."""

SUMMED = "SUMPRODUCT(($Flows.$B$2:$B$7=[Module])*$Flows.${0}$2:${0}$7*$Flows.$G$2:$G$7)"


def scientific(value: float) -> Match:
    last_digit = 10.0 ** (int(f"{value:.2E}".partition("E")[2]) - 2)

    def is_right(text: str) -> bool:
        is_in_form = re.fullmatch(
            r"[1-9]\.\d\d[Ee][+-]?\d\d?\d?", text := text.strip().replace("\u2212", "-")
        )
        return bool(is_in_form) and abs(float(text) - float(f"{value:.2E}")) < 1.5 * last_digit

    return Match(f"{value:.2E}", is_right)


def referenced(plant: Plant) -> Work:
    roundings = (like(REFERENCE.format(f"{plant.mass + nudge:.2f}")) for nudge in (-1e-6, 1e-6))
    goal = {"Body": {REFERENCE.format("MASS")[:40]: TYPED | {"text": one_of(*roundings)}}}
    right, as_sold = (gestures.replace("MASS", f"{each:.2f}") for each in (plant.mass, plant.density * 0.08))
    return Work(Claim(FILE, goal), right, as_sold)


def allocated(plant: Plant) -> Work:
    share = "$Products.$C$2/SUMPRODUCT($Products.$B$2:$B$3,$Products.$C$2:$C$3)"
    share = share if plant.by_revenue else "1/SUM($Products.$B$2:$B$3)"
    mass = f"{plant.density}*{plant.conductivity}*{plant.resistance}"
    meaning = f"the board's share by {'revenue' if plant.by_revenue else 'mass'}, for the reference flow"
    flows = Column("Per unit", meaning, f"[Amount]*{share}/1000*{mass}", plant.per_unit)
    return computed(plant.book, "Flows", [flows], mistake=("/1000", "/100"), within=0.001)


def assessed(plant: Plant) -> Work:
    book = plant.book
    results = [
        Column(
            name, "the module's flows times their factors", SUMMED.format(book["Flows"].letter(name)), values
        )
        for name, values in plant.results.items()
    ]
    return computed(book, "Results", results, mistake=("=", "<>"), within=0.01)


def declared(plant: Plant) -> Work:
    def play(water_unit: int) -> Steps:
        *rows, water = plant.declared.values()
        lines = (
            "\t".join(f"{each:.2E}" for each in row) for row in (*rows, [each * water_unit for each in water])
        )
        return [
            Say("Go to the table's last heading. Tab through it, with MJ turned to kWh and litres to m³."),
            *gestures.find("A1-A3"),
            press("end"),
            write("".join(f"\t\t{line}" for line in lines)),
        ]

    table = {
        label: {f"cell {at}": typed_cell(scientific(each)) for at, each in enumerate(row, 2)}
        for label, row in plant.declared.items()
    }
    return Work(Claim(FILE, {"Body": {"table (2)": table}}), play(1), play(1000))


def build(seed: int) -> Workflow:
    company, plant = company_for(seed), Plant(seed)
    book, memo = plant.book, plant.memo
    stages = [
        referenced(plant).stage(
            "reference",
            "Put the reference flow into the declaration.",
            reading=WRITER.look_up(memo.file, "The mass is density times conductivity times resistance."),
            answers=[f"{plant.mass:.2f}"],
        ),
        allocated(plant).stage(
            "allocation", "Fill in each flow's Per unit.", reading=[*gestures.SAVE, *CALC.switch_to()]
        ),
        assessed(plant).stage("assessment", "Fill in the sheet Results.", needs=["allocation"]),
        declared(plant).stage(
            "declaration",
            "Fill in the declaration's table of results.",
            reading=[*pair.SAVE, *WRITER.switch_to()],
            needs=["assessment"],
            answers=[f"{row[-1]:.2E}" for row in plant.declared.values()],
        ),
    ]
    # The results may be shown in the declaration's notation, to be copied from there.
    legible = claims.legible(book, dict.fromkeys(plant.results, inf))

    def write_declaration(folder: Path) -> None:
        plant.document(company.name).write(folder, company.accent)

    return Workflow(
        company.ticket(REQUEST),
        stages,
        [nothing_else_changed(stages, [*HARMLESS, *claims.working(book)]), legible],
        save=pair.SAVE,
        write_inputs=inputs(company, book, memo, beside=write_declaration),
    )
