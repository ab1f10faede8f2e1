"""Things that an analyst does in Calc, as oracle steps. Each starts and ends in the main window.

Menus are clicked by position, on a 1440x900 screen: finding a name among a sheet's cells takes seconds.
"""

from collections.abc import Sequence
from typing import NamedTuple

from wgym_desktop.apps_setup.calc.workbook import Sheet
from wgym_desktop.apps_setup.documents import Viewer
from wgym_desktop.apps_setup.pair import Pairable
from wgym_desktop.sdk import Click, ClickOn, Drag, Expect, Find, OracleStep, Say, press, write

Steps = list[OracleStep]

_MAIN = Expect("* LibreOffice Calc")
_MENUS = {
    "File > Save a Copy": ((19, 31), (70, 409)),
    "Insert > Chart": ((154, 31), (180, 82)),
    "Insert > Pivot Table": ((154, 31), (190, 131)),
    "Format > Conditional > Condition > Less than": ((211, 31), (250, 385), (540, 385), (710, 410)),
    "Sheet > Insert Sheet at End": ((325, 31), (390, 283)),
    "Sheet > Rename Sheet": ((325, 31), (390, 510)),
    "Data > Sort": ((375, 31), (400, 57)),
    "Data > Duplicates": ((375, 31), (420, 207)),
    "Data > More Filters > Standard Filter": ((375, 31), (420, 182), (710, 182)),
    "Data > More Filters > Reset Filter": ((375, 31), (420, 182), (710, 233)),
}
_GRID_LEFT, _GRID_TOP, _COLUMN_WIDTH, _ROW_HEIGHT = 44, 182, 116, 17
_EMPTY_CELL = Click(x=150, y=700)
_TICK_BOX, _EXPANDER_ARROW, _BESIDE_LABEL = (-139, 0), (-310, 0), (200, 0)
"""From the middle of a list's row, of an expander and of a label."""
_PIVOT_FIELDS_X, _PIVOT_FIELDS_TOP, _PIVOT_FIELD_HEIGHT = 920, 305, 23
_PIVOT_ROWS, _PIVOT_DATA = (500, 480), (727, 480)

SAVE: Steps = [Say("Save the workbook."), press("ctrl+s"), _MAIN]

look_up = Viewer(_MAIN).look_up
IN_PAIR = Pairable("Calc", _MAIN)


class Criterion(NamedTuple):
    heading: str
    condition: str
    value: float

    def __str__(self) -> str:
        return f"{self.heading} {self.condition} {self.value}"

    @property
    def typed(self) -> str:
        """The heading's first word picks it. A space would open the list."""
        return f"{self.heading.split()[0]}\t{self.condition}\t{self.value}"


def select(cells: str) -> Steps:
    """Through the Name Box."""
    return [press("ctrl+shift+f5"), write(f"{cells}\n")]


def show(sheet: Sheet) -> Steps:
    return [Say(f"Look at the sheet {sheet.name}."), *select(sheet.cell(sheet.key))]


def enter(cell: str, *texts: str) -> Steps:
    """Rightwards from the cell."""
    return [*select(cell), write("\t".join(texts) + "\n")]


def fill(cells: str, formula: str) -> Steps:
    return [*select(cells), write(formula), press("alt+enter")]


def paste(sheet: Sheet, heading: str) -> Steps:
    return [Say(f"Paste below the heading {heading}."), *select(sheet.cell(heading, 2)), press("ctrl+v")]


def read_sum(sheet: Sheet, heading: str, total: str) -> Steps:
    return [
        Say(f"Select the values of {heading}. The status bar gives their sum, {total}."),
        *select(sheet.cells(heading)),
    ]


def sort(sheet: Sheet, heading: str, *, descending: bool) -> Steps:
    return [
        Say(f"Go to the heading {heading} on {sheet.name}, so that the sort takes that column as its key."),
        *select(sheet.cell(heading)),
        *_menu("Data > Sort", opens="Sort"),
        *[ClickOn(Find("Descending", "radio button"))] * descending,
        *_confirm(),
    ]


def remove_duplicates(sheet: Sheet, *, ignoring: Sequence[str] = (), only: Sequence[str] = ()) -> Steps:
    """`only` is for a list that has been sorted, after which the dialog names its columns by heading."""
    boxes = [*map(sheet.letter, ignoring), *only]
    return [
        Say(f"Go to the list on {sheet.name}, and remove the rows that repeat an earlier one."),
        *select(sheet.cell(sheet.key)),
        *_menu("Data > Duplicates", opens="Handle Duplicate Records"),
        *[ClickOn(Find("All", "check box"))] * bool(only),
        *(ClickOn(Find(name, "table cell"), offset=_TICK_BOX) for name in boxes),
        *_confirm(),
    ]


