"""Things that a sound editor does in Audacity, as oracle steps. Each starts and ends in the main window.

The tracks, the toolbars and the Effect menu are clicked by position, on a 1440x900 screen.
"""

from pathlib import PurePosixPath

from wgym_desktop.apps_setup.audacity.sounds import Delivery
from wgym_desktop.apps_setup.documents import Viewer
from wgym_desktop.apps_setup.widgets import button
from wgym_desktop.checkers.audio.mix import Span
from wgym_desktop.sdk import Click, ClickOn, Drag, Expect, Find, Move, OracleStep, Say, press, write

Steps = list[OracleStep]

PIXELS_A_SECOND = 50
"""The zoom that projects open with. An import changes it."""
TRACK_HEIGHT = 260

_MAIN = Expect("[a-z]*[!s]")
"""Projects are named in lower case, and no dialog is. The viewer's title ends in "Documents"."""
_TIME_ZERO_X, _CLIP_HEADER_Y, _WAVEFORM_Y = 188, 152, 330
_TRACK_PANELS = (Click(x=80, y=330), Click(x=80, y=535))
_SELECTION_START, _SELECTION_END = Click(x=751, y=800), Click(x=751, y=821)
_MENUS = {
    "Effect > Volume and Compression > Amplify": ((419, 31), (480, 134), (760, 134)),
    "Effect > Volume and Compression > Normalize": ((419, 31), (480, 134), (760, 259)),
    "Effect > Fading > Fade Out": ((419, 31), (480, 159), (760, 259)),
    "Effect > EQ and Filters > Notch Filter": ((419, 31), (480, 209), (760, 334)),
    "Analyze > Plot Spectrum": ((480, 31), (520, 108)),
}
_TITLE_TAG = (60, -114)
"""From the middle of its dialog."""
_LINGERING = 50

SAVE: Steps = [Say("Save the project."), press("ctrl+s"), _MAIN]
SELECT_ALL: Steps = [Say("Select everything."), press("ctrl+a")]

look_up = Viewer(_MAIN).look_up


def select(span: Span, *, track: int = 0) -> Steps:
    """The end goes first: typed digit by digit, it could fall below the start and push it back."""
    return [
        Say(f"Select the whole track. In the Selection toolbar, narrow that to {_shown(span)}."),
        _TRACK_PANELS[track],
        _SELECTION_END,
        write(_digits(span[1])),
        *(start_at(span[0]) if span[0] else []),
    ]


def start_at(seconds: float) -> Steps:
    """For a selection that starts at zero."""
    return [_SELECTION_START, write(_digits(seconds))]


def sweep(span: Span) -> Steps:
    return [Say(f"Drag across the waveform, from {_shown(span)}."), _drag(*span, y=_WAVEFORM_Y)]


def move_clip(name: str, start: float, *, to: float) -> Steps:
    return [
        Say(f"Drag {name} by its header until it starts at {to:g} s."),
        _drag(start + 0.5, to + 0.5, y=_CLIP_HEADER_Y),
    ]


def delete_clip(name: str, start: float) -> Steps:
    header = Click(x=_x(start + 0.5), y=_CLIP_HEADER_Y)
    return [Say(f"Click the header of {name}, and delete it."), header, press("delete")]


def cut(span: Span) -> Steps:
    return [*select(span), Say("Delete it, which closes the gap."), press("ctrl+k")]


def silence(span: Span) -> Steps:
    return [*sweep(span), Say("Silence it."), press("ctrl+l")]


def label(span: Span, title: str) -> Steps:
    return [*sweep(span), Say(f"Label it {title}."), press("ctrl+b"), write(f"{title}\n")]


def import_audio(file: str) -> Steps:
    return [
        Say(f"Import {file}."),
        press("ctrl+shift+i"),
        Expect("Select one or more files"),
        write(f"/home/user/Desktop/{file}\n"),
        _MAIN,
    ]


def amplify(by: float) -> Steps:
    return _effect("Effect > Volume and Compression > Amplify", f"{by:g}")


def normalise(peak: float) -> Steps:
    return _effect("Effect > Volume and Compression > Normalize", f"\t\t{peak:g}")


