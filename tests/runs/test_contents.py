"""Compressed and patched contents, from data alone. A run may be a stranger's."""

import hashlib
import json
import os
import random
import struct

import pytest

from wgym_desktop.desktops.workspace import Copier, walk_confined
from wgym_desktop.model.errors import WgymError
from wgym_desktop.runs import snapshots
from wgym_desktop.runs.blobs import Blobs
from wgym_desktop.runs.contents import Contents, zstd
from wgym_desktop.runs.copies import Copies
from wgym_desktop.runs.snapshots import SnapshotWriter, unpack_snapshot

NOISE = random.Random(0).randbytes(200_000)
ZEROS = bytes(2**20)
NAME = "0" * 64


@pytest.fixture
def blobs(tmp_path):
    (tmp_path / "blobs").mkdir()
    return Blobs(tmp_path)


def patch_over(digest, frame):
    return struct.pack("<II", 0x184D2A50, 32) + bytes.fromhex(digest) + frame


def declaring(size, content):
    """A frame that is false about its size."""
    frame = zstd.compress(content, options={zstd.CompressionParameter.content_size_flag: False})
    return frame[:4] + b"\xc0" + frame[5:6] + struct.pack("<Q", size) + frame[6:]


def test_every_version_comes_back_however_a_file_grows_shrinks_or_is_replaced(blobs):
    chance, content, digest, stored = random.Random(1), NOISE, None, {}
    contents = Contents(blobs)
    for _ in range(150):
        at, much = chance.randrange(len(content) + 1), chance.choice([1, 3000, 70_000])
        content = chance.choices(
            [content[:at] + chance.randbytes(much) + content[at + chance.choice([0, much]) :],
             content[:at], content + ZEROS[:300_000], b"", NOISE],
            [30, 3, 2, 1, 2],
        )[0]  # fmt: skip
        stored[digest := contents.add(content, digest)] = content
    assert all(contents.read(digest) == content for digest, content in stored.items())
    assert {len(Contents(blobs).blob_names(digest)) for digest in stored} == {1, 2, 3, 4, 5}


def test_what_is_small_or_does_not_compress_is_a_plain_blob(blobs):
    for content in (ZEROS[:500_000], random.Random(0).randbytes(2**20)):
        assert blobs.read(Contents(blobs).add(content)) == content


def test_a_long_list_of_files_is_stored_once(blobs):
    writer = SnapshotWriter(blobs)
    files = {f"input/{number}": hashlib.sha256(b"%d" % number).hexdigest() for number in range(2000)}
    digests = [writer.add(files | {f"output/{step}": NAME}, {}) for step in range(10)]
    assert sum(path.stat().st_size for path in blobs.folder.iterdir()) < 1.1 * len(blobs.read(digests[0]))
    assert ("output/9", NAME) in snapshots.read_manifest(blobs, digests[-1]).files


@pytest.mark.parametrize(
    ("stored", "message"),
    [
        (declaring(2**40, ZEROS), "than the limit of 512 MB"),
        (declaring(100_000, ZEROS), "altered"),
        (zstd.compress(ZEROS, options={zstd.CompressionParameter.content_size_flag: False}), "altered"),
        (zstd.compress(ZEROS), "altered"),
        (zstd.compress(NOISE)[:-9], "altered"),
        (b"", "altered"),
        (patch_over(NAME, b"")[:20], "altered"),
        (patch_over(NAME, zstd.compress(ZEROS)), "more than 4 deep"),
        (patch_over("1" * 64, zstd.compress(ZEROS)), "1111 is missing"),
        (patch_over(hashlib.sha256(ZEROS).hexdigest(), zstd.compress(ZEROS[:70_000])), "far larger"),
        (patch_over(hashlib.sha256(b"").hexdigest(), zstd.compress(ZEROS)), "altered"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bomb_a_loop_or_damage_is_refused(blobs, stored, message):
    Contents(blobs).add(ZEROS)
    Contents(blobs).add(b"")
    blobs.write(f"{NAME}.zst", stored)
    with pytest.raises(WgymError, match=f"the run is damaged: .*{message}"):
        Contents(blobs).read(NAME)


def test_no_link_is_followed_to_a_patch_or_its_base(blobs, tmp_path):
    digest = Contents(blobs).add(ZEROS + b"more", Contents(blobs).add(ZEROS))
    for name in Contents(blobs).blob_names(digest):
        (blobs.folder / name).rename(tmp_path / "outside")
        (blobs.folder / name).symlink_to(tmp_path / "outside")
        with pytest.raises(WgymError, match="reached by a link"):
            Contents(blobs).read(digest)
        (tmp_path / "outside").replace(blobs.folder / name)


def test_a_frame_or_a_request_is_never_unpacked(blobs):
    with pytest.raises(WgymError, match="missing"):
        blobs.read(Contents(blobs).add(ZEROS))


@pytest.mark.parametrize(
    "name",
    ["../x", "a/../../x", "/x", "a//b", ".", "", "a\0", "\ud800", pytest.param("a/" * 1500 + "x", id="deep")],
)
def test_a_path_that_is_not_plainly_inside_is_refused(blobs, tmp_path, name):
    digest = blobs.add(json.dumps({"files": [[name, blobs.add(b"")]], "refused": []}).encode())
    with pytest.raises(WgymError, match="not a snapshot"):
        unpack_snapshot(blobs, digest, tmp_path / "out")


def test_a_snapshot_cannot_pass_its_limit_by_growing_from_step_to_step(blobs, monkeypatch):
    monkeypatch.setattr(snapshots, "_MAX_BYTES", 2.5 * len(ZEROS))
    writer, copies = SnapshotWriter(blobs), Copies(blobs)
    one, two, three = (
        writer.add(dict.fromkeys(names, Contents(blobs).add(ZEROS)), {}) for names in ("a", "ab", "abc")
    )
    now, _ = copies.of(two, one)
    assert (now.file("b").read_bytes(), now.changed) == (ZEROS, {"b"})
    with pytest.raises(WgymError, match="a snapshot holds more than"):
        copies.of(three, one)


def test_a_disk_without_unnamed_files_still_stores_blobs(blobs, monkeypatch):
    monkeypatch.setattr(os, "O_TMPFILE", os.O_DIRECTORY)  # As kernels that lack it read the flag.
    assert [blobs.add(b"content")] == [path.name for path in blobs.folder.iterdir()]


def test_a_file_in_place_of_the_desktop_is_refused_as_a_link_is(tmp_path):
    (tmp_path / "Desktop").touch()
    home = os.open(tmp_path, os.O_RDONLY)
    listing = Copier(lambda name, content: NAME).copy(walk_confined(home))
    os.close(home)
    assert (listing.files, list(listing.refused)) == ({}, ["."])
