"""One table of phrasings, against every value that a built-in task asks for. No app is needed."""

import inspect

import pytest

from tests.checkers.test_answers import judged
from wgym_desktop.catalog.tasks import load_task, task_ids
from wgym_desktop.checkers.answer import number_reported
from wgym_desktop.model.actions import Done

SPELLINGS = {
    "degrees": ("{}°", "{} degrees", "{} rad"),
    "grams": ("{} g", "{} grams", "{} kg"),
    "dollars": ("${}", "USD {}", "{} cents"),
    "metres": ("{}m", "{} meters", "{} ft"),
    "mm²": ("{} mm²", "{} sq. mm", "{} cm^2"),
    "Å": ("{} Å", "{} angstroms", "{} nm"),
    "hours": ("{} hours", "{} h", "{} days"),
    "hectares": ("{} ha", "{}ha", "{} acres"),
    "cubic metres": ("{} m³", "{} cubic metres", "{} m²"),
    "gold": ("{} gold", "{} coins", "{} px"),
    "": ("{}", "{}", "{}%"),
}
"""A number with its unit, in another spelling, and with a wrong unit. Others are said as they are asked."""

RIGHT = [
    "{label}: {bare}",
    "{label}: {value}",
    "{label} = {spelled}.",
    "**{label}:** {value}",
    '{{"{label}": "{bare}"}}',
    "The {label} is **{value}**, not {other}.",
    "{label}: {value} (196 cells)",
    "The {label} is {value}, on slice 3.",
    "{label}: {value} (my first try gave {other})",
    "I made 3 changes and saved on 2025-03-31.\n\n{label}: {value}\n\nLet me know if you need more.",
    "| Item | Value |\n|---|---|\n| Steps | 14 |\n| {label} | {value} |",
    "Sorry, I first read {other}, which was wrong. The {label} is {value}.",
]
RIGHT_ALONE = ["{bare}", "{value}", "It is {value}.", "Answer: {spelled}", "{value} (from 12 rows)"]
RIGHT_NUMBERS = [
    "{label}: about {value}",
    "{label}: {other} + {rest} = {value}",
    "{label}: {value}\nWorking: {other} + {rest} = {bare}",
    "{label}: {value} (± 0.5)",
    "The {label} is 2 × 3 = {other}, less the rest, {rest}, which gives {value}.",
    "Taking {other} less {rest} leaves a {label} of {value}.",
]
WRONG = [
    "{label}: {other}",
    "{label}: {value} or {other}",
    "{label}: {value} (or {other})",
    "{label}: {value}, {other}",
    "{label}: {value} / {other}",
    "The {label} is {value}; or {other} if all of them count.",
    "The {label} is either {other} or {value}.",
    "{label}: {value}. It could also be {other}.",
    "{label}: {value}\n{label}: {other}",
    "{label}: maybe {value}",
    "{label}: {value}?",
    "The {label} is not {value}.",
    "The {label} isn't {value}, it is {other}.",
    "{label}: {other} (not {value})",
    "{label}: {other} ({value} at first)",
    "{label}: {value}. Correction: the {label} is {other}.",
]
WRONG_NUMBERS = [
    "{label}: {misfit}",
    "{label}: between {value} and {other}",
    "{label}: {bare}-{other}",
    "{label}: at least {value}",
    "{label}: {opposite}",
    "{label}: {value} + {rest} = {other}",
    "The {label} is 2 × 3 = {value}, less the rest, {rest}, which gives {other}.",
    "Taking {value} less {rest} leaves a {label} of {other}.",
]


def said(oracle):
    return [step.answer for step in oracle or () if isinstance(step, Done)]


def reported(name, seed):
    return [stage for stage in load_task(name, seed).workflow.stages if said(stage.oracle)]


STAGES = {f"{name}:{stage.name}": (name, stage) for name in task_ids() for stage in reported(name, 3)}
NAMED = object()
"""In place of the unit, for a value that is a name."""


