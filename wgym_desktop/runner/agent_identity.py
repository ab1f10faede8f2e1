"""The one fingerprint of an agent: its code, its arguments, and its model, settings and endpoint."""

import functools
import inspect
import re
import shlex
import shutil
import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from wgym_desktop.catalog.fingerprint import combined, file_digest
from wgym_desktop.model.agent_names import public_name, slow_digest
from wgym_desktop.model.secrets import remember_secrets_in, without_credentials
from wgym_desktop.model.settings import FAMILIES, ModelSettings
from wgym_desktop.model.sources import SCRIPT_SUFFIXES, module_files, named_files
from wgym_desktop.model.task import Task

RECORDED_SETTINGS = {"model", "effort", "system_prompt", "picture", "coordinates"}

_READ_SUFFIXES = (*SCRIPT_SUFFIXES, ".toml", ".yaml", ".yml", ".ini", ".j2", ".jinja")
_READ_NAMES = re.compile(r"(?i)prompt|config|setting|instruction|template|system")
"""With those suffixes, what an agent reads. Any other file that its code names may be one that it writes."""


@dataclass(frozen=True)
class Identity:
    name: str
    fingerprint: str
    model: dict[str, str] = field(default_factory=dict)
    """The settings that a run records."""
    files: tuple[Path, ...] = ()


def identify(name: str, task: Task, overrides: ModelSettings, given: object = None) -> Identity:
    """`given` is a Python caller's own function, class or object, which `name` only describes."""
    kind, _, argument = name.partition(":")
    shown = public_name(name)
    if kind in FAMILIES:
        from wgym_desktop.agents.models import resolved_settings

        settings = resolved_settings(kind, overrides.overridden_by(ModelSettings(model=argument or None)))
        remember_secrets_in(endpoint := settings.endpoint or "")
        model = settings.model_dump(exclude_none=True, include=RECORDED_SETTINGS)
        place = endpoint and slow_digest(without_credentials(endpoint).rstrip("/"))
        return Identity(shown, combined([kind, model, place]), model)
    entries = _entries(kind, argument, task) if given is None else _source_of(given)
    files = sorted(named_files(entries, _is_read))
    digests = sorted(map(file_digest, files))
    made_with = slow_digest(repr(values)) if (values := _arguments_of(given)) else None
    return Identity(shown, combined([shown, digests, made_with]), files=tuple(files))


def _is_read(file: Path) -> bool:
    if re.fullmatch(r"(prompt|config|template)s?", file.parent.name):
        return True
    return file.suffix in _READ_SUFFIXES or bool(_READ_NAMES.search(file.name))


def _entries(kind: str, argument: str, task: Task) -> list[Path]:
    if kind == "script":
        return [Path(argument).expanduser().resolve()]
    if kind in ("py", "osworld"):
        target, _, arguments = argument.partition("(") if kind == "osworld" else (argument, "", "")
        place = target.rpartition(":")[0]
        if place.endswith(".py") or "/" in place:
            code = [Path(place).expanduser().resolve()]
        else:
            folders = [Path.cwd(), *filter(None, [task.staging.checkout if task.staging else None])]
            code = list(module_files(place, folders)) or _source_of(sys.modules.get(place))
        return [*code, *_files_among(re.findall(r"""["']([^"']+)["']""", arguments))]
    if kind == "cmd":
        program, *words = shlex.split(argument)
        words = [part for word in words for part in re.split(r"[=\s;]", word)] + words
        modules = (word for before, word in zip(["", *words], words, strict=False) if before == "-m")
        code = [file for module in modules for file in module_files(f"{module}.__main__", [Path.cwd()])]
        # An interpreter differs from one machine to the next, and is not the agent.
        path = Path(shutil.which(program) or program).resolve()
        is_shared = re.match(
            r"(python|node|deno|bun|ruby|perl|java|uv|npx|env|(ba|da|z)?sh)[\d.]*$", path.name
        )
        return [*code, *_files_among(words), *([] if is_shared else [path])]
    return []


def _files_among(words: list[str]) -> list[Path]:
    paths = (Path(word) for word in words if re.fullmatch(r"[^\0]{1,255}", word))
    return [path.resolve() for path in paths if _is_read(path) and path.is_file()]


def _source_of(given: Any) -> list[Path]:
    given = getattr(given, "func", given)
    module = given if inspect.ismodule(given) else sys.modules.get(getattr(given, "__module__", ""))
    return [Path(file).resolve() for file in filter(None, [getattr(module, "__file__", None)])]


def _arguments_of(given: Any) -> list[tuple[str, object]]:
    """The plain values that an object was made with, as far as it keeps them under their own names."""
    values: dict[Any, object]
    if isinstance(given, functools.partial):
        values = {**dict(enumerate(given.args)), **given.keywords}
    elif inspect.isfunction(given):
        # A whole number that a function closes over is most likely its own counter.
        values = {
            name: each
            for name, each in inspect.getclosurevars(given).nonlocals.items()
            if type(each) is not int
        }
    elif given is None or inspect.isclass(given):
        values = {}
    else:
        names = inspect.signature(type(given).__init__).parameters
        values = {name: getattr(given, name, getattr(given, f"_{name}", None)) for name in names}
    return [(str(name), value) for name, value in values.items() if isinstance(value, str | int | float)]
