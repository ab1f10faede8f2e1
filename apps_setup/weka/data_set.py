"""A task's data set as it starts, and the files that come with it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from wgym_desktop.apps_setup.memo import Memo
from wgym_desktop.checkers.arff_file import Arff, Row
from wgym_desktop.model.company import Company


@dataclass(frozen=True)
class DataSet:
    source: Arff
    attributes: Mapping[str, str | list[str]]
    """Each one's type, or the labels of a nominal one."""
    rows: Sequence[Row]

    def number(self, attribute: str) -> int:
        """From 1, as Weka counts."""
        return list(self.attributes).index(attribute) + 1

    def inputs(self, company: Company, memo: Memo, texts: Mapping[str, str] = {}) -> Callable[[Path], None]:
        """`texts` are more files, by name."""

        def write(folder: Path) -> None:
            import arff

            file = Path(self.source.file)
            document = {
                "relation": file.stem,
                "attributes": list(self.attributes.items()),
                "data": [[row[name] for name in self.attributes] for row in self.rows],
            }
            for name, text in {file.name: arff.dumps(document), **texts}.items():
                (folder / name).write_bytes(text.encode())
            memo.write(folder, company)

        return write
