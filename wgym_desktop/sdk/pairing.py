"""Pairing what a goal asks for with what is there."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import TypeVar

W = TypeVar("W", bound=Hashable)
T = TypeVar("T", bound=Hashable)


def paired(wanted: Iterable[W], there: Sequence[T], fit: Callable[[W, T], float | None]) -> dict[W, T]:
    """`fit` is 1 for a perfect pair, less for a poorer one, and None for none.

    As many as can be get a perfect partner. The others get the best of what is left.
    """
    fits = {
        one: {other: share for other in there if (share := fit(one, other)) is not None} for one in wanted
    }
    partners: dict[T, W] = {}

    def place(one: W, tried: set[T]) -> bool:
        perfect = [other for other, share in fits[one].items() if share == 1]
        for other in sorted(perfect, key=partners.__contains__):
            if other not in tried:
                tried.add(other)
                if other not in partners or place(partners[other], tried):
                    partners[other] = one
                    return True
        return False

    left = [one for one in fits if not place(one, set())]
    pairs = {one: other for other, one in partners.items()}
    poorer = [(one, other) for one in left for other in fits[one]]
    for one, other in sorted(poorer, key=lambda pair: -fits[pair[0]][pair[1]]):
        if one not in pairs and other not in partners:
            pairs[one], partners[other] = other, one
    return pairs
