"""An interview with a craftsman as first assembled, its B-roll, and the director's notes."""

import random
from dataclasses import dataclass

from wgym_desktop.apps_setup.kdenlive.footage import Clip, Media, Shot, Tune, timecode
from wgym_desktop.apps_setup.memo import Memo
from wgym_desktop.sdk import company_for

PROJECT = "input/interview.kdenlive"

_CRAFTS = {
    "Potter": ("Wheel", "Kiln"),
    "Smith": ("Forge", "Anvil"),
    "Weaver": ("Loom", "Dye vat"),
    "Joiner": ("Lathe", "Bench"),
}
_NAMES = ("Ada Moss", "Ines Roy", "Tom Vale", "Omar Finch")
_FAULTS = ("soft focus", "boom in shot", "overexposed", "camera shakes")
_COLOURS = ("#8a3b2a", "#2f6b3a", "#6b3a7a", "#86691c")


@dataclass(frozen=True)
class Take:
    shot: Shot
    subject: str
    number: int
    action: int
    """The frame at which the action starts."""
    remark: str


class Interview:
    def __init__(self, seed: int) -> None:
        chance = random.Random(f"interview {seed}")
        self.company = company_for(seed)
        craft = chance.choice(list(_CRAFTS))
        self.subjects = chance.sample(_CRAFTS[craft], 2)
        self.picture = Shot("interview.mp4", chance.randrange(235, 251), f"{craft}\ntalking", "#2b4f73")
        self.name = Shot("name-card.mp4", 75, chance.choice(_NAMES), "#30343b")
        self.tune = Tune("music.wav", 325, (220, 275, 330))

        self.takes: list[Take] = []
        good = dict(zip(self.subjects, chance.sample((1, 2), 2), strict=True))
        slates = chance.sample([(subject, number) for subject in self.subjects for number in (1, 2)], 4)
        actions = chance.sample(range(8, 34), 4)
        for row, (subject, number) in enumerate(slates):
            shot = Shot(f"A00{row + 1}.mp4", 75, f"{subject}\ntake {number}", _COLOURS[row])
            remark = "good" if number == good[subject] else chance.choice(_FAULTS)
            self.takes.append(Take(shot, subject, number, actions[row], remark))

        self.card = Clip(self.name.file, 0, 25)
        self.card_goal = Clip(self.name.file, chance.randrange(18, 32), chance.randrange(44, 56))
        self.slots = [(chance.randrange(low, low + 14), chance.randrange(27, 39)) for low in (95, 152)]
        """Each cutaway's start and length."""
        self.music = Clip(self.tune.file, 0, 175)
        self.lead = chance.randrange(20, 45)
        """How much of the music's head must go."""
        self.fades = {self.picture.file: chance.randrange(18, 27), self.tune.file: chance.randrange(36, 51)}

    def take(self, subject: str, *, good: bool = True) -> Take:
        return next(each for each in self.takes if (each.subject, each.remark == "good") == (subject, good))

    @property
    def media(self) -> list[Media]:
        return [*(take.shot for take in self.takes), self.picture, self.tune, self.name]

    @property
    def tracks(self) -> dict[str, list[Clip]]:
        return {"V2": [self.card], "V1": [self.picture.clip(0)], "A1": [self.music]}

    @property
    def memo(self) -> Memo:
        cutaways = (
            f"{subject}: from {timecode(start)} on the timeline, for {length} frames."
            for subject, (start, length) in zip(self.subjects, self.slots, strict=True)
        )
        log = sorted(
            f"{take.subject}, take {take.number}: {take.remark}. Action starts at {timecode(take.action)}."
            for take in self.takes
        )
        sections = {
            "Name card": (
                f"It comes too soon and goes too fast. Keep it on V2, from {timecode(self.card_goal.start)}"
                f" on the timeline, for {self.card_goal.length} frames."
            ),
            "Cutaways": "\n".join(
                ["Both go on V2. Use the good take, from the frame at which its action starts.", *cutaways]
            ),
            "Camera log (times are within each take)": "\n".join(log),
            "Music": (
                f"The chorus begins {timecode(self.slots[0][0] + self.lead)} into music.wav. That moment"
                " must fall on the first frame of the first cutaway. The music stays on A1 and plays"
                " unbroken, at its own speed, from the first frame of the interview to the last."
            ),
            "Ending": (
                f"The interview fades out to black over its last {self.fades[self.picture.file]} frames, and"
                f" the music fades out over its last {self.fades[self.tune.file]}."
            ),
        }
        return Memo("edit-notes.pdf", "Director's notes (25 frames a second)", sections)
