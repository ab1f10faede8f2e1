"""A task's `config` and `postconfig`: its files, its app, and what is done on the desktop."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any

from pydantic import Field

from wgym_desktop.interop.osworld import guest
from wgym_desktop.interop.osworld.guest import HOME, Refused
from wgym_desktop.interop.osworld.task_file import Entry, TaskFile
from wgym_desktop.model.actions import MAX_WAIT
from wgym_desktop.model.data import Record, Spec
from wgym_desktop.model.errors import InputError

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


class Sleep(Spec):
    seconds: float = Field(ge=0, le=MAX_WAIT)


class Window(Spec):
    window_name: str
    strict: bool = False
    by_class: bool = False
    verb: str


@dataclass(frozen=True)
class Command:
    words: tuple[str, ...]
    stdout: PurePosixPath | None = None
    stderr: PurePosixPath | None = None
    detached: bool = False
    fault: PurePosixPath | None = None
    """Where a getter's command leaves the reason that it is broken. Any other command ends the run."""


@dataclass(frozen=True)
class Gestures:
    """pyautogui source text. It is parsed, as an agent's is."""

    code: str
    place: str
    """Where the task's file has it."""


@dataclass(frozen=True)
class PutFile:
    source: str | Path
    """A URL, or a file of this machine."""
    path: PurePosixPath


SetupStep = Command | Gestures | PutFile | Sleep | Window


class Setup:
    """Paths in the sandbox are relative to the home folder."""

    def __init__(self, path: Path, file: TaskFile, checkout: Path | None) -> None:
        self._path = path
        self._folders = [path.parent, *filter(None, [checkout])]
        self.instruction = file.instruction
        self.app: str | None = None
        self.document: PurePosixPath | None = None
        self.downloads: dict[str, str] = {}
        """What the task calls the file at each URL."""
        self.uploads: set[Path] = set()
        self.read: set[PurePosixPath] = set()
        """What the metrics may read, such as the output that a command is asked to keep."""
        self.refusals: list[str] = []
        self.before_launch: list[SetupStep] = []
        self.after_launch: list[SetupStep] = []
        self.closing: list[SetupStep] = []
        for number, entry in enumerate(file.config, start=1):
            with guest.noting(self.refusals, place := f"config[{number}]"):
                (self.after_launch if self.app else self.before_launch).extend(self._steps(entry, place))
        self._choose_app(file.related_apps)
        for number, entry in enumerate(file.evaluator.postconfig, start=1):
            with guest.noting(self.refusals, place := f"evaluator.postconfig[{number}]"):
                self.closing += self._steps(entry, place)

    def refusal(self, *more: str) -> InputError:
        reasons = dict.fromkeys([*self.refusals, *more])
        return InputError("\n- ".join([f"{self._path} cannot be played here:", *reasons]))

    def _choose_app(self, related: Sequence[str]) -> None:
        """Our desktop has no launcher, so the app is opened even if the task leaves that to the agent."""
        for name in related:
            app = _RELATED.get(name.lower().replace(" ", "_"))
            self.app = self.app or app
            if app != self.app and name != "os":
                self.refusals.append(f"related_apps: {name}: {_APPS}, one to a task")
        if self.app is None:
            self.refusals.append(f"it opens no app that we have: {_APPS}")

    def _steps(self, entry: Entry, place: str) -> list[SetupStep]:
        given = entry.parameters
        match entry.type:
            case "download":
                return [self._download(file) for file in _Files.model_validate(given).files]
            case "upload_file":
                return [self._upload(file) for file in _Files.model_validate(given).files]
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
                return [Sleep.model_validate(given)]
            case "activate_window" | "close_window":
                return [Window.model_validate(given | {"verb": entry.type.removesuffix("_window")})]
        raise Refused(f"{entry.type} is not supported")

    def _download(self, file: _File) -> PutFile:
        step = PutFile(guest.web_address(file.url), guest.in_home(file.path))
        self.downloads[file.url] = step.path.name
        return step

    def _upload(self, file: _File) -> PutFile:
        for folder in self._folders:
            path = (folder / file.local_path).resolve()
            if any(map(path.is_relative_to, self._folders)) and path.is_file():
                self.uploads.add(path)
                return PutFile(path, guest.in_home(file.path))
        raise Refused(f"there is no {file.local_path} in the task's folder or in the checkout")

    def _launch(self, launch: _Launch) -> list[SetupStep]:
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

    def _open(self, app: str, document: PurePosixPath | None) -> list[SetupStep]:
        if self.app is None:
            self.app, self.document = app, document
            return []
        if app != self.app:
            raise Refused(f"it opens {app} as well as {self.app}, and a task can have one app")
        program = "soffice" if app == "calc" else app
        return [Command((program, str(HOME / document)), detached=True)] if document else []

    def _execute(self, execute: _Execute, place: str) -> SetupStep:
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
        self.read.update(filter(None, (stdout, stderr)))
        return Command(words, stdout, stderr)
