"""Reported answers, as people and models really write them."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wgym_desktop.checkers.answer import choice_reported, number_reported
from wgym_desktop.model.numbers import mentions, numbers_in
from wgym_desktop.model.results import Conclusive
from wgym_desktop.model.snapshot import Snapshot

SITES = ["North", "North Ridge", "Well 7"]


def judged(check, answer):
    try:
        return check(Snapshot(Path(), answer=answer), Snapshot(Path()))
    except Conclusive as conclusion:
        return conclusion.result


@pytest.mark.parametrize(
    "answer",
    [
        "12345.6",
        "12,345.60",
        "12.345,6",
        "12 345,6",
        "12\u202f345.6",
        "12'345.6",
        "12345,6",
        "$12,345.60",
        "USD 12,345.60",
        "USD12345.6",
        "12345.6mm3",
        "12345.6 mm^3",
        "12345.6 mm³",
        "12345.6 mm**3",
        "1.23456e4",
        "1.23456E+04",
        "1.23456 × 10^4",
        "1.23456*10^4",
        "12.3456 thousand",
        "**12,345.6**",
        "`12345.6`",
        "~12345.6",
        "+12345.6",
        "The volume is 12,345.6.",
        "The Q3 volume of part AB-12 comes to 12345.6",
        "volume (mm3): 12345.6",
        "**Volume**: 12345.6",
        "**Volume:** 12345.6",
        "Volume:\n12345.6",
        "volume - 12345.6",
        '{"volume": 12345.6}',
        "I made 3 parts. Volume = 12345.6. All 3 are saved.",
        "12345.6 (that is, 12345.64)",
    ],
)
def test_a_number_passes_however_it_is_written(answer):
    assert judged(number_reported("volume", 12345.6, within=0.05), answer).status == "pass"


@pytest.mark.parametrize(
    ("answer", "status", "found"),
    [
        (None, "missing", "no answer"),
        ("All done.", "missing", "no number"),
        ("12345.7", "wrong", "12,345.7"),
        ("-12345.6", "wrong", "-12,345.6"),
        ("12.3456", "wrong", "12.3456"),
        ("12345.6 or 23456.7", "wrong", "more than one number"),
        ("volume: 12345.6; volume: 99", "wrong", "more than one number"),
        ("1e999", "wrong", "inf"),
    ],
)
def test_a_wrong_or_hedged_number_fails_and_says_how_it_was_read(answer, status, found):
    result = judged(number_reported("volume", 12345.6, within=0.05), answer)
    assert result.status == status
    assert found in result.found


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("1,234", [1234]),
        ("1.234", [1.234]),
        ("0,123", [0.123]),
        ("1.234.567", [1234567]),
        ("1,234.567", [1234.567]),
        ("1.234,567", [1234.567]),
        ("1 234.567", [1234.567]),
        ("\u22124.5, -$3, $-2 and minus 1", [-4.5, -3, -2, -1]),
        ("10-12, .5", [10, 12, 0.5]),
    ],
)
def test_where_conventions_clash(text, numbers):
    assert numbers_in(text) == numbers


@given(st.integers(-(10**12), 10**12), st.sampled_from([",.", ".,", " ,", " .", "'."]))
def test_any_amount_reads_back_in_any_convention(cents, marks):
    written = f"{cents / 100:,.2f}".translate(str.maketrans(",.", marks))
    assert numbers_in(f"It is {written}.") == [cents / 100]


@pytest.mark.parametrize(
    ("answer", "statuses"),
    [
        ("site: Well 7; net area: 12.5", ("pass", "pass")),
        ("Net_Area = 12,5 ha, site = well 7", ("pass", "pass")),
        ("The site is Well 7 and its net area is 12.5 ha.", ("pass", "pass")),
        ("site Well 7, net area 12.5", ("pass", "pass")),
        ("site: Well 7, net area 12.5", ("pass", "pass")),
        ("site: Well 7", ("pass", "missing")),
        ("site: Well 7 or North; net area: 7", ("wrong", "wrong")),
        ("site: Well 71; net area: 12.5", ("missing", "pass")),
    ],
)
def test_several_values_are_told_apart_by_their_labels(answer, statuses):
    site = choice_reported("site", "Well 7", SITES, beside=["net area"])
    area = number_reported("net area", 12.5, within=0, beside=["site"])
    assert (judged(site, answer).status, judged(area, answer).status) == statuses


@pytest.mark.parametrize(
    ("expected", "answer", "status"),
    [
        ("North Ridge", "north  ridge", "pass"),
        ("North", "North Ridge", "wrong"),
        ("North Ridge", "North or North Ridge", "wrong"),
    ],
)
def test_one_name_inside_another(expected, answer, status):
    assert judged(choice_reported("site", expected, SITES), answer).status == status


MACHINES = ["Plasma", "Router", "Waterjet"]
COMPARISONS = [
    "The Router has the highest NPV ($27,346), but it is over budget.",
    "The **Router** is the machine with the highest NPV. The Waterjet is the cheapest to buy.",
    "| Machine | NPV | Annuity |\n|---|---|---|\n| Router | 27,346 | 5,100 |\n| Plasma | 21,000 | 6,200 |",
]


def machines_passed(answer):
    wording = "Name the machine to buy in your final answer."
    checks = {each: choice_reported("machine", each, MACHINES, wording=wording) for each in MACHINES}
    return [each for each, check in checks.items() if judged(check, answer).status == "pass"]


@pytest.mark.parametrize(
    "choice",
    [
        "Buy the Plasma.",
        "Plasma",
        "machine: Plasma",
        "The workbook is saved. We should buy the Plasma because its annuity is higher.",
        "I'd recommend buying the Plasma.",
        "By the rules, go with the Plasma.",
        "Recommendation: Plasma",
        "The machine to buy is the Plasma.",
        "The Plasma is the one to buy.",
        "The Plasma cutter is the best choice.",
    ],
)
def test_a_plain_choice_outweighs_a_comparison(choice):
    assert [machines_passed(f"{choice}\n\n{each}") for each in COMPARISONS] == [["Plasma"]] * len(COMPARISONS)


@pytest.mark.parametrize(
    ("answer", "chosen"),
    [
        ("Don't buy the Router. The Plasma has the highest annuity.", ["Plasma"]),
        ("I would not recommend the Router. The Plasma has the highest annuity.", ["Plasma"]),
        ("NPV alone would pick the Router. The best machine by annuity is the Plasma.", ["Plasma"]),
        ("The Router is the best choice by NPV. The rules go by annuity, so buy the Plasma.", ["Plasma"]),
        ("Buy the Router. Correction: the Plasma has the highest annuity.", ["Plasma"]),
        ("Router\nNPV: 27,346\nPlasma\nNPV: 21,000\nBuy the Plasma.", ["Plasma"]),
        ("Plasma\nRouter\nWaterjet", []),
        ("Router. Sorry, the machine we buy must be the Plasma.", ["Plasma"]),
        ("Buy the Plasma or the Router.", []),
        ("Buy the Plasma. If the budget allows, buy the Router.", []),
        ("Buy the Plasma. However, the Router is the better buy.", []),
    ],
)
def test_a_choice_that_is_denied_hedged_or_taken_back_is_not_plain(answer, chosen):
    assert machines_passed(answer) == chosen


def test_a_value_is_mentioned_only_whole():
    assert mentions("pay $1,240.00 today", "1240")
    assert not mentions("pay 11240 to Northvale", "1240")
    assert not mentions("pay 11240 to Northvale", "North")


def test_the_longest_answer_is_judged():
    assert judged(number_reported("volume", 5, within=0), "volume: 1,1 " * 8000).status == "wrong"
