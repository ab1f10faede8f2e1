"""A profile as facts: its columns, colouring rules, filter buttons and preferences."""

import csv
import re

from wgym_desktop.checkers.keyed import free_order
from wgym_desktop.checkers.reading import digest, opened_zip, parsing, read_bytes
from wgym_desktop.sdk import Facts, Free, Snapshot, numbered

NOISE = {
    "comments, and files that hold nothing else": "Wireshark writes every default as a comment.",
    "most of recent": "It holds the window's layout and the columns' widths.",
    "gui.column.hidden": "It says again, for older versions, which columns are hidden.",
}
FREE = (
    free_order("order of columns"),
    free_order("order of rules"),
    Free(("order of buttons",), "A button that is made afresh comes last, and works the same."),
    Free(("Buttons", "*", "comment"), "It is only the button's tooltip.", new=True),
    Free(("Preferences", "gui.qt.font_name"), "Wireshark writes down the font that it found.", new=True),
    Free(("Preferences", "gui.show_byteview_in_dialog"), "A packet's own window remembers its check box."),
)

DEFAULT_COLUMNS = {
    "No.": "%m",
    "Time": "%t",
    "Source": "%s",
    "Destination": "%d",
    "Protocol": "%p",
    "Length": "%L",
    "Info": "%i",
}
_SWITCHES = {
    "gui.packet_list_show": "packet list",
    "gui.packet_list_colorize": "colouring",
    "gui.filter_toolbar_show": "filter toolbar",
}
"""Those in `recent` without which the columns, rules or buttons are not seen."""
_RULE = re.compile(r"(!?)@(.*?)@(.*)@\[(\d+,\d+,\d+)\]\[(\d+,\d+,\d+)\]")


def read(snapshot: Snapshot, file: str) -> Facts:
    with parsing(file, "a Wireshark profile"), opened_zip(read_bytes(snapshot, file)) as archive:
        paths = sorted(name for name in archive.namelist() if not name.endswith("/"))
        profile, *others = sorted({path.partition("/")[0] for path in paths})
        files = {path.removeprefix(f"{profile}/"): _lines(archive.read(path)) for path in paths}
        recent = _preferences(files.pop("recent", []))
        preferences = _preferences(files.pop("preferences", []))
        preferences.pop("gui.column.hidden", None)
        columns = _columns(preferences.pop("gui.column.format", ""), preferences.pop("gui.column.hide", ""))
        rules = numbered(map(_rule, files.pop("colorfilters", [])))
        buttons = numbered(map(_button, files.pop("dfilter_buttons", [])))
    return {
        "name": ", ".join([profile, *others]),
        "Columns": columns,
        "order of columns": list(columns) or None,
        "Colouring rules": rules,
        "order of rules": list(rules) or None,
        "Buttons": buttons,
        "order of buttons": list(buttons) or None,
        "Preferences": preferences,
        "Switched off": {name: True for key, name in _SWITCHES.items() if recent.get(key) == "false"},
        "Other files": {name: digest("\n".join(lines).encode()) for name, lines in files.items() if lines},
    }


def _lines(content: bytes) -> list[str]:
    lines = content.decode(errors="replace").splitlines()
    return [line for line in lines if line.strip() and not line.lstrip().startswith("#")]


def _preferences(lines: list[str]) -> dict[str, str]:
    """An indented line continues the one before."""
    settings = (line.partition(":") for line in re.sub(r"\n\s+", " ", "\n".join(lines)).splitlines())
    return {name: value.strip() for name, _, value in settings}


def _columns(formats: str, hidden: str) -> Facts:
    """A custom one is `%Cus:FIELDS:OCCURRENCE:R`, with U for R if its values are not resolved."""
    texts = next(csv.reader([formats], skipinitialspace=True, escapechar="\\"))
    listed = zip(texts[::2], texts[1::2], strict=True) if texts else DEFAULT_COLUMNS.items()
    columns = []
    for number, (title, shows) in enumerate(listed, 1):
        facts: Facts = {"shows": shows}
        if custom := re.fullmatch(r"%Cus:(.*):(-?\d+):(\w)", shows):
            facts = {"shows": f"{custom[1].strip()}:{custom[2]}", "unresolved": custom[3] == "U" or None}
        columns.append((title, facts | {"hidden": str(number) in re.findall(r"\d+", hidden) or None}))
    return numbered(columns)


def _rule(line: str) -> tuple[str, Facts]:
    if not (parts := _RULE.fullmatch(line)):
        raise ValueError(f"the colouring rule {line}")
    off, name, expression, *colours = parts.groups()
    back, fore = ("#" + bytes(int(each) >> 8 for each in colour.split(",")).hex() for colour in colours)
    return name, {
        "filter": expression.strip(),
        "background": back,
        "text": fore,
        "disabled": bool(off) or None,
    }


def _button(line: str) -> tuple[str, Facts]:
    """Wireshark writes a quote, or any other awkward byte, as `\\x22`."""
    shown, label, expression, comment = (
        re.sub(rb"\\x(..)", lambda code: bytes.fromhex(code[1].decode()), each.encode()).decode()
        for each in next(csv.reader([line]))
    )
    return label, {
        "filter": expression.strip(),
        "comment": comment or None,
        "hidden": shown != "TRUE" or None,
    }
