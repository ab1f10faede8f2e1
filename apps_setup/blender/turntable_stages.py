"""Stages of animating a product. `among` names the objects at the top of the Outliner's tree."""

from collections.abc import Sequence

from wgym_desktop.apps_setup.blender import gestures
from wgym_desktop.apps_setup.blender.gestures import enter, go_to_frame, property_at, select
from wgym_desktop.apps_setup.reporting import reported_number
from wgym_desktop.checkers.blend import scene_has
from wgym_desktop.checkers.blend_staging import TURN_DEGREES, cameras_cut, pivot_rigged, turns_once
from wgym_desktop.model.actions import Move
from wgym_desktop.model.oracle import Oracle, OracleStep, Say, press
from wgym_desktop.model.task import Stage

_RATE_IN_MENU = {25: 627, 30: 667, 50: 687, 60: 727}


def timing(file: str, fps: int, frames: int, *, briefing: Oracle) -> Stage:
    def play(last: int) -> Oracle:
        return [
            *briefing,
            Say(f"In the Output tab of Properties, choose {fps} as the Frame Rate."),
            gestures.OUTPUT_TAB,
            property_at(565),
            property_at(_RATE_IN_MENU[fps]),
            Say("Under Frame Range, set End to the approved shots' seconds times the frame rate."),
            *enter(property_at(647), last),
        ]

    return Stage(
        "timing",
        "Set the scene's frame rate for the outlet, and its frame range to fit the approved shots.",
        scene_has(file, {"frame rate": fps, "last frame": frames}),
        oracle=play(frames),
        slip=play(frames + 1),
        answers=[str(frames)],
    )


def rig(
    file: str, pivot: str, axis: tuple[float, float], riders: Sequence[str], among: Sequence[str]
) -> Stage:
    """The axis is that of the first rider."""
    first, *others = riders
    x, y = axis
    names = [*among, pivot]

    def play(x: float) -> Oracle:
        return [
            Say(f"Click {first} in the Outliner, and read its location in the sidebar."),
            select(first, among),
            *gestures.add("Plain Axes"),
            Say("Type the same X and Y as the empty's Location."),
            *enter(gestures.LOCATION, x, y),
            *gestures.rename(pivot),
            Say(f"In the Outliner, click {first}, and Ctrl-click {' and last '.join([*others, pivot])}."),
            select(first, names),
            *(select(name, names, extend=True) for name in (*others, pivot)),
            Say("Over the viewport, set the parent to Object."),
            gestures.OVER_VIEWPORT,
            press("ctrl+p"),
            press("enter"),
        ]

    return Stage(
        "rig",
        f"Add the empty {pivot} on the axis of {first}, and make it the parent of {' and '.join(riders)}.",
        pivot_rigged(file, pivot, axis, riders),
        oracle=play(x),
        slip=play(-x),
    )


def full_turn(
    file: str,
    pivot: str,
    axis: tuple[float, float],
    riders: Sequence[str],
    frames: int,
    among: Sequence[str],
    *,
    needs: Sequence[str],
) -> Stage:
    """The current frame is still the first."""

    def play(closing_frame: int) -> Oracle:
        return [
            Say(f"Click {pivot} in the Outliner. On frame 1, point at Rotation in the sidebar and key it."),
            select(pivot, among),
            Move(x=gestures.ROTATION_Z.x, y=gestures.ROTATION_Z.y),
            press("i"),
            *go_to_frame(closing_frame),
            Say("That is the frame after the last. Set Rotation Z to a full turn, and key it."),
            *enter(gestures.ROTATION_Z, 360),
            press("i"),
            Say("Over the Timeline, select all the keys and make their interpolation Linear."),
            gestures.OVER_TIMELINE,
            *map(press, "atl"),
        ]

    return Stage(
        "turn",
        f"Animate {pivot} through one even turn that loops seamlessly.",
        turns_once(file, [pivot, *riders], axis, frames),
        oracle=play(frames + 1),
        slip=play(frames),
        needs=needs,
    )


def camera_cuts(
    file: str, cuts: Sequence[tuple[int, str]], among: Sequence[str], *, needs: Sequence[str]
) -> Stage:
    def play(entered: Sequence[tuple[int, str]]) -> Oracle:
        steps: list[OracleStep] = []
        for frame, camera in entered:
            steps += [
                *go_to_frame(frame),
                Say(f"Click {camera} in the Outliner and, over the Timeline, bind it to a marker."),
                select(camera, among),
                gestures.OVER_TIMELINE,
                press("ctrl+b"),
            ]
        return steps

    *earlier, (last_frame, last_camera) = cuts
    return Stage(
        "cuts",
        "Bind each approved shot's camera to a marker on that shot's first frame.",
        cameras_cut(file, cuts),
        oracle=play(cuts),
        slip=play([*earlier, (last_frame - 1, last_camera)]),
        needs=needs,
        answers=[str(last_frame)],
    )


def angle_at_last_cut(
    pivot: str, frame: int, angle: float, among: Sequence[str], *, needs: Sequence[str]
) -> Stage:
    return reported_number(
        "angle",
        f"Report how many degrees {pivot} has turned by the first frame of the last approved shot.",
        angle,
        unit="degrees",
        decimals=1,
        within=TURN_DEGREES,
        mistaken=angle + 1,
        find_out=[
            *go_to_frame(frame),
            Say(f"Click {pivot} in the Outliner, and Rotation Z in the sidebar to see all of its digits."),
            select(pivot, among),
            gestures.ROTATION_Z,
            press("escape"),
        ],
        needs=needs,
    )
