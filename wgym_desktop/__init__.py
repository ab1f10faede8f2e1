"""A debugger for computer-use agents on real professional software.

The public surface is the `wgym` command, its JSON, the files that the docs describe, the Gymnasium
environment, and the names in `__all__`. Every module of this package is private and may change.
"""

from typing import TYPE_CHECKING

from wgym_desktop.interop.gym.registration import register_with_gymnasium as _register_with_gymnasium
from wgym_desktop.model.version import __version__ as __version__

__all__ = [
    "Episode", "InputError", "Observation", "Result", "WgymError",
    "agent_changes", "annotate", "ask", "bisect", "delete", "keep", "list_runs", "load", "retry", "run",
    "start", "trace",
]  # fmt: skip

if TYPE_CHECKING:
    from wgym_desktop.interop.api import Episode, Observation, Result, load, run, start
    from wgym_desktop.interop.experiments import (
        agent_changes,
        annotate,
        ask,
        bisect,
        delete,
        keep,
        list_runs,
        retry,
        trace,
    )
    from wgym_desktop.model.errors import InputError, WgymError
else:

    def __getattr__(name: str) -> object:
        """Every command imports this module, so the API loads only when it is used."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from wgym_desktop.interop import api

        if hasattr(api, name):
            return getattr(api, name)
        from wgym_desktop.interop import experiments

        return getattr(experiments, name)

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]


_register_with_gymnasium()
