"""The facts of DXF drawings, and the judging of shapes, on a flat pattern that LibreCAD saved."""

from pathlib import Path

import ezdxf
import pytest

from wgym_desktop.apps_setup.librecad.drawing import FROZEN, LOCKED
from wgym_desktop.catalog.tasks import load_task
from wgym_desktop.checkers.dxf.strokes import Arc, Line, merged
from wgym_desktop.sdk import Conclusive, Snapshot, read_facts
from wgym_desktop.sdk.claims import result_of

SHEET, SAVED = "input/bracket.dxf", Path(__file__).parents[1] / "saved/librecad"
INNER = {"layer": "CUT-INNER"}


def test_a_drawing_that_librecad_saved():
    drawing = read_facts(Snapshot(SAVED), "bracket.dxf")
    assert drawing["Settings"]["units"] == "millimetres"
    assert drawing["Layers"]["BEND-UP"] == {"colour": 1, "line type": "dashed"}
    assert drawing["Geometry"]["CUT-OUTER"]["line from 0,6 to 0,90"] == [0, 6, 0, 90]
    assert drawing["Texts"]["SHEET"]["HAT BRACKET, FLAT PATTERN"] == {"at": [186, -78], "height": 6}
    assert drawing["Dimensions"]["DIMENSIONS"]["96 from 0,0"]["ends"] == [[0, 0], [0, 96]]


@pytest.mark.parametrize("kept", [0, 5000])
def test_a_damaged_drawing_is_wrong(tmp_path, kept):
    (tmp_path / "a.dxf").write_bytes((SAVED / "bracket.dxf").read_bytes()[:kept] + b"\xff\n")
    with pytest.raises(Conclusive) as raised:
        read_facts(Snapshot(tmp_path), "a.dxf")
    assert raised.value.result.status == "wrong"


@pytest.mark.parametrize(
    ("pieces", "whole"),
    [
        ([Line(4 + 4j, 1 + 1j), Line(0j, 1 + 1j), Line(2j, 2j)], [Line(0j, 4 + 4j)]),
        ([Line(0j, 1 + 0j), Line(2 + 0j, 3 + 0j)], [Line(0j, 1 + 0j), Line(2 + 0j, 3 + 0j)]),
        ([Arc(0j, 2, 90, 180), Arc(0j, 2, 270, 180)], [Arc(0j, 2)]),
        ([Arc(0j, 2, -30, 40), Arc(0j, 2, 10, 20)], [Arc(0j, 2, 330, 60)]),
    ],
)
def test_pieces_that_meet_are_joined(pieces, whole):
    assert merged(pieces) == whole


def first(space, kind, layer):
    return space.query(f"{kind}[layer=='{layer}']").first


def hole_as_a_polyline(space):
    hole = first(space, "CIRCLE", "CUT-INNER")
    (x, y, _), radius = hole.dxf.center, hole.dxf.radius
    space.add_lwpolyline([(x - radius, y, 1), (x + radius, y, 1)], "xyb", close=True, dxfattribs=INNER)
    space.delete_entity(hole)


def hole_in_a_block(space):
    hole = first(space, "CIRCLE", "CUT-INNER")
    space.doc.blocks.new("HOLE").add_circle((0, 0), hole.dxf.radius / 2)
    space.add_blockref("HOLE", hole.dxf.center, INNER | {"xscale": -2, "yscale": 2})
    space.delete_entity(hole)


def bends_in_a_block(**pen):
    def edit(space):
        block = space.doc.blocks.new("BENDS")
        for line in space.query("LINE[layer=='BEND-UP']"):
            line.update_dxf_attribs({"color": 0, "linetype": "ByBlock"})
            space.move_to_layout(line, block)
        space.add_blockref("BENDS", (0, 0), {"layer": "BEND-UP", **pen})

    return edit


def holes_inserted_on_a_new_layer(**switches):
    """The holes themselves stay on their own layer."""

    def edit(space):
        space.doc.layers.add("PARTS").update_dxf_attribs(switches)
        block = space.doc.blocks.new("HOLES")
        for hole in space.query("CIRCLE"):
            space.move_to_layout(hole, block)
        space.add_blockref("HOLES", (0, 0), {"layer": "PARTS"})

    return edit


