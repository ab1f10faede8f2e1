"""The glTF reader, on a model that Blender exported."""

import numpy as np
import pytest

from tests.support import REPOSITORY
from wgym_desktop.checkers.formats import read_document
from wgym_desktop.checkers.gltf.document import chunks
from wgym_desktop.sdk import Claim, Snapshot, read_facts, same
from wgym_desktop.sdk.claims import result_of

SAVED, FILE = Snapshot(REPOSITORY / "tests/saved/blender"), "output/A-2749.glb"
PRIMER = {"colour": "#904138", "metallic": 0, "roughness": 0.3}


def test_objects_have_their_vertices_and_materials():
    prop, box = read_facts(SAVED, FILE)["Objects"].values()
    assert box["vertices"] == [[x, y, z] for x in (-0.38, 0.38) for y in (0, 1) for z in (-0.38, 0.38)]
    assert (len(prop["vertices"]), prop["triangles"]) == (384, 764)
    assert same(prop["materials"], {"M_Primer": PRIMER | {"doubleSided": True}}, within=1e-6)


def test_declared_checks_get_bounds_and_a_list_of_materials():
    prop = read_document(SAVED, FILE, "gltf")["nodes"]["SM_MarketPlanter"]
    assert same(prop["bounds"], [[-0.38, 0, -0.38], [0.38, 1, 0.38]], within=1e-6)
    assert same(prop["materials"], [PRIMER | {"name": "M_Primer"}], within=1e-6)


@pytest.mark.parametrize(("turned", "found"), [(0, None), (1, True), (12, True)])
def test_faces_that_are_turned_inwards_are_a_fact(tmp_path, turned, found):
    data = bytearray(SAVED.file(FILE).read_bytes())
    model, buffer = chunks(bytes(data))
    indices = model["accessors"][model["meshes"][1]["primitives"][0]["indices"]]
    first = len(data) - len(buffer) + model["bufferViews"][indices["bufferView"]]["byteOffset"]
    for at in range(first, first + 6 * turned, 6):
        data[at : at + 4] = data[at + 2 : at + 4] + data[at : at + 2]
    (tmp_path / "a.glb").write_bytes(data)
    objects = read_facts(Snapshot(tmp_path), "a.glb")["Objects"].values()
    assert [each.get("faces turned inwards") for each in objects] == [None, found]


@pytest.mark.parametrize(
    ("change", "found"),
    [(np.positive, "flat"), (np.negative, "turned inwards"), (lambda each: each * 0.9 + 0.05, "smooth")],
)
def test_normals_are_held_against_their_faces(tmp_path, change, found):
    data = bytearray(SAVED.file(FILE).read_bytes())
    model, buffer = chunks(bytes(data))
    stored = model["accessors"][model["meshes"][0]["primitives"][0]["attributes"]["NORMAL"]]
    first = len(data) - len(buffer) + model["bufferViews"][stored["bufferView"]]["byteOffset"]
    normals = np.frombuffer(data, "<f4", 3 * stored["count"], first)
    normals[:] = change(normals)
    (tmp_path / "a.glb").write_bytes(data)
    objects = read_facts(Snapshot(tmp_path), "a.glb")["Objects"].values()
    assert [each["normals"] for each in objects] == [found, "flat"]


def test_a_truncated_model_is_wrong(tmp_path):
    (tmp_path / "a.glb").write_bytes(SAVED.file(FILE).read_bytes()[:-9])
    result = result_of(Claim("a.glb", {}), Snapshot(tmp_path), SAVED)
    assert (result.status, result.found) == ("wrong", "another format, or a part of a file")
