"""The notes name a cutaway by its subject. The log tells the good take, and only the picture its file."""

from wgym_desktop.apps_setup.kdenlive import gestures
from wgym_desktop.apps_setup.kdenlive.gestures import Steps
from wgym_desktop.apps_setup.kdenlive.interview import PROJECT, Interview
from wgym_desktop.apps_setup.kdenlive.project_file import inputs
from wgym_desktop.checkers.comparing import all_of
from wgym_desktop.checkers.kdenlive_edits import (
    cut_in,
    faded_out,
    media_kept,
    on_timeline,
    synced,
    timed,
    undisturbed,
)
from wgym_desktop.checkers.kdenlive_project import Clip, timecode
from wgym_desktop.model.oracle import Say
from wgym_desktop.model.task import Guard, Stage, Workflow

KEEP = "Do not cut or move the interview itself, add other clips or effects, or change the media files."

REQUEST = f"""\
The director has seen the first assembly of input/interview.kdenlive, which is open in Kdenlive. Her notes \
are in input/edit-notes.pdf, which the Documents button on the taskbar shows. Carry them out: retime the \
name card, cut in the two cutaways from the takes in the bin, fit the music, and add the two fades at the \
end. The fades may be 2 frames out, and all else must be right to the frame.

{KEEP} Save the project in place."""


def build(seed: int) -> Workflow:
    film = Interview(seed)
    card, goal, music, end = film.card, film.card_goal, film.music, film.picture.length
    picture_fade, music_fade = film.fades.values()
    b_roll = [take.shot.file for take in film.takes]
    slots = list(zip(film.subjects, film.slots, strict=True))
    cutaways = [
        Clip(film.take(subject).shot.file, start, film.take(subject).action, length)
        for subject, (start, length) in slots
    ]
    chorus = cutaways[0].start + film.lead

    def retime(start: int) -> Steps:
        finding = f"The name card runs from {timecode(start)}, for {goal.length} frames."
        return [
            *gestures.look_up(film.memo, finding),
            Say("Drag the name card along V2, and then its end."),
            gestures.move("V2", card.length // 2, start - card.start),
            *gestures.trim_end("V2", start + card.length, start + goal.length),
        ]

    def cut_away(*, last_is_good: bool) -> Steps:
        steps = gestures.look_up(film.memo, "The camera log tells which takes are good.")
        for (subject, (start, length)), good in zip(slots, (True, last_is_good), strict=True):
            take = film.take(subject, good=good)
            steps.append(
                Say(f"Mark {length} frames of {take.shot.file}, and drag them to {timecode(start)}.")
            )
            steps += gestures.place(film.takes.index(take), take.action, length, "V2", start)
        return steps

    def fit_music(lead: int) -> Steps:
        return [
            Say(f"The chorus is {lead} frames late. Trim that off the music's head, and close up."),
            *gestures.trim_start("A1", 0, lead),
            gestures.move("A1", 120, -lead),
            Say("Drag its end to the end of the interview."),
            *gestures.trim_end("A1", music.end - lead, end),
        ]

    def fade(of_music: int) -> Steps:
        return [
            Say("Drag the top right corner of each clip inwards."),
            *gestures.fade_out("V1", end, picture_fade),
            *gestures.fade_out("A1", end, of_music),
        ]

    rest = undisturbed(but=[card.source, music.source, *b_roll], fading=film.fades)
    return Workflow(
        film.company.ticket(REQUEST),
        [
            Stage(
                "name-card",
                "Retime the name card as the notes ask, to the frame.",
                on_timeline(PROJECT, timed(card.source, "V2", goal.start, goal.length)),
                oracle=retime(goal.start),
                slip=retime(goal.start + 2),
            ),
            Stage(
                "cutaways",
                "Cut in the two cutaways that the notes ask for, to the frame.",
                on_timeline(PROJECT, cut_in(cutaways, "V2", among=b_roll)),
                oracle=cut_away(last_is_good=True),
                slip=cut_away(last_is_good=False),
                answers=[clip.source for clip in cutaways],
            ),
            Stage(
                "music",
                "Fit the music as the notes ask, to the frame.",
                on_timeline(
                    PROJECT, synced(Clip(music.source, 0, film.lead, end), "A1", "the chorus", chorus)
                ),
                oracle=fit_music(film.lead),
                slip=fit_music(film.lead + 5),
            ),
            Stage(
                "fades",
                "Fade out the interview and the music as the notes ask, to within 2 frames.",
                on_timeline(PROJECT, faded_out(film.fades, within=2)),
                oracle=fade(music_fade),
                slip=fade(picture_fade),
                needs=["music"],
            ),
        ],
        [
            Guard(
                "assembly",
                KEEP,
                all_of(on_timeline(PROJECT, rest), media_kept([f"input/{each.file}" for each in film.media])),
            )
        ],
        save=gestures.SAVE,
        write_inputs=inputs(PROJECT, film.media, film.tracks, film.memo, film.company),
    )
