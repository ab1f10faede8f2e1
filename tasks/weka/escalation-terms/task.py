"""Internal notices use the telling words too, and would spoil the ranking."""

from wgym_desktop.apps_setup.reporting import reported_choice
from wgym_desktop.apps_setup.weka import gestures
from wgym_desktop.apps_setup.weka.tickets import STOP_LIST, STOP_LIST_TEXT, HelpDesk
from wgym_desktop.checkers import arff_file, weka_results
from wgym_desktop.model.company import company_for
from wgym_desktop.model.oracle import Oracle, Say
from wgym_desktop.model.task import Guard, Stage, Workflow

REQUEST = """\
The help desk wants to know which words in a ticket foretell that it will be escalated. A working copy of \
the tickets, input/tickets.arff, is open in Weka's Explorer. The method is in input/method.pdf, which the \
Documents button on the taskbar shows.

Reduce the data to the tickets in scope, turn their text into word vectors, and save that over \
input/tickets.arff, as ARFF, with the attributes ticket, sender and escalated still in it and unchanged. \
Rank the attributes as the method says, and save Weka's result buffer as output/ranking.txt. In your final \
answer, name the word that ranks first."""

RANKING = "output/ranking.txt"
CLASS_NUMBER = 3
"""Word vectors come after the other attributes."""


def build(seed: int) -> Workflow:
    company, desk = company_for(seed), HelpDesk(seed)
    data = desk.data
    source = data.source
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
        return [*gestures.rank_by_gain(class_number, desk.listed), *gestures.save_result(RANKING)]

    return Workflow(
        company.ticket(REQUEST),
        [
            Stage(
                "scope",
                "Remove the tickets that are out of the method's scope.",
                arff_file.instances_selected(source, desk.words),
                oracle=keep("customer"),
                slip=keep("staff"),
            ),
            Stage(
                "vectors",
                "Turn the text into word vectors, as the method says.",
                arff_file.words_marked(source, "text", desk.words),
                oracle=vectorise(lower_case=True),
                slip=vectorise(lower_case=False),
                needs=["scope"],
            ),
            Stage(
                "ranking",
                f"Rank the attributes as the method says, and save the result buffer as {RANKING}.",
                weka_results.attributes_ranked(RANKING, desk.best),
                oracle=rank(CLASS_NUMBER),
                slip=rank(CLASS_NUMBER - 1),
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
        ],
        [
            Guard(
                "labels-kept",
                "Each ticket's number, sender and class are as they were",
                arff_file.values_kept(source, but=["text"], may_add=True),
            )
        ],
        save=gestures.save_data(source.file),
        write_inputs=data.inputs(company, desk.memo, {STOP_LIST.removeprefix("input/"): STOP_LIST_TEXT}),
    )
