"""A log in two units, with repeats and faults. Faults show only once the readings are converted."""

from wgym_desktop.apps_setup.calc import gestures, stages
from wgym_desktop.apps_setup.calc.cold_rooms import Log
from wgym_desktop.apps_setup.calc.inputs import inputs
from wgym_desktop.apps_setup.calc.stages import Column
from wgym_desktop.model.company import company_for
from wgym_desktop.model.task import Workflow

TITLE, AXIS = "Mean temperature by room", "Degrees Celsius"

REQUEST = f"""\
The auditor is coming to see our cold rooms, and the logger's export in input/cold-rooms.ods, which is open \
in Calc, has to be prepared as input/procedure.pdf lays down. The Documents button on the taskbar shows it. \
The Readings sheet should end up with the corrected temperature under Celsius, and with the rows of repeats \
and of faults deleted, not just hidden. The Summary sheet should give each room's Minimum, Maximum and Mean, \
and have a column or bar chart of the rooms' means alone, with the title "{TITLE}" and the value axis \
titled "{AXIS}". Leave that chart showing.

Temperatures must be right to within 0.01 degrees. Formulas and plain numbers are both fine, and so are \
extra columns or sheets for working. Keep the sheet names, the headings and all other data as they are, add \
no rows, and save the workbook in place, in the same format."""

CORRECTED = (
    'IF(XLOOKUP([Room],[Probes.Room],[Probes.Unit])="F",([Raw]-32)*5/9,[Raw])'
    "-XLOOKUP([Room],[Probes.Room],[Probes.Offset])"
)
FUNCTIONS = {"Minimum": "MINIFS", "Maximum": "MAXIFS", "Mean": "AVERAGEIFS"}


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
    repeated = [reading.number for reading in log.resent]
    chart = stages.charted(
        book, "Summary", "Mean", summary["Mean"], title=TITLE, value_axis=AXIS, slip_plots="Maximum"
    )
    return Workflow(
        company.ticket(REQUEST),
        [
            stages.computed(
                book, "Readings", [celsius], mistake=("-X", "+X"), within=0.01, may_drop=True
            ).stage(
                "celsius",
                "Fill in the corrected temperature of each reading, under Celsius.",
                reading=[*gestures.look_up(memo, finding), *gestures.show(book["Probes"])],
            ),
            stages.deduplicated(book, "Readings", repeated, slip_ignores=["Reading", "Time"]).stage(
                "repeats", "Delete the repeated rows on Readings, keeping one of each."
            ),
            stages.trimmed(
                book, "Readings", "Celsius", log.limits, outside=log.faults, near=log.excursions
            ).stage(
                "faults",
                "Delete the rows on Readings that the procedure calls faults.",
                needs=["celsius"],
                answers=[str(low), str(high)],
            ),
            stages.computed(book, "Summary", statistics, mistake=(".Celsius", ".Raw"), within=0.01).stage(
                "summary",
                "Fill in each room's Minimum, Maximum and Mean on Summary.",
                needs=["repeats", "faults"],
            ),
            chart.stage(
                "chart",
                "Add a column chart of the rooms' means to Summary, with its two titles.",
                needs=["summary"],
                rubric=f'A chart with one bar for each of five rooms, the title "{TITLE}" and a value'
                f' axis titled "{AXIS}".',
            ),
        ],
        [
            stages.kept(book, "Readings", may_drop=log.faults),
            stages.kept(book, "Probes"),
            stages.kept(book, "Summary"),
        ],
        save=gestures.SAVE,
        write_inputs=inputs(company, book, memo),
    )
