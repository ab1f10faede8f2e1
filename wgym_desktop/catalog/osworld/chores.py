"""A task's `config` and `postconfig`: its files, its app, and what is done on the desktop."""

from collections.abc import Sequence
from pathlib import Path, PurePosixPath
from typing import Any

from pydantic import Field

from wgym_desktop.catalog.osworld import guest
from wgym_desktop.catalog.osworld.guest import Refused
from wgym_desktop.catalog.osworld.task_file import Entry
from wgym_desktop.model.actions import MAX_WAIT
from wgym_desktop.model.data import Record, Spec
from wgym_desktop.model.osworld import HOME, Chore, Command, Delivery, Gestures, Window

_APPS = "the apps here are Calc, GIMP and Blender"
_PROGRAMS = {"libreoffice": "calc", "soffice": "calc", "localc": "calc", "gimp": "gimp", "blender": "blender"}
_OPENERS = {".xlsx": "calc", ".xls": "calc", ".ods": "calc", ".xcf": "gimp", ".blend": "blender"}
_RAW_PHOTOS = {".raw", ".cr2", ".nef", ".arw", ".dng"}
_HARMLESS_FLAGS = {"--calc", "--nologo", "--norestore", "--no-splash", "-s", "-noaudio"}
_RELATED = {"libreoffice_calc": "calc", "calc": "calc", "gimp": "gimp", "blender": "blender"}


class _File(Record):
    path: str
    url: str = ""
    local_path: str = ""


class _Files(Spec):
    files: list[_File]


class _Open(Spec):
    path: str


class _Launch(Spec):
    command: str | list[str]
    shell: bool = False


class _Execute(_Launch):
    stdout: str = ""
    stderr: str = ""
    until: dict[str, Any] | None = None


class _Sleep(Spec):
    seconds: float = Field(ge=0, le=MAX_WAIT)


class _Window(Spec):
    window_name: str
    strict: bool = False
    by_class: bool = False


class Chores:
    def __init__(self, folders: Sequence[Path]) -> None:
        """`folders` are those that the task may upload from."""
        self._folders = folders
        self.app: str | None = None
        self.document: PurePosixPath | None = None
        self.kept: set[PurePosixPath] = set()
        """What commands print, where the task asks for it."""
        self.refusals: list[str] = []

    def opening(self, entries: Sequence[Entry], related: Sequence[str]) -> tuple[list[Chore], list[Chore]]:
        """Those before the app is launched, and those after."""
        before: list[Chore] = []
        after: list[Chore] = []
        for number, entry in enumerate(entries, start=1):
            place = f"config[{number}]"
            with guest.noting(self.refusals, place):
                (after if self.app else before).extend(self._read(entry, place))
        # There is no launcher on our desktop, so the app is opened even if the task leaves that to the agent.
        for name in related:
            app = _RELATED.get(name.lower().replace(" ", "_"))
            self.app = self.app or app
            if app != self.app and name != "os":
                self.refusals.append(f"related_apps: {name}: {_APPS}, one to a task")
        if self.app is None:
            self.refusals.append(f"it opens no app that we have: {_APPS}")
        return before, after

    def closing(self, entries: Sequence[Entry]) -> list[Chore]:
        chores: list[Chore] = []
        for number, entry in enumerate(entries, start=1):
            place = f"evaluator.postconfig[{number}]"
            with guest.noting(self.refusals, place):
                chores += self._read(entry, place)
        return chores

    def _read(self, entry: Entry, place: str) -> list[Chore]:
        given = entry.parameters
        match entry.type:
            case "download" | "upload_file":
                files = _Files.model_validate(given).files
                sources = (
                    guest.web_address(file.url) if entry.type == "download" else self._local(file)
                    for file in files
                )
                return list(map(Delivery, sources, (guest.in_home(file.path) for file in files)))
            case "open":
                document = guest.in_home(_Open.model_validate(given).path)
                if document.suffix.lower() not in _OPENERS:
                    raise Refused(f"cannot open {document.name}: {_APPS}, for {', '.join(_OPENERS)}")
                return self._open(_OPENERS[document.suffix.lower()], document)
            case "launch":
                return self._launch(_Launch.model_validate(given))
            case "execute" | "command":
                return [self._execute(_Execute.model_validate(given), place)]
            case "sleep":
                return [_Sleep.model_validate(given).seconds]
            case "activate_window" | "close_window":
                window = _Window.model_validate(given)
                return [Window(window.window_name, window.strict, window.by_class, "close" in entry.type)]
        raise Refused(f"{entry.type} is not supported")

    def _local(self, file: _File) -> Path:
        for folder in self._folders:
            path = (folder / file.local_path).resolve()
            if any(map(path.is_relative_to, self._folders)) and path.is_file():
                return path
        raise Refused(f"there is no {file.local_path} in the task's folder or in the checkout")

    def _launch(self, launch: _Launch) -> list[Chore]:
        program, *arguments = guest.command_words(launch.command, shell=False)
        app = _PROGRAMS.get(PurePosixPath(program).name)
        if app is None:
            raise Refused(f"cannot launch {program}: {_APPS}")
        names = [word for word in arguments if word not in _HARMLESS_FLAGS and word != "&"]
        if names[1:] or any(name.startswith("-") for name in names):
            raise Refused(f"{program} can be launched with one file, and not with {' '.join(names)}")
        document = guest.in_home(names[0]) if names else None
        if app == "calc" and document and _OPENERS.get(document.suffix.lower()) != app:
            raise Refused(f"cannot open {document.name}: of LibreOffice there is only Calc, for workbooks")
        if app == "gimp" and document and document.suffix.lower() in _RAW_PHOTOS:
            raise Refused(f"cannot open {document.name}: GIMP has nothing here that develops a raw photo")
        return self._open(app, document)

    def _open(self, app: str, document: PurePosixPath | None) -> list[Chore]:
        if self.app is None:
            self.app, self.document = app, document
            return []
        if app != self.app:
            raise Refused(f"it opens {app} as well as {self.app}, and a task can have one app")
        program = "soffice" if app == "calc" else app
        return [Command((program, str(HOME / document)), detached=True)] if document else []

    def _execute(self, execute: _Execute, place: str) -> Chore:
        if execute.until:
            raise Refused("until is not supported")
        words = guest.command_words(execute.command, execute.shell)
        if any("pyautogui" in word for word in words):
            match guest.split(words[2]) if execute.shell else words:
                case [python, "-c", code] if PurePosixPath(python).name in ("python", "python3"):
                    return Gestures(code, place)
            raise Refused("pyautogui is supported only as python -c CODE")
        stdout, stderr = (
            guest.OUTPUTS / guest.plain_name(name) if name else None
            for name in (execute.stdout, execute.stderr)
        )
        self.kept.update(filter(None, (stdout, stderr)))
        return Command(words, stdout, stderr)
