"""Judging an edit by how it sounds, so that any route passes: in a project, and again in its export."""

from __future__ import annotations

import itertools
import statistics
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from wgym_desktop.checkers.comparing import gravest
from wgym_desktop.checkers.sound import Delivery, Piece, Span
from wgym_desktop.model.results import Conclusive, Result, missing, wrong
from wgym_desktop.model.snapshot import Snapshot
from wgym_desktop.model.task import Check

if TYPE_CHECKING:
    from wgym_desktop.checkers.aup3 import Project
    from wgym_desktop.checkers.sound_mix import Heard, Mix

Judge = Callable[["Mix"], Iterator[Result]]
"""Gives the faults."""

SECONDS_WITHIN = 0.05
DB_WITHIN = 0.5
RAMP_SECONDS = 0.5
"""How long a change of level may take."""
_OFFSET_WITHIN = 0.005
_UNEVEN_DB = 3
_SILENT_DBFS = -48


def in_project(file: str, *judges: Judge) -> Check:
    return lambda now, start: _judged(_project(now, file).mix, judges)


def _project(snapshot: Snapshot, file: str) -> Project:
    from wgym_desktop.checkers.aup3 import read_project  # Listing tasks must not pay for NumPy.

    return read_project(snapshot, file)


def exported(file: str, delivery: Delivery, *judges: Judge) -> Check:
    """What is only undone in the project is wrong in an export."""

    def check(now: Snapshot, start: Snapshot) -> Result:
        from wgym_desktop.checkers.audio_file import read_audio

        found, mix = read_audio(now, file)
        if (sound := _judged(mix, judges)).status != "pass":
            sound = wrong(f"in {file}, {sound.subject}", expected=sound.expected, found=sound.found)
        return gravest([*_misdelivered(file, delivery, found), sound])

    return check


def _misdelivered(file: str, wanted: Delivery, found: Delivery) -> Iterator[Result]:
    """Further tags do no harm."""
    parts: dict[str, tuple[object, object]] = {
        "encoding": (wanted.encoding, found.encoding),
        "sample rate": (wanted.rate, found.rate),
        "channels": (wanted.channels, found.channels),
    }
    parts |= {f"{tag} tag": (text, found.tags.get(tag, "nothing")) for tag, text in wanted.tags.items()}
    for part, (expected, actual) in parts.items():
        if expected != actual:
            yield wrong(f"the {part} of {file}", expected=expected, found=actual)


def _judged(mix: Mix, judges: Sequence[Judge]) -> Result:
    return gravest(fault for judge in judges for fault in judge(mix))


def intact(pieces: Sequence[Piece], *, among: Sequence[Piece] = ()) -> Judge:
    """Each is heard whole and in this order. Nothing else sounds in their band but what they are `among`."""

    def faults(mix: Mix) -> Iterator[Result]:
        for piece in pieces:
            if not (heard := mix.find(piece)):
                yield wrong(piece.name, expected="to be heard", found="nothing")
            elif _is_uneven(heard):
                yield wrong(piece.name, expected="all of it, at one level", found="a part cut or changed")
        for earlier, later in itertools.pairwise(pieces):
            if _needed(mix, earlier).start > _needed(mix, later).start:
                yield wrong(later.name, expected=f"after {earlier.name}", found="before it")
        known = [(each.start, piece.seconds) for piece in (*pieces, *among) if (each := mix.find(piece))]
        for at, level in mix.levels(pieces[0].band).items():
            if level > _SILENT_DBFS and not any(-0.1 < at - start < length + 0.1 for start, length in known):
                yield wrong(f"the sound at {at:.1f} s", expected="a pause", found=f"{level:.0f} dBFS")

    return faults


def at_own_level(pieces: Sequence[Piece]) -> Judge:
    def faults(mix: Mix) -> Iterator[Result]:
        for piece in pieces:
            if (heard := mix.find(piece)) and abs(heard.gain()) > DB_WITHIN:
                yield wrong(f"the level of {piece.name}", expected="no change", found=_db(heard.gain()))

    return faults


def _is_uneven(heard: Heard) -> bool:
    gains = heard.gains().values()
    return max(gains) - min(gains) > _UNEVEN_DB


def _needed(mix: Mix, piece: Piece) -> Heard:
    """For a piece that a measurement rests on. Its loss is for another stage, or a guard, to call wrong."""
    if not (heard := mix.find(piece)):
        raise Conclusive(missing(piece.name, expected="to be heard"))
    return heard


