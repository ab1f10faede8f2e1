"""A raw interview, and the producer's edit list."""

import random
from pathlib import Path

from wgym_desktop.apps_setup.audacity.project import Clip, write_project
from wgym_desktop.apps_setup.audacity.sounds import SPEECH, Delivery, Sound, recording
from wgym_desktop.apps_setup.memo import Memo
from wgym_desktop.checkers.audio.mix import Span
from wgym_desktop.sdk import company_for

PAUSE = 0.6
_PARTS = (
    "the first question", "the first answer", "the cough", "the rest of that answer", "the second question",
    "the second answer", "the client's name", "the end of that answer", "the aside", "the thanks",
)  # fmt: skip


class Interview:
    def __init__(self, seed: int) -> None:
        chance = random.Random(f"interview {seed}")
        self._company = company_for(seed)
        self.boost, self.peak = chance.randint(7, 13), chance.choice([-1.5, -2.5, -3.5, -4.5])
        self.delivery = Delivery("16-bit FLAC", chance.choice([44100, 48000]), 1)
        peaks = {"the cough": -3, "the second question": -13 - self.boost}
        self.starts: dict[Sound, float] = {}
        self.seconds = PAUSE
        for name in _PARTS:
            length = 1.0 if name in ("the cough", "the client's name") else chance.randint(13, 19) / 10
            sound = Sound(name, length, SPEECH, peaks.get(name, chance.uniform(-14, -12)), seed)
            self.starts[sound] = self.seconds
            self.seconds = round(self.seconds + length + PAUSE, 1)
        sounds = list(self.starts)
        self.cough, self.faint, self.name, self.aside = (sounds[place] for place in (2, 4, 6, 8))
        self.kept = [each for each in sounds if each not in (self.cough, self.name, self.aside)]

    def span(self, sound: Sound) -> Span:
        """From the middle of the pause before it to the middle of the one after."""
        start = self.starts[sound]
        return round(start - PAUSE / 2, 1), round(start + sound.seconds + PAUSE / 2, 1)

    @property
    def memo(self) -> Memo:
        cough, faint, name, aside = (
            "{:.1f} to {:.1f} s".format(*self.span(each))
            for each in (self.cough, self.faint, self.name, self.aside)
        )
        sections = {
            "Times": "All are seconds from the start of the raw recording, before any edit.",
            f"{cough}: a cough": "Cut it out, and close the gap.",
            f"{faint}: the second question": f"The host was off the microphone. Raise it by {self.boost} dB.",
            f"{name}: the guest names a client": "Replace it with silence of the same length.",
            f"{aside}: an aside, off the record": "Cut it out, and close the gap.",
            "Level": f"The highest peak of the finished programme must be {self.peak} dBFS.",
            "Master": f"FLAC, 16 bit, mono, at {self.delivery.rate} Hz.",
        }
        return Memo("edit-list.pdf", "Edit list: the founder's interview", sections)

    def write(self, folder: Path) -> None:
        clip = Clip("Raw recording", 0, recording(self.starts, self.seconds))
        write_project(folder / "interview.aup3", {"Interview": [clip]})
        self.memo.write(folder, self._company)
