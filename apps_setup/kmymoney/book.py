"""A book as it starts, and writing it as KMyMoney 5.1 does."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement, tostring

from wgym_desktop.apps_setup.memo import Memo
from wgym_desktop.checkers.kmymoney.names import ACCOUNT_TYPES
from wgym_desktop.sdk import Company

BOOK = "input/books.kmy"
OPENED, TODAY = date(2025, 1, 2), date(2025, 7, 7)
"""The second is as in app.toml."""
CHECKING, OPENING = "Asset:Checking", "Equity:Opening Balances"
CENT = 0.01

_CURRENCIES = {"USD": ("US Dollar", "$"), "EUR": ("Euro", "€")}


def money(amount: Decimal | float) -> Decimal:
    return round(Decimal(amount), 2)


class Account(NamedTuple):
    name: str
    """In full, as `Expense:Travel:Meals`."""
    kind: str = ""
    """By default, that of the group that it is in."""
    holds: str = "USD"
    """A currency, or a security's symbol."""


@dataclass(frozen=True)
class Entry:
    day: date
    amounts: Mapping[str, Decimal]
    """What each account gains, in its own currency or in shares. Income and debts are negative."""
    payee: str = ""
    memo: str = ""
    action: str = ""
    """Of an investment."""
    costs: Mapping[str, Decimal] = field(default_factory=dict)
    """The dollars that shares were traded for."""


@dataclass(frozen=True)
class Book:
    accounts: Sequence[Account]
    payees: Sequence[str]
    entries: Sequence[Entry]
    prices: Mapping[str, Mapping[date, Decimal]] = field(default_factory=dict)
    """In dollars, by symbol."""

    def write(self, memo: Memo, owner: Company, folder: Path) -> None:
        """With the memo that says what is to be entered."""
        memo.write(folder, owner)
        root = Element("KMYMONEY-FILE")
        info = _add(root, "FILEINFO")
        _add(info, "CREATION_DATE", date=OPENED)
        _add(info, "LAST_MODIFIED_DATE", date=TODAY)
        _add(info, "VERSION", id=1)
        _add(info, "FIXVERSION", id=5)
        _add(_add(root, "USER", name=owner.name), "ADDRESS")
        payees, listed = _ids("P", self.payees), _add(root, "PAYEES")
        for name, key in payees.items():
            _add(_add(listed, "PAYEE", id=key, name=name), "ADDRESS")
        stocks = [each for each in self.accounts if each.kind == "stock"]
        held = {code: code for code in _CURRENCIES} | _ids("E", [each.holds for each in stocks])
        self._add_entries(root, self._add_accounts(root, held), payees)
        _add(_add(root, "KEYVALUEPAIRS"), "PAIR", key="kmm-baseCurrency", value="USD")
        securities, currencies, prices = (_add(root, tag) for tag in ("SECURITIES", "CURRENCIES", "PRICES"))
        for name, _, symbol in stocks:
            details = {"name": name.rpartition(":")[2], "symbol": symbol, "trading-currency": "USD"}
            _add(securities, "SECURITY", id=held[symbol], type=0, saf=1000, pp=4, **details)
        for code, (name, sign) in _CURRENCIES.items():
            _add(currencies, "CURRENCY", id=code, name=name, symbol=sign, type=3, saf=100, scf=100, pp=4)
        for symbol, history in self.prices.items():
            pair = _add(prices, "PRICEPAIR", **{"from": held[symbol], "to": "USD"})
            for day, price in history.items():
                _add(pair, "PRICE", date=day, price=_ratio(price), source="User")
        head = '<?xml version="1.0" encoding="utf-8"?>\n<!DOCTYPE KMYMONEY-FILE>\n'
        (folder / Path(BOOK).name).write_text(head + tostring(root, "unicode"), "UTF-8")

    def _add_accounts(self, root: Element, held: Mapping[str, str]) -> dict[str, str]:
        groups = {name: f"AStd::{name}" for name in ("Asset", "Liability", "Expense", "Income", "Equity")}
        own = [Account(OPENING), Account(CHECKING, "checking"), *self.accounts]
        ids, accounts = groups | _ids("A", [each.name for each in own]), _add(root, "ACCOUNTS")
        codes, children = {kind: code for code, kind in ACCOUNT_TYPES.items()}, {}
        for full_name, kind, holds in (*map(Account, groups), *own):
            parent, _, name = full_name.rpartition(":")
            group = full_name.partition(":")[0].lower()
            opened = parent and (date(1900, 1, 1) if group in ("income", "expense") else OPENED)
            details = {"id": ids[full_name], "name": name, "currency": held[holds], "opened": opened}
            code = codes[kind or group]
            account = _add(accounts, "ACCOUNT", type=code, parentaccount=ids.get(parent, ""), **details)
            children[full_name] = _add(account, "SUBACCOUNTS")
            if parent:
                _add(children[parent], "SUBACCOUNT", id=ids[full_name])
            if full_name == OPENING:
                _add(_add(account, "KEYVALUEPAIRS"), "PAIR", key="OpeningBalanceAccount", value="Yes")
        return ids

    def _add_entries(self, root: Element, accounts: Mapping[str, str], payees: Mapping[str, str]) -> None:
        entries = _add(root, "TRANSACTIONS")
        for number, entry in enumerate(self.entries, 1):
            days = {"postdate": entry.day, "entrydate": entry.day}
            splits = _add(
                _add(entries, "TRANSACTION", id=f"T{number:018}", commodity="USD", **days), "SPLITS"
            )
            for place, (account, amount) in enumerate(entry.amounts.items(), 1):
                value = entry.costs.get(account, amount)
                sums = {
                    "shares": _ratio(amount),
                    "value": _ratio(value),
                    "price": _ratio(value / (amount or 1)),
                }
                words = {"memo": entry.memo, "action": entry.action * (account in entry.costs)}
                links = {"account": accounts[account], "payee": payees.get(entry.payee, "")}
                _add(splits, "SPLIT", id=f"S{place:04}", reconcileflag=0, **sums, **words, **links)


def _add(parent: Element, tag: str, /, **attributes: object) -> Element:
    return SubElement(parent, tag, {name: str(value) for name, value in attributes.items()})


def _ids(prefix: str, names: Sequence[str]) -> dict[str, str]:
    return {name: f"{prefix}{number:06}" for number, name in enumerate(names, 1)}


def _ratio(number: Decimal) -> str:
    return "{}/{}".format(*Fraction(number).limit_denominator(10**6).as_integer_ratio())
