"""The voice takes and the music for a radio commercial, and its cue sheet."""

import random
import wave
from pathlib import Path

from wgym_desktop.apps_setup.audacity.project import Clip, write_project
from wgym_desktop.apps_setup.audacity.sounds import MUSIC, SPEECH, Delivery, Sound, pcm
from wgym_desktop.apps_setup.memo import Memo
from wgym_desktop.checkers.audio.mix import RATE
from wgym_desktop.sdk import company_for

SECONDS = 20
FADE = (SECONDS - 2, SECONDS)

_BEDS = ("bright-morning.wav", "city-lights.wav", "open-road.wav")
_USES = ("radio and online", "online only", "internal presentations only")


class Spot:
    """Times are whole tenths of a second, so that a dragged clip is never near enough to an edge to snap."""

    def __init__(self, seed: int) -> None:
        chance = random.Random(f"spot {seed}")
        self._company = company_for(seed)
        names = ("Hook", "Offer A", "Offer B", "Sign-off")
        self._clips = [Sound(name, chance.randint(21, 26) / 10, SPEECH, -7, seed) for name in names]
        self.starts = {clip: place * 3.0 for place, clip in enumerate(self._clips)}
        hook, *offers, sign_off = self._clips
        self.approved, self.rejected = chance.sample(offers, 2)
        tenths = {hook: (23, 38), self.approved: (73, 89), sign_off: (126, 133)}
        self.cues = {clip: chance.randint(*limits) / 10 for clip, limits in tenths.items()}
        beds = [Sound(name, SECONDS + 3, MUSIC, -9, seed) for name in chance.sample(_BEDS, 3)]
        self._uses = dict(zip(beds, _USES, strict=True))
        self.bed, *self.unlicensed = beds
        self.duck = chance.randint(7, 14)
        self.under_voice = (round(self.cues[hook] - 0.6, 1), round(self.cues[sign_off] + 3.1, 1))
        self.code = f"{self._company.id[:4].upper()}{chance.randint(1000, 9999)}R"
        self.delivery = Delivery(f"{chance.choice([256, 320])} kbps MP3", 44100, 2, self.code)

    @property
    def memo(self) -> Memo:
        offers = {self.approved: "has the current price", self.rejected: "has last year's price"}
        hook, offer, sign_off = self.cues.values()
        down, up = self.under_voice
        sections = {
            "Voice": " ".join(sorted(f"{clip.name} {note}." for clip, note in offers.items()))
            + " Only the current price may be heard.",
            "Cues": f"The hook starts at {hook} s, the offer at {offer} s and the sign-off at {sign_off} s.",
            "Music licences": "\n".join(sorted(f"{bed.name}: {use}" for bed, use in self._uses.items())),
            "Music": f"One bed, from its beginning, starting at 0 s. From {down} s to {up} s it is "
            f"{self.duck} dB lower, and elsewhere at its own level.",
            "Ending": f"The bed fades to silence from {FADE[0]} s to {FADE[1]} s, and the spot ends there.",
            "For the station": f"MP3 at a constant {self.delivery.encoding.removesuffix(' MP3')}, stereo, "
            f"{self.delivery.rate} Hz. Its title tag is the spot's code, {self.code}.",
        }
        return Memo("cue-sheet.pdf", "Cue sheet: the spring radio spot", sections)

    def write(self, folder: Path) -> None:
        clips = [Clip(clip.name, start, clip.samples()) for clip, start in self.starts.items()]
        write_project(folder / "spot.aup3", {"Voice": clips})
        for bed in self._uses:
            with wave.open(str(folder / bed.name), "wb") as file:
                file.setparams((1, 2, RATE, 0, "NONE", ""))
                file.writeframes(pcm(bed.samples()))
        self.memo.write(folder, self._company)
