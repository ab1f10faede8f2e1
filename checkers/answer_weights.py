"""Which of the values in a closing message is given as the answer.

Each value is weighed by the words around it, with no regard to which is right. The heaviest are the answer.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

from wgym_desktop.checkers.answer_mentions import IS, ROUGHLY, Mention
from wgym_desktop.checkers.answer_prose import RETRACTION, stems
from wgym_desktop.model.numbers import whole_words

_CHANGED_FROM = r"\b(?:up|down|fell|falls|rose|rises|went|goes|\w+ed)(?: [\w']+){0,2} from $"
_THEREFORE = re.compile(
    r"(?i)\b(?:so|but|therefore|thus|hence|giving|gives|makes|making|leaving|excluding|that leaves)\b[^;]*$"
)
_YIELDS = r"(?:for|(?:giv|leav|mak|produc)(?:es?|ing)|yield(?:s|ing)?|result(?:s|ing)? in)"
_CONCLUDES = re.compile(
    r"(?i)\b(?:total\w*|sum|altogether|together|combined|overall|in all|result|final|net|highest|largest|top"
    r"|biggest|greatest|most|best|worst|first(?! quarter| frame)|winn\w+|wins|won|leads|dominates)\b|[=≈→] ?$"
)
_ASIDE_BEFORE = re.compile(
    r"(?i)\b(?:ahead of|followed by|runners?[ -]up|second|third|next|then|behind|beat\w*|than|versus|vs"
    r"|against|compared|of which|made up of|including|excluding|before|without|previously|originally"
    r"|(?:leav\w+|left|tak\w+|mask\w*) out|ignoring|omitting|apart from|except for|not counting"
    r"|out of|for (?:reference|comparison)|subtotal|outside|although|though|while|despite)\b"
    rf"|{_CHANGED_FROM}|\d of (?:the |all )?$|\bfrom 0\b.* to $"
)
_ASIDE_AFTER = re.compile(
    r"(?i)\b(?:second|third|next|runners?[ -]up|behind|before|each|apiece|outside|tolerance|margin)\b"
)
_BREAKDOWN = re.compile(
    r"(?i)(?:\d (?:in total|in all|altogether|overall)|\btotal(?: of|:| is| was) \$?[\d,.]+) ?[:—–] "
)
"""A sum that is followed by its parts."""
_CORRECTION = re.compile(
    rf"(?i){RETRACTION}|\b(?:correction:|I meant?\b|(?:make|scratch) that|on second thought"
    r"|(?:^|wait, |no, )actually,"
    r"|(?:the|my) (?:correct(?:ed)?|revised) (?:\S+ ){0,2}(?:\w+) is\b)"
)
_PARALLEL = re.compile(r"(?i) (?:for|with|on|in) (?:[\w']+ ){0,2}[\w']+ ?,? (?:and|but) ")
_JOINED = re.compile(rf"(?i)[ ,;&']*(?:and |or |(?:tied|along|together) with )?{ROUGHLY}")
_ALSO_CALLED = {
    "mass": "weight|weighs",
    "length": "long|distance",
    "distance": "long|length",
    "angle": "rotation|rotated|turned",
    "net profit": "profit|net income",
    "overspend": "overspent|overspending|overrun|over budget|over by|excess|exceeded",
}
_OPPOSITES = {
    "profit": r"(?<!and )(?<![&/] )(?<!/)\bloss\b",
    "exceed": r"\b(?:under|below|within) (?:the |its |our )?budget|\bunderspen|\bleft in\b|\bto spare",
    "highest|largest": r"\b(?:lowest|smallest|least)\b",
}
"""A word of the question, and what turns a value into the answer to the opposite one."""
_BEARINGS = {"north": "south", "south": "north", "east": "west", "west": "east"}
_OUTDONE = re.compile(
    r"(?i)(?: ha[sd] the (?:most|highest|largest|best) [\w ]+| \w* ?in all| \w* ?overall),? (?:but|while)\b"
)
_PLACED = re.compile(r"(?i)(?: [\w']+){0,3} (?:second|third|runner[ -]up)\b")
_PLAIN_CHOICE = 12
"""More than a comparison can weigh, and less than a value after its label."""
_RANGE = re.compile(r"(?i) ?(?:[-–/]|to) ?")


@dataclass(frozen=True)
class Question:
    label: str
    beside: Sequence[str]
    """The labels of the other values in the same answer."""
    wording: str

    @cached_property
    def names(self) -> str:
        """A pattern for what an answer may call the value."""
        others = _ALSO_CALLED.get(self.label.lower(), "answer")
        return rf"(?:{whole_words(self.label).pattern}|\b(?:{others}|answer)s?\b)"

    def echoes(self, text: str) -> int:
        """How many of the question's words it has."""
        return len(stems(text) & stems(f"{self.label} {self.wording}"))

    def is_settled_by(self, mention: Mention) -> bool:
        """Whether a name is chosen in so many words, as in `Buy the Plasma` or `Plasma is my choice`."""
        before, after = mention.clause
        asked = filter(stems, re.findall(r"\bto (\w+)", self.wording))
        verb = "|".join(["choose|pick|recommend|suggest|go with", *asked])
        choice = (
            r"(?:(?:the|my|our|best|better|right|final) )*"
            rf"(?:choice|option|decision|recommendation|{verb}|(?:one|{self.names}) to (?:{verb}))"
        )
        urged = rf"(?:(?:I|we|you)(?:'d| would| should)? )?(?:{verb})(?: \w+ing)?"
        return bool(
            re.fullmatch(rf"(?i)\W*(?:{urged}:?|{choice} ?{IS}) ?{ROUGHLY}", before)
            or re.match(rf"(?i)(?: \w+)? is (?:{choice}|recommended)(?:\W*$| (?:because|since|as)\b)", after)
        )

    def is_reversed_by(self, mention: Mention) -> bool:
        asked, said = f"{self.label} {self.wording}", " ".join(mention.clause)
        denied = stems(" ".join(re.findall(r"(?:\bnot|n't) (\w+)", mention.clause[0])))
        is_placed = isinstance(mention.value, str) and _PLACED.match(mention.clause[1])
        too_early = " after " in asked and re.match(r" before\b(?! tax)", mention.after)
        bearing = re.match(rf"(?i) (?:to the )?({'|'.join(_BEARINGS)})\b(?! \w)", mention.after)
        other_way = bearing and _BEARINGS[bearing[1].lower()] in self.label.lower().split()
        return bool(is_placed or too_early or other_way or denied & stems(asked)) or any(
            re.search(word, asked, re.I) and re.search(opposite, said, re.I)
            for word, opposite in _OPPOSITES.items()
        )


