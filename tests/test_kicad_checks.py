"""The KiCad workflows' checks, on boards that are written here, and their seeds."""

import json
from dataclasses import replace
from random import Random

import pytest

from wgym_desktop.apps_setup.kicad.layout import Line, Route, Text
from wgym_desktop.apps_setup.kicad.regulator import BOARD, OUTLINE, POWER_NETS, Regulator
from wgym_desktop.catalog.tasks import load_task
from wgym_desktop.checkers import kicad_copper, kicad_exports, kicad_parts, kicad_project, kicad_shapes
from wgym_desktop.checkers.comparing import settled
from wgym_desktop.checkers.kicad_board import read_board
from wgym_desktop.model.snapshot import Snapshot
from wgym_desktop.model.task import EFFORT

REGULATOR = Regulator(Random(0))
ROUTED = REGULATOR.layout()
OPEN = REGULATOR.layout(unrouted=[*POWER_NETS, "PG", "GND"])
SQUARE = [(0, 0), (10, 0), (10, 10), (0, 10)]


@pytest.fixture
def judge(tmp_path):
    """`more` and `setup` are added to the board's text, and `files` are written last."""

    def snapshot(name, layout):
        for folder in ("input", "output"):
            (tmp_path / name / folder).mkdir(parents=True, exist_ok=True)
        layout.write(tmp_path / name / "input")
        return Snapshot(tmp_path / name)

    def status(check, layout=OPEN, more="", files=None, setup=""):
        now = snapshot("now", layout)
        board = (now.folder / BOARD).read_text().replace("(setup ", f"(setup {setup}")
        (now.folder / BOARD).write_text(board.removesuffix(")\n") + more + ")")
        for name, text in (files or {}).items():
            (now.folder / name).write_text(text)
        return settled(check, now, snapshot("start", OPEN)).status

    return status


def changed(part, **changes):
    return replace(OPEN, parts=[replace(each, **changes) if each is part else each for each in OPEN.parts])


def with_routes(*routes):
    return replace(OPEN, routes=[*OPEN.routes, *routes])


def points(corners):
    return f"(pts {' '.join(f'(xy {x} {y})' for x, y in corners)})"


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
    check = kicad_parts.resistances_set(BOARD, {REGULATOR.upper.reference: "4.7k"})
    assert judge(check, changed(REGULATOR.upper, value=value)) == status
    assert judge(check) == "missing"


def test_alike_parts_may_swap_places_but_not_share_one(judge):
    assert judge(kicad_parts.parts_placed(BOARD, ["FID1", "FID2"], [(105, 85), (105, 115.04)])) == "pass"
    check = kicad_parts.parts_placed(BOARD, ["FID1", "FID3"], [(105, 115), (150, 85)])
    assert judge(check) == "missing"
    assert judge(check, changed(REGULATOR.fiducial, at=(105, 115))) == "wrong"


def test_a_part_may_change_only_in_the_way_that_is_asked(judge):
    guard = kicad_parts.parts_kept(BOARD, moved=["J1"])
    assert judge(guard, changed(REGULATOR.inlet, at=(1, 2), angle=0)) == "pass"
    assert judge(guard, changed(REGULATOR.inlet, value="X")) == "wrong"
    assert judge(guard, changed(REGULATOR.outlet, angle=0)) == "wrong"
    assert judge(guard, replace(OPEN, parts=OPEN.parts[1:])) == "wrong"


def test_a_legend_must_replace_the_old_one(judge):
    check, new = kicad_parts.legend_reads(BOARD, "PS-1 REV C"), Text("ps-1  rev c", (0, 0))
    assert judge(check, replace(OPEN, drawings=[new])) == "pass"
    assert judge(check, replace(OPEN, drawings=[*OPEN.drawings, new])) == "missing"
    assert judge(check, replace(OPEN, drawings=[Text("PS-1 REV D", (0, 0))])) == "wrong"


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
    layout = replace(OPEN, drawings=list(map(Line, lines)))
    assert judge(kicad_shapes.outline_follows(BOARD, SQUARE), layout, more) == status


