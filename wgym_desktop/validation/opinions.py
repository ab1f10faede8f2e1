"""What a model makes of a task. It is advice: a model can be wrong, and most agents fail fair tasks too."""

from wgym_desktop.agents.providers.single_question import Reviewer
from wgym_desktop.model.data import Record
from wgym_desktop.model.errors import WgymError
from wgym_desktop.model.guide import passages
from wgym_desktop.model.task import Task
from wgym_desktop.session.config import RunConfig
from wgym_desktop.session.preparing import prepare
from wgym_desktop.validation.trial_result import TrialResult

_QUESTION = """\
You are reviewing a task for computer-use agents in {app}. The agent gets the instruction and the input \
files, and nothing else. Its result is compared with that of the reference procedure.

List each gap or ambiguity that could make a competent professional fail: a name, place, unit, format or \
rule that the procedure relies on and that neither the instruction states nor the procedure looks up; a \
sentence with two readings; a step that the instruction does not ask for. Leaving out how to use the \
application is intended.

<instruction>
{instruction}
</instruction>

<procedure>
{procedure}
</procedure>

End your reply with one JSON object: {{"problems": ["...", "..."]}}. The list may be empty."""


class _Review(Record):
    problems: list[str]


def review(task: Task, reviewer: Reviewer) -> TrialResult:
    procedure = "\n".join(passage.text for passage in passages(task.workflow))
    question = _QUESTION.format(
        app=task.app.spec.title, instruction=task.workflow.instruction, procedure=procedure
    )
    try:
        problem = "\n    ".join(reviewer.ask([question], _Review).problems)
    except WgymError as error:
        problem = f"not reviewed: {error}"
    return TrialResult(task.id, f"reviewed by {reviewer.name}", problem or None, "model")


def attempt(config: RunConfig) -> TrialResult:
    session = prepare(config)
    episode, verdict = session.episode, session.run()
    assert episode.ending
    failed = [
        f"{each.name}: {each.detail}" for each in (*verdict.stages, *verdict.guards) if each.status != "pass"
    ]
    problem = (
        None if verdict.passed else "\n    ".join([f"{verdict.outcome}; {episode.ending.summary}", *failed])
    )
    label = f"tried by {episode.run.header.agent}"
    return TrialResult(episode.task.id, label, problem, "model", run=str(episode.run.folder))