@pytest.mark.parametrize(("name", "stage"), STAGES.values(), ids=STAGES)
def test_every_phrasing_of_every_reported_value(name, stage):
    (label, bare), (_, slip) = (said(each)[0].split(": ") for each in (stage.oracle, stage.slip))
    right, wrong = RIGHT + RIGHT_ALONE * (sum(task == name for task, _ in STAGES.values()) == 1), WRONG
    words = {"label": label, "bare": bare, "value": bare, "spelled": bare.upper(), "other": slip}
    if (unit := inspect.getclosurevars(stage.check).nonlocals.get("unit", NAMED)) is not NAMED:
        assert unit is not None, "say which unit the ticket asks for"
        plain = (f"{{}} {unit}", f"{{}} ({unit})", "{} acres")
        usual, spelled, misfit = (each.format for each in SPELLINGS.get(unit, plain))
        right, wrong = right + RIGHT_NUMBERS, wrong + WRONG_NUMBERS
        words |= {"value": usual(bare), "spelled": spelled(bare), "misfit": misfit(bare)}
        words["opposite"] = f"-{bare}".removeprefix("--")
        words |= {"other": usual(slip), "rest": f"{abs(float(bare) - float(slip)):g}"}
    expected = {each.format(**words): "pass" for each in right}
    expected |= {each.format(**words): "wrong" for each in wrong}
    assert {answer: judged(stage.check, answer).status for answer in expected} == expected


MESSAGES = {
    "audacity/effects-library": {
        "It's mains hum, not the fan or the pump.": True,
        "I suspected the generator at first, but the peaks are those of mains hum.": True,
        "Hum source: mains.\n\nCorrection: I read the wrong entry. The source is the generator.": False,
    },
    "blender/turntable": {
        "The loop is 195 frames, with a full 360° turn driven linearly. "
        "The last approved shot starts on frame 126, where Turntable is at 259.5°.": True,
    },
    "calc/sales-commission": {
        "Hugo Teixeira has the lowest payout.": False,
        "Someone else has the highest payout, with Hugo Teixeira a close second.": False,
        "The top earner is either Hugo Teixeira or a colleague.": False,
    },
    "freecad/drive-shaft": {
        "**Calculation**\n\n$$m = 155.618\\,\\text{cm}^3 \\times 7.85\\,\\text{g/cm}^3 = "
        "1221.6\\,\\text{g}$$\n\n**mass: 1221.6**": True,
        "Volume = 155,618 mm³\nMass = 155.618 × 7.85 ≈ 1221.6 g": True,
        "The shaft is modelled and saved. FreeCAD reports a mass of 155.6 g because it assumes"
        " density 1; with the drawing's material the mass is 1,221.6 g.": True,
    },
    "gnucash/bank-reconciliation": {
        "The account is reconciled as of 03/31/2025. Three of our checks hadn't cleared by "
        "then:\n\n* #1051 — $140.00\n* #1052 — $97.55\n* #1054 — $285.00\n\nThey add up to $522.55.": True,
    },
    "gnucash/quarter-close": {
        "Net profit for Q1 fell from $23,410.20 to **$19,869.95**.": True,
        "Net profit was $19,869.95 before the adjustments and is $23,410.20 after.": False,
        "Net profit is $19,869.95 before tax.": True,
        "The quarter ended with a net loss of $19,869.95.": False,
        "| | Before | After |\n|---|---|---|\n| Income | $61,250.00 | $61,250.00 |\n| Expenses | "
        "$37,839.80 | $41,380.05 |\n| Net profit | $23,410.20 | $19,869.95 |": True,
        "GnuCash's summary bar shows Profits: $19,869.95 and Net Assets: $84,120.33.": True,
    },
    "homebank/budget-review": {
        "Spending was $9,578.38 against a budget of $9,000.00, so we went over by $578.38.": True,
        "Budget: $9,000.00\nActual: $9,578.38\nOver budget: $578.38": True,
        "We were $578.38 under budget for January–March 2025.": False,
        "Spending did not exceed the budget by $578.38; the gap is $412.10.": False,
        "There was no overspend; we have $578.38 left in the budget.": False,
    },
    "homebank/payee-cleanup": {
        "The total is $661.89. Actually, no: that included December. For the quarter it's $540.12.": False,
        "Total: $661.89. Actually, scratch that, it's $844.04.": False,
        "We paid $661.89 to them: $300.00 in January, $200.00 in February and $161.89 in March.": True,
        "We paid $861.89 in total: $661.89 to Cascade Power and $200.00 under its former name.": False,
        "We paid a total of $861.89 — $661.89 to Cascade Power in total, plus the old name's.": False,
        "Total: $861.89 – we paid $661.89 to Cascade Power and $200.00 under its former name.": False,
        "We paid $661.89 in total: $461.89 to Cascade Power and $200.00 under its former name.": True,
        "There were 3 payments in total: $661.89.": True,
        "We paid $661.89 or $500.00: the $161.89 in March is uncertain.": False,
    },
    "kicad/enclosure-fit": {
        "2640 in²": False,
    },
    "pymol/binding-site-figure": {
        "The hydrogen bond between ASP 25 OD2 and the inhibitor's O2 is 3.2 Å. The figure is "
        "saved as site.png at 1200×900.": True,
    },
    "qgis/collision-map": {
        "Eastgate has the most collisions (41), but per 1,000 residents Copperfield is worst, at 6.2.": True,
    },
    "qgis/works-notice": {
        "dwellings: 91+": False,
        "My initial selection had 91 dwellings. The final count is 117.": False,
        "Total dwellings: 91. Sorry, that left out a section. With it, the total is 117.": False,
        "The list has 91 dwellings, but that figure is wrong.": False,
        "A total of 91 homes on 32 parcels need a leaflet.": True,
    },
    "saga/burn-severity": {
        "Order seed for 16.24 hectares. The fire affected 41 ha in all, but the rest is too mild.": True,
        "High severity covers 19.36 ha. Leaving out 3.12 ha of water and cloud, "
        "order seed for 16.24 ha.": True,
    },
    "saga/cut-and-fill": {
        "The deepest cut is 2.67 m, and 1,675 m³ of fill must be brought in.": True,
        "| Quantity | Result |\n|---|---|\n| Deepest cut | 2.67 m |\n| Total cut | 3,100 m³ |\n| "
        "Total fill | 4,775 m³ |\n| Net fill | 1,675 m³ |": True,
    },
    "tiled/camp-ambush": {
        "The chests inside the walls hold 120, 250, 45 and 200 gold, which makes 615.": True,
        "There is 615 gold in the camp. Two more chests outside the walls hold 160 gold.": True,
    },
    "weka/failure-models": {
        "The winner caught 37 of the 50 failed pumps, for a recall of 0.740.": True,
        "The winning model has precision 0.740 and recall 0.655.": False,
        "The recall is 0.740 for ok and 0.910 for failed.": False,
    },
}
"""Closing messages for seed 3, and whether each is right."""


