"""A HomeBank file (.xhb), with names in place of its keys."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from enum import IntFlag
from typing import TYPE_CHECKING

from wgym_desktop.checkers.reading import parsing
from wgym_desktop.checkers.xml_file import read_xml
from wgym_desktop.model.snapshot import Snapshot

if TYPE_CHECKING:
    from lxml.etree import _Element

CENT = Decimal("0.01")
STATUSES = ("open", "cleared", "reconciled", "a reminder", "void")
UNITS = ("day", "week", "month", "year")
NO_BUDGET = (Decimal("0.00"),) * 12
_ACCOUNT_CLOSED = 2


class CategoryFlag(IntFlag):
    CHILD = 1
    INCOME = 2
    BY_MONTH = 4
    BUDGETED = 8


class EntryFlag(IntFlag):
    INCOME = 2
    SCHEDULED = 4
    TRANSFER = 8
    LIMITED = 128


class RuleFlag(IntFlag):
    MATCH_CASE = 1
    FILL_PAYEE = 2
    FILL_CATEGORY = 4
    MATCH_AMOUNT = 128
    REGEX = 256
    OVERWRITE_PAYEE = 512
    OVERWRITE_CATEGORY = 1024


@dataclass(frozen=True)
class Account:
    name: str
    kind: int
    number: str
    opening: Decimal
    closed: bool = False


@dataclass(frozen=True)
class Payee:
    name: str
    category: str = ""
    """What HomeBank fills in for it."""


@dataclass(frozen=True)
class Category:
    name: str
    """In full, as `Office:Rent`."""
    income: bool = False
    budget: tuple[Decimal, ...] = NO_BUDGET
    """For each month. Spending is negative, here as everywhere."""


@dataclass(frozen=True, kw_only=True)
class Entry:
    account: str
    amount: Decimal
    payee: str = ""
    category: str = ""
    splits: tuple[tuple[str, Decimal], ...] = ()
    tags: tuple[str, ...] = ()
    memo: str = ""
    number: str = ""
    payment_type: int = 0
    status: str = "open"
    other_account: str = ""
    """Of a transfer."""


@dataclass(frozen=True, kw_only=True)
class Transaction(Entry):
    day: date


@dataclass(frozen=True, kw_only=True)
class Schedule(Entry):
    due: date | None
    """The next date. A template that is not scheduled has none."""
    every: tuple[int, str] = (1, "month")
    remaining: int | None = None


@dataclass(frozen=True)
class Rule:
    search: str
    payee: str
    category: str
    flags: RuleFlag = RuleFlag.FILL_PAYEE | RuleFlag.FILL_CATEGORY
    searches_payee: bool = False
    amount: Decimal = Decimal(0)


@dataclass(frozen=True)
class Book:
    accounts: Sequence[Account]
    payees: Sequence[Payee]
    categories: Sequence[Category]
    rules: Sequence[Rule]
    """In the order in which they apply."""
    schedules: Sequence[Schedule]
    transactions: Sequence[Transaction]


def read_book(snapshot: Snapshot, file: str) -> Book:
    root = read_xml(snapshot, file)
    with parsing(file, "a HomeBank file"):
        if root.tag != "homebank":
            raise ValueError(f"XML that begins with <{root.tag!s}>")
        return _Reader(root).book()


class _Reader:
    def __init__(self, root: "_Element") -> None:
        self._root = root
        self._accounts, self._payees, leaves = (
            {each.get("key"): each.get("name", "") for each in root.findall(tag)}
            for tag in ("account", "pay", "cat")
        )
        self._categories = {
            each.get("key"): ":".join(filter(None, [leaves.get(each.get("parent")), each.get("name")]))
            for each in root.findall("cat")
        }

    def book(self) -> Book:
        all_of = self._root.findall
        return Book(
            [self._account(each) for each in all_of("account")],
            [Payee(each.get("name", ""), self._category_of(each)) for each in all_of("pay")],
            [self._category(each) for each in all_of("cat")],
            [self._rule(each) for each in sorted(all_of("asg"), key=lambda each: _whole(each, "pos"))],
            [self._schedule(each) for each in all_of("fav")],
            [Transaction(**vars(self._entry(each)), day=_day(each, "date")) for each in all_of("ope")],
        )

    def _category_of(self, element: "_Element") -> str:
        return self._categories.get(element.get("category"), "")

    def _account(self, element: "_Element") -> Account:
        return Account(
            element.get("name", ""),
            _whole(element, "type"),
            element.get("number", ""),
            _cents(element.get("initial")),
            bool(_whole(element, "flags") & _ACCOUNT_CLOSED),
        )

    def _category(self, element: "_Element") -> Category:
        flags = _whole(element, "flags")
        months = range(1, 13) if flags & CategoryFlag.BY_MONTH else [0] * 12
        budget = tuple(_cents(element.get(f"b{month}")) for month in months)
        return Category(self._categories[element.get("key")], bool(flags & CategoryFlag.INCOME), budget)

    def _rule(self, element: "_Element") -> Rule:
        return Rule(
            element.get("name", ""),
            self._payees.get(element.get("payee"), ""),
            self._category_of(element),
            RuleFlag(_whole(element, "flags")),
            bool(_whole(element, "field")),
            _cents(element.get("amount")),
        )

    def _schedule(self, element: "_Element") -> Schedule:
        flags = _whole(element, "flags")
        return Schedule(
            **vars(self._entry(element)),
            due=_day(element, "nextdate") if flags & EntryFlag.SCHEDULED else None,
            every=(_whole(element, "every"), UNITS[_whole(element, "unit")]),
            remaining=_whole(element, "limit") if flags & EntryFlag.LIMITED else None,
        )

    def _entry(self, element: "_Element") -> Entry:
        keys, amounts = (element.get(name, "").split("||") for name in ("scat", "samt"))
        splits = zip(keys, amounts, strict=True)
        is_transfer = _whole(element, "flags") & EntryFlag.TRANSFER
        return Entry(
            account=self._accounts.get(element.get("account"), ""),
            amount=_cents(element.get("amount")),
            payee=self._payees.get(element.get("payee"), ""),
            category=self._category_of(element),
            splits=tuple((self._categories.get(key, ""), _cents(amount)) for key, amount in splits if amount),
            tags=tuple(element.get("tags", "").split()),
            memo=element.get("wording", ""),
            number=element.get("info", ""),
            payment_type=_whole(element, "paymode"),
            status=STATUSES[_whole(element, "st")],
            other_account=self._accounts.get(element.get("dst_account"), "") if is_transfer else "",
        )


def _whole(element: "_Element", attribute: str) -> int:
    return int(element.get(attribute, 0))


def _day(element: "_Element", attribute: str) -> date:
    return date.fromordinal(_whole(element, attribute))


def _cents(text: str | None) -> Decimal:
    """HomeBank writes binary fractions in full, as -38.990000000000002."""
    return Decimal(f"{float(text or 0):z.2f}").quantize(CENT)
