"""How a database's tables are defined, however their SQL is worded. DB Browser rewords it on any edit."""

import re
import sqlite3
from collections.abc import Iterator

from wgym_desktop.sdk import Facts

_TOKEN = r"""(?s)--[^\n]*|/\*.*?\*/|('(?:[^']|'')*')|"((?:[^"]|"")*)"|`([^`]*)`|\[([^]]*)\]|(\w+|[^\s;])"""
_CLAUSES = r"\b(?:autoincrement|without rowid|strict$|collate \w+|on conflict \w+|initially deferred)"


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def normal(sql: str) -> str:
    """Without comments, the quotes around names, and differences of case and spacing."""
    tokens = (text or "".join(others).lower() for text, *others in re.findall(_TOKEN, sql))
    return " ".join(filter(None, tokens))


def definition(connection: sqlite3.Connection, table: str, sql: str) -> Facts:
    def listed(pragma: str, of: str = table) -> list[sqlite3.Row]:
        return connection.execute(f"select * from pragma_{pragma}(?)", (of,)).fetchall()

    def key_of(parent: str, place: int) -> str:
        """A reference that names no column means the parent's primary key."""
        return next((each[1] for each in listed("table_info", parent) if each[5] == place + 1), "its key")

    columns = {
        name: {
            "type": normal(kind) or "any",
            "not null": bool(required) or None,
            "default": default and normal(default).removeprefix("( ").removesuffix(" )"),
            "primary key": key or None,
        }
        for _, name, kind, required, default, key, _ in listed("table_xinfo")
    }
    words = normal(sql)
    constraints = [
        f"unique ({', '.join(each[2] for each in listed('index_info', name))})"
        for _, name, _, origin, _ in listed("index_list")
        if origin == "u"
    ]
    constraints += [
        f"{column} references {parent} ({to or key_of(parent, at)}),"
        f" on update {update}, on delete {delete}".lower()
        for _, at, parent, column, to, update, delete, _ in listed("foreign_key_list")
    ]
    constraints += [*_expressions(words), *re.findall(_CLAUSES, words)]
    return {"kind": "table", "Columns": columns, "Constraints": dict.fromkeys(constraints, True)}


def _expressions(words: str) -> Iterator[str]:
    """Those of checks and of generated columns."""
    for start in re.finditer(r"\b(?:check|as) (?=\()", words):
        depth = 0
        for mark in re.compile(r"'[^']*'|[()]").finditer(words, start.end()):
            if not (depth := depth + {"(": 1, ")": -1}.get(mark[0], 0)):
                yield words[start.start() : mark.end()]
                break
