"""Printing. Text from a task, an app or a model stays text: no markup, and no terminal escapes."""

import contextlib
import json
import re
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from wgym_desktop.common.secrets import redacted

if TYPE_CHECKING:
    from wgym_desktop.diagnosis.words import Line

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON value and nothing else.")


def plain(text: str) -> str:
    return _CONTROLS.sub("\ufffd", redacted(text))


def say(text: str = "", *, colour: str | None = None, err: bool = False) -> None:
    click.secho(plain(text), fg=colour, err=err)


def say_line(line: "Line", indent: str = "") -> None:
    colours = {"good": "green", "bad": "red", "warn": "yellow", "strong": "cyan"}
    say(indent + line.text, colour=colours.get(line.tone or line.role))


def warn(message: str) -> None:
    say(message, colour="yellow", err=True)


def prints_to_stderr() -> contextlib.AbstractContextManager[object]:
    """For while a user's agent or task runs. Standard output is for the result alone."""
    return contextlib.redirect_stdout(sys.stderr)


def print_json(value: object) -> None:
    click.echo(json.dumps(redacted(value)))


def print_table(heading: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    texts = redacted([["-" if cell is None else str(cell) for cell in row] for row in rows])
    cells = [list(heading), *([_CONTROLS.sub("\ufffd", text) for text in row] for row in texts)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for number, row in enumerate(cells):
        click.secho("  ".join(map(str.ljust, row, widths)).rstrip(), bold=number == 0)
