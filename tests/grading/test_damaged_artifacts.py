"""A corrupt or oversized artifact is the agent's `wrong`."""

import io
import struct
import zipfile
import zlib

import pytest

from tests.check_support import DesktopWindow, database, picture, workbook
from wgym_desktop.checkers import reading, text_file

LAUGHS = (
    '<!DOCTYPE a [<!ENTITY e0 "ha">'
    + "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    + ']><a b="&e9;">&e9;</a>'
)
ODS = """<document-content xmlns="urn:oasis:names:tc:opendocument:xmlns:office:1.0"
xmlns:o="urn:oasis:names:tc:opendocument:xmlns:office:1.0"
xmlns:t="urn:oasis:names:tc:opendocument:xmlns:table:1.0">
<body><spreadsheet><t:table t:name="S"><t:table-row t:number-rows-repeated="{}">
<t:table-cell o:value="1" t:number-columns-repeated="{}"/></t:table-row></t:table></spreadsheet></body>
</document-content>"""
GOALS = {
    "table": {"cells": {"A1": 1}},
    "image": {"size": [40, 20]},
    "sqlite": {"query": "select * from t", "rows": [[1]]},
}
KINDS = {
    "csv": "table", "ods": "table", "xlsx": "table", "json": "json", "svg": "xml", "txt": "text",
    "png": "image", "db": "sqlite", "gnucash": "gnucash", "qgs": "qgis", "qgz": "qgis", "gpkg": "layers",
    "geojson": "layers", "glb": "gltf", "gltf": "gltf", "pdb": "molecule", "FCStd": "freecad",
}  # fmt: skip


def zipped(parts, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(data := io.BytesIO(), "w", method) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return data.getvalue()


def declaring_gigabytes():
    data = bytearray(zipped({"content.xml": "<a/>"}))
    struct.pack_into("<I", data, data.index(b"PK\1\2") + 24, 2**31)
    return bytes(data)


def excel(old, new):
    with zipfile.ZipFile(io.BytesIO(workbook(S=[[1], [2]]))) as archive:
        return zipped({name: archive.read(name).replace(old, new) for name in archive.namelist()})


def png_of(side):
    data = bytearray(picture())
    struct.pack_into(">II", data, 16, side, side)
    struct.pack_into(">I", data, 29, zlib.crc32(data[12:29]))
    return bytes(data)


def judged(tmp_path, suffix, content, **fields):
    kind, file = KINDS[suffix], f"output/a.{suffix}"
    check = {"type": kind, "file": file} | (fields or GOALS.get(kind, {"equals": "1"}))
    return DesktopWindow(tmp_path).judge(check, {file: content})


@pytest.mark.parametrize("suffix", KINDS)
def test_noise(tmp_path, suffix):
    assert judged(tmp_path, suffix, bytes(range(256)) * 8).status == "wrong"


@pytest.mark.parametrize(
    ("suffix", "content", "cause"),
    [
        ("json", "[" * 100_000, "nesting"),
        ("geojson", "[" * 500 + "]" * 500, "nesting"),
        ("svg", LAUGHS, "entit"),
        ("qgs", LAUGHS, "entit"),
        ("svg", '<!DOCTYPE a [<!ENTITY e SYSTEM "a.txt">]><a>&e;</a>', "entity declarations"),
        ("svg", "<a>" * 500 + "</a>" * 500, "nesting"),
        ("ods", zipped({"content.xml": LAUGHS}), "entit"),
        ("ods", zipped({"content.xml": ODS.format(10**9, 1)}), "5,000,000 cells"),
        ("ods", zipped({"content.xml": ODS.format(1, 10**30)}), "5,000,000 cells"),
        ("ods", zipped({"content.xml": "<a/>"}, zipfile.ZIP_BZIP2), "compression"),
        ("ods", declaring_gigabytes(), "when unpacked"),
        ("xlsx", declaring_gigabytes(), "when unpacked"),
        ("FCStd", declaring_gigabytes(), "when unpacked"),
        ("xlsx", zipped({"a.txt": ""}), "no item named"),
        ("xlsx", excel(b'<row r="2"', b'<row r="99999999999"'), "1,048,576 rows"),
        ("xlsx", excel(b"<worksheet", b'<!DOCTYPE a [<!ENTITY e "">]><worksheet'), "entity"),
        ("csv", "a," * 5_000_001, "5,000,000 cells"),
        ("png", png_of(9_000), "over 64,000,000 pixels"),
        ("png", png_of(90_000), "pixels"),
        ("png", picture()[:60], "truncated"),
        ("db", database("create view t as select zeroblob(900000000)"), "at most 64 MB"),
    ],
    ids=lambda value: value if len(value) < 20 else "",
)
def test_a_file_that_would_swell_is_refused_by_its_cause(tmp_path, suffix, content, cause):
    result = judged(tmp_path, suffix, content)
    assert (result.status, cause in result.detail) == ("wrong", True), result


def test_the_limits_on_size_and_on_a_search(tmp_path, monkeypatch):
    assert judged(tmp_path / "fits", "ods", zipped({"content.xml": ODS.format(1000, 100)})).status == "pass"
    monkeypatch.setattr(text_file, "REGEX_SECONDS", 0.05)
    assert "none within" in judged(tmp_path / "slow", "txt", "a" * 60 + "!", regex="^(a|aa)+$").found
    monkeypatch.setattr(reading, "MAX_TEXT_BYTES", 2**20)
    result = judged(tmp_path / "large", "txt", "1" + " " * 2**20)
    assert (result.status, result.expected) == ("wrong", "at most 1 MB")
