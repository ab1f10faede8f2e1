"""The notes name a cutaway by its subject. The log tells the good take, and only the picture its file."""

from wgym_desktop.apps_setup.kdenlive import gestures
from wgym_desktop.apps_setup.kdenlive.footage import timecode
from wgym_desktop.apps_setup.kdenlive.gestures import Steps
from wgym_desktop.apps_setup.kdenlive.project_file import FREE_BIN, inputs
from wgym_desktop.sdk import ANY, Claim, Facts, Free, Match, Say, Stage, Workflow, near, nothing_else_changed

from .scenario import PROJECT, Interview

REQUEST = """\
The director has seen the first assembly of input/interview.kdenlive, which is open in Kdenlive. Her notes \
are in input/edit-notes.pdf, which the Documents button on the taskbar shows. Carry them out: retime the \
name card, cut in the two cutaways from the takes in the bin, fit the music, and add the two fades at the \
end, as Kdenlive's own fades on the clips. The fades may be 2 frames out, and all else must be right to the \
frame.

Do not shorten or move the interview itself. Add no other clips, effects, compositions or subtitles, leave \
the tracks, the mixer and the media files as they are, and take nothing out of the bin. Save the project \
in place."""

FREE = [FREE_BIN, Free(("Guides",), "Guides are in no film.")]


def clips(goal: Facts) -> Claim:
    return Claim(PROJECT, {"Clips": goal})


def frames(goal: int, *, on_the_way: int) -> Match:
    return Match(str(goal), lambda found: found == goal, lambda found: found == on_the_way)


def build(seed: int) -> Workflow:
    film = Interview(seed)
    card, goal, music, end = film.card, film.card_goal, film.music, film.picture.length
    picture_fade, music_fade = film.fades.values()
    slots = list(zip(film.subjects, film.slots, strict=True))
    cutaways = {
        take.shot.file: {"track": "V2", "start": start, "from": take.action, "length": length}
        for subject, (start, length) in slots
        for take in [film.take(subject)]
    }
    unused = {take.shot.file: None for take in film.takes}
    # Any part of the card will do, at any speed: it is a still.
    retimed = {"start": goal.start, "length": goal.length, "from": ANY, "speed": ANY}
    fitted = {
        "from": film.lead,
        "start": frames(0, on_the_way=film.lead),
        "length": frames(end, on_the_way=music.length - film.lead),
    }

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

    stages = [
        Stage(
            "name-card",
            "Retime the name card as the notes ask, to the frame.",
            clips({card.source: {"track": "V2", **retimed}}),
            oracle=retime(goal.start),
            slip=retime(goal.start + 2),
        ),
        Stage(
            "cutaways",
            "Cut in the two cutaways that the notes ask for, to the frame.",
            clips(unused | cutaways),
            oracle=cut_away(last_is_good=True),
            slip=cut_away(last_is_good=False),
            answers=list(cutaways),
        ),
        Stage(
            "music",
            "Fit the music as the notes ask, to the frame.",
            clips({music.source: {"track": "A1", **fitted}}),
            oracle=fit_music(film.lead),
            slip=fit_music(film.lead + 5),
        ),
        Stage(
            "fades",
            "Fade out the interview and the music as the notes ask, to within 2 frames.",
            clips({file: {"fade out": near(length, 2)} for file, length in film.fades.items()}),
            oracle=fade(music_fade),
            slip=fade(picture_fade),
            needs=["music"],
        ),
    ]
    return Workflow(
        film.company.ticket(REQUEST),
        stages,
        [nothing_else_changed(stages, FREE)],
        save=gestures.SAVE,
        write_inputs=inputs(PROJECT, film.media, film.tracks, film.memo, film.company),
    )
