"""What checks see, and the schemas of the files that declare them."""

import json
import shutil
from pathlib import Path
from typing import Any, Literal

import click

from wgym_desktop.cli.output import json_option, print_json, say
from wgym_desktop.model.errors import InputError, unknown

_WIDTH = 110
_LISTED = 20


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, resolve_path=True, path_type=Path))
@click.argument("query", required=False)
@click.option("--type", "kind", metavar="TYPE", help="The type of check. By default, from the file's name.")
@json_option
def show(file: Path, query: str | None, kind: str | None, as_json: bool) -> None:
    """Print what a check sees of a file.

    QUERY is what the check would ask: SQL, JMESPath or XPath. For a table it is a sheet or a range such as
    Orders!A1:C9, for a picture X,Y, and with --type facts a path. Long lists are cut short, except with
    --json.
    """
    from wgym_desktop.checkers.comparing import abridged
    from wgym_desktop.checkers.formats import kind_of
    from wgym_desktop.checkers.showing import KINDS, seen
    from wgym_desktop.model.results import Conclusive
    from wgym_desktop.model.snapshot import Snapshot
    from wgym_desktop.sandbox.home import scratch

    if kind and kind not in KINDS:
        raise InputError(f"--type: {unknown('type', kind, KINDS)}")
    with scratch() as folder:  # As checks do, since its app may have it open.
        for part in (file, Path(f"{file}-journal"), Path(f"{file}-wal")):
            if part.is_file():
                shutil.copyfile(part, folder / part.name)
        try:
            kind = kind or kind_of(Snapshot(folder), file.name)
            value = seen(Snapshot(folder), file.name, kind, query)
        except Conclusive as conclusion:
            raise InputError(conclusion.result.detail) from None
    if as_json:
        # JSON has no NaN.
        plain = json.loads(json.dumps(value, default=str), parse_constant=str)
        print_json({"type": kind, "value": plain})
    else:
        say(f'type = "{kind}"', colour="cyan", err=True)
        say(value if kind == "text" else _laid_out(abridged(value, _LISTED)))


def _laid_out(value: Any, indent: str = "") -> str:
    """JSON, with whatever fits on one line kept there."""
    flat = json.dumps(value, ensure_ascii=False, default=str)
    if len(indent + flat) <= _WIDTH or not isinstance(value, dict | list):
        return flat
    inner = indent + "  "
    if isinstance(value, list):
        lines, (left, right) = [_laid_out(each, inner) for each in value], ("[", "]")
    else:
        lines = [f"{_laid_out(key)}: {_laid_out(each, inner)}" for key, each in value.items()]
        left, right = "{", "}"
    return f"{left}\n{inner}" + f",\n{inner}".join(lines) + f"\n{indent}{right}"


@click.command("schema")
@click.argument("kind", type=click.Choice(["task", "app"]))
@json_option
def print_schema(kind: Literal["task", "app"], as_json: bool) -> None:
    """Print the JSON Schema of task.toml or app.toml, for your editor."""
    from wgym_desktop.catalog.schemas import schema

    click.echo(json.dumps(schema(kind), indent=None if as_json else 2))
