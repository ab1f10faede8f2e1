"""Checks of plain text. Line endings, trailing spaces and blank lines at either end never count."""

import difflib
import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from wgym_desktop.checkers.comparing import Tolerance, gravest, kept, reached, shown, unpaired
from wgym_desktop.checkers.reading import read_text
from wgym_desktop.checkers.text_file.parts import has_part
from wgym_desktop.sdk import Check, Conclusive, Result, Snapshot, missing, passed, wrong

SUFFIXES = (".txt", ".md", ".rst", ".ini", ".cfg", ".conf", ".sql", ".tex", ".yaml", ".yml", ".toml", ".py")
REGEX_SECONDS = 5
_NUMBER = re.compile(r"(-?\d+(?:\.\d+)?(?:[eE][-+]?\d+)?)")


def tidied(text: str) -> str:
    return "\n".join(line.rstrip() for line in text.split("\n")).strip("\n")


@dataclass(frozen=True)
class Text:
    file: str
    encoding: str
    tolerance: Tolerance

    def read(self, snapshot: Snapshot) -> str:
        return tidied(read_text(snapshot, self.file, self.encoding))

    def unchanged(self) -> Check:
        return kept(self.read, lambda text, before: self._equals(text, before, before))

    def holds(
        self, equals: str | None, lines: Sequence[str], contains: Sequence[str], lacks: Sequence[str],
        pattern: str | None,
    ) -> Check:  # fmt: skip
        def results(text: str, before: str) -> Iterator[Result]:
            if equals is not None:
                yield self._equals(text, tidied(equals), before)
            for line in lines:
                yield self._present(f"the line {shown(line)}", line, text, before, self._has_line)
            for part in contains:
                yield self._present(shown(part), part, text, before, self._has)
            if pattern is not None:
                yield self._present(f"a match for {pattern}", pattern, text, before, self._matches)
            for part in lacks:
                if self._has(text, part):
                    kind = missing if self._has(before, part) else wrong
                    line = next((each for each in text.split("\n") if self._has(each, part)), part)
                    yield kind(self.file, expected=f"no {shown(part)}", found=shown(line))

        return reached(self.file, self.read, lambda text, before: gravest(results(text, before or "")))

    def lines_with(
        self, text: str, lines: Sequence[str], parts: Sequence[str], pattern: str | None
    ) -> set[str]:
        """Those that a check of these would find."""
        pieces = [piece for part in parts for piece in part.split("\n") if piece.strip()]
        found = {
            line
            for line in set(text.split("\n"))
            if any(self._has_line(line, each) for each in lines)
            or any(self._has(line, each) for each in pieces)
        }
        ended = f"{text}\n"
        for start, end in self._spans(text, pattern) if pattern else ():
            first, last = text.rfind("\n", 0, start) + 1, ended.find("\n", max(start, end - 1))
            found.update(text[first:last].split("\n"))
        return found

    def _equals(self, text: str, goal: str, before: str) -> Result:
        found, wanted, old = (each.split("\n") if each else [] for each in (text, goal, before))
        pairs = enumerate(zip(found, wanted, strict=False))
        first = next((at for at, pair in pairs if not self._same(*pair)), min(len(found), len(wanted)))
        if first == len(found) == len(wanted):
            return passed()
        known = set(map(self._folded, wanted + old))
        foreign = any(self._folded(line) not in known for line in found[first:])
        lost = set(wanted).intersection(old).difference(found)
        shuffled = len(found) == len(wanted) and not any(unpaired(found, wanted, Tolerance()))
        undone = text == before or (not old and goal.startswith(text)) or not (foreign or lost or shuffled)
        expected, got = (shown(each[first]) if first < len(each) else "the end" for each in (wanted, found))
        return (missing if undone else wrong)(f"{self.file}, line {first + 1}", expected=expected, found=got)

    def _present(
        self, expected: str, part: str, text: str, before: str, has: Callable[[str, str], bool]
    ) -> Result:
        """An attempt at it is a new line that is much like it."""
        if has(text, part):
            return passed()
        old = set(before.split("\n"))
        fresh = [line[:400] for line in text.split("\n") if line and line not in old][:200]
        attempts = [line for line in fresh if _resembles(line, part[:400])]
        nearest = attempts or difflib.get_close_matches(part[:400], fresh or before.split("\n")[:200], 1, 0)
        kind = wrong if attempts or has(before, part) else missing
        return kind(self.file, expected=expected, found=shown(nearest[0] or None) if nearest else "nothing")

    def _folded(self, text: str) -> str:
        text = unicodedata.normalize("NFC", text)
        return text.casefold() if self.tolerance.ignore_case else text

    def _same(self, line: str, goal: str) -> bool:
        if self._folded(line) == self._folded(goal):
            return True
        if not (self.tolerance.absolute or self.tolerance.percent):
            return False
        found, wanted = (_NUMBER.split(each, maxsplit=len(goal)) for each in (line, goal))
        numbers = (list(map(float, each[1::2])) for each in (found, wanted))
        return self.tolerance.same(found[::2], wanted[::2]) and self.tolerance.same(*numbers)

    def _has(self, text: str, part: str) -> bool:
        return has_part(self._folded(text), self._folded(part))

    def _has_line(self, text: str, line: str) -> bool:
        return any(self._same(each.strip(), line.strip()) for each in set(text.split("\n")))

    def _matches(self, text: str, pattern: str) -> bool:
        return any(self._spans(text, pattern))

    def _spans(self, text: str, pattern: str) -> Iterator[tuple[int, int]]:
        import regex  # Unlike re, it can give up.

        flags = regex.MULTILINE | regex.IGNORECASE * self.tolerance.ignore_case
        try:
            yield from (each.span() for each in regex.finditer(pattern, text, flags, timeout=REGEX_SECONDS))
        except (TimeoutError, MemoryError):
            found = f"none within {REGEX_SECONDS} s"
            raise Conclusive(wrong(self.file, expected=f"a match for {pattern}", found=found)) from None


def _resembles(line: str, part: str) -> bool:
    """Whether it has most of the part, in runs too long to be chance."""
    blocks = difflib.SequenceMatcher(None, line.casefold(), part.casefold()).get_matching_blocks()
    return sum(block.size for block in blocks if block.size > 1) >= 0.6 * len(part)
