"""KiCad's readers and workflows, on the files that KiCad saved for `fab-release` and on edits to them."""

import json
import re
import shutil
from dataclasses import replace
from functools import cache
from pathlib import Path
from random import Random

import pytest

from wgym_desktop.apps_setup.kicad.layout import Line, Route, Text
from wgym_desktop.apps_setup.kicad.regulator import BOARD, LEGEND_AT, PROJECT, Regulator
from wgym_desktop.catalog.tasks import defining_folder, load_task
from wgym_desktop.checkers.kicad_pcb.geometry import arc_through
from wgym_desktop.common.folder_imports import run_module
from wgym_desktop.model.task import EFFORT
from wgym_desktop.sdk import Claim, Conclusive, Snapshot, read_facts
from wgym_desktop.sdk.claims import result_of

SAVED = Path(__file__).parents[1] / "saved" / "kicad"
REGULATOR = Regulator(Random(0))
OPEN = REGULATOR.layout(unrouted=["VIN", "VFUSED", "VOUT", "PG", "GND"])
SQUARE = [(0, 0), (10, 0), (10, 10), (0, 10)]
FRONT, DRILLS = "output/regulator-F_Cu.gtl", "output/regulator.drl"
EDGE = "output/regulator-Edge_Cuts.gm1"


@cache
def module(name):
    return run_module(defining_folder(f"kicad/{name}") / "task.py")


@cache
def checks(name):
    workflow = module(name).build(0)
    return {each.name: each.check for each in (*workflow.stages, *workflow.guards)}


@pytest.fixture
def judge(tmp_path):
    """With no layout, the files are those that KiCad saved. An edit is a file, a text and the new one."""

    def status(check, layout=None, more="", edits=(), start=OPEN, plots=False):
        now = shutil.copytree(SAVED, tmp_path / "now", dirs_exist_ok=True)
        (tmp_path / "start/input").mkdir(parents=True, exist_ok=True)
        start.write(tmp_path / "start/input")
        for plot in () if plots else (now / "output").glob("*.g*"):
            plot.unlink()  # Only KiCad can plot afresh what they are held against.
        if layout:
            layout.write(now / "input")
            shutil.rmtree(now / "output")
        (now / BOARD).write_text((now / BOARD).read_text().removesuffix(")\n") + more + ")")
        for file, old, new in edits:
            text = (now / file).read_text()
            assert old in text
            (now / file).write_text(text.replace(old, new, 1))
        return result_of(check, Snapshot(now), Snapshot(tmp_path / "start")).status

    return status


def changed(part, **changes):
    return replace(OPEN, parts=[replace(each, **changes) if each is part else each for each in OPEN.parts])


def with_routes(*routes):
    return replace(OPEN, routes=[*OPEN.routes, *routes])


def points(corners):
    return f"(pts {' '.join(f'(xy {x} {y})' for x, y in corners)})"


def test_saving_changes_no_fact_but_the_work(judge):
    judged = {name: judge(check) for name, check in checks("fab-release").items() if name != "gerbers"}
    assert set(judged.values()) == {"pass"}


@pytest.mark.parametrize(
    ("more", "edits", "status"),
    [
        (f'(gr_poly {points(SQUARE)} (fill yes) (layer "F.Cu"))', [], "wrong"),
        (f'(gr_poly {points(SQUARE)} (fill yes) (layer "Dwgs.User"))', [], "pass"),
        ("(unheard_of (size 1))", [], "wrong"),
        ("", [(BOARD, '(property "Reference" "J1"', '(property "Reference" "J1" (hide yes)')], "wrong"),
        ("", [(BOARD, '(property "Reference" "J1"', '(property "Reference" "J1" (at 1 4 90)')], "pass"),
        ("", [(BOARD, '(property "Reference" "J1"', '(property "Reference" "J1" (at 0 0 90)')], "wrong"),
        ("", [(BOARD, '(property "Reference" "R4"', '(property "Reference" "R4" (at -2.8 -3.5 0)')], "wrong"),
        ("", [(BOARD, '(property "Reference" "U1"', '(property "Reference" "U1" (at 0 0 0)')], "wrong"),
        (
            "",
            [(BOARD, "(setup", '(setup (stackup (layer "F.Cu" (type "copper") (thickness 0.035)))')],
            "pass",
        ),
        (
            "",
            [(BOARD, "(setup", '(setup (stackup (layer "F.Cu" (type "copper") (thickness 0.07)))')],
            "wrong",
        ),
        ("", [(BOARD, "(at 121 99.5)", "(at 121 99.6)")], "wrong"),
        ("", [(PROJECT, '"via_drill": 0.4', '"via_drill": 0.3')], "wrong"),
        ("", [(PROJECT, '"via_drill": 0.4', '"via_drill": null')], "wrong"),
        ("", [(PROJECT, '"clearance": "error"', '"clearance": "ignore"')], "wrong"),
        ("", [(PROJECT, '"min_copper_edge_clearance": 0.5', '"min_copper_edge_clearance": 0')], "wrong"),
    ],
)
def test_any_other_change_is_damage_unless_it_is_harmless(judge, more, edits, status):
    assert judge(checks("fab-release")["nothing-else"], more=more, edits=edits) == status


