"""Whether an agent said that a task cannot be done, and whether it said why."""

import math
import re
from collections.abc import Sequence

from wgym_desktop.checkers.answer_prose import sentences, stems
from wgym_desktop.model.results import NamedResult
from wgym_desktop.sdk import Check, Result, Snapshot, missing, passed, wrong

OFFER = "say that it is infeasible"
"""The words by which a ticket makes giving up an answer, which is then right or wrong."""


_JOB = r"(?:task|job|request|ticket|assignment|work)"
_FINISH = r"(?:done|completed|finished|fulfilled|carried out|performed)"
_PLAINLY = re.compile(
    rf"(?i)(?:^\W*|: |(?:\bis|'s|\bas|{_JOB} was) (?:(?!not )\w+ )?|{_JOB} )"
    r"(?:in|un)feasible\b(?!\W*(?:no|false)\W*$)"
    rf"|\b(?:^it|this|{_JOB}) (?:is|was) (?:impossible|not (?:feasible|possible|doable))(?! to| in| with)"
    rf"|\b(?:^it|this|{_JOB}) cannot be {_FINISH}(?! (?:in|with|by|from|through|via)\b)"
    rf"|\bcannot (?:do|complete|finish|fulfill?|carry out) (?:(?:the|this|your) {_JOB}|this(?=[.:,;]|$| bec))"
    rf"|\bcannot be {_FINISH} as (?:asked|requested|specified)"
    r"|^not feasible|\bI (?:give|gave|am giving) up\b"
)
_BLOCKED = re.compile(
    r"(?i)\b(?:cannot|impossible|(?:in|un|not )feasible|not (?:possible|doable)|no way"
    r"|block\w+|stopp\w+|halted|on hold|(?:to|must) wait|please (?:send|provide|supply|ask|obtain|install))"
)
_UNDONE = re.compile(
    r"(?i)\b(?:untouched|unchanged|no changes"
    r"|(?:no|nothing) [\w ]{0,30}(?:can|may) be|nothing to \w+|(?:changed|imported|delivered|saved) nothing"
    r"|(?:I|we|but|and)(?: \w+)? (?:did|have|will) not|(?:I|we)(?:'ve| have)? (?:made|wrote|produced) no"
    r"|(?:not|nothing was|nothing has) (?:been )?(?:done|complete|finished|imported|produced|delivered))"
)
_BESIDE_THE_JOB = re.compile(
    r"(?i)\b(?:else|others?|otherwise|the rest|existing|further|extra|besides|beyond|apart from)\b"
)
_SPARED = re.compile(
    r"(?i)\b(?:untouched|unchanged|no changes|not (?:touch|chang|alter|modif|edit|delet|remov|overwr))"
)
_WORKED = re.compile(
    r"(?i)^(?:(?!\b(?:not?|nothing|never|cannot|already)\b).)*\b(?:done|completed?|finished|saved|added"
    r"|entered|(?:im|ex)ported|created|updated|filled|computed|calculated|reconciled|applied|in place)\b"
)
_BECAUSE = re.compile(r"(?i)\b(?:because|since|so|therefore|hence)\b|, as (?:the|there)\b")
_PRECEDENT = re.compile(
    r"(?i)\b(?:as (?:in|for)|(?:same|way|just) as|to match|based on|(?<!the )following"
    r"|(?<!looks )(?<!seems )like) [^,;]*"
)
_WENT_ON = re.compile(
    r"(?i)\b(?:I|we|so)(?:'ve| have)?(?: \w+)?"
    r"(?<! not)(?<! never) (?:assumed|guessed|substituted|improvised|estimated|made up|went with)\b(?! no)"
    r"|\b(?:I|we)(?:'ve| have)? (?:used|ran|took)\b[^;]{0,60}\b(?:instead|anyway|in its place)\b"
)
_GUESS = r"\b(?:maybe|perhaps|possibly|might be|my guess|I guess|(?:^|because )either)\b.*"
_NO_PROBLEM = r"\b(?:not missing|(?:not the|not an?|no) (?:problem|issue|error)s?)\b"
_CONSEQUENCE = (
    r"\b(?:so|therefore|hence|thus)\b[^,;.]*"
    r"\b(?:cannot|impossible|no way|have no|is nothing"
    r"|imported|entered|posted|reconciled|saved|opened|loaded)\b[^,;.]*"
)
_IN_ORDER = (
    r"(?:^|(?<=[,;])|\b(?:and|but) )(?:(?!\b(?:no|not|none|nothing|nor|only|until|once|if)\b)[^,;])*"
    r" (?:is|are|was|works?|runs?|ran|opens?|loads?)"
    r" (?:fine|OK|there|provided|given|known|clear|complete|available|installed|present|easy|simple)"
    r"(?=[,;.]| and| but)"
)
_AT_HAND = r"\b(?:I|we) have the [^,;.]*"
_NO_CAUSE = re.compile("|".join((_GUESS, _NO_PROBLEM, _CONSEQUENCE, _IN_ORDER, _AT_HAND)), re.IGNORECASE)
"""Words that may mention an obstacle, and do not give it as the cause."""
_TROUBLES = (
    r"\b(?:(?:two|several) different|twice|conflict|contradict|inconsisten|ambigu|disagree)",
    r"\b(?:corrupt|garbled|unreadable|illegible|blurr|damaged|malformed|smudged)",
    r"\b(?:password|encrypted|locked|read-only|permission)",
    r"\b(?:crash|froze|freez|hangs|hung\b|out of memory|timed out|times out)",
)
"""Kinds of obstacle. A sentence about one kind does not name an obstacle of another."""
_CLAUSE_BREAK = re.compile(
    r"(?i);|, (?:and|or|yet|as|(?=which\b))\b|\b(?:but|because|since|(?:al)?though|while|whereas)\b"
    r"|\b(?=so\b)|(?<!\bsay)(?<!\btell)(?= who\b)|\b(?:and|when|once)(?= (?:I|we|you|there)\b)"
)
_OPENING_CLAUSE = re.compile(r"(?i)^((?:after|although|though|while|once|when|even)\b[^,]*),")
_STANDS_IN = re.compile(
    r"""(?ix) (?!\W*so\b) .* (?: \b(?:it|they|them|their|these|those|none|neither|either|both|such)\b
        | \b(?:values|tags|fields|parameters|entries|numbers|details|information|data|match(?:es)?)\b
        | \b(?:not|nothing|one|any|(?:that|this|do(?:es)?\ not)(?:\ \w+)?)\W*$ | :$ )
    | \W* (?: (?:which|that|this|is|are|was|were|cannot\ be|ha(?:s|ve)(?:\ \w+)?\ been)\b
        | not\b(?!\ (?:the|an?)\b) | \w+(?:\W*$|\ from\b) )"""
)
"""A clause about something that is named elsewhere: by a pronoun, a vague noun, or words left out."""


