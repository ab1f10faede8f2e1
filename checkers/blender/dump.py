"""Runs inside Blender: describes a .blend file, as it is on frame 1.

`scene` and `objects` are the summary that declared checks query, in metres and degrees. `properties` has all
else, under Blender's own labels.
"""

import functools
import hashlib
import math
import os.path
import re
from collections import Counter
from pathlib import Path
from typing import Any

import bmesh  # type: ignore[import-not-found]
import bpy  # type: ignore[import-not-found]
from mathutils import Color  # type: ignore[import-not-found]

FRAMES = range(1, 801)
MAX_VERTICES = 5000
MAX_LISTED = 64

_NOISE = re.compile(
    r"""(?x) rna_type | original | preview | bl_.* | tag | use_(fake|extra)_user | (is_)?active(_.*)?
    | select.* | hide_select | lock_.* | show_(?!render|viewport|instancer).* | .*display(?!_settings).*
    | color_tag | open_.* | tool_settings | cursor | frame_(current|subframe|float) | sync_mode | depsgraph
    | .*preview_(range|start|end) | keying_sets.* | transform_orientation_slots | (texture_|use_)?paint_.*
    | texspace_.* | animation_visualization | motion_path | angle(_x|_y)? | width_pct"""
)
_READ_APART = {
    "ID": "name",
    "Scene": "objects collection timeline_markers",
    "RenderSettings": "fps fps_base resolution_(x|y|percentage) filepath",
    "ViewLayer": "objects layer_collection",
    "Collection": ".*objects .*children hide_viewport",
    "Object": "(delta_)?(location|rotation_.*|scale) dimensions matrix_.* material_slots hide_viewport data",
    "Mesh": "vertices edges loop.* polygons .*_normals uv_layer.* vertex_colors .*attributes materials",
    "Image": "pixels",
    "Node": "name label location width height hide parent (use_custom_)?color inputs outputs internal_links",
}
"""For each of Blender's classes, patterns of the properties that another fact stands for."""


def rounded(values: Any) -> list[float]:
    return [round(value, 5) for value in values]


def pose(thing: Any) -> list[float]:
    matrix = thing.matrix_world
    return rounded([*matrix.translation, *map(math.degrees, matrix.to_euler())])


def surface(material: Any) -> dict[str, Any]:
    output = material.node_tree.get_output_node("ALL") if material.use_nodes else None
    shaders = [link.from_node for link in output.inputs["Surface"].links] if output else []
    if not shaders or shaders[0].type != "BSDF_PRINCIPLED":
        return {"base colour": rounded(material.diffuse_color[:3]), "shader": "another"}
    colour, metallic, roughness = (
        shaders[0].inputs[name] for name in ("Base Color", "Metallic", "Roughness")
    )
    return {
        "shader": "textured"
        if any(each.is_linked for each in (colour, metallic, roughness))
        else "Principled",
        "base colour": rounded(colour.default_value[:3]),
        "metallic": metallic.default_value,
        "roughness": roughness.default_value,
    }


def mesh(thing: Any) -> dict[str, Any]:
    result = thing.evaluated_get(bpy.context.evaluated_depsgraph_get()).data
    materials = [slot.material for slot in thing.material_slots if slot.material]
    bevel = next((each for each in thing.modifiers if each.type == "BEVEL"), None)
    return {
        "vertex count": len(thing.data.vertices),
        "face count": len(thing.data.polygons),
        "vertices": [rounded(vertex.co) for vertex in thing.data.vertices[:MAX_VERTICES]],
        "modifiers": [each.type.title() for each in thing.modifiers],
        "bevel width": bevel and bevel.width,
        "bevel segments": bevel and bevel.segments,
        "triangles": sum(len(face.vertices) - 2 for face in result.polygons),
        "materials": [material.name for material in materials],
        "surface": surface(materials[0]) if materials else None,
    }


