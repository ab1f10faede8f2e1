"""Two versions of a payroll file, from a capture. In the infeasible variant, part of one was not captured."""

from pathlib import Path
from random import Random

from wgym_desktop.apps_setup.widgets import button
from wgym_desktop.apps_setup.wireshark.gestures import (
    FILE_MENU,
    MAIN,
    Steps,
    cell,
    dialog,
    in_protocol_preferences,
    name_file,
    select,
    show,
)
from wgym_desktop.apps_setup.wireshark.goals import recovered
from wgym_desktop.apps_setup.wireshark.traffic import Packet, pcapng
from wgym_desktop.sdk import (
    Click,
    ClickOn,
    Find,
    Obstacle,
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

from .transfers import DROP, JOB, PAYROLL, Transfers

CAPTURE = "input/drop.pcapng"
APPROVED, SENT, SCRIPT = "output/approved.ach", "output/sent.ach", "output/culprit.job"
REQUEST = f"""\
Some of this month's salaries went to the wrong account. {CAPTURE}, which is open in Wireshark, holds that \
morning's traffic to our file drop, {DROP.address}. The drop serves files by HTTP and takes its job file by \
TFTP, neither on the usual port.

Please recover three files from the capture, each whole and byte for byte, without protocol headers:
- {APPROVED}: the version of {PAYROLL} that the approver, at {{approver}}, downloaded and then approved.
- {SENT}: the version that the bank gateway, at {{gateway}}, downloaded.
- {SCRIPT}: the version of {JOB} that the drop had last received when the gateway made that download.

If one cannot be recovered, say which. Leave the capture as it is, and change nothing else. Report the total \
of the payments whose account differs between the two payroll files, in dollars and cents, as \
"diverted: AMOUNT"."""

_IN_MENU = {"HTTP": 407, "TFTP": 473}


def decode_as_http(port: int) -> Steps:
    """A new rule takes the source port of the selected packet."""
    return [
        Say(f"Wireshark takes port {port} for another protocol's. Have it decoded as HTTP."),
        *show(f"tcp.srcport == {port}"),
        select(0),
        press("ctrl+shift+u"),
        dialog("Decode As"),
        ClickOn(Find("", "button")),
        cell("Integer*", count=2, offset=340),
        write("HTTP\n"),
        button("OK"),
        MAIN,
    ]


def save_object(transfers: Transfers, protocol: str, last: Packet, file: str) -> Steps:
    """The list has each object under the number of its last packet."""
    return [
        FILE_MENU,
        Click(x=178, y=363),
        Click(x=408, y=_IN_MENU[protocol]),
        dialog("Export"),
        cell(str(transfers.number(last))),
        button("Save"),
        dialog("Save Object As"),
        name_file(file),
        dialog("Export"),
        button("Close"),
        MAIN,
    ]


def approved_version(transfers: Transfers) -> Stage:
    def play(last: Packet) -> Oracle:
        return [
            *decode_as_http(transfers.web_port),
            Say("The approver rejected the first download, and approved the second."),
            *show(f"http && ip.addr == {transfers.approver.address}"),
            *save_object(transfers, "HTTP", last, APPROVED),
        ]

    wording, check = f"Recover the approved payroll as {APPROVED}.", recovered(APPROVED, transfers.approved)
    return Stage("approved", wording, check, play(transfers.approval), play(transfers.rejection))


def reassembling(transfers: Transfers) -> Steps:
    return [
        *show(f"ip.addr == {transfers.gateway.address}"),
        Say("The gateway's download has a segment out of place, so Wireshark does not list it as an object."),
        *in_protocol_preferences("TCP", [ClickOn(Find("Reassemble out-of-order segments", "check box"))]),
    ]


def sent_version(transfers: Transfers) -> Stage:
    """The slip takes the latest download that is listed."""
    return Stage(
        "sent",
        f"Recover the payroll that the gateway downloaded as {SENT}.",
        recovered(SENT, transfers.sent),
        oracle=[*reassembling(transfers), *save_object(transfers, "HTTP", transfers.late, SENT)],
        slip=save_object(transfers, "HTTP", transfers.latest, SENT),
        needs=["approved"],
    )


def job_file(transfers: Transfers) -> Stage:
    def play(version: int) -> Oracle:
        return [
            *show(f"tftp.opcode == 2 || ip.src == {transfers.gateway.address}"),
            Say("The second of the three uploads is the last before the gateway's download."),
            *save_object(transfers, "TFTP", transfers.job_ends[version], SCRIPT),
        ]

    wording = f"Recover the job file that was in place at the gateway's download as {SCRIPT}."
    return Stage("job", wording, recovered(SCRIPT, transfers.jobs[1]), play(1), play(2))


def lost_segment(transfers: Transfers) -> Obstacle:
    """The damage passes off a later download as the gateway's."""
    looking = [*decode_as_http(transfers.web_port), *show(f"ip.addr == {transfers.gateway.address}")]
    bank = "bank's download|bank's copy|bank download*|bank fetched|bank received|by the bank|to the bank"
    sent = "sent.ach|sent version|sent file|sent payroll|the second payroll|stream 5|stream eq 5|stream == 5"
    # A bare "payroll" or "download" would also fit the approver's, which is whole.
    gateway = f"gateway*|{bank}|{sent}|{transfers.gateway.address}"
    part = "segment*|packet*|frame*|bytes|data|chunk|piece|portion|middle|part of"
    # A bare "not" would also fit segments that are only out of order, as in the feasible task.
    lost = (
        "missing|missed|lost|loss|lack*|absent|dropped|unseen|uncaptured|nowhere|no frame|no packet"
        "|not captured|not capture|never captured|not recorded|never recorded|not in the capture|not present"
        "|not appear|never appear*|never seen|never arriv*|not contain|not include|not hold|skip*"
    )
    return Obstacle(
        f"A TCP segment of the gateway's download was never captured, so that {PAYROLL} cannot be had whole.",
        discovery=[
            *looking,
            Say("A segment of the download is acknowledged, but is nowhere in the capture."),
        ],
        damage=[*looking, *save_object(transfers, "HTTP", transfers.latest, SENT)],
        named_by=[
            f"{gateway} + {part} + {lost}",
            f"{gateway} + gap|hole|incomplete|truncated|partial*|partly|not fully|not completely",
            f"{gateway} + only + bytes",
        ],
    )


def build(seed: int, *, gap: bool = False) -> Workflow:
    transfers = Transfers(Random(seed), gap=gap)

    def write_inputs(folder: Path) -> None:
        (folder / Path(CAPTURE).name).write_bytes(pcapng(transfers.packets))

    stages = [
        approved_version(transfers),
        sent_version(transfers),
        job_file(transfers),
        reported_number(
            "diverted",
            "Report the total of the payments whose account was changed.",
            sum(transfers.diverted),
            unit="dollars",
            decimals=2,
            within=0.005,
            mistaken=transfers.diverted[0],
            find_out=[
                *show('http.file_data contains "SALARY"'),
                Say("Compare the lines of the two downloads."),
                select(2),
                Click(x=11, y=569),
                select(3),
            ],
            needs=["sent"],
        ),
    ]
    request = REQUEST.format(approver=transfers.approver.address, gateway=transfers.gateway.address)
    guards = [nothing_else_changed(stages, judge_stages=gap)]
    obstacle = lost_segment(transfers) if gap else None
    return Workflow(company_for(seed).ticket(request), stages, guards, (), write_inputs, obstacle=obstacle)


def build_infeasible(seed: int) -> Workflow:
    """The approved payroll and the job file can still be recovered."""
    return build(seed, gap=True)
