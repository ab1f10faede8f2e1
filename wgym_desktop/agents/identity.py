"""The one fingerprint of an agent: its code, its arguments, and its model, settings and endpoint."""

import contextlib
import functools
import inspect
import io
import re
import shlex
import shutil
import subprocess
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import dotenv

from wgym_desktop.catalog.fingerprint import combined, file_digest
from wgym_desktop.catalog.task_formats import paths_in
from wgym_desktop.common.agent_names import public_name, slow_digest
from wgym_desktop.common.files import read_text
from wgym_desktop.common.secrets import redacted, remember, without_credentials
from wgym_desktop.common.settings import FAMILIES, ModelSettings
from wgym_desktop.common.sources import SCRIPT_SUFFIXES, files_under, module_files, named_files
from wgym_desktop.model.errors import InputError
from wgym_desktop.model.events import ADAPTERS
from wgym_desktop.model.task import Task

RECORDED_SETTINGS = ModelSettings.model_fields.keys() - {"endpoint", "cloud", "retries"}
"""A fork takes these from its run, so none may say where a key is sent."""

_READ_SUFFIXES = (*SCRIPT_SUFFIXES, ".toml", ".yaml", ".yml", ".ini", ".j2", ".jinja")
_READ_NAMES = re.compile(r"(?i)prompt|config|setting|instruction|template|system")
"""With those suffixes, what an agent reads. Any other file that its code names may be one that it writes."""
_WRITTEN = re.compile(
    r"(?i)(?<![a-z])(logs?|out|outputs?|traces?|history|memory|cache|state|results?|debug|last)(?![a-z])"
)
_INTERPRETER = re.compile(r"(python|node|deno|bun|ruby|perl|java|uv|npx|npm|env|(ba|da|z)?sh)[\d.]*")
_PROJECT_DEPTH = 5


@dataclass(frozen=True)
class Identity:
    name: str
    fingerprint: str
    model: dict[str, str] = field(default_factory=dict)
    """The settings that a run records."""
    files: tuple[Path, ...] = ()
    folder: Path | None = None
    """Of its own code."""

    def file_digests(self) -> dict[str, str]:
        """By names that show no folder of this machine."""
        top = self.folder or Path()
        names = {file: file.relative_to(top).as_posix() for file in self.files if file.is_relative_to(top)}
        return {names.get(file, f"…/{file.name}"): file_digest(file)[:16] for file in self.files}

    def commit(self) -> str | None:
        if not (self.folder and shutil.which("git")):
            return None
        command = ["git", "--no-optional-locks", "describe", "--always", "--dirty", "--exclude=*"]
        described = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, check=False)
        return described.stdout.strip() or None


def identify(
    name: str,
    task: Task,
    overrides: ModelSettings,
    given: object = None,
    params: Mapping[str, str] | None = None,
) -> Identity:
    """`given` is a Python caller's own function, class or object, which `name` only describes."""
    kind, _, argument = name.partition(":")
    shown = public_name(name)
    tuned = [slow_digest(repr(sorted(redacted(dict(params)).items())))] if params else []
    if kind in FAMILIES:
        from wgym_desktop.agents.providers import resolved_settings

        settings = resolved_settings(kind, overrides.overridden_by(ModelSettings(model=argument or None)))
        remember("", endpoint := settings.endpoint or "")
        model = {key: str(value) for key, value in settings if key in RECORDED_SETTINGS and value is not None}
        place = endpoint and slow_digest(without_credentials(endpoint).rstrip("/"))
        cloud = [settings.cloud] if settings.cloud else []
        return Identity(shown, combined([kind, model, place, *cloud, *tuned]), model)
    entries = _entries(kind, argument, task) if given is None else _source_of(given)
    named = named_files(entries, _is_read)
    files = sorted(named - {file for file in named.difference(entries) if _is_written(file)})
    digests = sorted(map(file_digest, files))
    if kind in ("py", "cmd", *ADAPTERS):
        digests += _settings_in({Path.cwd(), *(entry.parent for entry in entries[:1])})
    made_with = slow_digest(repr(values)) if (values := _arguments_of(given)) else None
    folder = next((entry.parent for entry in entries if entry.is_file()), None)
    return Identity(shown, combined([shown, digests, made_with, *tuned]), files=tuple(files), folder=folder)