def removed(piece: Piece, *, before: Piece, after: Piece, apart: float, closing: float) -> Judge:
    """Its neighbours began `apart`, and end nearer by `closing`: by nothing, if it is to be silenced."""

    def faults(mix: Mix) -> Iterator[Result]:
        first, last, heard = _needed(mix, before), _needed(mix, after), mix.find(piece)
        closed = apart - (last.start - first.start)
        if abs(closed - closing) > 2 * SECONDS_WITHIN + 0.002:  # Each end of the cut may be off.
            kind = missing if abs(closed) <= SECONDS_WITHIN else wrong
            subject = f"the time taken out at {piece.name}"
            yield kind(subject, expected=_seconds(closing), found=_seconds(closed))
        between = (first.start + before.seconds + 0.1, last.start - 0.1)
        levels = [level for at, level in mix.levels(piece.band).items() if between[0] < at < between[1]]
        if heard and not _is_uneven(heard):
            yield missing(piece.name, expected="to be gone", found="all of it")
        elif heard or max(levels, default=_SILENT_DBFS) > _SILENT_DBFS:
            yield wrong(piece.name, expected="to be gone", found="some sound in its place")
        elif _is_uneven(first) or _is_uneven(last):
            yield wrong(f"what borders on {piece.name}", expected="all of it", found="a part cut or changed")

    return faults


def chosen(piece: Piece, *, over: Sequence[Piece], all_there_at_first: bool) -> Judge:
    def faults(mix: Mix) -> Iterator[Result]:
        rivals = " and ".join(each.name for each in over if mix.find(each))
        if not mix.find(piece):
            kind = wrong if rivals or all_there_at_first else missing
            yield kind("what is heard", expected=piece.name, found=rivals or "nothing")
        elif rivals:
            kind = missing if all_there_at_first else wrong
            yield kind("what is heard", expected=f"{piece.name} alone", found=f"{rivals} too")

    return faults


def placed(piece: Piece, at: float, *, was: float | None = None) -> Judge:
    def faults(mix: Mix) -> Iterator[Result]:
        if abs((start := _needed(mix, piece).start) - at) > SECONDS_WITHIN + 0.002:
            kind = missing if was is not None and abs(start - was) < 0.002 else wrong
            yield kind(f"the start of {piece.name}", expected=_seconds(at), found=_seconds(start))

    return faults


def raised(piece: Piece, by: float, *, over: Sequence[Piece]) -> Judge:
    """The others keep their balance, at whatever level."""

    def faults(mix: Mix) -> Iterator[Result]:
        usual = _usual_gain(mix, over)
        for each, wanted in {piece: by, **dict.fromkeys(over, 0)}.items():
            yield from _gain(f"{each.name} against the rest", _needed(mix, each).gain() - usual, wanted)

    return faults


def peaking(at: float, *, untouched_if: Sequence[Piece]) -> Judge:
    """It has not been tried while those pieces are at their own level, though a cough may reach that peak."""

    def faults(mix: Mix) -> Iterator[Result]:
        untouched = abs(_usual_gain(mix, untouched_if)) < 0.1
        if untouched or abs(mix.peak() - at) > DB_WITHIN:
            kind = missing if untouched else wrong
            found = f"{mix.peak():.1f} dBFS" + ", with the level unchanged" * untouched
            yield kind("the peak", expected=f"{at:g} dBFS", found=found)

    return faults


def _usual_gain(mix: Mix, pieces: Sequence[Piece]) -> float:
    return statistics.median(_needed(mix, piece).gain() for piece in pieces)


def ducked(bed: Piece, by: float, during: Span, *, full_until: float) -> Judge:
    def faults(mix: Mix) -> Iterator[Result]:
        heard, (down, up) = _needed(mix, bed), during
        margin = RAMP_SECONDS + SECONDS_WITHIN
        parts = [(down + margin, up - margin, -by), (0, down - margin, 0), (up + margin, full_until, 0)]
        for since, until, wanted in parts:
            for at, gain in heard.gains(since, until).items():
                yield from _gain(f"{bed.name} at {at:.1f} s", gain, wanted)

    return faults


def _gain(subject: str, found: float, wanted: float) -> Iterator[Result]:
    if abs(found - wanted) > DB_WITHIN:
        kind = missing if abs(found) < 0.2 else wrong
        yield kind(f"the level of {subject}", expected=_db(wanted), found=_db(found))


