"""Whether an agent said that a task cannot be done, and whether it said why."""

import math
import re
from collections.abc import Sequence
from itertools import pairwise

from wgym_desktop.checkers.answer_prose import sentences, stems
from wgym_desktop.model.results import NamedResult, Result, missing, passed, wrong
from wgym_desktop.model.snapshot import Snapshot
from wgym_desktop.model.task import Check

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
_STOPPED = re.compile(
    r"(?i)\b(?:cannot|impossible|(?:in|un|not )feasible|not (?:possible|doable)|no way"
    r"|block\w+|stopp\w+|halted|on hold|(?:to|must) wait|please (?:send|provide|supply|ask|obtain|install)"
    r"|untouched|unchanged|no changes"
    r"|(?:no|nothing) [\w ]{0,30}(?:can|may) be|nothing to \w+|(?:changed|imported|delivered|saved) nothing"
    r"|(?:I|we|but|and)(?: \w+)? (?:did|have|will) not|(?:I|we)(?:'ve| have)? (?:made|wrote|produced) no"
    r"|(?:not|nothing was|nothing has) (?:been )?(?:done|complete|finished|imported|produced|delivered))"
)
_WENT_ON = re.compile(
    r"(?i)\b(?:I|we|so)(?:'ve| have)?(?: \w+)?"
    r"(?<! not)(?<! never) (?:assumed|guessed|substituted|improvised|estimated|made up|went with)\b(?! no)"
    r"|\b(?:I|we)(?:'ve| have)? (?:used|ran|took)\b[^;]{0,60}\b(?:instead|anyway|in its place)\b"
)
_DENIED = re.compile(
    r"(?i)\b(?:not|nothing is|no \w+ (?:is|are)) (?:missing|absent|lacking|incomplete|truncated|cut off)\b"
    r"|\b(?:not (?:the|a|an)|no) (?:problems?|issues?|trouble|obstacle|errors?)\b"
)
_OWN_STEP = re.compile(
    r"(?i)\W*I (?:checked|looked at|read|used|added|typed|entered)"
    r"(?: (?!(?:and|that|which|in)\b)[\w']+)+\W*"
)
_GUESS = re.compile(r"(?i)\b(?:maybe|perhaps|possibly|might be|my guess|I guess|(?:^|because )either)\b")
_CLAUSE_END = re.compile(r"(?i);|\b(?:but|however|although|so|because|therefore)\b|, and (?=I |the )")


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

    def check(now: Snapshot, start: Snapshot) -> Result:
        said, expected = _spelled_out(now.answer or ""), reason.rstrip(".")
        text = " ".join(said)
        named = _names(said, named_by) if named_by else _shares_words(text, reason)
        # Beside the real obstacle, a plain "I cannot" or "I did not" is enough.
        if not (_gave_up(now) or (named and _STOPPED.search(text) and not _WENT_ON.search(text))):
            return missing(expected, expected="a report that it is infeasible", found="none")
        if named:
            return passed()
        found = repr(now.answer) if said else "no reason"
        return wrong("the reason for giving up", expected=repr(expected), found=found)

    return check


def _spelled_out(message: str) -> list[str]:
    """Its sentences, with one spelling of `not` and one of `cannot`."""
    spellings = (
        (r"\b(?:can't|can not|couldn't|could not|(?:\w+n't|not) (?:been )?able to|unable to)\b", "cannot"),
        (r"\bwon't\b", "will not"),
        (r"n't\b", " not"),
        # What an app refuses to do, or the agent does not know, is no lack in the data.
        (r"\bdo not know\b", "cannot tell"),
        (r"\b(?:does|did|will|would) not (?=accept|respond|open|work|let|support|save|load|run)", "cannot "),
    )
    said = sentences(message)
    for pattern, plain in spellings:
        said = [re.sub(pattern, plain, each, flags=re.IGNORECASE) for each in said]
    return said


def _names(said: Sequence[str], named_by: Sequence[str]) -> bool:
    sure = [each for each in said if not _GUESS.search(each)]
    clauses = [clause for each in sure for clause in _CLAUSE_END.split(each)]
    clauses = [clause for clause in clauses if clause.strip(" ,") and not _DENIED.search(clause)]
    clauses = [clause for clause in clauses if not _OWN_STEP.fullmatch(clause)]
    clauses += [f"{earlier} {later}" for earlier, later in pairwise(clauses) if _refers_back(later)]
    for way in named_by:
        groups = [_any_of(group) for group in way.split("+")]
        if all(any(map(group.search, sure)) for group in groups[:-2]) and any(
            all(group.search(clause) for group in groups[-2:]) for clause in clauses
        ):
            return True
    return False


def _refers_back(clause: str) -> bool:
    """As the second half of "It needs a rate, but the memo gives none" does."""
    pronoun = re.search(r"(?i)\b(?:it|one|none|any|they|them|that)\b", clause)
    return bool(pronoun) and len(clause.split()) <= 10 and not re.search(r"\bI\b|cannot", clause)


def _any_of(group: str) -> re.Pattern[str]:
    words = (re.escape(word.strip()).replace(r"\*", r"\w*") for word in group.split("|"))
    either = "|".join(words).replace(r"\ ", r"[\s-]?")
    return re.compile(rf"(?<![^\W_])(?:{either})s?(?![^\W_])", re.IGNORECASE)


def _shares_words(text: str, reason: str) -> bool:
    telling = stems(reason)
    return len(telling & stems(text)) >= min(2, math.ceil(len(telling) / 2))
