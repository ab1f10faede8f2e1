"""The Blender tasks' checks, on descriptions like those that blend_dump.py gives. No Blender is needed."""

import cmath
import itertools
import json
import math
import struct
from copy import deepcopy

import pytest

from wgym_desktop.apps_setup.blender import packshot, props, turntable
from wgym_desktop.apps_setup.blender.scene import Camera, Light, turned
from wgym_desktop.catalog.tasks import load_task
from wgym_desktop.checkers import blend
from wgym_desktop.model.results import Conclusive
from wgym_desktop.model.snapshot import Snapshot

STUDIO, FILM, DELIVERY = packshot.studio(0), turntable.film(0), props.delivery(0)
SHOT, PROP = STUDIO.shot, DELIVERY.entry.prop
SETTINGS = {
    "frame rate": 24, "first frame": 1, "last frame": 250, "image size": [1920, 1080],
    "output path": "/tmp", "cuts": [], "unit scale": 1,
}  # fmt: skip


def placed(kind, location=(0, 0, 0)):
    return {
        "type": kind, "parent": None, "location": list(location), "rotation": [0, 0, 0], "scale": [1, 1, 1],
        "visibility in renders": "shown", "motion": None,
    }  # fmt: skip


def described(thing):
    if isinstance(thing, Camera):
        lens = {"focal length": thing.lens, "depth of field": "off", "focus object": None, "f-stop": 2.8}
        return placed("camera", thing.location) | lens
    if isinstance(thing, Light):
        lamp = {"light type": "area", "power": thing.power, "direction": [0, 0, -1]}
        return placed("light", thing.location) | lamp
    vertices, faces = thing.shape.vertices, thing.shape.faces
    return placed("mesh", thing.location) | {
        "vertex count": len(vertices), "face count": len(faces), "vertices": list(vertices), "modifiers": [],
        "bevel width": None, "bevel segments": None, "triangles": sum(len(face) - 2 for face in faces),
        "materials": [], "surface": None,
    }  # fmt: skip


class Job:
    """A task's file, as it starts and as the test has changed it."""

    def __init__(self, name, case, folder, monkeypatch):
        self.workflow, self.folder, self.answer = load_task(f"blender/{name}").workflow, folder, None
        first = {"scene": SETTINGS, "objects": {thing.name: described(thing) for thing in case.things}}
        now = deepcopy(first)
        self.scene, self.objects = now["scene"], now["objects"]
        monkeypatch.setattr(blend, "read_with", lambda *given: now if given[3].folder == folder else first)

    def failures(self):
        found = {}
        for each in (*self.workflow.stages, *self.workflow.guards):
            try:
                result = each.check(
                    Snapshot(self.folder, answer=self.answer), Snapshot(self.folder / "start")
                )
            except Conclusive as conclusive:
                result = conclusive.result
            found[each.name] = result.status
        return {name: status for name, status in found.items() if status != "pass"}


@pytest.fixture
def shoot(tmp_path, monkeypatch):
    job = Job("packshot", STUDIO, tmp_path, monkeypatch)
    (x, y, z), top = STUDIO.key.location, SHOT.plinth.top
    opposite = (2 * top[0] - x, y, z)
    job.objects["Bottle"]["location"] = top
    job.objects["Camera"] |= {
        "focal length": SHOT.lens, "depth of field": "on", "focus object": "Bottle", "f-stop": SHOT.f_stop,
    }  # fmt: skip
    job.objects["Fill"] = described(Light("Fill", opposite, "", STUDIO.key.power / SHOT.key_to_fill)) | {
        "direction": [(a - b) / math.dist(top, opposite) for a, b in zip(top, opposite, strict=True)]
    }
    size = [(side + 0.25) * SHOT.ppi for side in SHOT.trim]
    job.scene |= {"image size": size, "output path": f"/home/user/Desktop/output/{SHOT.id}"}
    return job


def spin(job, share):
    """`share` gives how much of the turn is made, for how much of the time has passed."""
    centre = complex(*FILM.axis)
    for name in ("Turntable", "Platter", "Speaker"):
        x, y, z = job.objects[name]["location"]
        job.objects[name]["motion"] = motion = []
        for index in range(800):
            turn = cmath.rect(1, math.tau * share(min(1, index / FILM.frames)))
            at = centre + (complex(x, y) - centre) * turn
            motion.append([at.real, at.imag, z, 0, 0, math.degrees(cmath.phase(turn))])


