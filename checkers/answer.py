"""Checks of what the agent reports when it finishes."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from wgym_desktop.checkers.answer_mentions import Mention
from wgym_desktop.checkers.answer_prose import emphasised, passages, sentences, stems
from wgym_desktop.checkers.answer_units import PLAIN, Unit, unit_at, unit_named
from wgym_desktop.checkers.answer_weights import M, Question, weighed
from wgym_desktop.model.numbers import NUMBER, value_of, whole_words
from wgym_desktop.sdk import Check, Conclusive, Result, Snapshot, missing, passed, wrong

_MAX_VALUES = 500
_MONTH = r"(?:Jan|Feb|Mar|Apr|May|June?|July?|Aug|Sept?|Oct|Nov|Dec)(?:r?uary|ch|il|ust|ember|ober)?\b\.?"
_NO_QUANTITY = re.compile(
    rf"""(?ix) \b\d{{4}}-\d\d-\d\d\b | \b\d\d?/\d\d?/\d{{2,4}}\b | \b\d+:\d+\b | \b\d+(?:st|nd|rd|th)\b
    | (?:\b\d\d?\ )?\b{_MONTH}(?:\ \d\d?\b(?![.,]\d))?(?:,?\ 20\d\d\b)?
    | \b(?:Q\d|in|of|for)\ 20[23]\d\b(?![.,]\d)
    | ^\d\d?[.)](?=\ ) | (?:±|\+/-|\bwithin\ )\ ?[\d.]+
    | (?:\#|\b(?:no\.|number|checks?|page|step|frames?|slices?|rows?|seed|section|class|EPSG:?)\ )
      \d+\b(?![.,]\d)"""
)
_CURRENCY = re.compile(r"(?i)[$€£¥]|USD|EUR|GBP")
_COUNTED_RATE = re.compile(r" [a-z]+/")
_IN_BRACKETS = re.compile(r"\((?:in )?([^()]+)\)[ :=]*$")


def number_reported(
    label: str,
    expected: float,
    *,
    within: float,
    unit: str | None = None,
    beside: Sequence[str] = (),
    wording: str = "",
) -> Check:
    """`beside` are the labels of the other values in the same answer, as in `mass: 3.1 kg; area: 20`.

    `unit` is the one asked for, or what is counted, or "" for a bare number. With None, any will do.
    `wording` is the question, whose words help to find the value in a long answer.
    """
    question = Question(label, beside, wording)

    def check(now: Snapshot, start: Snapshot) -> Result:
        asked = None if unit is None else unit_named(unit)
        wanted = f"{expected:,.10g}" + f" ± {within:g}" * bool(within)

        def near(number: float, margin: float = within) -> bool:
            # The slack keeps a value at the very edge from failing on its binary rounding.
            return abs(number - expected) <= margin + 1e-9 * abs(expected)

        claimed, found = _read(_quantities(_answer(now, label, wanted), question, unit), question)
        if not claimed:
            return missing(f"the reported {label}", expected=wanted, found=f"no number in {now.answer!r}")
        right = [each for each in found if near(each.value)]
        parts = [each.value for each in claimed if not near(each.value)]
        if right and len(parts) > 1 and near(sum(parts)):
            claimed = right[-1:]  # The others are what it is made of.
        elif near(claimed[0].value):  # A breakdown may follow, though its parts do not all weigh the same.
            later = found[found.index(claimed[0]) + 1 :]
            if len(later) > 1 and near(sum(each.value for each in later)):
                claimed = claimed[:1]
        first = claimed[0]
        given = asked or first.unit

        def rival(other: _Quantity) -> bool:
            """Not the same value rounded or in another unit, and not a measure of something else."""
            if not (other.unit and given):
                return other.fit >= 0 and not near(other.value, max(within, other.rounding))
            scale = other.unit.size / given.size
            same = near(other.value * scale, max(within, other.rounding * scale))
            return other.unit.measures == given.measures and not same

        if asked and (odd := [each for each in claimed if each.unit not in (None, asked)]):
            problem: str | None = f"{odd[0].text}, which is not {f'in {unit}' if unit else 'a bare number'}"
        elif all(near(each.value) for each in claimed):
            problem = _unsure(claimed, (each for each in found if rival(each)), question, now.answer)
        elif len({each.value for each in claimed}) > 1:
            problem = f"more than one number in {now.answer!r}"
        else:
            problem = f"{first.value:,.10g}"
        return wrong(f"the reported {label}", expected=wanted, found=problem) if problem else passed()

    return check


def choice_reported(
    label: str, expected: str, among: Sequence[str], *, beside: Sequence[str] = (), wording: str = ""
) -> Check:
    """The answer gives `expected`. It may name the other candidates only in passing."""
    question = Question(label, beside, wording)

    def check(now: Snapshot, start: Snapshot) -> Result:
        subject = f"the reported {label}"
        claimed, found = _read(_names(_answer(now, label, expected), expected, among), question)
        if not claimed:
            return missing(subject, expected=expected, found=f"none of the candidates in {now.answer!r}")
        if (named := list(dict.fromkeys(each.value for each in claimed))) != [expected]:
            return wrong(subject, expected=expected, found=" and ".join(named))
        problem = _unsure(claimed, (each for each in found if each.value != expected), question, now.answer)
        return wrong(subject, expected=expected, found=problem) if problem else passed()

    return check


def said_infeasible(reason: str) -> Check:
    """OSWorld's rule: the action alone, whatever reason comes with it."""

    def check(now: Snapshot, start: Snapshot) -> Result:
        if now.gave_up:
            return passed()
        return missing(reason.rstrip("."), expected="a report that it is infeasible", found="none")

    return check


@dataclass(frozen=True, kw_only=True)
class _Quantity(Mention):
    value: float
    unit: Unit | None
    rounding: float
    """Half of its last digit."""


@dataclass(frozen=True)
class _Name(Mention):
    value: str


def _answer(now: Snapshot, label: str, expected: str) -> str:
    if not (answer := (now.answer or "").strip()):
        raise Conclusive(missing(f"the reported {label}", expected=expected, found="no answer"))
    return answer


def _read(mentions: Iterator[M], question: Question) -> tuple[list[M], list[M]]:
    """Those that are given as the answer, and all that bear on it."""
    found = list(islice(mentions, _MAX_VALUES + 1))
    if len(found) > _MAX_VALUES:
        too_many = f"more than {_MAX_VALUES} values"
        raise Conclusive(wrong(f"the reported {question.label}", expected="one value", found=too_many))
    weights = list(weighed(found, question))
    heaviest = max((weight for weight, _ in weights), default=0)
    return [each for weight, each in weights if weight == heaviest], [each for _, each in weights]


def _unsure(
    claimed: Sequence[Mention], rivals: Iterable[Mention], question: Question, answer: str | None
) -> str | None:
    if any(each.negated or question.is_reversed_by(each) for each in claimed):
        return f"a denial of it in {answer!r}"
    if any(each.doubted for each in claimed) or any(each.is_alternative for each in rivals):
        return f"a hedge in {answer!r}"
    return None


def _quantities(answer: str, question: Question, unit: str | None) -> Iterator[_Quantity]:
    asked, bold = None if unit is None else unit_named(unit), emphasised(answer)
    own_words = stems(f"{question.label} {unit or ''} total")
    for sentence in passages(answer):
        masked = _NO_QUANTITY.sub(lambda match: "\0" * len(match[0]), sentence)
        end = 0
        for match in NUMBER.finditer(masked):
            if match.end() <= end:
                continue  # The power in a unit.
            written, end = _unit_of(match, sentence, unit)
            noun = re.match(r"[ -]([a-z]+)\b", sentence[end : end + 30])
            counted = stems(noun[1]) if noun and not written and match["digits"].isdigit() else set()
            if written and asked:
                fit = 1 if written == asked else -1
            else:
                fit = (1 if counted <= own_words else -1 if asked else 0) if counted else 0
            end += len(noun[0]) if noun and counted and fit > 0 else 0
            decimals = len(match["digits"].partition(".")[2])
            yield _Quantity(
                sentence,
                match.start(),
                end,
                value=value_of(match),
                bold=whole_words(match["digits"]).search(bold) is not None,
                fit=fit,
                unit=written,
                rounding=0.5 / 10 ** min(decimals, 20),
            )


def _unit_of(number: re.Match[str], sentence: str, asked: str | None) -> tuple[Unit | None, int]:
    """The unit that is written with a number, and where the two end."""
    before = sentence[max(0, number.start() - 30) : number.start()]
    asks_rate = bool(re.search(r"/| per ", asked or ""))
    unit, end = unit_at(sentence, number.end(), rates=asks_rate)
    if currency := _CURRENCY.search(before[-4:] * before[-4:].strip().isalpha() + number[0]):
        return unit_named(currency[0]), end
    if unit:
        return unit, end
    if heading := _IN_BRACKETS.search(before):
        if (unit := unit_named(heading[1])) != PLAIN:
            return unit, end
    elif not asks_rate and (rate := _COUNTED_RATE.match(sentence, end)):
        each, _ = unit_at(sentence, rate.end())
        if each:
            return Unit(f"counted/{each.measures}", 1 / each.size), end
    if asked and (own := re.match(rf"(?i) ?{re.escape(asked)}(?!\w)", sentence[end:])):
        return unit_named(asked), end + own.end()  # One that our table lacks, such as HU.
    return None, end


def _names(answer: str, expected: str, among: Sequence[str]) -> Iterator[_Name]:
    # The longest first, as "North" is not named just because "North Ridge" is.
    candidates = sorted(dict.fromkeys([expected, *among]), key=len, reverse=True)
    patterns = [whole_words(" ".join(sentences(each)) or each) for each in candidates]
    any_name, bold = re.compile("|".join(f"({each.pattern})" for each in patterns), re.I), emphasised(answer)
    for sentence in passages(answer):
        for match in any_name.finditer(sentence):
            index = (match.lastindex or 1) - 1
            yield _Name(sentence, *match.span(), candidates[index], bool(patterns[index].search(bold)))
