"""Imports a folder as a package, from its source: an edit always counts, and it gets no __pycache__."""

import functools
import hashlib
import sys
import threading
import traceback
from collections.abc import Sequence
from importlib.machinery import FileFinder, ModuleSpec, SourceFileLoader
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import CodeType, ModuleType

_TASK = "wgym_task_"
_FOLDERS: dict[str, Path] = {}
_ONE_AT_A_TIME = threading.RLock()


def run_module(path: Path) -> ModuleType:
    """Runs the file afresh, and also those beside it that it imports, as with `from . import scenario`."""
    package = f"{_TASK}{hashlib.sha256(bytes(path.parent)).hexdigest()[:12]}"
    loader = _Loader(f"{package}.{path.stem.replace('.', '_')}", str(path))
    spec = spec_from_file_location(loader.name, path, loader=loader)
    assert spec
    with _ONE_AT_A_TIME:
        import_folder_as(package, path.parent)
        module = sys.modules[spec.name] = module_from_spec(spec)
        loader.exec_module(module)
    return module


def import_folder_as(package: str, folder: Path) -> None:
    """Nothing runs until it is imported. What was imported from it so far is forgotten."""
    with _ONE_AT_A_TIME:
        _FOLDERS[package] = folder
        if _Finder not in sys.meta_path:
            sys.meta_path.insert(0, _Finder)
        for name in list(sys.modules):
            if name == package or name.startswith(f"{package}."):
                del sys.modules[name]


def imported_folder(package: str) -> Path | None:
    return _FOLDERS.get(package)


def imported_folders() -> list[Path]:
    """Those that were given a name."""
    return [folder for package, folder in list(_FOLDERS.items()) if not package.startswith(_TASK)]


def is_run_afresh(module_name: object) -> bool:
    return str(module_name).partition(".")[0] in _FOLDERS


def described(error: BaseException, path: Path) -> str:
    """With the last line that ran of `path`, or of a file that it imported from its folder."""
    if isinstance(error, SyntaxError) and error.filename:
        return f"{error.filename}, line {error.lineno}: {error.msg}"
    places = [
        f"{frame.f_code.co_filename}, line {line}"
        for frame, line in traceback.walk_tb(error.__traceback__)
        if is_run_afresh(frame.f_globals.get("__name__")) and not frame.f_code.co_filename.startswith("<")
    ]
    what = repr(error)
    if isinstance(error, ImportError) and error.name:
        package = error.name.partition(".")[0]
        if package.startswith(_TASK):
            what = str(error).replace(f"'{package}.", "'.").replace(f"'{package}'", "'.'")
            what = what.removesuffix(" (unknown location)")
        elif (path.parent / f"{error.name}.py").is_file():
            what = f"{error}. Import a file beside this one with `from . import {error.name}`"
    return f"{places[-1] if places else path}: {what}"


class _Finder:
    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None, target: object = None, /) -> ModuleSpec | None:
        if not is_run_afresh(name):
            return None
        if path is not None:
            return FileFinder(path[0], (_Loader, [".py"])).find_spec(name)
        start = _FOLDERS[name] / "__init__.py"
        if start.is_file():
            return spec_from_file_location(name, start, loader=_Loader(name, str(start)))
        spec = ModuleSpec(name, None)
        spec.submodule_search_locations = [str(start.parent)]
        return spec


class _Loader(SourceFileLoader):
    def get_code(self, fullname: str) -> CodeType:
        from wgym_desktop.common.files import read_text  # A listing needs this module, and starts quickly.

        return _compiled(read_text(Path(self.path)), self.path)


@functools.lru_cache(256)
def _compiled(source: str, path: str) -> CodeType:
    return compile(source, path, "exec", dont_inherit=True)
