"""The patrol's points have an order, and one chest stands against the wall, but outside it."""

from wgym_desktop.apps_setup.tiled import map_gestures as gestures
from wgym_desktop.apps_setup.tiled.gestures import SAVE, Steps, add_property, look_up
from wgym_desktop.apps_setup.tiled.goals import custom_properties
from wgym_desktop.apps_setup.tiled.overworld import LEVEL, Cell, corner, middle
from wgym_desktop.sdk import Claim, New, Say, Stage, Workflow, near, nothing_else_changed, reported_number

from .camp import ACTORS, GAMEPLAY, HERO_AT, Camp

REQUEST = """\
The bandits' camp in our game is painted, but nothing happens there yet. In input/level.tmx, which is open \
in Tiled, set it up as input/encounter.pdf describes: add the ambush and the patrol, give them their custom \
properties, and move the hero to the start. The Documents button on the taskbar shows that file. Every \
position must be right to within 6 map pixels.

Add no other objects or properties, leave the rest of the map as it is, and save it in place. In your \
final answer, give the total gold in the chests inside the camp's walls."""

WITHIN = 6
AMBUSH = New("the ambush", lambda thing: thing["shape"] == "rectangle")
PATROL = New("the patrol", lambda thing: thing["shape"] == "polygon")


def build(seed: int) -> Workflow:
    camp = Camp(seed)
    (left, top), (right, bottom) = camp.floor
    floor = [corner((left, top)), corner((right + 1, bottom + 1))]
    (x, y), gold = camp.stand, sum(camp.chests.values())
    ambush = {"name": "ambush", "class": "trigger", "shape": "rectangle", "points": near(floor, WITHIN)}
    route = near([middle(post) for post in camp.posts], WITHIN)
    patrol = {"name": "sentry", "class": "route", "shape": "polygon", "points": route}
    layer = {GAMEPLAY: {"type": "objectgroup", "hidden": False}}
    tuned = {
        AMBUSH: custom_properties({"waves": camp.waves, "music": camp.music}),
        PATROL: custom_properties({"speed": camp.speed}),
    }
    hero = {"points": near([corner((x, y)), corner((x + 1, y + 1))], WITHIN)}
    pick_up: Steps = [gestures.choose_layer(ACTORS), gestures.SELECT_OBJECTS]

    def cover(rim: int) -> Steps:
        return [
            *look_up(camp.memo, "The ambush covers the camp's floor, and the patrol follows the barrels."),
            Say("On a new object layer, drag a rectangle over the floor, and name it."),
            *gestures.new_layer("object", GAMEPLAY),
            gestures.RECTANGLE,
            gestures.drag(corner((left - rim, top - rim)), corner((right + 1 + rim, bottom + 1 + rim))),
            *gestures.label("ambush", "trigger"),
        ]

    def walk(posts: list[Cell]) -> Steps:
        return [
            Say("Draw a polygon through the barrels, clockwise from the northernmost, and name it."),
            *gestures.draw_polygon(posts),
            *gestures.label("sentry", "route"),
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

    stages = [
        Stage(
            "ambush",
            "Add the ambush that input/encounter.pdf describes, on its layer, to within 6 map pixels.",
            Claim(LEVEL, {"Layers": layer, "Objects": {AMBUSH: ambush | {"layer": GAMEPLAY}}}),
            oracle=cover(0),
            slip=cover(1),
        ),
        Stage(
            "patrol",
            "Add the patrol that input/encounter.pdf describes, to within 6 map pixels.",
            Claim(LEVEL, {"Objects": {PATROL: patrol | {"layer": GAMEPLAY}}}),
            oracle=walk(camp.posts),
            slip=walk([camp.posts[0], *camp.posts[:0:-1]]),
            needs=["ambush"],
        ),
        Stage(
            "properties",
            "Give the ambush and the patrol the custom properties in input/encounter.pdf.",
            Claim(LEVEL, {"Objects": tuned}),
            oracle=tune(camp.waves),
            slip=tune(str(camp.waves)),
            needs=["patrol"],
            answers=[camp.music],
        ),
        Stage(
            "start",
            "Move the hero to the start that input/encounter.pdf describes, to within 6 map pixels.",
            Claim(LEVEL, {"Objects": {"hero": hero}}),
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
    ]
    guards = [nothing_else_changed(stages)]
    return Workflow(camp.company.ticket(REQUEST), stages, guards, save=SAVE, write_inputs=camp.write)
