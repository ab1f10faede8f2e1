"""The right take follows from its price, and the right bed from its licence."""

from wgym_desktop.apps_setup.audacity import gestures, listening
from wgym_desktop.apps_setup.audacity.listening import Faults, find, heard, seconds, sounding
from wgym_desktop.checkers.audio.mix import Mix
from wgym_desktop.sdk import (
    Fault,
    Guard,
    Oracle,
    Say,
    Stage,
    Workflow,
    company_for,
    nothing_else_changed,
    press,
)

from . import levels
from .scenario import FADE, SECONDS, Spot

REQUEST = """\
The station needs our radio commercial. Its voice clips are in input/spot.aup3, which is open in Audacity, \
and the music beds are in the same folder. Mix it to input/cue-sheet.pdf, which the Documents button on \
the taskbar shows, with music that we may broadcast. Export it as output/spot.mp3, as the station wants \
it.

Times and the length must be right to 0.05 s, and levels to 0.5 dB. The music may take up to half a second \
either side of a cue to go down or come up, and its fade may have any usual curve. Leave the voice whole and \
at its own level, add no other sound, and pan nothing. Use no real-time effects, and save the mixed project \
in place. The export must sound as the saved project does."""

PROJECT, MIX = "input/spot.aup3", "output/spot.mp3"


def build(seed: int) -> Workflow:
    spot = Spot(seed)
    bed, memo, lines = spot.bed, spot.memo, list(spot.cues)

    def take(mix: Mix) -> Faults:
        if not find(mix, spot.approved):
            return {spot.approved.name: Fault("to be heard", "nothing")}
        return (
            {spot.rejected.name: Fault("silence", "all of it", undone=True)}
            if find(mix, spot.rejected)
            else {}
        )

    def on_cue(mix: Mix) -> Faults:
        return {
            f"the start of {clip.name}": seconds(heard(mix, clip).span[0], at, was=spot.starts[clip])
            for clip, at in spot.cues.items()
        }

    def music(mix: Mix) -> Faults:
        if rivals := [each.name for each in spot.unlicensed if find(mix, each)]:
            return {"the music": Fault(f"{bed.name} alone", " and ".join(rivals))}
        return {f"the start of {bed.name}": seconds(heard(mix, bed).span[0], 0)}

    def voice_kept(mix: Mix) -> Faults:
        others = [spot.rejected, bed, *spot.unlicensed]
        return listening.intact(mix, lines, among=others) | listening.at_own_level(mix, lines)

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
    stages = [
        Stage(
            "take",
            "Take out the reading of the offer that must not be heard.",
            sounding(PROJECT, take),
            oracle=[*price, *gestures.delete_clip(spot.rejected.name, spot.starts[spot.rejected])],
            slip=[*price, *gestures.delete_clip(spot.approved.name, spot.starts[spot.approved])],
        ),
        Stage(
            "cues",
            "Move the hook, the offer and the sign-off to their cues.",
            sounding(PROJECT, on_cue),
            oracle=cue(0),
            slip=cue(0.3),
            needs=["take"],
            answers=list(map(str, spot.cues.values())),
        ),
        Stage(
            "bed",
            "Add the music bed that may be broadcast, from the input folder.",
            sounding(PROJECT, music),
            oracle=[*licence, *gestures.import_audio(f"input/{bed.name}")],
            slip=[*licence, *gestures.import_audio(f"input/{spot.unlicensed[0].name}")],
            answers=[bed.name],
        ),
        Stage(
            "duck",
            "Lower the bed under the voice, as the cue sheet says.",
            sounding(PROJECT, lambda mix: levels.ducked(heard(mix, bed), spot.duck, spot.under_voice)),
            oracle=[*under_voice, *gestures.amplify(-spot.duck)],
            slip=[*under_voice, *gestures.amplify(3 - spot.duck)],
            needs=["bed"],
        ),
        Stage(
            "ending",
            "Fade the bed out and end it, as the cue sheet says.",
            sounding(PROJECT, lambda mix: levels.faded_out(heard(mix, bed))),
            oracle=end(FADE[0]),
            slip=end(FADE[0] + 1),
            needs=["bed"],
        ),
        Stage(
            "delivery",
            f"Export the spot as {MIX}, in the station's format and with its title tag.",
            listening.exported(MIX, spot.delivery, PROJECT, lambda mix: (0, SECONDS), handle=0),
            oracle=gestures.export(MIX, spot.delivery),
            slip=gestures.export(MIX, spot.delivery._replace(rate=48000)),
            needs=["cues", "duck", "ending"],
            answers=[spot.code],
        ),
    ]
    guards = [
        Guard(
            "voice-kept", "The voice is as it was, and only music is added.", sounding(PROJECT, voice_kept)
        ),
        nothing_else_changed(stages, [*listening.FREE, listening.FREE_LABELS]),
    ]
    return Workflow(
        company_for(seed).ticket(REQUEST), stages, guards, save=gestures.SAVE, write_inputs=spot.write
    )
