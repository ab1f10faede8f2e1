"""A seamless loop of a turning product, cut between cameras. One shot on the list has been dropped."""

from wgym_desktop.apps_setup.blender import gestures
from wgym_desktop.apps_setup.blender.gestures import Steps, enter, property_at, select
from wgym_desktop.apps_setup.blender.scene import inputs
from wgym_desktop.sdk import (
    ANY,
    Claim,
    Click,
    Free,
    Move,
    Say,
    Stage,
    Workflow,
    near,
    nothing_else_changed,
    only,
    press,
    reported_number,
)

from .film import PLATTER, PRODUCT, Film
from .turn import TURN_DEGREES, one_turn

FILE, SHEET, PIVOT = "input/turntable.blend", "shot-list.txt", "Turntable"
RIDERS = [PLATTER, PRODUCT]

REQUEST = f"""\
We need the speaker loop animated for the {{outlet}}, in {FILE}, which is open in Blender. The shot list is \
input/{SHEET}, which the Documents button on the taskbar shows.

The scene must run at that outlet's frame rate, and its frame range must hold exactly the approved shots, \
back to back in the listed order from frame 1. Each of them must cut to its camera through a timeline \
marker that is bound to that camera, on the shot's first frame.

An empty named {PIVOT}, on the vertical axis of {PLATTER} to within 2 mm, must be the direct parent of \
{PLATTER} and of {PRODUCT}, and on frame 1 both must be exactly where and as they are now. {PIVOT} carries \
them through one full turn, anticlockwise as seen from above and at a constant speed. So that the loop \
does not stutter, the turn starts on frame 1 and is complete on the frame after the last.

There is no need to render. Change nothing else, leave nothing hidden and no other new object, and save the \
file in place. For the compositor, report how many degrees {PIVOT} has turned by the first frame of the last \
approved shot, to one decimal place."""

FREE = [
    Free(("Scene", "camera"), "The cuts choose it."),
    *(
        Free(("Objects", PIVOT, *path), "An empty does not render, and the motion of its riders is judged.")
        for path in (["rotation"], ["scale"], ["disable in renders"], ["animation data", "*rotation_*"])
    ),
    Free(("Objects", PIVOT, "animation data", "tracks"), "The turn may be kept in a strip."),
]

_RATE_IN_MENU = {25: 627, 30: 667, 50: 687, 60: 727}
_ROTATION_Z = Click(x=1015, y=283)
_CURRENT_FRAME = Click(x=942, y=799)
_OVER_TIMELINE = Move(x=600, y=834)


def go_to(frame: int) -> Steps:
    return [
        Say(f"Set the current frame, in the Timeline's header, to {frame}."),
        *enter(_CURRENT_FRAME, frame),
    ]


