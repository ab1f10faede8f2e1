"""Where the settings are. It is apart from their fields, which are slow to import."""

import os
from pathlib import Path

import platformdirs


def settings_path() -> Path:
    chosen = os.environ.get("WGYM_SETTINGS")
    return Path(chosen).expanduser() if chosen else platformdirs.user_config_path("wgym") / "settings.toml"
