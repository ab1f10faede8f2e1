"""The team's network, its profile as it stands, and traffic on either side of every line that it draws."""

import struct
import zipfile
from itertools import permutations, product
from pathlib import Path
from random import Random
from socket import IPPROTO_TCP, inet_aton

from wgym_desktop.apps_setup.wireshark import PREFERENCES
from wgym_desktop.apps_setup.wireshark.traffic import RESET, SYN, Host, Network, Packet, request, response
from wgym_desktop.checkers.wireshark_profile.reader import DEFAULT_COLUMNS

NAME = "Operations"
OFFICE, SERVERS, LAB = "192.0.2.0/24", "198.51.100.0/24", "192.0.2.192/26"
RULES = {
    "Test lab": (f"ip.addr == {LAB}", "d8d8d8"),
    "TCP reset": ("tcp.flags.reset == 1", "ff9c9c"),
    "HTTP": ("http", "e4ffc7"),
    "DNS": ("dns", "daeeff"),
}
BUTTONS = {"Web": "http", "Failed lookups": "dns.flags.rcode == 3", "Old proxy": "tcp.port == 3128"}
_IN_LAB, _APP = Host("192.0.2.200", 200), Host("198.51.100.80", 80)
_ECN = 0xC0
_SPANNING_TREE = bytes.fromhex("0180c2000000 00005e005301 0007 424203 00000080")
_GATEWAY_ERRORS = ("502 Bad Gateway", "504 Gateway Timeout")


class Team:
    def __init__(self, rng: Random) -> None:
        first, second, monitor = rng.sample(range(2, 19), 3)
        self.resolvers = Host(f"192.0.2.{first}", first), Host(f"198.51.100.{second}", second + 100)
        self.monitor = Host(f"192.0.2.{monitor}", monitor)
        self.slow_ms = rng.choice((150, 250, 400))
        self.colours = rng.sample(("#ffb347", "#f7a8d8", "#fff176", "#c9b3ff", "#80deea", "#d7b899"), 3)

    def traffic(self, rng: Random) -> list[Packet]:
        network, packets = Network(rng), []
        desk = Host(f"192.0.2.{rng.randrange(20, 99)}", 20)
        outside = Host(f"203.0.113.{rng.randrange(10, 250)}")
        clients = (desk, _IN_LAB, _APP, self.monitor)
        for client, server in product(clients, (*self.resolvers, outside, Host("192.0.2.19", 19))):
            error = rng.choice((1, 2, 4, 5, 9))
            for found, share in ((_APP, 0.1), (_APP, 0.98), (_APP, 1.02), (error, 7), (3, 0.1)):
                query, reply = network.lookup(rng.uniform(0, 300), client, "app.example.com", found, server)
                packets += [query, reply._replace(time=query.time + share * self.slow_ms / 1000)]
        for client, server in (
            *permutations((desk, _APP, outside), 2),
            (_IN_LAB, _APP),
            (self.monitor, _APP),
        ):
            for status in (
                "200 OK",
                "404 Not Found",
                "500 Internal Server Error",
                rng.choice(_GATEWAY_ERRORS),
            ):
                messages = request("www.example.com", f"/{rng.randrange(999)}"), response("page", status)
                packets += network.exchange(rng.uniform(0, 300), client, server, *messages).packets
            packets += network.ping(rng.uniform(0, 300), client, server, 1)
        return packets + [Packet(rng.uniform(0, 300), _arp(desk)) for _ in range(4)]

    def rarities(self, rng: Random) -> list[Packet]:
        """What the sample lacks, so that a filter which fits only the sample fails.

        No SYN is sent twice, since Attempts may show a retransmitted one or not.
        """
        network, stranger, packets = Network(rng), Host("198.18.0.7"), []
        desk, routed_monitor = Host("192.0.2.140", 140), Host(self.monitor.address)
        for source, to in permutations((desk, routed_monitor, stranger, Host("10.1.2.3")), 2):
            packets += network.ping(rng.uniform(0, 300), source, to, 2)
        for code in range(1, 11):
            packets += network.lookup(rng.uniform(0, 300), desk, "old.example.org", code, self.resolvers[0])
        for status in ("499 Closed", "501 Not Implemented", "503 Unavailable", "507 Full", "599 Timeout"):
            messages = request("www.example.org", "/"), response("page", status)
            packets += network.exchange(rng.uniform(0, 300), desk, stranger, *messages, 8080).packets
        for server in (self.resolvers[0], stranger):
            over_udp = (each.frame[42:] for each in network.lookup(0, desk, "big.example.org", _APP))
            query, reply = (struct.pack("!H", len(each)) + each for each in over_udp)
            packets += network.exchange(rng.uniform(0, 300), desk, server, query, reply, 53).packets
        for flags in (SYN | _ECN, RESET):
            alone = struct.pack("!HHII4H", network.port(), 22, 1, 0, 0x5000 | flags, 64240, 0, 0)
            packets.append(network.ip(rng.uniform(0, 300), desk, stranger, IPPROTO_TCP, alone))
        already_open = network.exchange(0, desk, _APP, request("www.example.org", "/"), response())
        return [*packets, *already_open.packets[3:], Packet(1, _arp(self.monitor)), Packet(2, _SPANNING_TREE)]


def _arp(host: Host) -> bytes:
    card = bytes.fromhex(host.mac.replace(":", ""))
    asking = card + inet_aton(host.address) + bytes(6) + inet_aton("192.0.2.1")
    return b"\xff" * 6 + card + b"\x08\x06\0\1\x08\0\6\4\0\1" + asking


def write_profile(path: Path) -> None:
    def rule(name: str, expression: str, colour: str) -> str:
        background = ",".join(str(257 * each) for each in bytes.fromhex(colour))
        return f"@{name}@{expression}@[{background}][0,0,0]\n"

    columns = ", ".join(f'"{title}", "{shows}"' for title, shows in DEFAULT_COLUMNS.items())
    files = {
        "preferences": f"{PREFERENCES.read_text()}gui.column.format: {columns}\n",
        "colorfilters": "".join(rule(name, *each) for name, each in RULES.items()),
        "dfilter_buttons": "".join(f'"TRUE","{label}","{each}",""\n' for label, each in BUTTONS.items()),
    }
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(f"{NAME}/{name}"), content)
