"""Processing tools, as oracle steps. Each starts and ends in the main window.

A tool's inputs have no names, so each is found by the label above it.
The tool offers the active layer for every input, and its result becomes the active layer.
"""

from pathlib import PurePosixPath

from wgym_desktop.apps_setup.qgis.gestures import MAIN_WINDOW, on_desktop
from wgym_desktop.apps_setup.widgets import button
from wgym_desktop.sdk import ClickOn, Expect, Find, Oracle, OracleStep, Say, press, write


def layer_name(file: str) -> str:
    return PurePosixPath(file).stem


def extract_by_attribute(field: str, value: str, file: str) -> Oracle:
    return _tool(
        "Extract by attribute",
        *_choose("Selection attribute", field),
        *_fill("Value", value),
        *_save_next(file),
    )


def extract_by_expression(expression: str, file: str | None = None) -> Oracle:
    """Without a file, the result is a temporary layer."""
    saving = _save("Matching features", file) if file else []
    return _tool("Extract by expression", *_fill("Expression", f"{expression}\t"), *saving)


def extract_by_location(layer: str, touching: str, file: str) -> Oracle:
    return _tool(
        "Extract by location",
        *_choose("Extract features from", layer),
        *_choose("By comparing to the features from", touching),
        *_save("Extracted (location)", file),
    )


def buffer(metres: int, file: str) -> Oracle:
    return _tool(
        "Buffer",
        *_fill("Distance", str(metres)),
        Say("Dissolve the sections into one."),
        ClickOn(Find("Dissolve result", "check box")),
        *_save_next(file),
    )


def reproject_to_project(file: str) -> Oracle:
    return _tool("Reproject layer", *_choose("Target CRS", "Project"), *_save("Reprojected", file))


def clip(layer: str, overlay: str, file: str) -> Oracle:
    return _tool(
        "Clip", *_choose("Input layer", layer), *_choose("Overlay layer", overlay), *_save("Clipped", file)
    )


def statistics_by_category(field: str, category: str, file: str) -> Oracle:
    return _tool(
        "Statistics by categories",
        *_choose("Field to calculate statistics on", field),
        Say(f"Open the list of Field(s) with categories by its … button, tick {category}, and click OK."),
        ClickOn(Find("Field(s) with categories", "label"), offset=(177, 25)),
        ClickOn(Find(category, "list item", nth=-1), offset=(-115, 0)),
        button("OK"),
        *_save("Statistics by category", file),
    )


def count_points(polygons: str, points: str, field: str, file: str) -> Oracle:
    return _tool(
        "Count points in polygon",
        *_choose("Polygons", polygons),
        *_choose("Points", points),
        *_fill("Count field name", field),
        *_save_next(file),
    )


def join(field: str, table: str, table_field: str, file: str) -> Oracle:
    return _tool(
        "Join attributes by field value",
        *_choose("Table field", field),
        *_choose("Input layer 2", table),
        *_choose("Table field 2", table_field),
        Say(f"Tab on to Joined layer, further down, and save the result as {file}."),
        write("\t" * 5 + on_desktop(file)),
    )


def _tool(name: str, *settings: OracleStep) -> Oracle:
    return [
        Say(f"Open the tool {name} from the locator, at the bottom left."),
        press("ctrl+k"),
        write(f"a {name}"),
        press("enter"),
        Expect(f"Vector * - {name}"),
        *settings,
        Say("Run it, and close it once it has finished."),
        button("Run"),
        Expect(widget=Find(text=f"*'{name}' finished*")),
        button("Close"),
        MAIN_WINDOW,
    ]


def _below(label: str, count: int = 1) -> ClickOn:
    """Far enough down for a label of one line or of two."""
    return ClickOn(Find(f"{label}*", "label"), count=count, offset=(-70, 29))


def _choose(label: str, option: str) -> Oracle:
    return [Say(f"Pick {option} from the list."), _below(label), write(f"{option}\n")]


def _fill(label: str, text: str) -> Oracle:
    return [Say(f"Fill in the box under {label}."), _below(label, count=3), write(text)]


def _save(label: str, file: str) -> Oracle:
    return [Say(f"Save the result as {file}."), _below(label), write(on_desktop(file))]


def _save_next(file: str) -> Oracle:
    return [Say(f"In the next box, save the result as {file}."), write(f"\t{on_desktop(file)}")]
