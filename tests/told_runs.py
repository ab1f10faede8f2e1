"""Runs to be told, made with no desktop. Each step's frame is one flat colour."""

from PIL import Image

from tests.diagnosis.stories import PASS, found, story
from wgym_desktop.model import events
from wgym_desktop.model.frame import to_png
from wgym_desktop.model.geometry import Screen
from wgym_desktop.model.overlay import overlay_for
from wgym_desktop.runs.run import Run

SLIP = (("click 100 100", {"a": PASS}), ("type 1420", {"b": found(1420)}), ("click 500 300", {"d": PASS}))


def shade(step):
    return (40 * step % 240, 120, 200)


def told_run(folder, *steps, screen=(640, 480), said="", thought=0, change=None, header=None, **options):
    """`change` gives other fields to the steps with those numbers."""
    plain = story(*steps, **options)
    run = Run(folder, plain.header.model_copy(update={"screen": Screen(*screen), **(header or {})}))
    run.blobs.folder.mkdir(parents=True)
    pointer = (0, 0)
    for event in plain.events:
        if isinstance(event, events.Step):
            pointer = overlay_for(event.action, pointer).pointer if event.action else pointer
            frame = events.StoredFrame(
                base=run.blobs.add(to_png(Image.new("RGB", screen, shade(event.index))))
            )
            fields = {"frame": frame, "pointer": pointer, "at": event.index * thought}
            run.add(events.Round(index=event.index, actor="agent", seconds=thought, reasoning=said))
            event = event.model_copy(update=fields | (change or {}).get(event.index, {}))
        run.add(event)
    return run
