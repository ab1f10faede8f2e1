"""A Redmine database as facts: `Issues › #12 › assignee` is a person's name.

Every column of a modelled table is a fact, and any other table is a digest.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from wgym_desktop.checkers.reading import digest
from wgym_desktop.checkers.sqlite import database, select
from wgym_desktop.sdk import Facts, Free, Snapshot, numbered

Row = dict[str, Any]

NOISE = {
    "ids, and an issue's or project's place in its tree": "Things are named, and parents are facts.",
    "times of creation, change, closing and logging in": "The server's clock stands still.",
    "the history of an issue's fields, and a page's old versions": "Only the present state is graded.",
    "tokens": "They are random, and browsing makes a feed's token.",
    "which password an account has": "Its hash is salted at random. It is a fact only that there is one.",
    "preferences": "Browsing writes them, as for the recent projects. They change only one person's view.",
    "the year, month and week of a time entry": "They follow from its date.",
    "SQLite's counters and Rails's record of migrations": "They are bookkeeping.",
}
FREE = [
    Free(("Watchers", "*", "Robin Avery"), "Whoever works on an issue may watch it."),
    Free(("Queries", "*", "view"), "Columns, totals, later sort keys and sharing are a matter of taste."),
    Free(
        ("Queries", "*"), "A private query shows to nobody else.", lambda now, *_: _is_private(now), new=True
    ),
]

_NOISY_TABLES = {
    "ar_internal_metadata", "journal_details", "schema_migrations", "sqlite_sequence", "tokens",
    "user_preferences", "wiki_content_versions",
}  # fmt: skip
_NOISY_COLUMNS = {
    "id", "lft", "rgt", "root_id", "lock_version", "created_on", "updated_on", "closed_on", "last_login_on",
    "passwd_changed_on", "salt", "tyear", "tmonth", "tweek",
}  # fmt: skip
_REFERENCES = {
    "project_id": "projects", "tracker_id": "trackers", "status_id": "issue_statuses", "author_id": "users",
    "priority_id": "enumerations", "activity_id": "enumerations", "assigned_to_id": "users",
    "user_id": "users", "category_id": "issue_categories", "fixed_version_id": "versions",
    "issue_id": "issues", "parent_id": "issues",
}  # fmt: skip
_LABELS = {
    "assigned_to_id": "assignee", "fixed_version_id": "target version", "parent_id": "parent task",
    "user_id": "person", "estimated_hours": "estimated time", "done_ratio": "percent done",
    "spent_on": "date", "effective_date": "due date", "comments": "comment", "is_private": "private",
    "admin": "administrator", "hashed_password": "password", "must_change_passwd": "must change password",
    "created_on": "creation date", "mail_notification": "notifications", "assigned_to": "assignee",
    "fixed_version": "target version", "cf_1": "cost",
}  # fmt: skip
_ACCOUNT = {1: "active", 2: "registered", 3: "locked"}
_OPERATORS = {"o": "open", "c": "closed", "!*": "none", "*": "any", "=": "", "!": "not"}


def read(snapshot: Snapshot, file: str) -> Facts:
    tables: defaultdict[str, list[Row]] = defaultdict(list)
    with database(snapshot, file) as connection:
        for (name,) in select(connection, "select name from sqlite_master where type = 'table'"):
            if name not in _NOISY_TABLES:
                rows = connection.execute('select * from "{}"'.format(str(name).replace('"', '""')))
                columns = [each[0] for each in rows.description]
                tables[str(name)] = [dict(zip(columns, row, strict=True)) for row in rows]
    return _Database(tables).facts()


def _is_private(query: Any) -> bool:
    return isinstance(query, dict) and not query.get("view", {}).get("visibility")


def _label(column: str) -> str:
    return _LABELS.get(column, column.removesuffix("_id").replace("_", " "))


def _name(row: Row) -> str:
    return str(row.get("name") or f"{row.get('firstname') or ''} {row.get('lastname') or ''}".strip())


def _scalars(yaml: str | None) -> list[str]:
    """The keys and values of Ruby's YAML, in order. A filter or a sort order has no other kinds."""
    lines = (line.strip().lstrip("- ") for line in (yaml or "").splitlines()[1:])
    return [line.removeprefix(":operator: ").strip("'\"") for line in lines if line != ":values:"]


