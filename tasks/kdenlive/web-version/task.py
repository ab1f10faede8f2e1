"""The cuts are given in the first edit's times, and each edit moves all that follows it. So order matters."""

from wgym_desktop.apps_setup.kdenlive import gestures
from wgym_desktop.apps_setup.kdenlive.footage import SIZE
from wgym_desktop.apps_setup.kdenlive.gestures import Steps
from wgym_desktop.apps_setup.kdenlive.project_file import inputs
from wgym_desktop.apps_setup.kdenlive.tutorial import PROJECT, Tutorial
from wgym_desktop.checkers.comparing import all_of
from wgym_desktop.checkers.kdenlive_edits import (
    extracted,
    guided,
    media_kept,
    on_timeline,
    sped_up,
    undisturbed,
)
from wgym_desktop.checkers.kdenlive_project import timecode
from wgym_desktop.checkers.kdenlive_render import Scene, rendered
from wgym_desktop.model.oracle import Say, press
from wgym_desktop.model.task import Guard, Stage, Workflow

FILM = "output/how-to.mp4"
KEEP = "Leave the first shot and the media files as they are, and add no other clips or effects."

REQUEST = f"""\
The how-to film in input/how-to.kdenlive, which is open in Kdenlive, is going on our website. Make the web \
version that input/brief.pdf describes, which the Documents button on the taskbar shows: take out the \
frames that are not cleared, make the time-lapse, and mark the chapters, all to the frame. Then render it as \
{FILM}. The input and output folders are in /home/user/Desktop.

{KEEP} Save the project in place."""


def build(seed: int) -> Workflow:
    film = Tutorial(seed)
    slow, chapters = film.clips[1], film.chapters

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
    scenes = [
        Scene(shot.file, shot.colour, length)
        for shot, length in zip(film.shots, film.final_lengths, strict=True)
    ]
    rest = undisturbed(but=[shot.file for shot in film.shots[1:]])
    return Workflow(
        film.company.ticket(REQUEST),
        [
            Stage(
                "clearance",
                "Take out the frames that are not cleared, and close the gaps.",
                on_timeline(PROJECT, extracted({shot.file: shot.blemish for shot in film.shots[2:]}, "V1")),
                oracle=clear(left_in=0),
                slip=clear(left_in=1),
            ),
            Stage(
                "time-lapse",
                "Make the time-lapse, and close the gap after it.",
                on_timeline(PROJECT, sped_up(slow.source, "V1", film.lapse)),
                oracle=speed_up(film.percent),
                slip=speed_up(200),
                answers=[str(film.percent)],
            ),
            Stage(
                "chapters",
                "Mark the chapters with guides.",
                on_timeline(PROJECT, guided(chapters)),
                oracle=mark(chapters),
                slip=mark(one_cut_forgotten),
                needs=["clearance", "time-lapse"],
            ),
            Stage(
                "render",
                f"Render the finished edit as /home/user/Desktop/{FILM}.",
                rendered(FILM, SIZE, scenes),
                oracle=[Say("Render the whole project."), *gestures.render(FILM)],
                slip=[*gestures.seek(last), press("o"), *gestures.render(FILM, "Selected zone")],
                needs=["clearance", "time-lapse"],
            ),
        ],
        [
            Guard(
                "footage",
                KEEP,
                all_of(on_timeline(PROJECT, rest), media_kept([f"input/{each.file}" for each in film.shots])),
            )
        ],
        save=gestures.SAVE,
        write_inputs=inputs(PROJECT, film.shots, {"V1": film.clips}, film.memo, film.company),
    )
