"""Writes a book as HomeBank 5.8 saves it."""

from collections.abc import Iterator, Sequence
from datetime import date
from decimal import Decimal
from pathlib import Path
from xml.etree.ElementTree import Element, indent, tostring

from wgym_desktop.checkers.homebank import (
    STATUSES,
    UNITS,
    Account,
    Book,
    Category,
    CategoryFlag,
    Entry,
    EntryFlag,
    Payee,
)

BOOK = "input/ledger.xhb"

_DOLLAR = {"iso": "USD", "name": "US Dollar", "symb": "$", "syprf": 1, "dchar": ".", "gchar": ",", "frac": 2}


def write_book(folder: Path, book: Book, owner: str) -> None:
    root = Element("homebank", v="1.4", d="050806")
    root.extend(_elements(book, owner))
    indent(root, "")
    # HomeBank looks for the version in the file's first lines, within double quotes.
    (folder / Path(BOOK).name).write_text(f'<?xml version="1.0"?>\n{tostring(root, "unicode")}\n', "UTF-8")


def _elements(book: Book, owner: str) -> Iterator[Element]:
    accounts, payees, categories = _keys(book.accounts), _keys(book.payees), _keys(book.categories)

    def entry(tag: str, each: Entry, flags: int = 0, **more: object) -> Element:
        return _element(
            tag,
            **more,
            amount=each.amount,
            account=accounts[each.account],
            dst_account=accounts[each.other_account],
            st=STATUSES.index(each.status),
            flags=flags
            | EntryFlag.INCOME * (each.amount > 0)
            | EntryFlag.TRANSFER * bool(each.other_account),
            payee=payees[each.payee],
            category=categories[each.category],
            wording=each.memo,
            tags=" ".join(each.tags),
            scat="||".join(str(categories[category]) for category, _ in each.splits),
            samt="||".join(str(amount) for _, amount in each.splits),
            smem="||".join("" for _ in each.splits),
        )

    # Mode 2 posts schedules up to a number of days ahead, and here that is none.
    yield _element("properties", title=owner, curr=1, auto_smode=2, auto_weekday=1, auto_nbmonths=1)
    yield _element("cur", key=1, **_DOLLAR)
    for key, account in enumerate(book.accounts, 1):
        details = {"name": account.name, "number": account.number, "initial": account.opening}
        yield _element("account", key=key, pos=key, type=account.kind, curr=1, **details)
    for key, payee in enumerate(book.payees, 1):
        yield _element("pay", key=key, name=payee.name, category=categories[payee.category])
    for category in book.categories:
        yield _category(category, categories)
    for key, rule in enumerate(book.rules, 1):
        targets = {"payee": payees[rule.payee], "category": categories[rule.category]}
        terms = {"field": int(rule.searches_payee), "name": rule.search, "amount": rule.amount}
        yield _element("asg", key=key, flags=int(rule.flags), pos=key, **terms, **targets)
    for key, schedule in enumerate(book.schedules, 1):
        yield entry(
            "fav",
            schedule,
            EntryFlag.SCHEDULED * bool(schedule.due) | EntryFlag.LIMITED * bool(schedule.remaining),
            key=key,
            nextdate=schedule.due and schedule.due.toordinal(),
            every=schedule.every[0],
            unit=UNITS.index(schedule.every[1]),
            limit=schedule.remaining,
        )
    transfers: dict[tuple[date, Decimal], int] = {}
    for each in sorted(book.transactions, key=lambda each: (accounts[each.account], each.day)):
        link = each.other_account and transfers.setdefault((each.day, abs(each.amount)), len(transfers) + 1)
        yield entry("ope", each, date=each.day.toordinal(), kxfer=link)


def _category(category: Category, keys: dict[str, int]) -> Element:
    parent, _, name = category.name.rpartition(":")
    by_month = len(set(category.budget)) > 1
    amounts = enumerate(category.budget, 1) if by_month else [(0, category.budget[0])]
    flags = CategoryFlag.CHILD * bool(parent) | CategoryFlag.INCOME * category.income
    flags |= CategoryFlag.BY_MONTH * by_month | CategoryFlag.BUDGETED * any(category.budget)
    budget = {f"b{month}": amount for month, amount in amounts}
    return _element("cat", key=keys[category.name], parent=keys[parent], flags=flags, name=name, **budget)


def _keys(records: Sequence[Account | Payee | Category]) -> dict[str, int]:
    return {"": 0} | {record.name: key for key, record in enumerate(records, 1)}


def _element(tag: str, **attributes: object) -> Element:
    return Element(tag, {name: str(value) for name, value in attributes.items() if value})
