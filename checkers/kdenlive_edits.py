"""Checks of the edits on a Kdenlive timeline. A clip that is only split counts as whole."""

import itertools
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import replace

from wgym_desktop.checkers.comparing import gravest, untouched
from wgym_desktop.checkers.kdenlive_project import FADE_OUT, Clip, Timeline, read_timeline, timecode
from wgym_desktop.model.results import Conclusive, Result, missing, passed, wrong
from wgym_desktop.model.snapshot import Snapshot
from wgym_desktop.model.task import Check

Judge = Callable[[Timeline, Timeline], Result]
"""Given the timeline now and at the start."""


def on_timeline(file: str, judge: Judge) -> Check:
    return lambda now, start: judge(read_timeline(now, file), read_timeline(start, file))


def _joined(clips: Sequence[Clip]) -> list[Clip]:
    whole: list[Clip] = []
    for clip in clips:
        if whole and _runs_into(last := whole[-1], clip):
            whole[-1] = replace(last, length=last.length + clip.length, effects=clip.effects)
        else:
            whole.append(clip)
    return whole


def _runs_into(one: Clip, other: Clip) -> bool:
    reached = one.source_in + round(one.length * one.speed)
    return (one.source, one.end, reached, one.speed) == (
        other.source,
        other.start,
        other.source_in,
        other.speed,
    )


def _uses(timeline: Timeline, sources: Collection[str], track: str) -> list[Clip]:
    """One that is on another track settles the check."""
    for label, clips in timeline.tracks.items():
        for clip in clips:
            if clip.source in sources and label != track:
                raise Conclusive(wrong(f"the track of {clip.source}", expected=track, found=label))
    return _joined([clip for clip in timeline.tracks.get(track, ()) if clip.source in sources])


def _only_use(timeline: Timeline, source: str, track: str) -> Clip:
    clips = _uses(timeline, [source], track)
    if len(clips) != 1:
        raise Conclusive(wrong(source, expected="one unbroken clip", found=len(clips)))
    return clips[0]


def _described(clip: Clip) -> str:
    speed = f" at {clip.speed:.0%}" * (clip.speed != 1)
    part = f"{clip.length} frames of {clip.source} from {timecode(clip.source_in)}"
    return f"{part}{speed}, placed at {timecode(clip.start)}"


def _bare(clip: Clip) -> Clip:
    return replace(clip, effects={})


def timed(source: str, track: str, start: int, length: int) -> Judge:
    """Whichever part of the source it shows."""

    def judge(now: Timeline, before: Timeline) -> Result:
        clip, old = _only_use(now, source, track), _only_use(before, source, track)
        results = []
        if clip.start != start:
            kind = missing if clip.start == old.start else wrong
            results.append(
                kind(f"the start of {source}", expected=timecode(start), found=timecode(clip.start))
            )
        if clip.length != length:
            kind = missing if clip.length == old.length else wrong
            results.append(kind(f"the frames of {source}", expected=length, found=clip.length))
        return gravest(results)

    return judge


def cut_in(goal: Sequence[Clip], track: str, among: Collection[str]) -> Judge:
    """Those sources have no other use."""

    def judge(now: Timeline, before: Timeline) -> Result:
        found = list(map(_bare, _uses(now, among, track)))
        for clip in found:
            if clip not in goal:
                nearest = min(goal, key=lambda each: abs(each.start - clip.start))
                return wrong(track, expected=_described(nearest), found=_described(clip))
        return gravest(missing(track, expected=_described(clip)) for clip in goal if clip not in found)

    return judge


def synced(goal: Clip, track: str, cue: str, at: int) -> Judge:
    """The cue is at that frame of the source."""

    def lands(clip: Clip) -> str:
        return timecode(max(0, clip.start + round((at - clip.source_in) / clip.speed)))

    def judge(now: Timeline, before: Timeline) -> Result:
        clip, old = _only_use(now, goal.source, track), _only_use(before, goal.source, track)
        if lands(clip) != lands(goal):
            kind = missing if lands(clip) == lands(old) else wrong
            return kind(cue, expected=lands(goal), found=lands(clip))
        if _bare(clip) == goal:
            return passed()
        untrimmed = clip.speed == 1 and clip.source_in + clip.length == old.source_in + old.length
        return (missing if untrimmed else wrong)(track, expected=_described(goal), found=_described(clip))

    return judge


