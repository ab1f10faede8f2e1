"""Runs inside PyMOL: says what a session holds."""

import codecs
import math
import pickle
from pathlib import Path
from typing import Any

from pymol import cmd  # type: ignore[import-not-found]

_STICKS, _LABEL, _CARTOON = 1, 8, 32
_MAY_HOLD_CODE = ("wizard", "session", "cache", "movie")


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


def _atoms(name: str) -> list[dict[str, Any]]:
    rows: list[Any] = []
    fields = "(chain, resn, resv, name, elem, color, s.cartoon_color, reps, label)"
    cmd.iterate_state(1, f"%{name}", f"rows.append({fields})", space={"rows": rows})
    places = cmd.get_coords(f"%{name}", 1).tolist() if rows else []
    return [
        {
            "atom": [*identity, place],
            "colour": _rgb(colour),
            "cartoon": _rgb(colour if cartoon in (None, -1) else cartoon) if reps & _CARTOON else None,
            "sticks": bool(reps & _STICKS),
            "label": label if reps & _LABEL else "",
        }
        for (*identity, colour, cartoon, reps, label), place in zip(rows, places, strict=True)
    ]


def _rgb(colour: Any) -> Any:
    """A whole object's setting comes as RGB already."""
    return colour if isinstance(colour, tuple) else cmd.get_color_tuple(colour) or (0, 0, 0)


def _members(selection: str) -> list[Any]:
    rows: list[Any] = []
    cmd.iterate(f"%{selection} and not hydro", "rows.append((model, resv, name))", space={"rows": rows})
    return rows


def _distances(name: str) -> list[Any]:
    """The two ends of each. PyMOL gives them out only as part of a session."""
    states = cmd.get_session(name, partial=1)["names"][0][5][2]
    flat = [value for state in states if state for value in state[1] or ()]
    return [(flat[start : start + 3], flat[start + 3 : start + 6]) for start in range(0, len(flat), 6)]


def read(path: str) -> dict[str, Any]:
    try:
        with Path(path).open("rb") as file:
            session = _DataOnly(file, errors="replace").load()
        if not session["names"]:
            return {"unreadable": "an empty session"}
        cmd.set_session({key: value for key, value in session.items() if key not in _MAY_HOLD_CODE})
    except Exception as error:
        return {"unreadable": f"not a PyMOL session ({type(error).__name__})"}
    kinds = {name: cmd.get_type(name) for name in cmd.get_names("public_objects")}
    shown = cmd.get_names("public_objects", enabled_only=1)
    view = cmd.get_view()
    return {
        "molecules": {name: _atoms(name) for name, kind in kinds.items() if kind == "object:molecule"},
        "shown": shown,
        "selections": {name: _members(name) for name in cmd.get_names("public_selections")},
        "distances": [
            ends for name in shown if kinds[name] == "object:measurement" for ends in _distances(name)
        ],
        "background": _rgb(cmd.get("bg_rgb")),
        "centre": cmd.get_position(),
        "height": -2 * view[11] * math.tan(math.radians(cmd.get_setting_float("field_of_view") / 2)),
    }
