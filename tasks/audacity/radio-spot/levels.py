"""The music's level, which must stay between two curves from its start to its end."""

import numpy as np

from wgym_desktop.apps_setup.audacity.listening import DB_WITHIN, SECONDS_WITHIN, Faults
from wgym_desktop.checkers.audio.mix import Heard, Samples, Span, decibels
from wgym_desktop.sdk import Fault

from .scenario import FADE

_SLACK = SECONDS_WITHIN + 0.032
"""With half the length of the frames that a level is measured in."""
_RAMP = 0.5
_STEADY = (FADE[0] - 0.7, FADE[0] - 0.5)
"""After the last cue, and before the fade."""
_TAIL = FADE[1] - 0.15


def ducked(bed: Heard, by: float, during: Span) -> Faults:
    judged = (bed.times > _SLACK) & (bed.times < _STEADY[1])
    times, gains = bed.times[judged], bed.gains[judged]
    inside = np.minimum(times - during[0], during[1] - times)
    lowest, highest = -by * (inside > -_RAMP - _SLACK), -by * (inside > _RAMP + _SLACK)
    return _between(times, gains, lowest - DB_WITHIN, highest + DB_WITHIN)


def faded_out(bed: Heard) -> Faults:
    """It never rises, and lies between the slowest and the fastest of the usual curves."""
    judged = bed.times > _STEADY[0]
    times, gains = bed.times[judged], bed.gains[judged] - np.interp(_STEADY[0], bed.times, bed.gains)
    most, least = (np.interp(times + slack, FADE, (0, 1)) for slack in (_SLACK, -_SLACK))
    lowest = np.where(most < 1, decibels(1 - most) - 70 * most - 0.2, -np.inf)
    slowest = 0.65 * decibels(np.cos(least * np.pi / 2)) + np.where(least, 0.05, 0.2)
    highest = np.minimum(slowest, np.minimum.accumulate(gains) + 1).clip(-50)
    # A longer fade that is cut off lies between them too, but its power is not heading for nothing in time.
    left = np.interp(times, (_TAIL, FADE[1] + SECONDS_WITHIN), (1, 0))
    on_course = (np.interp(_TAIL, times, gains) + decibels(left) / 2 + 0.3).clip(-30)
    tail = (times > _TAIL) & (times < FADE[1])
    return _between(times, gains, lowest, np.where(tail, np.minimum(highest, on_course), highest))


def _between(times: Samples, gains: Samples, lowest: Samples, highest: Samples) -> Faults:
    off = np.maximum(lowest - gains, gains - highest)
    if off.max(initial=0) <= 0:
        return {}
    at = off.argmax()
    expected = (
        f"{highest[at]:+.1f} dB or less" if gains[at] > highest[at] else f"{lowest[at]:+.1f} dB or more"
    )
    before_end = times < FADE[1] - _SLACK
    # It is undone if nothing was lowered, or if only the end is still to be trimmed off.
    undone = all(abs(gains[before_end]) < 0.2) or (all(off[before_end] <= 0) and times[at] >= FADE[1])
    return {f"the music at {times[at]:.1f} s": Fault(expected, f"{gains[at]:+z.1f} dB", undone=undone)}
