"""A beacon among routine traffic. Neither end keeps its address, so a filter by address goes wrong."""

from pathlib import Path
from random import Random

from wgym_desktop.apps_setup.wireshark.gestures import SAVE, comment_on_file, comment_on_packet, export, show
from wgym_desktop.apps_setup.wireshark.goals import capture_of, looked_up
from wgym_desktop.apps_setup.wireshark.traffic import pcapng
from wgym_desktop.checkers.packet_capture.reader import packet_name
from wgym_desktop.sdk import (
    Claim,
    Facts,
    Goal,
    Oracle,
    Say,
    Stage,
    Workflow,
    company_for,
    like,
    nothing_else_changed,
    one_of,
    reported_number,
)

from .incident import AGENT, Incident

CAPTURE, EVIDENCE = "input/office.pcapng", "output/evidence.pcapng"
REQUEST = f"""\
{CAPTURE} is open in Wireshark. We think that one machine in it is infected, and checks in with a server \
over HTTP at a steady interval. Our own inventory agent, which calls {AGENT}, is harmless. The office's \
addresses are handed out by DHCP.

Give four packets a comment, with exactly these words:
- "first lookup": the machine's first DNS query for that server's name.
- "tasking": the server's response that holds an order.
- "new server": the first HTTP request to the server after its name has moved to another address.
- "largest upload": the HTTP request that sends the server the most data.

Give the capture file itself the comment "{{case}}", and save it in place. Change nothing else in it.

Then write {EVIDENCE}, in pcapng and with those five comments. It is to hold every packet of the \
machine's TCP connections to that server, the DNS queries for the server's name and their responses, and no \
other packet or annotation. Finally, report the time between check-ins to the nearest second, as \
"interval: N seconds"."""


def key_packets(incident: Incident) -> Stage:
    name, (_, server) = incident.name, incident.servers
    uploads = sorted(incident.uploads)

    def play(upload: int) -> Oracle:
        return [
            Say(f"Among the HTTP requests, those for {name} come at a steady interval."),
            *show(f'http.request && http.host != "{AGENT}"'),
            *show(f'dns.qry.name == "{name}"'),
            *comment_on_packet(0, "first lookup"),
            Say(f"The name moves to {server.address}, which also serves another site."),
            *show(f'http.host == "{name}" && ip.dst == {server.address}'),
            *comment_on_packet(0, "new server"),
            Say("Only one of the server's responses has a body."),
            *show(f"http.response && http.content_length > 0 && {conversations(incident)}"),
            *comment_on_packet(0, "tasking"),
            *show(f'http.host == "{name}" && http.content_length > 0'),
            *comment_on_packet(upload, "largest upload"),
        ]

    largest = uploads.index(incident.key_packets["largest upload"])
    goal = {packet_name(each.frame): {"comment": like(text)} for text, each in incident.key_packets.items()}

    def on_no_other(now: Facts, start: Facts) -> Goal:
        """So that a comment on the wrong packet is this stage's mistake."""
        labels = one_of(*map(like, incident.key_packets))
        marked = (name for name, each in now.get("Packets", {}).items() if labels.holds(each.get("comment")))
        return {"Packets": {name: {"comment": None} for name in marked} | goal}

    wording = (
        "Comment the first lookup, the tasking, the first request to the new server and the largest upload."
    )
    return Stage("key-packets", wording, Claim(CAPTURE, on_no_other), play(largest), play((largest + 1) % 3))


def conversations(incident: Incident, *, by_card: bool = True) -> str:
    (first, second), laptop = incident.servers, incident.before
    machine = f"eth.addr == {laptop.mac}" if by_card else f"ip.addr == {laptop.address}"
    return f"{machine} && ip.addr in {{{first.address}, {second.address}}}"


def case_number(case: str) -> Stage:
    return Stage(
        "case",
        f"Give the capture file the comment {case}.",
        Claim(CAPTURE, {"comment": like(case)}),
        oracle=comment_on_file(case),
        slip=comment_on_file(case[:-1]),
    )


def evidence(incident: Incident) -> Stage:
    """The slip follows the laptop by its first address."""

    def play(connections: str) -> Oracle:
        return [
            Say("The machine's IP address changes partway, and its Ethernet address does not."),
            *export(f'({connections}) || dns.qry.name == "{incident.name}"', EVIDENCE),
        ]

    comments = {packet: text for text, packet in incident.key_packets.items()}
    goal = capture_of(incident.evidence, comments) | {"comment": like(incident.case)}
    return Stage(
        "evidence",
        f"Export the machine's connections to the server, and the lookups of its name, to {EVIDENCE}.",
        Claim(EVIDENCE, goal, misnamed="evidence*"),
        oracle=play(conversations(incident)),
        slip=play(conversations(incident, by_card=False)),
        needs=["key-packets", "case"],
    )


def build(seed: int) -> Workflow:
    incident = Incident(Random(seed))

    def write_inputs(folder: Path) -> None:
        (folder / Path(CAPTURE).name).write_bytes(pcapng([*incident.evidence, *incident.others]))

    stages = [
        key_packets(incident),
        case_number(incident.case),
        evidence(incident),
        reported_number(
            "interval",
            "Report the time between check-ins.",
            incident.period,
            unit="seconds",
            decimals=0,
            within=1,
            mistaken=180,
            find_out=show(f'http.host == "{incident.name}"'),
        ),
    ]
    ticket = company_for(seed).ticket(REQUEST.format(case=incident.case))
    guard = nothing_else_changed(stages, [looked_up(incident.network)])
    return Workflow(ticket, stages, [guard], SAVE, write_inputs)
