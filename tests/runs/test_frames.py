"""Which frames are stored whole, and which as patches."""

import numpy as np
import pytest

from wgym_desktop.model.frame import to_pixels
from wgym_desktop.runs.blobs import Blobs
from wgym_desktop.runs.frames import FrameStore, load_frame


def noise(seed):
    return np.random.default_rng(seed).integers(2**24, size=(100, 100), dtype=np.uint32)


def painted(screen, rows, seed):
    screen = screen.copy()
    screen[rows] = noise(seed)[rows]
    return screen


@pytest.fixture
def store(tmp_path):
    (blobs := Blobs(tmp_path)).folder.mkdir()

    def add_all(screens):
        frames = list(map(FrameStore(blobs).add, screens))
        for frame, screen in zip(frames, screens, strict=True):
            assert np.array_equal(to_pixels(load_frame(blobs, frame)), screen)
        return frames

    return add_all


def test_a_screen_that_comes_back_is_a_patch_over_its_old_base(store):
    window, dialog, back = store([noise(0), noise(1), painted(noise(0), np.s_[:2], 2)])
    assert window.base == back.base != dialog.base
    assert back.patch


def test_a_change_that_stays_becomes_a_base_and_is_not_stored_again_and_again(store):
    changed = painted(noise(0), np.s_[:30], 1)
    frames = store([noise(0), *(painted(changed, np.s_[99:], seed) for seed in range(2, 12))])
    assert frames[1].at == (0, 0)
    assert frames[-1].at == (0, 99)
    assert len({frame.base for frame in frames}) == 2


def test_the_same_screen_is_the_same_frame_even_once_its_base_is_forgotten(store):
    menu = painted(noise(0), np.s_[:2], 1)
    _, first, *_, again = store([noise(0), menu, *map(noise, range(2, 8)), menu])
    assert first.patch
    assert again == first