def notch(hertz: float) -> Steps:
    return _effect("Effect > EQ and Filters > Notch Filter", f"{hertz:g}")


def remove_offset(*, keeping_level: bool) -> Steps:
    return [
        *_menu("Effect > Volume and Compression > Normalize", opens="Normalize"),
        Say("Leave only Remove DC offset ticked."),
        *[ClickOn(Find("Normalize peak amplitude to*", "check box"))] * keeping_level,
        button("Apply"),
        _MAIN,
    ]


def fade_out() -> Steps:
    return _menu("Effect > Fading > Fade Out", opens=_MAIN.window)


def plot_spectrum(finding: str) -> Steps:
    return [
        *_menu("Analyze > Plot Spectrum", opens="Frequency Analysis"),
        Say(finding),
        button("Close"),
        _MAIN,
    ]


def export(file: str, delivery: Delivery) -> Steps:
    return [
        Say(f"Export the audio as {file}."),
        press("ctrl+shift+e"),
        Expect("Export Audio"),
        write(PurePosixPath(file).name),
        *_settings(delivery),
        button("Export"),
        _MAIN,
    ]


def export_by_label(delivery: Delivery) -> Steps:
    return [
        Say("Export the audio."),
        press("ctrl+shift+e"),
        Expect("Export Audio"),
        *_settings(delivery),
        Say("Choose Multiple Files, split by labels and named after them."),
        ClickOn(Find("Multiple Files", "radio button")),
        ClickOn(Find("Labels", "radio button")),
        button("Export"),
        button("OK"),
        _MAIN,
    ]


def _settings(delivery: Delivery) -> Steps:
    """The format comes first, as it decides which rates are offered."""
    quality, _, kind = delivery.encoding.rpartition(" ")
    choices = {
        "WAV": [("Signed*PCM", f"Signed {quality} PCM")],
        "FLAC": [("WAV*", "FLAC Files"), *[("16 bit", "24 bit")] * (quality == "24-bit")],
        "MP3": [("WAV*", "MP3 Files"), ("Preset", "Constant"), ("* kbps", quality)],
    }
    steps: Steps = [Say(f"Choose {delivery.encoding}, at {delivery.rate} Hz.")]
    for box, item in [*choices[kind], ("* Hz", f"{delivery.rate} Hz")]:
        steps += [ClickOn(Find(box, "combo box")), ClickOn(Find(item, "menu item"))]
    steps += [ClickOn(Find("Stereo", "radio button"))] * (delivery.channels == 2)
    if delivery.title:
        steps += [
            Say("Give the Track Title in the metadata."),
            button("Edit Metadata..."),
            ClickOn(Find("Edit Metadata Tags", "frame"), offset=_TITLE_TAG),
            write(f"{delivery.title}\n"),
            button("OK"),
            Expect("Export Audio"),
        ]
    return steps


def _effect(path: str, typed: str) -> Steps:
    return [*_menu(path, opens=path.rpartition(" > ")[2]), write(f"{typed}\n"), _MAIN]


def _menu(path: str, *, opens: str) -> Steps:
    """A submenu is only pointed at: a click would shut one that has been open for a second."""
    menu, *submenus, item = _MENUS[path]
    way: Steps = [
        Click(x=menu[0], y=menu[1]),
        *(Move(x=x, y=y) for x, y in submenus),
        Click(x=item[0], y=item[1]),
    ]
    return [Say(f"Choose {path}."), *way, Expect(opens)]


def _drag(start: float, end: float, *, y: int) -> Drag:
    """Audacity misses motion that comes while it redraws, so the pointer lingers at the end."""
    return Drag(path=((_x(start), y), *((_x(end), y), (_x(end), y + 1)) * _LINGERING))


def _x(seconds: float) -> int:
    return _TIME_ZERO_X + round(seconds * PIXELS_A_SECOND)


def _digits(seconds: float) -> str:
    """Hours, minutes, seconds and milliseconds, for less than a minute."""
    return f"{round(seconds * 1000):09}"


def _shown(span: Span) -> str:
    return f"{span[0]:g} to {span[1]:g} s"
