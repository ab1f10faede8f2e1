"""Checks of a KiCad board's footprints, lettering and origin."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from math import dist, isclose

from wgym_desktop.checkers.comparing import Tolerance, differences, gravest
from wgym_desktop.checkers.kicad_board import WITHIN, Board, Footprint, Point, board_check, spot
from wgym_desktop.model.results import Conclusive, Result, missing, wrong
from wgym_desktop.model.task import Check

_LEFT_OUT = {"dnp", "exclude_from_bom", "exclude_from_pos_files"}
_RESISTANCE = re.compile(r"(\d+(?:[.,]\d+)?)([rk]?)(\d*)(?:ω|ohms?)?")


def part(board: Board, reference: str) -> Footprint:
    found = [each for each in board.footprints if each.reference == reference]
    if len(found) != 1:
        raise Conclusive(wrong(reference, expected="one footprint", found=len(found)))
    return found[0]


def ohms(value: str) -> float:
    """Of 4700, 4.7k, 4k7 and 4.7 kΩ alike. Not a number if it is no resistance."""
    match = _RESISTANCE.fullmatch("".join(value.lower().split()))
    if not match or (match[3] and not match[1].isdigit()):
        return float("nan")
    number = f"{match[1]}.{match[3]}" if match[3] else match[1].replace(",", ".")
    return float(number) * (1000 if match[2] == "k" else 1)


def resistances_set(file: str, values: Mapping[str, str]) -> Check:
    def faults(board: Board, before: Board) -> Iterator[Result]:
        for reference, value in values.items():
            if not isclose(ohms(found := part(board, reference).value), ohms(value)):
                kind = missing if found == part(before, reference).value else wrong
                yield kind(f"the value of {reference}", expected=value, found=found)

    return board_check(file, faults)


def not_fitted(file: str, reference: str) -> Check:
    """No other part may be marked so."""

    def faults(board: Board, before: Board) -> Iterator[Result]:
        part(board, reference)
        marked = sorted(each.reference for each in board.footprints if "dnp" in each.attributes)
        if marked != [reference]:
            kind = wrong if marked else missing
            yield kind("marked Do not populate", expected=reference, found=", ".join(marked) or "nothing")

    return board_check(file, faults)


def parts_placed(file: str, references: Sequence[str], places: Sequence[Point]) -> Check:
    """Round parts that are alike, so any of them may take any of the places."""

    def faults(board: Board, before: Board) -> Iterator[Result]:
        free = list(places)
        for reference in references:
            at = part(board, reference).at
            if dist(at, nearest := min(free, key=lambda place: dist(place, at))) <= WITHIN:
                free.remove(nearest)
            else:
                kind = missing if at == part(before, reference).at else wrong
                yield kind(f"the position of {reference}", expected=spot(nearest), found=spot(at))

    return board_check(file, faults)


def parts_posed(file: str, poses: Mapping[str, tuple[Point, float]]) -> Check:
    """Each at its place and angle."""

    def faults(board: Board, before: Board) -> Iterator[Result]:
        for reference, (at, angle) in poses.items():
            found, old = part(board, reference), part(before, reference)
            if dist(found.at, at) > WITHIN:
                kind = missing if found.at == old.at else wrong
                yield kind(f"the position of {reference}", expected=spot(at), found=spot(found.at))
            if found.angle != angle % 360:
                kind = missing if found.angle == old.angle else wrong
                yield kind(
                    f"the angle of {reference}", expected=f"{angle % 360:g}°", found=f"{found.angle:g}°"
                )

    return board_check(file, faults)


def legend_reads(file: str, text: str) -> Check:
    """The only free text on the front silkscreen, whatever its case and spacing."""

    def legends(board: Board) -> list[str]:
        return [" ".join(each.upper().split()) for layer, each in board.texts if layer == "F.SilkS"]

    def faults(board: Board, before: Board) -> Iterator[Result]:
        if (found := legends(board)) != [text]:
            kind = missing if set(found) <= {text, *legends(before)} else wrong
            yield kind("the silkscreen's text", expected=text, found=" and ".join(found) or "nothing")

    return board_check(file, faults)


def origin_at(file: str, at: Point) -> Check:
    def faults(board: Board, before: Board) -> Iterator[Result]:
        if dist(board.origin, at) > WITHIN:
            kind = missing if board.origin == before.origin else wrong
            yield kind("the drill and place origin", expected=spot(at), found=spot(board.origin))

    return board_check(file, faults)


def parts_kept(
    file: str, *, moved: Collection[str] = (), revalued: Collection[str] = (), left_out: Collection[str] = ()
) -> Check:
    """A guard. The references that are named may change in that one way."""

    def facts(each: Footprint) -> dict[str, object]:
        name = each.reference
        each = replace(each, at=(0, 0), angle=0) if name in moved else each
        return {
            "footprint": each.package,
            "side": each.layer,
            "position": spot(each.at),
            "angle": each.angle,
            "value": None if name in revalued else each.value,
            # A part that is marked by mistake is for `not_fitted` to name.
            "attributes": " ".join(
                sorted(each.attributes - (_LEFT_OUT if name in left_out else set()) - excused)
            ),
            "nets": " ".join(sorted(f"{pad.number}:{pad.net}" for pad in each.pads)),
        }

    def faults(board: Board, before: Board) -> Iterator[Result]:
        for old in before.footprints:
            found = facts(part(board, old.reference))
            yield gravest(differences(old.reference, found, facts(old), facts(old), Tolerance()))
        if len(board.footprints) != len(before.footprints):
            yield wrong("footprints", expected=len(before.footprints), found=len(board.footprints))

    excused = {"dnp"} if left_out else set()
    return board_check(file, faults)
