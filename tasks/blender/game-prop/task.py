"""An outside modeller's mesh, lying down and at the wrong size, made ready for a game engine."""

from wgym_desktop.apps_setup.blender import gestures
from wgym_desktop.apps_setup.blender.gestures import Steps, enter, property_at, select
from wgym_desktop.apps_setup.blender.scene import inputs
from wgym_desktop.sdk import (
    Claim,
    Click,
    Expect,
    Free,
    Say,
    Stage,
    Workflow,
    nothing_else_changed,
    press,
    write,
)

from . import goals
from .delivery import Delivery

FILE, SHEET = "input/prop.blend", "spec-sheet.txt"

REQUEST = f"""\
Asset {{asset}} has come back from an outside modeller as the object {{imported}} in {FILE}, which is open \
in Blender. Please make it ready for the game engine, to input/{SHEET}, which the Documents button on the \
taskbar shows.

It came lying down, with its top towards +Y, and at the wrong size. It must carry its object name from the \
sheet and stand upright, scaled uniformly to its height to within 2 mm, with the centre of its base on the \
world origin. It needs its tier's bevel, as a Bevel modifier that stays unapplied and otherwise at its \
defaults, and its one material from the sheet, under that name, as a plain Principled BSDF. Do not add or \
remove any of its vertices or faces.

The engine also needs a collider: a plain six-sided box, square to the world's axes, that matches the \
prop's bounds to within 1 cm, and is named UCX_ followed by the prop's object name. Both objects must end \
with no parent, location and rotation 0, scale 1, and their faces pointing outwards.

Deliver those two objects, as you finally save them, and nothing else as binary glTF, Y up, with the bevel \
and the prop's normals in the exported geometry, in /home/user/Desktop/{{export}}. Change nothing else about \
the prop or the scene, leave no other new object, and nothing hidden but perhaps the collider. Save the \
Blender file in place."""

UNLIT = Free(("Objects", "UCX_*", "normals"), "A collider is never drawn.", file="*.glb")
FREE = [
    Free(("Objects", "*", "materials", "M_*", name), "With nodes, it is only for the viewport.")
    for name in ("diffuse color", "metallic", "roughness")
]

_LOCATION_Z = Click(x=1015, y=201)
_DIMENSIONS = Click(x=1040, y=430)
_MODIFIERS_TAB = Click(x=1206, y=563)
_MATERIAL_TAB = Click(x=1206, y=703)
_MATERIAL_NAME = Click(x=1295, y=468)
_HEX_COLOUR = Click(x=1305, y=565)
_APPLY: Steps = [
    Say("Over the viewport, choose All Transforms from the Apply menu."),
    *map(press, ("ctrl+a", "a")),
]

_FOLDER = Click(x=830, y=185)
_FILE_NAME = Click(x=700, y=743)
_EXPORT = Click(x=1178, y=743)
# Lowest first, as a panel that unfolds moves those below it.
_APPLY_MODIFIERS = [Click(x=1052, y=372), Click(x=1054, y=425), Click(x=1150, y=452)]
_SELECTED_ONLY = [Click(x=1060, y=324), Click(x=1150, y=353)]


def transform(key: str, amount: float, axis: str = "") -> Steps:
    """G moves, R rotates and S scales."""
    return [press(key), write(f"{axis}{amount:g}\n")]


