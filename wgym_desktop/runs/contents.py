"""The contents of a snapshot's files. A large one is compressed, and a changed one is stored as a patch.

Content is named by its own SHA-256 however it is stored: as that blob, or with `.zst` added to the name.
"""

import hashlib
import struct
import sys
from typing import NamedTuple

from wgym_desktop.runs.blobs import Blobs
from wgym_desktop.runs.store import MAX_FILE_BYTES, read_file

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

PATCHED_FROM_BYTES = 64 * 2**10
_COMPRESSED_FROM_BYTES = 2**20
_WORTHWHILE_SHARE = 0.9
_SMALL_PATCH_SHARE = 1 / 256
"""A patch this small is repeated in the next one, so that most versions open from two blobs."""

_MAX_PATCHES = 4
_MAX_BASE_RATIO = 2
"""These two bound the work that a stranger's run can ask for each byte that it unpacks to."""

_MAX_WINDOW_LOG = (2 * MAX_FILE_BYTES - 1).bit_length()
_SUFFIX = ".zst"
_BASE_MARK = struct.pack("<II", 0x184D2A50, 32)
"""Starts a frame that zstd skips. Ours holds the SHA-256 of a patch's base."""


class _Stored(NamedTuple):
    digest: str
    name: str
    data: bytes
    size: int
    """Of the content."""


class Contents:
    """One thread at a time may use it."""

    def __init__(self, blobs: Blobs) -> None:
        self.blobs = blobs
        self._kept: dict[str, zstd.ZstdDict] = {}
        """The last large base, as unpacking it again would be half the work of the next save."""

    def add(self, content: bytes, like: str | None = None) -> str:
        """`like` names stored content that this may resemble, such as the same file before it was saved."""
        digest, size = hashlib.sha256(content).hexdigest(), len(content)
        if self.blobs.has(digest) or (size >= PATCHED_FROM_BYTES and self.blobs.has(digest + _SUFFIX)):
            return digest
        packed = content
        if like and size >= PATCHED_FROM_BYTES and (base := _base_for(size, _chain(self.blobs, like))):
            packed = _BASE_MARK + bytes.fromhex(base[0].digest) + _patch(self._base(base), content)
        elif size >= _COMPRESSED_FROM_BYTES:
            packed = zstd.compress(content)
        if len(packed) < _WORTHWHILE_SHARE * size:
            self.blobs.write(digest + _SUFFIX, packed)
        else:
            self.blobs.write(digest, content)
        return digest

    def read(self, digest: str) -> bytes:
        return self._unpacked(_chain(self.blobs, digest))

    def blob_names(self, digest: str) -> list[str]:
        """Those in `blobs/` that reading it needs."""
        return [digest] if self.blobs.has(digest) else [each.name for each in _chain(self.blobs, digest)]

    def free_memory(self) -> None:
        self._kept = {}

    def _base(self, chain: list[_Stored]) -> zstd.ZstdDict:
        digest = chain[0].digest
        base = self._kept.get(digest) or zstd.ZstdDict(self._unpacked(chain), is_raw=True)
        if len(base) >= _COMPRESSED_FROM_BYTES:
            self._kept = {digest: base}
        return base

    def _unpacked(self, chain: list[_Stored]) -> bytes:
        digest, name, content, size = chain[0]
        if name != digest:
            try:
                content = zstd.ZstdDecompressor(
                    self._base(chain[1:]).as_prefix if chain[1:] else None,
                    {zstd.DecompressionParameter.window_log_max: _MAX_WINDOW_LOG},
                ).decompress(content, max_length=size)
            except (zstd.ZstdError, ValueError):
                raise self.blobs.damage(name, "altered") from None
        if hashlib.sha256(content).hexdigest() != digest:
            raise self.blobs.damage(name, "altered")
        return content


def _base_for(size: int, chain: list[_Stored]) -> list[_Stored]:
    if len(chain) > 1 and len(chain[0].data) < _SMALL_PATCH_SHARE * size:
        chain = chain[1:]
    if len(chain) > _MAX_PATCHES:
        chain = chain[-1:]
    return chain if all(PATCHED_FROM_BYTES <= each.size <= _MAX_BASE_RATIO * size for each in chain) else []


def _patch(base: zstd.ZstdDict, content: bytes) -> bytes:
    """As `zstd --patch-from` makes it. The window must reach back to the start of the base."""
    options: dict[int, int] = {
        zstd.CompressionParameter.window_log: (len(base) + len(content) - 1).bit_length(),
        zstd.CompressionParameter.enable_long_distance_matching: True,
    }
    return zstd.compress(content, options=options, zstd_dict=base.as_prefix)


def _chain(blobs: Blobs, digest: str) -> list[_Stored]:
    """What is stored for this content, then for its base, and so on."""
    chain: list[_Stored] = []
    while len(chain) <= _MAX_PATCHES:
        name, base = digest, None
        if (data := read_file(blobs.run, f"blobs/{name}")) is not None:
            size = len(data)
        elif (data := read_file(blobs.run, f"blobs/{(name := digest + _SUFFIX)}")) is not None:
            if data.startswith(_BASE_MARK):
                base, data = data[8:40].hex(), data[40:]
            size = _declared_size(blobs, name, data)
        else:
            raise blobs.damage(digest, "missing")
        chain.append(_Stored(digest, name, data, size))
        if size > _MAX_BASE_RATIO * chain[0].size:
            raise blobs.damage(chain[0].name, "a patch over something far larger")
        if base is None:
            return chain
        digest = base
    raise blobs.damage(chain[0].name, f"a patch more than {_MAX_PATCHES} deep")


def _declared_size(blobs: Blobs, name: str, frame: bytes) -> int:
    try:
        size = zstd.get_frame_info(frame).decompressed_size
    except zstd.ZstdError:
        size = None
    if size is None or size < PATCHED_FROM_BYTES:
        raise blobs.damage(name, "altered")
    if size > MAX_FILE_BYTES:
        raise blobs.damage(name, f"larger, once unpacked, than the limit of {MAX_FILE_BYTES // 2**20} MB")
    return size
