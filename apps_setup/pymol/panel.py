"""The object panel and its menus. PyMOL draws them itself, so they have no widgets, only positions."""

from collections.abc import Sequence

from wgym_desktop.sdk import Click

Menu = Sequence[str]
"""Its items from the top. A dash is a dividing line."""

_BUTTONS = {"A": 1363, "S": 1380, "H": 1397, "L": 1414, "C": 1431}
_RIGHT_EDGE, _NAME_X, _TOP_ROW_Y, _ROW = 1437, 1260, 221, 18
_FIRST_ITEM, _ITEM, _LINE, _LETTER = 23, 17, 4, 8


def _items(text: str) -> Menu:
    return [item.strip() for item in text.split(",")]


_OBJECT_ACTIONS = _items(
    """zoom, orient, center, origin, -, drag matrix, reset matrix, -, drag coordinates, clean, -, preset,
    find, align, generate, -, assign sec. struc., -, rename object, copy to object, group, delete object, -,
    hydrogens"""
)
_SELECTION_ACTIONS = _items(
    """delete selection, rename selection, -, zoom, orient, center, origin, -, drag coordinates, clean, -,
    modify, preset, find, align, -, remove atoms, hydrogens, -, duplicate, copy to object, extract object"""
)
_MENUS = {
    "S": _items("as, -, wire, lines, nonbonded, -, licorice, sticks"),
    "L": _items("clear, -, residues, residues (oneletter), chains"),
    "C": _items(
        """by element, by chain, by ss, by rep, spectrum, -, auto, -, reds, greens, blues, yellows, magentas,
        cyans, oranges, tints, grays"""
    ),
    "align": _items("to molecule, to selection, -, enabled to this, all to this"),
    "copy to object": ["new"],
    "hydrogens": ["add", "add polar"],
    "modify": _items("around, expand, extend, invert, complete"),
    "around": [
        *(f"atoms within {radius} A" for radius in (4, 5, 6, 8, 12, 20)),
        "-",
        *(f"residues within {radius} A" for radius in (4, 5)),
    ],
    "by element": _items("as it is, green, cyan, magenta, yellow, salmon, grey, slate, orange"),
    "grays": _items("white, gray90, gray80"),
}
"""A menu is cut short after the last item that is used, or, if it has submenus, its widest."""


class Panel:
    """Its rows, below `all`. A selection's name is in brackets."""

    def __init__(self, *rows: str) -> None:
        self.rows = rows

    def plus(self, *rows: str) -> "Panel":
        return Panel(*self.rows, *rows)

    def toggle(self, row: str) -> Click:
        return Click(x=_NAME_X, y=self._y(row))

    def choose(self, row: str, button: str, *path: str) -> list[Click]:
        """A submenu opens to the left, with its first item level with its parent."""
        actions = _SELECTION_ACTIONS if row.startswith("(") else _OBJECT_ACTIONS
        clicks = [Click(x=_BUTTONS[button], y=self._y(row))]
        right, y = _RIGHT_EDGE, self._y(row) + _FIRST_ITEM
        for parent, item in zip((button, *path), path, strict=False):
            menu = actions if parent == "A" else _MENUS[parent]
            y += sum(_LINE if above == "-" else _ITEM for above in menu[: menu.index(item)])
            clicks.append(Click(x=right - 30, y=y))
            right -= _LETTER * max(map(len, menu)) + 7
        return clicks

    def _y(self, row: str) -> int:
        return _TOP_ROW_Y + _ROW * ("all", *self.rows).index(row)
