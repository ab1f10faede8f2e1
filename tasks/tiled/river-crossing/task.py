"""The collision layer must take in an old ruin that the notes do not name, and leave the bridge open."""

from collections.abc import Iterable

from wgym_desktop.apps_setup.tiled import map_gestures as gestures
from wgym_desktop.apps_setup.tiled.gestures import SAVE, Steps, look_up
from wgym_desktop.apps_setup.tiled.overworld import LEVEL, Cell
from wgym_desktop.sdk import Claim, Free, Match, Say, Stage, Workflow, nothing_else_changed, only

from . import export
from .crossing import COLLISION, GROUND, PROPS, Crossing

REQUEST = """\
Our game's river level needs a way across. In input/level.tmx, which is open in Tiled, paint the road, the \
bridge and the yard, and add the collision layer, as input/level-notes.pdf describes. The Documents button \
on the taskbar shows it.

Leave the rest of the map as it is, and save it in place. Then export the finished map for the \
game, as the JSON map file output/level.json."""

FREE = [
    *export.FREE,
    *(Free(("Layers", COLLISION, key), "The layer is hidden.") for key in ("opacity", "tintcolor")),
    Free(("Layers", COLLISION, "Cells"), "Any tile blocks a cell, and the stage says which cells have one."),
]


def on(cells: Iterable[Cell], goal: Match | None) -> dict[str, Match | None]:
    return {f"{x}, {y}": goal for x, y in sorted(cells)}


def tile(name: str) -> Match:
    """However it is flipped."""
    return Match(f'"{name}"', lambda found: found.partition(",")[0] == name)


def build(seed: int) -> Workflow:
    site = Crossing(seed)
    gid, west, east = site.world.gid, min(site.bridge), max(site.bridge)
    (left, top), (right, bottom) = site.yard
    crossing = {
        GROUND: {"Cells": on(site.road, tile("road")) | on(site.bridge, tile("water"))},
        PROPS: {"Cells": on(site.bridge, tile("bridge"))},
    }
    yard = {"Cells": on(site.walls, tile("wall")) | on([site.gate], None)}
    collision = {"type": "tilelayer", "hidden": True, "Cells": only(on(site.blocked, Match("a tile", bool)))}

    def cross(*roads: list[Cell]) -> Steps:
        return [
            *look_up(site.memo, f"The road turns south at {site.bend}, and ends at {site.gate}."),
            Say("Paint the road on each bank, and the bridge between them."),
            *gestures.paint(GROUND, gid("road"), *roads),
            *gestures.paint(PROPS, gid("bridge"), [west, east]),
        ]

    def wall(gap: int) -> Steps:
        way = [(gap + 1, top), (right, top), (right, bottom), (left, bottom), (left, top), (gap - 1, top)]
        return [
            Say("Paint the wall, from one side of the gap round to the other."),
            *gestures.paint(PROPS, gid("wall"), way),
        ]

    def block(*, under_bridge: bool) -> Steps:
        return [
            Say("Select all the water, add every wall, and take away the bridge."),
            gestures.choose_layer(GROUND),
            gestures.SELECT_SAME_TILE,
            gestures.click(max(site.water)),
            gestures.choose_layer(PROPS),
            gestures.click(min(site.ruin), "shift"),
            *[gestures.click(west, "ctrl")] * (not under_bridge),
            Say("Fill the selection on a new layer, and hide that."),
            *gestures.new_layer("tile", COLLISION),
            *gestures.fill_selection(gid("blocked"), min(site.ruin)),
            gestures.HIDE_TOP_LAYER,
        ]

    def export_as(file: str) -> Steps:
        return [Say("Export the map."), *gestures.export(file)]

    stages = [
        Stage(
            "road",
            "Paint the road and its bridge, as input/level-notes.pdf describes.",
            Claim(LEVEL, {"Layers": crossing}),
            oracle=cross(
                [site.start, (west[0] - 1, west[1])], [(east[0] + 1, east[1]), site.bend, site.gate]
            ),
            slip=cross([site.start, site.bend, site.gate]),
            answers=[str(site.bend)],
        ),
        Stage(
            "yard",
            "Paint the yard's wall, as input/level-notes.pdf describes.",
            Claim(LEVEL, {"Layers": {PROPS: yard}}),
            oracle=wall(site.gate[0]),
            slip=wall(site.gate[0] + 1),
        ),
        Stage(
            "collision",
            "Add the collision layer, as input/level-notes.pdf describes.",
            Claim(LEVEL, {"Layers": {COLLISION: collision}}),
            oracle=block(under_bridge=False),
            slip=block(under_bridge=True),
            needs=["road", "yard"],
        ),
        Stage(
            "export",
            f"Export the finished map as the JSON map file {export.FILE}.",
            export.CHECK,
            oracle=export_as(export.FILE),
            slip=export_as(export.FILE.removesuffix("on")),
            needs=["collision"],
        ),
    ]
    guards = [nothing_else_changed(stages, FREE)]
    return Workflow(site.company.ticket(REQUEST), stages, guards, save=SAVE, write_inputs=site.write)
