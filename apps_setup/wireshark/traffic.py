"""Made-up traffic on Ethernet and IPv4, and the capture files that hold it."""

import struct
from collections.abc import Iterable
from dataclasses import dataclass, field
from random import Random
from socket import inet_aton
from typing import NamedTuple

from wgym_desktop.checkers.packet_capture.reader import COMMENT, ETHERNET, INTERFACE, PACKET, SECTION

START = 1_743_670_800
"""09:00 UTC on 3 April 2025."""
FIN, SYN, RESET, PUSH, ACK = 1, 2, 4, 8, 16
SEGMENT = 1200
_ICMP, _TCP, _UDP = 1, 6, 17


class Packet(NamedTuple):
    time: float
    """In seconds from START."""
    frame: bytes
    comment: str = ""

    @property
    def microseconds(self) -> int:
        return START * 10**6 + round(self.time * 10**6)


class Host(NamedTuple):
    address: str
    card: int = 1
    """The last byte of its Ethernet address. The first card is the router's."""

    @property
    def mac(self) -> str:
        return f"00:00:5e:00:53:{self.card:02x}"


RESOLVER = Host("192.0.2.2", 2)


@dataclass(frozen=True)
class Network:
    rng: Random
    resolved: set[tuple[str, str]] = field(default_factory=set)
    """Each address that a lookup has found, in hexadecimal, with its name."""

    def port(self) -> int:
        """Above those that Wireshark takes for some protocol's."""
        return self.rng.randrange(61000, 64000)

    def ip(self, time: float, source: Host, to: Host, protocol: int, payload: bytes) -> Packet:
        """Fills in the payload's checksum."""
        ends = inet_aton(source.address) + inet_aton(to.address)
        covered = b"" if protocol == _ICMP else ends + struct.pack("!HH", protocol, len(payload))
        payload = _summed(payload, {_ICMP: 2, _TCP: 16, _UDP: 6}[protocol], covered)
        fields = (0x4500, 20 + len(payload), self.rng.getrandbits(16), 0x4000, 64, protocol, 0)
        link = bytes.fromhex(f"{to.mac}{source.mac}0800".replace(":", ""))
        return Packet(time, link + _summed(struct.pack("!4HBBH", *fields) + ends, 10) + payload)

    def udp(self, time: float, source: Host, to: Host, ports: tuple[int, int], data: bytes) -> Packet:
        return self.ip(time, source, to, _UDP, struct.pack("!4H", *ports, 8 + len(data), 0) + data)

    def ping(self, time: float, source: Host, to: Host, sequence: int) -> list[Packet]:
        rest = struct.pack("!3H", 0, 7, sequence) + bytes(range(32))
        reply = self.ip(time + self.rng.uniform(0.008, 0.02), to, source, _ICMP, b"\0\0" + rest)
        return [self.ip(time, source, to, _ICMP, b"\x08\0" + rest), reply]

    def lookup(
        self, time: float, client: Host, name: str, found: Host | int, server: Host = RESOLVER
    ) -> list[Packet]:
        """`found` is the answer, or the code of an error."""
        labels = b"".join(bytes([len(each)]) + each.encode() for each in name.split("."))
        question, port, number = labels + b"\0\0\1\0\1", self.port(), self.rng.getrandbits(16)
        code, answer = found, b""
        if isinstance(found, Host):
            code, answer = 0, struct.pack("!3HIH", 0xC00C, 1, 1, 300, 4) + inet_aton(found.address)
            self.resolved.add((inet_aton(found.address).hex(), name))
        assert isinstance(code, int)
        query = struct.pack("!6H", number, 0x100, 1, 0, 0, 0) + question
        reply = struct.pack("!6H", number, 0x8180 | code, 1, bool(answer), 0, 0) + question + answer
        return [
            self.udp(time, client, server, (port, 53), query),
            self.udp(time + self.rng.uniform(0.004, 0.015), server, client, (53, port), reply),
        ]

    def exchange(
        self, time: float, client: Host, server: Host, asked: bytes, answered: bytes, port: int = 80
    ) -> "Connection":
        return Connection(self, time, client, server, port).ask(asked).answer(answered).close()


