"""Exporting runs."""

from pathlib import Path

import click

from wgym_desktop.cli.options import RUN, above_zero
from wgym_desktop.cli.output import json_option, print_json, say
from wgym_desktop.export import formats


@click.command()
@click.argument("folder", metavar="RUN", type=RUN)
@click.option(
    "--format", "name", type=click.Choice(list(formats.FORMATS)), help="Default: by the suffix of --out."
)
@click.option("--out", type=click.Path(path_type=Path), required=True, metavar="PATH", help="What to write.")
@click.option("--speed", type=float, callback=above_zero, metavar="FACTOR", help="A film's pace. Default 1.")
@click.option("--width", type=int, callback=above_zero, metavar="PIXELS", help="A film's width.")
@json_option
def export(
    folder: Path, name: str | None, out: Path, speed: float | None, width: int | None, as_json: bool
) -> None:
    """Write RUN as a page that plays offline, a film, or a script of its actions."""
    from wgym_desktop.cli.progress import ProgressPrinter
    from wgym_desktop.runs.run import Run

    name = name or formats.format_of(out)
    if name is None:
        suffixes = ", ".join(each.suffix for each in formats.FORMATS.values())
        raise click.UsageError(f"Give --format, or end --out in one of {suffixes}.")
    if (speed or width) and not formats.FORMATS[name].is_film:
        raise click.UsageError(f"--speed and --width are for films, not for {name}.")
    run = Run.open(folder)
    with ProgressPrinter() as printer:
        formats.export(formats.Job(run, printer, speed or 1, width), name, out)
    if as_json:
        print_json({"out": str(out.resolve()), "format": name, "bytes": out.stat().st_size})
    else:
        say(formats.written(out))