@pytest.fixture
def loop(tmp_path, monkeypatch):
    job = Job("turntable", FILM, tmp_path, monkeypatch)
    job.scene |= {"frame rate": FILM.fps, "last frame": FILM.frames, "cuts": FILM.cuts}
    job.objects["Turntable"] = placed("empty", (*FILM.axis, 0.7))
    job.objects["Platter"]["parent"] = job.objects["Speaker"]["parent"] = "Turntable"
    spin(job, lambda time: time)
    *earlier, last = (shot.seconds for shot in FILM.shots if shot.approved)
    job.answer = f"angle: {360 * sum(earlier) / (sum(earlier) + last):.1f}"
    return job


LINEAR = [((part / 255 + 0.055) / 1.055) ** 2.4 for part in bytes.fromhex(PROP.surface.colour[1:])]


def export(job, *, segments=PROP.bevel_segments, extra=(), y_up=True):
    radius, height, surface = PROP.radius, PROP.height, PROP.surface
    low, high = ([-radius, 0, -radius], [radius, height, radius])
    bounds = {"min": low, "max": high if y_up else [radius, radius, height]}
    part = {"attributes": {"POSITION": 0}}
    factors = {"baseColorFactor": [*LINEAR, 1], "roughnessFactor": surface.roughness}
    factors |= {} if surface.metallic else {"metallicFactor": 0}
    document = {
        "nodes": [{"name": PROP.collider, "mesh": 1}, {"name": PROP.name, "mesh": 0}, *extra],
        "meshes": [{"primitives": [part | each]} for each in ({"indices": 1, "material": 0}, {"indices": 2})],
        "accessors": [bounds, {"count": 3 * PROP.triangles(segments)}, {"count": 36}],
        "materials": [{"name": surface.name, "pbrMetallicRoughness": factors}],
    }  # fmt: skip
    text = json.dumps(document).encode()
    path = job.folder / f"output/{DELIVERY.entry.id}.glb"
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(b"glTF" + struct.pack("<III", 2, 20 + len(text), len(text)) + b"JSON" + text)
    return path


@pytest.fixture
def asset(tmp_path, monkeypatch):
    job, surface = Job("game-prop", DELIVERY, tmp_path, monkeypatch), PROP.surface
    job.objects[PROP.name] = job.objects.pop(PROP.imported_as) | placed("mesh") | {
        "vertices": turned(PROP.rings).vertices, "modifiers": ["Bevel"], "bevel width": PROP.bevel_width,
        "bevel segments": PROP.bevel_segments, "triangles": PROP.triangles(PROP.bevel_segments),
        "materials": [surface.name],
        "surface": {
            "shader": "Principled", "base colour": LINEAR,
            "metallic": surface.metallic, "roughness": surface.roughness,
        },
    }  # fmt: skip
    sides = (PROP.radius + 0.004, -PROP.radius)
    corners = list(itertools.product(sides, sides, (PROP.height, 0)))
    job.objects[PROP.collider] = placed("mesh") | {"vertices": corners, "vertex count": 8, "triangles": 12}
    export(job)
    return job


@pytest.mark.parametrize(
    ("name", "case"), [("packshot", STUDIO), ("turntable", FILM), ("game-prop", DELIVERY)]
)
def test_an_untouched_file_has_every_stage_missing(name, case, tmp_path, monkeypatch):
    job = Job(name, case, tmp_path, monkeypatch)
    assert job.failures() == {stage.name: "missing" for stage in job.workflow.stages}


@pytest.mark.parametrize("job", ["shoot", "loop", "asset"])
def test_finished_work_passes(job, request):
    assert request.getfixturevalue(job).failures() == {}


@pytest.mark.parametrize(
    ("job", "name", "change", "failures"),
    [
        ("shoot", "Bottle", {"location": [*SHOT.plinth.top[:2], 0]}, {"placing": "missing"}),
        ("shoot", "Bottle", {"location": [*SHOT.plinth.top[:2], 0.1]}, {"placing": "wrong"}),
        ("shoot", "Camera", {"f-stop": 2.8}, {"lens": "missing"}),
        ("shoot", "Camera", {"focus object": "Backdrop"}, {"lens": "wrong"}),
        ("shoot", "Camera", {"location": [0, -4, 1.3]}, {"objects": "wrong"}),
        ("shoot", "Fill", {"direction": [0, 0, -1]}, {"fill": "wrong"}),
        ("shoot", "Fill", {"power": STUDIO.key.power}, {"fill": "missing"}),
        ("shoot", "Fill", {"visibility in renders": "hidden"}, {"fill": "wrong"}),
        ("shoot", "Key", {"power": STUDIO.key.power / SHOT.key_to_fill}, {"objects": "wrong"}),
        ("loop", "Speaker", {"parent": None, "motion": None}, {"rig": "missing", "turn": "missing"}),
        ("loop", "Speaker", {"location": [2, 2, 0.1]}, {"objects": "wrong"}),
        ("loop", "Cam A", {"motion": [[0] * 6, [1] * 6]}, {"objects": "wrong"}),
        ("asset", PROP.name, {"scale": [0.5, 0.5, 0.5]}, {"pose": "wrong"}),
        ("asset", PROP.name, {"bevel segments": 1, "triangles": PROP.triangles(1)}, {"bevel": "missing"}),
        ("asset", PROP.name, {"bevel width": PROP.bevel_width + 0.001}, {"bevel": "wrong"}),
        ("asset", PROP.name, {"face count": 3}, {"topology": "wrong"}),
        ("asset", PROP.collider, {"location": [0, 0, 0.5]}, {"collider": "wrong"}),
    ],
)
def test_one_changed_value(job, name, change, failures, request):
    job = request.getfixturevalue(job)
    job.objects[name] |= change
    assert job.failures() == failures


