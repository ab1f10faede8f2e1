"""Blender's reader and workflows, on the oracles' saved files as Blender itself has edited them further."""

import io
import shutil
import zipfile

import pytest

from tests.support import REPOSITORY
from wgym_desktop.catalog.tasks import load_task
from wgym_desktop.checkers.formats import read_document
from wgym_desktop.sdk import Claim, Snapshot, changes, read_facts
from wgym_desktop.sdk.claims import result_of
from wgym_desktop.sdk.headless import run_headless

SAVED = REPOSITORY / "tests/saved/blender"
TASKS = {"packshot": "packshot", "turntable": "turntable", "prop": "game-prop"}
EXPORT = "output/A-2749.glb"
DAMAGE = "nothing-else=wrong"

EDITOR = """
import bpy, math, os, shutil, sys
from bpy import ops

def pick(*names):
    for each in scene.objects:
        each.select_set(each.name in names)
    bpy.context.view_layer.objects.active = things[names[-1]]

def named(name):
    bpy.context.object.name = name
    return bpy.context.object

def export(**options):
    pick(prop.name, box.name)
    usual = {"use_selection": True, "export_apply": True}
    ops.export_scene.gltf(filepath=f"out/{number}/output/A-2749.glb", **usual | options)

def layers():
    return bpy.context.view_layer.layer_collection

def gathered(thing):
    scene.collection.children.link(group := bpy.data.collections.new("Set"))
    scene.collection.objects.unlink(thing)
    group.objects.link(thing)
    return group

for number, (file, edit) in enumerate(EDITS):
    ops.wm.open_mainfile(filepath=f"{file}.blend")
    scene, things = bpy.context.scene, bpy.data.objects
    if prop := things.get("SM_MarketPlanter"):
        box, tree = things["UCX_SM_MarketPlanter"], prop.active_material.node_tree
        shader = tree.nodes["Principled BSDF"]
        alpha = shader.inputs["Alpha"]
    if pivot := things.get("Turntable"):
        keys = pivot.animation_data.action.fcurves[2].keyframe_points
    os.makedirs(f"out/{number}/input")
    os.makedirs(f"out/{number}/output")
    exec(edit)
    ops.wm.save_as_mainfile(filepath=os.path.abspath(f"out/{number}/input/{file}.blend"))
shutil.make_archive("out", "zip", "out")
"""
NEW_FILL = (
    "old = things['Fill']; at, turn = old.matrix_world.translation.copy(), old.matrix_world.to_euler();"
    "things.remove(old); ops.object.light_add(type='AREA', location=at, rotation=turn); fill = named('Fill');"
    "fill.data.energy = 150"
)
NEW_SHADER = (
    "colour = shader.inputs[0].default_value[:]; new = tree.nodes.new(shader.bl_idname);"
    "new.inputs[0].default_value = colour; new.inputs['Roughness'].default_value = 0.3;"
    "tree.links.new(new.outputs[0], tree.nodes['Material Output'].inputs[0])"
)
DRIVEN = (
    "pivot.animation_data_clear();"
    "pivot.driver_add('rotation_euler', 2).driver.expression = '(frame - 1) * 2 * pi / 170'"
)
FLARING = (
    "key = things['Key'].data\nfor at in 1, 9: key.energy = 400 * at; key.keyframe_insert('energy', frame=at)"
)
ONE_OF_EACH = """
for kind in bpy.types.Object.bl_rna.properties['type'].enum_items.keys():
    if kind != 'GPENCIL':
        ops.object.add(type=kind)
ops.object.grease_pencil_add(type='MONKEY'); ops.object.armature_add()
ops.curve.primitive_bezier_circle_add()
ops.mesh.primitive_monkey_add(); ops.object.shape_key_add(); ops.rigidbody.object_add()
ops.node.new_geometry_nodes_modifier(); ops.object.particle_system_add(); scene.use_nodes = True
for kind in bpy.types.Modifier.bl_rna.properties['type'].enum_items.keys():
    if added := bpy.context.object.modifiers.new(kind, kind):
        added.show_viewport = False
for kind in bpy.types.Constraint.bl_rna.properties['type'].enum_items.keys():
    bpy.context.object.constraints.new(kind)
scene.sequence_editor.sequences.new_effect('Tint', 'COLOR', 1, frame_start=1, frame_end=9)
picture = scene.world.node_tree.nodes.new('ShaderNodeTexImage')
picture.image = bpy.data.images.new('Sky', 8, 8); picture.image.pixels[0] = 1; picture.image.pack()
scene.world.node_tree.links.new(picture.outputs[0], scene.world.node_tree.nodes['Background'].inputs[0])
"""
APPLY = "pick(prop.name); ops.object.transform_apply(); export()"
CASES = [
    ("packshot", "", ""),
    ("packshot", NEW_FILL, ""),
    ("packshot", f"{NEW_FILL}; fill.data.shape = 'DISK'; fill.data.size = 2", ""),
    ("packshot", "gathered(things['Bottle']); scene.unit_settings.length_unit = 'CENTIMETERS'", ""),
    ("packshot", "pick('Bottle'); ops.object.mode_set(mode='EDIT'); scene.cursor.location.x = 2", ""),
    ("packshot", "pick('Bottle'); ops.object.mode_set(mode='SCULPT')", ""),
    ("packshot", "things['Bottle'].keyframe_insert('location'); scene.frame_set(9)", ""),
    ("packshot", "scene.render.filepath = '//../output/' + scene.render.filepath[-6:]", ""),
    ("packshot", "scene.render.filepath += '/'", "output=wrong"),
    ("packshot", "scene.render.resolution_percentage = 50", "output=wrong"),
    ("packshot", "things['Camera'].data.dof.aperture_fstop = 2.8", "lens=missing"),
    ("packshot", "things['Fill'].data.energy = 300", "fill=missing"),
    ("packshot", f"{NEW_FILL}; fill.rotation_euler = 0, 0, 0", "fill=wrong"),
    ("packshot", "things['Fill'].data.color = 1, 0, 0", DAMAGE),
    ("packshot", "things['Fill'].visible_diffuse = False", DAMAGE),
    ("packshot", "things['Backdrop'].hide_set(True)", DAMAGE),
    ("packshot", "gathered(things['Bottle']).hide_render = True", DAMAGE),
    (
        "packshot",
        "gathered(things['Bottle']); layers().children[0].holdout = True",
        DAMAGE,
    ),
    ("packshot", "things['Camera'].data.clip_end = 1", DAMAGE),
    ("packshot", "things['Key'].constraints.clear()", DAMAGE),
    ("packshot", "things['Bottle'].active_material.diffuse_color[0] = 1", DAMAGE),
    ("packshot", "scene.world.node_tree.nodes['Background'].inputs[1].default_value = 9", DAMAGE),
    ("packshot", "scene.view_settings.exposure = 2", DAMAGE),
    ("packshot", "scene.render.use_border = True", DAMAGE),
    ("packshot", "ops.scene.new(type='LINK_COPY')", DAMAGE),
    ("packshot", ONE_OF_EACH, DAMAGE),
    ("turntable", "", ""),
    (
        "turntable",
        DRIVEN,
        "",
    ),
    ("turntable", "pivot.keyframe_insert('scale'); scene.timeline_markers.new('Check', frame=5)", ""),
    ("turntable", "keys[0].interpolation = 'BEZIER'", "turn=missing"),
    ("turntable", "keys[1].co.y *= -1", "turn=wrong"),
    ("turntable", "scene.timeline_markers.remove(scene.timeline_markers[-1])", "cuts=missing"),
    ("turntable", "scene.timeline_markers.new('', frame=20).camera = things['Cam A']", "cuts=wrong"),
    ("turntable", "things['Speaker'].location.x += 0.01", DAMAGE),
    ("turntable", "things['Cam A'].parent = pivot", DAMAGE),
    ("turntable", "scene.frame_start = 0", DAMAGE),
    (
        "turntable",
        FLARING,
        DAMAGE,
    ),
    ("prop", "", ""),
    ("prop", f"prop.rotation_euler.z = 0.1; {APPLY}", ""),
    (
        "prop",
        f"{NEW_SHADER}; prop.modifiers[0].name = 'Edges'; prop.active_material.diffuse_color[0] = 1",
        "",
    ),
    ("prop", "box.active_material = prop.active_material; export(); box.hide_set(True)", ""),
    ("prop", "export(export_texcoords=False, will_save_settings=True)", ""),
    ("prop", f"prop.scale.x = 1.1; {APPLY}", "pose=wrong"),
    ("prop", f"prop.scale.x = -1; {APPLY}", "pose=wrong export=wrong"),
    ("prop", f"prop.rotation_euler.x = math.pi; prop.location.z = 1; {APPLY}", "pose=wrong"),
    ("prop", "prop.name = 'SM_Typo'", "pose=wrong export=wrong"),
    ("prop", "prop.modifiers[0].profile = 0.7; export()", "bevel=wrong"),
    ("prop", "prop.modifiers[0].segments = 1; export()", "bevel=missing"),
    ("prop", "prop.modifiers[0].width += 0.001; export(); prop.modifiers[0].width -= 0.001", "export=wrong"),
    (
        "prop",
        "alpha.default_value = 0.5; export(); alpha.default_value = 1",
        "export=wrong",
    ),
    ("prop", "alpha.default_value = 0.5", DAMAGE),
    ("prop", "box.location.z = 0.5; export()", "collider=wrong export=wrong"),
    ("prop", "export(export_normals=False)", "export=missing"),
    ("prop", "prop.data.shade_smooth(); export(); prop.data.shade_flat()", "export=wrong"),
    ("prop", "box.data.shade_smooth(); export(export_tangents=True)", ""),
    ("prop", "prop.data.normals_split_custom_set_from_vertices([(0, 0, 1)] * 96)", DAMAGE),
    ("prop", "prop.data.uv_layers.new(); export(export_texcoords=False)", DAMAGE),
    ("prop", "export(export_yup=False)", "export=wrong"),
    ("prop", "export(use_selection=False)", "export=wrong"),
    ("prop", "things['Floor'].data.uv_layers.new()", DAMAGE),
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """It has the start of each task, and the result of each case by its number."""
    folder = tmp_path_factory.mktemp("blender")
    files = {f"{name}.blend": SAVED / f"input/{name}.blend" for name in TASKS}
    files["edit.py"] = f"EDITS = {[case[:2] for case in CASES]}\n{EDITOR}".encode()
    command = ["blender", "-b", "--factory-startup", "--python", "edit.py"]
    zipfile.ZipFile(io.BytesIO(run_headless("blender", command, files, "out.zip"))).extractall(folder)
    for name, task in TASKS.items():
        (folder / name / "input").mkdir(parents=True)
        load_task(f"blender/{task}").workflow.write_inputs(folder / name / "input")
    return folder


def failures(name, now, start):
    workflow = load_task(f"blender/{TASKS[name]}").workflow
    judged = [*(each for each in workflow.stages if isinstance(each.check, Claim)), *workflow.guards]
    states = Snapshot(now, read={}), Snapshot(start, read={})
    results = {each.name: result_of(each.check, *states) for each in judged}
    return {f"{name}={each.status}": each.summary for name, each in results.items() if each.status != "pass"}


@pytest.mark.parametrize(
    "number", range(len(CASES)), ids=[f"{name}: {edit[-50:]}" for name, edit, _ in CASES]
)
def test_a_verdict(folder, number):
    name, _, expected = CASES[number]
    now = folder / str(number)
    shutil.copytree(folder / name, now, ignore=shutil.ignore_patterns("*.blend"), dirs_exist_ok=True)
    if name == "prop" and not (now / EXPORT).exists():
        shutil.copy(SAVED / EXPORT, now / EXPORT)
    found = failures(name, now, folder / name)
    assert " ".join(found) == expected, found


@pytest.mark.parametrize("name", TASKS)
def test_saving_changes_no_fact(folder, name):
    resaved, file = folder / str(CASES.index((name, "", ""))), f"input/{name}.blend"
    assert not list(changes(read_facts(Snapshot(SAVED), file), read_facts(Snapshot(resaved), file)))


def test_declared_checks_get_the_summary():
    document = read_document(Snapshot(SAVED), "input/turntable.blend", "blender")
    assert list(document) == ["scene", "objects"]
    assert (document["scene"]["last frame"], document["objects"]["Speaker"]["parent"]) == (170, "Turntable")


def test_a_damaged_file_is_wrong(tmp_path):
    (tmp_path / "a.blend").write_bytes((SAVED / "input/prop.blend").read_bytes()[:5000])
    result = result_of(Claim("a.blend", {}), Snapshot(tmp_path), Snapshot(SAVED))
    assert (result.status, result.expected) == ("wrong", "a file that opens")
