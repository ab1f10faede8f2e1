"""Reading the text files that users write."""

import re
import tomllib
from pathlib import Path
from typing import Any, TypeVar

from pydantic import ValidationError

from wgym_desktop.model.data import Spec
from wgym_desktop.model.errors import InputError, field_problems

MAX_TEXT_FILE = 16 * 2**20

_SLIPS = {
    r"^\s*```": "remove the Markdown fence",
    r"[=\[,]\s*[“”‘’„]": "use straight quotes",
    r"[\u00a0\u2007\u202f\u200b\ufeff]": "it has a no-break or invisible space; type an ordinary one",
    r'=\s*"[^"]*\\[^btnfru"\\]': "a text with backslashes goes in 'single quotes'",
    r"=\s*-?\d+,\d": "write decimals with a point",
    r"=\s*(True|False|TRUE|FALSE)\b": "write true and false in lower case",
    r"=\s*\{[^}]*$": "a { table } must stay on one line",
}
"""What a line that is not TOML may show, and the remedy."""

SpecT = TypeVar("SpecT", bound=Spec)


def resolved(name: str, relative_to: Path = Path()) -> Path:
    """A path that a user wrote. It need not exist, but it can be looked for."""
    try:
        path = (relative_to / Path(name).expanduser()).resolve()
        path.exists()
    except (OSError, ValueError, RuntimeError) as error:
        raise InputError(f"{name[:80]!r} cannot be a path: {getattr(error, 'strerror', error)}") from None
    return path


def read_text(path: Path) -> str:
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(MAX_TEXT_FILE + 1)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except UnicodeDecodeError as error:
        line = error.object[: error.start].count(b"\n") + 1
        raise InputError(f"{path}, line {line}: not UTF-8 text; save the file as UTF-8") from None
    if len(text) > MAX_TEXT_FILE:
        raise InputError(f"{path}: larger than the limit of {MAX_TEXT_FILE // 2**20} MB")
    return text


def read_table(path: Path) -> dict[str, Any]:
    text = read_text(path)
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        place = re.search(r"at line (\d+)", str(error))
        line = text.split("\n")[int(place[1]) - 1][:1000] if place else ""
        remedy = next((f": {remedy}" for slip, remedy in _SLIPS.items() if re.search(slip, line)), "")
        raise InputError(f"{path}: {error}{remedy}") from None


def read_toml(path: Path, spec: type[SpecT]) -> SpecT:
    try:
        return spec.model_validate(read_table(path))
    except ValidationError as error:
        raise InputError(f"{path}: {field_problems(error)}") from None
