"""Exporting runs."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from wgym_desktop.cli.options import RUN, above_zero, no_trace_option
from wgym_desktop.cli.output import json_option, print_json, say
from wgym_desktop.export import formats
from wgym_desktop.model.errors import InputError

if TYPE_CHECKING:
    from wgym_desktop.model.events import Progress


@click.command()
@click.argument("folders", metavar="RUN...", type=RUN, nargs=-1, required=True)
@click.option(
    "--format", "name", type=click.Choice(list(formats.FORMATS)), help="Default: by the suffix of --out."
)
@click.option("--out", type=click.Path(path_type=Path), required=True, metavar="PATH", help="What to write.")
@click.option("--speed", type=float, callback=above_zero, metavar="FACTOR", help="A film's pace. Default 1.")
@click.option("--width", type=int, callback=above_zero, metavar="PIXELS", help="A film's width.")
@no_trace_option
@json_option
def export(
    folders: tuple[Path, ...],
    name: str | None,
    out: Path,
    speed: float | None,
    width: int | None,
    no_trace: bool,
    as_json: bool,
) -> None:
    """Write RUN as a page that plays offline, a film, a script, or in another tool's format.

    A format that writes a folder takes any number of runs, and folders of runs.
    """
    from wgym_desktop.cli.progress import ProgressPrinter
    from wgym_desktop.runs.run import Run

    name = name or formats.format_of(out)
    if name is None:
        suffixes = ", ".join(each.suffix for each in formats.FORMATS.values() if each.suffix)
        raise click.UsageError(f"Give --format, or end --out in one of {suffixes}.")
    if (speed or width) and not formats.FORMATS[name].is_film:
        raise click.UsageError(f"--speed and --width are for films, not for {name}.")
    is_folder = formats.chosen(name, out).is_folder
    if len(folders) > 1 and not is_folder:
        raise click.UsageError(f"{out} holds one run. Name one, or export a folder with --format atif.")
    unscored: dict[Path, str] = {}
    count = 1
    with ProgressPrinter() as printer:
        if is_folder:
            count = formats.export_together(_jobs(folders, unscored, printer), name, out)
        else:
            formats.export(
                formats.Job(Run.open(folders[0]), printer, speed or 1, width, not no_trace), name, out
            )
    for folder, why in unscored.items():
        say(f"Left out, as it has no score ({why}): {folder}", err=True)
    if as_json:
        print_json({"out": str(out.resolve()), "format": name, "bytes": formats.size_of(out), "runs": count})
    else:
        say(formats.written(out) + f" It holds {count} runs." * (count > 1))


def _jobs(
    named: Sequence[Path], unscored: dict[Path, str], report: "Callable[[Progress], None]"
) -> Iterator[formats.Job]:
    """One run is open at a time. One that was not named, and has no score, is put in `unscored`."""
    from wgym_desktop.model.events import Progress
    from wgym_desktop.runs.library import runs_in
    from wgym_desktop.runs.run import Run

    folders = [folder for each in named for folder in list(runs_in(each)) or [each]]
    for number, folder in enumerate(folders):
        report(Progress("Exporting", number / len(folders), str(folder)))
        run = Run.open(folder)
        if folder in named or not run.left_out:
            yield formats.Job(run, report if len(folders) == 1 else lambda _: None)
        else:
            unscored[folder] = run.left_out
    if len(unscored) == len(folders):
        raise InputError("none of these runs has a score. To export one as it is, name its own folder.")