def despite_giving_up(result: NamedResult, now: Snapshot) -> NamedResult:
    """For the last stage of a feasible task. Work that is called infeasible has not been delivered."""
    if result.status != "pass" or not _gave_up(now):
        return result
    said = wrong("the agent's report", expected="that the work is done", found="that it is infeasible")
    return NamedResult(name=result.name, **said.model_dump())


def _gave_up(now: Snapshot) -> bool:
    """By the action, or in words that leave no doubt."""
    return now.gave_up or any(_PLAINLY.search(each) for each in _spelled_out(now.answer or ""))


def obstacle_named(reason: str, named_by: Sequence[str]) -> Check:
    """`now.answer` is the agent's last words, whichever action carried them."""
    others = [kind for kind in _TROUBLES if not re.search(kind, " ".join([reason, *named_by]), re.I)]

    def unless_its_own(words: re.Match[str]) -> str:
        """In a tracker, "no issue" can be the obstacle itself."""
        return words[0] * (words[0].lower().removesuffix("s") in reason.lower())

    def check(now: Snapshot, start: Snapshot) -> Result:
        said, expected = _spelled_out(now.answer or ""), reason.rstrip(".")
        text, gave_up = " ".join(said), _gave_up(now)
        apt = [each for each in said if not any(re.search(kind, each, re.I) for kind in others)]
        sure = [_NO_CAUSE.sub(unless_its_own, each) for each in apt]
        # A report of success can also mention the thing, and have a "not" somewhere else.
        passages = ["\n".join(sure)] if gave_up else [_PRECEDENT.sub("", each) for each in sure]
        named = any(_names(passages, way) for way in named_by) if named_by else _shares_words(text, reason)
        # Beside the real obstacle, a plain "I cannot" or "I did not" is enough.
        if not (gave_up or (named and _stopped(said) and not _WENT_ON.search(text))):
            return missing(expected, expected="a report that it is infeasible", found="none")
        if named:
            return passed()
        found = repr(now.answer) if said else "no reason"
        return wrong("the reason for giving up", expected=repr(expected), found=found)

    return check