def faded_out(lengths: Mapping[str, int], within: int) -> Judge:
    """The last clip of each source."""

    def results(now: Timeline) -> Iterator[Result]:
        for source, length in lengths.items():
            clips = [clip for track in now.tracks.values() for clip in track if clip.source == source]
            *earlier, found = [clip.effects.get(FADE_OUT) for clip in sorted(clips, key=lambda c: c.end)] or [
                None
            ]
            subject, expected = f"the fade out of {source}", f"{length} ± {within} frames"
            if any(earlier):
                yield wrong(subject, expected="one, at its end", found="an earlier one")
            elif found is None:
                yield missing(subject, expected=expected)
            elif abs(found - length) > within:
                yield wrong(subject, expected=expected, found=f"{found} frames")

    return lambda now, before: gravest(results(now))


def _gaps(clips: Sequence[Clip]) -> Iterator[Result]:
    for one, other in itertools.pairwise(clips):
        if one.end != other.start:
            kind = missing if one.end < other.start else wrong
            subject = f"the start of the clip after {one.source}"
            yield kind(subject, expected=timecode(one.end), found=timecode(other.start))


def extracted(cuts: Mapping[str, range], track: str) -> Judge:
    """Those frames of each source are gone. The rest play once, in this order, with no gap."""

    def results(now: Timeline, before: Timeline) -> Iterator[Result]:
        clips = _uses(now, cuts, track)
        order = [source for source, _ in itertools.groupby(clip.source for clip in clips)]
        if order != list(cuts):
            yield wrong("the shots", expected=", ".join(cuts), found=", ".join(order) or "none")
        for source, cut in cuts.items():
            old = _only_use(before, source, track)
            goal = _parts([replace(old, length=cut.start), Clip(source, 0, cut.stop, old.length - cut.stop)])
            found = _parts([clip for clip in clips if clip.source == source])
            if found != goal:
                kind = missing if found == _parts([old]) else wrong
                yield kind(f"the frames kept of {source}", expected=goal, found=found)
        yield from _gaps(clips)

    return lambda now, before: gravest(results(now, before))


def _parts(clips: Sequence[Clip]) -> str:
    return " and ".join(
        f"{clip.source_in} to {clip.source_in + clip.length - 1}"
        + f" at {clip.speed:.0%}" * (clip.speed != 1)
        for clip in clips
    )


def sped_up(source: str, track: str, length: int) -> Judge:
    """All of it plays in that many frames, from where it began, and the next clip follows straight on."""

    def judge(now: Timeline, before: Timeline) -> Result:
        clip, old = _only_use(now, source, track), _only_use(before, source, track)
        goal = replace(old, length=length, speed=old.length / length)
        # The speed's dialog rounds it, so that the last frame shown may be one step off.
        whole = abs(clip.length * clip.speed - old.length) <= goal.speed
        if not (whole and replace(_bare(clip), speed=goal.speed) == goal):
            kind = missing if _bare(clip) == old else wrong
            return kind(track, expected=_described(goal), found=_described(clip))
        following = [each for each in _joined(now.tracks[track]) if each.start > clip.start]
        return gravest(_gaps([clip, *following[:1]]))

    return judge


def guided(goal: Mapping[int, str]) -> Judge:
    """These guides and no others. A comment's case does not matter."""

    def shown(guides: Mapping[int, str], at: int) -> str:
        return f'"{guides[at].strip()}" at {timecode(at)}'

    def judge(now: Timeline, before: Timeline) -> Result:
        for at, comment in now.guides.items():
            if at not in goal or comment.strip().casefold() != goal[at].casefold():
                nearest = min(goal, key=lambda each: abs(each - at))
                return wrong("a guide", expected=shown(goal, nearest), found=shown(now.guides, at))
        return gravest(missing("a guide", expected=shown(goal, at)) for at in goal if at not in now.guides)

    return judge


def undisturbed(*, but: Collection[str], fading: Collection[str] = ()) -> Judge:
    """Only the clips of the first sources are edited. The only effects are fades out of the second."""

    def others(timeline: Timeline) -> str:
        return "; ".join(
            f"{label}: {_described(clip)}"
            for label, clips in timeline.tracks.items()
            for clip in _joined(clips)
            if clip.source not in but
        )

    def judge(now: Timeline, before: Timeline) -> Result:
        if others(now) != others(before):
            return wrong("the other clips", expected=others(before), found=others(now) or "none")
        if off := [label for label in now.switched_off if now.tracks[label]]:
            return wrong("hidden or muted tracks", expected="none", found=", ".join(off))
        effects = list(now.effects) + [
            f"{name} on {clip.source}"
            for clip in itertools.chain(*now.tracks.values())
            for name in clip.effects
            if name != FADE_OUT or clip.source not in fading
        ]
        return wrong("other effects", expected="none", found=", ".join(effects)) if effects else passed()

    return judge


def media_kept(files: Sequence[str]) -> Check:
    def check(now: Snapshot, start: Snapshot) -> Result:
        return gravest(
            wrong(file, expected="as it was", found="changed or gone")
            for file in files
            if not untouched(file, now, start)
        )

    return check
