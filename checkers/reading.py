"""Opening what an agent left. A corrupt or oversized file settles the calling check as `wrong`."""

import contextlib
import hashlib
import io
import json
import zipfile
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

from wgym_desktop.sdk import Conclusive, Snapshot, WgymError, wrong

if TYPE_CHECKING:
    from lxml.etree import _Element

MAX_TEXT_BYTES = 64 * 2**20
MAX_BYTES = 256 * 2**20
"""Of any other file, and of an archive once unpacked."""
MAX_NODES = 10_000_000
MAX_CELLS = 5_000_000
MAX_ROWS = 2**20
_MAX_JSON_DEPTH = 100


@contextlib.contextmanager
def parsing(name: str, expected: str) -> Iterator[None]:
    """Given a damaged file, a parser may raise anything at all."""
    try:
        yield
    except (Conclusive, WgymError, ImportError):
        raise
    except Exception as error:
        if isinstance(error, OSError) and error.errno:  # The machine's trouble, such as a full disk.
            raise
        cause = str(error).encode(errors="replace").decode() or type(error).__name__
        raise Conclusive(wrong(name, expected=expected, found=cause)) from None


def read_bytes(snapshot: Snapshot, name: str, limit: int = MAX_BYTES) -> bytes:
    path = snapshot.file(name)
    if (size := path.stat().st_size) > limit:
        raise Conclusive(wrong(name, expected=f"at most {limit // 2**20} MB", found=f"{size:,} bytes"))
    return path.read_bytes()


def read_text(snapshot: Snapshot, name: str, encoding: str = "UTF-8") -> str:
    """Without a byte-order mark, and with every line ending as a line feed."""
    data = read_bytes(snapshot, name, MAX_TEXT_BYTES)
    with parsing(name, f"{encoding} text"):
        text = io.TextIOWrapper(io.BytesIO(data), encoding).read().removeprefix("\ufeff")
        if "\0" in text:
            raise ValueError("null characters, as in UTF-16 or a binary file")
        if text.count("\n") > MAX_NODES:
            raise ValueError(f"more than {MAX_NODES:,} lines")
    return text


def read_json(snapshot: Snapshot, name: str) -> Any:
    with parsing(name, "JSON"):
        return parsed_json(read_bytes(snapshot, name, MAX_TEXT_BYTES))


def parsed_json(data: bytes) -> Any:
    if sum(map(data.count, b",[{")) > MAX_NODES:
        raise ValueError(f"more than {MAX_NODES:,} values")
    with contextlib.suppress(RecursionError):
        level = [document := json.loads(data)]
        for _ in range(_MAX_JSON_DEPTH):
            members = (each.values() if isinstance(each, dict) else each for each in level if _nests(each))
            if not (level := [member for each in members for member in each if _nests(member)]):
                return document
    raise ValueError(f"nesting more than {_MAX_JSON_DEPTH} deep")


def _nests(value: object) -> bool:
    return bool(value) and isinstance(value, dict | list)


def parsed_xml(data: bytes) -> "_Element":
    from lxml import etree

    check_markup(data)
    # An embedded picture needs huge_tree.
    parser = etree.XMLParser(
        resolve_entities=False, no_network=True, huge_tree=True, remove_comments=True, remove_pis=True
    )
    root = etree.fromstring(data, parser)
    if (declared := root.getroottree().docinfo.internalDTD) is not None and declared.entities():
        raise ValueError("entity declarations, which are not read")
    return root


def check_markup(data: bytes) -> None:
    if sum(map(data.count, b"<=")) > MAX_NODES:
        raise ValueError(f"more than {MAX_NODES:,} tags and attributes")


def opened_zip(package: bytes) -> zipfile.ZipFile:
    archive = zipfile.ZipFile(io.BytesIO(package))
    if sum(entry.file_size for entry in archive.infolist()) > MAX_BYTES:
        raise ValueError(f"more than {MAX_BYTES:,} bytes when unpacked")
    for entry in archive.infolist():
        # Python unpacks the other methods with no regard for the size that an entry declares.
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise ValueError("a compression method other than deflate")
    return archive


def digest(content: object, digits: int = 16) -> str:
    """A fact for what a reader does not model. Anything but bytes goes by its `repr`."""
    data = content if isinstance(content, bytes | bytearray | memoryview) else repr(content).encode()
    return hashlib.sha256(data).hexdigest()[:digits]


def xml_digest(*elements: "_Element", is_noise: Callable[[str], bool] = lambda name: False) -> str | None:
    """Of whole subtrees, whatever their indentation and the order of their attributes, which Qt shuffles."""
    content = [
        (each.tag, sorted(pair for pair in each.items() if not is_noise(pair[0])), (each.text or "").strip())
        for element in elements
        for each in element.iter()
    ]
    return digest(content) if content else None
