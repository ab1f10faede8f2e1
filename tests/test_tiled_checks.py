"""The checks of Tiled's maps and tilesets, on small files."""

import base64
import gzip
import json
import struct
from dataclasses import replace

import pytest

from tests.check_support import Desk
from wgym_desktop.apps_setup.tiled import art
from wgym_desktop.apps_setup.tiled.camp import Camp
from wgym_desktop.apps_setup.tiled.crossing import Crossing
from wgym_desktop.apps_setup.tiled.files import tmx, tsx
from wgym_desktop.apps_setup.tiled.overworld import block
from wgym_desktop.apps_setup.tiled.sprite_sheet import SpriteSheet
from wgym_desktop.checkers.comparing import settled
from wgym_desktop.checkers.tmx import Layer, Level, Thing, Tile, Tileset
from wgym_desktop.checkers.tmx_layers import exported, in_level, masked, painted, tiles_kept
from wgym_desktop.checkers.tmx_objects import Marker, moved, objects_kept
from wgym_desktop.checkers.tsx_tiles import animated, boxed, given, in_tileset, rest_kept, sliced

GRASS, ROAD, FLIPPED = 1, 2, 2**31
GROUND = Layer("Ground", cells=dict.fromkeys(block((0, 0), (2, 1)), GRASS))
HERO = Thing(1, kind="hero", origin=(0, 32), size=(32, 32), gid=3)
CHEST = Thing(2, kind="chest", origin=(32, 32), size=(32, 32), gid=4, properties={"gold": ("int", "5")})
PROPS, ACTORS = Layer("Props"), Layer("Actors", "object", things=(HERO, CHEST))
LAID = painted("road", ROAD, "Ground", [(0, 0), (1, 0)])
ZONE = Thing(3, "zone", "trigger", (32, 0), (64, 32))
LOOP = Thing(4, "loop", "route", (10, 10), shape="polygon", points=((0, 0), (40, 0), (40, 30)))
BOX = Thing(1, origin=(4, 8), size=(24, 22))
TILES = Tileset(
    "props", "props.png", (32, 32), tiles={0: Tile("mud", properties={"speed": ("float", "0.5")})}
)


def level(ground=GROUND, props=PROPS, actors=ACTORS, more=()):
    return tmx(Level((3, 2), (32, 32), {1: "tiles"}, (ground, props, actors, *more)))


def repainted(cells):
    return replace(GROUND, cells=GROUND.cells | cells)


def tileset(tiles=(), **changes):
    return tsx(replace(TILES, tiles=TILES.tiles | dict(tiles), **changes), 6, (192, 32))


@pytest.fixture
def desk(tmp_path):
    return Desk(tmp_path, {"a.tmx": level(), "a.tsx": tileset()})


@pytest.fixture
def on_map(desk):
    return lambda judge, now: settled(in_level("a.tmx", judge), desk.state({"a.tmx": now}), desk.start).status


@pytest.mark.parametrize(
    ("ground", "props", "expected"),
    [
        ({}, {}, "missing"),
        ({(0, 0): ROAD}, {}, "missing"),
        ({(0, 0): ROAD, (1, 0): ROAD | FLIPPED}, {}, "pass"),
        ({(0, 0): ROAD, (1, 0): ROAD, (2, 0): ROAD}, {}, "wrong"),
        ({}, {(0, 0): ROAD, (1, 0): ROAD}, "wrong"),
    ],
)
def test_a_tile_goes_on_its_cells_and_its_layer(on_map, ground, props, expected):
    assert on_map(LAID, level(repainted(ground), Layer("Props", cells=props))) == expected


@pytest.mark.parametrize(
    ("mask", "expected"),
    [
        (Layer("Solid", cells={(0, 1): 1, (1, 1): 2}, visible=False), "pass"),
        (Layer("Solid", cells={(0, 1): 1, (1, 1): 1}), "missing"),
        (Layer("Solid", cells={(0, 1): 1}, visible=False), "missing"),
        (Layer("Tile Layer 3"), "missing"),
        (Layer("Solid", cells={(0, 0): 1}), "wrong"),
        (Layer("Solid", cells={(0, 1): 1, (1, 1): 1}, offset=(32, 0), visible=False), "wrong"),
        (Layer("Solid", "object"), "wrong"),
    ],
)
def test_a_mask_is_hidden_and_takes_any_tile(on_map, mask, expected):
    assert on_map(masked("Solid", [(0, 1), (1, 1)]), level(more=[mask])) == expected


