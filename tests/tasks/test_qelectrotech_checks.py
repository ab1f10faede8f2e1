"""QElectroTech's guards, on edits to a task's own project."""

from functools import cache

import pytest
from lxml import etree

from wgym_desktop.catalog.tasks import load_task
from wgym_desktop.sdk import Snapshot
from wgym_desktop.sdk.claims import result_of

REVIEW, STARTER = "drawing-review", "reversing-starter"
HOLD = ".//element[@x='290']"


@cache
def workflow(name):
    return load_task(f"qelectrotech/{name}").workflow


def setting(path, **attributes):
    return lambda root: root.find(path).attrib.update(attributes)


def adding(path, xml):
    return lambda root: root.find(path).extend(etree.fromstring(f"<all>{xml}</all>"))


def routed(*lengths, conductor="conductor"):
    ways = ("vertical", "horizontal") * len(lengths)
    legs = (f'<segment orientation="{ways[index]}" length="{each}"/>' for index, each in enumerate(lengths))
    return adding(f".//{conductor}", "".join(legs))


def rerouted(*lengths):
    """The conductor from K1's contact straight down to H1, which is 270 long."""
    return routed(*lengths, conductor="conductor[@num='45']")


EDITS = {
    "a detour": (REVIEW, routed(9, 380, 31, -380, 50), "wrong"),
    "a conductor dragged straight again": (REVIEW, routed(9, 0, 81), "pass"),
    "a route close beside a symbol": (STARTER, rerouted(10, -340, 200, 340, 60), "pass"),
    "a route across a symbol": (STARTER, rerouted(10, -350, 200, 350, 60), "wrong"),
    "a route back across its own symbol": (STARTER, rerouted(10, 30, 280, -30, -20), "wrong"),
    "a symbol moved onto a conductor": (STARTER, setting(HOLD, x="640", y="300"), "wrong"),
    "a symbol moved beside a conductor": (STARTER, setting(HOLD, x="620", y="240"), "pass"),
    "a symbol turned": (STARTER, setting(HOLD, orientation="3", x="330"), "pass"),
    "a number moved": (REVIEW, setting(".//conductor", userx="500", usery="90"), "wrong"),
    "a number moved where the layout is free": (
        STARTER, setting(".//conductor[@num='45']", userx="590", usery="200"), "pass",
    ),
    "a number far from its conductor": (STARTER, setting(".//conductor", userx="500", usery="90"), "wrong"),
    "a section typed as the number's size": (REVIEW, setting(".//conductor", numsize="25"), "wrong"),
    "a label too small to read": (STARTER, setting(".//dynamic_elmt_text", font="Sans,3"), "wrong"),
    "a label by the next rung": (STARTER, setting(f"{HOLD}//dynamic_elmt_text", x="-75", y="19"), "wrong"),
    "arrows with a fixed text": (REVIEW, adding("newdiagrams", '<report label="1-A1"/>'), "wrong"),
    "contacts with no reference": (STARTER, setting(".//xref", slave_label=""), "wrong"),
    "what the project's dialog changes unasked": (REVIEW, setting(".//xref", offset="40"), "pass"),
    "one number for a potential": (STARTER, setting(".//defaultconductor", onetextperfolio="1"), "wrong"),
    "a symbol on the border": (STARTER, setting(".//element[@x='640']", y="20"), "wrong"),
    "a symbol near the border": (STARTER, setting(".//element[@x='640']", y="50"), "pass"),
    "a label beside another symbol": (REVIEW, setting(".//dynamic_elmt_text", x="314"), "wrong"),
    "a label on the other side": (STARTER, setting(".//dynamic_elmt_text", x="-40"), "pass"),
}  # fmt: skip


@pytest.mark.parametrize(("task", "edit", "status"), EDITS.values(), ids=EDITS)
def test_what_else_may_change(tmp_path, task, edit, status):
    now, start = tmp_path / "now", tmp_path / "start"
    for folder in (now, start):
        (folder / "input").mkdir(parents=True)
        workflow(task).write_inputs(folder / "input")
    [file] = now.glob("input/*.qet")
    project = etree.parse(file)
    edit(project.getroot())
    project.write(file)
    [guard] = workflow(task).guards
    assert result_of(guard.check, Snapshot(now), Snapshot(start)).status == status