def camera(thing: Any) -> dict[str, Any]:
    data, focus = thing.data, thing.data.dof.focus_object
    return {
        "projection": data.type,
        "sensor width": data.sensor_width,
        "lens shift": [data.shift_x, data.shift_y],
        "focal length": data.lens,
        "depth of field": "on" if data.dof.use_dof else "off",
        "focus object": focus and focus.name,
        "f-stop": data.dof.aperture_fstop,
    }


def light(thing: Any) -> dict[str, Any]:
    data = thing.data
    return {
        "light type": data.type.lower(),
        "power": data.energy,
        "colour": rounded(data.color),
        "size": getattr(data, "size", None),
        "direction": rounded(-thing.matrix_world.col[2].xyz.normalized()),
    }


def described(thing: Any) -> dict[str, Any]:
    details = {"MESH": mesh, "CAMERA": camera, "LIGHT": light}.get(thing.type)
    hidden = thing.hide_render or all(each.hide_render for each in thing.users_collection)
    return {
        "type": thing.type.lower(),
        "parent": thing.parent and thing.parent.name,
        "location": pose(thing)[:3],
        "rotation": pose(thing)[3:],
        "scale": rounded(thing.matrix_world.to_scale()),
        "constraints": [each.type.title() for each in thing.constraints],
        "visibility in renders": "hidden" if hidden else "shown",
        "motion": None,
    } | (details(thing) if details else {})


def settings(scene: Any) -> dict[str, Any]:
    render = scene.render
    size = (render.resolution_x, render.resolution_y)
    return {
        "frame rate": render.fps / render.fps_base,
        "first frame": scene.frame_start,
        "last frame": scene.frame_end,
        "frame step": scene.frame_step,
        "image size": [side * render.resolution_percentage // 100 for side in size],
        "pixel aspect": render.pixel_aspect_x / render.pixel_aspect_y,
        "output path": os.path.normpath(bpy.path.abspath(render.filepath)).removesuffix(
            render.file_extension
        ),
        "file format": render.image_settings.file_format,
        "render engine": render.engine,
        "unit scale": scene.unit_settings.scale_length,
        "active camera": scene.camera and scene.camera.name,
        "cuts": sorted([each.frame, each.camera.name] for each in scene.timeline_markers if each.camera),
    }


def motions(scene: Any) -> dict[str, list[list[float]]]:
    """The pose on every frame, of each object that moves. Keys, drivers and parents all count."""
    poses: dict[str, list[list[float]]] = {thing.name: [] for thing in scene.objects}
    if any(thing.animation_data for thing in scene.objects):
        for frame in FRAMES:
            scene.frame_set(frame)
            for thing in scene.objects:
                poses[thing.name].append(pose(thing))
    return {name: path for name, path in poses.items() if any(math.dist(path[0], at) > 0.01 for at in path)}


def digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:12]


def plain(value: Any) -> Any:
    if isinstance(value, float):
        return round(value, 5) + 0
    if isinstance(value, bytes | set):
        return sorted(value)
    return value if isinstance(value, str | int | None) else [plain(each) for each in value]


def bulk(items: Any) -> str | None:
    """A digest of the numbers in a long list, such as of points. It is None if they are all 0."""
    columns = []
    for each in items[0].bl_rna.properties if items else ():
        if each.type in ("BOOLEAN", "INT", "FLOAT") and not _NOISE.fullmatch(each.identifier):
            columns.append([0] * len(items) * max(1, each.array_length))
            items.foreach_get(each.identifier, columns[-1])
    return digest(columns) if any(map(any, columns)) else None


@functools.cache
def fields(kind: Any) -> dict[str, Any]:
    """By label. One that cannot be set follows from others, but for a bone's, which Edit Mode sets."""
    apart = " ".join(_READ_APART.get(each.__name__, "") for each in kind.__mro__).split()
    kept = [
        each
        for each in kind.bl_rna.properties
        if not (_NOISE.fullmatch(each.identifier) or re.fullmatch("|".join(apart), each.identifier))
        if not each.is_readonly or each.type in ("POINTER", "COLLECTION") or kind is bpy.types.Bone
    ]
    counts = Counter(each.name for each in kept)
    return {each.name.lower() if counts[each.name] == 1 else each.identifier: each for each in kept}