@pytest.mark.parametrize(
    ("now", "expected"),
    [
        (level(repainted({(2, 1): ROAD}), more=[Layer("Solid", cells={(0, 0): 1})]), "pass"),
        (level(more=[Layer("Copy of Ground", cells=GROUND.cells)]), "wrong"),
        (level(repainted({(2, 1): 0})), "wrong"),
        (level(props=Layer("Props", cells={(0, 0): ROAD})), "wrong"),
        (level(replace(GROUND, visible=False)), "wrong"),
        (level(replace(GROUND, offset=(1, 0))), "wrong"),
        (level(PROPS, GROUND), "wrong"),
        (level().replace(b"tiles.tsx", b"other.tsx"), "wrong"),
        (level().replace(b'tilewidth="32"', b'tilewidth="16"'), "wrong"),
        (level().replace(b"1,1,1,", b"1,"), "wrong"),
        (level()[:-20], "wrong"),
        (tileset(), "wrong"),
    ],
    ids=range(12),
)
def test_other_tiles_stay_and_a_corrupt_map_is_wrong(on_map, now, expected):
    assert on_map(tiles_kept(but={"Ground": [ROAD]}, adding="Solid"), now) == expected


def test_a_layer_may_be_compressed(on_map):
    packed = base64.b64encode(gzip.compress(struct.pack("<6I", 2, 2, 1, 1, 1, 1)))
    now = level().replace(b'"csv">\n1,1,1,\n1,1,1', b'"base64" compression="gzip">' + packed)
    assert on_map(LAID, now) == "pass"


def export_of(gids):
    layers = [{"name": "Ground", "type": "tilelayer", "visible": True, "data": gids}]
    grid = {"width": 3, "height": 2, "tilewidth": 32, "tileheight": 32}
    return json.dumps({"type": "map", **grid, "tilesets": [], "layers": layers})


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({}, "missing"),
        ({"out/a.json": export_of([2, 2, 1, 1, 1, 1]), "out/a.lua": ""}, "pass"),
        ({"out/a.json": export_of([2, 1, 1, 1, 1, 1])}, "wrong"),
        ({"out/a.json": "[]"}, "wrong"),
        ({"out/a.json": level()}, "wrong"),
        ({"out/a.js": ""}, "wrong"),
    ],
)
def test_an_export_is_json_and_holds_the_finished_work(desk, files, expected):
    assert settled(exported("out/a.json", "a.tmx", LAID), desk.state(files), desk.start).status == expected


def with_objects(*things, name="Game", offset=(0, 0)):
    return level(more=[Layer(name, "object", things=things, offset=offset)])


@pytest.mark.parametrize(
    ("now", "expected"),
    [
        (level(), "missing"),
        (with_objects(replace(ZONE, origin=(29, 3)), LOOP), "pass"),
        (with_objects(replace(ZONE, origin=(0, 0)), offset=(32, 0)), "pass"),
        (with_objects(replace(ZONE, name="")), "missing"),
        (with_objects(replace(ZONE, kind="Trigger")), "wrong"),
        (with_objects(replace(ZONE, size=(68, 32))), "wrong"),
        (with_objects(replace(ZONE, rotation=20)), "wrong"),
        (with_objects(ZONE, ZONE), "wrong"),
        (with_objects(ZONE, name="Object Layer 1"), "wrong"),
    ],
    ids=range(9),
)
def test_a_rectangle_has_its_place_its_names_and_its_layer(on_map, now, expected):
    assert (
        on_map(Marker("zone", "trigger", "rectangle", "Game").drawn([(32, 0), (96, 32)], 3), now) == expected
    )


@pytest.mark.parametrize(
    ("points", "expected"),
    [(LOOP.points, "pass"), (LOOP.points[::-1], "wrong"), ((*LOOP.points, (0, 30)), "wrong")],
)
def test_a_polygons_points_are_in_order(on_map, points, expected):
    judge = Marker("loop", "route", "polygon", "Game").drawn([(10, 10), (50, 10), (50, 40)], 3)
    assert on_map(judge, with_objects(replace(LOOP, points=points))) == expected


