"""The list's times are of the raw recording, and the cough is its highest peak, so the order matters."""

from wgym_desktop.apps_setup.audacity import gestures
from wgym_desktop.apps_setup.audacity.interview import Interview
from wgym_desktop.checkers.sound_checks import exported, in_project, intact, peaking, raised
from wgym_desktop.model.company import company_for
from wgym_desktop.model.oracle import Say
from wgym_desktop.model.task import Guard, Stage, Workflow

REQUEST = """\
The founder's interview goes out on our podcast. The raw recording is input/interview.aup3, which is open \
in Audacity. Edit it to the producer's list, input/edit-list.pdf, which the Documents button on the \
taskbar shows, and export the finished programme as output/interview.flac in the format that the list \
gives.

Times must be right to 0.05 s and levels to 0.5 dB. All other speech stays whole, in order and in its \
present balance. Apply effects to the audio itself, not as real-time effects, and save the edited project \
in place, over the raw one."""

PROJECT, MASTER = "input/interview.aup3", "output/interview.flac"


def build(seed: int) -> Workflow:
    raw = Interview(seed)
    cough, faint, name, aside = map(raw.span, (raw.cough, raw.faint, raw.name, raw.aside))
    others = [each for each in raw.kept if each != raw.faint]
    silenced = raw.without(raw.name, closing_up=False)
    balanced = raised(raw.faint, raw.boost, over=others)
    cuts = [raw.without(each, closing_up=True) for each in (raw.cough, raw.aside)]
    levelled = peaking(raw.peak, untouched_if=others)
    reading = gestures.look_up(raw.memo, "Its times are of the raw recording, so the cuts should come last.")
    backwards = [Say("Make the later cut first, so that the other's times still hold."), *gestures.cut(aside)]
    return Workflow(
        company_for(seed).ticket(REQUEST),
        [
            Stage(
                "name",
                "Silence the client's name, at the times in the edit list.",
                in_project(PROJECT, silenced),
                oracle=[*reading, *gestures.silence(name)],
                slip=[*reading, *gestures.silence((name[0], name[1] - 0.8))],
            ),
            Stage(
                "question",
                "Raise the second question as the edit list says.",
                in_project(PROJECT, balanced),
                oracle=[*gestures.select(faint), *gestures.amplify(raw.boost)],
                slip=[*gestures.select(faint), *gestures.amplify(raw.boost - 3)],
                answers=[f"{raw.boost} dB"],
            ),
            Stage(
                "cuts",
                "Cut out the cough and the aside at the times in the edit list, closing the gaps.",
                in_project(PROJECT, *cuts),
                oracle=[*backwards, *gestures.cut(cough)],
                slip=[*backwards, *gestures.cut((cough[0], cough[1] + 0.2))],
            ),
            Stage(
                "peak",
                "Bring the whole programme to the peak level in the edit list.",
                in_project(PROJECT, levelled),
                oracle=[*gestures.SELECT_ALL, *gestures.normalise(raw.peak)],
                slip=[*gestures.SELECT_ALL, *gestures.normalise(raw.peak - 2)],
                needs=["cuts"],
                answers=[str(raw.peak)],
            ),
            Stage(
                "master",
                f"Export the programme as {MASTER}, in the format in the edit list.",
                exported(MASTER, raw.delivery, intact(raw.kept), silenced, balanced, *cuts, levelled),
                oracle=gestures.export(MASTER, raw.delivery),
                slip=gestures.export(MASTER, raw.delivery.at(32000)),
                needs=["name", "question", "peak"],
            ),
        ],
        [
            Guard(
                "speech-kept",
                "All other speech is whole and in order, and nothing is added",
                in_project(PROJECT, intact(raw.kept, among=[raw.cough, raw.name, raw.aside])),
            )
        ],
        save=gestures.SAVE,
        write_inputs=raw.write,
    )