def properties(owner: Any, seen: set[Any]) -> dict[str, Any]:
    """What it uses, such as a world, is within it. `seen` keeps that from going round in circles."""
    seen.add(owner)
    found = {}
    for label, field in fields(owner.__class__).items():
        value = getattr(owner, field.identifier)
        if field.type == "COLLECTION":
            found[label] = listed(value, seen) if len(value) <= MAX_LISTED else bulk(value)
        else:
            found[label] = used(value, seen) if field.type == "POINTER" else plain(value)
    for name, value in owner.items() if isinstance(owner, bpy.types.ID | bpy.types.NodesModifier) else ():
        if name not in owner.bl_rna.properties:
            unpack = getattr(value, "to_dict", None) or getattr(value, "to_list", None)
            found[f"custom property {name}"] = str(unpack() if unpack else getattr(value, "name", value))
    return found


def listed(items: Any, seen: set[Any]) -> dict[str, Any]:
    return {getattr(each, "name", "") or str(at + 1): used(each, seen) for at, each in enumerate(items)}


def used(thing: Any, seen: set[Any]) -> Any:
    if thing in seen or isinstance(thing, bpy.types.Object | bpy.types.Collection | bpy.types.Scene | None):
        return getattr(thing, "name", None)
    if isinstance(thing, bpy.types.PackedFile):
        return digest(thing.data)
    if isinstance(thing, bpy.types.AnimData):
        return animation(thing, seen)
    if isinstance(thing, bpy.types.NodeTree):
        seen.add(thing)
        ends = [each for each in thing.nodes if not each.outputs and getattr(each, "is_active_output", True)]
        return listed(ends, seen) | {"animation data": used(thing.animation_data, seen)}
    return unusual(thing, seen)


def unusual(thing: Any, seen: set[Any]) -> dict[str, Any]:
    """Without what a new one of its kind would have. The defaults that Blender declares are often wrong."""

    def all_of(owner: Any, seen: set[Any]) -> dict[str, Any]:
        # A node that is only a value keeps that in its output.
        sockets = (owner.inputs or owner.outputs) if isinstance(owner, bpy.types.Node) else ()
        return properties(owner, seen) | {each.identifier.lower(): socket(each, seen) for each in sockets}

    def without(found: Any, usual: Any) -> Any:
        if isinstance(found, dict) and isinstance(usual, dict):
            return {label: without(value, usual.get(label)) for label, value in found.items()}
        return None if found == usual else found

    fresh = new_like(thing)
    return dict(without(all_of(thing, seen), all_of(fresh, set()) if fresh else {}))


def new_like(thing: Any) -> Any:
    data, types = bpy.data, bpy.types
    match thing:
        case types.Object():
            return data.objects.new("", thing.data)
        case types.Light():
            return data.lights.new("", thing.type)
        case types.Modifier():
            return new_like(thing.id_data).modifiers.new(thing.name, thing.type)
        case types.Node() if thing.id_data.is_editable:
            return thing.id_data.nodes.new(thing.bl_idname)
    kinds = {
        "MESH": data.meshes,
        "MATERIAL": data.materials,
        "COLLECTION": data.collections,
        "SCENE": data.scenes,
    }
    return kinds[thing.id_type].new("") if getattr(thing, "id_type", None) in kinds else None


def socket(this: Any, seen: set[Any]) -> Any:
    """A value, or the node that feeds it."""
    for link in this.links:
        if not (link.is_muted or this.is_output):
            source, output = link.from_node, link.from_socket.name
            inner = unusual(source, seen) if source not in seen else {"as": source.name}
            return {"node": source.bl_label, "output": output if len(source.outputs) > 1 else None} | inner
    value: Any = getattr(this, "default_value", None)
    if this.type == "RGBA":
        return "#" + "".join(
            f"{round(255 * part):02X}" for part in Color(value[:3]).from_scene_linear_to_srgb()
        )
    return used(value, seen) if isinstance(value, bpy.types.ID) else plain(value)


