"""Every seed of the Blender tasks has one clear answer, which differs from what the file starts with."""

import itertools
import math

import pytest

from wgym_desktop.catalog.tasks import defining_folder, load_task
from wgym_desktop.common.folder_imports import run_module
from wgym_desktop.model.numbers import mentions
from wgym_desktop.model.task import EFFORT

SEEDS = range(200)
PACKSHOT, TURNTABLE, PROP = (
    run_module(defining_folder(f"blender/{name}") / "task.py")
    for name in ("packshot", "turntable", "game-prop")
)


@pytest.mark.parametrize("name", ["packshot", "turntable", "game-prop"])
def test_tickets_hold_no_answer_and_match_their_difficulty(name):
    for seed in SEEDS[::5]:
        task = load_task(f"blender/{name}", seed)
        assert task.oracle_steps in EFFORT[task.difficulty]
        assert not [each for each in task.workflow.answers if mentions(task.workflow.instruction, each)]


def test_pixels_and_watts_need_no_rounding():
    for case in map(PACKSHOT.Studio, SEEDS):
        shot = case.shot
        assert shot.pixels() == [(side + 0.25) * shot.ppi for side in shot.trim]
        assert case.key.power % shot.key_to_fill == 0


def test_shots_are_whole_frames_and_an_angle_tells_neighbouring_frames_apart():
    for case in map(TURNTABLE.Film, SEEDS):
        assert all(round(shot.seconds * case.fps, 6).is_integer() for shot in case.shots)
        assert case.frames != 250
        assert 360 / case.frames > 0.5
        assert len({camera for _, camera in case.cuts}) == 3


def test_every_rim_is_sharp_and_has_room_for_its_bevel():
    for case in map(PROP.Delivery, SEEDS):
        prop = case.prop
        outline = [(0, 0), *prop.rings, (0, prop.height)]
        edges = [(r1 - r0, z1 - z0) for (r0, z0), (r1, z1) in itertools.pairwise(outline)]
        slopes = [math.degrees(math.atan2(rise, run)) for run, rise in edges]
        assert min(abs(after - before) for before, after in itertools.pairwise(slopes)) > 40
        assert min(math.hypot(*edge) for edge in edges) > 3 * prop.tier.bevel_mm / 1000


@pytest.mark.parametrize(
    ("light", "scale", "fits"),
    [
        ({"size": 3}, -1, True),
        ({"size": 1, "size y": 9}, 1, True),
        ({"size": 1, "size y": 9, "shape": "RECTANGLE"}, 1, False),
        ({"size": 420}, 1, False),
        ({"size": 1}, -4, False),
    ],
)
def test_a_fill_is_as_wide_as_its_size_and_scale_make_it(light, scale, fits):
    fill = {"light": light, "scale": [scale] * 3}
    assert (PACKSHOT.too_wide({"Objects": {"Fill": fill}}) is None) == fits
