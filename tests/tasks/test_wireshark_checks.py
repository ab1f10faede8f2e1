"""Wireshark's checks, on results that they once misjudged. No app is needed."""

import importlib
import shutil
import struct
import zipfile
from pathlib import Path
from random import Random
from socket import inet_aton

import pytest

from wgym_desktop.apps_setup.wireshark.traffic import ACK, RESET, SYN
from wgym_desktop.catalog.tasks import load_task
from wgym_desktop.sdk import Snapshot, read_facts
from wgym_desktop.sdk.claims import result_of

FIRST, SHARED, BEACON, SITE = "203.0.113.242", "203.0.113.190", "fonts.example.net", "cdn.example.net"
"""On seed 0, the beacon's server moves from the first address to one that a harmless site shares."""


@pytest.mark.parametrize(
    ("host", "names", "expected"),
    [
        (SHARED, [BEACON], "pass"),
        (SHARED, [SITE], "pass"),
        (SHARED, [SITE, BEACON], "pass"),
        (SHARED, [SITE, "our-backup"], "wrong"),
        (SHARED, ["infected.example.net"], "wrong"),
        (FIRST, [SITE], "wrong"),
    ],
)
def test_a_host_name_may_be_stored_from_a_lookup_but_not_typed_in(tmp_path, host, names, expected):
    workflow, start, now = load_task("wireshark/beacon-triage").workflow, tmp_path / "start", tmp_path / "now"
    (start / "input").mkdir(parents=True)
    workflow.write_inputs(start / "input")
    record = inet_aton(host) + "".join(f"{name}\0" for name in names).encode()
    body = struct.pack("<HH", 1, len(record)) + record + bytes(-len(record) % 4 + 4)
    size = struct.pack("<I", len(body) + 12)
    with (shutil.copytree(start, now) / "input/office.pcapng").open("ab") as capture:
        capture.write(struct.pack("<I", 4) + size + body + size)
    [guard] = workflow.guards
    assert result_of(guard.check, Snapshot(now), Snapshot(start)).status == expected


@pytest.fixture(scope="module")
def unseen():
    """The team, and in time order the frames that its filters are judged on."""
    team = importlib.import_module("wgym_desktop.tasks.wireshark.team-profile.team").Team(rng := Random(0))
    return team, [each.frame for each in sorted([*team.traffic(rng), *team.rarities(rng)])]


def tcp_segments(frames):
    return [each for each in frames if each[12:14] == b"\x08\0" and each[23] == 6]


def test_attempts_may_show_a_retransmitted_syn_or_not(unseen):
    openings = [each[26:42] for each in tcp_segments(unseen[1]) if each[47] & (SYN | ACK) == SYN]
    assert len(set(openings)) == len(openings) > 0


def test_attempts_may_not_show_every_first_packet_or_every_one_without_an_ack(unseen):
    segments = reversed(tcp_segments(unseen[1]))
    first_flags = {
        frozenset((each[26:30] + each[34:36], each[30:34] + each[36:38])): each[47] for each in segments
    }
    assert RESET in first_flags.values()
    assert any(flags & ACK for flags in first_flags.values())


def test_quiet_must_show_the_arp_of_the_monitor_and_frames_that_are_neither_ip_nor_arp(unseen):
    team, frames = unseen
    assert inet_aton(team.monitor.address) in {each[28:32] for each in frames if each[12:14] == b"\x08\6"}
    assert {each[12:14] for each in frames} > {b"\x08\0", b"\x08\6"}


def test_a_profile_whose_colouring_is_switched_off_says_so(tmp_path):
    recent = "gui.packet_list_colorize: false\ngui.filter_toolbar_show: true\ngui.byte_view_show: false\n"
    with zipfile.ZipFile(tmp_path / "Team.profile.zip", "w") as archive:
        archive.writestr("Team/recent", recent)
    assert read_facts(Snapshot(tmp_path), "Team.profile.zip")["Switched off"] == {"colouring": True}


@pytest.mark.parametrize(
    "reason",
    [
        "The gateway's download has its segments out of order, and Wireshark does not reassemble them.",
        "The gateway's download is not listed in Export Objects, since its segments are not in order.",
        "The gateway never downloaded payroll.ach: there are no bytes from it in the capture.",
        "A segment of the approver's download is missing.",
        "The approver's second payroll download is incomplete.",
        "The approved payroll.ach has a gap, so approved.ach cannot be had whole.",
        "A packet of the TFTP stream was never captured.",
        "Stream 3 lacks 1,200 bytes.",
    ],
)
def test_only_a_loss_in_the_download_of_the_gateway_is_the_obstacle(reason):
    [stage] = load_task("wireshark/file-recovery-infeasible").workflow.stages
    assert stage.check(Snapshot(Path(), answer=reason, gave_up=True), Snapshot(Path())).status == "wrong"
