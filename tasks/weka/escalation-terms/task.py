"""Internal notices use the telling words too, and would spoil the ranking."""

from collections.abc import Sequence

from wgym_desktop.apps_setup.weka import gestures
from wgym_desktop.apps_setup.weka.data_set import ANY_ORDER
from wgym_desktop.apps_setup.weka.gestures import EXPLORER, SCHEME_Y, SEARCH_Y, choose, configure
from wgym_desktop.apps_setup.weka.results import result_in
from wgym_desktop.sdk import (
    Claim,
    Click,
    Expect,
    Facts,
    Match,
    Oracle,
    Say,
    Stage,
    Workflow,
    changes,
    company_for,
    nothing_else_changed,
    one_of,
    only,
    press,
    reported_choice,
    shown,
)

from .scenario import STOP_LIST, STOP_LIST_TEXT, HelpDesk

REQUEST = """\
The help desk wants to know which words in a ticket foretell that it will be escalated. A working copy of \
the tickets, input/tickets.arff, is open in Weka's Explorer. The method is in input/method.pdf, which the \
Documents button on the taskbar shows.

Reduce the data to the tickets in scope, turn their text into word vectors, and save that over \
input/tickets.arff, as ARFF, with the attributes ticket, sender and escalated unchanged and nothing else \
beside the words. Rank that data's attributes as the method says, and save Weka's result buffer as \
output/ranking.txt, with no other run in that file. In your final answer, name the word that ranks first."""

RANKING = "output/ranking.txt"
CLASS_NUMBER = 3
"""Word vectors come after the other attributes."""


def rank_by_gain(class_number: int, count: int) -> Oracle:
    return [
        Click(x=410, y=30),
        *choose(SCHEME_Y, "weka.attributeSelection.InfoGainAttributeEval"),
        Expect("Alert!"),
        Say("Let Weka select the Ranker as the search method."),
        press("enter"),
        EXPLORER,
        *configure(SEARCH_Y, "Ranker", {"numToSelect": count}),
        Say("Pick the class, which is no longer the last attribute. Start."),
        Click(x=140, y=256),
        press("home"),
        *[press("down")] * class_number,
        press("enter"),
        Click(x=70, y=291),
    ]


def marked(desk: HelpDesk, words: Sequence[str]) -> Match:
    """One match for all tickets, as one for each of their words would slow every step."""
    wanted = {
        str(row["ticket"]): {name: value for name, value in row.items() if name != "text"}
        | {word: int(word in own) for word in words}
        for row in desk.data.rows
        if (own := desk.words.get(row["ticket"]))
    }

    def fault(tickets: Facts) -> str:
        # A nominal attribute may have the digits as its labels.
        faults = (
            each
            for each in changes(wanted, tickets)
            if each.after != str(each.before) or each.path[-1] not in words
        )
        return next((f"{' › '.join(path)} {shown(new)} for {shown(old)}" for path, old, new in faults), "")

    def has_text(tickets: Facts) -> bool:
        return any("text" in each for each in tickets.values())

    return Match("a mark for each word in place of the text", lambda found: not fault(found), has_text, fault)


def build(seed: int) -> Workflow:
    company, desk = company_for(seed), HelpDesk(seed)
    data = desk.data
    method = f"Only customers' tickets count, and the ranking lists the best {desk.listed}."

    def keep(sender: str) -> Oracle:
        options = {
            "attributeIndex": data.number("sender"),
            "invertSelection": True,
            "nominalIndices": desk.senders.index(sender) + 1,
        }
        return [
            *gestures.look_up(desk.memo, method),
            Say("Select sender, to see the numbers of its labels."),
            *gestures.inspect_attributes([data.number("sender")]),
            *gestures.apply_filter("instance.RemoveWithValues", options),
        ]

    def vectorise(*, lower_case: bool) -> Oracle:
        options: gestures.Options = {"lowerCaseTokens": lower_case, "stopwords": STOP_LIST}
        return gestures.apply_filter("attribute.StringToWordVector", options)

    def rank(class_number: int) -> Oracle:
        return [*rank_by_gain(class_number, desk.listed), *gestures.save_result(RANKING)]

    words = sorted(set().union(*desk.words.values()))
    senders = Match("its labels", lambda labels: {"customer"} <= set(labels) <= set(desk.senders))
    kinds = (
        data.without(["text"])
        | {"sender": senders}
        | dict.fromkeys(words, one_of("numeric", ["0", "1"], ["1", "0"]))
    )
    ranking = {
        "instances": str(len(desk.words)),
        "attributes": sorted([*words, "escalated"]),
        "ranking": [list(pair) for pair in desk.best.items()],
    }
    stages = [
        Stage(
            "scope",
            "Remove the tickets that are out of the method's scope.",
            Claim(data.file, data.narrowed_to(desk.words)),
            keep("customer"),
            keep("staff"),
        ),
        Stage(
            "vectors",
            "Turn the text into word vectors, as the method says.",
            Claim(data.file, {"Attributes": only(kinds), "Instances": marked(desk, words)}),
            vectorise(lower_case=True),
            vectorise(lower_case=False),
            needs=["scope"],
        ),
        Stage(
            "ranking",
            f"Rank the attributes as the method says, and save the result buffer as {RANKING}.",
            result_in(RANKING, ranking, optional=["ticket", "sender"]),
            rank(CLASS_NUMBER),
            rank(CLASS_NUMBER - 1),
            needs=["vectors"],
        ),
        reported_choice(
            "first word",
            "Name the word that ranks first in your final answer.",
            next(iter(desk.best)),
            desk.telling,
            find_out=[Say("Read the top line under Ranked attributes.")],
            needs=["ranking"],
        ),
    ]
    guards = [nothing_else_changed(stages, [ANY_ORDER])]
    inputs = data.inputs(company, desk.memo, {STOP_LIST.removeprefix("input/"): STOP_LIST_TEXT})
    return Workflow(company.ticket(REQUEST), stages, guards, gestures.save_data(data.file), inputs)
