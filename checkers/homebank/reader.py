"""A HomeBank file as facts. Each element is a thing, and each of its attributes and flags a fact.

Transactions › 2025-03-04 -46.50 in Checking › payee     (spending is negative)
Schedules › Marlowe Properties › next date
Categories › Office:Rent › budget
Rules › HARBOR FUEL › fills payee
"""

from collections import defaultdict
from datetime import date
from typing import TYPE_CHECKING, Any

from wgym_desktop.checkers.keyed import free_order
from wgym_desktop.checkers.reading import parsing
from wgym_desktop.checkers.xml_file import read_xml
from wgym_desktop.sdk import Facts, Free, Snapshot, numbered

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

NOISE = {
    "key parent kxfer v d": "Ids and versions. What an id points to is given by its name.",
    "pos": "A place in a list. It matters only among rules, whose order is a fact.",
    "rdate cheque1 cheque2": "An account notes when it was last reconciled, and its last cheques.",
    "cached-flags": "Flags that follow from other facts, or that mark what was just edited.",
    "idle-settings": "The kind of budget that is not chosen, and the timing of a mere template.",
}
FREE = [
    Free(("Tags",), "HomeBank lists each tag that was ever typed. Where one is used, that is a fact too."),
    Free(("Filters", "*"), "A saved filter shows nothing until it is chosen.", new=True),
    Free(("Categories", "*", "monitored"), "It only gives a category with no budget a line in the report."),
    Free(("Transactions", "*"), "A voided one moves no money.", lambda now, *_: is_void(now), new=True),
    Free(("Properties", "*", "auto_nbdays"), "A dialog turns 0 into 1.", lambda now, *_: now == 1, new=True),
    free_order("order of rules"),
]

_HEADINGS = {
    "properties": "Properties",
    "cur": "Currencies",
    "grp": "Groups",
    "account": "Accounts",
    "pay": "Payees",
    "cat": "Categories",
    "tag": "Tags",
    "flt": "Filters",
    "asg": "Rules",
    "fav": "Schedules",
    "ope": "Transactions",
}
_LABELS = {
    "wording": "memo",
    "info": "number",
    "paymode": "payment type",
    "st": "status",
    "grpflg": "colour",
    "dst_account": "other account",
    "curr": "currency",
    "initial": "opening balance",
    "grp": "group",
    "nextdate": "next date",
    "limit": "payments left",
    "field": "searches",
}
_ENTRY_FLAGS = {2: "scheduled", 3: "transfer", 6: "second chequebook", 7: "limited"}
_FLAGS = {
    "account": {1: "closed", 4: "not in summary", 5: "not in budget", 6: "not in reports", 7: "outflow"},
    "cat": {1: "income", 2: "by month", 4: "monitored", 8: "hidden"},
    "pay": {8: "hidden"},
    "cur": {1: "custom"},
    "asg": {
        0: "matches case",
        1: "fills payee",
        2: "fills category",
        3: "fills payment type",
        4: "fills tags",
        7: "matches amount",
        8: "regex",
        9: "overwrites payee",
        10: "overwrites category",
        11: "overwrites payment type",
        12: "overwrites tags",
    },
    "fav": _ENTRY_FLAGS,
    "ope": _ENTRY_FLAGS,
}
"""By the number of the bit. HomeBank 5.8's other bits are cached."""
_REFERENCES = {
    "account": "account",
    "dst_account": "account",
    "payee": "pay",
    "category": "cat",
    "car_category": "cat",
    "curr": "cur",
    "grp": "grp",
    "tpl": "fav",
}
_CHOICES = {
    "st": ("", "cleared", "reconciled", "reminder", "void"),
    "weekend": ("", "before", "after", "skip"),
    "field": ("", "payee"),
}
_TEXTS = ("name", "wording", "info", "number", "notes", "title", "bankname")
_LEFT_OUT = {name for names in NOISE for name in names.split()} | {"flags"}


def read(snapshot: Snapshot, file: str) -> Facts:
    root = read_xml(snapshot, file)
    with parsing(file, "a HomeBank file"):
        if root.tag != "homebank":
            raise ValueError(f"XML that begins with <{root.tag!s}>")
        return _Reader(root).facts()


