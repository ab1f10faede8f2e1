"""The exported figure, held against a fresh picture of the saved session.

With no display PyMOL can only trace rays, and the figure may be drawn or traced. The two differ in shading,
in the size of labels and by a few pixels. So they are compared by where they have each hue, and lettering.
Then the residues' labels are read.
"""

from collections.abc import Iterator, Sequence
from statistics import median
from typing import TYPE_CHECKING, Any

from wgym_desktop.apps_setup.pymol.session import SESSION
from wgym_desktop.checkers.image_file import read_picture
from wgym_desktop.sdk import Check, Result, Snapshot, passed, read_facts, wrong

from .pixels import on_paper, spread

if TYPE_CHECKING:
    from PIL.Image import Image

_CELL, _SPECK = 10, 4
"""In pixels. What one picture has more than a speck of in a cell, the other must have near it."""
_DISTANCE = "the distance"

Letters = Sequence[tuple[str, Any]]
"""Each label, with the rows and the columns of its pixels if nothing covered it."""


def of_the_session(file: str, size: tuple[int, int]) -> Check:
    def check(now: Snapshot, start: Snapshot) -> Result:
        import numpy as np

        from .lettering import misread
        from .trace import traced

        picture = read_picture(now, file)
        if (picture.format, picture.pixels.size) != ("png", size):
            return wrong(file, expected="png, {}x{}".format(*size), found=f"{picture.format}, {picture.size}")
        outlines = read_facts(now, SESSION).get("Settings", {}).get("ray_trace_mode", 0)
        for mode in dict.fromkeys((outlines, 0)):  # Only a traced picture has the outlines.
            trace = traced(now.file(SESSION).read_bytes(), size, mode)
            fresh, bare, undashed = map(_hsv, trace.scenes)
            # A distance may be empty.
            letters = [(name, at) for name, at in trace.letters if len(at[0]) or name != _DISTANCE]
            if fault := next(out_of_sight(letters, fresh, bare, undashed), ""):
                return wrong(file, expected="the labels and the distance in sight", found=fault)
            if not (fault := next(differences(_hsv(picture.pixels), fresh, bare, undashed, letters), "")):
                exported, unlabelled = (
                    np.asarray(on_paper(each)) for each in (picture.pixels, trace.scenes[1])
                )
                if not (fault := misread(exported, unlabelled, trace.to_read)):
                    return passed()
                break
        return wrong(file, expected="what the saved session shows", found=fault)

    return check


def out_of_sight(letters: Letters, fresh: Any, bare: Any, undashed: Any) -> Iterator[str]:
    """From any side some of a pocket lies behind the cartoon, so residues' labels may be partly covered."""
    usual = median([len(rows) for _, (rows, _) in letters] or [0])
    lettered, (height, width) = (fresh != bare).any(axis=0), fresh[0].shape
    distances: list[float] = []
    residues: list[float] = []
    for name, (rows, columns) in letters:
        # A drawn label is smaller, and may fit where a traced one just runs over the edge.
        is_at_edge = {0, height - 1} & set(rows) or {0, width - 1} & set(columns)
        if not len(rows) or (is_at_edge and len(rows) < usual * 0.6):
            yield f"{name} out of the picture"
        else:
            (distances if name == _DISTANCE else residues).append(lettered[rows, columns].mean())
    if max(distances, default=0) < 0.5 or (bare != undashed).any(axis=0).sum() < _CELL * _SPECK:
        yield f"{_DISTANCE} or its dashes hidden"
    if sum(residues) < len(residues) * 0.4:  # Not a half, since more shows of a smaller, drawn label.
        yield "most labels covered"


def differences(picture: Any, fresh: Any, bare: Any, undashed: Any, letters: Letters = ()) -> Iterator[str]:
    """`bare` is `fresh` without its labels, and `undashed` is that without its dashes."""
    import numpy as np

    def unmatched(plain: Any, faint: Any, reach: int) -> Any:
        """The places where one plainly has a mark, and the other has none near."""
        lonely = (_counts(plain) > _SPECK) & ~spread(_counts(faint) > 0, np.maximum, reach)
        return np.argwhere(lonely)[:, ::-1] * _CELL

    def ink_in(image: Any, darkest: Any) -> Any:
        """Lettering is thin, and darker than all near it. A shadow is broad, and an edge is in `bare` too."""
        return np.minimum(spread(spread(image[2], np.maximum, 2), np.minimum, 2), darkest) - image[2]

    ink = ink_in(picture, spread(bare[2], np.minimum, _CELL // 2))
    if len(places := unmatched(ink > 70, bare[2] - fresh[2] > 60, 3)) > 4:
        yield f"extra lettering at {places[0].tolist()}"
    # A length lies among its dashes, and is told from them by having no colour of its own.
    darkest, vividest = spread(undashed[2], np.minimum, 3), spread(undashed[1], np.maximum, 3)
    drawn, due = (ink_in(each, darkest) * (each[1] < vividest + 60) for each in (picture, fresh))
    for name, (rows, columns) in letters:
        # A drawn label takes up only the middle of a traced one.
        middle = abs(columns - columns.mean()) <= np.ptp(columns) / 4
        found = drawn[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1] > 30
        if (due[rows, columns][middle] > 60).mean() > 0.4 and found.sum() <= _SPECK:
            yield f"nothing for {name}"
    # Black or grey dashes have no hue to be found by.
    dashes = (undashed[2] - bare[2] > 60) & (bare[1] < 60)
    places = unmatched(dashes, spread(undashed[2], np.minimum, 2) - picture[2] > 30, 1)
    if len(places) > max(1, (_counts(dashes) > _SPECK).sum() * 0.6):
        yield f"no dashes at {places[0].tolist()}"
    lettered = (fresh != bare).any(axis=0)
    for (what, allowed, has, hints), (_, _, needs, may) in zip(_marks(picture), _marks(fresh), strict=True):
        # A drawn label may be far from the end of a traced one, and still has its colour.
        lacking = np.vstack([unmatched(needs & ~lettered, hints, 1), unmatched(needs & lettered, hints, 12)])
        # Where two colours meet, smoothing leaves a thin line of a third.
        broad = has & np.roll(has, 1, 0) & np.roll(has, 1, 1) if what == "colour" else has
        for word, places in (("extra", unmatched(broad, may, 1)), ("missing", lacking)):
            if len(places) > allowed:
                yield f"{word} {what} at {places[0].tolist()}"


def _marks(image: Any) -> Iterator[tuple[str, int, Any, Any]]:
    """Each kind of mark, how many cells of it may differ, where it plainly is, and where it faintly is."""
    hue, saturation, value = image
    yield "drawing", 20, value < 215, (value < 252) | (saturation > 5)
    is_vivid, is_tinted = (saturation > 130) & (value > 100), saturation > 25
    for middle in range(0, 256, 8):
        off = abs((hue - middle + 128) % 256 - 128)
        yield "colour", 2, (off <= 4) & is_vivid, (off <= 12) & is_tinted


def _hsv(image: "Image") -> Any:
    """Its three planes, on white paper."""
    import numpy as np

    return np.asarray(on_paper(image).convert("HSV")).transpose(2, 0, 1).astype(np.int16, order="C")


def _counts(marked: Any) -> Any:
    return marked.reshape(-1, _CELL, marked.shape[1] // _CELL, _CELL).sum(axis=(1, 3))
