"""The goal for the motion of what the turntable carries."""

import cmath
import math
from collections.abc import Callable, Iterator

from wgym_desktop.sdk import Match, same, shown

TURN_DEGREES = 0.1

Motion = list[list[float]]


def one_turn(axis: tuple[float, float], frames: int) -> Match:
    """Keys that are right but still eased in and out, as new keys are, are a step on the way."""

    def faults(motion: Motion, pace: Callable[[float], float] = float) -> Iterator[str]:
        first, centre = motion[0], complex(*axis)
        for index, pose in enumerate(motion[:frames]):
            angle = 360 * pace(index / frames)
            place = centre + (complex(*first[:2]) - centre) * cmath.rect(1, math.radians(angle))
            if abs(error := (pose[5] - first[5] - angle + 180) % 360 - 180) > TURN_DEGREES:
                yield f"{angle + error:.2f}° by frame {index + 1}, and not {angle:.2f}°"
            if not same([place.real, place.imag, *first[2:5]], pose[:5], within=0.01):
                yield f"the location and tilt {shown(pose[:5])} on frame {index + 1}"

    return Match(
        f"one even anticlockwise turn in {frames} frames",
        lambda motion: not any(faults(motion)),
        unfinished=lambda motion: not any(faults(motion, lambda time: time**2 * (3 - 2 * time))),
        show=lambda motion: next(faults(motion)),
    )
