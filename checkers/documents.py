"""Checks of any file that reads as plain data, by a JMESPath query."""

from collections.abc import Callable, Iterator
from typing import Any

from wgym_desktop.checkers.comparing import Tolerance, differences, gravest, kept, reached, shown
from wgym_desktop.model.errors import unknown
from wgym_desktop.sdk import Check, Result, Snapshot, WgymError

_HINT = "Write text as 'Bolt', a number as `12` and a key with spaces as \"unit price\""


def query_problem(query: str) -> str | None:
    import jmespath
    from jmespath.functions import Functions

    try:
        tree = jmespath.compile(query).parsed
    except (jmespath.exceptions.JMESPathError, RecursionError) as error:
        place = getattr(error, "lex_position", getattr(error, "lexer_position", None))
        where = f" at {query[place:][:20] or 'its end'!r}" if isinstance(place, int) else ""
        return f"not a JMESPath query{where}. {_HINT}"
    known: dict[str, Any] = Functions.FUNCTION_TABLE
    for node in _nodes(tree):
        if node["type"] == "function_expression":
            if (name := node["value"]) not in known:
                return unknown("function", name, known)
            given, signature = len(node["children"]), known[name]["signature"]
            if given < len(signature) or (given > len(signature) and not signature[-1].get("variadic")):
                return (
                    f"{name}() takes {len(signature)} argument{'s' * (len(signature) > 1)}, and has {given}"
                )
    return None


def _nodes(node: Any) -> Iterator[dict[str, Any]]:
    if isinstance(node, dict):
        yield node
        for child in node["children"]:
            yield from _nodes(child)


def queried(document: Any, query: str) -> Any:
    """Nothing, where a function is given what it cannot take, as in the length of what is not there yet."""
    import jmespath

    try:
        return jmespath.search(query, document)
    except (jmespath.exceptions.JMESPathTypeError, TypeError, ArithmeticError, ValueError):
        return None


def value_is(
    file: str, query: str, select: Callable[[Snapshot], Any], goal: Any, tolerance: Tolerance
) -> Check:
    """With no goal it is a guard. A list of one stands for that one, since a filter gives a list."""
    subject = file if query == "@" else f"{file}, {query}"

    def judge(found: Any, before: Any) -> Result:
        if before is None and query.startswith(("length(", "count(", "sum(")):
            found, before = found or 0, 0
        if not isinstance(goal, list):
            found, before = map(_only, (found, before))
        elif found is None:
            found = []
        return gravest(
            differences(subject, found, goal, before, tolerance), f"{subject}: {shown(found)[:200]}"
        )

    def compare(found: Any, before: Any) -> Result:
        if before in (None, []):
            raise WgymError(f"at the start, {query} finds nothing in {file}. To guard that, give equals = []")
        return gravest(differences(subject, found, before, before, tolerance))

    return kept(select, compare) if goal is None else reached(file, select, judge)


def _only(value: Any) -> Any:
    return next(iter(value), None) if isinstance(value, list) and len(value) <= 1 else value
