"""Goals for the structure that the CRM expects."""

import re
from collections.abc import Callable
from typing import Any

from wgym_desktop.apps_setup.sqlitebrowser.claims import new_rows, under
from wgym_desktop.sdk import ANY, Facts, Fault, Free, Goal, Match, like, only, shown

# SQLite goes by the words within a type's name.
_INTEGER = Match("INTEGER", lambda declared: "int" in declared)
_TEXT = Match("TEXT", lambda declared: bool(re.search("char|clob|text", declared)))
_INDEX = (
    r"create unique index .* on customers \( (?:(?:lower|upper|trim) \( )*email(?: \))*"
    r"(?: collate \w+)?(?: asc| desc)? \)(?: where email (?:is not null|not ?null))?"
)
_ON_EMAIL = Match("a unique index on email alone", lambda sql: bool(re.fullmatch(_INDEX, sql)))
_REFERENCE = "region_id references regions (id)"
_LINK = Match(
    f"{_REFERENCE}, with no cascading delete",
    lambda key: key.startswith(_REFERENCE) and not key.endswith("on delete cascade"),
)
_UNBOUND = Match(
    "no foreign key or check",
    lambda constraints: not any(re.search(r"^check | references ", each) for each in constraints),
    show=", ".join,
    optional=True,
)

FREE = [
    Free(("Tables", "*", "Columns", "id", "not null"), "An integer primary key is never null anyway."),
    Free(("Tables", "*", "Indexes", "*"), "A second one adds nothing.", lambda now, *_: _ON_EMAIL.holds(now)),
]

_COLUMNS = {
    like("id"): {"type": _INTEGER, "primary key": 1, "not null": ANY},
    like("name"): {"type": _TEXT, "not null": ANY, "default": ANY},
}
REGIONS = {
    "Tables": {
        like("regions"): {"kind": "table", "Columns": only(_COLUMNS), "Constraints": _UNBOUND, "Indexes": ANY}
    }
}


def phone(now: Facts, start: Facts) -> Goal:
    definition = {"type": _TEXT, "not null": None}
    return {"Tables": {"customers": _replaced(now, start, "tel", "phone", definition, lambda tel: tel)}}


def region_links(now: Facts, start: Facts) -> Goal:
    """A column of any type will do if it keeps integers. One of text turns them into text."""
    names = {key: under(row, "name") for key, row in under(now, "Tables", "regions", "Rows").items()}

    def link(region: str) -> Match:
        return Match(
            f"the id of {region}, as an integer",
            lambda key: isinstance(key, int) and names.get(str(key)) == region,
        )

    definition = dict.fromkeys(("type", "not null", "default"), ANY)
    customers = _replaced(now, start, "region", "region_id", definition, link)
    used = sorted({row["region"] for row in start["Tables"]["customers"]["Rows"].values()})
    return {
        "Tables": {
            like("regions"): {"Rows": only(new_rows({each: {"id": ANY, "name": each} for each in used}))},
            "customers": customers | {"Constraints": {_LINK: True, "initially deferred": ANY}},
        }
    }


def _replaced(
    now: Facts, start: Facts, old: str, new: str, column: Facts, cell: Callable[[str], Any]
) -> Facts:
    """Of the customers that remain. `cell` gives the goal for a new value from the old one."""
    rows, before = {}, start["Tables"]["customers"]["Rows"]
    for key, row in under(now, "Tables", "customers", "Rows").items():
        if key in before:
            is_lost, value = old not in row and under(row, new) == {}, before[key][old]
            rows[key] = {old: None, like(new): Fault(shown(value), "nothing") if is_lost else cell(value)}
    return {"Columns": {old: None, like(new): column}, "Rows": rows}


def unique_email(now: Facts, start: Facts) -> Goal:
    """Any other unique index on the table is wrong, as it would refuse real customers."""
    indexes, constraints = (under(now, "Tables", "customers", each) for each in ("Indexes", "Constraints"))
    tried = {name: _ON_EMAIL for name, sql in indexes.items() if sql.startswith("create unique")}
    if under(constraints, "unique (email)"):
        declared = {like("unique (email)"): True, "collate nocase": ANY}
        return {"Tables": {"customers": {"Indexes": tried, "Constraints": declared}}}
    plain = {name: _ON_EMAIL for name, sql in indexes.items() if "( email" in sql}
    return {"Tables": {"customers": {"Indexes": tried or plain or {"a new one": _ON_EMAIL}}}}
