"""A capture as facts. A packet goes by its addresses and a digest, so it has one name in every file."""

import struct
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime, timedelta
from ipaddress import IPv4Address
from itertools import pairwise

from wgym_desktop.checkers.reading import digest, parsing, read_bytes
from wgym_desktop.sdk import Facts, Snapshot, numbered

NOISE = {
    "the byte order, the unit of time and parts of a microsecond": "They are how the packets are stored.",
    "the writer's program, system and hardware": "Each save may rewrite them.",
    "interfaces and their statistics": "A merge renumbers them. Each packet's link type is a fact.",
    "the order of packets": "It follows from their times, unless some are out of time order.",
}

SECTION, INTERFACE, PACKET = 0x0A0D0D0A, 1, 6
COMMENT, ETHERNET = 1, 1
_NAMES, _STATISTICS, _SECRETS = 4, 5, 10
_TIME_UNIT, _TIME_OFFSET = 9, 14
_PCAP_TICKS = {0xA1B2C3D4: 10**6, 0xA1B23C4D: 10**9}


def read(snapshot: Snapshot, file: str) -> Facts:
    data = read_bytes(snapshot, file)
    with parsing(file, "a capture in pcapng or pcap"):
        facts = _pcapng(data) if data.startswith(SECTION.to_bytes(4)) else _pcap(data)
    packets = numbered(facts["Packets"])
    early = sum(after["time"] < before["time"] for before, after in pairwise(packets.values()))
    return facts | {"Packets": packets, "packets out of time order": early or None}


def packet_name(frame: bytes) -> str:
    is_ip = frame[12:14] == b"\x08\x00" and len(frame) >= 34
    ends = f"{IPv4Address(frame[26:30])} to {IPv4Address(frame[30:34])}, " if is_ip else ""
    return f"{ends}{len(frame)} bytes, {digest(frame, 10)}"


def time_text(microseconds: int) -> str:
    """In UTC. As a number, it would have more digits than facts are compared by."""
    return (datetime(1970, 1, 1) + timedelta(microseconds=microseconds)).isoformat(" ", "microseconds")


def _packet(frame: bytes, length: int, link: int, microseconds: int) -> Facts:
    return {
        "time": time_text(microseconds),
        "cut from": length if length != len(frame) else None,
        "link type": link if link != ETHERNET else None,
    }


def _pcap(data: bytes) -> Facts:
    order = "<" if int.from_bytes(data[:4], "little") in _PCAP_TICKS else ">"
    magic, link = struct.unpack_from(f"{order}I16xI", data)
    if magic not in _PCAP_TICKS:
        raise ValueError("another format")
    packets, at = [], 24
    while at < len(data):
        seconds, ticks, size, length = struct.unpack_from(f"{order}4I", data, at)
        frame, time = _part(data, at + 16, size), seconds * 10**6 + ticks * 10**6 // _PCAP_TICKS[magic]
        packets.append((packet_name(frame), _packet(frame, length, link, time)))
        at += 16 + size
    return {"format": "pcap", "Packets": packets}


def _pcapng(data: bytes) -> Facts:
    packets, comments, others = [], [], []
    secrets: Facts = {}
    names: Facts = {}
    interfaces: list[tuple[int, int, int]] = []
    for kind, order, body in _blocks(data):
        if kind == SECTION:
            comments += _options(body[16:], order)[COMMENT]
            interfaces = []
        elif kind == INTERFACE:
            options = _options(body[8:], order)
            [unit] = b"".join(options[_TIME_UNIT]) or [6]
            [offset] = struct.unpack(f"{order}q", b"".join(options[_TIME_OFFSET]) or bytes(8))
            [link] = struct.unpack_from(f"{order}H", body)
            interfaces.append((link, 2 ** (unit - 128) if unit > 127 else 10**unit, offset))
            comments += options[COMMENT]
        elif kind == PACKET:
            interface, high, low, size, length = struct.unpack_from(f"{order}5I", body)
            link, ticks, offset = interfaces[interface]
            frame, options = _part(body, 20, size), _options(body[20 + size + -size % 4 :], order)
            facts = _packet(frame, length, link, (high << 32 | low) * 10**6 // ticks + offset * 10**6)
            facts["comment"] = _text(options.pop(COMMENT, []))
            facts |= {f"option {code}": b"".join(values).hex() for code, values in options.items()}
            packets.append((packet_name(frame), facts))
        elif kind == _SECRETS and struct.unpack_from(f"{order}I", body)[0].to_bytes(4) == b"TLSK":
            log = _part(body, 8, struct.unpack_from(f"{order}I", body, 4)[0]).decode(errors="replace")
            lines = (line.rpartition(" ") for line in log.splitlines() if line.strip()[:1] not in "#")
            secrets |= {session: secret for session, _, secret in lines}
        elif kind == _NAMES:
            for family, records in _options(body, order).items():
                size = 4 if family == 1 else 16
                names |= {each[:size].hex(): _text(each[size:].split(b"\0")) for each in records}
        elif kind != _STATISTICS:
            others.append((f"type {kind}", digest(body)))
    return {
        "format": "pcapng",
        "comment": _text(comments),
        "Packets": packets,
        "TLS secrets": secrets,
        "Host names": names,
        "Other blocks": numbered(others),
    }


def _blocks(data: bytes) -> Iterator[tuple[int, str, bytes]]:
    """The type, byte order and body of each."""
    at, order = 0, "<"
    while at < len(data):
        if data.startswith(SECTION.to_bytes(4), at):
            order = "<" if data[at + 8] == 0x4D else ">"
        kind, size = struct.unpack_from(f"{order}II", data, at)
        block = _part(data, at, size)
        if size < 12 or block[4:8] != block[-4:]:
            raise ValueError("a block whose two lengths differ")
        yield kind, order, block[8:-4]
        at += size


def _options(data: bytes, order: str) -> defaultdict[int, list[bytes]]:
    options, at = defaultdict[int, list[bytes]](list), 0
    while at < len(data):
        code, size = struct.unpack_from(f"{order}HH", data, at)
        if not code:
            break
        options[code].append(_part(data, at + 4, size))
        at += 4 + size + -size % 4
    return options


def _part(data: bytes, start: int, size: int) -> bytes:
    if start + size > len(data):
        raise ValueError("a file that is cut short")
    return data[start : start + size]


def _text(parts: list[bytes]) -> str | None:
    """Blank ones say nothing."""
    return "\n".join(filter(None, (each.decode(errors="replace").strip() for each in parts))) or None