def transaction_name(day: object, amount: float, account: str) -> str:
    """HomeBank gives a transaction no id."""
    return f"{day} {amount:.2f} in {account}"


def is_void(transaction: Facts | None) -> bool:
    return (transaction or {}).get("status") == "void"


class _Reader:
    def __init__(self, root: "Element") -> None:
        self._root = root
        self._by_key = {(each.tag, each.get("key")): each for each in root}

    def facts(self) -> Facts:
        things = defaultdict(list)
        # Of two with one name, the older keeps it, and a voided one yields it.
        for element in sorted(self._root, key=lambda each: (each.get("st") == "4", int(each.get("key", 0)))):
            things[_HEADINGS.get(tag := str(element.tag), tag)].append(
                (self._name(element), self._thing(element))
            )
        rules = sorted(self._root.findall("asg"), key=lambda each: int(each.get("pos", 0)))
        order = {"order of rules": list(numbered((self._name(each), True) for each in rules)) or None}
        return {heading: numbered(pairs) for heading, pairs in things.items()} | order

    def _named(self, tag: str, key: str | None) -> str:
        element = self._by_key.get((tag, key or "0"))
        return "" if element is None else self._name(element)

    def _name(self, element: "Element") -> str:
        if element.tag == "ope":
            day, amount = _day(element.attrib["date"]), _amount(element.get("amount"))
            return transaction_name(day, amount, self._named("account", element.get("account")))
        if element.tag == "fav":
            return self._named("pay", element.get("payee")) or element.get("wording", "unnamed")
        parent = self._named("cat", element.get("parent"))
        return ":".join(filter(None, (parent, element.get("name", "this file"))))

    def _thing(self, element: "Element") -> Facts:
        flags = int(element.get("flags", 0))
        facts: Facts = {name: flags >> bit & 1 == 1 for bit, name in _FLAGS.get(str(element.tag), {}).items()}
        for attribute, text in element.items():
            if attribute not in _LEFT_OUT:
                facts[_LABELS.get(attribute, attribute)] = self._value(attribute, text)
        if element.tag == "cat":
            months = [facts.pop(f"b{month}", 0) for month in range(13)]
            budget = months[1:] if facts.pop("by month") else months[:1] * 12
            facts["budget"] = any(budget) and budget
        if element.tag == "fav":
            _set_timing(facts)
        if "samt" in facts:
            self._set_splits(facts)
        return {name: value for name, value in facts.items() if value}

    def _value(self, attribute: str, text: str) -> Any:
        if attribute in _REFERENCES:
            return self._named(_REFERENCES[attribute], text)
        if attribute in _CHOICES:
            return _CHOICES[attribute][int(text)]
        if attribute in ("date", "nextdate"):
            return _day(text)
        if attribute == "tags":
            return sorted(text.split())
        is_number = text.removeprefix("-").replace(".", "", 1).isdecimal()
        return _amount(text) if is_number and attribute not in (*_TEXTS, "scat", "samt", "smem") else text

    def _set_splits(self, facts: Facts) -> None:
        """Each category has its share, in however many lines. One that has all is simply the category."""
        keys, amounts, memos = (facts.pop(each, "").split("||") for each in ("scat", "samt", "smem"))
        shares = defaultdict[str, float](float)
        for key, amount in zip(keys, amounts, strict=True):
            shares[self._named("cat", key) or "no category"] += float(amount)
        splits = {name: amount for name, share in shares.items() if (amount := _amount(share))}
        is_whole = list(splits.values()) == [facts.get("amount")]
        facts["category"], facts["splits"] = (next(iter(splits)), None) if is_whole else (None, splits)
        facts["split memos"] = sorted(filter(None, memos))


def _set_timing(facts: Facts) -> None:
    count, unit = facts.pop("every", 0), ("day", "week", "month", "year")[int(facts.pop("unit", 0))]
    facts["every"] = f"{count:g} {unit}{'s' * (count != 1)}"
    if not facts.pop("limited"):
        facts["payments left"] = None
    if not facts.pop("scheduled"):
        facts |= dict.fromkeys(("next date", "every", "payments left", "weekend"))


def _day(text: str) -> str:
    return str(date.fromordinal(int(text)))


def _amount(text: str | float | None) -> float:
    """HomeBank writes binary fractions in full, as -38.990000000000002."""
    return round(float(text or 0), 6)
