"""Packs of tasks and apps: the built-in one, folders that the settings name, and installed packages.

Finding them runs none of their code.
"""

import contextlib
import functools
import importlib.metadata
import importlib.util
import os
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import tomli

from wgym_desktop.common.folder_imports import import_folder_as, imported_folder
from wgym_desktop.common.settings_path import settings_path
from wgym_desktop.model.errors import InputError, unknown

ENTRY_POINTS = "wgym.packs"
APP_SIGN = "."
"""Between a pack's name and its app's. An app's id names a folder, so it cannot be a slash."""

OnProblem = Callable[[str], object]


@dataclass(frozen=True)
class Pack:
    name: str
    folder: Path

    @property
    def module(self) -> str:
        return self.folder.name.replace("-", "_")

    def task_folders(self) -> dict[str, str]:
        """By id. They are plain text, as a thousand Paths would be felt in a listing."""
        prefix = "" if self is BUILTIN else f"{self.name}/"
        return {
            f"{prefix}{app.name}/{task.name}": task.path
            for app in _entries(self.folder / "tasks")
            for task in _entries(app.path)
            if os.path.exists(f"{task.path}/task.toml")  # noqa: PTH110
        }

    def app_folders(self) -> dict[str, Path]:
        prefix = "" if self is BUILTIN else self.name + APP_SIGN
        folders = (Path(each.path) for each in _entries(self.folder / "apps_setup"))
        return {prefix + folder.name: folder for folder in folders if (folder / "app.toml").exists()}


BUILTIN = Pack("builtin", Path(__file__).parents[1])


def packs(on_problem: OnProblem = bool) -> list[Pack]:
    """The built-in one comes first. One that cannot be used is reported, and left out."""
    found = [BUILTIN]
    for name, origin, locate in _candidates(on_problem):
        try:
            folder = locate()
            if all(folder != each.folder for each in found):
                found.append(_checked(Pack(folder.name, folder), found))
        except (InputError, OSError, ValueError) as error:
            on_problem(f"The pack {name!r} is left out: {error} (it comes from {origin})")
    return found


def pack_named(name: str) -> Pack:
    """By its name or its folder."""
    known = packs()
    by_name = [pack for pack in known if pack.name == name]
    for pack in by_name or [pack for pack in known if pack.folder == _folder(name, Path())]:
        return pack
    message = unknown("pack", name, [pack.name for pack in known])
    raise InputError(
        with_problems(f"{message} (a folder is a pack once `packs` in {settings_path()} names it)")
    )


def import_packs() -> None:
    """From now on each is imported by its name, from its files as they now are."""
    for pack in packs()[1:]:
        import_folder_as(pack.module, pack.folder)


def find_task(name: str) -> tuple[Pack, Path] | None:
    """By its id. That of a built-in task never depends on the settings."""
    parts = name.split("/")
    if len(parts) not in (2, 3) or not all(part and part[0] != "." and "\\" not in part for part in parts):
        return None
    for pack in [each for each in packs()[1:] if each.name == parts[0]] if parts[2:] else [BUILTIN]:
        folder = pack.folder.joinpath("tasks", *parts[-2:])
        if os.path.exists(folder / "task.toml"):  # noqa: PTH110 - Path's raises for a name that is too long.
            return pack, folder
    return None


def task_id_at(folder: Path) -> str | None:
    """For a task of a pack that is not the built-in one."""
    name = "/".join([*folder.parts[-4:-3], *folder.parts[-2:]])
    found = find_task(name)
    return name if found and found[0] is not BUILTIN and found[1] == folder else None


def with_problems(message: str) -> str:
    """For a name that was not found, which may be in a pack that is left out."""
    problems: list[str] = []
    packs(problems.append)
    return "\n".join([message, *problems])


def _candidates(on_problem: OnProblem) -> Iterator[tuple[str, str, Callable[[], Path]]]:
    try:
        for name in _named():
            yield name, str(settings_path()), functools.partial(_folder, name, settings_path().parent)
    except InputError as error:
        on_problem(f"The packs that the settings name are left out: {error}")
    for entry in _entry_points(*sys.path):
        origin = f"the installed package {entry.dist.name if entry.dist else entry.name}"
        yield entry.value, origin, functools.partial(_installed, entry.value)


def _named() -> Sequence[str]:
    """Checking all of the settings would double the time of a listing, so that is kept for a mistake."""
    with contextlib.suppress(OSError, ValueError):
        text = settings_path().read_text("utf-8-sig") if settings_path().exists() else ""
        names = tomli.loads(text).get("packs", [])
        if isinstance(names, list) and all(isinstance(name, str) for name in names):
            return names
    from wgym_desktop.common.settings import load_settings

    return load_settings().packs


def _folder(name: str, relative_to: Path) -> Path:
    return Path(os.path.realpath(relative_to / os.path.expanduser(name)))  # noqa: PTH111 - Path's may raise.


@functools.cache
def _entry_points(*path: str) -> list[importlib.metadata.EntryPoint]:
    return sorted(importlib.metadata.entry_points(group=ENTRY_POINTS), key=lambda entry: entry.value)


def _installed(module: str) -> Path:
    if not module.isidentifier():
        raise InputError("its entry point must name a top-level package and nothing else")
    spec = importlib.util.find_spec(module)
    for folder in (spec and spec.submodule_search_locations) or ():
        return Path(folder).resolve()
    raise InputError("Python finds no such package")


def _checked(pack: Pack, earlier: list[Pack]) -> Pack:
    if not pack.folder.is_dir():
        raise InputError(f"there is no folder {pack.folder}")
    if not (_entries(pack.folder / "tasks") or _entries(pack.folder / "apps_setup")):
        raise InputError(f"{pack.folder} has no tasks/APP/NAME/task.toml and no apps_setup/APP/app.toml")
    for app in _entries(pack.folder / "tasks"):
        # Also raises for a folder that may not be read.
        if app.is_dir() and "task.toml" in os.listdir(app.path):  # noqa: PTH208
            raise InputError(f"move {app.path} one folder down, to tasks/APP/{app.name}")
    if not re.fullmatch(r"[A-Za-z][\w-]*", pack.name, re.ASCII):
        raise InputError("rename its folder. A pack's name is a letter, then letters, digits, _ and -")
    for other in earlier:
        if pack.module in (other.module, other.name):
            raise InputError(f"its name is taken by the pack in {other.folder}. Rename one of the two")
    if not imported_folder(pack.module) and _is_another_module(pack):
        raise InputError(f"rename its folder, since Python has another module called {pack.module}")
    return pack


def _is_another_module(pack: Pack) -> bool:
    spec = importlib.util.find_spec(pack.module)
    if spec is None or spec.origin:
        return bool(spec and Path(str(spec.origin)).resolve().parent != pack.folder)
    # Any folder in the working one passes for a namespace package, so only an installed one counts.
    places = {Path(each).resolve() for each in spec.submodule_search_locations or ()} - {pack.folder}
    return any(each.parent.name in ("site-packages", "dist-packages") for each in places)


def _entries(folder: Path | str) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as entries:
            return sorted((each for each in entries if each.name[0] != "."), key=lambda each: each.name)
    except (FileNotFoundError, NotADirectoryError):
        return []
