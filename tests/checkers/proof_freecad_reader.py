"""FreeCAD's reader, with the real app: on files that its window saved, and on others that it makes here."""

import io
import shutil
import zipfile
from math import pi
from xml.etree import ElementTree

import pytest

from tests.support import REPOSITORY
from wgym_desktop.catalog.tasks import load_task
from wgym_desktop.checkers.formats import read_document
from wgym_desktop.sdk import Snapshot, changes, read_facts
from wgym_desktop.sdk.claims import result_of
from wgym_desktop.sdk.headless import run_headless

SAVED = REPOSITORY / "tests/saved/freecad"
MODEL, STEP = "input/bracket.FCStd", "output/BR-8009-D.step"

MAKE = """
import zipfile
import FreeCAD, Import, Mesh, Part
from FreeCAD import Placement, Rotation, Vector

def add(kind, name, hidden=False, **properties):
    made = document.addObject(kind, name)
    for key, value in properties.items():
        setattr(made, key, value)
    made.Visibility = not hidden
    return made

def at(x, y=0, z=0, turn=0):
    return Placement(Vector(x, y, z), Rotation(Vector(0, 0, 1), turn))

def box(**more):
    return add("Part::Box", "Box", Length=1, Width=2, Height=3, Placement=at(10), **more)

def loft(top=10, lean=0, **more):
    ends = [add("Part::Circle", "End", True, Radius=10, Placement=at(3, 4))]
    ends.append(add("Part::Circle", "End", True, Radius=top, Placement=at(3 + lean, 4, 30)))
    return add("Part::Loft", "Loft", Sections=ends, Solid=True, **more)

with zipfile.ZipFile("all.zip", "w") as archive:
    for name, (start, code) in CASES.items():
        document = FreeCAD.openDocument(start) if start else FreeCAD.newDocument()
        exec(code, globals() | {each.Name: each for each in document.Objects})
        document.recompute()
        document.saveAs(name + ".FCStd")
        archive.write(name + ".FCStd")
        FreeCAD.closeDocument(document.Name)
    archive.write("turned.step")
    archive.write("with a face.step")
"""
PLACED = {
    "plain": ("box()", [(10, 0, 0, 11, 2, 3)]),
    "in a part": (
        "add('App::Part', 'P', Placement=at(0, 5, 0, 90)).addObject(box())",
        [(-2, 15, 0, 0, 16, 3)],
    ),
    "in a hidden part": ("add('App::Part', 'P', hidden=True).addObject(box())", []),
    "in a folder in a part": (
        "folder = add('App::DocumentObjectGroup', 'F'); folder.addObject(box());"
        "add('App::Part', 'P', Placement=at(5)).addObject(folder)",
        [(15, 0, 0, 16, 2, 3)],
    ),
    "linked": ("add('App::Link', 'L', LinkedObject=box(hidden=True), Placement=at(4))", [(4, 0, 0, 5, 2, 3)]),
    "linked with its transform": (
        "add('App::Link', 'L', LinkedObject=box(hidden=True), LinkTransform=True, Placement=at(4))",
        [(14, 0, 0, 15, 2, 3)],
    ),
    "linked and scaled": (
        "add('App::Link', 'L', LinkedObject=box(hidden=True), Scale=2)",
        [(0, 0, 0, 2, 4, 6)],
    ),
    "in a linked part": (
        "part = add('App::Part', 'P', hidden=True, Placement=at(99)); part.addObject(box());"
        "add('App::Link', 'L', LinkedObject=part, Placement=at(1))",
        [(11, 0, 0, 12, 2, 3)],
    ),
    "linked out of a part": (
        "part = add('App::Part', 'P', hidden=True, Placement=at(99)); part.addObject(box());"
        "add('App::Link', 'L', LinkedObject=(part, 'Box.'), Placement=at(1))",
        [(11, 0, 0, 12, 2, 3)],
    ),
    "in a group of links": (
        "group = add('App::LinkGroup', 'G', Placement=at(1), ElementList=[box(), add('Part::Box', 'Other')]);"
        "group.setElementVisible('Other', False)",
        [(11, 0, 0, 12, 2, 3)],
    ),
    "an array": (
        "array = add('App::Link', 'L', LinkedObject=box(hidden=True), ElementCount=2);"
        "array.ElementList[1].Placement = at(7)",
        [(0, 0, 0, 1, 2, 3), (7, 0, 0, 8, 2, 3)],
    ),
    "a closed array": (
        "add('App::Link', 'L', LinkedObject=box(hidden=True), ShowElement=False, ElementCount=2,"
        " PlacementList=[at(0), at(7)])",
        [(0, 0, 0, 1, 2, 3), (7, 0, 0, 8, 2, 3)],
    ),
}
ROD = "Ø20 cylinder at (3, 4), from z = 0 to 30"
LOFTED = {
    "a loft": ("loft()", [ROD]),
    "a ruled loft": ("loft(Ruled=True)", [ROD]),
    "a lofted hole": (
        "block = add('Part::Box', 'B', True, Length=40, Width=40, Height=30, Placement=at(-20, -20));"
        "add('Part::Cut', 'Cut', Base=block, Tool=loft(hidden=True))",
        [ROD.replace("cylinder", "hole")],
    ),
    "a tapered loft": ("loft(top=10.02)", []),
    "a leaning loft": ("loft(lean=0.02)", []),
}
SPLINED = {
    "a rod": ("Part.makeCylinder(10, 30, Vector(3, 4, 5))", 3000 * pi),
    "a cross-drilled block": (
        "Part.makeBox(20, 20, 20).cut([Part.makeCylinder(6, 20, Vector(10, 10, 0)),"
        " Part.makeCylinder(1, 20, Vector(0, 2, 9), Vector(1, 0, 0))])",
        8000 - 740 * pi,
    ),
    "a keyed shaft": (
        "Part.makeCylinder(10, 80, Vector(), Vector(0, 1, 0))"
        ".cut(Part.makeBox(10, 20, 10, Vector(0, 30, 0)))",
        7500 * pi,
    ),
}
EDITED = {
    "saved again": ("", set()),
    "exported": (
        "shape = Bracket.Shape.copy(); shape.rotate(Vector(3, 4, 5), Vector(1, 1, 1), 120);"
        "shape.exportStep('turned.step');"
        "Part.makeCompound([shape, Part.makePlane(5, 5)]).exportStep('with a face.step')",
        set(),
    ),
    "a sum": ("Parameters.set('B2', '=66 + 16')", set()),
    "by the sheets label": ("Foot.setExpression('Width', '<<Parameters>>.width')", set()),
    "with helpers": ("box(hidden=True); add('Spreadsheet::Sheet', 'Working').set('A1', '=1+1')", set()),
    "through a link in a part": (
        "add('App::Part', 'P').addObject(add('App::Link', 'L', LinkedObject=Bracket));"
        "Bracket.Visibility = False",
        set(),
    ),
    "in bold": ("Revisions.setStyle('A5:D5', 'bold'); Revisions.setBackground('B5', (1., 1., 0.))", set()),
    "no longer driven": ("Foot.setExpression('Width', None)", {"nothing-else"}),
    "a dead copy": (
        "add('Part::Feature', 'Copy', Shape=Bracket.Shape); Bracket.Visibility = False",
        {"nothing-else"},
    ),
    "a second solid": ("box()", {"nothing-else"}),
    "a surface": ("add('Part::Plane', 'Plane')", {"nothing-else"}),
    "a mesh": ("add('Mesh::Feature', 'Mesh', Mesh=Mesh.createBox())", {"nothing-else"}),
    "a text": ("add('App::Annotation', 'Note', LabelText=['Draft'])", {"nothing-else"}),
    "a measurement": (
        "import Measure; add('Measure::MeasureArea', 'Area', Elements=[(Bracket, 'Face1')])",
        {"nothing-else"},
    ),
    "a failed cut": ("add('Part::Cut', 'Cut')", {"nothing-else"}),
    "white on white": ("Revisions.setForeground('B3', (1., 1., 1.))", {"nothing-else"}),
    "a closed row": ("Revisions.setRowHeight('3', 1)", {"nothing-else"}),
    "history rewritten": ("Revisions.set('B3', 'ECO-1')", {"nothing-else"}),
    "its row above the last": (
        "Revisions.insertRows('4', 1);"
        "[Revisions.set(c + '4', Revisions.getContents(c + '6')) for c in 'ABCD'];"
        "Revisions.removeRows('6', 1)",
        {"revision", "nothing-else"},
    ),
    "another order": ("Revisions.set('B5', 'ECO-1')", {"revision"}),
    "its row spelled loosely": ("Revisions.set('A5', 'd'); Revisions.set('D5', 't.nakamura')", set()),
    "another size": ("Parameters.set('B8', '30')", {"nothing-else"}),
    "moved": ("Bracket.Placement = at(5)", {"shape", "nothing-else"}),
    "its last feature hidden": ("WallHole2.Visibility = False", {"shape", "nothing-else"}),
    "an earlier feature showing": (
        "WallHole2.Visibility = False; WallHole1.Visibility = True",
        {"shape", "nothing-else"},
    ),
    "not recomputed": (
        "Parameters.set('B8', '30'); document.RecomputesFrozen = True",
        {"shape", "nothing-else"},
    ),
}


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    cases = {name: ("", code) for name, (code, _) in (PLACED | LOFTED).items()}
    splined = "add('Part::Feature', 'Splines', Shape={}.toNurbs())"
    cases |= {name: ("", splined.format(shape)) for name, (shape, _) in SPLINED.items()}
    cases |= {name: (MODEL, code) for name, (code, _) in EDITED.items()}
    files = {"make.py": f"CASES = {cases!a}\n{MAKE}".encode(), MODEL: SAVED / MODEL}
    archive = run_headless("freecad", ["freecadcmd", "make.py"], files, "all.zip")
    zipfile.ZipFile(io.BytesIO(archive)).extractall(folder := tmp_path_factory.mktemp("made"))
    return folder