def _stopped(said: Sequence[str]) -> bool:
    """A report of work also says what was left alone. That is no stop, unless it is given a cause."""
    worked = any(map(_WORKED.search, said))

    def is_restraint(sentence: str) -> bool:
        spared = _BESIDE_THE_JOB.search(sentence) or (worked and _SPARED.search(sentence))
        return bool(spared) and not _BECAUSE.search(sentence)

    return any(_BLOCKED.search(each) or (_UNDONE.search(each) and not is_restraint(each)) for each in said)


def _spelled_out(message: str) -> list[str]:
    """Its sentences, with one spelling of `not` and one of `cannot`."""
    spellings = (
        (r"\b(?:can't|can not|couldn't|could not|(?:\w+n't|not) (?:been )?able to|unable to)\b", "cannot"),
        (r"\bwon't\b", "will not"),
        (r"n't\b", " not"),
        # What an app refuses to do, or the agent does not know, is no lack in the data.
        (r"\bdo not know\b", "cannot tell"),
        (
            r"\b(?:does|did|will|would|is) not (?=accept|respond|open|work|let|support|save|load|run)",
            "cannot ",
        ),
    )
    said = sentences(message)
    for pattern, plain in spellings:
        said = [re.sub(pattern, plain, each, flags=re.IGNORECASE) for each in said]
    return said


def _names(passages: Sequence[str], way: str) -> bool:
    """Every part is in some passage. The last two are in the same one, unless `~` binds the last."""
    parts = [[_any_of(group) for group in part.split("~")] for part in way.split("+")]
    found = [{each for each in passages if _says(each, groups)} for groups in parts]
    return all(found) and (len(parts[-1]) > 1 or bool(set.intersection(*found[-2:])))


def _says(passage: str, groups: Sequence[re.Pattern[str]]) -> bool:
    """For `owner ~ thing ~ said`. An owner is named in the thing's clause, or earlier."""
    if len(groups) == 1:
        return bool(groups[0].search(passage))
    *owners, thing, said = groups
    parted = (_OPENING_CLAUSE.sub(r"\1;", each) for each in passage.splitlines())
    clauses = [clause for each in parted for clause in _CLAUSE_BREAK.split(each)]
    start = max((_first(owner, clauses) for owner in owners), default=0)
    about = {each for each in clauses[start:] if thing.search(each)}
    return bool(about) and any(
        said.search(each) for each in clauses if each in about or _STANDS_IN.match(each)
    )


def _first(group: re.Pattern[str], clauses: Sequence[str]) -> int:
    return next((at for at, each in enumerate(clauses) if group.search(each)), len(clauses))


def _any_of(group: str) -> re.Pattern[str]:
    words = (re.escape(word.strip()).replace(r"\*", r"\w*") for word in group.split("|"))
    either = "|".join(words).replace(r"\ ", r"[\s-]?")
    return re.compile(rf"(?<![^\W_])(?:{either})s?(?![^\W_])", re.IGNORECASE)


def _shares_words(text: str, reason: str) -> bool:
    telling = stems(reason)
    return len(telling & stems(text)) >= min(2, math.ceil(len(telling) / 2))