class _Database:
    def __init__(self, tables: defaultdict[str, list[Row]]) -> None:
        self._unread = tables
        self._names = {
            table: {row.get("id"): _name(row) for row in tables[table]}
            for table in (*_REFERENCES.values(), "roles", "custom_fields")
        }
        self._names["issues"] = {number: f"#{number}" for number in self._names["issues"]}

    def facts(self) -> Facts:
        facts = {
            "Issues": self._issues(),
            "Relations": numbered(self._relations()),
            "Watchers": self._watchers(),
            "Spent time": numbered(self._time()),
            "Queries": numbered(map(self._query, self._take("queries"))),
            "People": self._people(),
            "Groups": self._groups(),
            "Members": self._members(),
            "Versions": self._by_project("versions"),
            "Categories": self._by_project("issue_categories"),
            "News": numbered((str(row["title"]), self._fields(row, "title")) for row in self._take("news")),
            "Wiki": numbered(self._pages()),
            "Settings": {row["name"]: row["value"] for row in self._take("settings")},
        }
        others = {name: sorted(map(self._unstamped, rows)) for name, rows in self._unread.items() if rows}
        return facts | {
            "Other tables": {name: f"{len(rows)} rows, {digest(rows, 12)}" for name, rows in others.items()}
        }

    def _take(self, table: str) -> list[Row]:
        return self._unread.pop(table, [])

    def _named(self, table: str, number: object) -> str:
        return self._names[table].get(number, f"a deleted one ({number})")

    def _unstamped(self, row: Row) -> str:
        return repr({key: each for key, each in row.items() if key not in ("created_on", "updated_on")})

    def _fields(self, row: Row, *but: str) -> Facts:
        return {
            _label(column): self._named(_REFERENCES[column], value) if column in _REFERENCES else value
            for column, value in row.items()
            if value and column not in _NOISY_COLUMNS and column not in but
        }

    def _issues(self) -> Facts:
        issues = {f"#{row['id']}": self._fields(row) for row in self._take("issues")}
        for issue in issues.values():  # A browser sends every line's end as two characters.
            issue["description"] = str(issue.get("description", "")).replace("\r\n", "\n") or None
        for row in (each for each in self._take("custom_values") if each["value"]):
            field, value = self._named("custom_fields", row["custom_field_id"]).lower(), str(row["value"])
            owner = f"{row['customized_type']} {row['customized_id']}".replace("Issue ", "#")
            issues.setdefault(owner, {})[field] = int(value) if re.fullmatch(r"[+-]?[0-9]+", value) else value
        for row in (each for each in self._take("journals") if each["notes"]):
            note = "(private) " * bool(row["private_notes"]) + row["notes"]
            issues.setdefault(f"#{row['journalized_id']}", {}).setdefault("notes", []).append(note)
        return issues

    def _relations(self) -> Iterator[tuple[str, str]]:
        for row in self._take("issue_relations"):
            kind = row["relation_type"].replace("relates", "relates to")
            delay = f" by {row['delay']} days" * bool(row["delay"])
            yield f"#{row['issue_from_id']} to #{row['issue_to_id']}", kind + delay

    def _watchers(self) -> Facts:
        watched: Facts = defaultdict(dict)
        for row in self._take("watchers"):
            thing = f"{row['watchable_type']} {row['watchable_id']}".replace("Issue ", "#")
            watched[thing][self._named("users", row["user_id"])] = True
        return watched

    def _time(self) -> Iterator[tuple[str, Facts]]:
        for entry in map(self._fields, self._take("time_entries")):
            yield (
                f"{entry.get('issue', entry.get('project'))}, {entry.get('date')}, {entry.get('person')}",
                entry,
            )

    def _query(self, row: Row) -> tuple[str, Facts]:
        filters = dict(self._filters(row["filters"]))
        facts = self._fields(row, "name", "filters", "sort_criteria", "group_by", "user_id", "type")
        project = facts.pop("project", None) or filters.pop("project", None)
        order = _scalars(row["sort_criteria"])
        keys = [f"{_label(key)}, {way}ending" for key, way in zip(order[::2], order[1::2], strict=False)]
        return str(row["name"]), {
            "project": project,
            "list of": None if row["type"] == "IssueQuery" else row["type"],
            "filters": filters,
            "sorted by": next(iter(keys), None),
            "grouped by": _label(row["group_by"] or "") or None,
            "view": facts | {"then by": keys[1:] or None, "owner": self._named("users", row["user_id"])},
        }

    def _filters(self, yaml: str | None) -> Iterator[tuple[str, str]]:
        for field, body in re.findall(r"(?m)^(\S+):(\n(?: .*\n?)*)", yaml or ""):
            operator, *values = filter(None, _scalars(body))
            if field in _REFERENCES:
                values = [
                    self._named(_REFERENCES[field], int(each)) if each.isdecimal() else each
                    for each in values
                ]
            values = values * (operator not in ("o", "c", "*", "!*"))
            yield _label(field), f"{_OPERATORS.get(operator, operator)} {' or '.join(values)}".strip()

    def _people(self) -> Facts:
        addresses = defaultdict(list)
        for row in self._take("email_addresses"):
            addresses[row["user_id"]].append(str(row["address"]).lower())

        def person(row: Row) -> Facts:
            facts = self._fields(row, "firstname", "lastname", "type", "status")
            facts |= {"password": "set"} if "password" in facts else {}
            facts |= {"email": ", ".join(addresses[row["id"]]) or None}
            return facts | {"status": _ACCOUNT.get(row["status"], row["status"])}

        return numbered((_name(row), person(row)) for row in self._take("users"))

    def _groups(self) -> Facts:
        groups = defaultdict(list)
        for row in self._take("groups_users"):
            groups[self._named("users", row["user_id"])].append(self._named("users", row["group_id"]))
        return {person: sorted(each) for person, each in groups.items()}

    def _members(self) -> Facts:
        roles, members = defaultdict(list), defaultdict[str, Facts](dict)
        for row in self._take("member_roles"):
            roles[row["member_id"]].append(self._named("roles", row["role_id"]))
        for row in self._take("members"):
            own = sorted(roles[row["id"]]) + ["gets all mail"] * bool(row.get("mail_notification"))
            members[self._named("projects", row["project_id"])][self._named("users", row["user_id"])] = own
        return members

    def _by_project(self, table: str) -> Facts:
        things = defaultdict(list)
        for row in self._take(table):
            facts = self._fields(row, "name", "project_id", *["sharing"] * (row.get("sharing") == "none"))
            things[self._named("projects", row["project_id"])].append((_name(row), facts or {"exists": True}))
        return {project: numbered(each) for project, each in things.items()}

    def _pages(self) -> Iterator[tuple[str, Facts]]:
        texts = {
            row["page_id"]: str(row["text"]).replace("\r\n", "\n") for row in self._take("wiki_contents")
        }
        titles = {row["id"]: str(row["title"]).replace("_", " ") for row in self._unread["wiki_pages"]}
        for row in self._take("wiki_pages"):
            facts = self._fields(row, "title", "parent_id") | {"parent": titles.get(row.get("parent_id"))}
            yield titles[row["id"]], facts | {"text": texts.get(row["id"])}
