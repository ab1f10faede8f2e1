"""Sound effects that were recorded in one run, with a hum and a DC offset, and the recordist's log."""

import random
from pathlib import Path

import numpy as np

from wgym_desktop.apps_setup.audacity.project import Clip, write_project
from wgym_desktop.apps_setup.audacity.sounds import EFFECTS, Delivery, Sound, recording
from wgym_desktop.apps_setup.memo import Memo
from wgym_desktop.checkers.audio.mix import RATE, Span, amplitude
from wgym_desktop.sdk import company_for

HUM_DBFS = -24
SOURCES = {"generator": 50, "mains": 60, "pump": 90, "lighting": 120, "fan": 150, "compressor": 180}
"""With the frequency that each hums at."""

_SUBJECTS = ("chain-hoist", "gate-latch", "gravel-pour", "roller-door", "steam-valve", "tarp-flap")
_FLAWS = ("someone spoke", "a van went by", "the stand was knocked", "a phone rang")


class FieldRecording:
    def __init__(self, seed: int) -> None:
        chance = random.Random(f"field recording {seed}")
        self._company = company_for(seed)
        self.source = list(SOURCES)[seed * 5 % len(SOURCES) - 2]
        self.hertz, self.offset = SOURCES[self.source], chance.randint(8, 15) / 100
        self.delivery = Delivery("24-bit WAV", chance.choice([44100, 48000]), 1)
        self.starts: dict[Sound, float] = {}
        self.seconds = 1.5
        for number in range(1, 6):
            take = Sound(
                f"take {number}", chance.randint(17, 26) / 10, EFFECTS, chance.uniform(-11, -8), seed
            )
            self.starts[take] = self.seconds
            self.seconds = round(self.seconds + take.seconds + chance.randint(14, 19) / 10, 1)
        self.takes = list(self.starts)
        self.spoiled = dict(zip(chance.sample(self.takes, 2), chance.sample(_FLAWS, 2), strict=True))
        good = [take for take in self.takes if take not in self.spoiled]
        self.keepers = dict(zip(chance.sample(_SUBJECTS, 3), good, strict=True))

    def span(self, take: Sound) -> Span:
        return round(self.starts[take] - 0.2, 1), round(self.starts[take] + take.seconds + 0.2, 1)

    @property
    def memo(self) -> Memo:
        notes = {take: f"good. Library name: {name}" for name, take in self.keepers.items()}
        notes |= {take: f"no good, {flaw}" for take, flaw in self.spoiled.items()}
        hums = ", ".join(f"{source} {hertz} Hz" for source, hertz in SOURCES.items())
        sections = {
            "Takes, in the order recorded": "\n".join(
                f"{take.name.capitalize()}: {notes[take]}" for take in self.takes
            ),
            "Faults": "The recorder adds a DC offset. One steady hum got into the whole session.",
            "What hums on the site": f"{hums.capitalize().replace('hz', 'Hz')}.",
            "The library's format": f"WAV, 24-bit PCM, mono, at {self.delivery.rate} Hz.",
        }
        return Memo("session-log.pdf", "Session log: effects from the depot", sections)

    def write(self, folder: Path) -> None:
        hum = np.sin(2 * np.pi * self.hertz / RATE * np.arange(round(self.seconds * RATE)))
        samples = recording(self.starts, self.seconds) + hum * amplitude(HUM_DBFS) + self.offset
        write_project(folder / "depot.aup3", {"Depot": [Clip("Session", 0, samples)]})
        self.memo.write(folder, self._company)
