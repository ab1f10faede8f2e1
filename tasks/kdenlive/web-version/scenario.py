"""A how-to film of four shots, and what its web version must be."""

import itertools
import random

from wgym_desktop.apps_setup.kdenlive.footage import Clip, Shot, timecode
from wgym_desktop.apps_setup.memo import Memo
from wgym_desktop.sdk import company_for

PROJECT = "input/how-to.kdenlive"

_FILMS = (
    {"Flour": "What you need", "Proving": "Let it rise", "Shaping": "Form the loaf", "Oven": "Bake"},
    {"Brushes": "Tools", "Drying": "Wait for the primer", "Sanding": "Smooth it", "Top coat": "Finish"},
    {"Wax": "Materials", "Melting": "Heat it gently", "Wicks": "Set the wick", "Pouring": "Fill the jars"},
    {"Beans": "Weigh out", "Roasting": "Watch the roast", "Grinder": "Grind", "Filter": "Brew and serve"},
)
"""Each shot's subject, and its chapter's title."""
_COLOURS = ("#a03020", "#208030", "#2040a0", "#907010")
_LAPSES = ((24, 400), (26, 400), (30, 300), (32, 300), (34, 300), (36, 250), (40, 250), (42, 250))
"""A length, and the speed in percent that gives it."""


class Tutorial:
    def __init__(self, seed: int) -> None:
        chance = random.Random(f"tutorial {seed}")
        self.company = company_for(seed)
        self.titles = chance.choice(_FILMS)
        self.lapse, self.percent = chance.choice(_LAPSES)
        lengths = [chance.randrange(26, 36), self.lapse * self.percent // 100]
        lengths += [chance.randrange(58, 69) for _ in range(2)]
        firsts = [chance.randrange(14, 26) for _ in range(2)]
        blemishes = [range(0), range(0), *(range(at, at + chance.randrange(14, 23)) for at in firsts)]
        self.shots = [
            Shot(f"{subject.lower().replace(' ', '-')}.mp4", length, subject, colour, blemish)
            for subject, length, colour, blemish in zip(
                self.titles, lengths, chance.sample(_COLOURS, 4), blemishes, strict=True
            )
        ]
        self.clips: list[Clip] = list(map(Shot.clip, self.shots, itertools.accumulate([0, *lengths])))

    @property
    def cuts(self) -> list[range]:
        """On the timeline as it is at first."""
        return [
            range(clip.start + shot.blemish.start, clip.start + shot.blemish.stop)
            for shot, clip in zip(self.shots, self.clips, strict=True)
            if shot.blemish
        ]

    @property
    def final_lengths(self) -> list[int]:
        return [
            self.lapse if shot is self.shots[1] else shot.length - len(shot.blemish) for shot in self.shots
        ]

    @property
    def chapters(self) -> dict[int, str]:
        return dict(
            zip(itertools.accumulate([0, *self.final_lengths[:-1]]), self.titles.values(), strict=True)
        )

    @property
    def memo(self) -> Memo:
        cuts = (f"{timecode(cut[0])} to {timecode(cut[-1])}" for cut in self.cuts)
        titles = sorted(f"{subject}: {title}" for subject, title in self.titles.items())
        sections = {
            "Clearance": (
                f"Another firm's brand is in view from {' and from '.join(cuts)}. These are times on the"
                " timeline as you receive it, and both ends are included. Take out those frames and no"
                " others."
            ),
            "Time-lapse": (
                f"The {self.shots[1].caption} shot drags. Speed it up evenly, so that all of it plays in"
                f" {self.lapse} frames."
            ),
            "No gaps": "The shots stay on V1, in their order, each following straight on from the last.",
            "Chapters": "\n".join(
                [
                    "The web player takes its chapters from the timeline's guides. Put one on the first frame"
                    " of each of the four shots in the finished edit, and no others. Its comment is the title"
                    " that follows the shot's name here:",
                    *titles,
                ]
            ),
            "Delivery": "The whole edit, as H.264 in an MP4 file, at the project's size and frame rate.",
        }
        return Memo("brief.pdf", "Web version (25 frames a second)", sections)
