"""HomeBank's assignment rules, judged by what they would do to a bank's lines."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from wgym_desktop.checkers.comparing import gravest, reached
from wgym_desktop.checkers.homebank import Book, Rule, RuleFlag, Transaction, read_book
from wgym_desktop.model.results import Conclusive, Result, missing, wrong
from wgym_desktop.model.task import Check

_PATTERN_SECONDS = 5


def rules_assign(file: str, lines: Sequence[Transaction], *, sparing: Sequence[Transaction]) -> Check:
    """From its memo alone, each of `lines` gets its payee and category, and none of `sparing` gets theirs."""
    taken = {name for line in lines for name in (line.payee, line.category)}

    def faults(book: Book) -> Iterator[Result]:
        for line in lines:
            found = _assigned(book.rules, line)
            for name, wanted, got in (
                ("payee", line.payee, found.payee),
                ("category", line.category, found.category),
            ):
                if got != wanted:
                    subject = f"the {name} that the rules give '{line.memo}'"
                    yield (wrong if got else missing)(subject, expected=wanted, found=got or "nothing")
        for line in sparing:
            found = _assigned(book.rules, line)
            if stray := taken.intersection([found.payee, found.category]):
                subject = f"what the rules give '{line.memo}'"
                yield wrong(subject, expected="nothing of another merchant's", found=", ".join(sorted(stray)))

    return reached(file, lambda snapshot: read_book(snapshot, file), lambda book, _: gravest(faults(book)))


def _assigned(rules: Sequence[Rule], line: Transaction) -> Transaction:
    """HomeBank finds all the rules that match the line as it came, and then applies them in order."""
    payee = category = ""
    for rule in rules:
        if not _matches(rule, line):
            continue
        if RuleFlag.OVERWRITE_PAYEE in rule.flags or (RuleFlag.FILL_PAYEE in rule.flags and not payee):
            payee = rule.payee
        if RuleFlag.OVERWRITE_CATEGORY in rule.flags or (
            RuleFlag.FILL_CATEGORY in rule.flags and not category
        ):
            category = rule.category
    return replace(line, payee=payee, category=category)


def _matches(rule: Rule, line: Transaction) -> bool:
    import regex

    if rule.searches_payee or (RuleFlag.MATCH_AMOUNT in rule.flags and rule.amount != line.amount):
        return False
    pattern = rule.search if RuleFlag.REGEX in rule.flags else regex.escape(rule.search)
    flags = 0 if RuleFlag.MATCH_CASE in rule.flags else regex.IGNORECASE
    try:
        return bool(regex.search(pattern, line.memo, flags, timeout=_PATTERN_SECONDS))
    except regex.error:
        return False
    except TimeoutError:
        subject = f"the rule for '{rule.search}'"
        raise Conclusive(wrong(subject, expected="a pattern that ends", found="one that does not")) from None
