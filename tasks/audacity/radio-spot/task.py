"""The right take follows from its price, and the right bed from its licence."""

from wgym_desktop.apps_setup.audacity import gestures
from wgym_desktop.apps_setup.audacity.spot import FADE, SECONDS, Spot
from wgym_desktop.checkers import sound_checks as checks
from wgym_desktop.checkers.sound_checks import exported, in_project
from wgym_desktop.model.company import company_for
from wgym_desktop.model.oracle import Oracle, Say, press
from wgym_desktop.model.task import Guard, Stage, Workflow

REQUEST = """\
The station needs our radio commercial. Its voice clips are in input/spot.aup3, which is open in Audacity, \
and the music beds are in the same folder. Mix it to input/cue-sheet.pdf, which the Documents button on \
the taskbar shows, with music that we may broadcast. Export it as output/spot.mp3, as the station wants \
it.

Times and the length must be right to 0.05 s, and levels to 0.5 dB. The music may take up to half a second \
either side of a cue to go down or come up. Leave the voice whole and at its own level, and pan nothing. \
Use no real-time effects, and save the mixed project in place."""

PROJECT, MIX = "input/spot.aup3", "output/spot.mp3"


def build(seed: int) -> Workflow:
    spot = Spot(seed)
    bed, memo, lines = spot.bed, spot.memo, list(spot.cues)

    def cue(late: float) -> Oracle:
        steps = gestures.look_up(memo, "Note the cues. Moving the last clip first makes room for the others.")
        for clip in reversed(lines):
            to = round(spot.cues[clip] + late * (clip == lines[0]), 1)
            steps += gestures.move_clip(clip.name, spot.starts[clip], to=to)
        return steps

    def end(fading_from: float) -> Oracle:
        trim = [*gestures.select((0, SECONDS), track=1), Say("Trim the bed to that."), press("ctrl+t")]
        return [*trim, Say("Select its ending."), *gestures.start_at(fading_from), *gestures.fade_out()]

    price = gestures.look_up(memo, f"{spot.rejected.name} has the old price.")
    licence = gestures.look_up(memo, f"Only {bed.name} is licensed for radio.")
    under_voice = gestures.select(spot.under_voice, track=1)
    voice = [checks.intact(lines, among=[spot.rejected]), checks.at_own_level(lines)]
    take = checks.chosen(spot.approved, over=[spot.rejected], all_there_at_first=True)
    cues = [checks.placed(clip, at, was=spot.starts[clip]) for clip, at in spot.cues.items()]
    music = [checks.chosen(bed, over=spot.unlicensed, all_there_at_first=False), checks.placed(bed, 0)]
    ducked = checks.ducked(bed, spot.duck, spot.under_voice, full_until=FADE[0] - 0.5)
    ending = checks.faded_out(bed, FADE)
    return Workflow(
        company_for(seed).ticket(REQUEST),
        [
            Stage(
                "take",
                "Take out the reading of the offer that must not be heard.",
                in_project(PROJECT, take),
                oracle=[*price, *gestures.delete_clip(spot.rejected.name, spot.starts[spot.rejected])],
                slip=[*price, *gestures.delete_clip(spot.approved.name, spot.starts[spot.approved])],
            ),
            Stage(
                "cues",
                "Move the hook, the offer and the sign-off to their cues.",
                in_project(PROJECT, *cues),
                oracle=cue(0),
                slip=cue(0.3),
                needs=["take"],
                answers=list(map(str, spot.cues.values())),
            ),
            Stage(
                "bed",
                "Add the music bed that may be broadcast, from the input folder.",
                in_project(PROJECT, *music),
                oracle=[*licence, *gestures.import_audio(f"input/{bed.name}")],
                slip=[*licence, *gestures.import_audio(f"input/{spot.unlicensed[0].name}")],
                answers=[bed.name],
            ),
            Stage(
                "duck",
                "Lower the bed under the voice, as the cue sheet says.",
                in_project(PROJECT, ducked),
                oracle=[*under_voice, *gestures.amplify(-spot.duck)],
                slip=[*under_voice, *gestures.amplify(3 - spot.duck)],
                needs=["bed"],
            ),
            Stage(
                "ending",
                "Fade the bed out and end it, as the cue sheet says.",
                in_project(PROJECT, ending),
                oracle=end(FADE[0]),
                slip=end(FADE[0] + 1),
                needs=["bed"],
            ),
            Stage(
                "delivery",
                f"Export the spot as {MIX}, in the station's format and with its title tag.",
                exported(
                    MIX, spot.delivery, take, *cues, *voice, *music, ducked, ending, checks.lasting(SECONDS)
                ),
                oracle=gestures.export(MIX, spot.delivery),
                slip=gestures.export(MIX, spot.delivery.at(48000)),
                needs=["cues", "duck", "ending"],
                answers=[spot.code],
            ),
        ],
        [Guard("voice-kept", "The voice is whole and at its own level", in_project(PROJECT, *voice))],
        save=gestures.SAVE,
        write_inputs=spot.write,
    )