def build(seed: int) -> Workflow:
    delivery = Delivery(seed)
    prop, length, surface = delivery.prop, delivery.length, delivery.prop.surface
    others, export = ["Figure", "Floor"], f"output/{prop.id}.glb"

    def pose(height: float) -> Steps:
        finding = f"{prop.id} is {prop.name}. Note its height, the {prop.tier.name} bevel and {surface.name}."
        return [
            *gestures.look_up(SHEET, finding),
            Say(
                f"Click {prop.imported_as} in the Outliner. The sidebar shows it {length:g} m long, along Y."
            ),
            select(prop.imported_as, others),
            Say("Over the viewport, clear its location, and stand it up with a quarter turn about X."),
            gestures.OVER_VIEWPORT,
            press("alt+g"),
            *transform("r", 90, "x"),
            Say("Scale it by the height on the sheet over that length, and lift it by half of that height."),
            *transform("s", height / length),
            *transform("g", height / 2, "z"),
            *_APPLY,
            *gestures.rename(prop.name),
        ]

    def bevel(mm: int) -> Steps:
        return [
            Say("Click the prop in the Outliner. In the Modifiers tab, click Add Modifier and search."),
            select(prop.name, others),
            _MODIFIERS_TAB,
            property_at(383),
            write("Bevel\n"),
            Say("Set Amount, in metres, and Segments."),
            *enter(property_at(493), mm / 1000, prop.tier.segments),
        ]

    def shade(roughness: float) -> Steps:
        return [
            Say("Click the prop in the Outliner. In the Material tab, click New and name the material."),
            select(prop.name, others),
            _MATERIAL_TAB,
            property_at(468),
            *enter(_MATERIAL_NAME, surface.name),
            Say("Set Metallic and Roughness."),
            *enter(property_at(619), surface.metallic, roughness),
            Say("Click Base Color, type the code in the picker's Hex field, and move well away to close it."),
            property_at(594),
            *enter(_HEX_COLOUR, surface.colour),
            gestures.OVER_VIEWPORT,
        ]

    def box(width: float) -> Steps:
        return [
            Say("Click the prop in the Outliner, and read its dimensions in the sidebar."),
            select(prop.name, others),
            *gestures.add("Mesh Cube"),
            Say("In the sidebar, give the cube those Dimensions, and half of its height as Location Z."),
            *enter(_DIMENSIONS, width, width, prop.height),
            *enter(_LOCATION_Z, prop.height / 2),
            gestures.OVER_VIEWPORT,
            *_APPLY,
            *gestures.rename(prop.collider),
        ]

    def deliver(*options: Click) -> Steps:
        return [
            Say("In the Outliner, click the prop and Ctrl-click its collider."),
            select(prop.name, others),
            select(prop.collider, [*others, prop.name], extend=True),
            Say("Search the menus for the glTF export."),
            press("f3"),
            write("Export glTF\n"),
            Expect("Blender File View"),
            Say("Type the folder at the top and the file's name at the bottom."),
            *enter(_FOLDER, "/home/user/Desktop/output/"),
            *enter(_FILE_NAME, f"{prop.id}.glb"),
            Say("Under Data and then Mesh, tick Apply Modifiers. Under Include, tick Selected Objects."),
            *options,
            Say("Click Export glTF 2.0."),
            _EXPORT,
            gestures.MAIN_WINDOW,
        ]

    stages = [
        Stage(
            "pose",
            "Name the prop, and stand it at its proper height on the world origin,"
            " with its transforms applied.",
            Claim(FILE, lambda now, start: goals.posed(prop, now, start)),
            oracle=pose(prop.height),
            slip=pose(prop.height + 0.1),
            answers=[prop.name],
        ),
        Stage(
            "bevel",
            "Give the prop the Bevel modifier of its tier.",
            Claim(FILE, lambda now, _: goals.bevelled(prop, now)),
            oracle=bevel(prop.tier.bevel_mm),
            slip=bevel(prop.tier.bevel_mm * 2),
            needs=["pose"],
        ),
        Stage(
            "material",
            "Create the prop's material as the spec sheet defines it.",
            Claim(FILE, lambda now, _: goals.surfaced(prop, now)),
            oracle=shade(surface.roughness),
            slip=shade(1 - surface.roughness),
            answers=[surface.colour],
        ),
        Stage(
            "collider",
            "Add the collision box that just encloses the prop, with its transforms applied.",
            Claim(FILE, goals.boxed(prop)),
            oracle=box(round(2 * prop.radius, 3)),
            slip=box(round(prop.radius, 3)),
            needs=["pose"],
        ),
        Stage(
            "export",
            f"Export the bevelled prop and its collider, and nothing else, to {export}.",
            Claim(export, lambda now, _, source: goals.exported(prop, source), [FILE], misnamed="*.gl*"),
            oracle=deliver(*_APPLY_MODIFIERS, *_SELECTED_ONLY),
            slip=deliver(*_SELECTED_ONLY),
            needs=["bevel", "material", "collider"],
        ),
    ]
    return Workflow(
        delivery.company.ticket(REQUEST.format(asset=prop.id, imported=prop.imported_as, export=export)),
        stages,
        [nothing_else_changed(stages, [*FREE, UNLIT])],
        save=gestures.SAVE,
        write_inputs=inputs(FILE, delivery.things, SHEET, delivery.sheet),
    )
