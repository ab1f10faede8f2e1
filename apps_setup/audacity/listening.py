"""Judging an edit by how it sounds, so that any route passes."""

import functools
import itertools
from collections.abc import Callable, Sequence

import numpy as np

from wgym_desktop.apps_setup.audacity.sounds import Delivery, Sound
from wgym_desktop.checkers.audio.mix import EVERY_PITCH, Band, Heard, Mix, Span
from wgym_desktop.checkers.audio.reader import read_mix
from wgym_desktop.checkers.aup3.reader import read_project
from wgym_desktop.sdk import ANY, Claim, Conclusive, Facts, Fault, Free, Goal, Match, Snapshot, missing

Faults = dict[str, Fault | None]
"""By what each is about. None is no fault."""

SECONDS_WITHIN = 0.052
"""The tickets' 0.05, and the error in finding a sound."""
DB_WITHIN = 0.5
SILENT_DBFS = -45

FREE = [
    Free(("Tracks",), "Tracks and clips count by how they sound together."),
    Free(("Tags",), "A further tag harms nothing."),
]
FREE_LABELS = Free(("Labels",), "Labels are not heard.")


def mix_of(project: str) -> Callable[[Snapshot], Mix]:
    return lambda now: read_project(now, project)[1]


def sounding(project: str, judge: Callable[[Mix], Faults]) -> Claim:
    return Claim(project, lambda now, start, mix: _sound(judge(mix)), using=[mix_of(project)])


def exported(
    file: str, delivery: Delivery, project: str, covering: Callable[[Mix], Span], handle: float
) -> Claim:
    """All of it must sound as the saved project does, from just before that span to just after."""

    def goal(now: Facts, start: Facts, source: Mix, export: Mix) -> Goal:
        span, differs_at = source.excerpt(export)
        faults: Faults = {}
        if differs_at is not None:
            faults[f"at {differs_at:.1f} s"] = Fault(f"the sound of {project}", "another")
        elif not (region := around(covering(source), handle)).holds(span):
            faults[f"the part of {project}"] = Fault(region.expected, region.show(span))
        form = {"encoding": delivery.encoding, "rate": delivery.rate, "channels": delivery.channels}
        return form | {"Tags": {"title": delivery.title or ANY}} | _sound(faults)

    return Claim(file, goal, using=[mix_of(project), lambda now: read_mix(now, file)])


def _sound(faults: Faults) -> Facts:
    """The samples are too many to be facts, so the faults that were found in them stand in for those."""
    return {"Sound": {"seconds": ANY, "peak": ANY, "digest": ANY, **faults}}


def around(span: Span, handle: float) -> Match:
    """A region that covers the span, with at most `handle` seconds more at each end."""

    def shown(region: Span) -> str:
        return f"{region[0]:.2f} to {region[1]:.2f} s"

    def covers(region: Span) -> bool:
        spares = (span[0] - region[0], region[1] - span[1])
        return all(-SECONDS_WITHIN <= spare <= handle + SECONDS_WITHIN for spare in spares)

    return Match(
        shown(span) + f", and at most {handle:g} s more at each end" * bool(handle), covers, show=shown
    )


@functools.lru_cache(32)
def find(mix: Mix, sound: Sound) -> Heard | None:
    return mix.find(sound.samples(), sound.band)


def heard(mix: Mix, sound: Sound) -> Heard:
    """For a sound that a measurement rests on. Its loss is for another stage, or a guard, to call wrong."""
    if not (found := find(mix, sound)):
        raise Conclusive(missing(sound.name, expected="to be heard"))
    return found


def seconds(found: float, wanted: float, *, was: float | None = None, edges: int = 1) -> Fault | None:
    """Each of the edges that it is measured between may be off."""
    if abs(found - wanted) <= SECONDS_WITHIN * edges:
        return None
    undone = was is not None and abs(found - was) < 0.002
    return Fault(f"{wanted:.2f} s", f"{found:z.2f} s", undone=undone)


def gain(found: float, wanted: float) -> Fault | None:
    if abs(found - wanted) <= DB_WITHIN:
        return None
    return Fault(f"{wanted:+.1f} dB", f"{found:+z.1f} dB", undone=abs(found) < 0.2)


def is_whole(found: Heard) -> bool:
    return bool(np.ptp(found.gains) <= 2 * DB_WITHIN)


def intact(
    mix: Mix, sounds: Sequence[Sound], among: Sequence[Sound] = (), band: Band = EVERY_PITCH
) -> Faults:
    """Each is heard whole and in this order. Nothing else sounds but what they are `among`."""
    faults: Faults = {}
    for sound in sounds:
        if not (found := find(mix, sound)):
            return {sound.name: Fault("to be heard", "nothing")}
        if not is_whole(found):
            faults[sound.name] = Fault("all of it, at one level", "a part cut or changed")
    for earlier, later in itertools.pairwise(sounds):
        if heard(mix, earlier).span > heard(mix, later).span:
            faults[later.name] = Fault(f"after {earlier.name}", "before it")
    known = filter(None, (find(mix, sound) for sound in (*sounds, *among)))
    if (at := mix.stray(known, band, SILENT_DBFS)) is not None:
        faults[f"at {at:.1f} s"] = Fault("only what was recorded", "a sound added or distorted")
    return faults


def at_own_level(mix: Mix, sounds: Sequence[Sound]) -> Faults:
    return {f"the level of {each.name}": gain(found.gain, 0) for each in sounds if (found := find(mix, each))}
