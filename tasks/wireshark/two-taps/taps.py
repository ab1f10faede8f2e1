"""Ten minutes as two taps saw them. Each conversation has a second to itself."""

from random import Random

from wgym_desktop.apps_setup.wireshark.traffic import Host, Network, Packet, request, response

OFFICE, SERVERS = "192.0.2.0/24", "198.51.100.0/24"
BEGUN, ABORTED = "payment run started", "payment run aborted"
SECONDS = 600
_PROBE, _OFFICE_LOG = Host("192.0.2.9", 9), Host("192.0.2.5", 5)
_APP, _LEDGER, _SERVER_LOG = (Host(f"198.51.100.{at}", at) for at in (110, 120, 105))


class Taps:
    """The servers' tap starts later than the office's and stops later. Times here are the true ones.

    It starts with a ping, because Wireshark's time shift is a second out for packets before its first pin.
    """

    def __init__(self, rng: Random) -> None:
        self.network = network = Network(rng)
        self.ahead, self.gain = rng.uniform(130, 290) * rng.choice((1, -1)), rng.uniform(4e-4, 8e-4)
        starts, stops = 90, rng.randrange(490, 530)
        desks = [Host(f"192.0.2.{at}", at) for at in rng.sample(range(20, 99), 5)]
        self.pings = [network.ping(30 + 60 * at + rng.random() / 2, _PROBE, _APP, at + 1) for at in range(10)]
        crossing = [each for ping in self.pings for each in ping]
        in_office: list[Packet] = []
        in_servers: list[Packet] = []
        free = [second for second in range(SECONDS) if second % 60 != 30]
        slots = iter(rng.sample(free, len(free)))

        def log(after: int, source: Host, to: Host, text: str) -> Packet:
            time = next(each for each in slots if after <= each < after + 100) + rng.random() / 2
            return network.udp(time, source, to, (network.port(), 514), f"<14>pay: {text}".encode())

        for _ in range(20):
            time = next(slots) + rng.random() / 2
            asked = request("app.example.com", f"/pay/{rng.randrange(999)}")
            crossing += network.exchange(time, rng.choice(desks), _APP, asked, response("queued")).packets
            in_office += network.lookup(next(slots) + 0.1, rng.choice(desks), "app.example.com", _APP)
            asked = request("ledger.example.com", f"/post/{rng.randrange(999)}")
            in_servers += network.exchange(
                next(slots) + 0.2, _APP, _LEDGER, asked, response("posted")
            ).packets
        self.begun = log(220, desks[0], _OFFICE_LOG, BEGUN)
        self.aborted = log(360, _APP, _SERVER_LOG, ABORTED)
        in_office += [log(0, desks[1], _OFFICE_LOG, BEGUN), self.begun]
        in_servers += [log(115, _APP, _SERVER_LOG, "payment run finished"), self.aborted]

        self.office = sorted(each for each in (*in_office, *crossing) if each.time < stops)
        self.servers = sorted(each for each in (*in_servers, *crossing) if each.time > starts)
        self.merged = sorted({*self.office, *self.servers})
        self.shared = sorted({*self.office} & {*self.servers})
        self.outage = [each for each in self.merged if self.begun <= each <= self.aborted]

    @property
    def servers_as_stamped(self) -> list[Packet]:
        return [each._replace(time=each.time * (1 + self.gain) + self.ahead) for each in self.servers]
