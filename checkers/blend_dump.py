"""Runs inside Blender: describes a .blend file.

Keys are the words that a failed check shows. Lengths are in metres and angles in degrees.
"""

import math
import os.path
from pathlib import Path
from typing import Any

import bpy  # type: ignore[import-not-found]

FRAMES = range(1, 801)
MAX_VERTICES = 5000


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


def read(path: str) -> dict[str, Any]:
    try:
        bpy.ops.wm.open_mainfile(filepath=str(Path(path).resolve()), load_ui=False, use_scripts=False)
    except RuntimeError as error:
        return {"unreadable": str(error).strip()}
    scene = bpy.context.scene
    scene.frame_set(FRAMES[0])
    found = {"scene": settings(scene), "objects": {thing.name: described(thing) for thing in scene.objects}}
    for name, motion in motions(scene).items():
        found["objects"][name]["motion"] = motion
    return found
