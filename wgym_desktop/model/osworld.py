"""What a task in OSWorld's format asks of the desktop, before the agent's part and after it."""

from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from wgym_desktop.model.errors import InputError
from wgym_desktop.model.geometry import Screen

SCREEN = Screen(1920, 1080)
HOME = PurePosixPath("/home/user")

HOME_FOLDER = "_home"
"""A snapshot is of ~/Desktop. This folder in it stands for the rest of the home folder."""

_CHECKOUT_SIGN = "::"


def is_osworld(source: str) -> bool:
    return source.partition(_CHECKOUT_SIGN)[0].lower().endswith(".json")


def source_of(task: str | Path, checkout: Path | None) -> str:
    """One name for both, so that whatever loads the task again finds the same metrics."""
    if checkout and not is_osworld(str(task)):
        raise InputError("--osworld-root is for a task in OSWorld's format, which is a .json file")
    return f"{task}{_CHECKOUT_SIGN}{checkout}" if checkout else str(task)


def places_in(source: str) -> list[Path]:
    """The task's file, then its checkout if it names one."""
    return [Path(part) for part in source.split(_CHECKOUT_SIGN, 1)]


def snapshot_name(path: PurePosixPath) -> str:
    """`path` is relative to the home folder."""
    return str(path.relative_to("Desktop") if path.parts[0] == "Desktop" else HOME_FOLDER / path)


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
class Window:
    name: str
    strict: bool
    by_class: bool
    close: bool


@dataclass(frozen=True)
class Delivery:
    source: str | Path
    """A URL, or a file of this machine."""
    path: PurePosixPath


Chore = Command | Delivery | Gestures | Window | float
"""A number is seconds to sleep."""


@dataclass(frozen=True)
class Staging:
    """Paths in the sandbox are relative to the home folder."""

    checkout: Path | None
    instruction: str
    references: dict[str, str]
    """The name for each URL that the metrics need. These never enter the sandbox."""
    before_launch: list[Chore]
    after_launch: list[Chore]
    closing: list[Chore]
    read: set[PurePosixPath]
    """What the metrics read."""
    refusals: list[str]

    @property
    def chores(self) -> list[Chore]:
        return [*self.before_launch, *self.after_launch, *self.closing]


def refusal(path: Path, reasons: list[str]) -> InputError:
    return InputError("\n- ".join([f"{path} cannot be played here:", *dict.fromkeys(reasons)]))
