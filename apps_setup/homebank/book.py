"""A book as it starts, and writing it as HomeBank 5.8 does."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import Element, indent, tostring

BOOK = "input/ledger.xhb"
NO_BUDGET = (Decimal("0.00"),) * 12

_DOLLAR = {"iso": "USD", "name": "US Dollar", "symb": "$", "syprf": 1, "dchar": ".", "gchar": ",", "frac": 2}
_CHILD, _INCOME, _BUDGETED = 1, 2, 8
_SCHEDULED, _TRANSFER, _LIMITED = 4, 8, 128
_FILLS_BOTH, _MONTHS = 6, 2


class Account(NamedTuple):
    name: str
    kind: int
    number: str
    opening: Decimal


class Category(NamedTuple):
    name: str
    """In full, as `Office:Rent`."""
    income: bool = False
    budget: tuple[Decimal, ...] = NO_BUDGET
    """For each month. Spending is negative, here as everywhere."""


class Rule(NamedTuple):
    search: str
    payee: str
    category: str


@dataclass(frozen=True, kw_only=True)
class Entry:
    day: date
    """Of a schedule, the next one."""
    account: str
    amount: Decimal
    payee: str = ""
    category: str = ""
    memo: str = ""
    cleared: bool = False
    other_account: str = ""
    """Of a transfer."""


@dataclass(frozen=True, kw_only=True)
class Schedule(Entry):
    months_apart: int = 1
    remaining: int | None = None


@dataclass(frozen=True)
class Book:
    accounts: Sequence[Account]
    payees: Sequence[str]
    categories: Sequence[Category]
    """Each budget is the same in every month."""
    rules: Sequence[Rule]
    schedules: Sequence[Schedule]
    transactions: Sequence[Entry]

    def write(self, folder: Path, owner: str) -> None:
        root = Element("homebank", v="1.4", d="050806")
        root.extend(_elements(self, owner))
        indent(root, "")
        # HomeBank looks for the version in the file's first lines, within double quotes.
        text = f'<?xml version="1.0"?>\n{tostring(root, "unicode")}\n'
        (folder / Path(BOOK).name).write_text(text, "UTF-8")


def _elements(book: Book, owner: str) -> Iterator[Element]:
    accounts, payees = _keys([each.name for each in book.accounts]), _keys(book.payees)
    categories = _keys([each.name for each in book.categories])

    def entry(tag: str, each: Entry, flags: int = 0, **more: object) -> Element:
        return _element(
            tag,
            **more,
            amount=each.amount,
            account=accounts[each.account],
            dst_account=accounts[each.other_account],
            st=int(each.cleared),
            flags=flags | _INCOME * (each.amount > 0) | _TRANSFER * bool(each.other_account),
            payee=payees[each.payee],
            category=categories[each.category],
            wording=each.memo,
        )

    # Mode 2 posts schedules up to a number of days ahead, and here that is none.
    yield _element("properties", title=owner, curr=1, auto_smode=2, auto_weekday=1, auto_nbmonths=1)
    yield _element("cur", key=1, **_DOLLAR)
    for key, (name, kind, number, opening) in enumerate(book.accounts, 1):
        details = {"name": name, "number": number, "initial": opening}
        yield _element("account", key=key, pos=key, type=kind, curr=1, **details)
    for key, name in enumerate(book.payees, 1):
        yield _element("pay", key=key, name=name)
    for key, (full_name, income, budget) in enumerate(book.categories, 1):
        parent, _, name = full_name.rpartition(":")
        flags = _CHILD * bool(parent) | _INCOME * income | _BUDGETED * any(budget)
        yield _element("cat", key=key, parent=categories[parent], flags=flags, name=name, b0=budget[0])
    for key, rule in enumerate(book.rules, 1):
        targets = {"payee": payees[rule.payee], "category": categories[rule.category]}
        yield _element("asg", key=key, flags=_FILLS_BOTH, pos=key, name=rule.search, **targets)
    for key, plan in enumerate(book.schedules, 1):
        timing = {"every": plan.months_apart, "unit": _MONTHS, "limit": plan.remaining}
        flags = _SCHEDULED | _LIMITED * bool(plan.remaining)
        yield entry("fav", plan, flags, key=key, nextdate=plan.day.toordinal(), **timing)
    transfers: dict[tuple[date, Decimal], int] = {}
    for each in sorted(book.transactions, key=lambda each: (accounts[each.account], each.day)):
        link = each.other_account and transfers.setdefault((each.day, abs(each.amount)), len(transfers) + 1)
        yield entry("ope", each, date=each.day.toordinal(), kxfer=link)


def _keys(names: Sequence[str]) -> dict[str, int]:
    return {name: key for key, name in enumerate(["", *names])}


def _element(tag: str, **attributes: object) -> Element:
    return Element(tag, {name: str(value) for name, value in attributes.items() if value})
