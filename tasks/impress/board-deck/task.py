"""Revenue is consolidated in Calc, and a deck's table, bars and headline are corrected from it."""

import re
from pathlib import Path

from wgym_desktop.apps_setup import pair
from wgym_desktop.apps_setup.calc import claims
from wgym_desktop.apps_setup.calc import gestures as calc
from wgym_desktop.apps_setup.calc.inputs import inputs
from wgym_desktop.apps_setup.calc.stages import Column, computed
from wgym_desktop.apps_setup.impress import gestures as impress
from wgym_desktop.apps_setup.impress.claims import HARMLESS
from wgym_desktop.apps_setup.impress.gestures import LEAVE, MAIN, click, place, select_title, thumbnail
from wgym_desktop.apps_setup.office import Steps
from wgym_desktop.sdk import (
    ANY,
    Claim,
    Drag,
    Expect,
    Facts,
    Match,
    Say,
    Work,
    Workflow,
    company_for,
    like,
    near,
    nothing_else_changed,
    one_of,
    press,
    write,
)

from .scenario import AXIS_LEFT, FILE, HEADLINE, REGIONS, TABLE_SLIDE, Quarter, bar_top

CALC, IMPRESS = pair.members(calc.IN_PAIR, impress.IN_PAIR)
WITHIN_INCHES = 0.05
LOOK: Facts = {
    **dict.fromkeys(("aligned", "other formatting"), ANY),
    **dict.fromkeys(("bold", "italic"), False),
    "size": one_of(None, 18),
    "typeface": one_of(None, "Liberation Sans"),
    "colour": one_of(None, "#000000"),
    "hidden": None,
}
"""The table's own font, which a pasted figure may spell out."""

REQUEST = f"""\
The board's deck, {FILE}, which is open in Impress, was made from early estimates. The quarter's final \
ledger, input/ledger.ods, is open in Calc. Follow input/reporting.pdf, which the Documents button on the \
taskbar shows. On the sheet Regions, fill in each Revenue, in dollars and shown right to the dollar, and \
each Growth, shown right to 0.01%. {claims.TERMS}

Then correct the deck: the figures in its table, the lengths of its bars, to within {WITHIN_INCHES} inches, \
and the region that the title above the bars names. Edit the table and the bars that are there, and keep \
their look. Change nothing else in the deck, and save it in place too."""

REVENUE = (
    'SUMPRODUCT(SUMIFS([Ledger.Amount],[Ledger.Region],[Region],[Ledger.Customer],"External",'
    "[Ledger.Currency],$Rates.$A$2:$A$4),$Rates.$B$2:$B$4)"
)


def figure(value: float, decimals: int, unit: str = "") -> Facts:
    """A value that lies halfway may round either way."""

    def is_right(text: str) -> bool:
        text = "".join(text.replace("\u2212", "-").split())
        found = re.fullmatch(r"\$?([+-]?\d+" + r"\.\d" * decimals + f"){unit}", text)
        return bool(found and abs(float(found[1]) - value) < 0.55 * 10**-decimals)

    return LOOK | {"text": Match(f"{value:.{decimals}f}{unit}", is_right), "text formatting": LOOK}


def consolidated(quarter: Quarter) -> Work:
    revenue = Column("Revenue", "the external sales at average rates", REVENUE, quarter.revenue)
    return computed(quarter.book, "Regions", [revenue], mistake=("$B$2:$B$4", "$C$2:$C$4"), within=1)


def compared(quarter: Quarter) -> Work:
    growth = Column("Growth", "the change on last year", "[Revenue]/[Last year]-1", quarter.growth)
    return computed(quarter.book, "Regions", [growth], mistake=("-1", ""), within=0.0001)


def tabled(quarter: Quarter) -> Work:
    def play(divisor: int) -> Steps:
        rows = (f"{quarter.revenue[name] / divisor:.0f}\t{quarter.growth[name]:.1%}" for name in REGIONS)
        return [
            Say("On the second slide, clear the table's figures and type the final ones."),
            thumbnail(1),
            click(5.4, 2.5),
            # The table's toolbar has moved the slide up by a quarter of an inch.
            Drag(path=(place(5.4, 2.25), place(8.7, 3.45))),
            press("delete"),
            click(5.4, 2.25),
            write("\t\t".join(rows)),
            *LEAVE,
        ]

    rows = {
        name: {
            "cell 2": figure(quarter.revenue[name] / 1000, 0),
            "cell 3": figure(100 * quarter.growth[name], 1, "%"),
        }
        for name in REGIONS
    }
    return Work(Claim(FILE, {"Slides": {TABLE_SLIDE: {"Figures": {"table": rows}}}}), play(1000), play(1))


def redrawn(quarter: Quarter) -> Work:
    widths = {name: quarter.inches(each / 1000) for name, each in quarter.revenue.items()}

    def play(stretch: float) -> Steps:
        steps: Steps = [Say("On the third slide, name the fastest region."), *select_title(2)]
        steps += [write(HEADLINE.format(quarter.fastest)), *LEAVE]
        for row, (name, width) in enumerate(widths.items()):
            steps += [
                Say(f"Set the width of the bar for {name}. An inch stands for {1 / quarter.inches(1):g}."),
                click(AXIS_LEFT + 0.5, bar_top(row) + 0.3),
                press("f4"),
                Expect("Position and Size"),
                press("alt+d"),
                write(f"{width * stretch:.2f}\n"),
                MAIN,
            ]
        return steps

    within = 72 * WITHIN_INCHES + 0.3  # A bar may be drawn to the rounded figure.
    shapes = {
        f"{name} bar": {
            "width": near(72 * width, within),
            "x": near(72 * AXIS_LEFT, within),
            "y": near(72 * bar_top(row), within),
            "height": near(72 * 0.6, within),
        }
        for row, (name, width) in enumerate(widths.items())
    }
    names = [quarter.fastest, *["The Americas"] * (quarter.fastest == "Americas")]
    title = {"text": one_of(*(like(HEADLINE.format(name)) for name in names))}
    return Work(
        Claim(FILE, {"Slides": {quarter.early_headline: {"title": title, **shapes}}}), play(1), play(0.9)
    )


def build(seed: int) -> Workflow:
    company, quarter = company_for(seed), Quarter(seed)
    book, memo = quarter.book, quarter.memo
    stages = [
        consolidated(quarter).stage(
            "revenue",
            "Fill in each region's Revenue.",
            reading=CALC.look_up(memo.file, "Group sales are left out, and income takes the average rate."),
        ),
        compared(quarter).stage("growth", "Fill in each region's Growth.", needs=["revenue"]),
        tabled(quarter).stage(
            "table",
            "Correct the figures in the deck's table.",
            reading=[*pair.SAVE, *IMPRESS.switch_to()],
            needs=["growth"],
            answers=[f"{quarter.revenue['Europe'] / 1000:.0f}"],
        ),
        redrawn(quarter).stage("bars", "Correct the bars, and the title above them.", needs=["table"]),
    ]
    legible = claims.legible(book, {"Revenue": 1})

    def write_deck(folder: Path) -> None:
        quarter.deck(company.accent).write(folder)

    return Workflow(
        company.ticket(REQUEST),
        stages,
        [nothing_else_changed(stages, [*HARMLESS, *claims.working(book)]), legible],
        save=pair.SAVE,
        write_inputs=inputs(company, book, memo, beside=write_deck),
    )
