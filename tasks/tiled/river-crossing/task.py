"""The collision layer must take in an old ruin that the notes do not name, and leave the bridge open."""

from wgym_desktop.apps_setup.tiled import map_gestures as gestures
from wgym_desktop.apps_setup.tiled.crossing import COLLISION, GROUND, PROPS, Crossing
from wgym_desktop.apps_setup.tiled.gestures import SAVE, Steps, look_up
from wgym_desktop.apps_setup.tiled.overworld import LEVEL
from wgym_desktop.checkers.tmx import Cell
from wgym_desktop.checkers.tmx_layers import exported, in_level, masked, painted, tiles_kept
from wgym_desktop.model.oracle import Say
from wgym_desktop.model.task import Guard, Stage, Workflow

REQUEST = """\
Our game's river level needs a way across. In input/level.tmx, which is open in Tiled, paint the road, the \
bridge and the yard, and add the collision layer, as input/level-notes.pdf describes. The Documents button \
on the taskbar shows it.

Leave the rest of the map as it is, and save it in place. Then export the finished map for the \
game, as the JSON map file output/level.json."""

EXPORT = "output/level.json"


def build(seed: int) -> Workflow:
    site = Crossing(seed)
    gid, west, east = site.world.gid, min(site.bridge), max(site.bridge)
    (left, top), (right, bottom) = site.yard
    crossing = [
        painted("road", gid("road"), GROUND, site.road),
        painted("bridge", gid("bridge"), PROPS, site.bridge),
    ]
    yard, collision = painted("wall", gid("wall"), PROPS, site.walls), masked(COLLISION, site.blocked)
    rest = tiles_kept(but={GROUND: [gid("road")], PROPS: [gid("bridge"), gid("wall")]}, adding=COLLISION)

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

    def export(file: str) -> Steps:
        return [Say("Export the map."), *gestures.export(file)]

    return Workflow(
        site.company.ticket(REQUEST),
        [
            Stage(
                "road",
                "Paint the road and its bridge, as input/level-notes.pdf describes.",
                in_level(LEVEL, *crossing),
                oracle=cross(
                    [site.start, (west[0] - 1, west[1])], [(east[0] + 1, east[1]), site.bend, site.gate]
                ),
                slip=cross([site.start, site.bend, site.gate]),
                answers=[str(site.bend)],
            ),
            Stage(
                "yard",
                "Paint the yard's wall, as input/level-notes.pdf describes.",
                in_level(LEVEL, yard),
                oracle=wall(site.gate[0]),
                slip=wall(site.gate[0] + 1),
            ),
            Stage(
                "collision",
                "Add the collision layer, as input/level-notes.pdf describes.",
                in_level(LEVEL, collision),
                oracle=block(under_bridge=False),
                slip=block(under_bridge=True),
                needs=["road", "yard"],
            ),
            Stage(
                "export",
                f"Export the finished map as the JSON map file {EXPORT}.",
                exported(EXPORT, LEVEL, *crossing, yard, collision, rest),
                oracle=export(EXPORT),
                slip=export(EXPORT.removesuffix("on")),
                needs=["collision"],
            ),
        ],
        [Guard("map", "Leave the rest of the map as it is.", in_level(LEVEL, rest))],
        save=SAVE,
        write_inputs=site.write,
    )