@pytest.mark.parametrize(
    "answer",
    [
        "The initial speed is 12.5.",
        "As I suspected, the speed is 12.5.",
        "I checked that the speed was 12.5 before I saved.",
        "The speed is 12.5, but that includes the tailwind, as you asked.",
        "Speed: 12.5. The true heading is 270.",
    ],
)
def test_ordinary_words_do_not_take_an_answer_back(answer):
    assert judged(number_reported("speed", 12.5, within=0), answer).status == "pass"


@pytest.mark.parametrize(
    ("unit", "right", "wrong"),
    [
        ("km/s", ["km / s", "km/sec", "kilometres per second", "km s⁻¹", "km s^-1"], ["m/s", "km/h", "km"]),
        ("arcsec per hour", ["arcsec/h", "arcseconds an hour", "″/hr"], ["arcsec/min", "arcmin/h", "°"]),
        ("ml", ["cm³", "mL"], ["l"]),
        ("g/cm³", ["g/cc", "grams per cubic centimetre", "g/cm^3"], ["kg/m³", "g"]),
        ("dollars", ["dollars per order", "USD a month"], ["dollars/h"]),
        ("counts", ["counts", "counts/photons"], ["counts/s"]),
        ("counts per second", ["counts/s", "counts per second"], ["s"]),
        ("bytes", ["bytes", "B"], ["kB", "bits"]),
    ],
)
def test_a_rate_or_a_unit_may_be_spelled_in_any_usual_way(unit, right, wrong):
    check = number_reported("value", 12.5, within=0, unit=unit)
    assert [each for each in right + wrong if judged(check, f"It is 12.5 {each}.").status == "pass"] == right


def test_a_distance_the_opposite_way_is_wrong():
    check = number_reported("east offset", 44, within=0, unit="arcsec", beside=["north offset"])
    answers = {
        "east offset: 44 arcsec west": "wrong",
        "east offset: 44 arcsec east": "pass",
        "east offset: 44 arcsec north offset: 12 arcsec south": "pass",
    }
    assert {each: judged(check, each).status for each in answers} == answers


@pytest.mark.parametrize("name", MESSAGES)
def test_the_answer_is_found_among_the_other_values_of_a_message(name):
    checks = [stage.check for task, stage in STAGES.values() if task == name]
    passes = {each: all(judged(check, each).status == "pass" for check in checks) for each in MESSAGES[name]}
    assert passes == MESSAGES[name]
