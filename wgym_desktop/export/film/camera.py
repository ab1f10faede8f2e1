"""Where the film looks. It zooms in on a run of steps that stay in one part of the screen."""

import bisect
from collections.abc import Iterator, Sequence

from wgym_desktop.export.storyboard.playback import Cue
from wgym_desktop.model.geometry import Screen
from wgym_desktop.model.marks import Area, ease

_CLOSE = 0.62
"""The share of the desktop's height that is then in view."""
_GLIDE_SECONDS = 0.5
_LEAST_SECONDS = 1.8
"""For less, a zoom would only be restless."""
_MARGIN = 110, 70


class Camera:
    def __init__(self, cues: Sequence[Cue], screen: Screen, room: Area, *, glides: bool) -> None:
        """`room` is the part of the canvas that shows the desktop."""
        self._screen, self._room, self._glide = screen, room, _GLIDE_SECONDS * glides
        width, height = room[2] - room[0], room[3] - room[1]
        fit = min(width / screen.width, height / screen.height)
        self._scale = max(fit, min(height / screen.height / _CLOSE, 2 * fit))
        self._view = width / self._scale, height / self._scale
        self._whole = self._picture(fit, (0, 0, *screen))
        self._moves = [(0.0, self._whole)]
        for start, end, box in self._groups(cues):
            is_close = box is not None and end - start >= _LEAST_SECONDS
            self._moves.append((start, self._picture(self._scale, box) if box and is_close else self._whole))
        self._moves += [(cue.end, self._whole) for cue in cues[-1:]]

    def picture_at(self, seconds: float) -> Area:
        """Where the whole desktop then lies on the canvas."""
        number = max(1, bisect.bisect(self._moves, seconds, key=lambda move: move[0])) - 1
        start, goal = self._moves[number]
        if not number or seconds >= start + self._glide:
            return goal
        share, before = ease((seconds - start) / self._glide), self.picture_at(start - 1e-6)
        left, top, right, bottom = (old + (new - old) * share for old, new in zip(before, goal, strict=True))
        return left, top, right, bottom

    def _groups(self, cues: Sequence[Cue]) -> Iterator[tuple[float, float, Area | None]]:
        """With the box that holds all of its targets, or None if it needs the whole screen."""
        group: tuple[float, float, Area | None] | None = None
        for cue in cues:
            if group and group[2] and cue.box and self._fits(joined := _around(group[2], cue.box)):
                group = group[0], cue.end, joined
            else:
                yield from filter(None, [group])
                group = cue.start, cue.end, cue.box if cue.box and self._fits(cue.box) else None
        yield from filter(None, [group])

    def _fits(self, box: Area) -> bool:
        return all(box[axis + 2] - box[axis] + 2 * _MARGIN[axis] <= self._view[axis] for axis in (0, 1))

    def _picture(self, scale: float, box: Area) -> Area:
        """With the box in the middle, unless that would show what is beyond the desktop's edge."""
        starts = []
        for axis in (0, 1):
            length, whole = self._room[axis + 2] - self._room[axis], self._screen[axis] * scale
            wanted, spare = length / 2 - (box[axis] + box[axis + 2]) / 2 * scale, length - whole
            starts.append(self._room[axis] + (spare / 2 if spare >= 0 else min(0, max(spare, wanted))))
        left, top = starts
        return left, top, left + self._screen.width * scale, top + self._screen.height * scale


def _around(one: Area, other: Area) -> Area:
    return min(one[0], other[0]), min(one[1], other[1]), max(one[2], other[2]), max(one[3], other[3])