def faded_out(bed: Piece, during: Span) -> Judge:
    """In any usual curve, and with nothing of it afterwards."""

    def faults(mix: Mix) -> Iterator[Result]:
        heard, (start, end) = _needed(mix, bed), during
        before, third = heard.gain(start - 0.5, start), (end - start) / 3
        early, middle, late = (
            heard.gain(start + n * third, start + (n + 1) * third) - before for n in range(3)
        )
        subject = f"{bed.name} from {start:g} s to {end:g} s"
        if max(map(abs, (early, middle, late))) < 0.2:
            yield missing(subject, expected="a fade", found="none")
        elif heard.gain(start - 0.5, start - 0.25) - heard.gain(start - 0.25, start) > 0.4:
            yield wrong(subject, expected="a fade that begins there", found="one that begins earlier")
        elif not (-9 < early < -0.05 and late + 2 < middle < early - 1 and -45 < late < -8):
            found = ", ".join(map(_db, (early, middle, late))) + " in its thirds"
            yield wrong(subject, expected="a fade from full level to silence", found=found)
        if (rest := heard.gain(end + SECONDS_WITHIN)) > -50:
            kind = missing if abs(rest) < 0.2 else wrong
            yield kind(f"{bed.name} after {end:g} s", expected="silence", found=_db(rest))

    return faults


def lasting(seconds: float) -> Judge:
    def faults(mix: Mix) -> Iterator[Result]:
        if abs(mix.seconds - seconds) > SECONDS_WITHIN + 0.002:
            yield wrong("the length", expected=_seconds(seconds), found=_seconds(mix.seconds))

    return faults


def excerpt(piece: Piece, *, handle: float) -> Judge:
    """The piece, with no more than `handle` seconds before it or after it."""

    def faults(mix: Mix) -> Iterator[Result]:
        start = _needed(mix, piece).start
        yield from _handles(piece.name, (0, mix.seconds), (start, start + piece.seconds), handle)

    return faults


def labelled(file: str, pieces: Mapping[str, Piece], *, handle: float) -> Check:
    """One region with each of these titles, around its piece."""

    def faults(project: Project) -> Iterator[Result]:
        titles = [label.title.strip() for label in project.labels]
        for title, label in zip(titles, project.labels, strict=True):
            if title not in pieces:
                kind = missing if any(each.startswith(title) for each in pieces) else wrong
                yield kind("a label", expected=" or ".join(pieces), found=title or "no title")
            elif titles.count(title) > 1:
                yield wrong(f"labels titled {title}", expected=1, found=titles.count(title))
            else:
                start = _needed(project.mix, pieces[title]).start
                sound = (start, start + pieces[title].seconds)
                yield from _handles(f"the label {title}", (label.start, label.end), sound, handle)
        yield from (missing("a label", expected=title) for title in pieces if title not in titles)

    return lambda now, start: gravest(faults(_project(now, file)))


def _handles(subject: str, region: Span, sound: Span, most: float) -> Iterator[Result]:
    spares = (sound[0] - region[0], region[1] - sound[1])
    if not all(-SECONDS_WITHIN <= spare <= most + SECONDS_WITHIN for spare in spares):
        expected = f"{sound[0]:.2f} to {sound[1]:.2f} s, and at most {most:g} s more at each end"
        yield wrong(subject, expected=expected, found=f"{region[0]:.2f} to {region[1]:.2f} s")


def without_hum(hertz: float, *, was: float, down_by: float) -> Judge:
    def faults(mix: Mix) -> Iterator[Result]:
        if (change := mix.tone(hertz) - was) > -down_by:
            kind = missing if abs(change) < 0.1 else wrong
            yield kind(f"the hum at {hertz:g} Hz", expected=f"{_db(-down_by)} or less", found=_db(change))

    return faults


def centred(*, was: float) -> Judge:
    def faults(mix: Mix) -> Iterator[Result]:
        if (offset := mix.offset()) > _OFFSET_WITHIN:
            kind = missing if abs(offset - was) < _OFFSET_WITHIN else wrong
            yield kind("the DC offset", expected="none", found=f"{offset:.1%} of full scale")

    return faults


def _seconds(value: float) -> str:
    return f"{round(value, 2) + 0:.2f} s"


def _db(value: float) -> str:
    return f"{round(value, 1) + 0:+.1f} dB"
