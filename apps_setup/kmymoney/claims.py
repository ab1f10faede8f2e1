"""Claims on a book's transactions. A day is judged by what it adds up to, in however many entries."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence

from wgym_desktop.apps_setup.kmymoney.book import BOOK, CENT, CHECKING, Entry
from wgym_desktop.sdk import ANY, Claim, FactPath, Facts, Fault, Free, Goal, Match, same, shown

REMARKS = dict.fromkeys(("memos", "numbers", "states", "tags"), ANY)
"""What a new entry may say of itself. None of it moves a balance."""
DETAILS = dict.fromkeys(("opened", "description", "number", "institution", "PreferredAccount"), ANY)
"""And what a new account may."""

_SUMS, _LISTS = ("amounts", "costs", "split ratios"), ("investments", "payees")
_PART = Match("its part of the day's total", lambda found: True, optional=True)


def posted(entries: Sequence[Entry], rounded: Collection[str] = (), parties: Collection[str] = ()) -> Claim:
    """On each of their days, the new transactions come to these.

    The sums in the `rounded` accounts are worked out, and may be a cent off.
    A day on which no payee is asked for may name any of the `parties`.
    """

    def differences(found: Facts, wanted: Facts) -> Iterator[str]:
        for key in _SUMS:
            seen, right = found.get(key, {}), wanted.get(key, {})
            if seen.keys() != right.keys() or not all(
                same(seen[account], right[account], CENT * (account in rounded)) for account in right
            ):
                yield key
        for key in _LISTS:
            optional = parties if key == "payees" and key not in wanted else ()
            if [each for each in found.get(key, []) if each not in optional] != wanted.get(key, []):
                yield key

    def goal(now: Facts, start: Facts) -> Goal:
        old = start.get("Transactions", {})
        new = {name: each for name, each in now.get("Transactions", {}).items() if name not in old}
        goals: Facts = {}
        for day in sorted({each.day for each in entries}):
            wanted = [_as_facts(each) for each in entries if each.day == day]
            found = {name: each for name, each in new.items() if each.get("date") == str(day)}
            if not found:
                goals[str(day)] = Fault(shown(_totals(wanted)), "nothing", undone=True)
                continue
            parts = dict.fromkeys((*_SUMS, *_LISTS), _PART) | dict.fromkeys(("out of balance", "interest on"))
            seen, right = _totals(list(found.values())), _totals(wanted)
            unnamed = {} if "payees" in right else {"payees": ANY}
            goals |= {name: {"date": day, **parts, **REMARKS, **unnamed} for name in found}
            is_begun = any(not any(differences(seen, _totals([each]))) for each in wanted)
            for key in differences(seen, right):
                fault = Fault(shown(right.get(key)), shown(seen.get(key)), undone=is_begun)
                goals[next(iter(found))][key] = fault
        return {"Transactions": goals}

    return Claim(BOOK, goal)


def noted_prices(is_right: Callable[[str, str, float], bool]) -> Free:
    """KMyMoney keeps a mistaken entry's price too, so each is judged by its pair, day and size."""

    def is_noted(path: FactPath, now: Facts, start: Facts) -> bool:
        _, pair, day = path
        price = now.get("Prices", {}).get(pair, {}).get(day)
        return price is None or is_right(pair, day, price)

    return Free(("Prices", "*", "*"), "KMyMoney notes each entry's price.", new=True, where=is_noted)


def _as_facts(entry: Entry) -> Facts:
    stocks, is_split = list(entry.costs), entry.action == "Split"
    return {
        "split ratios" if is_split else "amounts": entry.amounts,
        "costs": entry.costs,
        "investments": stocks,
        "payees": [entry.payee] * bool(entry.payee),
    }


def _totals(transactions: Sequence[Facts]) -> Facts:
    totals: Facts = {key: sorted({it for each in transactions for it in each.get(key, ())}) for key in _LISTS}
    for key in _SUMS:
        sums = defaultdict[str, float](float)
        for account, amount in (pair for each in transactions for pair in each.get(key, {}).items()):
            sums[account] = (
                float(amount) * sums.get(account, 1) if "ratio" in key else sums[account] + float(amount)
            )
        # Lines that cancel out in the bank's account still do not match its statement.
        totals[key] = {name: round(it, 6) for name, it in sums.items() if round(it, 6) or name == CHECKING}
    return {key: each for key, each in totals.items() if each}
