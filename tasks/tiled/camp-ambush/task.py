"""The patrol's points have an order, and one chest stands against the wall, but outside it."""

from wgym_desktop.apps_setup.reporting import reported_number
from wgym_desktop.apps_setup.tiled import map_gestures as gestures
from wgym_desktop.apps_setup.tiled.camp import ACTORS, AMBUSH, HERO_AT, PATROL, Camp
from wgym_desktop.apps_setup.tiled.gestures import SAVE, Steps, add_property, look_up
from wgym_desktop.apps_setup.tiled.overworld import LEVEL, corner, middle
from wgym_desktop.checkers.tmx import Cell
from wgym_desktop.checkers.tmx_layers import in_level, tiles_kept
from wgym_desktop.checkers.tmx_objects import moved, objects_kept
from wgym_desktop.model.oracle import Say
from wgym_desktop.model.task import Guard, Stage, Workflow

REQUEST = """\
The bandits' camp in our game is painted, but nothing happens there yet. In input/level.tmx, which is open \
in Tiled, set it up as input/encounter.pdf describes: add the ambush and the patrol, give them their custom \
properties, and move the hero to the start. The Documents button on the taskbar shows that file. Every \
position must be right to within 6 map pixels.

Add nothing else, leave the tiles and the chests as they are, and save the map in place. In your \
final answer, give the total gold in the chests inside the camp's walls."""

WITHIN = 6


def build(seed: int) -> Workflow:
    camp = Camp(seed)
    (left, top), (right, bottom) = camp.floor
    floor = [corner((left, top)), corner((right + 1, bottom + 1))]
    (x, y), gold = camp.stand, sum(camp.chests.values())
    tuned = AMBUSH.has({"waves": camp.waves, "music": camp.music}), PATROL.has({"speed": camp.speed})
    pick_up: Steps = [gestures.choose_layer(ACTORS), gestures.SELECT_OBJECTS]

    def cover(rim: int) -> Steps:
        return [
            *look_up(camp.memo, "The ambush covers the camp's floor, and the patrol follows the barrels."),
            Say("On a new object layer, drag a rectangle over the floor, and name it."),
            *gestures.new_layer("object", AMBUSH.layer),
            gestures.RECTANGLE,
            gestures.drag(corner((left - rim, top - rim)), corner((right + 1 + rim, bottom + 1 + rim))),
            *gestures.label(AMBUSH.name, AMBUSH.kind),
        ]

    def walk(posts: list[Cell]) -> Steps:
        return [
            Say("Draw a polygon through the barrels, clockwise from the northernmost, and name it."),
            *gestures.draw_polygon(posts),
            *gestures.label(PATROL.name, PATROL.kind),
        ]

    def tune(waves: int | str) -> Steps:
        return [
            Say("Add each custom property, with its type."),
            gestures.SELECT_OBJECTS,
            gestures.click(camp.gateway),
            *add_property("speed", camp.speed),
            gestures.click(camp.crates[0]),
            *add_property("waves", waves),
            *add_property("music", camp.music),
        ]

    def stand(cell: Cell) -> Steps:
        return [
            Say("Drag the hero onto the road, below the signpost."),
            *pick_up,
            gestures.move_object(HERO_AT, cell),
        ]

    kept = in_level(LEVEL, tiles_kept(), objects_kept(moving=["hero"], adding=[AMBUSH.shape, PATROL.shape]))
    return Workflow(
        camp.company.ticket(REQUEST),
        [
            Stage(
                "ambush",
                "Add the ambush that input/encounter.pdf describes, on its layer, to within 6 map pixels.",
                in_level(LEVEL, AMBUSH.drawn(floor, WITHIN)),
                oracle=cover(0),
                slip=cover(1),
            ),
            Stage(
                "patrol",
                "Add the patrol that input/encounter.pdf describes, to within 6 map pixels.",
                in_level(LEVEL, PATROL.drawn([middle(post) for post in camp.posts], WITHIN)),
                oracle=walk(camp.posts),
                slip=walk([camp.posts[0], *camp.posts[:0:-1]]),
                needs=["ambush"],
            ),
            Stage(
                "properties",
                "Give the ambush and the patrol the custom properties in input/encounter.pdf.",
                in_level(LEVEL, *tuned),
                oracle=tune(camp.waves),
                slip=tune(str(camp.waves)),
                needs=["patrol"],
                answers=[camp.music],
            ),
            Stage(
                "start",
                "Move the hero to the start that input/encounter.pdf describes, to within 6 map pixels.",
                in_level(LEVEL, moved("hero", corner((x, y + 1)), WITHIN)),
                oracle=stand(camp.stand),
                slip=stand((x, y + 1)),
            ),
            reported_number(
                "gold",
                "In your final answer, give the total gold in the chests inside the camp's walls.",
                gold,
                unit="gold",
                decimals=0,
                within=0,
                mistaken=gold + sum(camp.strays.values()),
                find_out=[
                    Say("Select each chest inside the walls, and read its gold."),
                    *pick_up,
                    *map(gestures.click, sorted(camp.chests)),
                ],
            ),
        ],
        [Guard("map", "Add nothing else, and leave the tiles and the chests as they are.", kept)],
        save=SAVE,
        write_inputs=camp.write,
    )