def _is_read(file: Path) -> bool:
    if any(re.fullmatch(r"(prompt|config|template)s?", folder.name) for folder in file.parents[:2]):
        return True
    return file.suffix in _READ_SUFFIXES or bool(_READ_NAMES.search(file.name))


def _is_written(file: Path) -> bool:
    return file.suffix not in SCRIPT_SUFFIXES and bool(
        _WRITTEN.search(file.name) or _WRITTEN.fullmatch(file.parent.name)
    )


def _settings_in(folders: set[Path]) -> list[str]:
    """A digest of what each `.env` file sets, other than its secrets. Those are struck from now on."""
    digests = []
    for file in filter(Path.is_file, (folder / ".env" for folder in folders)):
        with contextlib.suppress(InputError):  # It is the agent's file, for the agent to complain of.
            given = dotenv.dotenv_values(stream=io.StringIO(read_text(file)), interpolate=False)
            for name, value in given.items():
                remember(name, value or "")
            digests.append(slow_digest(repr(sorted(redacted(given).items()))))
    return sorted(digests)


def _entries(kind: str, argument: str, task: Task) -> list[Path]:
    if kind == "script":
        return [Path(argument).expanduser().resolve()]
    if kind in ("py", *ADAPTERS):
        target, _, arguments = argument.partition("(") if kind in ADAPTERS else (argument, "", "")
        place = target.rpartition(":")[0]
        if place.endswith(".py") or "/" in place:
            code = [Path(place).expanduser().resolve()]
        else:
            folders = [Path.cwd(), *paths_in(task.source)[1:]]
            code = list(module_files(place, folders)) or _source_of(sys.modules.get(place))
        return [*code, *_files_among(re.findall(r"""(\w*)[\s=]*["']([^"']+)["']""", arguments))]
    if kind == "cmd":
        return _program_files(shlex.split(argument))
    return []


def _program_files(command: list[str]) -> list[Path]:
    """Only Python's imports can be followed. Of any other program, all the source in its folder counts."""
    words = [part for word in command[1:] for part in (word, *re.split(r"[=\s;]", word))]
    pairs = [(before, word) for before, word in zip(["", *words], words, strict=False) if before != word]
    modules = (f"{word}.__main__" for before, word in pairs if before == "-m")
    files = [
        *(file for module in modules for file in module_files(module, [Path.cwd()])),
        *_files_among(pairs),
    ]
    # An interpreter differs from one machine to the next, and is not the agent.
    program = Path(shutil.which(command[0]) or command[0]).resolve()
    if not _INTERPRETER.fullmatch(Path(command[0]).name):
        files.insert(0, program)
    scripts = [file for file in files if file.suffix in SCRIPT_SUFFIXES]
    if (scripts and scripts[0].suffix == ".py") or (not scripts and program in files):
        return files
    folder = scripts[0].parent if scripts else Path.cwd()
    if folder in (Path.home(), *Path.home().parents):  # That is no project's folder.
        return files
    sources = (file for file in files_under(folder, _PROJECT_DEPTH) if file.suffix in SCRIPT_SUFFIXES)
    shown = (file for file in sources if not any(part[0] == "." for part in file.relative_to(folder).parts))
    return [*files, *(file for file in shown if not (file.parent / "task.toml").exists())]


def _files_among(arguments: Sequence[tuple[str, str]]) -> list[Path]:
    """Each comes after its option's name, which may show that it is written to."""
    paths = (
        Path(word)
        for name, word in arguments
        if re.fullmatch(r"[^\0]{1,255}", word)
        and not (_WRITTEN.search(name) and not Path(name).suffix)
        and name != "-o"
    )
    return [path.resolve() for path in paths if path.suffix and path.is_file() and not _is_written(path)]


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
