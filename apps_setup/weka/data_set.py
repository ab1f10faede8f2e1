"""A task's data set as it starts, the files that come with it, and what may be taken out of it."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from wgym_desktop.apps_setup.memo import Memo
from wgym_desktop.sdk import Company, Facts, Free, Match

Value = float | str | None
Row = Mapping[str, Value]

ANY_ORDER = Free(("order of *",), "Instances have numbers, and attributes have names.")
_GONE = Match("nothing", lambda found: False, lambda found: True, optional=True)


@dataclass(frozen=True)
class DataSet:
    file: str
    attributes: Mapping[str, str | list[str]]
    """Each one's type, or the labels of a nominal one."""
    rows: Sequence[Row]

    def number(self, attribute: str) -> int:
        """From 1, as Weka counts."""
        return list(self.attributes).index(attribute) + 1

    def without(self, names: Collection[str]) -> Facts:
        """The other attributes as they are declared, and None for these."""
        kinds = {
            name: kind.lower() if isinstance(kind, str) else kind for name, kind in self.attributes.items()
        }
        return kinds | dict.fromkeys(names)

    def narrowed_to(self, numbers: Collection[Value]) -> Facts:
        """A goal for the instances, which the first attribute numbers."""
        key = next(iter(self.attributes))
        rows = {row[key]: {key: row[key]} if row[key] in numbers else _GONE for row in self.rows}
        return {"Instances": rows}

    def inputs(self, company: Company, memo: Memo, texts: Mapping[str, str] = {}) -> Callable[[Path], None]:
        """`texts` are more files, by name."""

        def write(folder: Path) -> None:
            import arff

            file = Path(self.file)
            document = {
                "relation": file.stem,
                "attributes": list(self.attributes.items()),
                "data": [[row[name] for name in self.attributes] for row in self.rows],
            }
            for name, text in {file.name: arff.dumps(document), **texts}.items():
                (folder / name).write_bytes(text.encode())
            memo.write(folder, company)

        return write


def values_of(names: Collection[str]) -> list[Free]:
    return [Free(("Instances", "*", name), "They go with their attribute.") for name in names]