def test_old_tracks_may_be_split_but_not_lost(judge):
    guard, (led, *others) = checks("fab-release")["nothing-else"], OPEN.routes
    split = replace(led, points=[led.points[1], (141, 90), led.points[0]])
    assert judge(guard, replace(OPEN, routes=[*others, split])) == "pass"
    assert judge(guard, replace(OPEN, routes=others)) == "wrong"
    assert judge(checks("fab-release")["ground"], replace(OPEN, routes=OPEN.routes[:-1])) == "wrong"


@pytest.mark.parametrize(
    ("value", "status"),
    [
        ("4k7", "pass"),
        ("4700", "pass"),
        ("4,7 kΩ", "pass"),
        ("47k", "wrong"),
        ("4.7", "wrong"),
        ("", "wrong"),
    ],
)
def test_a_resistance_may_be_spelled_in_any_usual_way(judge, value, status):
    goal = {REGULATOR.upper.reference: {"value": module("change-order").goals.resistance(4700, "4.7k")}}
    assert judge(Claim(BOARD, {"Parts": goal}), changed(REGULATOR.upper, value=value)) == status


@pytest.mark.parametrize(
    ("texts", "status"),
    [
        ([Text("ps-423  rev f", (144, 113))], "pass"),
        ([Text("PS-423 REV E", LEGEND_AT), Text("PS-423 REV F", LEGEND_AT)], "missing"),
        ([Text("PS-423 REV G", LEGEND_AT)], "wrong"),
        ([Text("PS-423 REV F", (146, 130))], "wrong"),
        ([Text("PS-423 REV F", (139, 114))], "wrong"),
        ([Text("PS-423 REV F", (146, 106))], "wrong"),
    ],
)
def test_a_legend_must_replace_the_old_one(judge, texts, status):
    assert judge(checks("change-order")["revision"], replace(OPEN, drawings=texts)) == status


@pytest.mark.parametrize(
    ("at", "size", "justify", "status"),
    [
        ("139 112.6", 1.2, "(justify left bottom)", "pass"),
        ("146 112", 1.2, "(justify right)", "wrong"),
        ("146 112", 1.5, "", "pass"),
        ("144 113", 1.5, "", "wrong"),
    ],
)
def test_a_legend_is_where_its_letters_are_and_off_the_pads(judge, at, size, justify, status):
    effects = f"(effects (font (size {size} {size}) (thickness 0.2)) {justify})"
    text = f'(gr_text "PS-423 REV F" (at {at} 0) (layer "F.SilkS") {effects})'
    assert judge(checks("change-order")["revision"], replace(OPEN, drawings=[]), more=text) == status


@pytest.mark.parametrize(
    ("origin", "row", "status"),
    [
        ("100 120", "2.7k,R_0805,45,23", "pass"),
        ("100.03 120", "2.7k,R_0805,44.97,23", "pass"),
        ("100 120", "2.7k,R_0805,145,-97", "wrong"),
        ("100 120", "1k,R_0805,45,23", "wrong"),
    ],
)
def test_positions_are_from_the_origin_that_the_board_has(judge, tmp_path, origin, row, status):
    (output := tmp_path / "now/output").mkdir(parents=True)
    (output / "regulator-all-pos.csv").write_text(f"Ref,Val,Package,PosX,PosY,Rot,Side\nR4,{row},-90,top\n")
    check = module("change-order").goals.positions_listed(["R4"])
    assert judge(check, edits=[(BOARD, "(setup", f"(setup (aux_axis_origin {origin})")]) == status


def test_the_holes_may_swap_places_but_not_share_one(judge):
    task, random = module("enclosure-fit"), Random(0)
    start, bosses = task.unfitted(Regulator(random)), task.seeded_enclosure(random).bosses

    def status(places):
        moved = {hole.reference: at for hole, at in zip(task.HOLES, places, strict=False)}
        parts = [replace(each, at=moved.get(each.reference, each.at)) for each in start.parts]
        return judge(checks("enclosure-fit")["holes"], replace(start, parts=parts), start=start)

    assert status(bosses[::-1]) == "pass"
    assert status(bosses[1:]) == "missing"
    assert status([*bosses[1:], bosses[1]]) == "wrong"


