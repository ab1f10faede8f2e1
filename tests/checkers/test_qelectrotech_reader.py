"""The facts of a QElectroTech project, and the potentials that its conductors make."""

import pytest

from tests.support import REPOSITORY
from wgym_desktop.checkers.qelectrotech.circuit import nets
from wgym_desktop.checkers.qelectrotech.reader import read_pair
from wgym_desktop.checkers.qelectrotech.routes import WAYS, Terminal, route
from wgym_desktop.sdk import Conclusive, Snapshot, changes, read_facts

START = Snapshot(REPOSITORY / "tests/saved")
NAME = "conveyor.qet"
SAVED = (START.folder / NAME).read_text()


@pytest.fixture
def holding(tmp_path):
    def snapshot(text):
        (tmp_path / NAME).write_text(text)
        return Snapshot(tmp_path)

    return snapshot


def test_a_project_that_qelectrotech_saved():
    project = read_facts(START, NAME)
    assert list(project["Folios"]) == ["Control", "Power"]
    assert project["Elements"]["K2 Main contacts"] == {
        "symbol": "Main contacts", "label": "K2", "folio": "Power", "at": [400, 200],
        "linked to": "K2 Contactor coil", "shows": ["label"],
    }  # fmt: skip
    assert project["Conductors"]["K1 NC contact:2 to K2 Contactor coil:1"]["number"] == "48"


def test_a_closed_contact_joins_two_potentials():
    project, coil = read_facts(START, NAME), "K2 Contactor coil:1"
    assert nets(project)[coil] == {coil, "K1 NC contact:2"}
    assert "S2 Push button NO:2" in nets(project, ["K1 NC contact"])[coil]


@pytest.mark.parametrize(
    ("start", "end", "facing", "bends"),
    [
        (200 + 220j, 300 + 120j, "nw", [200 + 120j]),
        (200 + 260j, 340 + 120j, "se", [349 + 269j]),
        (80 + 290j, 200 + 380j, "wn", [71 + 371j]),
        (330 + 300j, 500 + 340j, "nn", [500 + 291j]),
    ],
)
def test_a_conductor_bends_where_qelectrotech_draws_it(start, end, facing, bends):
    one, other = Terminal(start, WAYS[facing[0]]), Terminal(end, WAYS[facing[1]])
    assert route(one, other, [])[2:-2] == route(other, one, [])[2:-2] == bends


@pytest.mark.parametrize(
    ("old", "new", "changed"),
    [
        ('numsize="7"', 'numsize="9"', set()),
        ('displaytext="1"', 'displaytext="0"', {"displaytext"}),
        (">K2</elementInformation>", ">K3</elementInformation>", {"label"}),
        ('x="740"', 'x="640"', {"at", "overlaps"}),
        ('x="740"', 'x="940"', {"at", "outside the frame"}),
        ("</diagram>", "<shapes><shape/></shapes></diagram>", {"shapes"}),
    ],
)
def test_what_an_edit_changes(holding, old, new, changed):
    now, before = read_pair(holding(SAVED.replace(old, new)), START, NAME)
    assert {each.path[-1] for each in changes(before, now)} == changed


@pytest.mark.parametrize(
    "text",
    [SAVED[:5000], "<svg/>", SAVED.replace("embed://import/motor", "embed://import/gone")],
    ids=["cut short", "another document", "a lost symbol"],
)
def test_a_damaged_project_is_wrong(holding, text):
    with pytest.raises(Conclusive) as conclusion:
        read_facts(holding(text), NAME)
    assert conclusion.value.result.status == "wrong"
