"""Runs inside PyMOL: says what a session holds."""

import codecs
import functools
import math
import pickle
from pathlib import Path
from typing import Any

from pymol import cmd, setting  # type: ignore[import-not-found]

_DASHES = 1 << 10
_MAY_HOLD_CODE = ("wizard", "session", "cache", "movie")
_DETAILS = {
    "hetero": "type == 'HETATM'",
    "alternate": "alt",
    "insertion": "resi.lstrip('-0123456789')",
    "occupancy": "round(q, 2)",
    "B-factor": "round(b, 2)",
    "segment": "segi",
    "charge": "formal_charge",
}
_LOOKS = {
    "reps": "reps",
    "label": "label",
    "guide": "bool(flags >> 31 & 1) and cartoon != -1",
    "colour": "color",
    "cartoon colour": "s.cartoon_color",
    "sticks colour": "s.stick_color",
    "labels colour": "s.label_color",
    "cartoon transparency": "s.cartoon_transparency",
    "sticks transparency": "s.stick_transparency",
    "surface transparency": "s.transparency",
}
"""Each is an expression for `iterate`, in which `s` gives the setting that holds for the atom."""


class _Inert:
    """Stands in for whatever class or function a session names."""

    def __init__(self, *arguments: object) -> None:
        pass

    def __setstate__(self, state: object) -> None:
        pass


class _DataOnly(pickle.Unpickler):
    """PyMOL's own loading would run whatever code a session holds."""

    def find_class(self, module: str, name: str) -> Any:
        if (module, name) == ("_codecs", "encode"):  # How old pickles spell bytes.
            return lambda text, _: codecs.latin_1_encode(text)[0]
        return _Inert


def load(path: str) -> dict[str, Any]:
    with Path(path).open("rb") as file:
        session = _DataOnly(file, errors="replace").load()
    if session["names"]:
        cmd.set_session({key: value for key, value in session.items() if key not in _MAY_HOLD_CODE})
    return dict(session)


def _molecule(name: str) -> dict[str, Any]:
    rows: list[Any] = []
    details, looks = (", ".join(each.values()) for each in (_DETAILS, _LOOKS))
    fields = f"index, (chain, resn, resv, name, elem), ({details}), ({looks})"
    cmd.iterate_state(1, f"%{name}", f"rows.append(({fields}))", space={"rows": rows})
    places = cmd.get_coords(f"%{name}", 1).tolist() if rows else []
    atoms: dict[int, Any] = {
        index: {
            "atom": [*identity, place],
            "details": dict(zip(_DETAILS, details, strict=True)),
            "look": dict(zip(_LOOKS, looks, strict=True)),
        }
        for (index, identity, details, looks), place in zip(rows, places, strict=True)
    }
    for key, of_bonds in (("sticks colour", "stick_color"), ("sticks transparency", "stick_transparency")):
        for _, bonds in cmd.get_bond(of_bonds, f"%{name}"):
            for *ends, value in (bond for bond in bonds if bond[2] is not None):
                for index in atoms.keys() & ends:
                    atoms[index]["look"][key] = value
    for key in (key for key in reversed(_LOOKS) if key.endswith("colour")):
        # `iterate` gives None for an object's setting that is white, or that is no colour of its own.
        inherited = cmd.get(_LOOKS[key].removeprefix("s."), name) if key != "colour" else None
        for look in (atom["look"] for atom in atoms.values()):
            look[key] = _rgb(inherited if look[key] is None else look[key], look["colour"])
    return {"atoms": list(atoms.values()), "bonds": cmd.get_bonds(f"%{name}", 1)}


@functools.cache
def _rgb(colour: Any, default: Any = "black") -> Any:
    """A whole object's setting comes as RGB already. None is whatever stands out from the background."""
    if colour in (-6, "front"):
        return None
    colour = default if colour in (-1, "default") else colour
    return colour if isinstance(colour, tuple) else cmd.get_color_tuple(colour) or (0, 0, 0)


def _members(selection: str) -> list[Any]:
    rows: list[Any] = []
    fields = "(model, resv, name, chain)"
    cmd.iterate(f"%{selection} and not hydro", f"rows.append({fields})", space={"rows": rows})
    return rows


def _object(name: str) -> dict[str, Any]:
    """PyMOL gives out an object's group, and the ends of a distance, only as part of a session."""
    kind = cmd.get_type(name).removeprefix("object:")
    entry = next(each for each in cmd.get_session(name, partial=1)["names"] if each[0] == name)
    found = {"kind": kind, "enabled": bool(entry[2]), "group": entry[6], "states": cmd.count_states(name)}
    if kind == "measurement":
        states = [state for state in entry[5][2] if state]
        flat = [value for state in states for value in state[1] or ()]
        found["distances"] = [(flat[at : at + 3], flat[at + 3 : at + 6]) for at in range(0, len(flat), 6)]
        found["angles"] = any(state[3] or state[5] for state in states)
        colour, reps = entry[5][0][2:4]
        found["dashes"] = reps & _DASHES and _rgb(cmd.get("dash_color", name), colour)
    return found | (_molecule(name) if kind == "molecule" else {})


def read(path: str) -> dict[str, Any]:
    try:
        session = load(path)
    except Exception as error:
        return {"unreadable": f"not a PyMOL session ({type(error).__name__})"}
    if not session["names"]:
        return {"unreadable": "an empty session"}
    view = cmd.get_view()
    return {
        "objects": {name: _object(name) for name in cmd.get_names("objects")},
        "selections": {name: _members(name) for name in cmd.get_names("public_selections")},
        "settings": {setting.name_dict.get(index, index): value for index, _, value in session["settings"]},
        "scenes": cmd.get_scene_list(),
        "background": _rgb(cmd.get("bg_rgb")),
        "centre": cmd.get_position(),
        "height": -2 * view[11] * math.tan(math.radians(cmd.get_setting_float("field_of_view") / 2)),
        "view": view,
    }
