"""The log gives no times and no culprit: the takes are found in the waveform, and the hum in the spectrum."""

from wgym_desktop.apps_setup.audacity import gestures
from wgym_desktop.apps_setup.audacity.field_recording import HUM_DBFS, SOURCES, FieldRecording
from wgym_desktop.apps_setup.audacity.sounds import Sound
from wgym_desktop.apps_setup.reporting import reported_choice
from wgym_desktop.checkers import sound_checks as checks
from wgym_desktop.checkers.comparing import all_of
from wgym_desktop.checkers.sound_checks import exported, in_project
from wgym_desktop.model.company import company_for
from wgym_desktop.model.oracle import Oracle, Say
from wgym_desktop.model.task import Check, Guard, Stage, Workflow

REQUEST = """\
Our sound library is waiting for the effects from the depot. The session is input/depot.aup3, which is \
open in Audacity, and its log is input/session-log.pdf, which the Documents button on the taskbar shows. \
Throughout the recording, remove the DC offset and bring the hum down by at least 30 dB. Every take, good \
or not, stays whole and within 0.5 dB of its level.

Give each good take a region label, titled with its library name, that covers all of the take and at most \
half a second more at each end. Add no other labels. Export each labelled region to the output folder as a \
file of that name, in the library's format. Use no real-time effects, and save the project in place. \
In your final answer, name the source of the hum, as the log calls it."""

PROJECT, HANDLE = "input/depot.aup3", 0.5


def build(seed: int) -> Workflow:
    session = FieldRecording(seed)
    hertz, memo, takes = session.hertz, session.memo, session.takes
    centred = checks.centred(was=session.offset)
    quiet = checks.without_hum(hertz, was=HUM_DBFS, down_by=30)

    def label(regions: dict[str, Sound]) -> Oracle:
        steps = gestures.look_up(memo, "Note which takes are good, and their library names.")
        return steps + [
            step for name in regions for step in gestures.label(session.span(regions[name]), name)
        ]

    def delivered(name: str, take: Sound) -> Check:
        alone = [checks.intact([take]), checks.excerpt(take, handle=HANDLE), checks.at_own_level([take])]
        return exported(f"output/{name}.wav", session.delivery, *alone, centred, quiet)

    faults = [*gestures.look_up(memo, "Note the faults, and what hums on the site."), *gestures.SELECT_ALL]
    tracing = [*gestures.SELECT_ALL, *gestures.plot_spectrum(f"The narrow peak is at {hertz} Hz.")]
    mislabelled = session.keepers | {list(session.keepers)[-1]: next(iter(session.spoiled))}
    return Workflow(
        company_for(seed).ticket(REQUEST),
        [
            Stage(
                "offset",
                "Remove the DC offset from the recording, without changing its level.",
                in_project(PROJECT, centred, checks.at_own_level(takes)),
                oracle=[*faults, *gestures.remove_offset(keeping_level=True)],
                slip=[*faults, *gestures.remove_offset(keeping_level=False)],
            ),
            Stage(
                "hum",
                "Bring the hum down by at least 30 dB, throughout the recording.",
                in_project(PROJECT, quiet),
                oracle=[*tracing, *gestures.notch(hertz)],
                slip=[*tracing, *gestures.notch(hertz + 30)],
            ),
            Stage(
                "labels",
                "Put a region label around each good take, titled with its library name.",
                checks.labelled(PROJECT, session.keepers, handle=HANDLE),
                oracle=label(session.keepers),
                slip=label(mislabelled),
                answers=list(session.keepers),
            ),
            Stage(
                "files",
                "Export each labelled region to the output folder, by its name, in the library's format.",
                all_of(*(delivered(name, take) for name, take in session.keepers.items())),
                oracle=gestures.export_by_label(session.delivery),
                slip=gestures.export_by_label(session.delivery.at(32000)),
                needs=["offset", "hum", "labels"],
            ),
            reported_choice(
                "hum source",
                "Name the source of the hum in your final answer, as the log calls it.",
                session.source,
                list(SOURCES),
                find_out=[Say(f"The hum was at {hertz} Hz. The log says what hums there.")],
                needs=["hum"],
            ),
        ],
        [Guard("takes-kept", "Every take is whole and in order", in_project(PROJECT, checks.intact(takes)))],
        save=gestures.SAVE,
        write_inputs=session.write,
    )