def animation(data: Any, seen: set[Any]) -> dict[str, Any]:
    found = {"tracks": listed(data.nla_tracks, seen)}
    for curve in [*data.drivers, *(data.action.fcurves if data.action else ())]:
        keys = [plain(key.co) for key in curve.keyframe_points]
        if curve.driver or curve.modifiers or len({value for _, value in keys}) > 1:
            rest = digest(properties(curve, seen))
            found[f"{curve.data_path} {curve.array_index}"] = {"keys": keys, "curve": rest}
    return found


def geometry(thing: Any) -> dict[str, Any]:
    data, shape = thing.data, bmesh.new()
    shape.from_mesh(data)
    normals = {face: face.normal.copy() for face in shape.faces}
    bmesh.ops.recalc_face_normals(shape, faces=shape.faces)
    modified = thing.evaluated_get(bpy.context.evaluated_depsgraph_get()).data.vertices[:MAX_VERTICES]
    layers = {each.name: bulk(each.data) for each in data.attributes if not each.is_internal}
    if data.has_custom_normals:
        layers["custom normals"] = bulk(data.corner_normals)
    weights = [(each.group, plain(each.weight)) for vertex in data.vertices for each in vertex.groups]
    return {
        "edges and faces": digest(sorted(sorted(each.vertices) for each in (*data.edges, *data.polygons))),
        "faces turned inwards": sum(face.normal.dot(was) < 0 for face, was in normals.items()) or None,
        "modified vertices": [rounded(each.co) for each in modified] if thing.modifiers else None,
        "attributes": layers | ({"position": None} if len(data.vertices) <= MAX_VERTICES else {}),
        "weights": digest(weights) if weights else None,
    }


def whole(thing: Any) -> dict[str, Any]:
    seen: set[Any] = set()
    materials = dict.fromkeys(slot.material for slot in thing.material_slots if slot.material)
    return {
        **unusual(thing, seen),
        **(geometry(thing) if thing.type == "MESH" else {}),
        thing.type.lower(): used(thing.data, seen),
        "materials": {each.name: {"slot": at + 1} | unusual(each, seen) for at, each in enumerate(materials)},
        "collections": sorted(each.name for each in thing.users_collection),
        "hidden": not thing.visible_get() or None,
        "masked by a collection": thing.holdout_get() or thing.indirect_only_get() or None,
    }


def everything(scene: Any) -> dict[str, Any]:
    others = [each for each in bpy.data.scenes if each != scene]
    return {
        "Scene": unusual(scene, set()) | {"folder": scene.render.filepath.endswith("/")},
        "Objects": {thing.name: whole(thing) for thing in scene.objects},
        "Collections": {each.name: unusual(each, set()) for each in scene.collection.children_recursive},
        "Markers": {f"frame {each.frame}": each.name for each in scene.timeline_markers if not each.camera},
        "Other scenes": {each.name: digest(properties(each, set())) for each in others},
        "Texts": {each.name: each.as_string() for each in bpy.data.texts},
    }


def read(path: str) -> dict[str, Any]:
    try:
        bpy.ops.wm.open_mainfile(filepath=str(Path(path).resolve()), load_ui=False, use_scripts=False)
    except RuntimeError as error:
        return {"unreadable": str(error).strip()}
    if bpy.context.mode != "OBJECT":  # A mesh that is being edited looks empty.
        bpy.ops.object.mode_set(mode="OBJECT")
    scene = bpy.context.scene
    scene.frame_set(FRAMES[0])
    found = {"scene": settings(scene), "objects": {thing.name: described(thing) for thing in scene.objects}}
    for name, motion in motions(scene).items():
        found["objects"][name]["motion"] = motion
    scene.frame_set(FRAMES[0])
    return found | {"properties": everything(scene)}
