"""A KMyMoney file as facts. An account has its full name, and an amount is what the account gains.

Accounts › Asset:Checking › type
Transactions › 2025-03-04 Harbor Fuel › amounts › Asset:Checking     (in its own currency, or in shares)
Transactions › 2025-03-04 › costs › Asset:Portfolio:Acme             (what shares were traded for)
Prices › ACME in USD › 2025-06-30
Schedules › Van loan › next › amounts › Asset:Checking
"""

import gzip
import io
from collections import defaultdict
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from wgym_desktop.checkers.kmymoney.names import ACCOUNT_TYPES, PERIODS, SECURITY_TYPES, STATES
from wgym_desktop.checkers.reading import MAX_TEXT_BYTES, parsed_xml, parsing, read_bytes, xml_digest
from wgym_desktop.sdk import Facts, Free, Snapshot, numbered

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

NOISE = {
    "id kmm-id parentaccount": "Ids. What an id points to is given by its name.",
    "FILEINFO lastmodified entrydate LastModificationDate": "When things were written.",
    "lastNumberUsed kmm-last-payment-date": "What an account notes of its own entries.",
    "price": "A split's price follows from its sums.",
    "source": "A price is the same from any source.",
    "commodity": "The currency that an entry was typed in. Each amount is in that of its own account.",
    "SUBACCOUNTS": "Each account names its parent.",
}
FREE = [
    Free(("Institutions", "*"), "A new one only groups accounts, each of which names its own.", new=True),
    Free(("Reports", "*"), "A saved report changes no figure.", new=True),
]

_LEFT_OUT = {name for names in NOISE for name in names.split()}
_LISTS = ("institutions", "payees", "costcenters", "tags", "currencies", "budgets", "reports", "onlinejobs")
_DEFAULTS = ("", "0", "0/1")
_USUAL = {("rounding-method", "7"), ("tagcolor", "#000000")}
_TO_BE_CALCULATED = 2**53
"""In a loan's schedule, a value beyond this stands for the interest or the principal of each payment."""


def read(snapshot: Snapshot, file: str) -> Facts:
    data = read_bytes(snapshot, file, MAX_TEXT_BYTES)
    with parsing(file, "a KMyMoney file"):
        if data.startswith(b"\x1f\x8b"):
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_TEXT_BYTES)
        if (root := parsed_xml(data)).tag != "KMYMONEY-FILE":
            raise ValueError(f"XML that begins with <{root.tag!s}>")
        return _Reader(root).facts()