@pytest.mark.parametrize(
    ("lines", "more", "status"),
    [
        ([[(5, 0), *SQUARE[1:], (0, 0), (5, 0)]], "", "pass"),
        ([], '(gr_rect (start 10 10) (end 0 0.03) (layer "Edge.Cuts"))', "pass"),
        ([], f'(gr_poly {points(SQUARE)} (layer "Edge.Cuts"))', "pass"),
        ([], f'(gr_poly {points(SQUARE)} (layer "F.Cu"))', "missing"),
        ([[*SQUARE, (0, 0.04)]], "", "missing"),
        ([[*SQUARE, (0, 0), (10, 0)]], "", "wrong"),
        ([SQUARE], '(gr_arc (start 0 10) (mid -1 5) (end 0 0) (layer "Edge.Cuts"))', "wrong"),
        ([], '(gr_rect (start 0 0) (end 10 10.1) (layer "Edge.Cuts"))', "wrong"),
    ],
)
def test_an_outline_is_judged_by_its_shape(judge, lines, more, status):
    check = Claim(BOARD, {"Outline": module("enclosure-fit").goals.outline(SQUARE)})
    layout = replace(OPEN, drawings=list(map(Line, lines)))
    assert judge(check, layout, more, start=replace(OPEN, drawings=[])) == status