def build(seed: int) -> Workflow:
    film = Film(seed)
    (x, y), (last_cut, last_camera) = film.axis, film.cuts[-1]
    names = [thing.name for thing in film.things]
    rigged = [name for name in names if name not in RIDERS]
    angle = 360 * (last_cut - 1) / film.frames

    def time(last: int) -> Steps:
        finding = f"The {film.outlet} runs at {film.fps} fps. Note the approved shots' cameras and lengths."
        return [
            *gestures.look_up(SHEET, finding),
            Say(f"In the Output tab of Properties, choose {film.fps} as the Frame Rate."),
            gestures.OUTPUT_TAB,
            property_at(565),
            property_at(_RATE_IN_MENU[film.fps]),
            Say("Under Frame Range, set End to the approved shots' seconds times the frame rate."),
            *enter(property_at(647), last),
        ]

    def rig(x: float) -> Steps:
        return [
            Say(f"Click {PLATTER} in the Outliner, and read its location in the sidebar."),
            select(PLATTER, names),
            *gestures.add("Plain Axes"),
            Say("Type the same X and Y as the empty's Location."),
            *enter(gestures.LOCATION, x, y),
            *gestures.rename(PIVOT),
            Say(f"In the Outliner, click {PLATTER}, and Ctrl-click {PRODUCT} and last {PIVOT}."),
            *(select(name, [*names, PIVOT], extend=name != PLATTER) for name in (*RIDERS, PIVOT)),
            Say("Over the viewport, set the parent to Object."),
            gestures.OVER_VIEWPORT,
            press("ctrl+p"),
            press("enter"),
        ]

    def turn(closing_frame: int) -> Steps:
        return [
            Say(f"Click {PIVOT} in the Outliner. On frame 1, point at Rotation in the sidebar and key it."),
            select(PIVOT, rigged),
            Move(x=_ROTATION_Z.x, y=_ROTATION_Z.y),
            press("i"),
            *go_to(closing_frame),
            Say("That is the frame after the last. Set Rotation Z to a full turn, and key it."),
            *enter(_ROTATION_Z, 360),
            press("i"),
            Say("Over the Timeline, select all the keys and make their interpolation Linear."),
            _OVER_TIMELINE,
            *map(press, "atl"),
        ]

    def cut(last: int) -> Steps:
        steps: Steps = []
        for frame, camera in [*film.cuts[:-1], (last, last_camera)]:
            say = Say(f"Click {camera} in the Outliner and, over the Timeline, bind it to a marker.")
            steps += [*go_to(frame), say, select(camera, rigged), _OVER_TIMELINE, press("ctrl+b")]
        return steps

    pivot = {"type": "empty", "location": [near(x, 0.002), near(y, 0.002), ANY]}
    stages = [
        Stage(
            "timing",
            "Set the scene's frame rate for the outlet, and its frame range to fit the approved shots.",
            Claim(FILE, {"Scene": {"frame rate": near(film.fps, 0.002), "end frame": film.frames}}),
            oracle=time(film.frames),
            slip=time(film.frames + 1),
            answers=[str(film.frames)],
        ),
        Stage(
            "rig",
            f"Add the empty {PIVOT} on the axis of {PLATTER},"
            f" and make it the parent of {PLATTER} and {PRODUCT}.",
            Claim(FILE, {"Objects": {PIVOT: pivot, **{name: {"parent": PIVOT} for name in RIDERS}}}),
            oracle=rig(x),
            slip=rig(-x),
        ),
        Stage(
            "turn",
            f"Animate {PIVOT} through one even turn that loops seamlessly.",
            Claim(FILE, {"Objects": {name: {"motion": one_turn(film.axis, film.frames)} for name in RIDERS}}),
            oracle=turn(film.frames + 1),
            slip=turn(film.frames),
            needs=["timing", "rig"],
        ),
        Stage(
            "cuts",
            "Bind each approved shot's camera to a marker on that shot's first frame.",
            Claim(FILE, {"Cuts": only({f"frame {frame}": [camera] for frame, camera in film.cuts})}),
            oracle=cut(last_cut),
            slip=cut(last_cut - 1),
            needs=["timing"],
            answers=[str(last_cut)],
        ),
        reported_number(
            "angle",
            f"Report how many degrees {PIVOT} has turned by the first frame of the last approved shot.",
            angle,
            unit="degrees",
            decimals=1,
            within=TURN_DEGREES,
            mistaken=angle + 1,
            find_out=[
                *go_to(last_cut),
                Say(
                    f"Click {PIVOT} in the Outliner, and Rotation Z in the sidebar to see all of its digits."
                ),
                select(PIVOT, rigged),
                _ROTATION_Z,
                press("escape"),
            ],
            needs=["turn"],
        ),
    ]
    return Workflow(
        film.company.ticket(REQUEST.format(outlet=film.outlet)),
        stages,
        [nothing_else_changed(stages, FREE)],
        save=gestures.SAVE,
        write_inputs=inputs(FILE, film.things, SHEET, film.sheet),
    )
