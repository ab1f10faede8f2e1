"""The text that Weka's Explorer saves as a result buffer."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence

from wgym_desktop.checkers.comparing import Tolerance, gravest, shown
from wgym_desktop.checkers.reading import read_text
from wgym_desktop.model.results import Conclusive, Result, passed, wrong
from wgym_desktop.model.snapshot import Snapshot
from wgym_desktop.model.task import Check

_MERIT = Tolerance(absolute=0.001)


class _Buffer:
    """Of the last run in the file, as Weka offers to append to one that exists."""

    def __init__(self, snapshot: Snapshot, file: str) -> None:
        self._file = file
        self._text = read_text(snapshot, file).rpartition("=== Run information ===")[2]

    def between(self, heading: str, end: str = "\n") -> str:
        _, found, rest = self._text.partition(f"\n{heading}")
        if not found:
            raise Conclusive(wrong(self._file, expected=f"a result with {heading!r}", found="no such line"))
        return rest.strip().partition(end)[0].strip()

    def compare(self, what: str, found: object, expected: object) -> Iterator[Result]:
        if found != expected:
            yield wrong(f"{what} in {self._file}", expected=shown(expected), found=shown(found))


def cross_validated(
    file: str, scheme: str, *, attributes: Collection[str], folds: int, matrix: Sequence[Sequence[int]]
) -> Check:
    """`scheme` is the classifier's class, and as many of its first options as matter."""

    def faults(result: _Buffer) -> Iterator[Result]:
        used = " ".join(result.between("Scheme:").split()[: len(scheme.split())])
        yield from result.compare("the classifier", used, scheme)
        names = result.between("Attributes:", "\nTest mode:").split()[1:]
        yield from result.compare("the attributes", sorted(names), sorted(attributes))
        yield from result.compare(
            "the test mode", result.between("Test mode:"), f"{folds}-fold cross-validation"
        )
        rows = re.findall(r"(?m)^([ \d]{1,80})\|", result.between("=== Confusion Matrix ===", "\n\n"))
        counts = [list(map(int, row.split())) for row in rows]
        yield from result.compare("the confusion matrix", counts, list(map(list, matrix)))

    return lambda now, start: gravest(faults(_Buffer(now, file)))


def attributes_ranked(file: str, merits: Mapping[str, float]) -> Check:
    """The ranking lists just these, in this order."""

    def faults(result: _Buffer) -> Iterator[Result]:
        lines = result.between("Ranked attributes:", "\n\n").splitlines()
        ranks = [rank for line in lines if (rank := re.match(r" *(-?\d+(?:\.\d+)?) +\d+ (.+)", line))]
        yield from result.compare("the ranking", [rank[2].strip() for rank in ranks], list(merits))
        for rank, (name, merit) in zip(ranks, merits.items(), strict=True):
            if not _MERIT.same(float(rank[1]), merit):
                yield wrong(f"the merit of {name} in {file}", expected=f"{merit:.4f}", found=rank[1])

    return lambda now, start: gravest(faults(_Buffer(now, file)))


def no_stand_in(file: str, classifier: str) -> Check:
    """A guard: there is no such file, or it is of this classifier, as after a run that failed."""

    def check(now: Snapshot, start: Snapshot) -> Result:
        if not (now.folder / file).exists():
            return passed()
        result = _Buffer(now, file)
        return gravest(
            result.compare("the classifier", result.between("Scheme:").partition(" ")[0], classifier)
        )

    return check
