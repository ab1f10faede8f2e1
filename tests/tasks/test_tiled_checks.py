"""Tiled's reader and workflows, on the oracle's results as Tiled saved them."""

import gzip
import re
from pathlib import Path

import pytest

from tests.check_support import DesktopWindow
from wgym_desktop.apps_setup.tiled import art
from wgym_desktop.apps_setup.tiled.overworld import block
from wgym_desktop.catalog.tasks import defining_folder, load_task
from wgym_desktop.common.folder_imports import run_module
from wgym_desktop.sdk import read_facts
from wgym_desktop.sdk.claims import result_of

LEVEL, EXPORT, TILESET = "input/level.tmx", "output/level.json", "input/props.tsx"
ELSE = {"nothing-else": "wrong"}


def saved(name):
    data = (Path(__file__).parents[1] / "saved/tiled" / name).read_bytes()
    return (gzip.decompress(data) if name.endswith(".gz") else data).decode()


def edited(name, pattern, replacement):
    text, count = re.subn(pattern, replacement, saved(name), count=1, flags=re.DOTALL)
    assert count
    return text


def quarter_turn(box):
    return f'x="{384 + int(box[1])}" y="192" width="{box[2]}" height="{box[1]}" rotation="90"'


class Job:
    def __init__(self, task, folders, result):
        self._workflow, self._result = load_task(f"tiled/{task}").workflow, result
        self._workflow.write_inputs(inputs := folders.mktemp("inputs"))
        self.desk = DesktopWindow(
            folders.mktemp(task), {f"input/{each.name}": each.read_bytes() for each in inputs.iterdir()}
        )

    def failures(self, files):
        now, checked = self.desk.state(self._result | files), (*self._workflow.stages, *self._workflow.guards)
        results = {
            each.name: result_of(each.check, now, self.desk.start) for each in checked if each.name != "gold"
        }
        return {name: result.status for name, result in results.items() if result.status != "pass"}


@pytest.fixture(scope="module")
def river(tmp_path_factory):
    return Job("river-crossing", tmp_path_factory, {LEVEL: saved("river.tmx"), EXPORT: saved("river.json")})


@pytest.fixture(scope="module")
def camp(tmp_path_factory):
    return Job("camp-ambush", tmp_path_factory, {})


@pytest.fixture(scope="module")
def sheet(tmp_path_factory):
    return Job("tileset-handover", tmp_path_factory, {})


def test_a_tile_goes_by_its_class(river):
    facts = read_facts(river.desk.state({LEVEL: saved("river.tmx")}), LEVEL)
    assert facts["order of layers"] == ["Ground", "Props", "Collision"]
    assert facts["Layers"]["Ground"]["Cells"]["8, 0"] == "water"
    assert facts["Layers"]["Collision"]["hidden"] is True


@pytest.mark.parametrize(
    "level", ["river.tmx", "river-zstd.tmx", "river-infinite-zlib.tmx", "river-xml.tmx.gz"]
)
@pytest.mark.parametrize("export", ["river-gzip.json", "river-embedded.json"])
def test_any_encoding_passes(river, level, export):
    assert river.failures({LEVEL: saved(level), EXPORT: saved(export)}) == {}


@pytest.mark.parametrize(
    ("pattern", "replacement", "failures"),
    [
        ('name="Props"', 'name="Props" locked="1"', {}),
        ("</map>", '<objectgroup name="Notes"/></map>', {}),
        ("</map>", '<objectgroup name="Notes (2)"/></map>', {}),
        ('name="Props"', 'name="Props" opacity="0.5"', ELSE),
        ('name="Props"', 'name="Props" parallaxx="2"', ELSE),
        ('name="Ground"', 'name="Ground" tintcolor="#ff0000"', ELSE),
        ('(<layer id="1".*?</layer>)', r'<group name="All" visible="0">\1</group>', ELSE),
        ('(<layer id="3".*?</layer>)', r'<group name="All" offsetx="32">\1</group>', ELSE),
        ('(<layer id="1".*?</layer>)(.*?</layer>)', r"\2\1", ELSE),
        ('name="Collision"', 'name="collision"', {"collision": "wrong"}),
        (' visible="0"', "", {"collision": "missing"}),
        ('(visible="0".*?csv">\n)0', r"\g<1>1", {"collision": "wrong"}),
        ('csv">\n4', f'csv">\n{2**31 + 4}', ELSE),
    ],
)
def test_an_edit_to_the_river(river, pattern, replacement, failures):
    stale = {"export": "wrong"} if failures else {}
    assert river.failures({LEVEL: edited("river.tmx", pattern, replacement)}) == failures | stale


@pytest.mark.parametrize("names", [["Collision"], ["Notes", "Notes"], ["Collision (2)", "Collision"]])
def test_an_empty_layer_may_not_take_anothers_name(river, names):
    layers = "".join(f'<objectgroup name="{name}"/>' for name in names)
    level = edited("river.tmx", "</map>", f"{layers}</map>")
    assert river.failures({LEVEL: level}) == {"nothing-else": "wrong"}


