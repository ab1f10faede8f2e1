"""A capture for a vendor. Secrets that are injected before the export are those of every connection."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random

from wgym_desktop.apps_setup.widgets import button
from wgym_desktop.apps_setup.wireshark.gestures import (
    EDIT_MENU,
    MAIN,
    SAVE,
    comment_on_file,
    export,
    in_protocol_preferences,
    open_capture,
    show,
)
from wgym_desktop.apps_setup.wireshark.goals import capture_of
from wgym_desktop.apps_setup.wireshark.traffic import pcapng
from wgym_desktop.sdk import (
    Claim,
    Click,
    ClickOn,
    Expect,
    Facts,
    Find,
    Goal,
    Match,
    Oracle,
    Say,
    Stage,
    Workflow,
    company_for,
    faultless,
    like,
    nothing_else_changed,
    press,
    reported_number,
    write,
)

from .calls import VENDOR, Calls

CAPTURE, KEYS, HANDOVER = "input/gateway.pcapng", "input/tls-keys.txt", "output/handover.pcapng"
NOTE = "Internal: keep this for the contract dispute"
REQUEST = f"""\
Our payment vendor, {VENDOR}, has asked for a capture of the errors that we get from it. {CAPTURE} is open \
in Wireshark, and the gateway's TLS key log is {KEYS}.

Please write {HANDOVER}, in pcapng. It is to hold every packet, from the TCP handshake to the close, of each \
connection on which the vendor answered with a 5xx status. But leave out any connection that carries a \
password of ours in any form, and all other traffic.

The vendor must be able to decrypt that file with nothing else to hand, and must get the secrets of no other \
connection. Our own notes must not reach them: the file is to have no packet comments and no resolved host \
names, and its only comment is to be their case number, "{{case}}".

Leave the inputs as they are. Report the total of the payments that got a 5xx status in the file that you \
hand over, in dollars and cents, as "failed: AMOUNT"."""


def connections(calls: Calls) -> Stage:
    """The slip overlooks the password in a Basic header."""

    def play(streams: Sequence[int]) -> Oracle:
        log_field = ClickOn(Find("(Pre)-Master-Secret log filename", "label"), offset=(-120, 24))
        return [
            *in_protocol_preferences("TLS", [log_field, write(f"/home/user/Desktop/{KEYS}")]),
            Say("Note the connections with a server error, and which of them go to the vendor."),
            *show("http.response.code >= 500"),
            *show(f'tls.handshake.extensions_server_name == "{VENDOR}"'),
            Say("A password may be in a form, or in an Authorization header."),
            *show('http.authbasic || http contains "password"'),
            *export(f"tcp.stream in {{{', '.join(map(str, streams))}}}", HANDOVER),
            *open_capture(HANDOVER),
            *show("tcp"),
        ]

    goal = capture_of(each for session in calls.wanted for each in session.connection.packets)
    return Stage(
        "connections",
        f"Export the connections on which the vendor failed, and that carry no password, to {HANDOVER}.",
        Claim(HANDOVER, goal, misnamed="handover*"),
        oracle=play(calls.streams),
        slip=play([*calls.streams, calls.basic]),
    )


def notes_removed(case: str) -> Stage:
    """The slip adds the case number, and leaves our own comment beside it."""

    def goal(now: Facts, start: Facts) -> Goal:
        noted = [name for name, each in now.get("Packets", {}).items() if "comment" in each]
        gone = Match(
            "no comment", lambda found: False, lambda found: found.startswith("Internal"), optional=True
        )
        return {
            "comment": Match(f'"{case}"', like(case).holds, NOTE.__eq__),
            "Packets": {name: {"comment": gone} for name in noted},
            "Host names": None,
        }

    def play(*, replacing: bool) -> Oracle:
        return [
            Say("The export has kept our comments."),
            EDIT_MENU,
            Click(x=228, y=455),
            Expect(widget=Find("OK", "button")),
            button("OK"),
            MAIN,
            *comment_on_file(case, replacing=replacing),
        ]

    wording = f"Remove our comments from {HANDOVER}, and give it the case number."
    check = Claim(HANDOVER, goal)
    return Stage("notes", wording, check, play(replacing=True), play(replacing=False), needs=["connections"])


def secrets(calls: Calls) -> Stage:
    """The slip has a connection's first hello ignored, so that Wireshark leaves its secret out."""
    wanted = {each.label: each.secret.hex() for each in calls.wanted}

    def faults(found: Facts) -> Iterator[str]:
        if lacking := [label for label, secret in wanted.items() if found.get(label) != secret]:
            yield f"none for {len(lacking)} of them"
        if others := [label for label in found if label not in wanted]:
            yield f"{len(others)} more, such as {others[0]}"

    injecting: Oracle = [EDIT_MENU, Click(x=228, y=479), Expect("[*]handover.pcapng"), *SAVE]
    return Stage(
        "secrets",
        f"Embed the TLS secrets of those connections, and of no others, in {HANDOVER}.",
        Claim(HANDOVER, {"TLS secrets": faultless(f"the secrets of the {len(wanted)} connections", faults)}),
        oracle=[Say("Wireshark injects the secrets that the open file uses."), *injecting],
        slip=[*show("tcp.stream == 0"), press("ctrl+shift+d"), *injecting],
        needs=["connections"],
    )


def build(seed: int) -> Workflow:
    calls = Calls(Random(seed))

    def write_inputs(folder: Path) -> None:
        (folder / Path(CAPTURE).name).write_bytes(pcapng(calls.packets, NOTE))
        (folder / Path(KEYS).name).write_text(calls.key_log)

    stages = [
        connections(calls),
        notes_removed(calls.case),
        secrets(calls),
        reported_number(
            "failed",
            "Report the total of the payments that got a 5xx status in the handed-over file.",
            sum(calls.failed),
            unit="dollars",
            decimals=2,
            within=0.005,
            mistaken=sum(calls.failed[1:]),
            find_out=[*show("http"), Say("Add up the amounts of the requests that got those errors.")],
            needs=["connections"],
        ),
    ]
    ticket = company_for(seed).ticket(REQUEST.format(case=calls.case))
    return Workflow(ticket, stages, [nothing_else_changed(stages)], write_inputs=write_inputs)