def delete_rows(sheet: Sheet, either: Criterion, other: Criterion) -> Steps:
    return [
        *_filter(sheet, either),
        Say(f"In the second line, choose OR and {other}."),
        ClickOn(Find("Operator 2", "combo box")),
        write("OR\n"),
        write(f"\t{other.typed}"),
        *_confirm(),
        Say("Select the rows that still show, and delete them whole."),
        *select(sheet.cells(sheet.key)),
        press("ctrl+minus"),
        Expect("Delete Cells"),
        *_confirm(),
        Say("Go back to the headings, to show the other rows again."),
        *select(sheet.cell(sheet.key)),
        *_menu("Data > More Filters > Reset Filter"),
    ]


def extract_rows(sheet: Sheet, criterion: Criterion, *, to: str) -> Steps:
    """Ends on the new sheet `to`."""
    return [
        *_menu("Sheet > Insert Sheet at End", opens="Append Sheet"),
        write(f"{to}\n"),
        _MAIN,
        *_filter(sheet, criterion),
        Say(f"Under Options, have the results copied to {to}."),
        ClickOn(Find("Options", "toggle button"), offset=_EXPANDER_ARROW),
        ClickOn(Find("Copy results to:", "check box")),
        write(f"${to}.A1"),
        *_confirm(),
    ]


def pivot(sheet: Sheet, *, rows: str, summed: str, name: str) -> Steps:
    def drag(heading: str, to: tuple[int, int]) -> Drag:
        y = _PIVOT_FIELDS_TOP + _PIVOT_FIELD_HEIGHT * list(sheet.columns).index(heading)
        return Drag(path=((_PIVOT_FIELDS_X, y), to))

    return [
        Say(f"Go to the list on {sheet.name}, to make a pivot table of it."),
        *select(sheet.cell(sheet.key)),
        *_menu("Insert > Pivot Table", opens="Select Source"),
        *_confirm(then=Expect("Pivot Table Layout", Find(summed, "table cell"))),
        Say(f"Drag {rows} into Row Fields, and {summed} into Data Fields."),
        drag(rows, _PIVOT_ROWS),
        drag(summed, _PIVOT_DATA),
        Expect(widget=Find(f"Sum - {summed}")),
        *_confirm(),
        *_menu("Sheet > Rename Sheet", opens="Rename Sheet"),
        write(f"{name}\n"),
        _MAIN,
    ]


def column_chart(sheet: Sheet, heading: str, *, title: str, value_axis: str) -> Steps:
    """Of a short list that shows from its first cell."""
    x = _GRID_LEFT + round(_COLUMN_WIDTH * (list(sheet.columns).index(heading) + 0.5))
    top = _GRID_TOP + _ROW_HEIGHT // 2
    return [
        Say(f"Select the column {sheet.key} on {sheet.name}. Hold Ctrl, and drag down {heading} to add it."),
        *select(sheet.cells(sheet.key, first=1)),
        Drag(path=((x, top), (x, top + _ROW_HEIGHT * len(sheet.rows))), modifiers=("ctrl",)),
        *_menu("Insert > Chart", opens="Chart Type"),
        Say("Keep the type Column. Under Chart Elements, give the title and that of the Y axis."),
        Click(x=300, y=324),
        Expect("Chart Elements"),
        ClickOn(Find("Title", "label"), offset=_BESIDE_LABEL),
        write(f"{title}\t\t\t{value_axis}"),
        ClickOn(Find("Finish", "button")),
        _MAIN,
        Say("Click an empty cell to leave the chart."),
        _EMPTY_CELL,
    ]


def highlight_below(sheet: Sheet, heading: str, limit: str) -> Steps:
    return [
        Say(f"Select the values of {heading} on {sheet.name}."),
        *select(sheet.cells(heading)),
        *_menu("Format > Conditional > Condition > Less than", opens="Highlight cells*"),
        Say("Give the limit as it is for the first row, and the style Bad, which has a red background."),
        write(f"{limit}\tBad"),
        *_confirm(),
    ]


def export_csv(file: str, delimiter: str) -> Steps:
    """The sheet that shows."""
    return [
        *_menu("File > Save a Copy", opens="Save a Copy"),
        press("ctrl+a"),  # GTK may have completed the name, and then only its ending is selected.
        write(f"/home/user/Desktop/{file}\n"),
        Expect("Export Text File"),
        Say("Set the field delimiter. Calc then warns that it saved only this sheet."),
        write(f"\t{delimiter}"),
        *_confirm(then=Expect("")),
        ClickOn(Find("Okay", "button")),
        _MAIN,
    ]


def _filter(sheet: Sheet, criterion: Criterion) -> Steps:
    """Leaves the dialog open."""
    return [
        Say(f"Go to the list on {sheet.name}, to filter it for {criterion}."),
        *select(sheet.cell(sheet.key)),
        *_menu("Data > More Filters > Standard Filter", opens="Standard Filter"),
        write(criterion.typed),
    ]


def _menu(path: str, *, opens: str = _MAIN.window) -> Steps:
    return [Say(f"Choose {path}."), *(Click(x=x, y=y) for x, y in _MENUS[path]), Expect(opens)]


def _confirm(*, then: Expect = _MAIN) -> Steps:
    return [ClickOn(Find("OK", "button")), then]
