"""Runs inside the sandbox. It widens peeks to the home folder, where OSWorld keeps most documents."""

import os
import runpy
from pathlib import Path

_usual = runpy.run_path("/opt/wgym/peeking.py")
_HOME = Path("/home/user")


class Peeks(_usual["Peeks"]):  # type: ignore[misc, valid-type]
    def place_for(self, document: str) -> object:
        path = Path(os.path.normpath(document))
        if path.is_relative_to(_HOME) and not path.is_relative_to(_HOME / "Desktop"):
            path = _HOME / "Desktop" / os.environ["WGYM_HOME_FOLDER"] / path.relative_to(_HOME)
        return super().place_for(str(path))