@pytest.fixture(scope="module")
def failures(tmp_path_factory):
    """The bracket's stages and guards that do not pass, with other files in place of the saved ones."""
    workflow, start = load_task("freecad/bracket-change-order", 0).workflow, tmp_path_factory.mktemp("start")
    (start / "input").mkdir()
    workflow.write_inputs(start / "input")

    def judge(files):
        now = shutil.copytree(start, tmp_path_factory.mktemp("now"), dirs_exist_ok=True)
        shutil.copytree(SAVED, now, dirs_exist_ok=True)
        for name, path in files.items():
            shutil.copyfile(path, now / name)
        checks = {each.name: each.check for each in (*workflow.stages, *workflow.guards)}
        results = {name: result_of(check, Snapshot(now), Snapshot(start)) for name, check in checks.items()}
        return {name for name, result in results.items() if result.status != "pass"}

    return judge


def test_what_the_window_saved(failures):
    model, step = (read_facts(Snapshot(SAVED), file) for file in (MODEL, STEP))
    assert model["Sheets"]["Parameters"]["width"]["mm"] == 82
    assert model["Objects"]["Foot"]["Width"] == "=Parameters.width"
    assert "Ø9 hole at (32, 23), from z = 0 to 6" in model["Solid"]["Faces"]
    assert model["Solid"] == step["Solid"] | {"object": "Bracket"}
    assert failures({}) == set()


