"""Goals that Wireshark's workflows share."""

from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime
from typing import Any

from wgym_desktop.apps_setup.wireshark.traffic import Network, Packet
from wgym_desktop.checkers.packet_capture.reader import packet_name, time_text
from wgym_desktop.checkers.reading import digest
from wgym_desktop.sdk import Claim, FactPath, Facts, Free, Match, faultless, like, shown


def looked_up(network: Network) -> Free:
    def is_answer(path: FactPath, now: Facts, _: Facts) -> bool:
        names = now.get("Host names", {}).get(path[1], "").split("\n")
        return all((path[1], name) in network.resolved for name in names)

    why = "Wireshark may store the names in the traffic's DNS answers. Any other was typed in."
    return Free(("Host names", "*"), why, where=is_answer, new=True)


def capture_of(
    packets: Iterable[Packet], comments: Mapping[Packet, str] | None = None, within: float = 0
) -> dict[str, Any]:
    """These packets and no others, in order, at times that may be that many seconds off.

    Without `comments`, the packets may have any.
    """
    wanted = {packet_name(each.frame): each for each in sorted(packets)}

    def faults(found: Facts) -> Iterator[str]:
        if extra := [name for name in found if name not in wanted]:
            yield f"{len(extra)} too many, such as {extra[0]}"
        if lacking := [name for name in wanted if name not in found]:
            yield f"{len(lacking)} too few, such as {lacking[0]}"
        for name, packet in wanted.items():
            rest, due = dict(found[name]), time_text(packet.microseconds)
            time, comment = rest.pop("time", ""), rest.pop("comment", "")
            if abs(datetime.fromisoformat(time) - datetime.fromisoformat(due)).total_seconds() > within:
                yield f"{name} at {time}, and not at {due}"
            if comments is not None and not like(comments.get(packet, packet.comment)).holds(comment):
                yield f"{name} with {f'the comment {shown(comment)}' if comment else 'no comment'}"
            if rest:
                yield f"{name} with {shown(rest)}"

    return {
        "format": "pcapng",
        "Packets": faultless(f"the {len(wanted)} packets that were asked for", faults),
        "packets out of time order": None,
    }


def recovered(file: str, content: str) -> Claim:
    """A file of a format that has no reader, byte for byte."""
    right = digest(content.encode())
    expected = f"{len(content):,} bytes, with the SHA-256 {right}"
    return Claim(file, {"content": Match(expected, lambda found: right in found)})
