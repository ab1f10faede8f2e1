"""A value in a closing message, and whether the words around it deny it, doubt it or make it working."""

import re
from dataclasses import dataclass
from functools import cached_property

_REACH = 160
"""How many characters on each side can bear on a value."""

ROUGHLY = (
    r"(?:(?:about|approx(?:imately|\.)?|around|roughly|exactly|just|only|actually|therefore"
    r"|the|an?|USD?|[~≈']) ?)*"
)
IS = r"(?:[:=≈→—–-]|\b(?:is|was|are|equals|(?:comes?|came|amounts?|works out) (?:to|at))\b)"
_OPERATOR = r"(?:[×÷+/·]|\b(?:x|plus|times|minus|less|divided by|multiplied by)\b| [-\u2212–] )"
_CLAUSE_END = re.compile(r"(?i)[;,] |;| [—–] |\b(?:and|but|whereas|so|which|giving|(?=while ))\b")
_NEGATED_BEFORE = re.compile(
    r"(?i)(?:\b(?:not|never|neither|nor|cannot|rather than|instead of|other than|except|anything but)"
    r"|ruled out|n't|≠|!=)"
    rf"(?: (?:be|equal|to|come|get|think|believe|it|it's|is|that|from|caused by))*:? ?{ROUGHLY}$"
    rf"|(?:\bnot|n't) (?:the )?\S+(?: \S+)? or {ROUGHLY}$"
    rf"|(?:\bnot|n't) (?:think|believe|true)\b[^,;]*$|\b(?:wrong|incorrect) \w+ ?{IS} ?$"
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
_OTHERWISE = re.compile(rf"(?i)\b(?:or|either|alternatively|otherwise)\b[ ,:]*(?:[\w']+ ){{0,3}}{ROUGHLY}$")
_WORKED_ON = re.compile(r"(?i)[^;]*, (?:less|minus|plus) [^;]*\d[^;]* (?:gives|giving|leaves|leaving|makes) ")
_CONDITION = re.compile(r"(?i)\b(?:if(?! you (?:need|want|would like)\b)|unless|depend\w+)\b")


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
    def is_worked_on(self) -> bool:
        """An operand of a sum in words, as all but the last is in `53 m², less 1 m², gives 52 m²`."""
        working = _WORKED_ON.match(self.before + self.text + self.after)
        return bool(working and len(self.before) < working.end() and re.search(r"\d", self.after))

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
