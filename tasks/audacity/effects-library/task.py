"""The log gives no times and no culprit: the takes are found in the waveform, and the hum in the spectrum."""

from wgym_desktop.apps_setup.audacity import gestures, listening
from wgym_desktop.apps_setup.audacity.listening import Faults, around, heard, sounding
from wgym_desktop.apps_setup.audacity.sounds import Sound
from wgym_desktop.checkers.audio.mix import RATE, Band, Mix, amplitude
from wgym_desktop.sdk import (
    AllOf,
    Claim,
    Facts,
    Fault,
    Goal,
    Guard,
    Oracle,
    Say,
    Stage,
    Workflow,
    company_for,
    nothing_else_changed,
    only,
    reported_choice,
)

from .scenario import HUM_DBFS, SOURCES, FieldRecording

REQUEST = """\
Our sound library is waiting for the effects from the depot. The session is input/depot.aup3, which is \
open in Audacity, and its log is input/session-log.pdf, which the Documents button on the taskbar shows. \
Throughout the recording, remove the DC offset and bring the hum down by at least 30 dB. Every take, good \
or not, stays whole, in order and within 0.5 dB of its level. Add no other sound, and pan nothing.

Give each good take a region label, titled with its library name, that covers all of the take and at most \
half a second more at each end. Add no other labels. Export each labelled region to the output folder as a \
file of that name, in the library's format. Use no real-time effects, and save the project in place. \
The files must sound as the saved project does. In your final answer, name the source of the hum, as the \
log calls it."""

PROJECT, HANDLE = "input/depot.aup3", 0.5
OFFSET, HUM, THE_REST = (0, 15), (30, 230), (230, RATE)
"""Bands, in hertz."""

SETTLING = {0.1: 24, 0.2: 18, 0.3: 12, 0.4: 6, 0.5: 0}
"""A filter takes time to act. So many seconds from either end, the sound may be so many decibels louder."""


def change_in(band: Band, mix: Mix, was: float) -> float:
    """In decibels, where it is loudest."""

    def loudest(margin: float) -> float:
        return float(mix.levels((margin, mix.seconds - margin), band).max(initial=-120))

    return max(loudest(margin) - allowed for margin, allowed in SETTLING.items()) - was


def build(seed: int) -> Workflow:
    session = FieldRecording(seed)
    hertz, memo, takes = session.hertz, session.memo, session.takes

    def centred(mix: Mix) -> Faults:
        faults = listening.at_own_level(mix, takes)
        # A frame's window spreads an offset, and so raises it by 1.25 dB.
        if (offset := amplitude(change_in(OFFSET, mix, was=1.25))) > 0.005:
            undone = abs(offset - session.offset) < 0.005
            faults["the DC offset"] = Fault("none", f"{offset:.1%} of full scale", undone=undone)
        return faults

    def quiet(mix: Mix) -> Faults:
        if (change := change_in(HUM, mix, was=HUM_DBFS - 3)) <= -30 + listening.DB_WITHIN:  # As RMS.
            return {}
        return {"the hum": Fault("-30 dB or less", f"{change:+z.1f} dB", undone=abs(change) < 0.2)}

    def labelled(now: Facts, start: Facts, mix: Mix) -> Goal:
        spans = {
            name: {"span": around(heard(mix, take).span, HANDLE)} for name, take in session.keepers.items()
        }
        return {"Labels": only(spans)}

    def label(regions: dict[str, Sound]) -> Oracle:
        steps = gestures.look_up(memo, "Note which takes are good, and their library names.")
        return steps + [
            step for name in regions for step in gestures.label(session.span(regions[name]), name)
        ]

    def delivered(name: str, take: Sound) -> Claim:
        file = f"output/{name}.wav"
        return listening.exported(file, session.delivery, PROJECT, lambda mix: heard(mix, take).span, HANDLE)

    faults = [*gestures.look_up(memo, "Note the faults, and what hums on the site."), *gestures.SELECT_ALL]
    tracing = [*gestures.SELECT_ALL, *gestures.plot_spectrum(f"The narrow peak is at {hertz} Hz.")]
    mislabelled = session.keepers | {list(session.keepers)[-1]: next(iter(session.spoiled))}
    stages = [
        Stage(
            "offset",
            "Remove the DC offset from the recording, without changing its level.",
            sounding(PROJECT, centred),
            oracle=[*faults, *gestures.remove_offset(keeping_level=True)],
            slip=[*faults, *gestures.remove_offset(keeping_level=False)],
        ),
        Stage(
            "hum",
            "Bring the hum down by at least 30 dB, throughout the recording.",
            sounding(PROJECT, quiet),
            oracle=[*tracing, *gestures.notch(hertz)],
            slip=[*tracing, *gestures.notch(hertz + 30)],
        ),
        Stage(
            "labels",
            "Put a region label around each good take, titled with its library name.",
            Claim(PROJECT, labelled, using=[listening.mix_of(PROJECT)]),
            oracle=label(session.keepers),
            slip=label(mislabelled),
            answers=list(session.keepers),
        ),
        Stage(
            "files",
            "Export each labelled region to the output folder, by its name, in the library's format.",
            AllOf(*(delivered(name, take) for name, take in session.keepers.items())),
            oracle=gestures.export_by_label(session.delivery),
            slip=gestures.export_by_label(session.delivery._replace(rate=32000)),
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
    ]
    kept = sounding(PROJECT, lambda mix: listening.intact(mix, takes, band=THE_REST))
    guards = [
        Guard("takes-kept", "Every take is whole and in order, and nothing is added.", kept),
        nothing_else_changed(stages, listening.FREE),
    ]
    return Workflow(
        company_for(seed).ticket(REQUEST), stages, guards, save=gestures.SAVE, write_inputs=session.write
    )