class Connection:
    """A TCP connection, which begins with its handshake."""

    def __init__(self, network: Network, time: float, client: Host, server: Host, port: int) -> None:
        self.network, self.time = network, time
        self.hosts, self.ports = (client, server), (network.port(), port)
        self.sequences = [network.rng.getrandbits(31), network.rng.getrandbits(31)]
        self.packets: list[Packet] = []
        self.asked: list[Packet] = []
        self.answered: list[Packet] = []
        for side, flags in ((0, SYN), (1, SYN | ACK), (0, ACK)):
            self.segment(side, flags)

    def segment(self, side: int, flags: int, data: bytes = b"") -> Packet:
        """Side 0 is the client."""
        self.time += self.network.rng.uniform(0.004, 0.009)
        way = -1 if side else 1
        own, other = self.sequences[::way]
        header = (*self.ports[::way], own, other if flags & ACK else 0, 0x5000 | flags, 64240, 0, 0)
        source, to = self.hosts[::way]
        self.packets.append(
            self.network.ip(self.time, source, to, _TCP, struct.pack("!HHII4H", *header) + data)
        )
        self.sequences[side] += len(data) + bool(flags & (SYN | FIN))
        return self.packets[-1]

    def ask(self, data: bytes) -> "Connection":
        self.asked += self._send(0, data)
        return self

    def answer(self, data: bytes) -> "Connection":
        self.answered += self._send(1, data)
        return self

    def close(self) -> "Connection":
        for side, flags in ((0, FIN | ACK), (1, FIN | ACK), (0, ACK)):
            self.segment(side, flags)
        return self

    def _send(self, side: int, data: bytes) -> list[Packet]:
        return [
            self.segment(side, PUSH | ACK, data[at : at + SEGMENT]) for at in range(0, len(data), SEGMENT)
        ]


def request(host: str, path: str, body: str = "") -> bytes:
    head = f"{'POST' if body else 'GET'} {path} HTTP/1.1\r\nHost: {host}\r\n"
    return _message(head, body, "text/plain") if body else f"{head}\r\n".encode()


def response(body: str = "", status: str = "200 OK", kind: str = "text/plain") -> bytes:
    return _message(f"HTTP/1.1 {status}\r\n", body, kind)


def _message(head: str, body: str, kind: str) -> bytes:
    return f"{head}Content-Type: {kind}\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode()


def pcapng(packets: Iterable[Packet], comment: str = "") -> bytes:
    """In the order of their times."""
    blocks = [
        _block(SECTION, struct.pack("<IHHq", 0x1A2B3C4D, 1, 0, -1), comment),
        _block(INTERFACE, struct.pack("<HHI", ETHERNET, 0, 2**18)),
    ]
    for each in sorted(packets):
        head = struct.pack("<5I", 0, *divmod(each.microseconds, 2**32), len(each.frame), len(each.frame))
        blocks.append(_block(PACKET, head + each.frame, each.comment))
    return b"".join(blocks)


def _block(kind: int, body: bytes, comment: str = "") -> bytes:
    body += bytes(-len(body) % 4)
    if text := comment.encode():
        body += struct.pack("<HH", COMMENT, len(text)) + text + bytes(-len(text) % 4 + 4)
    size = struct.pack("<I", len(body) + 12)
    return struct.pack("<I", kind) + size + body + size


def _summed(data: bytes, at: int, covered: bytes = b"") -> bytes:
    """With the internet checksum at that place. The sum of 16-bit words is the remainder by 0xFFFF."""
    checksum = 0xFFFF - int.from_bytes(covered + data + bytes(len(data) % 2)) % 0xFFFF
    return data[:at] + checksum.to_bytes(2) + data[at + 2 :]
