"""The changes that a check of text is about: the lines that it finds, and their earlier or later forms."""

import difflib
from collections.abc import Collection, Iterator, Sequence

from wgym_desktop.sdk import FactPath

_ALIKE = 0.5
"""How alike two lines must be, for one to be an edit of the other."""


def claimed(new: Sequence[str], old: Sequence[str], found: Collection[str]) -> Iterator[FactPath]:
    yield from (("Lines", line) for line in found)
    gone, come = sorted(set(old) - set(new)), sorted(set(new) - set(old))
    for ones, others in ((gone, come), (come, gone)):
        for line in filter(found.__contains__, ones):
            yield from (("Lines", each) for each in difflib.get_close_matches(line, others, 1, _ALIKE))
