"""Which of the values in a closing message is given as the answer, and whether it is given firmly.

Each value is weighed by the words around it, with no regard to which is right. The heaviest are the answer.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

from wgym_desktop.checkers.answer_prose import sentences, stems
from wgym_desktop.model.numbers import whole_words

_REACH = 160
"""How many characters on each side can bear on a value."""

_ROUGHLY = (
    r"(?:(?:about|approx(?:imately|\.)?|around|roughly|exactly|just|only|actually|therefore"
    r"|the|an?|USD?|[~≈']) ?)*"
)
_IS = r"(?:[:=≈→—–-]|\b(?:is|was|are|equals|(?:comes?|came|amounts?|works out) (?:to|at))\b)"
_OPERATOR = r"(?:[×÷+/·]|\b(?:x|plus|times|minus|less|divided by|multiplied by)\b| [-\u2212–] )"
_CHANGED_FROM = r"\b(?:up|down|fell|falls|rose|rises|went|goes|\w+ed)(?: [\w']+){0,2} from $"
_CLAUSE_END = re.compile(r"(?i)[;,] |;| [—–] |\b(?:and|but|whereas|so|which|giving|(?=while ))\b")
_THEREFORE = re.compile(
    r"(?i)\b(?:so|but|therefore|thus|hence|giving|gives|makes|making|leaving|excluding|that leaves)\b[^;]*$"
)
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
_NEGATED_BEFORE = re.compile(
    r"(?i)(?:\b(?:not|never|neither|nor|cannot|rather than|instead of|other than|except|anything but)"
    r"|ruled out|n't|≠|!=)"
    rf"(?: (?:be|equal|to|come|get|think|believe|it|it's|is|that|from|caused by))*:? ?{_ROUGHLY}$"
    rf"|(?:\bnot|n't) (?:the )?\S+(?: \S+)? or {_ROUGHLY}$"
    rf"|(?:\bnot|n't) (?:think|believe|true)\b[^,;]*$|\b(?:wrong|incorrect) \w+ ?{_IS} ?$"
)
_NEGATED_AFTER = re.compile(
    r"(?i)[ ,'(—–-]*(?:(?:which|but|that|this) )*"
    r"(?:(?:is|was|would be) (?:wrong|incorrect|a mistake|ruled out)"
    r"|(?:is|was|does|did)(?: not|n't) (?:the|it|right|correct|my|our|have the|rank)\b)"
)
_SUPERSEDED_BEFORE = re.compile(
    r"(?i)\b(?:my (?:initial|earlier|first (?:try|attempt|pass|count))|I (?:initially|originally)"
    r"|at first I|(?<!as )I suspected)\b(?:(?!\b(?:but|then|now|after)\b)[^;])*$"
)
_SUPERSEDED_AFTER = re.compile(
    r"(?i)(?:[^,;.]|\.\d)*?(?: at first, but\b|,? but (?:after|once) I\b"
    r"| (?:until|before) I (?:fixed|corrected|applied|added|included|noticed|realised|realized)"
    r"|,? but I (?:do not|don't) (?:think|trust|believe)"
    r"|,? but (?:that|it|this)(?: \w+)? (?:(?:is|was) (?:wrong|stale|out ?of ?date|outdated|incorrect)"
    r"|missed|misses|(?:still|wrongly) \w+|double))"
)
"""A value that was reached on the way, and then given up."""
_DOUBT = re.compile(
    r"(?i)\b(?:maybe|perhaps|possibly|probably|guess\w*|unsure|uncertain|(?:cannot|can't) (?:tell|decide)"
    r"|(?:might|may|could)(?: \w+)? be(?! \w+ed\b| seen| found))\b"
    r"|(?:\bnot|n't) (?:\w+ )?(?:sure|certain|confident)\b"
)
_BOUND = re.compile(
    r"(?i)(?:\b(?:at least|at most|(?:^|(?<=is )|(?<=: ))up to|"
    r"(?<!just )(?<!little )(?<!slightly )"
    r"(?:(?:more|less|fewer|greater) than|over|under|above|below))|(?<![-=])[<>≤≥]=?) ?$"
)
_OTHERWISE = re.compile(rf"(?i)\b(?:or|either|alternatively|otherwise)\b[ ,:]*(?:[\w']+ ){{0,3}}{_ROUGHLY}$")
_CONDITION = re.compile(r"(?i)\b(?:if(?! you (?:need|want|would like)\b)|unless|depend\w+)\b")
_RETRACTION = (
    r"^\W*(?:(?:correction|edit|update):|wait[,—–]|actually,? no\b|sorry, (?:that|it)\b|on rechecking\b)"
)
_CORRECTION = re.compile(
    rf"(?i){_RETRACTION}|\b(?:correction:|I meant?\b|(?:make|scratch) that|on second thought"
    r"|(?:^|wait, |no, )actually,"
    r"|(?:the|my) (?:correct(?:ed)?|revised) (?:\S+ ){0,2}(?:\w+) is\b)"
)
_PARALLEL = re.compile(r"(?i) (?:for|with|on|in) (?:[\w']+ ){0,2}[\w']+ ?,? (?:and|but) ")
_JOINED = re.compile(rf"(?i)[ ,;&']*(?:and |or |(?:tied|along|together) with )?{_ROUGHLY}")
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
_OUTDONE = re.compile(
    r"(?i)(?: ha[sd] the (?:most|highest|largest|best) [\w ]+| \w* ?in all| \w* ?overall),? (?:but|while)\b"
)
_PLACED = re.compile(r"(?i)(?: [\w']+){0,3} (?:second|third|runner[ -]up)\b")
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

    def is_reversed_by(self, mention: "Mention") -> bool:
        asked, said = f"{self.label} {self.wording}", " ".join(mention.clause)
        denied = stems(" ".join(re.findall(r"(?:\bnot|n't) (\w+)", mention.clause[0])))
        is_placed = isinstance(mention.value, str) and _PLACED.match(mention.clause[1])
        too_early = " after " in asked and re.match(r" before\b(?! tax)", mention.after)
        return bool(is_placed or too_early or denied & stems(asked)) or any(
            re.search(word, asked, re.I) and re.search(opposite, said, re.I)
            for word, opposite in _OPPOSITES.items()
        )


@dataclass(frozen=True)
class Mention:
    """A number or a name, where it stands."""

    sentence: str
    start: int
    end: int
    value: float | str
    bold: bool
    fit: int = 0
    """1 with the unit that was asked for, and -1 if it measures or counts something else."""

    @property
    def text(self) -> str:
        return self.sentence[self.start : self.end]

    @property
    def before(self) -> str:
        return self.sentence[max(0, self.start - _REACH) : self.start]

    @property
    def after(self) -> str:
        return self.sentence[self.end : self.end + _REACH]

    @cached_property
    def clause(self) -> tuple[str, str]:
        """Its words on each side."""
        before = re.sub(r"\(([^()]*)\)", "", self.before).rpartition("(")[2]
        after = re.sub(r"\([^()]*\)", "", self.after).partition(")")[0]
        return _CLAUSE_END.split(before)[-1], _CLAUSE_END.split(after)[0]

    @property
    def negated(self) -> bool:
        before = (each.search(self.before) for each in (_NEGATED_BEFORE, _SUPERSEDED_BEFORE))
        return any(before) or any(each.match(self.after) for each in (_NEGATED_AFTER, _SUPERSEDED_AFTER))

    @property
    def doubted(self) -> bool:
        before, after = self.clause
        nearby = f"{self.before} {self.after.partition(';')[0]}"
        return bool(
            _DOUBT.search(nearby)
            or _BOUND.search(before)
            or re.match(r"\?|\+(?! ?[\d$(/])| or (?:more|less)", after)
            or re.search(r"(?i)\beither $", before)
            or re.search(r"(?i)\bone of (?:those|these|them|the two)\b", self.after)
        )

    @property
    def is_operand(self) -> bool:
        return isinstance(self.value, float) and bool(
            re.search(rf"\d[^\d:=]{{0,30}}{_OPERATOR}[ (]*$", self.before)
            or re.match(rf"(?: [^\W\d]+){{0,3}}(?: \([^()]*\))?\)? ?{_OPERATOR}[ ($]*\d", self.after)
        )

    @property
    def is_alternative(self) -> bool:
        """Whether it is offered in case another value is wrong."""
        around = " ".join(self.clause)
        return not (self.negated or self.is_operand) and bool(
            _OTHERWISE.search(self.before)
            or re.match(r"[ ,;']*or\b", self.after)
            or _CONDITION.search(f"{self.before} {self.clause[1]}")
            or _DOUBT.search(around)
        )

    def gap_to(self, later: "Mention") -> str | None:
        return self.sentence[self.end : later.start] if self.sentence is later.sentence else None


def passages(answer: str) -> list[str]:
    """Its sentences. One that takes something back is joined to those after it, which put it right."""
    said = sentences(answer)
    at = next((at for at, each in enumerate(said) if re.match(_RETRACTION, each, re.I)), len(said))
    return [*said[:at], " ".join(said[at:])]


M = TypeVar("M", bound=Mention)


def weighed(mentions: Sequence[M], question: Question) -> Iterator[tuple[int, M]]:
    """Without those that belong to another of the answer's labels."""
    last: tuple[int, M] | None = None
    for mention in mentions:
        if question.beside and not _belongs(mention, question):
            continue
        weight = _weight(mention, question)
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


def _weight(mention: Mention, question: Question) -> int:
    before, after = mention.clause
    label = question.names
    # What stands between the label and the value may be working, as in `area: 196 × 0.04 = 7.84`.
    link = rf"'?(?: ?\([^()]*\))? ?{_IS}+ ?(?:[^=≈;\d]*\d[^=≈;]*[=≈])* ?{_ROUGHLY}$"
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
        (2, re.search(rf"(?i)\b(?:for|giving|gives) an? {label} of $", mention.before)),
        (3, mention.bold),
        (2, _CONCLUDES.search(before) or _CONCLUDES.search(after) or re.fullmatch(r"#?1[.)] ", before)),
        (min(3, question.echoes(f"{before} {after}")), True),
        (1, question.echoes(mention.before + mention.after) > question.echoes(f"{before} {after}") + 1),
        (1, _THEREFORE.search(mention.before) or re.search(r"(?i)(?:total|sum) of $", before)),
        (3, mention.fit > 0),
        (-7, aside or _OUTDONE.match(mention.after)),
        (-14, mention.is_operand),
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