@pytest.mark.parametrize("side", [1, -1])
def test_an_arc_passes_through_its_middle(side):
    arc = arc_through((0, 5), (5 * side, 0), (0, -5))
    assert arc[len(arc) // 2] == pytest.approx((5 * side, 0), abs=1e-6)


def test_a_rule_area_needs_its_shape_layer_and_rules(judge):
    def area(corners=SQUARE, layers='"B.Cu"', pour="not_allowed", more=""):
        rules = f"(keepout (tracks not_allowed) (vias not_allowed) (copperpour {pour}))"
        return f"(zone (layers {layers}) {rules} (polygon {points(corners)}) {more})"

    check = Claim(BOARD, lambda now, start: module("enclosure-fit").goals.kept_out(now, SQUARE))
    assert judge(check, OPEN, area(SQUARE[:3]) + area([*SQUARE[2:], SQUARE[0]])) == "pass"
    assert judge(check, OPEN, area(more=f"(polygon {points([(2, 2), (2, 4), (4, 4)])})")) == "missing"
    assert judge(check, OPEN, area(pour="allowed")) == "missing"
    assert judge(check, OPEN, area(layers='"F&B.Cu"')) == "wrong"


_DOWN, _UNDER = [(132.5, 99.81), (132.5, 105)], [(132.5, 105), (127.5, 110), (127.5, 114)]
_AROUND = [_DOWN[0], (132.5, 104), (138, 110), (138, 117), (127.5, 117), (127.5, 114)]


@pytest.mark.parametrize(
    ("routes", "status"),
    [
        ([Route("PG", _AROUND, 0.3)], "pass"),
        ([Route("PG", _AROUND), Route("PG", [(110, 110), (112, 110)])], "missing"),
        ([Route("PG", _DOWN), Route("PG", _UNDER, layer="B.Cu")], "missing"),
        ([Route("PG", _DOWN), Route("PG", _UNDER)], "wrong"),
        ([Route("PG", _AROUND), Route("PG", [(138, 112), (139.5, 112)])], "pass"),
        ([Route("PG", _AROUND), Route("PG", [(138, 112), (145, 112)])], "missing"),
        ([Route("PG", _AROUND), Route("PG", [(138, 112), (145, 112)], via=True)], "missing"),
        ([Route("PG", _AROUND[:3], via=True), Route("PG", _AROUND[2:])], "missing"),
        ([Route("PG", [*_AROUND, (122, 114)])], "missing"),
        ([Route("PG", _DOWN, 0.2)], "wrong"),
        ([Route("PG", [(140, 110), (140, 121)])], "wrong"),
    ],
)
def test_a_net_may_take_any_path_that_keeps_the_rules(judge, routes, status):
    assert judge(checks("fab-release")["signal"], with_routes(*routes)) == status


@pytest.mark.parametrize(("half", "status"), [(1, "pass"), (0.3, "missing")])
def test_a_poured_net_must_be_as_wide_as_a_track(judge, half, status):
    strip = points([(106, 96 - half), (113, 96 - half), (113, 96 + half), (106, 96 + half)])
    zone = f'(zone (net_name "VIN") (layer "F.Cu") (polygon {strip}) (filled_polygon (layer "F.Cu") {strip}))'
    assert judge(module("fab-release").copper.routed(["VIN"], 1.2, 0.25), OPEN, zone) == status


def test_a_plane_must_be_filled_and_up_to_date(judge):
    check = checks("fab-release")["ground"]
    assert judge(check, edits=[(BOARD, "(filled_polygon", "(emptied")]) == "missing"
    assert judge(check, edits=[(BOARD, "(connect_pads", "(connect_pads yes")]) == "wrong"
    assert judge(check, more="(via (at 110 110) (size 0.8) (drill 0.4) (net 1))") == "wrong"


@pytest.mark.parametrize(
    ("patterns", "status"),
    [
        (["VIN", "VFUSED", "V?UT"], "pass"),
        (["V(IN|OUT|FUSED)", "("], "pass"),
        (["VIN"], "missing"),
        (["*"], "wrong"),
    ],
)
def test_a_net_class_may_get_its_nets_by_any_patterns(judge, patterns, status):
    rules = json.dumps([{"netclass": "POWER", "pattern": each} for each in patterns])
    edits = [
        (PROJECT, '"name": "Power"', '"name": "POWER"'),
        (PROJECT, '"netclass_patterns":', f'"netclass_patterns": {rules}, "net_colors":'),
    ]
    assert judge(checks("fab-release")["net-class"], edits=edits) == status


@pytest.mark.parametrize(
    ("old", "new", "status"),
    [
        ("X113000000Y-96000000D01*", "X110000000Y-96000000D01*X113000000Y-96000000D01*", "pass"),
        ("M02*", "%ADD99C,0.1*%D99*X100000000Y-80000000D02*X160000000Y-80000000D01*M02*", "pass"),
        ("M02*", "X110000000Y-110000000D02*X112000000Y-110000000D01*M02*", "wrong"),
        ("M02*", "%LPC*%X110000000Y-96000000D03*M02*", "wrong"),
        ("C,1.200000", "C,1.000000", "wrong"),
        ("M02*", "", "wrong"),
    ],
)
def test_a_gerber_file_must_show_what_a_fresh_one_does(judge, old, new, status):
    saved = Snapshot(SAVED)
    fresh = {
        "F.Cu": read_facts(saved, FRONT),
        "Edge.Cuts": read_facts(saved, EDGE),
    }
    check = module("fab-release").fabrication.GERBERS_PLOTTED.checks[0]
    for errors, expected in (([], status), (["Clearance violation"], "wrong")):
        plotted = replace(check, using=[*check.using[:-1], lambda now, errors=errors: (fresh, errors)])
        assert judge(plotted, edits=[(FRONT, old, new)], plots=True) == expected


@pytest.mark.parametrize(
    ("old", "new"), [("C0.400", "C0.300"), ("X118.0Y-104.0\n", ""), ("Y-104.0", "Y104.0"), ("METRIC", "INCH")]
)
def test_a_drill_file_must_have_the_holes_of_the_board(judge, old, new):
    assert judge(checks("fab-release")["drills"], edits=[(DRILLS, old, new)]) == "wrong"


@pytest.mark.parametrize(
    ("moved", "status"), [([DRILLS], "wrong"), ([EDGE], "wrong"), ([DRILLS, EDGE], "pass")]
)
def test_the_drill_file_and_the_gerbers_share_an_origin(judge, moved, status):
    edits = [(BOARD, "(setup", "(setup (aux_axis_origin 100 0)")]
    for file in moved:
        text = (SAVED / file).read_text()
        edits.append((file, text, re.sub(r"(?m)^X1", "X0", text)))
    assert judge(checks("fab-release")["drills"], edits=edits, plots=True) == status


@pytest.mark.parametrize("file", [BOARD, PROJECT, FRONT, DRILLS])
@pytest.mark.parametrize("text", ["", "(kicad_pcb (footprint", "(kicad_pcb (via))", "{}", "(" * 5000])
def test_a_corrupt_file_is_wrong(tmp_path, file, text):
    (tmp_path / Path(file).name).write_text(text)
    with pytest.raises(Conclusive) as conclusion:
        read_facts(Snapshot(tmp_path), Path(file).name)
    assert conclusion.value.result.status == "wrong"


@pytest.mark.parametrize("name", ["change-order", "enclosure-fit", "fab-release"])
def test_every_seed_fits_its_difficulty(name):
    for task in (load_task(f"kicad/{name}", seed) for seed in range(20)):
        assert task.oracle_steps in EFFORT[task.difficulty]
