"""A report as a page that asks the network for nothing, as JSON, or as CSV."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from json import dumps
from pathlib import Path
from urllib.parse import quote

import jinja2

from wgym_desktop.common.secrets import redacted
from wgym_desktop.evaluation import tables
from wgym_desktop.evaluation.report import Report
from wgym_desktop.evaluation.results import MANIFEST_FILE, RunRecord
from wgym_desktop.evaluation.statistics import Estimate
from wgym_desktop.export.page import colour_variables, content_policy, page_of
from wgym_desktop.model.errors import InputError
from wgym_desktop.model.events import Progress
from wgym_desktop.runs.privacy import path_hider
from wgym_desktop.runs.run import HEADER_FILE, Run
from wgym_desktop.sandbox.ownership import writing_file, writing_folder

_ASSETS = Path(__file__).parent / "assets"


def as_html(report: Report, pages: Mapping[int, str] | None = None) -> str:
    """`pages` are the addresses of runs' own pages, by their places in the report."""
    style = colour_variables() + (_ASSETS / "report.css").read_text("utf-8")
    script = (_ASSETS / "report.js").read_text("utf-8")
    environment = jinja2.Environment(
        autoescape=True, trim_blocks=True, lstrip_blocks=True, undefined=jinja2.StrictUndefined
    )
    environment.filters["private"] = _hider_for(report)
    return environment.from_string((_ASSETS / "report.html").read_text("utf-8")).render(
        report=report,
        tables=tables,
        pages=pages or {},
        style=style,
        script=script,
        policy=content_policy(script, style, "img-src data:"),
    )


def _hider_for(report: Report) -> Callable[[str], str]:
    """Agents whose names differ only in the folders that it hides are numbered."""
    names = list(dict.fromkeys(each.agent for each in report.runs))
    hide = path_hider([], [*names, *report.notes])
    alike = {name: [each for each in names if hide(each) == hide(name)] for name in names}
    numbered = {name: f"{name} ({own.index(name) + 1})" if own[1:] else name for name, own in alike.items()}
    pattern = "|".join(map(re.escape, sorted(names, key=len, reverse=True))) or "(?!)"
    return lambda text: hide(re.sub(pattern, lambda found: numbered[found[0]], text))


def save_with_pages(report: Report, path: Path, progress: Callable[[Progress], None]) -> None:
    """Each failed run gets a page of its own, in a new folder beside the report's."""
    folder = path.with_name(f"{path.stem}-runs")
    failed = [number for number, each in enumerate(report.runs) if each.outcome and not each.passed]
    with writing_folder(folder) as partial:
        for done, number in enumerate(failed):
            progress(Progress("Writing the runs' pages", done / len(failed)))
            page = page_of([Run.open(Path(report.runs[number].run))], lambda _: None)
            (partial / f"{number}.html").write_bytes(page)
        save(as_html(report, {number: quote(f"{folder.name}/{number}.html") for number in failed}), path)


def as_json(report: Report) -> str:
    return dumps(report.model_dump()) + "\n"


def as_csv(report: Report) -> str:
    """One figure to a row."""
    rows = []
    for *subject, value, runs in _figures(report):
        numbers = [value.value, value.low, value.high] if isinstance(value, Estimate) else [value, None, None]
        rows += [[*subject, *numbers, runs]] * (value is not None)
    return _csv(["agent", "by", "group", "measure", "value", "low", "high", "runs"], rows)


def runs_as_csv(report: Report) -> str:
    columns = [name for name in RunRecord.model_fields if name != "stages"]
    return _csv(columns, ([getattr(result, name) for name in columns] for result in report.runs))


def _figures(report: Report) -> Iterator[tuple[str, str, str, str, Estimate | float | None, int]]:
    for score in report.scores:
        measures: dict[str, Estimate | float | None] = {
            "average_pass": score.average_pass,
            f"pass@{report.k}": score.pass_at_k,
            **{f"outcome:{name}": count for name, count in score.outcomes.items()},
            **{f"label:{name}": count for name, count in score.labels.items()},
            **score.model_dump(include={"tasks", "steps", "steps_over_oracle", "seconds", "cost"}),
        }
        for measure, value in measures.items():
            yield score.agent, score.by, score.group, measure, value, len(score.runs)
    for each in report.differences:
        yield each.agent, "baseline", each.baseline, "change", each.change, len(each.runs)
    for funnel in report.funnels:
        for stage, alive in funnel.survivors.items():
            yield funnel.agent, "task", funnel.task, f"survived:{stage}", len(alive), len(funnel.runs)
    for agent in report.agents:
        whys = [each.left_out for each in report.runs if each.agent == agent and each.left_out]
        for why in dict.fromkeys(whys):
            yield agent, "all", "", f"left_out:{why}", whys.count(why), len(whys)


def _csv(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows([columns, *(map(_field, row) for row in rows)])
    return text.getvalue()


def _field(value: object) -> object:
    if isinstance(value, tuple):
        value = "; ".join(value)
    if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")):
        return f"'{value}"  # Or a spreadsheet would run it as a formula.
    return round(value, 6) if isinstance(value, float) else value


FORMATS: dict[str, Callable[[Report], str]] = {"html": as_html, "json": as_json, "csv": as_csv}


def encoded(text: str) -> bytes:
    return redacted(text).encode(errors="replace")


def save(text: str, path: Path) -> None:
    if path.resolve().name in (HEADER_FILE, MANIFEST_FILE):  # The next report would misread the folder.
        raise InputError(f"{path.name} is a name that wgym keeps for itself. Name another file.")
    with writing_file(path) as partial:
        partial.write_bytes(encoded(text))
