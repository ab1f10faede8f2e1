"""The stages and guards that SAGA's workflows share."""

from collections.abc import Sequence

from wgym_desktop.apps_setup.reporting import reported_number
from wgym_desktop.apps_setup.saga import gestures
from wgym_desktop.apps_setup.saga.project import SUFFIX, Project
from wgym_desktop.checkers.saga_grid import Grid, grids_unchanged
from wgym_desktop.model.oracle import Oracle
from wgym_desktop.model.task import Check, Guard, Stage

DELIVERY = (
    "The folder output is /home/user/Desktop/output. Save each grid there in SAGA's compressed format, on "
    "the grid system of the inputs, which is in metres. Leave the input grids as they are."
)


def output(name: str) -> str:
    return f"output/{name}{SUFFIX}"


def calculated(
    name: str,
    wording: str,
    check: Check,
    *,
    formula: str,
    slip: str,
    makes: int,
    first: bool = False,
    look_up: Oracle = (),
    needs: Sequence[str] = (),
) -> Stage:
    """A grid from the calculator, saved under the stage's name. `first` says that it has not yet been run."""
    right, slipped = (
        [*look_up, *gestures.calculate(each, makes=makes, again=not first), *gestures.save_as(makes, name)]
        for each in (formula, slip)
    )
    return Stage(name, wording, check, oracle=right, slip=slipped, needs=needs)


def reported_area(wording: str, mask: Grid, *, needs: Sequence[str]) -> Stage:
    """In hectares, of the cells that are 1."""
    cells = mask.cells.count(1)
    hectares = cells * mask.system.cell**2 / 10_000
    return reported_number(
        "area",
        wording,
        hectares,
        unit="hectares",
        decimals=2,
        within=round(hectares / 100, 3),
        mistaken=cells,
        find_out=gestures.describe("Multiply the mean by the number of cells, and by a cell's area."),
        needs=needs,
    )


def guards(project: Project) -> list[Guard]:
    files = [f"input/{source.name}{SUFFIX}" for source in project.sources]
    return [Guard("sources", "Leave the input grids as they are", grids_unchanged(files))]