class _Reader:
    def __init__(self, root: "Element") -> None:
        self._root = root
        self._by_id = {each.get("id"): each for each in root.iterfind("*/*[@name]")}
        self._stocks = set(map(self._name, root.iterfind("ACCOUNTS/ACCOUNT[@type='15']")))

    def facts(self) -> Facts:
        readers = {
            "accounts": self._account,
            "securities": lambda each: self._thing(each) | {"type": SECURITY_TYPES.get(each.get("type", ""))},
            "transactions": self._transaction,
            "schedules": self._schedule,
            "prices": lambda pair: {each.get("date"): _number(each.attrib["price"]) for each in pair},
        } | dict.fromkeys(_LISTS, self._thing)
        facts: Facts = {}
        for part in (each for each in self._root if each.tag not in _LEFT_OUT):
            heading = str(part.tag).lower()
            if heading in readers:  # Of two with one name, the older keeps it.
                members = sorted(part, key=lambda each: each.get("id", ""))
                facts[heading.title()] = numbered((self._name(it), readers[heading](it)) for it in members)
            else:
                facts["Settings" if heading == "keyvaluepairs" else heading.title()] = self._thing(part)
        return facts

    def _named(self, key: str | None) -> str:
        return self._name(self._by_id[key]) if key in self._by_id else key or ""

    def _name(self, element: "Element") -> str:
        match element.tag:
            case "ACCOUNT":
                return f"{self._named(element.get('parentaccount'))}:{element.get('name')}".lstrip(":")
            case "TRANSACTION":
                return " ".join([element.attrib["postdate"], *self._all(element, "payee")[:1]])
            case "PRICEPAIR":
                return f"{self._named(element.get('from'))} in {self._named(element.get('to'))}"
            case "SECURITY":
                return element.get("symbol") or element.attrib["name"]
            case "CURRENCY":
                return element.attrib["id"]
        return element.get("name", "unnamed")

    def _thing(self, element: "Element") -> Facts:
        """Its attributes, settings and address, and a digest of each other part."""
        pairs, facts = sorted(element.items()), {}  # Qt writes attributes in a new order each time.
        for part in element:
            if part.tag in ("KEYVALUEPAIRS", "PAIR"):
                pairs += [(each.attrib["key"], each.attrib["value"]) for each in part.iter("PAIR")]
            elif part.tag == "ADDRESS":
                pairs += sorted(part.items())
            elif part.tag not in (*_LEFT_OUT, "SPLITS", "TRANSACTION") and (len(part) or part.attrib):
                facts[f"{str(part.tag).lower()} {xml_digest(part)}"] = True
        kept = (pair for pair in pairs if pair[0] not in _LEFT_OUT and pair not in _USUAL)
        return facts | {key: self._value(text) for key, text in kept}

    def _value(self, text: str) -> Any:
        if text in _DEFAULTS:
            return None
        top, slash, bottom = text.removeprefix("-").partition("/")
        return _number(text) if slash and top.isdecimal() and bottom.isdecimal() else self._named(text)

    def _account(self, element: "Element") -> Facts:
        code = element.attrib["type"]
        return self._thing(element) | {"type": ACCOUNT_TYPES.get(code, code)}

    def _all(self, transaction: "Element", attribute: str) -> list[str]:
        texts = (each.get(attribute) for each in (transaction, *transaction.iterfind("SPLITS/SPLIT")))
        return sorted({self._named(each) for each in texts if each})

    def _transaction(self, element: "Element") -> Facts:
        """Splits in one account are added up."""
        tables: dict[str, Facts] = defaultdict(dict)
        balance = Fraction()

        def add(heading: str, account: str, amount: Fraction) -> None:
            tables[heading][account] = round((tables[heading].get(account) or 0) + float(amount), 6) or None

        for split in element.iterfind("SPLITS/SPLIT"):
            account = self._named(split.get("account"))
            shares, value = (Fraction(split.get(each) or 0) for each in ("shares", "value"))
            if abs(value) > _TO_BE_CALCULATED:
                tables["calculated"][account] = split.get("action")
            elif split.get("action") == "Split":
                tables["split ratios"][account] = float(shares)
            else:
                balance += value
                add("amounts", account, shares)
                add("costs", account, value * (account in self._stocks))
            tables["interest on"][account] = split.get("action") == "IntIncome" or None
            tables["states"][account] = STATES.get(split.get("reconcileflag", ""))
            tables["tags"][account] = sorted(self._named(it.get("id")) for it in split.iter("TAG")) or None
            tables["matches"][account] = split.find("KEYVALUEPAIRS") is not None or None
        lists = {f"{each}s": self._all(element, each) for each in ("payee", "memo", "number", "bankid")}
        lists["investments"] = [each for each in self._all(element, "account") if each in self._stocks]
        facts = self._thing(element) | tables | {key: each or None for key, each in lists.items()}
        gap = None if "calculated" in tables else _number(balance) or None
        return facts | {"date": facts["postdate"], "postdate": None, "memo": None, "out of balance": gap}

    def _schedule(self, element: "Element") -> Facts:
        facts = self._thing(element)
        period, count = facts.pop("occurence"), facts.pop("occurenceMultiplier", "1")
        [transaction] = element.iterfind("TRANSACTION")
        return facts | {
            "every": f"{count} {PERIODS.get(period, period)}",
            "next": self._transaction(transaction),
        }


def _number(ratio: str | Fraction) -> float:
    return round(float(Fraction(ratio)), 8)