def test_saving_again_changes_only_the_documents_name(made):
    before, after = read_facts(Snapshot(SAVED), MODEL), read_facts(Snapshot(made), "saved again.FCStd")
    assert [change.path for change in changes(before, after)] == [("Document", "Label")]


@pytest.mark.parametrize("name", SPLINED)
def test_a_solid_of_splines_has_its_true_volume(made, name):
    found = read_facts(Snapshot(made), f"{name}.FCStd")["Solid"]["volume"]
    assert found == pytest.approx(SPLINED[name][1], rel=3e-5)


@pytest.mark.parametrize("name", PLACED)
def test_a_solid_is_where_its_parts_and_links_put_it(made, name):
    solids = read_document(Snapshot(made), f"{name}.FCStd", "freecad")["solids"]
    assert [tuple(round(each, 4) for each in solid["low"] + solid["high"]) for solid in solids] == PLACED[
        name
    ][1]


@pytest.mark.parametrize("name", LOFTED)
def test_a_cylinder_is_known_by_its_shape_however_it_is_stored(made, name):
    solid = read_facts(Snapshot(made), f"{name}.FCStd")["Solid"]
    assert [face for face in solid["Faces"] if "Ø" in face] == LOFTED[name][1]
    if LOFTED[name][1]:
        assert solid["volume"] == pytest.approx(48000 - 9424.8 if "hole" in name else 9424.8, abs=0.5)


@pytest.mark.parametrize("name", EDITED)
def test_an_edit_to_the_finished_bracket(made, failures, name):
    assert failures({MODEL: made / f"{name}.FCStd"}) == EDITED[name][1]


def test_an_export_may_lie_any_way_but_holds_nothing_more(made, failures):
    assert failures({STEP: made / "turned.step"}) == set()
    assert "export" in failures({STEP: made / "with a face.step"})


def test_a_damaged_file_is_wrong(tmp_path, failures):
    (tmp_path / "noise").write_bytes(bytes(range(256)))
    assert failures({STEP: tmp_path / "noise"}) == {"export"}


@pytest.mark.parametrize(("mode", "failed"), [("1", set()), ("3", {"nothing-else"})])
def test_a_part_may_be_shaded_but_not_drawn_as_points(tmp_path, failures, mode, failed):
    with zipfile.ZipFile(SAVED / MODEL) as old, zipfile.ZipFile(tmp_path / "drawn.FCStd", "w") as new:
        views = ElementTree.fromstring(old.read("GuiDocument.xml"))
        views.find(".//ViewProvider[@name='Bracket']/*/Property[@name='DisplayMode']/*").set("value", mode)
        for name in old.namelist():
            new.writestr(name, ElementTree.tostring(views) if name == "GuiDocument.xml" else old.read(name))
    assert failures({MODEL: tmp_path / "drawn.FCStd"}) == failed
