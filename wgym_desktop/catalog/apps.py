"""Apps: a built-in id, or the path of a folder with an app.toml."""

import re
from collections.abc import Sequence
from pathlib import Path

from wgym_desktop import apps_setup
from wgym_desktop.model.app import PAIR_SIGN, App, AppSpec
from wgym_desktop.model.errors import InputError, unknown
from wgym_desktop.model.files import read_toml, resolved

_BUILTIN = Path(apps_setup.__file__).parent


def app_ids() -> list[str]:
    return sorted(path.parent.name for path in _BUILTIN.glob("*/app.toml"))


def load_app(name: str, relative_to: Path = Path()) -> App:
    """`ONE+OTHER` is two apps on one desktop."""
    if PAIR_SIGN in name and not resolved(name, relative_to).is_dir():
        return load_apps(name.split(PAIR_SIGN), relative_to)
    return _load(name, relative_to)


def load_apps(names: Sequence[str], relative_to: Path) -> App:
    apps = [_load(name, relative_to) for name in names]
    if len(apps) == 1:
        return apps[0]
    if len(apps) != 2 or apps[0].id == apps[1].id:
        raise InputError("a desktop holds one app, or two different ones")
    return App.paired(*apps)


def is_builtin(app: App) -> bool:
    return app.folder.parent == _BUILTIN


def _load(name: str, relative_to: Path) -> App:
    if name in app_ids():
        return App(name, _BUILTIN / name, read_toml(_BUILTIN / name / "app.toml", AppSpec))
    folder = resolved(name, relative_to)
    folder = folder.parent if folder.name == "app.toml" else folder
    if not (folder / "app.toml").is_file():
        raise InputError(unknown("app", name, app_ids()))
    # The folder's name is also its root's, so it must not take a built-in app's.
    if folder.name in app_ids() or not re.fullmatch(r"[^\W_][\w .-]*", folder.name):
        raise InputError(
            f"{folder}: rename this folder. An app's name starts with a letter and is not built in."
        )
    app = App(folder.name, folder, read_toml(folder / "app.toml", AppSpec))
    for field, file in (("deb", app.spec.deb), ("archive", app.spec.archive)):
        if file and not (folder / file).is_file():
            raise InputError(f"{folder / 'app.toml'}: {field}: there is no file {folder / file}")
    return app
