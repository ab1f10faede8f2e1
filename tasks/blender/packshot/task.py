"""One shot of a catalogue: the product, the lens, a fill light and the size for print."""

import math

from wgym_desktop.apps_setup.blender import gestures
from wgym_desktop.apps_setup.blender.gestures import Steps, enter, property_at, select
from wgym_desktop.apps_setup.blender.scene import inputs
from wgym_desktop.sdk import (
    ANY,
    Claim,
    Click,
    Facts,
    Fault,
    Free,
    Match,
    Say,
    Stage,
    Workflow,
    near,
    nothing_else_changed,
    press,
    write,
)

from .studio import CAMERA, KEY, PRODUCT, Studio

FILE, SHEET, FILL = "input/packshot.blend", "shot-sheet.txt", "Fill"
AIM_DEGREES, WIDEST = 15, 3

REQUEST = f"""\
Please set up shot {{shot}} of our catalogue in {FILE}, which is open in Blender. Its particulars are in \
input/{SHEET}, which the Documents button on the taskbar shows.

{PRODUCT} must stand on the centre of the top of the shot's plinth. {CAMERA} needs the shot's lens, and \
depth of field at the shot's aperture with {PRODUCT} as its focus object. The set also lacks a fill: a plain \
white area light named {FILL}, at most {WIDEST} m wide, at the same Y and Z as {KEY}, and as far to one side \
of the placed {PRODUCT} in X as {KEY} is to the other. It must point at the base of {PRODUCT}, to within \
{AIM_DEGREES} degrees, and have the power that the shot's lighting ratio calls for. Positions must be right \
to 2 mm.

The rendered image must have exactly the pixels that the printer needs, and the output path must be \
{{path}}. There is no need to render: the farm does that. {CAMERA} and {KEY} turn to follow {PRODUCT} by \
themselves. Change nothing else, leave nothing hidden and no other new object, and save the file in place."""

FREE = [
    *(Free(("Objects", name, "rotation"), f"It follows {PRODUCT}.") for name in (CAMERA, KEY)),
    *(
        Free(("Objects", FILL, *path), "The ticket leaves open its shape, and how it is aimed.")
        for path in (
            ["rotation"],
            ["scale"],
            ["parent"],
            ["constraints"],
            ["light", "size*"],
            ["light", "shape"],
        )
    ),
]

_DEFAULT_SIZE = 0.25
_LIGHT_OR_CAMERA_TAB = Click(x=1206, y=619)
_DEPTH_OF_FIELD = Click(x=1254, y=745)
_LENS_PANEL = Click(x=1270, y=416)
_FOCUS_OBJECT = Click(x=1335, y=581)
_OUTPUT_PATH = Click(x=1320, y=783)


def too_wide(now: Facts) -> Fault | None:
    """A light that is far larger than the set spends its power elsewhere."""
    fill = now.get("Objects", {}).get(FILL, {})
    light, (x, y, _) = fill.get("light", {}), fill.get("scale", (1, 1, 1))
    size = light.get("size", _DEFAULT_SIZE)
    depth = light.get("size y", _DEFAULT_SIZE) if light.get("shape") in ("RECTANGLE", "ELLIPSE") else size
    width = max(abs(size * x), abs(depth * y))
    return Fault(f"at most {WIDEST} m", f"{width:g} m") if width > WIDEST + 0.002 else None


