"""A Blender file as it is on frame 1, in metres. Properties have Blender's own labels.

Scene › frame rate, image size, output path, and every other setting
Cuts › frame N               The cameras that are bound to markers there
Objects › NAME › location, rotation, scale: in the world, and in degrees
               › motion      Its location and rotation on each of the first 800 frames, if it moves
               › vertices, and `modified vertices` if it has modifiers
               › camera, light, modifiers, constraints, animation data, materials, and so on
Collections, Markers, Other scenes, Texts

A scene, object, light, mesh, material, modifier, node or collection has only what a new one would not.
"""

from wgym_desktop.checkers.blender.document import dumped
from wgym_desktop.sdk import Facts, Free, Snapshot, same

NOISE = {
    "windows, views, the selection, the mode, the current frame, tools and locks": "They are the editor's.",
    "how things are drawn in the viewport, if they are drawn at all": "No render or export shows it.",
    "an object's own transform, its deltas and its parent inverse": "Its place in the world is a fact.",
    "the names of meshes, lights, cameras, actions and cuts": "They are known by their objects or frames.",
    "data and nodes that nothing in the scene uses, and empty material slots": "They show nowhere.",
    "where nodes lie, and their names and frames": "What feeds each input is a fact.",
    "the pixels of a picture that is not packed": "They are another file's, whose path is a fact.",
    "keys that all hold one value": "That value is a fact.",
}
FREE = [
    Free(("Objects", "*", "collections"), "A collection only sorts objects. Its own settings are facts."),
    Free(("Markers", "*"), "A marker with no camera is only a note.", new=True),
    Free(("Texts", "*"), "A note harms nothing.", new=True),
    Free(("Scene", "unit settings", "length unit"), "It is only how lengths are shown."),
    Free(("Scene", "custom property gl*"), "The glTF exporter remembers its options there."),
    *(
        Free(("Objects", "*", name), "It follows from other facts.")
        for name in ("motion", "direction", "triangles", "modified vertices")
    ),
    *(
        Free(("Objects", "*", name), "It is only rounding.", lambda now, old, _: same(now, old, 0.001))
        for name in ("location", "rotation", "scale")
    ),
]

_FROM_THE_SUMMARY = ("location", "rotation", "scale", "direction", "motion", "vertices", "triangles")


def read(snapshot: Snapshot, file: str) -> Facts:
    dump = dumped(snapshot, file)
    facts: Facts = dump["properties"] | {"Cuts": {}}
    facts["Scene"] |= {name: dump["scene"][name] for name in ("frame rate", "image size", "output path")}
    facts["Scene"]["output path"] += "/" * facts["Scene"].pop("folder")
    for frame, camera in dict.fromkeys(map(tuple, dump["scene"]["cuts"])):
        facts["Cuts"].setdefault(f"frame {frame}", []).append(camera)
    for name, thing in dump["objects"].items():
        facts["Objects"][name] = {
            "type": f"{thing.get('light type', '')} {thing['type']}".strip(),
            **{fact: thing.get(fact) for fact in _FROM_THE_SUMMARY},
            "stack": thing.get("modifiers") or None,
            **facts["Objects"][name],
        }
    return facts
