"""A layer as the paths that are Drawn and Cleared with each aperture, in millimetres with y upward.

An aperture is named by its shape and size, as `C 0.25` or `R 1.4 1`. A path of one point is a flash.
"""

import re
from collections import defaultdict

from wgym_desktop.checkers.kicad_pcb.geometry import Point, arc_around
from wgym_desktop.checkers.reading import parsing, read_text
from wgym_desktop.sdk import Facts, Snapshot

NOISE = {
    "comments and attributes": "They hold dates and names, and do not change the image.",
    "whether a path was cleared before or after another was drawn": "KiCad clears last.",
    "the numbers of apertures, and the order and direction of strokes": "They vary from plot to plot.",
}

_UNSAID = re.compile(r"G04.*|T[FAOD].*|G75|MOMM|M02|", re.DOTALL)
_OPERATION = re.compile(r"(?:X(-?\d+))?(?:Y(-?\d+))?(?:I(-?\d+)J(-?\d+))?D0([123])")


def read(snapshot: Snapshot, file: str) -> Facts:
    text = read_text(snapshot, file).replace("\n", "")
    with parsing(file, "a whole Gerber file"):
        if not (digits := re.search(r"%FSLAX\d(\d)", text)) or not text.endswith("M02*"):
            raise ValueError("something else")
        macros = dict(re.findall(r"%AM([^*]*)\*([^%]*)%", text))
        commands = re.sub(r"%(AM|FS)[^%]*%", "", text).replace("%", "").split("*")
        return _image(commands, 10 ** int(digits[1]) / (25.4 if "%MOIN*" in text else 1)) | {"Macros": macros}


def _image(commands: list[str], per_mm: float) -> Facts:
    image: Facts = {"Drawn": defaultdict(list), "Cleared": defaultdict(list)}
    paths, apertures, other = image["Drawn"], {}, []
    aperture, mode, in_region, at = "", "G01", False, (0.0, 0.0)
    for command in commands:
        if operation := _OPERATION.fullmatch(command):
            x, y, i, j = (
                int(each) / per_mm if each else before
                for each, before in zip(operation.groups(), (*at, 0, 0), strict=False)
            )
            path: list[Point] = [at, (x, y)]
            if operation[5] == "1" and mode != "G01":
                path = arc_around((at[0] + i, at[1] + j), at, (x, y), backward=mode == "G02")
            match operation[5], in_region:
                case "1", True:
                    paths["region"][-1] += path[1:]
                case "1", False:
                    paths[aperture].append(min(path, path[::-1]))
                case ("2", True) | ("3", False):
                    paths["region" if in_region else aperture].append([(x, y)])
            at = x, y
        elif defined := re.fullmatch(r"AD(D\d+)([^,]+),?(.*)", command):
            sizes = (f"{float(each):g}" for each in defined[3].split("X") if each)
            apertures[defined[1]] = " ".join([defined[2], *sizes])
        elif command in apertures:
            aperture = apertures[command]
        elif command in ("G01", "G02", "G03"):
            mode = command
        elif command in ("G36", "G37"):
            in_region = command == "G36"
        elif command in ("LPD", "LPC"):
            paths = image["Drawn" if command == "LPD" else "Cleared"]
        elif not _UNSAID.fullmatch(command):
            other.append(command)
    ordered = {kind: {name: sorted(each) for name, each in drawn.items()} for kind, drawn in image.items()}
    return ordered | {"other commands": other or None}