def build(seed: int) -> Workflow:
    studio = Studio(seed)
    shot, key, names = studio.shot, studio.key, [thing.name for thing in studio.things]
    plinth, path = shot.plinth.name, f"/home/user/Desktop/output/{shot.id}"
    x, y, middle = shot.plinth.location
    top, across = (x, y, 2 * middle), round(2 * (x - key.location[0]), 2)
    opposite, power = (key.location[0] + across, *key.location[1:]), key.power / shot.key_to_fill

    def place(height: float) -> Steps:
        finding = f"{shot.id} is on {plinth}. Note its lens, aperture, ratio and size, and the bleed."
        return [
            *gestures.look_up(SHEET, finding),
            Say(f"Click {plinth} in the Outliner, and read its location and dimensions in the sidebar."),
            select(plinth, names),
            Say(f"Its top is {top[2]:g} m up. Click {PRODUCT}, and type its Location in the sidebar."),
            select(PRODUCT, names),
            *enter(gestures.LOCATION, x, y, height),
        ]

    def focus(f_stop: float) -> Steps:
        return [
            Say(f"Click {CAMERA} in the Outliner, open its Data tab in Properties, and set Focal Length."),
            select(CAMERA, names),
            _LIGHT_OR_CAMERA_TAB,
            *enter(property_at(479), shot.lens),
            Say("Tick Depth of Field, and fold the Lens panel to make room."),
            _DEPTH_OF_FIELD,
            _LENS_PANEL,
            Say(f"Choose {PRODUCT} as Focus on Object, and set the F-Stop."),
            *enter(_FOCUS_OBJECT, PRODUCT),
            *enter(property_at(664), f_stop),
        ]

    def copy_key(watts: float) -> Steps:
        """The key light tracks the product, and so does a copy of it."""
        return [
            Say(f"Click {KEY} in the Outliner. Read its X in the sidebar, and its Power in the Data tab."),
            select(KEY, names),
            _LIGHT_OR_CAMERA_TAB,
            Say("Over the viewport, duplicate it along X, by twice its distance in X from the product."),
            gestures.OVER_VIEWPORT,
            press("shift+d"),
            write(f"x{across:g}\n"),
            *gestures.rename(FILL),
            Say(
                f"The key has {key.power:g} W and the ratio is {shot.key_to_fill}:1, so set the copy's Power."
            ),
            *enter(property_at(520), watts),
        ]

    def size(pixels: list[int]) -> Steps:
        return [
            Say(
                "In the Output tab, set Resolution X and Y: trim plus two bleeds, times the pixels per inch."
            ),
            gestures.OUTPUT_TAB,
            *enter(property_at(410), *pixels),
            Say("Type the path in the Output panel below."),
            *enter(_OUTPUT_PATH, path),
        ]

    def is_aimed(direction: list[float]) -> bool:
        reach = sum(part * (end - begin) for part, begin, end in zip(direction, opposite, top, strict=True))
        return reach >= math.dist(opposite, top) * math.cos(math.radians(AIM_DEGREES))

    blur = {"depth of field": True, "focus object": PRODUCT, "f-stop": near(shot.f_stop, 0.01)}
    lens = {"focal length": near(shot.lens, 0.01), "depth of field": blur | {"focus distance": ANY}}
    watts = near(power, 0.01)
    fill = {
        "type": "area light",
        "location": near(opposite, 0.002),
        "direction": Match(f"at the base of {PRODUCT}, to within {AIM_DEGREES}°", is_aimed),
        "light": {"power": Match(watts.expected, watts.test, unfinished=lambda found: found == key.power)},
    }
    stages = [
        Stage(
            "placing",
            f"Stand {PRODUCT} on the centre of the top of the shot's plinth.",
            Claim(FILE, {"Objects": {PRODUCT: {"location": near(top, 0.002)}}}),
            oracle=place(top[2]),
            slip=place(middle),
            answers=[plinth],
        ),
        Stage(
            "lens",
            f"Give {CAMERA} the shot's lens and aperture, with depth of field focused on {PRODUCT}.",
            Claim(FILE, {"Objects": {CAMERA: {"camera": lens}}}),
            oracle=focus(shot.f_stop),
            slip=focus(shot.f_stop * 2),
            answers=[str(shot.lens)],
        ),
        Stage(
            "fill",
            f"Add the area light {FILL} opposite {KEY}, aimed at {PRODUCT}, at the shot's ratio.",
            Claim(FILE, lambda now, _: {"Objects": {FILL: fill | {"width": too_wide(now)}}}),
            oracle=copy_key(power),
            slip=copy_key(key.power * shot.key_to_fill),
            needs=["placing"],
            answers=[f"{power:g}"],
        ),
        Stage(
            "output",
            "Set the rendered image's size for print, bleed included, and its output path.",
            Claim(FILE, {"Scene": {"image size": shot.pixels(), "output path": path}}),
            oracle=size(shot.pixels()),
            slip=size(shot.pixels(bleed=0)),
            answers=[str(side) for side in shot.pixels()],
        ),
    ]
    return Workflow(
        studio.company.ticket(REQUEST.format(shot=shot.id, path=path)),
        stages,
        [nothing_else_changed(stages, FREE)],
        save=gestures.SAVE,
        write_inputs=inputs(FILE, studio.things, SHEET, studio.sheet),
    )
