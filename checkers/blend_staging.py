"""Checks of the lights, rigs, animation and cuts in a Blender file."""

import cmath
import math
from collections.abc import Sequence

from wgym_desktop.checkers.blend import facts, read_blend
from wgym_desktop.checkers.scene_facts import Fact, judged, same, shown
from wgym_desktop.model.results import Result, missing, passed, wrong
from wgym_desktop.model.snapshot import Snapshot
from wgym_desktop.model.task import Check

AIM_DEGREES = 15
TURN_DEGREES = 0.1


def area_light_added(
    file: str, name: str, *, location: Sequence[float], power: float, target: Sequence[float]
) -> Check:
    def check(now: Snapshot, start: Snapshot) -> Result:
        light = read_blend(now, file).named(name)
        wanted = {
            "light type": "area",
            "visibility in renders": "shown",
            "location": location,
            "power": power,
        }
        # A copy of another light is a step on the way.
        lights = (each for each in read_blend(start, file).objects.values() if each["type"] == "light")
        result = judged(facts(name, wanted, light, next(lights, {})))
        if result.status != "pass":
            return result
        way = [end - begin for begin, end in zip(location, target, strict=True)]
        cosine = sum(a * b for a, b in zip(way, light["direction"], strict=True)) / math.hypot(*way)
        error = math.degrees(math.acos(max(-1, min(1, cosine))))
        return judged([Fact(f"the degrees by which {name} misses its subject", 0, error, within=AIM_DEGREES)])

    return check


def pivot_rigged(file: str, pivot: str, axis: Sequence[float], riders: Sequence[str]) -> Check:
    """An empty at any height on the vertical `axis`, which is an X and a Y, is the riders' parent."""

    def check(now: Snapshot, start: Snapshot) -> Result:
        blend = read_blend(now, file)
        empty = blend.named(pivot)
        return judged(
            [
                Fact(f"the type of {pivot}", "empty", empty["type"]),
                Fact(f"the X and Y of {pivot}", axis, empty["location"][:2], [(0, 0)]),
                *(Fact(f"the parent of {name}", pivot, blend.named(name)["parent"]) for name in riders),
            ]
        )

    return check


def turns_once(file: str, names: Sequence[str], axis: Sequence[float], frames: int) -> Check:
    """They turn anticlockwise and evenly, to be back where they began on the frame after the last."""

    def check(now: Snapshot, start: Snapshot) -> Result:
        blend, still = read_blend(now, file), []
        for name in names:
            motion = blend.named(name)["motion"] or []
            still += [name] * (not motion)
            if _eased(name, motion, axis, frames):
                return missing(f"the pace of the turn of {name}", expected="even", found="eased in and out")
            for index, pose in enumerate(motion[:frames]):
                if fault := _off_course(name, index + 1, motion[0], pose, axis, 360 * index / frames):
                    return fault
        return missing(f"the animation of {still[0]}", expected="one full turn") if still else passed()

    return check


def _eased(name: str, motion: Sequence[Sequence[float]], axis: Sequence[float], frames: int) -> bool:
    """The right two keys, with the interpolation that new keys have."""
    times = (index / frames for index in range(frames))
    return bool(motion) and not any(
        _off_course(name, 0, motion[0], pose, axis, 360 * time**2 * (3 - 2 * time))
        for pose, time in zip(motion, times, strict=False)
    )


def _off_course(
    name: str, frame: int, first: Sequence[float], pose: Sequence[float], axis: Sequence[float], angle: float
) -> Result | None:
    error = (pose[5] - first[5] - angle + 180) % 360 - 180
    if abs(error) > TURN_DEGREES:
        subject = f"the turn of {name} by frame {frame}"
        return wrong(subject, expected=f"{angle:.2f}°", found=f"{angle + error:.2f}°")
    centre = complex(*axis)
    place = centre + (complex(*first[:2]) - centre) * cmath.rect(1, math.radians(angle))
    expected = [place.real, place.imag, *first[2:5]]
    if not same(expected, pose[:5], within=0.01):
        subject = f"the location and tilt of {name} on frame {frame}"
        return wrong(subject, expected=shown(expected), found=shown(pose[:5]))
    return None


def cameras_cut(file: str, cuts: Sequence[tuple[int, str]]) -> Check:
    """Each cut is a frame and a camera. Markers with no camera are ignored."""

    def check(now: Snapshot, start: Snapshot) -> Result:
        found = sorted({(frame, camera) for frame, camera in read_blend(now, file).scene["cuts"]})
        unset = [found] * (set(found) < set(cuts))
        return judged([Fact("the markers that are bound to cameras", sorted(cuts), found, unset)])

    return check
