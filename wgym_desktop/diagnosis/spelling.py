"""Typed words that look like slips, beside those that the agent could read or had typed elsewhere."""

import collections
import contextlib
import io
import itertools
import logging
import operator
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from wgym_desktop.model.actions import Type
from wgym_desktop.model.errors import WgymError
from wgym_desktop.model.events import Step
from wgym_desktop.runs.contents import Contents
from wgym_desktop.runs.run import Run
from wgym_desktop.runs.snapshots import read_manifest

_LONGEST_WORD = 30
_SHORT_WORD = 3
"""Words and numbers of up to this length are often one character apart by chance."""
_RETYPED_STEPS = 4
_DESKTOP = "/home/user/Desktop"
_BRIEF_FILES, _BRIEF_PAGES, _BRIEF_BYTES = 8, 10, 2**20
"""An agent copies from a brief, and hardly from a library."""

# A flaw in a PDF is nothing for the user to read about here.
logging.getLogger("pypdf").addHandler(logging.NullHandler())


def plain_words(text: str) -> set[str]:
    found = re.findall(r"[^\W_]+(?:\.\d+)?", text.casefold())
    return {word for word in found if len(word) <= _LONGEST_WORD}


def outlines(words: Iterable[str]) -> list[str]:
    """Two words share one if they differ in one character."""
    return [f"{word[:at]} {word[at + 1 :]}" for word in words for at in range(len(word))]


def brief(run: Run) -> str:
    """The ticket, and the PDF and text files that came with it, as far as they can be read."""
    texts = [run.header.instruction, _DESKTOP]
    with contextlib.suppress(WgymError):  # The other clues do without a run's files.
        files = read_manifest(run.blobs, run.steps[0].snapshot).files
        for name, digest in [each for each in files if each[0].endswith((".pdf", ".txt"))][:_BRIEF_FILES]:
            if len(content := Contents(run.blobs).read(digest)) <= _BRIEF_BYTES:
                texts += _pages(content) if name.endswith(".pdf") else [content.decode(errors="replace")]
    return " ".join(texts)


def _pages(pdf: bytes) -> Iterator[str]:
    from pypdf import PdfReader  # It is slow to import.

    with contextlib.suppress(Exception):  # A damaged file raises errors of any kind.
        for page in itertools.islice(PdfReader(io.BytesIO(pdf)).pages, _BRIEF_PAGES):
            yield page.extract_text()


def spelling(steps: Sequence[Step], given: set[str]) -> Iterator[tuple[int, Mapping[str, object]]]:
    typed = {step.index: step.action.text for step in steps if isinstance(step.action, Type)}
    counts = collections.Counter(word for text in typed.values() for word in plain_words(text))
    known = given | {word for word, count in counts.items() if count > 1}
    of_known, of_typed = set(outlines(known)), collections.Counter(outlines(counts))
    for step in steps:
        soon = (typed.get(step.index + ahead + 1, "") for ahead in range(_RETYPED_STEPS))
        if not (text := typed.get(step.index)):
            pass
        elif any(len(each) == len(text) > 2 and sum(map(operator.ne, each, text)) <= 1 for each in soon):
            yield step.index, {"typed again": True}
        else:
            strange = plain_words(text) - known
            sure = {word for word in strange if of_known.intersection(outlines([word]))}
            near = sure | {word for word in strange if any(of_typed[each] > 1 for each in outlines([word]))}
            sole = letters[0] if len(letters := [word for word in strange if word.isalpha()]) == 1 else ""
            clues = {
                "known words": not strange,
                "nearly a known word": any(word.isalpha() and len(word) > _SHORT_WORD for word in sure),
                "its one strange word is nearly known": sole in near and len(sole) > _SHORT_WORD,
                "nearly a known short word": sole in near and 1 < len(sole) <= _SHORT_WORD,
                "nearly a known number": any(word[0].isdigit() and len(word) > _SHORT_WORD for word in near),
            }
            yield step.index, clues
        # What the app shows later may only repeat a typo.
        shown = plain_words(f"{step.window} {step.hit.name[:80] if step.hit else ''}") - known
        of_known.update(outlines(shown - counts.keys()))
        known |= shown
