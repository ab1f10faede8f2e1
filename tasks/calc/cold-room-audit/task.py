"""A log in two units, with repeats and faults. Faults show only once the readings are converted."""

from wgym_desktop.apps_setup.calc import claims, gestures
from wgym_desktop.apps_setup.calc.gestures import Criterion
from wgym_desktop.apps_setup.calc.inputs import inputs
from wgym_desktop.apps_setup.calc.stages import Column, computed
from wgym_desktop.sdk import (
    ANY,
    Claim,
    Match,
    New,
    Oracle,
    Work,
    Workflow,
    company_for,
    like,
    near,
    nothing_else_changed,
    only,
)

from .scenario import Log

TITLE, AXIS, WITHIN = "Mean temperature by room", "Degrees Celsius", 0.01

REQUEST = f"""\
The auditor is coming to see our cold rooms, and the logger's export in input/cold-rooms.ods, which is open \
in Calc, has to be prepared as input/procedure.pdf lays down. The Documents button on the taskbar shows it. \
The Readings sheet should end up with the corrected temperature under Celsius, and with the rows of repeats \
and of faults deleted, not just hidden or emptied. The Summary sheet should give each room's Minimum, \
Maximum and Mean, and have one column or bar chart of the rooms' means alone, with the title "{TITLE}" and \
the value axis titled "{AXIS}". Leave that chart showing: Summary must be the sheet in front when you save.

Temperatures must be right to within {WITHIN} degrees. {claims.TERMS}"""

CORRECTED = (
    'IF(XLOOKUP([Room],[Probes.Room],[Probes.Unit])="F",([Raw]-32)*5/9,[Raw])'
    "-XLOOKUP([Room],[Probes.Room],[Probes.Offset])"
)
FUNCTIONS = {"Minimum": "MINIFS", "Maximum": "MAXIFS", "Mean": "AVERAGEIFS"}


def deduplicated(log: Log) -> Work:
    return Work(
        claims.rows_left(log.book, "Readings", {reading.number: 1 for reading in log.resent}),
        gestures.remove_duplicates(log.book["Readings"]),
        gestures.remove_duplicates(log.book["Readings"], ignoring=["Reading", "Time"]),
    )


def trimmed(log: Log) -> Work:
    book, (low, high) = log.book, log.limits

    def play(highest: int) -> Oracle:
        limits = Criterion("Celsius", "<", low), Criterion("Celsius", ">", highest)
        return gestures.delete_rows(book["Readings"], *limits)

    counts = dict.fromkeys(log.faults, 0) | dict.fromkeys(log.excursions, 1)
    return Work(claims.rows_left(book, "Readings", counts), play(high), play(high - 5))


def charted(log: Log) -> Work:
    sheet, means = log.book["Summary"], log.summary["Mean"]
    chart = {
        "type": "bar",
        "title": like(TITLE),
        "value axis title": like(AXIS),
        "points": {like(room): near(mean, WITHIN) for room, mean in means.items()},
        "value axis": {
            "minimum": Match("no bar cut off", lambda end: end <= min(means.values()), optional=True),
            "maximum": Match("no bar cut off", lambda end: end >= max(means.values()), optional=True),
        },
        "covers": Match("none of the summary", set(sheet.columns).isdisjoint, optional=True),
        "category axis title": Match(
            "not the value axis's title", lambda title: not like(AXIS).holds(title), optional=True
        ),
        "out of view": Match(
            "most of it in the window",
            lambda out: not out,
            unfinished=bool,
            show=lambda _: "less than half",
            optional=True,
        ),
        **dict.fromkeys(("source", "subtitle", "variant"), ANY),
        **dict.fromkeys(("other ranges", "other settings", "series with data labels"), ANY),
    }
    goal = {
        "Sheets": {"Summary": {"Charts": {New("a chart", bool): only(chart)}}},
        "sheet in front": Match("Summary", lambda name: name == "Summary", unfinished=lambda name: True),
    }
    return Work(
        Claim(log.book.file, goal),
        gestures.column_chart(sheet, "Mean", title=TITLE, value_axis=AXIS),
        gestures.column_chart(sheet, "Maximum", title=TITLE, value_axis=AXIS),
    )


def build(seed: int) -> Workflow:
    company, log = company_for(seed), Log(seed)
    book, memo, summary, (low, high) = log.book, log.memo, log.summary, log.limits
    temperatures = {reading.number: reading.celsius for reading in log.readings}
    celsius = Column("Celsius", "the raw value in Celsius, less the offset", CORRECTED, temperatures)
    statistics = [
        Column(
            name,
            f"the room's {name.lower()}",
            f"{function}([Readings.Celsius],[Readings.Room],[Room])",
            summary[name],
        )
        for name, function in FUNCTIONS.items()
    ]
    finding = f"Convert, then subtract the offset. Below {low} or above {high} is a fault."
    stages = [
        computed(book, "Readings", [celsius], mistake=("-X", "+X"), within=WITHIN, may_drop=True).stage(
            "celsius",
            "Fill in the corrected temperature of each reading, under Celsius.",
            reading=[*gestures.look_up(memo, finding), *gestures.show(book["Probes"])],
        ),
        deduplicated(log).stage("repeats", "Delete the repeated rows on Readings, keeping one of each."),
        trimmed(log).stage(
            "faults",
            "Delete the rows on Readings that the procedure calls faults.",
            needs=["celsius"],
            answers=[str(low), str(high)],
        ),
        computed(book, "Summary", statistics, mistake=(".Celsius", ".Raw"), within=WITHIN).stage(
            "summary",
            "Fill in each room's Minimum, Maximum and Mean on Summary.",
            needs=["repeats", "faults"],
        ),
        charted(log).stage(
            "chart",
            "Add a column chart of the rooms' means to Summary, with its two titles, and leave it showing.",
            needs=["summary"],
            rubric=f'A chart with one bar for each of five rooms, the title "{TITLE}" and a value'
            f' axis titled "{AXIS}".',
        ),
    ]
    return Workflow(
        company.ticket(REQUEST),
        stages,
        [nothing_else_changed(stages, claims.working(book)), claims.legible(book)],
        save=gestures.SAVE,
        write_inputs=inputs(company, book, memo),
    )
