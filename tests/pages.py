"""Runs on disk with no desktop behind them, and a real browser to look at their pages in."""

import contextlib
import shutil

import numpy as np
from playwright.sync_api import sync_playwright

from tests.diagnosis.stories import does, found, story
from wgym_desktop.model import events
from wgym_desktop.model.geometry import Screen
from wgym_desktop.runs.run import Run
from wgym_desktop.runs.writer import RunWriter

SCREEN = Screen(320, 200)


def bars(index):
    """Each step adds a red bar on white, so that a frame says which it is."""
    pixels = np.full((SCREEN.height, SCREEN.width), 0xFFFFFF, np.uint32)
    pixels[:40, : 40 * index] = 0xFF0000
    return pixels


def stored(folder, told, frame=bars, reasoning="Thought {}.", **header):
    writer = RunWriter(folder, told.header.model_copy(update={"screen": SCREEN, "title": "Sums"} | header))
    for event in told.events:
        if isinstance(event, events.Step):
            thought = reasoning.replace("{}", str(event.index))
            writer.append(events.Round(index=event.round, actor="agent", seconds=0, reasoning=thought))
            event = event.model_copy(update={"frame": writer.frames.add(frame(event.index))})
        writer.append(event)
    return Run.open(folder)


def sums(value):
    """Any value but 1240 is a slip at step 3."""
    entry = does("b", line="type 1240") if value == 1240 else does("b", found(value), f"type {value}")
    return story(does("a"), "click 80 150", entry, does("c"), does("d"))


@contextlib.contextmanager
def chromium():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    assert path, "these tests need chromium on PATH"
    quiet = ["--disable-gpu", "--disable-background-networking", "--disable-component-update"]
    with sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=path, args=quiet)


def colour_at(page, x, y, side=0):
    """Of a desktop pixel, once its frame is painted."""
    canvas = page.locator(".desktop canvas").nth(side)
    canvas.and_(page.locator("[aria-busy=false]")).wait_for()
    read = """(canvas, [x, y]) => [...canvas.getContext("2d")
        .getImageData(x * canvas.width, y * canvas.height, 1, 1).data].slice(0, 3)"""
    return tuple(canvas.evaluate(read, [x / SCREEN.width, y / SCREEN.height]))
