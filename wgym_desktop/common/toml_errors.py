"""What is wrong with a TOML file, in the terms of whoever typed it, with the remedy."""

import difflib
import json
import re
from collections.abc import Iterator, Sequence
from typing import Any, get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from wgym_desktop.model.errors import place_of, wording

BACKSLASHES = "a text with backslashes goes in 'single quotes'"

_MISTAKES = {
    r"^\s*```": "remove the Markdown fence",
    r"^\s*(//|;)": "a comment starts with #",
    r"[=\[,]\s*[“”‘’„]": "use straight quotes",
    r"[\u00a0\u2007\u202f\u200b\ufeff]": "it has a no-break or invisible space; type an ordinary one",
    r'[=\[,]\s*"[^"]*\\[^btnfr"\\]': BACKSLASHES,
    r"=\s*-?\d+,\d": "write decimals with a point",
    r"=\s*(True|False|TRUE|FALSE)\b": "write true and false in lower case",
    r"^\s*\[\[?(stage|guard)\]\]?\s*(#|$)": "start every {0} with [[{0}]], in two pairs of brackets",
    r"^\s*\[(\w+)\.([^\]\"']*[^\w.\]\"'-][^\]\"']*)\]": 'this name goes in quotes: [{0}."{1}"]',
    r"^\s*(\w+)\s*:": "write it as {0} = ...",
    r"""^\s*\w+\s*=\s*("[^"]*|'[^']*)$""": 'close the quotes, or put a text of several lines in """',
    r"""^\s*\w+\s*=\s*"(?!"")[^"]*"\s*[^\s#].*\"""": "a text that holds quotes goes in '''triple quotes'''",
    r"^\s*\w+\s*=\s*\[?\s*(?!true|false)([^\W\d]|[@~/.]|\d+x\d)": "a text goes in quotes",
}
"""What a line that is not TOML may show, and the remedy."""

_LISTS_OF_WORDS = {"command", "prepare", "companion", "native", "packages"}

Place = Sequence[str | int]


def syntax_problem(error: Exception, text: str) -> str:
    line = text.split("\n")[error.lineno - 1][:1000] if hasattr(error, "lineno") else ""
    if str(error).startswith("Cannot overwrite") and "=" in line:
        return f"{error}: {line.partition('=')[0].strip()} is set twice in one table"
    for pattern, remedy in _MISTAKES.items():
        if match := re.search(pattern, line):
            return f"{error}: {remedy.format(*match.groups())}"
    return str(error)


def table_problems(error: ValidationError, spec: type[BaseModel]) -> str:
    problems = error.errors()
    # The fields of a name that a dot has split only seem to be missing.
    split = {problem["loc"][:2] for problem in problems if _dotted_name(problem, spec)}
    problems = [each for each in problems if each["type"] != "missing" or each["loc"][:2] not in split]
    described = ([place_of(each["loc"]), _remedy(each, spec)] for each in problems[:5])
    return "; ".join(": ".join(filter(None, parts)) for parts in described)


def _remedy(problem: ErrorDetails, spec: type[BaseModel]) -> str:
    place, given = problem["loc"], problem["input"]
    header = ".".join(part for part in place if isinstance(part, str))
    if name := _dotted_name(problem, spec):
        quoted = f'[{place[0]}."{name}"]' if problem["type"] == "extra_forbidden" else f'"{name}" = ...'
        return f"a name with a dot goes in quotes: {quoted}"
    match problem["type"], given:
        case "extra_forbidden", _:
            return f"{wording(problem)}; {_where_it_belongs(place, spec)}"
        case "list_type" | "tuple_type" | "model_type", _ if header in _arrays_of_tables(spec):
            return f"start every {header} with [[{header}]], in two pairs of brackets"
        case "list_type" | "tuple_type", str():
            items = given.split() if place[0] in _LISTS_OF_WORDS else given.split(", ")
            return f"must be a list, as in {json.dumps(items, ensure_ascii=False):.200}"
        case "list_type" | "tuple_type", int() | float():
            return f"must be a list, as in [{json.dumps(given)}]"
        case "list_type" | "tuple_type", _:
            return "must be a list, in square brackets"
        case "model_type" | "dict_type", _:
            return f"must be a table: write [{header}], in one pair of brackets, above its fields"
        case "string_type", list() | dict():
            return "must be one text, in quotes"
        case "string_type", _:
            return "must be a text, so put it in quotes"
        case "int_parsing" | "float_parsing", _:
            return "must be a plain number, with no unit"
    return wording(problem)


def _where_it_belongs(place: Place, spec: type[BaseModel]) -> str:
    name, table = str(place[-1]), _table_at(place[:-1], spec)
    if table is None:
        return "remove it"
    if table is not spec and name in spec.model_fields:
        return "move it above the first [table]"
    arrays = _arrays_of_tables(spec)
    for field, described in spec.model_fields.items():
        if name in getattr(_table_in(described.annotation), "model_fields", ()):
            header = f"[[{field}]]" if field in arrays else f"[{field}]"
            return f"it belongs under a header such as {header}"
    if re.fullmatch(r"(?i)(\w+_)?(api_?key|token)|key", name):
        return "keys come from the environment"
    if near := difflib.get_close_matches(name[:200].lower(), table.model_fields, n=1, cutoff=0.7):
        return f"did you mean [[{near[0]}]]?" if near[0] in arrays else f"did you mean {near[0]!r}?"
    return f"choose from {', '.join(table.model_fields)}"


def _dotted_name(problem: ErrorDetails, spec: type[BaseModel]) -> str | None:
    """Where the user chooses the names, as of models, TOML reads one with a dot as nested tables."""
    field, *parts = problem["loc"] or ("",)
    described, given = spec.model_fields.get(str(field)), problem["input"]
    if not (described and parts and described.default_factory is dict and isinstance(given, dict)):
        return None
    if problem["type"] not in ("extra_forbidden", "string_type"):
        return None
    return ".".join(map(str, [*parts, *_nested_names(given, tables_only=problem["type"] != "string_type")]))


def _nested_names(table: Any, *, tables_only: bool) -> Iterator[str]:
    while isinstance(table, dict) and table:
        name, table = next(iter(table.items()))
        if isinstance(table, dict) or not tables_only:
            yield name


def _arrays_of_tables(spec: type[BaseModel]) -> list[str]:
    return [
        name
        for name, field in spec.model_fields.items()
        if isinstance(field.default, list) and _table_in(field.annotation)
    ]


def _table_at(place: Place, spec: type[BaseModel]) -> type[BaseModel] | None:
    """No file has tables with fields of their own below the second level."""
    return _table_in(spec.model_fields[str(place[0])].annotation) if place else spec


def _table_in(annotation: Any) -> type[BaseModel] | None:
    for kind in (annotation, *get_args(annotation)):
        if isinstance(kind, type) and issubclass(kind, BaseModel):
            return kind
    return None
