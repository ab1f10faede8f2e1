"""A project as Net classes, each with its nets, and the Rules and Severities of the design rules check."""

import contextlib
from collections.abc import Iterator
from fnmatch import fnmatchcase

import regex

from wgym_desktop.checkers.reading import parsing, read_json
from wgym_desktop.sdk import Facts, Free, Snapshot, read_facts

NOISE = {
    "meta": "KiCad writes it as it saves.",
    "3dviewports, viewports, layer_presets, layer_pairs, net_colors and a class's colours": "They are views.",
    "defaults, teardrop_*, tuning_pattern_settings, ipc2581 and last_paths": "Dialogs remember them.",
    "netclass_patterns and netclass_assignments": "They are read as each class's nets.",
}
FREE = [
    Free(("Sizes to choose from",), "They are only a menu."),
    Free(("Net classes", "*", "priority"), "It only counts for a net that is in two classes."),
    Free(
        ("Net classes", "*"),
        "A class with no nets does nothing.",
        lambda now, *_: bool(now) and "nets" not in now,
        new=True,
    ),
]

_UNSAID = {
    *("meta", "3dviewports", "viewports", "layer_presets", "layer_pairs", "net_colors", "pcb_color"),
    *("schematic_color", "defaults", "teardrop_options", "teardrop_parameters", "tuning_pattern_settings"),
    *("ipc2581", "last_paths", "netclass_patterns", "netclass_assignments"),
}
_SIZES = ("track_widths", "via_dimensions", "diff_pair_dimensions")
_RULES = {
    "max_error": 0.005, "min_copper_edge_clearance": 0.5, "min_hole_clearance": 0.25,
    "min_hole_to_hole": 0.25, "min_microvia_diameter": 0.2, "min_microvia_drill": 0.1,
    "min_resolved_spokes": 2, "min_text_height": 0.8, "min_text_thickness": 0.08,
    "min_through_hole_diameter": 0.3, "min_via_annular_width": 0.1, "min_via_diameter": 0.5,
    "use_height_for_length_calcs": True,
}  # fmt: skip
"""KiCad's defaults. The others are 0."""
_SEVERITIES = dict.fromkeys((
    "connection_width", "copper_sliver", "duplicate_footprints", "extra_footprint",
    "footprint_symbol_mismatch", "hole_to_hole", "holes_co_located", "isolated_copper",
    "lib_footprint_issues", "lib_footprint_mismatch", "mirrored_text_on_front_layer", "missing_footprint",
    "net_conflict", "nonmirrored_text_on_back_layer", "padstack", "silk_edge_clearance", "silk_over_copper",
    "silk_overlap", "text_height", "text_thickness", "track_dangling", "via_dangling",
), "warning") | dict.fromkeys((
    "footprint_filters_mismatch", "footprint_type_mismatch", "missing_courtyard", "npth_inside_courtyard",
    "pth_inside_courtyard",
), "ignore")  # fmt: skip
"""KiCad's defaults. The others are errors."""


def read(snapshot: Snapshot, file: str) -> Facts:
    project, board = read_json(snapshot, file), file.removesuffix("pro") + "pcb"
    nets = read_facts(snapshot, board).get("Nets", {}) if (snapshot.folder / board).is_file() else {}
    with parsing(file, "a KiCad project"):
        design, settings = project["board"]["design_settings"], project["net_settings"]
        classes = {each.pop("name"): _said(each) for each in settings.pop("classes")}
        for net in sorted(nets):
            for name in {*_classes_of(net, settings)} & classes.keys() - {"Default"}:
                classes[name].setdefault("nets", []).append(net)
        return {
            "Net classes": classes,
            "Rules": _unlike(design.pop("rules", {}), _RULES, 0),
            "Severities": _unlike(design.pop("rule_severities", {}), _SEVERITIES, "error"),
            "Sizes to choose from": _said({name: design.pop(name, None) for name in _SIZES}),
            "Other settings": _said(project),
        }


def _classes_of(net: str, settings: Facts) -> Iterator[str]:
    yield from (settings.get("netclass_assignments") or {}).get(net, ())
    for rule in settings.get("netclass_patterns") or ():
        # KiCad tries a pattern both as a wildcard and as a regular expression.
        pattern = rule["pattern"]
        with contextlib.suppress(regex.error):
            if fnmatchcase(net, pattern.replace("[", "[[]")) or regex.fullmatch(pattern, net, timeout=1):
                yield rule["netclass"]


def _unlike(settings: Facts, defaults: Facts, otherwise: object) -> Facts:
    return {
        key.replace("_", " "): each for key, each in settings.items() if each != defaults.get(key, otherwise)
    }


def _said(settings: Facts) -> Facts:
    """Less the noise, and what is empty or switched off."""
    return {
        key.replace("_", " "): _said(each) if isinstance(each, dict) else each
        for key, each in settings.items()
        if key not in _UNSAID and each not in ("", []) and each is not False
    }
