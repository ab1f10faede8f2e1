"""The checks that put a query to a document."""

import json
from collections.abc import Iterable
from pathlib import Path
from types import ModuleType
from typing import Annotated, Any, Literal

from pydantic import AfterValidator

from wgym_desktop.catalog.checks import sizes
from wgym_desktop.catalog.checks.base import Edit, FileSpec, Setting, Tolerant, refusing
from wgym_desktop.checkers import documents, xml_file
from wgym_desktop.checkers.formats import DOCUMENT_KINDS, package_for, read_document
from wgym_desktop.model.facts import FactPath
from wgym_desktop.model.snapshot import Snapshot
from wgym_desktop.model.task import Check

# JSON has no dates, so one in TOML stands for its text.
Expected = Annotated[
    Any, AfterValidator(lambda value: json.loads(json.dumps(value, default=lambda day: day.isoformat())))
]


class DocumentCheck(Tolerant, FileSpec):
    """A JMESPath query of a file gives this value. `wgym show FILE` prints what the query is put to."""

    goals = ("equals",)
    formats = ("json_file",)

    type: Literal[DOCUMENT_KINDS]  # type: ignore[valid-type]
    query: Annotated[str, refusing(documents.query_problem)] = "@"
    """JMESPath, such as "items[?name=='Bolt'].price". By default, the whole document."""
    equals: Expected = None
    """A guard may leave it out, to mean the value at the start."""

    def build(self, setting: Setting) -> Check:
        def select(snapshot: Snapshot) -> Any:
            return documents.queried(read_document(snapshot, self.file, self.type), self.query)

        return documents.value_is(self.file, self.query, select, self.equals, self.tolerance)

    def is_read_by(self, reader: ModuleType) -> bool:
        return self.type == "json" and super().is_read_by(reader)

    def claims(self, edit: Edit) -> Iterable[FactPath]:
        from wgym_desktop.checkers.json_file.claims import claimed

        return claimed(self.query, edit.after, edit.before)

    def _excess(self, path: Path, setting: Setting) -> str | None:
        if self.type == "json" and self.query == "@" and self.equals is not None:
            return None
        limited_as = getattr(package_for(self.file, self.type), "LIMITED_AS", {})
        match "json" if self.type == "json" else limited_as.get(path.suffix.lower()):
            case "json":
                return sizes.text_excess(path, b",[{", "values")
            case "text":
                return sizes.text_excess(path, b"", "")
            case "archive":
                return sizes.package_excess(path)
        return super()._excess(path, setting)

    def _verify_guard(self, setting: Setting) -> None:
        if self.type == "json":
            super()._verify_guard(setting)
        else:  # Reading the others may take their app, which need not be installed yet.
            self._verify_input(setting)


class XmlCheck(Tolerant, FileSpec):
    """An XPath query of an XML or SVG file gives this value."""

    goals = ("equals",)
    formats = ("xml_file",)

    type: Literal["xml"]
    query: Annotated[str, refusing(xml_file.query_problem)] = "/*"
    """XPath 1.0, such as "//rect[@id='door']/@fill". Namespaces may be left out."""
    equals: Expected = None
    """A guard may leave it out, to mean the value at the start."""

    def _excess(self, path: Path, setting: Setting) -> str | None:
        return sizes.text_excess(path, b"<=", "tags and attributes")

    def claims(self, edit: Edit) -> Iterable[FactPath]:
        from wgym_desktop.checkers.xml_file.claims import claimed

        return claimed(self.query, edit.now, edit.start, self.file)

    def build(self, setting: Setting) -> Check:
        def select(snapshot: Snapshot) -> Any:
            root = xml_file.read_xml(snapshot, self.file)
            return xml_file.numbered(
                xml_file.queried(root, self.query, whole=self.equals is None), self.equals
            )

        return documents.value_is(self.file, self.query, select, self.equals, self.tolerance)
