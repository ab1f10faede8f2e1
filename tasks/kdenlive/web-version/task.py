"""The cuts are given in the first edit's times, and each edit moves all that follows it. So order matters."""

from wgym_desktop.apps_setup.kdenlive import gestures
from wgym_desktop.apps_setup.kdenlive.footage import timecode
from wgym_desktop.apps_setup.kdenlive.gestures import Steps
from wgym_desktop.apps_setup.kdenlive.project_file import FREE_BIN, inputs
from wgym_desktop.sdk import (
    Claim,
    Facts,
    Free,
    Goal,
    Match,
    Say,
    Stage,
    Workflow,
    like,
    near,
    nothing_else_changed,
    only,
    press,
)

from .render import rendered
from .scenario import PROJECT, Tutorial

FILM = "output/how-to.mp4"

REQUEST = f"""\
The how-to film in input/how-to.kdenlive, which is open in Kdenlive, is going on our website. Make the web \
version that input/brief.pdf describes, which the Documents button on the taskbar shows: take out the \
frames that are not cleared, make the time-lapse by changing the clip's speed, and mark the chapters, all to \
the frame. Then render it as {FILM}. The input and output folders are in /home/user/Desktop.

Leave the first shot, the tracks, the project's settings and the media files as they are. Add no other \
clips, effects, compositions or subtitles, and take nothing out of the bin. Save the project in place."""

FREE = [
    FREE_BIN,
    Free(("no track compositing",), "The film has one track, which is opaque."),
    *(Free(("Master", "Effects", name), "The film has no sound to mix.") for name in ("volume", "panner")),
]


def straight_after(now: Facts, *names: str) -> Match:
    """The start of a clip that follows the last of these that is there. A gap is still to be closed."""
    clips = [now["Clips"][name] for name in names if name in now.get("Clips", {})]
    end = clips[-1]["start"] + clips[-1]["length"] if clips else 0
    return Match(str(end), lambda start: start == end, lambda start: start > end)


def build(seed: int) -> Workflow:
    film = Tutorial(seed)
    slow, chapters = film.clips[1], film.chapters

    def cleared(now: Facts, start: Facts) -> Goal:
        """Where the first of them starts is for the time-lapse to say."""
        clips: Facts = {}
        for shot in film.shots[2:]:
            cut = shot.blemish
            clips[shot.file] = {"length": cut.start} | (
                {"start": straight_after(now, *clips)} if clips else {}
            )
            rest = {"track": "V1", "from": cut.stop, "length": shot.length - cut.stop}
            clips[f"{shot.file} (2)"] = rest | {"start": straight_after(now, shot.file)}
        return {"Clips": clips}

    def sped_up(now: Facts, start: Facts) -> Goal:
        """Kdenlive rounds the speed, so that the last frame shown may be one step off."""
        speed = film.percent / 100
        lapse = {"length": film.lapse, "speed": near(speed, speed / film.lapse)}
        return {
            "Clips": {slow.source: lapse, film.shots[2].file: {"start": straight_after(now, slow.source)}}
        }

    def clear(left_in: int) -> Steps:
        steps = gestures.look_up(film.memo, "Two stretches must go. Taking the later first keeps the times.")
        for cut in reversed(film.cuts):
            steps.append(
                Say(f"Cut at {timecode(cut.start)} and {timecode(cut.stop - left_in)}, and extract.")
            )
            steps += gestures.extract(range(cut.start, cut.stop - left_in))
        return steps

    def speed_up(percent: int) -> Steps:
        return [
            *gestures.look_up(film.memo, f"{slow.length} frames must play in {film.lapse}."),
            Say(f"Set the speed to {percent}%."),
            *gestures.change_speed(slow.start + 10, percent),
            Say("Remove the space that this leaves."),
            *gestures.close_gap(slow.end - 10),
        ]

    def mark(guides: dict[int, str]) -> Steps:
        steps = gestures.look_up(film.memo, "Each shot has a chapter's title.")
        for frame, title in guides.items():
            steps += [Say(f"Add the guide {title} at {timecode(frame)}."), *gestures.add_guide(frame, title)]
        return steps

    *starts, last = chapters
    one_cut_forgotten = dict(zip([*starts, last + len(film.cuts[0])], chapters.values(), strict=True))
    stages = [
        Stage(
            "clearance",
            "Take out the frames that are not cleared, and close the gaps.",
            Claim(PROJECT, cleared),
            oracle=clear(left_in=0),
            slip=clear(left_in=1),
        ),
        Stage(
            "time-lapse",
            "Make the time-lapse, and close the gap after it.",
            Claim(PROJECT, sped_up),
            oracle=speed_up(film.percent),
            slip=speed_up(200),
            answers=[str(film.percent)],
        ),
        Stage(
            "chapters",
            "Mark the chapters with guides.",
            Claim(PROJECT, {"Guides": only({like(title): at for at, title in chapters.items()})}),
            oracle=mark(chapters),
            slip=mark(one_cut_forgotten),
            needs=["clearance", "time-lapse"],
        ),
        Stage(
            "render",
            f"Render the finished edit as /home/user/Desktop/{FILM}.",
            rendered(FILM, film),
            oracle=[Say("Render the whole project."), *gestures.render(FILM)],
            slip=[*gestures.seek(last), press("o"), *gestures.render(FILM, "Selected zone")],
            needs=["clearance", "time-lapse"],
        ),
    ]
    return Workflow(
        film.company.ticket(REQUEST),
        stages,
        [nothing_else_changed(stages, FREE)],
        save=gestures.SAVE,
        write_inputs=inputs(PROJECT, film.shots, {"V1": film.clips}, film.memo, film.company),
    )
