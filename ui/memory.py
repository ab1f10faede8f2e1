"""What the window remembers from one start to the next: the agent, the pace, the layout and your tasks."""

import contextlib

from pydantic import ValidationError

from wgym_desktop.common.agent_names import public_name
from wgym_desktop.model.data import Record
from wgym_desktop.model.errors import WgymError
from wgym_desktop.sandbox.home import home
from wgym_desktop.sandbox.ownership import writing_file

_FILE = "wgym-window.json"
_MOST = 20


class Memory(Record):
    agents: tuple[str, ...] = ()
    """The last first."""
    tasks: tuple[str, ...] = ()
    app: str = "calc"
    pace: str = "Watchable"
    follows: bool = False
    size: tuple[int, int] = (1760, 1000)
    widths: tuple[int, int] = (230, 350)
    """Of the panes on the left and the right."""
    hidden: tuple[str, ...] = ()

    def save(self) -> None:
        """An agent whose name holds a secret is left out."""
        agents = [name for name in dict.fromkeys(self.agents) if name and public_name(name) == name]
        kept = self.model_copy(update={"agents": tuple(agents[:_MOST]), "tasks": self.tasks[-_MOST:]})
        with contextlib.suppress(WgymError, OSError), writing_file(home() / _FILE) as partial:
            partial.write_text(kept.model_dump_json(indent=2), "utf-8")


def remembered() -> Memory:
    try:
        return Memory.model_validate_json((home() / _FILE).read_bytes())
    except (OSError, ValidationError):
        return Memory()
