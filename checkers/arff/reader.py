"""A data set as facts, such as `Instances › 1007 › depth`. A missing value is no fact."""

from collections.abc import Sequence

from wgym_desktop.checkers.keyed import free_order, label
from wgym_desktop.checkers.reading import parsing, read_text
from wgym_desktop.sdk import Facts, Free, Snapshot, numbered

NOISE = {
    "comments, quoting and spacing": "Weka drops or rewrites them when it saves.",
    "whether the data is sparse, and whether numbers are called real or integer": "Weka reads them alike.",
    "decimals after the sixth": "Weka saves no more.",
}
FREE = (
    Free(("relation",), "Weka adds the name of each filter to it."),
    free_order("order of attributes"),
    free_order("order of instances"),
)


def read(snapshot: Snapshot, file: str) -> Facts:
    header, rows = _loaded(snapshot, file)
    return header | _instances(rows, _names(rows, _identifier(rows)))


def read_pair(now: Snapshot, start: Snapshot, file: str) -> tuple[Facts, Facts]:
    """If their identifier is removed, instances that are as many as before are known by their places."""
    (header, rows), (old_header, old_rows) = _loaded(now, file), _loaded(start, file)
    identifier = _identifier(old_rows)
    names = old_names = _names(old_rows, identifier)
    if identifier in header["Attributes"] or len(rows) != len(old_rows):
        names = _names(rows, identifier)
    return header | _instances(rows, names), old_header | _instances(old_rows, old_names)


def _loaded(snapshot: Snapshot, file: str) -> tuple[Facts, list[Facts]]:
    import arff

    text = read_text(snapshot, file)
    with parsing(file, "an ARFF file"):
        document = arff.loads(text)
    kinds = {
        name: kind if isinstance(kind, list) else "string" if kind == "STRING" else "numeric"
        for name, kind in document["attributes"]
    }
    rows = [
        {
            name: round(float(value), 6) if kind == "numeric" else value
            for (name, kind), value in zip(kinds.items(), values, strict=True)
            if value is not None
        }
        for values in document["data"]
    ]
    return {"relation": document["relation"], "Attributes": kinds, "order of attributes": list(kinds)}, rows


def _identifier(rows: Sequence[Facts]) -> str | None:
    """The first attribute in which each instance has a value of its own."""
    names = rows[0] if rows else ()
    return next((name for name in names if len({row.get(name) for row in rows} - {None}) == len(rows)), None)


def _names(rows: Sequence[Facts], identifier: str | None) -> list[str]:
    return [label(row.get(identifier or "", f"no. {place}")) for place, row in enumerate(rows, 1)]


def _instances(rows: Sequence[Facts], names: Sequence[str]) -> Facts:
    table = numbered(zip(names, rows, strict=True))
    return {"Instances": table, "order of instances": list(table) or None}