def test_guards_notice_deleted_and_stray_objects_and_other_settings(shoot):
    shoot.objects |= {"Cube": shoot.objects.pop("Backdrop"), "Cube.001": placed("mesh")}
    shoot.scene["unit scale"] = 0.01
    assert shoot.failures() == dict.fromkeys(["objects", "strays", "settings"], "wrong")


@pytest.mark.parametrize(
    "share",
    [lambda t: -t, lambda t: t * t, lambda t: t * FILM.frames / (FILM.frames - 1)],
    ids=["clockwise", "speeding up", "a frame early"],
)
def test_another_turn_is_wrong(loop, share):
    spin(loop, share)
    assert loop.failures() == {"turn": "wrong"}


def test_keys_that_are_not_yet_linear_are_missing(loop):
    spin(loop, lambda t: t * t * (3 - 2 * t))
    assert loop.failures() == {"turn": "missing"}


def test_transforms_that_are_not_yet_applied_are_missing(asset):
    moved = {"location": [0, 0, 0.5], "scale": [0.4, 0.4, 0.4]}
    asset.objects[PROP.name] |= moved | {"vertices": list(DELIVERY.things[0].shape.vertices)}
    asset.objects[PROP.collider] |= moved | {"vertices": list(itertools.product((1, -1), repeat=3))}
    assert asset.failures() == {"pose": "missing", "collider": "missing"}


def test_a_draft_is_missing_and_gives_the_value_that_it_will_have(asset):
    cube = asset.objects.pop(PROP.collider) | {"vertices": list(itertools.product((1, -1), repeat=3))}
    asset.objects["Cube"] = cube | {"location": [0, 0, 3], "rotation": [90, 0, 0], "scale": [1, 3, 2]}
    check = asset.workflow.stages[asset.workflow.index("collider")].check
    result = check(Snapshot(asset.folder), Snapshot(asset.folder / "start"))
    assert (result.status, result.found[:26]) == ("missing", "((-1, -2, 0), (-1, -2, 6),")


def test_some_of_the_cuts_are_missing_and_one_too_many_is_wrong(loop):
    loop.scene["cuts"] = FILM.cuts[:2]
    assert loop.failures() == {"cuts": "missing"}
    loop.scene["cuts"] = [*FILM.cuts, (20, "Cam A")]
    assert loop.failures() == {"cuts": "wrong"}


@pytest.mark.parametrize(
    ("move", "failures"),
    [
        (lambda x, y, z: (0.6 * x - 0.8 * y, 0.8 * x + 0.6 * y, z), {}),
        (lambda x, y, z: (x, -y, PROP.height - z), {"pose": "wrong"}),
        (lambda x, y, z: (1.1 * x, 1.1 * y, z), {"pose": "wrong"}),
        (lambda x, y, z: (x + 0.02, y, z), {"pose": "wrong"}),
    ],
    ids=["turned", "upside down", "too wide", "off centre"],
)
def test_the_prop_may_face_any_way_but_keeps_its_shape(asset, move, failures):
    prop = asset.objects[PROP.name]
    prop["vertices"] = [move(*vertex) for vertex in prop["vertices"]]
    assert asset.failures() == failures


def test_a_misspelt_name_fails_only_its_own_stage(asset):
    asset.objects["SM_Typo"] = asset.objects.pop(PROP.name)
    assert asset.failures() == {"pose": "wrong"}


@pytest.mark.parametrize("fault", [{"segments": 0}, {"extra": [{"name": "Floor"}]}, {"y_up": False}])
def test_a_faulty_export_is_wrong(asset, fault):
    export(asset, **fault)
    assert asset.failures() == {"export": "wrong"}


def test_a_truncated_export_is_wrong(asset):
    path = export(asset)
    path.write_bytes(path.read_bytes()[:-9])
    assert asset.failures() == {"export": "wrong"}
