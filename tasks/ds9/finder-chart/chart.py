"""Judges a chart at any zoom and pan: the slit and the circle say how the sky lies on it."""

import math
from collections.abc import Iterator

import numpy as np
from PIL import Image, ImageFilter

from wgym_desktop.apps_setup.ds9.exposures import SIGMA
from wgym_desktop.checkers.fits.sky import Array, offset, position_angle
from wgym_desktop.sdk import Facts

from .survey import RADIUS, SCALE, Survey

_FEW_PIXELS, _ARM, _LETTERING = 15, 20, 70
"""Too few to be a region, a short arm of a compass, and how far large lettering reaches from its region."""
_PURE, _VISIBLE = 120, 8
"""Of 255: how far a colour's channel is above the others, and the target below the sky."""


def _is_upright(compass: Array) -> bool:
    """It is two arms, which may be dashed, that go up and left from a corner, and their lettering."""
    near = {(east + x, north + y) for east, north in compass.tolist() for x in (-1, 0, 1) for y in (-1, 0, 1)}
    for east, north in compass.tolist():
        arms = [((east + by, north) in near, (east, north + by) in near) for by in range(_ARM)]
        if min(map(sum, zip(*arms, strict=True))) > 0.8 * _ARM:
            return bool(np.mean(abs((compass - (east, north)).min(axis=1)) < _LETTERING) > 0.95)
    return False


def _is_ruled(ink: Array, length: float) -> bool:
    """Some straight line has that many more pixels of ink than those 4 pixels to either side of it."""
    for angle in np.radians(np.arange(0, 180, 0.5)):
        across = ink @ (math.cos(angle), math.sin(angle))
        lines = np.pad(np.convolve(np.bincount((across - across.min()).astype(int)), (1, 1)), 4)
        if np.max(lines[4:-4] - np.maximum(lines[:-8], lines[8:])) > length:
            return True
    return False


def _thin(is_ink: Array) -> Array:
    """Without solid patches, such as the core of a star."""
    solid = Image.fromarray(is_ink).filter(ImageFilter.MinFilter(3)).filter(ImageFilter.MaxFilter(5))
    return np.asarray(is_ink & ~np.asarray(solid))


def faults(survey: Survey, saved: Facts, areas: Facts) -> Iterator[str]:
    top_left, top_right, bottom_left, bottom_right = (np.asarray(each.image) for each in areas.values())
    halves = np.hstack([top_left, top_right]), np.hstack([bottom_left, bottom_right])
    pixels = np.vstack(halves)[..., :3].astype(int)
    # As east and north, if the chart is the right way round.
    places = -np.indices(pixels.shape[:2])[::-1].transpose(1, 2, 0)
    lead = pixels - np.median(pixels, axis=2, keepdims=True)
    slit, compass, circle = (places[lead[..., channel] > _PURE] for channel in range(3))
    for name, drawn in (("red slit", slit), ("green compass", compass), ("blue circle", circle)):
        if len(drawn) < _FEW_PIXELS:
            yield f"no {name}"
            return
    target, star = ((each.min(axis=0) + each.max(axis=0)) / 2 for each in (slit, circle))
    along = list(np.linalg.eigh(np.cov(slit.T))[1][:, -1])
    per_arcsec = np.ptp(slit @ along) / survey.slit[0]
    if abs((position_angle(along) - survey.angle + 90) % 180 - 90) > 2.5:
        yield f"a slit at {position_angle(along) % 180:.0f} degrees from the top, towards the left"
    # The saved centres have a latitude of their own, which would hide a chart made before a correction.
    centres = {each.get("colour"): each["centre"] for each in saved.values() if "centre" in each}
    apart = offset(centres.get("blue", survey.star), centres.get("red", survey.target))
    if math.dist((target - star) / per_arcsec, apart) > 3:
        yield "a slit that is cut off, or a slit or circle other than the saved one"
    sizes = (
        ("slit of another width", (slit - target) @ (along[1], -along[0]), survey.slit[1] / 2),
        ("circle of another size", np.linalg.norm(circle - star, axis=1), RADIUS),
    )
    for name, out, arcsec in sizes:
        if abs(np.median(abs(out)) - arcsec * per_arcsec) > 1.5 + 0.1 * arcsec * per_arcsec:
            yield f"a {name}"
    if not _is_upright(compass):
        yield "green lines other than a compass that points up and to the left"
    if per_arcsec * SCALE < 0.7:
        yield "too small a scale"
    away, is_grey = np.linalg.norm(places - target, axis=2) / per_arcsec, np.ptp(pixels, axis=2) < 8
    if is_grey[away < 30].mean() < 0.7:
        yield "a sky that is not grey"
        return
    # Only the marked star has a mixed colour.
    marked = target + per_arcsec * np.array(offset(survey.target, survey.drifting))
    mixed = places[lead.min(axis=2) < -_PURE]
    if np.sum(np.linalg.norm(mixed - marked, axis=1) > RADIUS * per_arcsec + _LETTERING) > _FEW_PIXELS:
        yield "a grid, contours or other marks"
    # Between the regions there is only sky, and no colour bar.
    regions = np.vstack([slit, compass, circle, mixed])
    among = (away < 100) & np.all((regions.min(axis=0) <= places) & (places <= regions.max(axis=0)), axis=2)
    circled = np.linalg.norm(places - star, axis=2) < RADIUS * per_arcsec
    for name, shade in (("black", 0), ("white", 255)):
        is_ink = np.all(pixels == shade, axis=2)
        # Under a hard stretch the noise has that shade too, and lines up by chance.
        share = is_ink[among].mean()
        if share and _is_ruled(places[is_ink & among], (40 + 400 * share) * per_arcsec):
            yield f"a grid in {name}"
        if _thin(is_ink)[circled].mean() > 0.08 + share:
            yield f"contours in {name}"
    sky = np.median(pixels[is_grey & (away < 30)])
    if sky < 64:
        yield "a dark sky"
    core = pixels[is_grey & (away < 2.2 * SIGMA * SCALE)]
    if not core.size or core.mean() > sky - _VISIBLE:
        yield "a target that does not show dark against the sky"
