"""Two captures of one network. One clock is off and drifts, and the taps overlap only in part."""

from pathlib import Path
from random import Random

from wgym_desktop.apps_setup.widgets import button
from wgym_desktop.apps_setup.wireshark.gestures import (
    FILE_MENU,
    MAIN,
    dialog,
    export,
    name_file,
    open_capture,
    save_as,
    show,
)
from wgym_desktop.apps_setup.wireshark.goals import capture_of, looked_up
from wgym_desktop.apps_setup.wireshark.traffic import Packet, pcapng
from wgym_desktop.checkers.packet_capture.reader import time_text
from wgym_desktop.sdk import (
    ANY,
    Claim,
    Click,
    ClickOn,
    Expect,
    Find,
    Oracle,
    Say,
    Stage,
    Workflow,
    company_for,
    nothing_else_changed,
    press,
    reported_number,
    write,
)

from .taps import ABORTED, BEGUN, OFFICE, SERVERS, Taps

OFFICE_TAP, SERVER_TAP = "input/office-tap.pcapng", "input/server-tap.pcapng"
CORRECTED, MERGED, OUTAGE = (f"output/{name}.pcapng" for name in ("server-corrected", "merged", "outage"))
WITHIN = 0.002
REQUEST = f"""\
Two taps recorded this morning's failed payment run: {OFFICE_TAP}, which is open in Wireshark, on the \
office network ({OFFICE}), and {SERVER_TAP} on the servers' ({SERVERS}). They were not started or stopped \
together. While both ran, each recorded every frame between the two networks, byte for byte the same and at \
the same instant. The office tap's clock is right. The other was set wrong, and also runs at a slightly \
wrong but steady rate. Beware that this Wireshark is a second out when it extrapolates backwards in time.

Please write three files in pcapng, each in time order, with every packet within {WITHIN * 1000:g} ms of its \
true time, and with no packet comments and no host names of your own:
- {CORRECTED}: all of the server tap's packets.
- {MERGED}: every packet that either tap recorded, exactly once.
- {OUTAGE}: the part of that merged capture from the syslog message "{BEGUN}" of the run that failed to \
the message "{ABORTED}", both included.

Working files may stay in output. Leave the two inputs as they are. Report how many packets both taps \
recorded, as "duplicates: N"."""


def holding(file: str, packets: list[Packet]) -> Claim:
    """A merge writes a comment on the file."""
    return Claim(file, capture_of(packets, {}, WITHIN) | {"comment": ANY})


def corrected_clock(taps: Taps) -> Stage:
    """The slip takes out the offset and leaves the drift."""
    first, *_, last = (asked for asked, _ in taps.pings if asked in taps.shared)

    def pin(packet: Packet) -> Oracle:
        return [write(f"\t{taps.servers.index(packet) + 1}\t{time_text(packet.microseconds)}")]

    def play(*second: Packet) -> Oracle:
        return [
            Say("A ping's sequence number tells it in both captures. Note the true times of these."),
            press("ctrl+alt+7"),
            *show("icmp.type == 8"),
            *open_capture(SERVER_TAP),
            Say("Pin the first and the last ping that both taps saw, so that the drift goes too."),
            press("ctrl+shift+t"),
            dialog("Time Shift"),
            ClickOn(Find("Set the time for packet", "radio button")),
            *pin(first),
            *(step for each in second for step in (ClickOn(Find("*then set packet")), *pin(each))),
            button("Apply"),
            button("Close"),
            MAIN,
            *save_as(CORRECTED),
        ]

    wording = f"Write the server tap's packets, at their true times, to {CORRECTED}."
    return Stage("clock", wording, holding(CORRECTED, taps.servers), play(last), play())


def merged_once(taps: Taps) -> Stage:
    """The slip also drops what crossed after the office's tap had stopped."""
    crossing, last = f"ip.addr == {OFFICE}", taps.servers.index(taps.shared[-1]) + 1

    def play(duplicates: str) -> Oracle:
        return [
            Say("What crosses between the networks is a duplicate, until the office's tap stops."),
            *export(f"!({duplicates})", "output/server-only.pcapng"),
            *open_capture(OFFICE_TAP),
            FILE_MENU,
            Click(x=178, y=93),
            dialog("Merge Capture File"),
            name_file("output/server-only.pcapng"),
            Expect("[*]*"),
            *save_as(MERGED),
        ]

    return Stage(
        "merge",
        f"Merge the two captures into {MERGED}, with each packet once.",
        holding(MERGED, taps.merged),
        oracle=play(f"{crossing} && frame.number <= {last}"),
        slip=play(crossing),
        needs=["clock"],
    )


def outage(taps: Taps) -> Stage:
    def play(first: int, last: int) -> Oracle:
        return [
            Say("The first run finished. The second is the one that failed."),
            *show("syslog"),
            *export(f"frame.number >= {first} && frame.number <= {last}", OUTAGE),
        ]

    first, last = (taps.merged.index(each) + 1 for each in (taps.begun, taps.aborted))
    wording = f"Write the merged packets of the failed run to {OUTAGE}."
    check = holding(OUTAGE, taps.outage)
    return Stage("outage", wording, check, play(first, last), play(first, last - 1), needs=["merge"])


def build(seed: int) -> Workflow:
    taps = Taps(Random(seed))

    def write_inputs(folder: Path) -> None:
        (folder / Path(OFFICE_TAP).name).write_bytes(pcapng(taps.office))
        (folder / Path(SERVER_TAP).name).write_bytes(pcapng(taps.servers_as_stamped))

    stages = [
        corrected_clock(taps),
        merged_once(taps),
        outage(taps),
        reported_number(
            "duplicates",
            "Report how many packets both taps recorded.",
            len(taps.shared),
            unit="packets",
            decimals=0,
            within=0,
            mistaken=2 * len(taps.shared),
            find_out=[Say("The two captures' packet counts, less the merged one's, give the duplicates.")],
            needs=["merge"],
        ),
    ]
    guard = nothing_else_changed(stages, [looked_up(taps.network)])
    return Workflow(company_for(seed).ticket(REQUEST), stages, [guard], write_inputs=write_inputs)