M = TypeVar("M", bound=Mention)


def weighed(mentions: Sequence[M], question: Question) -> Iterator[tuple[int, M]]:
    """Without those that belong to another of the answer's labels."""
    last: tuple[int, M] | None = None
    opening = _opening_name(mentions, question)
    for mention in mentions:
        if question.beside and not _belongs(mention, question):
            continue
        weight = _weight(mention, question)
        is_name = isinstance(mention.value, str)
        if is_name and weight >= 0 and (mention is opening or question.is_settled_by(mention)):
            weight = max(weight, _PLAIN_CHOICE)
        gap = last[1].gap_to(mention) if last else None
        if last and gap is not None and mention.fit >= 0 <= last[1].fit and gap.strip() != "≈":
            # In a bare list or a range, each value is claimed as much as the first.
            listed = _JOINED.fullmatch(gap) and not any(stems(each) for each in mention.clause[1:])
            changed = re.search(_CHANGED_FROM, last[1].before)
            if listed or (_RANGE.fullmatch(gap) and "=" not in mention.after and not changed):
                weight = last[0]
            elif _PARALLEL.fullmatch(gap) and mention.after[:4] == gap[:4]:
                # In `0.9 for ok and 0.7 for failed`, only what follows each tells them apart.
                weight = last[0] + question.echoes(mention.clause[1]) - question.echoes(gap)
        yield (last := (weight, mention))


def _opening_name(mentions: Sequence[M], question: Question) -> M | None:
    """One that stands alone, unless it starts a list or another answers in the question's own words."""
    alone = [each for each in mentions if not re.search(r"\w", each.before + each.after)]
    answered = any(question.echoes(" ".join(each.clause)) > 1 for each in mentions)
    return alone[0] if len(alone) == 1 and alone[0] is mentions[0] and not answered else None


def _weight(mention: Mention, question: Question) -> int:
    before, after = mention.clause
    label = question.names
    # What stands between the label and the value may be working, as in `area: 196 × 0.04 = 7.84`.
    link = rf"'?(?: ?\([^()]*\))? ?{IS}+ ?(?:[^=≈;\d]*\d[^=≈;]*[=≈])* ?{ROUGHLY}$"
    opening = r"(?:^|[;:,.—–] ?|\b(?:and|so) )\W*(?:(?:the|its|my|our|final) )*"
    aside = (
        mention.before.count("(") > mention.before.count(")")
        or _ASIDE_BEFORE.search(before)
        or _ASIDE_AFTER.search(after)
        or _BREAKDOWN.search(mention.before)
        or (mention.value == 0 and before.endswith(" from "))
    )
    signs = (
        (20, mention.fit >= 0 and _CORRECTION.search(mention.before)),
        (8, re.search(rf"(?i){opening}{label}{link}", mention.before)),
        (3, not stems(mention.before + mention.after)),
        (2, re.search(rf"(?i){label}(?:{link}| $)", mention.before) or re.match(rf"(?i) {label}", after)),
        (2, re.search(rf"(?i){label}", before + after)),
        (2, re.search(rf"(?i)\b{_YIELDS} an? {label} of $", mention.before)),
        (3, mention.bold),
        (2, _CONCLUDES.search(before) or _CONCLUDES.search(after) or re.fullmatch(r"#?1[.)] ", before)),
        (min(3, question.echoes(f"{before} {after}")), True),
        (1, question.echoes(mention.before + mention.after) > question.echoes(f"{before} {after}") + 1),
        (1, _THEREFORE.search(mention.before) or re.search(r"(?i)(?:total|sum) of $", before)),
        (3, mention.fit > 0),
        (-7, aside or _OUTDONE.match(mention.after)),
        (-14, mention.is_operand),
        (-30, mention.is_worked_on),
        (-16, mention.fit < 0),
        (-40, mention.negated or question.is_reversed_by(mention)),
    )
    return sum(weight for weight, present in signs if present)


def _belongs(mention: Mention, question: Question) -> bool:
    """To the label that follows at once, or else to the last before it. Its unit may also tell."""
    labels = sorted({question.label, *question.beside}, key=len, reverse=True)
    names = "|".join(f"(?:{whole_words(each).pattern})" for each in labels)
    own = whole_words(question.label).fullmatch
    if following := re.match(rf"(?i) (?:of|for|as|is) (?:the )?({names})", mention.after):
        return bool(own(following[1]))
    *_, name, between = "", "", *re.split(rf"(?i)({names})", mention.before)
    return bool(own(name)) or (mention.fit > 0 and (not name or any(map(str.isdigit, between))))
