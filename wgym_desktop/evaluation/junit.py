"""An evaluation as tests: one for each agent and task, which passes if enough of its trials do."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from lxml import etree

from wgym_desktop.evaluation.folder import Folder, variant_name
from wgym_desktop.evaluation.plan import Trial
from wgym_desktop.evaluation.playing import Ending
from wgym_desktop.evaluation.results import RunRecord

_NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class Test:
    agent: str
    item: str
    trials: int
    scored: Sequence[RunRecord]
    problems: Sequence[str]
    """Why the others have no score."""
    min_pass: float

    @property
    def passes(self) -> int:
        return sum(each.passed for each in self.scored)

    @property
    def fails(self) -> bool:
        """Even if the trials with no score had all passed."""
        return (self.passes + self.trials - len(self.scored)) / self.trials < self.min_pass

    @property
    def summary(self) -> str:
        return f"{self.passes} of {self.trials} pass, and {self.min_pass:.0%} must"


def tests_of(
    trials: Sequence[Trial], folder: Folder, given_up: Sequence[Ending], min_pass: float
) -> list[Test]:
    cells: dict[tuple[str, str], list[Trial]] = {}
    for trial in trials:
        cells.setdefault((variant_name(trial.config), trial.item), []).append(trial)
    return [
        Test(
            *cell,
            trials=len(own),
            scored=list(filter(None, map(folder.score_of, own))),
            problems=[each.problem or "" for each in given_up if any(each.trial is trial for trial in own)],
            min_pass=min_pass,
        )
        for cell, own in cells.items()
    ]


def as_junit(tests: Sequence[Test]) -> str:
    suites = etree.Element("testsuites")
    for agent in dict.fromkeys(each.agent for each in tests):
        own = [each for each in tests if each.agent == agent]
        suite = _add(suites, "testsuite", name=agent, tests=len(own))
        for test in own:
            seconds = round(sum(each.seconds for each in test.scored), 3)
            case = _add(suite, "testcase", classname=agent, name=test.item, time=seconds)
            failed = [each for each in test.scored if not each.passed]
            text = "\n\n".join(
                f"{each.cause or each.outcome}. {each.evidence}\n{each.command}" for each in failed
            )
            if test.fails:
                _add(case, "failure", text, message=test.summary)
            elif len(test.scored) < test.trials:
                _add(case, "error", "\n".join(test.problems), message="some trials have no score")
            elif text:
                _add(case, "system-out", text)
        for kind in ("failure", "error"):
            suite.set(f"{kind}s", str(len(suite.findall(f"testcase/{kind}"))))
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + etree.tostring(
        suites, encoding="unicode", pretty_print=True
    )


def _add(parent: etree._Element, tag: str, text: str = "", **attributes: object) -> etree._Element:
    element = etree.SubElement(
        parent, tag, {name: _NOT_XML.sub("?", str(each)) for name, each in attributes.items()}
    )
    element.text = _NOT_XML.sub("?", text) or None
    return element
