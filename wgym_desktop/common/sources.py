"""The files that a task or an agent is made of, found by reading its code and running none of it."""

import ast
import contextlib
import glob
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from wgym_desktop.common.files import read_table, read_text
from wgym_desktop.common.folder_imports import imported_folder
from wgym_desktop.common.nested import values_in
from wgym_desktop.common.python_syntax import parse_python
from wgym_desktop.model.errors import InputError

SCRIPT_SUFFIXES = (".py", ".sh", ".js", ".mjs", ".cjs", ".ts", ".rb", ".pl", ".lua", ".scm", ".r", ".jar")

_PLACEHOLDER = re.compile(r"\{[^{}]*\}|%\d*[ds]")
_PARENTS = 2
"""How far above a script its data and its modules are looked for."""
_ROOTS = 3
"""How many of the entries' folders each name is tried in. With all, a whole project would take minutes."""


def named_files(entries: Iterable[Path], wanted: Callable[[Path], bool] = bool) -> set[Path]:
    """The entries, the user's modules that they import, and the files that any of these names in a string.

    Taking a whole folder instead would count the logs, runs and reports that people keep beside their code.
    """
    unread = [entry for entry in entries if entry.is_file()]
    roots = list(dict.fromkeys(entry.parent for entry in unread))[:_ROOTS]
    found = set(unread)
    while unread:
        path = unread.pop()
        with contextlib.suppress(InputError, SyntaxError, ValueError, RecursionError):
            for named in _named_in(path, roots):
                if wanted(named):
                    files = {Path(os.path.normpath(each)) for each in files_under(named)} - found
                    files = {each for each in files if each.suffix != ".log" and each.parent.name != "logs"}
                    found |= files
                    unread += files
    return found


def imported_afresh(entry: Path) -> dict[Path, list[ast.AST]]:
    """The syntax of the entry, and of each file beside it or in a pack that its imports lead to."""
    unread, found = [entry], dict[Path, list[ast.AST]]()
    while unread:
        if (path := unread.pop()) not in found:
            with contextlib.suppress(InputError, SyntaxError):  # It is reported when it runs.
                found[path] = list(ast.walk(parse_python(read_text(path))))
                for module, level in _imports(found[path]):
                    unread += _relative_files(module, level, path) if level else _pack_files(module)
    return found


def _named_in(path: Path, roots: list[Path]) -> Iterator[Path]:
    folders = list(dict.fromkeys([path.parent, *roots]))
    if path.suffix == ".py":
        nodes = list(ast.walk(parse_python(read_text(path))))
        names = set(map(_text_of, nodes))
        # Its code may put a folder that it names, or one above it, on the import path.
        places = [*folders, *(folder / name for folder in folders for name in names if name.isidentifier())]
        places = list(filter(os.path.isdir, [*places, *path.parents[1 : _PARENTS + 1]]))
        for module, level in _imports(nodes):
            yield from _relative_files(module, level, path) if level else module_files(module, places)
        names |= {path.stem + name for name in names if re.fullmatch(r"\.\w+", name)}  # As in with_suffix.
        for name in filter(str.isidentifier, names):  # As in import_module(name).
            yield from (file for folder in folders if (file := folder / f"{name}.py").is_file())
    elif path.suffix == ".toml":
        names = {name.partition(":")[0] for name in values_in(read_table(path), str)}
    elif path.suffix in SCRIPT_SUFFIXES:
        names = {word.lstrip("/") for word in re.findall(r"[\w./-]+", read_text(path)) if Path(word).suffix}
    else:
        return
    for name in names:
        yield from _matches(name, folders, with_folders=path.suffix == ".py")


def _text_of(node: ast.AST) -> str:
    """A string, or a path that is joined from strings, with `*` for each part that is not known."""
    match node:
        case ast.Constant(value=str() as text):
            return _PLACEHOLDER.sub("*", text)
        case ast.JoinedStr():
            return "".join(_text_of(part) or "*" for part in node.values)
        case ast.BinOp(op=ast.Add()) if any(sides := [_text_of(node.left), _text_of(node.right)]):
            return "".join(side or "*" for side in sides)
        case ast.BinOp(op=ast.Div()):
            return "/".join(filter(None, [_text_of(node.left), _text_of(node.right)]))
    return ""


def _imports(nodes: Iterable[ast.AST]) -> Iterator[tuple[str, int]]:
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from ((alias.name, 0) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from ((f"{node.module or ''}.{alias.name}".strip("."), node.level) for alias in node.names)


def _relative_files(module: str, level: int, importer: Path) -> Iterator[Path]:
    for folder in importer.parents[level - 1 : level]:
        yield from filter(Path.is_file, [folder / "__init__.py"])
        yield from _files_in(folder, module.split("."))


def _pack_files(module: str) -> list[Path]:
    package, *parts = module.split(".")
    folder = imported_folder(package)
    return [*filter(Path.is_file, [folder / "__init__.py"]), *_files_in(folder, parts)] if folder else []


def _files_in(folder: Path, parts: list[str]) -> list[Path]:
    stems = (folder.joinpath(*parts[:length]) for length in range(1, len(parts) + 1))
    files = [file for stem in stems for file in (stem / "__init__.py", Path(f"{stem}.py"))]
    return list(filter(os.path.isfile, files))


def module_files(module: str, folders: Iterable[Path]) -> Iterator[Path]:
    """Of the module and the packages above it. Installed libraries and wgym itself are left out."""
    parts = module.split(".")
    if parts[0] == "wgym_desktop" or parts[0] in sys.stdlib_module_names:
        return
    if imported_folder(parts[0]):
        yield from _pack_files(module)
        return
    # One that is loaded already may be anywhere, as with an editable install.
    if loaded := getattr(sys.modules.get(parts[0]), "__file__", None):
        folders = [*folders, Path(loaded).parents[Path(loaded).stem == "__init__"]]
    for folder in [*folders, *map(Path, filter(None, sys.path))]:
        if not {"site-packages", "dist-packages"} & set(folder.parts) and (files := _files_in(folder, parts)):
            yield from files
            return


def _matches(name: str, folders: list[Path], *, with_folders: bool) -> Iterator[Path]:
    if (
        not re.fullmatch(r"[^\0\n]{1,255}", name)
        or not re.search(r"\w", name)
        or re.match(r"\*/|/.*\*", name)
    ):
        return
    pattern = glob.escape(name).replace("[*]", "*")
    above = folders[0].parents[:_PARENTS] if Path(name).suffix and "/" in name else ()
    for folder in (*folders, *above):
        for match in glob.glob(pattern, root_dir=folder):  # noqa: PTH207
            path = folder / match
            if path.is_dir():
                if with_folders and match == name and ".." not in name and path.is_relative_to(folder):
                    yield path
            elif path.suffix or not Path(name).is_absolute():
                yield path


def files_under(folder: Path, depth: int = 40) -> Iterator[Path]:
    """Links are followed, as they are when inputs are copied. Runs and Python's caches are passed over."""
    if folder.is_file():
        yield folder
    for parent, folders, names in os.walk(folder, followlinks=True):
        if "pyvenv.cfg" in names or "evaluation.json" in names or {"run.json", "events.jsonl"} <= set(names):
            folders.clear()
            continue
        skipped = (
            {"__pycache__", "node_modules", ".git"}
            if len(Path(parent).parts) - len(folder.parts) < depth
            else folders
        )
        folders[:] = sorted(name for name in folders if name not in skipped)
        yield from filter(Path.is_file, (Path(parent, name) for name in names))
