"""Until the sheet is sliced anew, its sprites are out of place in their tiles, and cannot be boxed."""

from wgym_desktop.apps_setup.tiled.art import COIN, extent
from wgym_desktop.apps_setup.tiled.gestures import SAVE, Steps, add_property, look_up
from wgym_desktop.apps_setup.tiled.goals import custom_properties
from wgym_desktop.sdk import (
    ANY,
    Claim,
    Goal,
    Match,
    New,
    Point,
    Say,
    Stage,
    Workflow,
    near,
    nothing_else_changed,
    only,
    shown,
)

from . import gestures
from .sprite_sheet import SPIN, TILESET, SpriteSheet

REQUEST = """\
Our artist has packed the game's sprite sheet again, and its tiles no longer line up. In input/props.tsx, \
which is open in Tiled, correct the margin and the spacing, animate the coin, draw the collision rectangles \
and mark the hazards, as input/art-handover.pdf describes. The Documents button on the taskbar shows it. \
Each edge of a rectangle must be right to within 1.5 tile pixels.

Leave the rest of the tileset as it is, and save it in place."""

WITHIN = 1.5


def sequence(goal: list[str] | list[int]) -> Match:
    """Its first members alone are a part of the work."""
    return Match(shown(goal), lambda found: found == goal, lambda found: found == goal[: len(found)])


def boxed(name: str) -> Goal:
    rectangle = {"shape": "rectangle", "points": near(extent(name), WITHIN), "name": ANY, "class": ANY}
    return {"Collision": only({New("a rectangle", bool): rectangle})}


def build(seed: int) -> Workflow:
    sheet = SpriteSheet(seed)
    coin, frames = sheet.number(COIN[0]), [sheet.number(name) for name in SPIN]
    boxes = {sheet.number(name): extent(name) for name in sheet.solids}
    damage = {sheet.number(name): amount for name, amount in sheet.damage.items()}
    animation = {"frames": sequence(list(SPIN)), "durations": sequence([sheet.milliseconds] * len(SPIN))}
    hazards = {name: custom_properties({"damage": amount}) for name, amount in sheet.damage.items()}

    def cut(margin: int, spacing: int) -> Steps:
        return [
            *look_up(sheet.memo, f"The margin is {sheet.margin} px, and the spacing {sheet.spacing} px."),
            Say("Edit the tileset's image parameters."),
            *gestures.set_padding(margin, spacing),
        ]

    def spin(tiles: list[int]) -> Steps:
        return [
            Say("Set the duration, and add the coin's frames in order."),
            *gestures.animate(coin, tiles, sheet.milliseconds),
        ]

    def box(corners: dict[int, tuple[Point, Point]]) -> Steps:
        return [
            Say("In the collision editor, drag a rectangle round each sprite."),
            *gestures.draw_collisions(corners),
        ]

    def mark(amounts: dict[int, int | str]) -> Steps:
        steps: Steps = [Say("Add damage to each hazard, as an int.")]
        for number, amount in amounts.items():
            steps += [gestures.select_tile(number), *add_property("damage", amount)]
        return steps

    stages = [
        Stage(
            "slicing",
            "Set the tileset's margin and spacing to those in input/art-handover.pdf.",
            Claim(TILESET, {"margin": sheet.margin, "spacing": sheet.spacing}),
            oracle=cut(sheet.margin, sheet.spacing),
            slip=cut(sheet.spacing, sheet.margin),
        ),
        Stage(
            "coin",
            "Animate the coin, as input/art-handover.pdf describes.",
            Claim(TILESET, {"Tiles": {COIN[0]: animation}}),
            oracle=spin(frames),
            slip=spin([*frames[:4], *frames[:3:-1]]),
            answers=[str(sheet.milliseconds)],
        ),
        Stage(
            "hazards",
            "Mark the hazards, as input/art-handover.pdf describes.",
            Claim(TILESET, {"Tiles": hazards}),
            oracle=mark({**damage}),
            slip=mark({number: str(amount) for number, amount in damage.items()}),
            answers=[str(amount) for amount in damage.values()],
        ),
        Stage(
            "collision",
            "Draw the collision rectangles in input/art-handover.pdf, to within 1.5 tile pixels.",
            Claim(TILESET, {"Tiles": {name: boxed(name) for name in sheet.solids}}),
            oracle=box({**boxes}),
            slip=box(dict.fromkeys(boxes, ((0, 0), (32, 32)))),
            needs=["slicing"],
        ),
    ]
    guards = [nothing_else_changed(stages)]
    return Workflow(sheet.company.ticket(REQUEST), stages, guards, save=SAVE, write_inputs=sheet.write)