@pytest.mark.parametrize("side", [1, -1])
def test_an_arc_passes_through_its_middle(judge, tmp_path, side):
    judge(
        kicad_shapes.outline_kept(BOARD),
        more=f'(gr_arc (start 0 5) (mid {5 * side} 0) (end 0 -5) (layer "Edge.Cuts"))',
    )
    arc = read_board(Snapshot(tmp_path / "now"), BOARD).edges[-1]
    assert arc[len(arc) // 2] == pytest.approx((5 * side, 0), abs=1e-6)


def test_a_rule_area_needs_its_shape_layer_and_rules(judge):
    def area(corners=SQUARE, layers='"B.Cu"', pour="not_allowed"):
        rules = f"(keepout (tracks not_allowed) (pads not_allowed) (copperpour {pour}))"
        return f"(zone (layers {layers}) {rules} (polygon {points(corners)}))"

    check = kicad_shapes.kept_out(BOARD, SQUARE, "B.Cu", ["tracks", "copperpour"])
    assert judge(check, more=area(SQUARE[:3]) + area([*SQUARE[2:], SQUARE[0]])) == "pass"
    assert judge(check, more=area(SQUARE[:3])) == "missing"
    assert judge(check, more=area(layers='"F&B.Cu"')) == judge(check, more=area(pour="allowed")) == "wrong"


_DOWN, _UNDER = [(132.5, 99.81), (132.5, 105)], [(132.5, 105), (127.5, 110), (127.5, 114)]


@pytest.mark.parametrize(
    ("routes", "status"),
    [
        (
            [Route("PG", [_DOWN[0], (132.5, 104), (138, 110), (138, 117), (127.5, 117), (127.5, 114)], 0.3)],
            "pass",
        ),
        ([Route("PG", _DOWN, via=True), Route("PG", _UNDER, layer="B.Cu")], "pass"),
        ([Route("PG", _DOWN), Route("PG", _UNDER, layer="B.Cu")], "missing"),
        ([Route("PG", _DOWN), Route("PG", _UNDER)], "wrong"),
        ([Route("PG", _DOWN, 0.2)], "wrong"),
        ([Route("PG", [(140, 110), (140, 121)])], "wrong"),
    ],
)
def test_a_net_may_take_any_path_that_keeps_the_rules(judge, routes, status):
    check = kicad_copper.routed(BOARD, ["PG"], OUTLINE, width=0.25, clearance=0.2)
    assert judge(check, with_routes(*routes)) == status


def test_the_routed_board_keeps_its_own_rules(judge):
    nets = [*POWER_NETS, "PG", "GND", "EN", "FB", "LED"]
    assert judge(kicad_copper.routed(BOARD, nets, OUTLINE, width=0.25, clearance=0.2), ROUTED) == "pass"


def test_a_plane_must_be_filled_and_up_to_date(judge):
    def zone(net="GND", fill=""):
        rules = f'(net_name "{net}") (layer "B.Cu") (connect_pads (clearance 0.4))'
        return f"(zone {rules} (polygon {points(OUTLINE)}) {fill})"

    def filled(corners):
        return zone(fill=f'(filled_polygon (layer "B.Cu") {points(corners)})')

    around_the_pads = [(110, 81), (150, 81), (150, 99), (159, 99), (159, 119), (134.5, 119), (134.5, 112), (101, 112), (101, 99), (110, 99)]  # fmt: skip # noqa: E501
    check = kicad_copper.poured(BOARD, "GND", "B.Cu", OUTLINE, clearance=0.4)
    assert judge(check, more=filled(around_the_pads)) == "pass"
    assert judge(check, more=zone()) == "missing"
    assert judge(check, more=zone("VIN")) == "wrong"
    assert judge(check, with_routes(Route("PG", _DOWN, via=True)), filled(around_the_pads)) == "wrong"


def test_old_tracks_may_be_split_but_not_lost(judge):
    guard, (led, *others) = kicad_copper.copper_kept(BOARD, growing=["PG"]), OPEN.routes
    split = replace(led, points=[led.points[0], (141, 90), led.points[1]])
    assert judge(guard, replace(OPEN, routes=[split, *others, Route("PG", _DOWN)])) == "pass"
    assert judge(guard, replace(OPEN, routes=others)) == "wrong"
    assert judge(guard, with_routes(Route("EN", _DOWN))) == "wrong"


@pytest.mark.parametrize(
    ("patterns", "width", "status"),
    [
        (["VIN", "VFUSED", "V?UT"], 1, "pass"),
        (["V(IN|OUT|FUSED)", "("], 1, "pass"),
        (["VIN"], 1, "missing"),
        (["*"], 1, "wrong"),
        (["V*"], 0.8, "wrong"),
    ],
)
def test_a_net_class_may_get_its_nets_by_any_patterns(judge, patterns, width, status):
    settings = {
        "classes": [{"name": "POWER", "track_width": width, "clearance": 0.3}],
        "netclass_patterns": [{"netclass": "POWER", "pattern": each} for each in patterns],
    }
    check = kicad_project.class_defined(BOARD, "Power", POWER_NETS, width=1, clearance=0.3)
    assert judge(check, files={"input/regulator.kicad_pro": json.dumps({"net_settings": settings})}) == status


def test_exports_must_be_of_the_board_as_it_is(judge, tmp_path):
    judge(kicad_shapes.outline_kept(BOARD), ROUTED)
    board = read_board(Snapshot(tmp_path / "now"), BOARD)
    pads = [pad for part in board.footprints for pad in part.pads]
    spots = [*(point for each in board.tracks for point in each.points), *(pad.at for pad in pads)]
    pens = "".join(f"%ADD10C,{each.width:.6f}*%\n" for each in board.tracks)
    moves = "".join(f"X{round(x * 1e5)}Y{round(-y * 1e5)}D01*\n" for x, y in spots)
    holes = [each.points[0] for each in board.tracks if each.is_via] + [pad.at for pad in pads if pad.drilled]
    files = {
        "output/a.gtl": f"%FSLAX45Y45*%\n{pens}{moves}M02*\n",
        "output/a.drl": "M48\nMETRIC\n" + "".join(f"X{x}Y{-y}\n" for x, y in holes) + "M30\n",
    }
    later = replace(ROUTED, routes=[*ROUTED.routes, Route("GND", [(110, 110), (111, 110)], via=True)])
    for check in (
        kicad_exports.gerbers_plotted(BOARD, {"F.Cu": "output/a.gtl"}),
        kicad_exports.holes_listed(BOARD, "output/a.drl"),
    ):
        assert judge(check, ROUTED, files=files) == "pass"
        assert judge(check, later, files=files) == judge(check, OPEN, files=files) == "wrong"
        assert judge(check, ROUTED, files={name: text[:-9] for name, text in files.items()}) == "wrong"


@pytest.mark.parametrize(
    ("origin", "row", "status"),
    [
        ("100 120", "2.2k,45,23,-90", "pass"),
        ("100.03 120", "2.2k,44.97,23,-90", "pass"),
        ("100 120", "2.2k,145,-97,-90", "wrong"),
        ("100 120", "1k,45,23,-90", "wrong"),
    ],
)
def test_positions_are_from_the_origin_that_the_board_has(judge, origin, row, status):
    reference = REGULATOR.upper.reference
    check = kicad_exports.positions_listed(BOARD, "output/a", [reference])
    layout = changed(REGULATOR.upper, value="2.2k")
    files = {"output/a-all-pos.csv": f"Ref,Val,PosX,PosY,Rot\n{reference},{row}\n"}
    assert judge(check, layout, files=files, setup=f"(aux_axis_origin {origin})") == status


@pytest.mark.parametrize(
    "text", ["", "(kicad_pcb (footprint", "(kicad_sch)", "(kicad_pcb (via))", "(" * 5000]
)
def test_a_corrupt_board_is_wrong(judge, text):
    assert judge(kicad_parts.origin_at(BOARD, (1, 1)), files={BOARD: text}) == "wrong"


@pytest.mark.parametrize("name", ["change-order", "enclosure-fit", "fab-release"])
def test_every_seed_fits_its_difficulty(name):
    for task in (load_task(f"kicad/{name}", seed) for seed in range(20)):
        assert task.oracle_steps in EFFORT[task.difficulty]
