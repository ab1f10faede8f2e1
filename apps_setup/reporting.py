"""Stages that end in a reported answer, in any app."""

from collections.abc import Sequence

from wgym_desktop.checkers.answer import choice_reported, number_reported
from wgym_desktop.sdk import Done, Oracle, Say, Stage


def reported_number(
    label: str,
    wording: str,
    value: float,
    *,
    decimals: int,
    within: float,
    mistaken: float,
    unit: str | None = None,
    find_out: Oracle = (),
    needs: Sequence[str] = (),
    beside: Sequence[str] = (),
) -> Stage:
    """The stage is named after its label. `find_out` brings the value onto the screen.

    `unit` is the one that the ticket asks for, or what is counted, or "" for a bare number. Another fails.
    """
    right, slipped = (f"{number:.{decimals}f}" for number in (value, mistaken))
    return Stage(
        label.replace(" ", "-"),
        wording,
        number_reported(label, value, within=within, unit=unit, beside=beside, wording=wording),
        oracle=_reporting(find_out, label, right),
        slip=_reporting(find_out, label, slipped),
        needs=needs,
        answers=[right],
    )


def reported_choice(
    label: str,
    wording: str,
    value: str,
    among: Sequence[str],
    *,
    find_out: Oracle = (),
    needs: Sequence[str] = (),
    beside: Sequence[str] = (),
) -> Stage:
    return Stage(
        label.replace(" ", "-"),
        wording,
        choice_reported(label, value, among, beside=beside, wording=wording),
        oracle=_reporting(find_out, label, value),
        slip=_reporting(find_out, label, next(other for other in among if other != value)),
        needs=needs,
        answers=[value],
    )


def _reporting(find_out: Oracle, label: str, value: str) -> Oracle:
    return [*find_out, Say(f"The {label} is {value}."), Done(answer=f"{label}: {value}")]
