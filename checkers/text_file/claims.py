"""The changes that a check of text is about: the lines that it finds, and those that they replace."""

import difflib
from collections.abc import Collection, Iterator, Sequence

from wgym_desktop.model.facts import FactPath


def claimed(new: Sequence[str], old: Sequence[str], found: Collection[str]) -> Iterator[FactPath]:
    yield from (("Lines", line) for line in found)
    for kind, *ends in difflib.SequenceMatcher(None, old, new).get_opcodes():
        gone, come = old[ends[0] : ends[1]], new[ends[2] : ends[3]]
        for ones, others in ((gone, come), (come, gone)) if kind == "replace" else ():
            for line in filter(found.__contains__, ones):
                yield "Lines", difflib.get_close_matches(line, others, 1, 0)[0]
