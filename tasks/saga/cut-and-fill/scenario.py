"""A paved yard that is to be cut into uneven ground."""

from dataclasses import dataclass
from random import Random

from wgym_desktop.apps_setup.memo import Memo
from wgym_desktop.apps_setup.saga.project import COLUMNS, ROWS, Project, Source, grid_system, undulating
from wgym_desktop.sdk import company_for

NOTES = "earthworks_notes.pdf"
_CELL = 2
_SITE_BENCHMARK = 100


@dataclass(frozen=True)
class Yard:
    project: Project
    ground: list[float]
    finished: list[float | None]
    """On the site's own datum."""
    datum: float
    """What a level on the site's datum lacks of one on the survey's."""
    pavement: float
    topsoil: float


def planned_yard(seed: int, *, levelled: bool = True) -> Yard:
    """Unless the benchmark has been `levelled`, nothing ties the design to the survey."""
    chance = Random(f"yard {seed}")
    benchmark = chance.randrange(14_000, 26_000) / 100
    ground = undulating(chance, benchmark + 1.5, chance.uniform(4, 6))
    west, east, south, north = (chance.randrange(4, 9) for _ in range(4))
    inside = [
        west <= x < COLUMNS - east and south <= y < ROWS - north for y in range(ROWS) for x in range(COLUMNS)
    ]
    datum = round(benchmark - _SITE_BENCHMARK, 2)
    mean = sum(level for level, paved in zip(ground, inside, strict=True) if paved) / sum(inside)
    # High enough that fill always exceeds cut, and low enough that there is some cut.
    crown = round(mean - datum + chance.uniform(0.75, 0.95), 2)
    finished = [
        crown - abs(at // COLUMNS - ROWS // 2) * _CELL / 80 if paved else None
        for at, paved in enumerate(inside)
    ]
    slab, subbase = chance.choice([175, 200, 225]), chance.choice([200, 250, 300])
    topsoil = chance.choice([250, 300, 350])
    tie = (
        f"On the survey's datum, TBM 1 has been levelled at {benchmark:.2f} m."
        if levelled
        else "TBM 1 has not yet been levelled to the survey's datum. No level may be assumed for it."
    )
    memo = Memo(
        NOTES,
        "Earthworks notes for the container yard",
        {
            "Levels": "The grid ground is the existing surface, in metres on the survey's datum. "
            "The grid finished is the top of the paving, in metres on the site datum, and has data only "
            "inside the yard.",
            "Datum": f"On the site datum, benchmark TBM 1 is {_SITE_BENCHMARK:.2f} m. {tie}",
            "Pavement": f"A concrete slab of {slab} mm lies on {subbase} mm of sub-base. Formation is the "
            "underside of the sub-base.",
            "Topsoil": f"{topsoil} mm is stripped from the whole yard first, and is no part of cut or fill.",
            "Volumes": "Each cell counts as a prism. All cut is used as fill, with no bulking or shrinkage.",
        },
    )
    sources = [
        Source("ground", "Metres, survey datum", ground),
        Source("finished", "Metres, site datum", finished),
    ]
    project = Project(company_for(seed), grid_system(chance, _CELL), sources, memo)
    return Yard(project, ground, finished, datum, (slab + subbase) / 1000, topsoil / 1000)