@pytest.mark.parametrize(
    ("properties", "expected"),
    [
        ({"waves": ("int", "3"), "speed": ("float", "1.5")}, "pass"),
        ({"waves": ("int", "3")}, "missing"),
        ({"waves": ("int", "0")}, "missing"),
        ({"waves": ("int", "4")}, "wrong"),
        ({"waves": ("string", "3")}, "wrong"),
        ({"Waves": ("int", "3")}, "wrong"),
    ],
)
def test_a_property_has_its_type(on_map, properties, expected):
    judge = Marker("zone", "trigger", "rectangle", "Game").has({"waves": 3, "speed": 1.5})
    assert on_map(judge, with_objects(replace(ZONE, properties=properties))) == expected


@pytest.mark.parametrize(
    ("things", "place", "rest"),
    [
        ((HERO, CHEST), "missing", "pass"),
        ((CHEST, ZONE, replace(HERO, id=9, origin=(62, 65))), "pass", "pass"),
        ((replace(HERO, origin=(64, 32)), CHEST), "wrong", "pass"),
        ((HERO, replace(HERO, origin=(64, 64)), CHEST), "wrong", "wrong"),
        ((HERO, replace(CHEST, origin=(33, 32))), "missing", "wrong"),
        ((HERO, replace(CHEST, properties={})), "missing", "wrong"),
        ((HERO, CHEST, LOOP), "missing", "wrong"),
    ],
)
def test_one_object_moves_and_the_rest_stay(on_map, things, place, rest):
    now = level(actors=replace(ACTORS, things=things))
    assert on_map(moved("hero", (64, 64), 3), now) == place
    assert on_map(objects_kept(moving=["hero"], adding=["rectangle"]), now) == rest


SPIN, BOXED, HURTS = animated(1, [1, 2], 80), boxed({1: [(4, 8), (28, 30)]}, 1), given("damage", {1: 7})


@pytest.mark.parametrize(
    ("judge", "now", "expected"),
    [
        (sliced(1, 2), tileset(margin=1, spacing=2), "pass"),
        (sliced(1, 2), tileset(margin=1), "missing"),
        (sliced(1, 2), tileset(margin=2, spacing=1), "wrong"),
        (SPIN, tileset({1: Tile(frames=((1, 80), (2, 80)))}), "pass"),
        (SPIN, tileset({1: Tile(frames=((1, 80),))}), "missing"),
        (SPIN, tileset({1: Tile(frames=((1, 80), (2, 100)))}), "wrong"),
        (SPIN, tileset({1: Tile(frames=((2, 80), (1, 80)))}), "wrong"),
        (SPIN, tileset({2: Tile(frames=((1, 80), (2, 80)))}), "wrong"),
        (BOXED, tileset({1: Tile(shapes=(replace(BOX, origin=(4.8, 7.2)),))}), "pass"),
        (BOXED, tileset({1: Tile(shapes=(replace(BOX, size=(24, 24)),))}), "wrong"),
        (BOXED, tileset({1: Tile(shapes=(replace(BOX, shape="ellipse"),))}), "wrong"),
        (BOXED, tileset({2: Tile(shapes=(BOX,))}), "wrong"),
        (HURTS, tileset({1: Tile(properties={"damage": ("int", "7")})}), "pass"),
        (HURTS, tileset({2: Tile(properties={"damage": ("int", "7")})}), "wrong"),
        (rest_kept, tileset({1: Tile(shapes=(BOX,), frames=((1, 80),))}, margin=1), "pass"),
        (rest_kept, tileset({0: Tile("mud")}), "wrong"),
        (rest_kept, tileset({1: Tile(probability=0.5)}), "wrong"),
        (rest_kept, tileset(tile_size=(34, 34)), "wrong"),
    ],
    ids=range(18),
)
def test_work_on_a_tileset_is_on_the_right_tile(desk, judge, now, expected):
    assert settled(in_tileset("a.tsx", judge), desk.state({"a.tsx": now}), desk.start).status == expected


@pytest.mark.parametrize("seed", range(20))
def test_each_seed_can_be_done_as_its_document_says(seed):
    site, camp, sheet = Crossing(seed), Camp(seed), SpriteSheet(seed)
    assert site.bridge and not (site.walls | site.ruin) & site.water
    assert site.yard[0][0] < site.gate[0] < site.yard[1][0]
    assert sum(y == camp.posts[0][1] for _, y in camp.posts) == 1
    assert min(camp.posts, key=lambda post: post[1]) == camp.posts[0]
    assert not camp.strays.keys() & {*block(*camp.floor), *camp.level.layers[1].cells}
    assert art.sheet(sheet.names, sheet.margin, sheet.spacing).width // art.TILE == art.COLUMNS
    for name in sheet.solids:
        assert art.picture(name).getbbox() == sum(art.extent(name), ())
