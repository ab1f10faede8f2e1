"""One table of phrasings, against every value that a built-in task asks for. No app is needed."""

import pytest

from tests.test_answers import judged
from wgym_desktop.catalog.tasks import load_task, task_ids
from wgym_desktop.model.actions import Done

UNITS = {
    "blender/turntable": {"angle": ("{}°", "{} degrees", "{} rad")},
    "freecad/drive-shaft": {"mass": ("{} g", "{} grams", "{} kg")},
    "gnucash/bank-reconciliation": {"outstanding total": ("${}", "{} USD", "€{}")},
    "gnucash/quarter-close": {"net profit": ("${}", "{} dollars", "{} cents")},
    "homebank/budget-review": {"overspend": ("${}", "USD {}", "{}%")},
    "homebank/payee-cleanup": {"total": ("${}", "US${}", "{} EUR")},
    "inkscape/evacuation-plan": {"length": ("{} m", "{} meters", "{} mm")},
    "kicad/enclosure-fit": {"area": ("{} mm²", "{} sq. mm", "{} cm^2")},
    "pymol/binding-site-figure": {"distance": ("{} Å", "{} angstroms", "{} nm")},
    "qgis/works-notice": {"dwellings": ("{} dwellings", "{}", "{} m")},
    "saga/burn-severity": {"area": ("{} ha", "{} hectares", "{} acres")},
    "saga/cut-and-fill": {
        "deepest cut": ("{} m", "{}m", "{} ft"),
        "net fill": ("{} m³", "{} cubic metres", "{} m²"),
    },
    "saga/solar-site": {"area": ("{} ha", "{}ha", "{} square metres")},
    "tiled/camp-ambush": {"gold": ("{} gold", "{} coins", "{} px")},
    "weka/failure-models": {"recall": ("{}", "{}", "{}%")},
}
"""Each number with its unit, in another spelling, and with a wrong unit. Any other value is a name."""

RIGHT = [
    "{label}: {bare}",
    "{label}: {value}",
    "{label} = {spelled}.",
    "**{label}:** {value}",
    '{{"{label}": "{bare}"}}',
    "The {label} is **{value}**, not {other}.",
    "{label}: {value} (196 cells)",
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
    "{label}: -{bare}",
    "{label}: {value} + {rest} = {other}",
]


def said(oracle):
    return [step.answer for step in oracle or () if isinstance(step, Done)]


def reported(name, seed):
    return [stage for stage in load_task(name, seed).workflow.stages if said(stage.oracle)]


STAGES = {f"{name}:{stage.name}": (name, stage) for name in task_ids() for stage in reported(name, 3)}


@pytest.mark.parametrize(("name", "stage"), STAGES.values(), ids=STAGES)
def test_every_phrasing_of_every_reported_value(name, stage):
    (label, bare), (_, slip) = (said(each)[0].split(": ") for each in (stage.oracle, stage.slip))
    right, wrong = RIGHT + RIGHT_ALONE * (len(UNITS.get(name, "")) < 2), WRONG
    words = {"label": label, "bare": bare, "value": bare, "spelled": bare.upper(), "other": slip}
    if bare[0].isdigit():
        usual, spelled, misfit = (each.format for each in UNITS[name][label])
        right, wrong = right + RIGHT_NUMBERS, wrong + WRONG_NUMBERS
        words |= {"value": usual(bare), "spelled": spelled(bare), "misfit": misfit(bare)}
        words |= {"other": usual(slip), "rest": f"{abs(float(bare) - float(slip)):g}"}
    expected = {each.format(**words): "pass" for each in right}
    expected |= {each.format(**words): "wrong" for each in wrong}
    assert {answer: judged(stage.check, answer).status for answer in expected} == expected
