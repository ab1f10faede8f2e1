"""Plays examples/raise-price step by step. Run it with `python examples/play_in_python.py [RUN]`."""

import sys
from pathlib import Path

import wgym_desktop as wgym

with wgym.start(Path(__file__).parent / "raise-price", out=next(iter(sys.argv[1:]), None)) as episode:
    print(episode.instruction)
    seen = episode.step("click 215 88", reasoning="Browse the data.")
    print(seen.screenshot.size, seen.window)  # A PIL image: hand it to your model.
    x, y = next(widget for widget in episode.widgets() if widget.name == "10").centre
    episode.step({"type": "click", "x": x, "y": y}, r"type 12\n", "key ctrl+s")
    result = episode.finish()

print(result.outcome, result.run)
