"""Registers the environment with Gymnasium, whichever of the two is imported first, without importing it."""

import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec
from types import ModuleType


def register_with_gymnasium() -> None:
    if gymnasium := sys.modules.get("gymnasium"):
        _register(gymnasium)
    else:
        # Gymnasium has had no plugins since 1.0, and `make` does not import this package a second time.
        sys.meta_path.insert(0, _AfterImport())


def _register(gymnasium: ModuleType) -> None:
    # A caret may blink between two runs of one seed, so their pictures can differ by a few pixels.
    gymnasium.register(
        "wgym/Desktop-v0", "wgym_desktop.interop.gym.environment:DesktopEnv", nondeterministic=True
    )


class _AfterImport:
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name != "gymnasium":
            return None
        later = sys.meta_path[sys.meta_path.index(self) + 1 :]
        spec = next(filter(None, (finder.find_spec(name, path, target) for finder in later)), None)
        if spec and spec.loader:
            execute = spec.loader.exec_module

            def execute_and_register(module: ModuleType) -> None:
                execute(module)
                if module.__name__ == name:
                    _register(module)

            spec.loader.exec_module = execute_and_register  # type: ignore[method-assign]
        return spec