@pytest.mark.parametrize(
    "text", ["", "<tileset/>", saved("river.tmx").replace("4,4,", "4,", 1)], ids=range(3)
)
def test_a_damaged_map_is_wrong(river, text):
    assert river.failures({LEVEL: text})["nothing-else"] == "wrong"


@pytest.mark.parametrize(
    "files",
    [{EXPORT: "[]"}, {EXPORT: saved("river.tmx")}, {EXPORT: None, "output/level.js": ""}],
    ids=range(3),
)
def test_the_export_is_a_map_in_json(river, files):
    assert river.failures(files)["export"] == "wrong"


def test_the_tileset_that_a_map_uses_may_not_change(river):
    tileset = river.desk.start.file("input/overworld.tsx").read_text()
    terrain = tileset.replace("</tileset>", '<wangsets><wangset name="Paths"/></wangsets></tileset>')
    assert river.failures({"input/overworld.tsx": terrain}) == ELSE


@pytest.mark.parametrize(
    ("pattern", "replacement", "failures"),
    [
        ('x="384" y="192"', 'x="389" y="187"', {}),
        ('id="2" type="chest"', 'id="20" type="chest"', {}),
        ('name="Gameplay"', 'name="Gameplay" offsetx="32"', {"ambush": "wrong", "patrol": "wrong"}),
        ('name="Gameplay"', 'name="Gameplay" visible="0"', {"ambush": "wrong"}),
        ('name="ambush" ', "", {"ambush": "missing"}),
        ('type="trigger"', 'type="Trigger"', {"ambush": "wrong"}),
        ('type="trigger"', 'type="trigger" rotation="20"', ELSE),
        ('type="trigger"', 'type="trigger" rotation="90"', {"ambush": "wrong"}),
        (r'x="384" y="192" width="(\d+)" height="(\d+)"', quarter_turn, {}),
        ('type="route"', 'type="route" rotation="0.2"', {}),
        ('type="route"', 'type="route" rotation="20"', {"patrol": "wrong"}),
        ("224,64 256,320", "256,320 224,64", {"patrol": "wrong"}),
        ('type="int" value="2"', 'type="int" value="0"', {"properties": "missing"}),
        ('type="int" value="2"', 'value="2"', {"properties": "wrong"}),
        ('name="waves"', 'name="Waves"', {"properties": "wrong"}),
        ('x="160" y="256"', 'x="160" y="288"', {"start": "wrong"}),
        ('value="95"', 'value="96"', ELSE),
        ("</objectgroup>", '<object x="1" y="1" width="9" height="9"/></objectgroup>', ELSE),
    ],
)
def test_an_edit_to_the_camp(camp, pattern, replacement, failures):
    assert camp.failures({LEVEL: edited("camp.tmx", pattern, replacement)}) == failures


@pytest.mark.parametrize(
    ("pattern", "replacement", "failures"),
    [
        ('x="1.98142"', 'name="solid" x="1"', {}),
        ('source="', 'source="../../Desktop/input/', {}),
        ('x="1.98142"', 'x="0"', {"collision": "wrong"}),
        ('(<object id="1" x="1.98142".*?/>)', r"\1\1", {"collision": "wrong"}),
        (' margin="2"', "", {"slicing": "missing"}),
        ("<frame[^>]*>\n  </animation>", "</animation>", {"coin": "missing"}),
        ('duration="110"', 'duration="100"', {"coin": "wrong"}),
        ('type="int" value="45"', 'value="45"', {"hazards": "wrong"}),
        ('type="sand"', 'type="sand" probability="0"', ELSE),
        ('x="6" y="6"', 'x="7" y="6"', ELSE),
        ("<image", '<tileoffset x="4" y="0"/><image', ELSE),
    ],
)
def test_an_edit_to_the_tileset(sheet, pattern, replacement, failures):
    assert sheet.failures({TILESET: edited("props.tsx", pattern, replacement)}) == failures


def test_each_seed_can_be_done_as_its_document_says():
    river, ambush, handover = (
        run_module(defining_folder(f"tiled/{name}") / "task.py")
        for name in ("river-crossing", "camp-ambush", "tileset-handover")
    )
    for seed in range(20):
        site, camp, sheet = river.Crossing(seed), ambush.Camp(seed), handover.SpriteSheet(seed)
        assert site.bridge and not (site.walls | site.ruin) & site.water
        assert site.yard[0][0] < site.gate[0] < site.yard[1][0]
        assert sum(y == camp.posts[0][1] for _, y in camp.posts) == 1
        assert min(camp.posts, key=lambda post: post[1]) == camp.posts[0]
        assert not camp.strays.keys() & {*block(*camp.floor), *camp.props}
        assert art.sheet(sheet.names, sheet.margin, sheet.spacing).width // art.TILE == art.COLUMNS
        for name in sheet.solids:
            assert art.picture(name).getbbox() == sum(art.extent(name), ())
