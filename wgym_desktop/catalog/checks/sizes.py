"""Inputs that are too large for a check to read, whatever the agent does."""

import os
import warnings
import zipfile
from pathlib import Path

from wgym_desktop.checkers.reading import MAX_BYTES, MAX_CELLS, MAX_NODES, MAX_ROWS, MAX_TEXT_BYTES
from wgym_desktop.desktops.workspace import MAX_DEPTH, MAX_ENTRIES, MAX_FILE_BYTES, MAX_TOTAL_BYTES


def folder_excess(folder: Path) -> str | None:
    """Of `input` as a whole."""
    count = size = 0
    for parent, _, names in os.walk(folder, followlinks=True):
        for name in names:
            status = os.stat(f"{parent}/{name}")  # noqa: PTH116
            count, size = count + 1, size + status.st_size * (status.st_size <= MAX_FILE_BYTES)
        if count > MAX_ENTRIES:
            return f"has more than {MAX_ENTRIES:,} files"
        if size > MAX_TOTAL_BYTES:
            return f"has more than {MAX_TOTAL_BYTES // 2**30} GB"
    return None


def file_excess(path: Path, name: str, limit: int = MAX_FILE_BYTES) -> str | None:
    if name.count("/") > MAX_DEPTH:
        return f"is more than {MAX_DEPTH} folders deep"
    size = path.stat().st_size
    return f"has {size:,} bytes, and the limit is {limit // 2**20} MB" if size > limit else None


def text_excess(path: Path, marks: bytes, what: str, most: int = MAX_NODES) -> str | None:
    """It counts `marks`, as the readers do."""
    if (size := path.stat().st_size) > MAX_TEXT_BYTES:
        return file_excess(path, "", MAX_TEXT_BYTES)
    if size > most and sum(map(path.read_bytes().count, marks)) > most:
        return f"has more than {most:,} {what}"
    return None


def delimited_excess(path: Path, delimiter: str | None) -> str | None:
    with path.open("rb") as file:
        mark = (delimiter or "").encode()[:1] or bytes([max(b"\t;,|", key=file.readline(2**16).count)])
    return text_excess(path, b"\n", "lines", MAX_ROWS) or text_excess(path, mark, "cells", MAX_CELLS)


def package_excess(path: Path) -> str | None:
    """Of a file that may be a zip archive."""
    if path.stat().st_size > MAX_BYTES or not zipfile.is_zipfile(path):
        return file_excess(path, "", MAX_BYTES)
    try:
        with zipfile.ZipFile(path) as archive:
            size = sum(entry.file_size for entry in archive.infolist())
    except zipfile.BadZipFile:
        return None
    return f"has more than {MAX_BYTES // 2**20} MB once unpacked" if size > MAX_BYTES else None


def markup_excess(path: Path) -> str | None:
    """Of a workbook."""
    try:
        with zipfile.ZipFile(path) as archive:
            parts = [entry for entry in archive.infolist() if entry.filename.endswith(".xml")]
            if sum(entry.file_size for entry in parts) <= MAX_NODES:
                return None
            marks = sum(sum(map(archive.read(entry).count, b"<=")) for entry in parts)
    except Exception:  # Repairing it may be the job.
        return None
    return f"has more than {MAX_NODES:,} tags and attributes" if marks > MAX_NODES else None


def picture_excess(path: Path) -> str | None:
    from PIL import Image

    from wgym_desktop.checkers.image_file import FORMATS, MAX_PIXELS

    try:
        with warnings.catch_warnings(action="ignore"), Image.open(path, formats=FORMATS) as image:
            large = image.width * image.height > MAX_PIXELS
    except Exception as error:  # Repairing it may be the job.
        large = isinstance(error, Image.DecompressionBombError)
    return f"has more than {MAX_PIXELS:,} pixels" if large else None