def corner_opened(space):
    """Each of the two ends stays within the tolerance."""
    arc = min(space.query("ARC[layer=='CUT-OUTER']"), key=lambda each: each.dxf.center.magnitude)
    [line] = [each for each in space.query("LINE") if each.dxf.start.isclose((6, 0), abs_tol=1e-4)]
    arc.dxf.end_angle -= 0.43
    line.dxf.start += (0.045, 0)


def overall_length_at(y):
    return lambda space: space.query("DIMENSION").last.dxf.set("defpoint", (0, y))


def header(name, value):
    return lambda space: space.doc.header.__setitem__(name, value)


def twice(shift):
    return lambda space: space.add_entity(first(space, "CIRCLE", "CUT-INNER").copy().translate(shift, 0, 0))


def setting(kind, layer, **attributes):
    return lambda space: first(space, kind, layer).update_dxf_attribs(attributes)


@pytest.mark.parametrize(
    ("edit", "failures"),
    [
        (hole_as_a_polyline, {}),
        (hole_in_a_block, {}),
        (setting("CIRCLE", "CUT-INNER", radius=4.53), {}),
        (setting("CIRCLE", "CUT-INNER", radius=4.6), {"holes": "wrong"}),
        (twice(0), {"holes": "wrong"}),
        (twice(0.01), {"holes": "wrong"}),
        (lambda space: space.delete_entity(first(space, "ARC", "CUT-OUTER")), {"outline": "missing"}),
        (setting("LINE", "BEND-UP", color=7), {"bends": "missing", "nothing-else": "wrong"}),
        (setting("DIMENSION", "DIMENSIONS", text="95"), {"dimensions": "wrong"}),
        (setting("DIMENSION", "DIMENSIONS", text="<> in"), {"dimensions": "wrong"}),
        (overall_length_at(-45), {}),
        (overall_length_at(110), {}),
        (overall_length_at(-40), {"dimensions": "wrong"}),
        (overall_length_at(-41), {"dimensions": "wrong"}),
        (overall_length_at(-900), {"dimensions": "wrong"}),
        (overall_length_at(-62), {}),
        (overall_length_at(-76), {"dimensions": "wrong"}),
        (overall_length_at(48), {"dimensions": "wrong"}),
        (header("$DIMTSZ", 1), {"nothing-else": "wrong"}),
        (header("$DIMGAP", 6.35), {"nothing-else": "wrong"}),
        (header("$DIMEXE", 1.25), {}),
        (header("$DIMLUNIT", 4), {"nothing-else": "wrong"}),
        (header("$DIMASZ", 0.01), {"nothing-else": "wrong"}),
        (header("$DIMCLRT", 1), {"nothing-else": "wrong"}),
        (corner_opened, {"outline": "missing"}),
        (setting("LINE", "BEND-UP", color=0), {"bends": "missing", "nothing-else": "wrong"}),
        (setting("LINE", "BEND-UP", linetype="ByBlock"), {"bends": "missing", "nothing-else": "wrong"}),
        (bends_in_a_block(), {}),
        (holes_inserted_on_a_new_layer(), {}),
        (holes_inserted_on_a_new_layer(flags=LOCKED), {}),
        (holes_inserted_on_a_new_layer(flags=FROZEN), {"holes": "missing", "nothing-else": "wrong"}),
        (holes_inserted_on_a_new_layer(plot=0), {"holes": "missing", "nothing-else": "wrong"}),
        (bends_in_a_block(color=3), {"bends": "missing", "nothing-else": "wrong"}),
        (lambda space: space.add_point((5, 5), INNER), {"nothing-else": "wrong"}),
        (lambda space: space.doc.layers.get("BEND-UP").freeze(), {"layers": "wrong"}),
    ],
)
def test_a_layer_is_judged_by_its_shape(tmp_path, edit, failures):
    workflow = load_task("librecad/flat-pattern", 0).workflow
    start, now = Snapshot(tmp_path / "start", read={}), Snapshot(tmp_path / "now", read={})
    for each in (start, now):
        (each.folder / "input").mkdir(parents=True)
        workflow.write_inputs(each.folder / "input")
    drawing = ezdxf.readfile(SAVED / "bracket.dxf")
    edit(drawing.modelspace())
    drawing.saveas(now.folder / SHEET)
    results = {each.name: result_of(each.check, now, start) for each in (*workflow.stages, *workflow.guards)}
    assert {name: each.status for name, each in results.items() if each.status != "pass"} == failures
