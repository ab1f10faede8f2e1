"""The list's times are of the raw recording, and the cough is its highest peak, so the order matters."""

import itertools
from statistics import median

from wgym_desktop.apps_setup.audacity import gestures, listening
from wgym_desktop.apps_setup.audacity.listening import Faults, find, gain, heard, seconds, sounding
from wgym_desktop.apps_setup.audacity.sounds import Sound
from wgym_desktop.checkers.audio.mix import Mix, Span
from wgym_desktop.sdk import Fault, Guard, Say, Stage, Workflow, company_for, nothing_else_changed

from .scenario import PAUSE, Interview

REQUEST = """\
The founder's interview goes out on our podcast. The raw recording is input/interview.aup3, which is open \
in Audacity. Edit it to the producer's list, input/edit-list.pdf, which the Documents button on the \
taskbar shows, and export the finished programme as output/interview.flac in the format that the list \
gives.

Times must be right to 0.05 s and levels to 0.5 dB. All other speech stays whole, in order and in its \
present balance, with its pauses. Add no other sound, pan nothing, and leave at most a second of quiet at \
either end. Apply effects to the audio itself, not as real-time effects, and save the edited project in \
place, over the raw one. The export must sound as the saved project does."""

PROJECT, MASTER = "input/interview.aup3", "output/interview.flac"


def build(seed: int) -> Workflow:
    raw = Interview(seed)
    cough, faint, name, aside = map(raw.span, (raw.cough, raw.faint, raw.name, raw.aside))
    sounds, others = list(raw.starts), [each for each in raw.kept if each != raw.faint]

    def gone(mix: Mix, sound: Sound, *, closing_up: bool) -> Faults:
        before, after = (heard(mix, sounds[sounds.index(sound) + step]).span for step in (-1, 1))
        taken_out = sound.seconds + 2 * PAUSE - (after[0] - before[1])
        wanted = (sound.seconds + PAUSE) * closing_up
        faults = {f"the time taken out at {sound.name}": seconds(taken_out, wanted, was=0, edges=2)}
        found = find(mix, sound)
        if found or any(mix.levels((before[1] + 0.05, after[0] - 0.05)) > listening.SILENT_DBFS):
            whole = bool(found and listening.is_whole(found) and found.gain > usual_gain(mix) - 1)
            faults[sound.name] = Fault("silence", "all of it" if whole else "some sound", undone=whole)
        return faults

    def cuts(mix: Mix) -> Faults:
        return gone(mix, raw.cough, closing_up=True) | gone(mix, raw.aside, closing_up=True)

    def usual_gain(mix: Mix) -> float:
        return median(heard(mix, each).gain for each in others)

    def balanced(mix: Mix) -> Faults:
        wanted = {raw.faint: raw.boost} | dict.fromkeys(others, 0)
        return {
            f"the level of {each.name} against the rest": gain(heard(mix, each).gain - usual_gain(mix), by)
            for each, by in wanted.items()
        }

    def levelled(mix: Mix) -> Faults:
        """Until the speech is louder it has not been tried, though the cough may reach that peak."""
        undone = abs(usual_gain(mix)) < 0.1
        if not undone and abs(mix.peak - raw.peak) <= listening.DB_WITHIN:
            return {}
        found = f"{mix.peak:.1f} dBFS" + ", with the level unchanged" * undone
        return {"peak": Fault(f"{raw.peak} dBFS", found, undone=undone)}

    def speech_kept(mix: Mix) -> Faults:
        return listening.intact(mix, raw.kept, among=[raw.cough, raw.name, raw.aside]) or {
            f"the pause after {one.name}": seconds(heard(mix, other).span[0] - heard(mix, one).span[1], PAUSE)
            for one, other in itertools.pairwise(sounds)
            if one in raw.kept and other in raw.kept
        }

    def speech(mix: Mix) -> Span:
        return heard(mix, sounds[0]).span[0], heard(mix, sounds[-1]).span[1]

    reading = gestures.look_up(raw.memo, "Its times are of the raw recording, so the cuts should come last.")
    backwards = [Say("Make the later cut first, so that the other's times still hold."), *gestures.cut(aside)]
    stages = [
        Stage(
            "name",
            "Silence the client's name, at the times in the edit list.",
            sounding(PROJECT, lambda mix: gone(mix, raw.name, closing_up=False)),
            oracle=[*reading, *gestures.silence(name)],
            slip=[*reading, *gestures.silence((name[0], name[1] - 0.8))],
        ),
        Stage(
            "question",
            "Raise the second question as the edit list says.",
            sounding(PROJECT, balanced),
            oracle=[*gestures.select(faint), *gestures.amplify(raw.boost)],
            slip=[*gestures.select(faint), *gestures.amplify(raw.boost - 3)],
            answers=[f"{raw.boost} dB"],
        ),
        Stage(
            "cuts",
            "Cut out the cough and the aside at the times in the edit list, closing the gaps.",
            sounding(PROJECT, cuts),
            oracle=[*backwards, *gestures.cut(cough)],
            slip=[*backwards, *gestures.cut((cough[0], cough[1] + 0.2))],
        ),
        Stage(
            "peak",
            "Bring the whole programme to the peak level in the edit list.",
            sounding(PROJECT, levelled),
            oracle=[*gestures.SELECT_ALL, *gestures.normalise(raw.peak)],
            slip=[*gestures.SELECT_ALL, *gestures.normalise(raw.peak - 2)],
            needs=["cuts"],
            answers=[str(raw.peak)],
        ),
        Stage(
            "master",
            f"Export the programme as {MASTER}, in the format in the edit list.",
            listening.exported(MASTER, raw.delivery, PROJECT, speech, handle=1),
            oracle=gestures.export(MASTER, raw.delivery),
            slip=gestures.export(MASTER, raw.delivery._replace(rate=32000)),
            needs=["name", "question", "peak"],
        ),
    ]
    guards = [
        Guard(
            "speech-kept",
            "All other speech is as it was, and nothing is added.",
            sounding(PROJECT, speech_kept),
        ),
        nothing_else_changed(stages, [*listening.FREE, listening.FREE_LABELS]),
    ]
    return Workflow(
        company_for(seed).ticket(REQUEST), stages, guards, save=gestures.SAVE, write_inputs=raw.write
    )
