"""Data sets in Weka's ARFF format, dense or sparse, and checks of how they were prepared."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass

from wgym_desktop.checkers.comparing import Tolerance, gravest, reached, shown
from wgym_desktop.checkers.reading import parsing, read_text
from wgym_desktop.model.results import Conclusive, Result, missing, wrong
from wgym_desktop.model.snapshot import Snapshot
from wgym_desktop.model.task import Check

Value = float | str | None
Row = Mapping[str, Value]

_SAVED = Tolerance(absolute=1e-5)
"""Weka writes six decimals."""
_ROUNDED = Tolerance(absolute=0.005)


@dataclass(frozen=True)
class Relation:
    attributes: Mapping[str, str | Sequence[str]]
    """Each one's type, or the labels of a nominal one."""
    rows: Mapping[int, Row]
    """By key."""

    def column(self, name: str) -> dict[int, Value]:
        if name not in self.attributes:
            raise Conclusive(_absent([name]))
        return {key: row[name] for key, row in self.rows.items()}


@dataclass(frozen=True)
class Arff:
    file: str
    key: str | None = None
    """The attribute that numbers the instances. With none, they go by their place."""

    def read(self, snapshot: Snapshot) -> Relation:
        import arff

        text = read_text(snapshot, self.file)
        with parsing(self.file, "an ARFF file"):
            document = arff.loads(text)
        attributes = dict(document["attributes"])
        if self.key and self.key not in attributes:
            raise Conclusive(_absent([self.key]))
        rows: dict[int, Row] = {}
        for place, values in enumerate(document["data"], 1):
            row = dict(zip(attributes, values, strict=True))
            key = row[self.key] if self.key else place
            with parsing(self.file, f"a {self.key} number of its own for each instance"):
                number = float(key)
                if not number.is_integer() or number in rows:
                    raise ValueError(shown(key))
            rows[int(number)] = row
        return Relation(attributes, rows)

    def cell(self, attribute: str, key: int) -> str:
        return f"{attribute} of {self.key or 'instance'} {key}"

    def check(self, faults: Callable[[Relation, Relation], Iterator[Result]]) -> Check:
        """`faults` is given the data set now and at the start."""

        def judge(now: Relation, before: Relation | None) -> Result:
            assert before, f"{self.file} is an input"
            return gravest(faults(now, before))

        return reached(self.file, self.read, judge)


def _absent(names: Sequence[str]) -> Result:
    return wrong("the attributes", expected=f"among them {shown(names)}", found="no such attribute")


def attributes_removed(data: Arff, names: Collection[str]) -> Check:
    def faults(now: Relation, before: Relation) -> Iterator[Result]:
        if lost := [name for name in before.attributes if name not in (*names, *now.attributes)]:
            yield _absent(lost)
        if left := [name for name in names if name in now.attributes]:
            yield missing("the attributes to remove", expected="none left", found=shown(left))

    return data.check(faults)


def instances_selected(data: Arff, keys: Collection[int]) -> Check:
    def faults(now: Relation, before: Relation) -> Iterator[Result]:
        subject = f"the instances, by {data.key}"
        if lost := sorted(set(keys) - now.rows.keys()):
            yield wrong(subject, expected=f"among them {shown(lost)}", found=f"{len(now.rows)} others")
        if surplus := sorted(now.rows.keys() - set(keys)):
            kind = missing if before.rows.keys() >= set(surplus) else wrong
            yield kind(subject, expected=f"only {len(keys)}", found=f"also {shown(surplus)}")

    return data.check(faults)


def gaps_filled(data: Arff, fillers: Mapping[str, Value]) -> Check:
    """Each attribute's missing values have become its filler."""

    def faults(now: Relation, before: Relation) -> Iterator[Result]:
        for name, filler in fillers.items():
            gaps = {key for key, value in before.column(name).items() if value is None}
            for key, value in now.column(name).items():
                if key in gaps and not _ROUNDED.same(value, filler):
                    kind = missing if value is None else wrong
                    yield kind(data.cell(name, key), expected=_ROUNDED.shown(filler), found=shown(value))

    return data.check(faults)


def binned(data: Arff, name: str, bins: Mapping[int, int], count: int) -> Check:
    """`bins` count from 0, in the order of the attribute's labels. What those say does not matter."""

    def faults(now: Relation, before: Relation) -> Iterator[Result]:
        values, labels = now.column(name), now.attributes[name]
        if isinstance(labels, str):
            yield missing(name, expected=f"{count} bins", found=f"a {labels.lower()} attribute")
        elif len(labels) != count:
            yield wrong(name, expected=f"{count} bins", found=len(labels))
        else:
            for key, value in values.items():
                if key in bins and value != labels[bins[key]]:
                    expected = f"bin {bins[key] + 1} of {count}"
                    yield wrong(data.cell(name, key), expected=expected, found=shown(value))

    return data.check(faults)


def words_marked(data: Arff, text: str, words: Mapping[int, Collection[str]]) -> Check:
    """In place of the text, each word has an attribute: 1 where the instance has it, and 0 elsewhere."""

    def faults(now: Relation, before: Relation) -> Iterator[Result]:
        vocabulary, added = set().union(*words.values()), now.attributes.keys() - before.attributes.keys()
        if text in now.attributes and not added:
            yield missing(text, expected="an attribute for each word", found="the text itself")
            return
        if surplus := sorted(added - vocabulary):
            yield wrong("the words", expected=f"only {len(vocabulary)}", found=f"also {shown(surplus)}")
        if lacking := sorted(vocabulary - added):
            yield wrong("the words", expected=f"among them {shown(lacking)}", found=f"{len(added)} others")
        for word in sorted(vocabulary & added):
            for key, value in now.column(word).items():
                # A nominal attribute may have the digits as its labels.
                if key in words and value not in (mark := int(word in words[key]), str(mark)):
                    yield wrong(data.cell(shown(word), key), expected=mark, found=shown(value))
        if text in now.attributes:
            yield missing("the attributes to remove", expected="none left", found=shown([text]))

    return data.check(faults)


def values_kept(data: Arff, *, but: Collection[str], may_add: bool = False) -> Check:
    """A guard on each known value. With a key, instances may go or move. `may_add` allows new attributes."""

    def faults(now: Relation, before: Relation) -> Iterator[Result]:
        if not data.key and len(now.rows) != len(before.rows):
            yield wrong("the number of instances", expected=len(before.rows), found=len(now.rows))
        if not may_add and (added := sorted(now.attributes.keys() - before.attributes.keys())):
            yield wrong("the attributes", expected="no new ones", found=shown(added))
        for name in (name for name in before.attributes if name not in but):
            old = before.column(name)
            for key, value in now.column(name).items():
                if old.get(key) is not None and not _SAVED.same(value, old[key]):
                    yield wrong(data.cell(name, key), expected=shown(old[key]), found=shown(value))

    return data.check(faults)
