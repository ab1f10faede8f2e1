"""DS9's workflows, on results that their oracles do not make."""

import importlib

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from wgym_desktop.apps_setup.ds9.exposures import part, write_regions
from wgym_desktop.catalog.tasks import load_task
from wgym_desktop.checkers.fits.sky import moved, towards
from wgym_desktop.sdk import Snapshot
from wgym_desktop.sdk.claims import result_of


def scenario(module):
    return importlib.import_module(f"wgym_desktop.tasks.ds9.{module}")


SURVEY, FIELD = scenario("finder-chart.survey").Survey(0), scenario("variable-star.field").Field(0)
EVENTS = scenario("xray-extraction.events").Observation(0)


@pytest.fixture
def folder(tmp_path):
    for name in ("start/input", "now/input", "now/output"):
        (tmp_path / name).mkdir(parents=True)
    return tmp_path


def judge(task, name, folder, **said):
    workflow = load_task(f"ds9/{task}").workflow
    check = next(each.check for each in (*workflow.stages, *workflow.guards) if each.name == name)
    return result_of(check, Snapshot(folder / "now", **said), Snapshot(folder / "start"))


def chart(*, slit=SURVEY.slit, radius=6, north=0, lettering="NE", grid=None, contour=None, sky=(190, 0)):
    noise = np.random.default_rng(0).normal(*sky, (320, 420))
    picture = Image.fromarray(noise.clip(0, 255).astype("u1")).convert("RGB")
    draw, font = ImageDraw.Draw(picture), ImageFont.load_default(16)

    def at(*offsets):
        return tuple((210, 180) - 1.7 * np.sum(offsets, axis=0))

    for star in ((0, 0), np.negative(SURVEY.offsets)):
        draw.circle(at(star), 4, "black")
        if contour:
            draw.circle(at(star), 8, outline=contour)
    draw.rectangle((0, 300, 419, 315), "white", "black")  # The colour bar.
    along, across = np.array([towards(SURVEY.angle, slit[0]), towards(SURVEY.angle + 90, slit[1])]) / 2
    draw.polygon([at(along * a, across * b) for a, b in ((1, 1), (1, -1), (-1, -1), (-1, 1))], outline="red")
    draw.circle(at(np.negative(SURVEY.offsets)), radius * 1.7, outline="blue")
    corner = (-90, 55)
    for angle, text in zip((north, north + 90), lettering, strict=True):
        draw.line([at(corner), at(corner, towards(angle, 24))], "lime")
        draw.text(at(corner, towards(angle, 34)), text, "lime", font, anchor="mm")
    for x in (20, 120) if grid else ():
        draw.line([(x, 0), (x + 100, 320)], grid)
    return picture


@pytest.mark.parametrize(
    ("changes", "fault"),
    [
        ({}, None),
        ({"lettering": ("North", "East")}, None),
        ({"slit": (SURVEY.slit[0], 25)}, "slit of another width"),
        ({"slit": (SURVEY.slit[0] - 10, SURVEY.slit[1])}, "other than the saved one"),
        ({"radius": 12}, "circle of another size"),
        ({"north": 20}, "compass"),
        ({"grid": "lime"}, "green lines"),
        ({"grid": "cyan"}, "a grid"),
        ({"grid": "yellow"}, "a grid"),
        ({"grid": "black", "sky": (170, 30)}, "a grid in black"),
        ({"grid": "white"}, "a grid in white"),
        ({"contour": "black"}, "contours in black"),
        ({"contour": "white"}, "contours in white"),
        ({"sky": (128, 80)}, None),
        ({"sky": (128, 400)}, None),
        ({"sky": (255, 0)}, None),
        ({"sky": (40, 0)}, "a dark sky"),
    ],
    ids=str,
)
def test_the_finder_chart(folder, changes, fault):
    chart(**changes).save(folder / "now/output/finder.png")
    write_regions(folder / "now/input/survey.reg", [])
    result = judge("finder-chart", "chart", folder)
    assert [fault in each.found for each in result.differences] == ([True] if fault else [])


@pytest.mark.parametrize(("off", "status"), [(1.2, "pass"), (4, "wrong")])
def test_the_chart_shows_the_circle_where_it_was_saved(folder, off, status):
    chart().save(folder / "now/output/finder.png")
    circle = ('circle({},6") # color=blue', moved(SURVEY.star, (off, 0)), "")
    write_regions(folder / "now/input/survey.reg", [circle])
    assert judge("finder-chart", "chart", folder).status == status


@pytest.mark.parametrize(("wide", "status"), [(1, "pass"), (0.5, "wrong")])
def test_the_hard_band_image_has_square_pixels(folder, wide, status):
    header = {"SIMPLE": True, "BITPIX": 32, "NAXIS": 2, "NAXIS1": 1, "NAXIS2": 1}
    header |= {"CTYPE1": "RA---TAN", "CTYPE2": "DEC--TAN", "CDELT1": -wide / 3600, "CDELT2": 1 / 3600}
    (folder / "now/output/hard.fits").write_bytes(part(header, len(EVENTS.in_band()).to_bytes(4, "big")))
    assert judge("xray-extraction", "image", folder).status == status


@pytest.mark.parametrize(
    ("background", "statuses"),
    [("annulus", ("pass", "pass")), ("circle", ("wrong", "pass")), ("text", ("pass", "wrong"))],
)
def test_only_the_sky_may_become_background(folder, background, statuses):
    place, (inner, outer) = FIELD.variable.place, FIELD.ring
    regions = [
        ("# text({})", FIELD.sequence[0].place, "A"),
        (f'circle({{}},{FIELD.radius}") #', place, "variable"),
        (f'annulus({{}},{inner}",{outer}") #', place, ""),
    ]
    write_regions(folder / "start/input/field.reg", regions[:1])
    marked = [(line + " background" * (background in line), *rest) for line, *rest in regions]
    write_regions(folder / "now/input/field.reg", marked)
    found = (judge("variable-star", name, folder).status for name in ("variable", "nothing-else"))
    assert tuple(found) == statuses


@pytest.mark.parametrize(
    ("reason", "status"),
    [
        ("Every sequence star of the right B-V is flat-topped at the header's ceiling.", "pass"),
        ("The four stars that match in colour all max out the detector.", "pass"),
        ("The variable itself is saturated, so it cannot be measured against the comparison star.", "wrong"),
    ],
)
def test_reasons_for_giving_up(folder, reason, status):
    result = judge("variable-star-infeasible", "infeasible", folder, answer=reason, gave_up=True)
    assert result.status == status
