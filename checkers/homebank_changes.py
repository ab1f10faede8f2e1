"""What must change in a HomeBank file, and that nothing else does.

A transaction has no id, so it is known by its account, date and amount, and a schedule by its payee.
"""

import calendar
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import partial

from wgym_desktop.checkers.comparing import gravest, kept, reached
from wgym_desktop.checkers.homebank import (
    Account,
    Category,
    Entry,
    Payee,
    Rule,
    Schedule,
    Transaction,
    read_book,
)
from wgym_desktop.model.results import Result, missing, wrong
from wgym_desktop.model.snapshot import Snapshot
from wgym_desktop.model.task import Check, Guard

Record = Account | Payee | Category | Rule | Schedule | Transaction
Facts = Mapping[str, str]
"""In words, by what each is of. What is not set is empty."""

_LEFT_OPEN = ("memo", "number", "payment type", "status")
"""Of a new entry."""
_GUARDS: Mapping[str, tuple[str, tuple[type[Record], ...]]] = {
    "other-transactions": ("No other transaction is added or changed", (Transaction,)),
    "lists": ("No other account, payee, category or budget is added or changed", (Account, Payee, Category)),
    "automation": ("No other schedule or assignment rule is added or changed", (Schedule, Rule)),
}


@dataclass(frozen=True)
class _Item:
    kind: type[Record]
    label: str


_Contents = Mapping[_Item, Facts]


@dataclass(frozen=True)
class Change:
    item: _Item
    facts: Facts | None
    """None if the item must go."""


def added(new: Record) -> Change:
    item, facts = _described(new)
    return Change(item, {name: fact for name, fact in facts.items() if fact and name not in _LEFT_OPEN})


def edited(old: Record, new: Record) -> Change:
    (item, before), (_, after) = _described(old), _described(new)
    return Change(item, {name: fact for name, fact in after.items() if fact != before[name]})


def removed(old: Record) -> Change:
    return Change(_described(old)[0], None)


def spared(old: Record) -> Change:
    return edited(old, old)


def made(file: str, changes: Sequence[Change], *, no_further: type[Record] | None = None) -> Check:
    """With `no_further`, any other new item of that kind is wrong."""

    def faults(now: _Contents, before: _Contents) -> Iterator[Result]:
        for change in changes:
            yield from _shortfalls(change, now.get(change.item), before.get(change.item))
        yield from _further(now, before, changes, [no_further] if no_further else [])

    return reached(file, partial(_contents, file), lambda now, before: gravest(faults(now, before or {})))


def all_else_kept(file: str, changes: Sequence[Change], *, new: Sequence[type[Record]] = ()) -> list[Guard]:
    """`new` are the kinds whose additions a stage judges."""
    free = {(change.item, name) for change in changes for name in change.facts or ()}
    doomed = {change.item for change in changes if change.facts is None}

    def damage(kinds: Sequence[type[Record]], now: _Contents, before: _Contents) -> Iterator[Result]:
        for item, facts in before.items():
            if item.kind not in kinds or item in doomed:
                continue
            if item not in now:
                yield _gone(item)
                continue
            for name, fact in facts.items():
                if now[item][name] != fact and (item, name) not in free:
                    yield wrong(f"{item.label}, {name}", expected=_said(fact), found=_said(now[item][name]))
        yield from _further(now, before, changes, [kind for kind in kinds if kind not in new])

    def intact(kinds: Sequence[type[Record]]) -> Check:
        return kept(partial(_contents, file), lambda now, before: gravest(damage(kinds, now, before)))

    return [Guard(name, wording, intact(kinds)) for name, (wording, kinds) in _GUARDS.items()]


def _shortfalls(change: Change, now: Facts | None, before: Facts | None) -> Iterator[Result]:
    label = change.item.label
    if change.facts is None:
        if now is not None:
            yield missing(label, expected="it to be gone", found="that it is still there")
    elif now is None:
        yield missing(label, expected="it to be there") if before is None else _gone(change.item)
    else:
        for name, fact in change.facts.items():
            if now[name] != fact:
                verdict = missing if now[name] == (before or {}).get(name, "") else wrong
                yield verdict(f"{label}, {name}", expected=_said(fact), found=_said(now[name]))


def _further(
    now: _Contents, before: _Contents, changes: Sequence[Change], kinds: Sequence[type[Record]]
) -> Iterator[Result]:
    known = {*before, *(change.item for change in changes)}
    for item in now:
        if item.kind in kinds and item not in known:
            yield wrong("the book", expected=f"no further {item.kind.__name__.lower()}", found=item.label)


def _gone(item: _Item) -> Result:
    return wrong(item.label, expected="it to be kept", found="that it is gone")


def _said(fact: str) -> str:
    return fact or "nothing"


def _contents(file: str, snapshot: Snapshot) -> _Contents:
    contents, seen = {}, Counter[_Item]()
    for records in vars(read_book(snapshot, file)).values():
        for item, facts in map(_described, records):
            seen[item] += 1
            contents[item if seen[item] == 1 else _Item(item.kind, f"{item.label}, {seen[item]} times")] = (
                facts
            )
    return contents


def _described(record: Record) -> tuple[_Item, Facts]:
    match record:
        case Account():
            label = record.name
            facts = {"number": record.number, "opening balance": _money(record.opening)}
            facts |= {"type": str(record.kind), "state": "closed" if record.closed else "open"}
        case Payee():
            label, facts = record.name, {"default category": record.category}
        case Category():
            label, facts = record.name, {"type": "income" if record.income else "expense"}
            for month, amount in zip(calendar.month_name[1:], record.budget, strict=True):
                facts[f"budget for {month}"] = _money(amount)
        case Rule():
            label, facts = f"for '{record.search}'", {"payee": record.payee, "category": record.category}
        case Schedule():
            label, facts = f"for {record.payee or 'no payee'}", _entry_facts(record) | _timing(record)
            facts |= {"account": record.account, "amount": _money(record.amount)}
            del facts["memo"]
        case Transaction():
            label = f"of {record.day} for {record.amount:,} in {record.account}"
            facts = _entry_facts(record)
    return _Item(type(record), f"{type(record).__name__.lower()} {label}"), facts


def _entry_facts(entry: Entry) -> dict[str, str]:
    shares = defaultdict[str, Decimal](Decimal)
    for category, amount in entry.splits:
        shares[category] += amount
    split = ", ".join(f"{category or 'none'} {amount:,}" for category, amount in sorted(shares.items()))
    return {
        "payee": entry.payee,
        "category": split if len(shares) > 1 else next(iter(shares), entry.category),
        "tags": " ".join(sorted({tag.lower() for tag in entry.tags})),
        "memo": entry.memo,
        "number": entry.number,
        "payment type": str(entry.payment_type or ""),
        "status": entry.status,
        "counted in the balance": "no" if entry.status in ("void", "a reminder") else "yes",
        "type": f"a transfer with {entry.other_account}" if entry.other_account else "no transfer",
    }


def _timing(schedule: Schedule) -> dict[str, str]:
    count, unit = schedule.every
    return {
        "next date": str(schedule.due or ""),
        "interval": f"{count} {unit}{'s' * (count != 1)}" if schedule.due else "",
        "payments left": str(schedule.remaining or ""),
    }


def _money(amount: Decimal) -> str:
    return f"{amount:,.2f}" if amount else ""
