"""Kdenlive by mouse and keyboard, on a 1440x900 screen, at the zoom that a task's project opens with."""

from wgym_desktop.apps_setup.documents import Viewer
from wgym_desktop.apps_setup.kdenlive.footage import timecode
from wgym_desktop.apps_setup.widgets import button
from wgym_desktop.sdk import Click, ClickOn, Drag, Expect, Find, Move, OracleStep, press, write

Steps = list[OracleStep]

_MAIN = Expect("*/ * — Kdenlive")
SAVE: Steps = [press("ctrl+s"), Expect("* / * — Kdenlive")]

_ORIGIN, _PIXELS_A_FRAME = 168, 44 / 15
_TOPS = {"V2": 534, "V1": 598, "A1": 662}
_BODY = 32
"""Below a track's top."""
_HANDLE = 3
"""Inside a clip's edge."""
_PULL_STEPS = 120
"""A handle takes hold only after several motions, and Qt merges those that come while it paints."""
_CLIP_TIMECODE, _PROJECT_TIMECODE = (Click(x=x, y=389, count=3) for x in (815, 1272))
_CLIP_MONITOR = (700, 250)

look_up = Viewer(_MAIN).look_up


def _x(frame: int) -> int:
    return _ORIGIN + round(frame * _PIXELS_A_FRAME)


def _typed(frame: int) -> OracleStep:
    return write(timecode(frame).replace(":", "") + "\n")


def seek(frame: int) -> Steps:
    return [_PROJECT_TIMECODE, _typed(frame)]


def move(track: str, grip: int, by: int) -> Drag:
    y = _TOPS[track] + _BODY
    return Drag(path=((_x(grip), y), (_x(grip) + _x(by) - _ORIGIN, y)))


def _pull(track: str, handle: int, inward: int, depth: int, to: int) -> Steps:
    """A clip shows its handles once the pointer is over it."""
    y = _TOPS[track] + depth
    path = tuple((handle + round((to - handle) * step / _PULL_STEPS), y) for step in range(_PULL_STEPS + 1))
    return [Move(x=handle + 20 * inward, y=_TOPS[track] + _BODY), Drag(path=path)]


def trim_start(track: str, start: int, to: int) -> Steps:
    return _pull(track, _x(start) + _HANDLE, 1, _BODY, _x(to) + _HANDLE)


def trim_end(track: str, end: int, to: int) -> Steps:
    return _pull(track, _x(end) - _HANDLE, -1, _BODY, _x(to) - _HANDLE)


def fade_out(track: str, end: int, length: int) -> Steps:
    return _pull(track, _x(end) - _HANDLE, -1, 2, _x(end - length) + 6)


def place(row: int, source_in: int, length: int, track: str, start: int) -> Steps:
    """Marks a part of the clip in that row of the bin, and drags it from the Clip Monitor."""
    # Kdenlive rounds a drop either down or to the nearest frame. On this pixel they agree.
    x = _ORIGIN + int(start * _PIXELS_A_FRAME) + 1
    return [
        Click(x=250, y=136 + 50 * row),
        *(_CLIP_TIMECODE, _typed(source_in), press("i")),
        *(_CLIP_TIMECODE, _typed(source_in + length - 1), press("o")),
        Drag(path=(_CLIP_MONITOR, (x, _TOPS[track] + _BODY))),
    ]


def extract(frames: range) -> Steps:
    """From V1, which must be the active track. The gap is closed."""
    razor = press("shift+r")
    piece = Click(x=_x((frames.start + frames.stop) // 2), y=_TOPS["V1"] + _BODY)
    return [*seek(frames.start), razor, *seek(frames.stop), razor, piece, press("shift+delete")]


def _from_menu(frame: int, y: int, offset: tuple[int, int]) -> Steps:
    """The timeline's menus are not in the accessibility tree."""
    x = _x(frame)
    return [Click(x=x, y=y, button="right"), Click(x=x + offset[0], y=y + offset[1])]


def change_speed(frame: int, percent: int) -> Steps:
    """Of the clip on V1 at that frame."""
    return [*_from_menu(frame, 630, (120, -148)), Expect("Clip Speed*"), write(f"{percent}\n"), _MAIN]


def close_gap(frame: int) -> Steps:
    """On V1."""
    return _from_menu(frame, 615, (77, 67))


def add_guide(frame: int, comment: str) -> Steps:
    return [*seek(frame), press("g"), Expect("Edit Marker*"), write(f"{comment}\n"), _MAIN]


def render(file: str, extent: str = "Full project") -> Steps:
    """With the preset that is chosen at first, MP4-H264/AAC."""
    return [
        press("ctrl+enter"),
        Expect("Rendering*"),
        ClickOn(Find(extent, "radio button")),
        ClickOn(Find(role="text", text="*.mp4"), count=3),
        write(f"/home/user/Desktop/{file}"),
        button("Render to File"),
        Expect("Rendering*", Find("Remove Job", "button")),
        button("Close"),
        _MAIN,
    ]
