"""Listing, naming and deleting runs, and freeing what wgym has stored."""

import sys
from pathlib import Path

import click

from wgym_desktop.cli.options import RUN, run_argument
from wgym_desktop.cli.output import json_option, print_json, print_table, say, warn


@click.command()
@click.argument("folders", metavar="[DIR]...", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option("--task", metavar="TASK", help="Only runs of this task.")
@click.option("--label", metavar="TEXT", help="Only runs with this label.")
@json_option
def runs(folders: tuple[Path, ...], task: str | None, label: str | None, as_json: bool) -> None:
    """List runs, newest first: those in wgym's own folder, or those in each DIR. Forks follow their run."""
    from wgym_desktop.runs.library import as_tree, listed_runs

    found, problems = listed_runs(folders, task=task, label=label)
    for problem in problems:
        warn(f"Not read: {problem}")
    if as_json:
        print_json([each.model_dump(mode="json") for each in found])
    elif found:
        rows = [
            [
                f"{each.started.astimezone():%Y-%m-%d %H:%M}",
                ("  " * (depth - 1) + "└" if depth else each.task)
                + (f" from step {each.origin.step}" if each.origin else ""),
                *(each.seed, each.agent, each.label, each.steps),
                each.outcome or "unfinished",
                each.run,
                " ".join(each.note.split())[:80],
            ]
            for depth, each in as_tree(found)
        ]
        print_table(["Started", "Task", "Seed", "Agent", "Label", "Steps", "Outcome", "Run", ""], rows)
    else:
        say("No run matches." if task or label else "There are no runs. Try `wgym demo`.")


@click.command()
@run_argument
@click.option("--label", metavar="TEXT", help="A new name, in place of the one that it was played with.")
@click.option("--note", metavar="TEXT", help="In place of any earlier one.")
@json_option
def annotate(folder: Path, label: str | None, note: str | None, as_json: bool) -> None:
    """Name RUN, or write a note on it. Its record is not changed, and `wgym clean` then keeps it."""
    from wgym_desktop.runs import annotations

    annotation = annotations.annotate(folder, label=label, note=note)
    if as_json:
        print_json(annotation.model_dump())
    else:
        say(f"Label: {annotation.label or '-'}\nNote: {annotation.note or '-'}")


@click.command()
@click.argument("folders", metavar="RUN...", type=RUN, nargs=-1, required=True)
@json_option
def delete(folders: tuple[Path, ...], as_json: bool) -> None:
    """Delete each RUN. Its forks stay, and are whole without it. At a terminal, it asks first."""
    from wgym_desktop.diagnosis.words import counted
    from wgym_desktop.runs import annotations

    chosen = list({folder.resolve(): folder for folder in folders}.values())
    for folder in chosen:
        annotations.check_deletable(folder)
    if sys.stdin.isatty() and not as_json:
        click.confirm(f"Delete {counted(len(chosen), 'run')}?", abort=True)
    deleted = [str(folder.resolve()) for folder in chosen]
    for folder in chosen:
        annotations.delete(folder)
    print_json({"deleted": deleted}) if as_json else say(f"Deleted {counted(len(chosen), 'run')}.")


@click.command()
@click.option(
    "--older-than", type=click.FloatRange(min=0), default=0, metavar="DAYS", help="Keep whatever is newer."
)
@click.option("--dry-run", is_flag=True, help="Only show what would be freed.")
@json_option
def clean(older_than: float, dry_run: bool, as_json: bool) -> None:
    """Free what runs, recordings and caches take in wgym's own folder. At a terminal, it asks first.

    It keeps installed apps, whatever is in use, and any run that you have moved, renamed or added a file to.
    """
    from wgym_desktop.export.formats import size_in_words
    from wgym_desktop.sandbox.cleaning import disk_usage
    from wgym_desktop.sandbox.home import home

    usage = disk_usage(older_than)
    if not as_json:
        rows = [
            [each.kind, each.count, size_in_words(each.size), len(each.old), size_in_words(each.freeable)]
            for each in usage
        ]
        print_table([str(home()), "Count", "Size", "To delete", "To free"], rows)
        if not dry_run and sys.stdin.isatty() and any(each.old for each in usage):
            dry_run = not click.confirm("Delete them?")
    freed = {each.kind: each.freeable if dry_run else each.free() for each in usage}
    if as_json:
        kinds = [
            {"kind": each.kind, "count": each.count, "bytes": each.size, "freed": freed[each.kind]}
            for each in usage
        ]
        print_json({"dry_run": dry_run, "freed": sum(freed.values()), "kinds": kinds})
    else:
        say("Nothing was deleted." if dry_run else f"Freed {size_in_words(sum(freed.values()))}.")
