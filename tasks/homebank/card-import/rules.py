"""New assignment rules are judged by what they would do to the bank's lines."""

from collections.abc import Iterator, Sequence

from wgym_desktop.apps_setup.homebank.book import BOOK, Entry, Rule
from wgym_desktop.apps_setup.homebank.claims import coding
from wgym_desktop.sdk import ANY, Claim, Conclusive, Facts, Fault, Goal, one_of, wrong

_PATTERN_SECONDS = 5
_SETTINGS = [
    *(f"{how} {what}" for how in ("fills", "overwrites") for what in ("payee", "category", "payment type")),
    *("name", "regex", "matches case", "amount", "payment type", "fills tags", "notes"),
]
"""Any will do, if the rules then have the right effect."""


def rules_added(wanted: Sequence[Rule], lines: Sequence[Entry]) -> Claim:
    """From their memos alone, these merchants' lines get their payee and category.

    It claims each new rule that catches a line of theirs, so any other new rule is damage.
    """

    def goal(now: Facts, start: Facts) -> Goal:
        rules = {name: now["Rules"][name] for name in now.get("order of rules", ()) if name in now["Rules"]}
        goals: Facts = {}
        for _, payee, category in wanted:
            theirs = [line for line in lines if line.payee == payee]
            others = [line for line in lines if line.payee != payee]
            for name, rule in rules.items():
                if name not in start["Rules"] and any(_catches(rule, line) for line in theirs):
                    targets = {"payee": one_of(payee, None), "category": one_of(category, None)}
                    goals[name] = dict.fromkeys(_SETTINGS, ANY) | targets
                    if strays := [line.memo for line in others if _catches(rule, line)]:
                        goals[name] = Fault(f"a rule for {payee} alone", f"one that catches '{strays[0]}'")
            if fault := next(_faults(list(rules.values()), theirs), None):
                goals[f"those for {payee}"] = fault
        return {"Rules": goals, "order of rules": ANY}

    return Claim(BOOK, goal)


def _faults(rules: Sequence[Facts], lines: Sequence[Entry]) -> Iterator[Fault]:
    """HomeBank finds all the rules that catch a line as it came, and then applies them in order."""
    for line in lines:
        for what, wanted in coding(line).items():
            given = None
            for rule in (each for each in rules if _catches(each, line)):
                if f"overwrites {what}" in rule or (f"fills {what}" in rule and not given):
                    given = rule.get(what)
            if given != wanted:
                yield Fault(f"the {what} {wanted} for '{line.memo}'", given or "none", undone=not given)


def _catches(rule: Facts, line: Entry) -> bool:
    import regex

    if "searches" in rule or ("matches amount" in rule and rule.get("amount") != float(line.amount)):
        return False
    search = rule.get("name", "")
    pattern = search if "regex" in rule else regex.escape(search)
    flags = 0 if "matches case" in rule else regex.IGNORECASE
    try:
        return bool(regex.search(pattern, line.memo, flags, timeout=_PATTERN_SECONDS))
    except regex.error:
        return False
    except TimeoutError:
        raise Conclusive(wrong(search, expected="a pattern that ends", found="one that does not")) from None
