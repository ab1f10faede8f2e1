"""A FITS file as facts: each part's header, a digest of its data, and the total of an image's pixels."""

import math
import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from wgym_desktop.checkers.reading import digest, parsing, read_bytes
from wgym_desktop.sdk import Facts, Snapshot, numbered

BLOCK, CARD = 2880, 80
_PIXELS = {8: "u1", 16: ">i2", 32: ">i4", 64: ">i8", -32: ">f4", -64: ">f8"}
_TEXT = re.compile(r" *'((?:[^']|'')*)'")

NOISE = {
    "the order of keywords, and the remark after a value": "They do not change what a header means.",
    "padding": "It fills the last block.",
}


def read(snapshot: Snapshot, file: str) -> Facts:
    with parsing(file, "a FITS file"):
        return numbered(_part(header, data) for header, data in parts(snapshot, file))


def _part(header: Facts, data: bytes) -> tuple[str, Facts]:
    facts: Facts = {"Header": header, "data": digest(data) if data else None}
    if data and header.get("XTENSION", "IMAGE") == "IMAGE":
        stored = np.frombuffer(data, _PIXELS[header["BITPIX"]]).astype(float)
        facts["total"] = float(np.nansum(stored * header.get("BSCALE", 1) + header.get("BZERO", 0)))
    return str(header.get("EXTNAME", "Extension")) if "XTENSION" in header else "Primary", facts


def parts(snapshot: Snapshot, file: str) -> list[tuple[Facts, bytes]]:
    """Each header, with its data."""
    content, found, at = read_bytes(snapshot, file), [], 0
    with parsing(file, "a FITS file"):
        if not content.startswith(b"SIMPLE  ="):
            raise ValueError("no SIMPLE keyword at its start")
        while at < len(content):
            cards = list(_cards(content, at))
            header = numbered(map(_entry, filter(str.strip, cards)))
            at += _padded(CARD * (len(cards) + 1))
            axes = [header[f"NAXIS{axis + 1}"] for axis in range(header["NAXIS"])]
            size = abs(header["BITPIX"]) // 8 * (math.prod(axes or [0]) + header.get("PCOUNT", 0))
            if not 0 <= size <= len(content) - at:
                raise ValueError("less data than its header declares")
            found.append((header, content[at : at + size]))
            at += _padded(size)
    return found


def _padded(size: int) -> int:
    return size + -size % BLOCK


def _cards(content: bytes, start: int) -> Iterator[str]:
    for at in range(start, len(content), CARD):
        if (card := content[at : at + CARD].decode("ascii")).rstrip() == "END":
            return
        yield card
    raise ValueError("a header with no end")


def _entry(card: str) -> tuple[str, Any]:
    keyword = card[:8].strip()
    if card[8:10] != "= ":
        return keyword, card[8:].strip()
    if text := _TEXT.match(card, 10):
        return keyword, text[1].replace("''", "'").rstrip()
    value = card[10:].partition("/")[0].strip()
    if re.fullmatch(r"[-+]?\d+", value):
        return keyword, int(value)
    if re.fullmatch(r"[-+]?(\d+\.?\d*|\.\d+)([ED][-+]?\d+)?", value, re.IGNORECASE):
        return keyword, float(value.upper().replace("D", "E"))
    return keyword, {"T": True, "F": False}.get(value, value)
