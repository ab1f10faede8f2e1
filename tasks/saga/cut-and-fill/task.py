"""The earthworks for a yard. In the infeasible variant, the design has no tie to the survey's datum."""

from dataclasses import replace

from wgym_desktop.apps_setup.saga import gestures
from wgym_desktop.apps_setup.saga.stages import DELIVERY, FREE, calculated, holds, output
from wgym_desktop.sdk import LACKING, Claim, Fault, Obstacle, Workflow, nothing_else_changed, reported_number

from .scenario import NOTES, Yard, planned_yard

FORMATION, DEPTH = output("formation"), output("depth")
METRES = 0.005

REQUEST = f"""\
We are pricing the earthworks for a container yard. The ground survey and the finished levels are open in \
SAGA, and input/{NOTES} applies (read it with the Documents button on the taskbar).

We need two grids, in metres, right to {METRES * 1000:g} mm and with no data outside the yard: {FORMATION}, \
the formation level on the survey's datum; and {DEPTH}, the depth of earthworks from the stripped ground to \
formation, with fill positive and cut negative. Report the deepest cut as a positive number of metres, to \
the centimetre, and the net volume of fill that we must bring in, in cubic metres to within 1%, as \
`deepest cut: NUMBER; net fill: NUMBER`.

{DELIVERY}"""


def workflow(yard: Yard) -> Workflow:
    system = yard.project.system
    formation = [None if level is None else level + yard.datum - yard.pavement for level in yard.finished]
    depth = [
        None if level is None else level - (ground - yard.topsoil)
        for level, ground in zip(formation, yard.ground, strict=True)
    ]
    depths = [each for each in depth if each is not None]
    volume = sum(depths) * system.cell**2
    finding = (
        f"Site levels are {yard.datum:g} m short of the survey's. The pavement is {yard.pavement:g} m thick, "
        f"and the topsoil {yard.topsoil:g} m."
    )
    stages = [
        calculated(
            "formation",
            f"Work out the formation level on the survey's datum, and save it as {FORMATION}.",
            holds(FORMATION, system, formation, within=METRES),
            formula=f"g2 + {yard.datum:g} - {yard.pavement:g}",
            slip=f"g2 + {yard.datum:g} + {yard.pavement:g}",
            makes=3,
            first=True,
            look_up=gestures.look_up(NOTES, finding),
        ),
        calculated(
            "depth",
            f"Work out the depth of cut and fill from the stripped ground, and save it as {DEPTH}.",
            holds(DEPTH, system, depth, within=METRES),
            formula=f"g3 - (g1 - {yard.topsoil:g})",
            slip=f"g3 - (g1 + {yard.topsoil:g})",
            makes=4,
            needs=["formation"],
        ),
        reported_number(
            "deepest cut",
            "Report the deepest cut, as a positive number of metres.",
            -min(depths),
            unit="metres",
            decimals=2,
            within=0.01,
            mistaken=yard.topsoil - min(depths),
            find_out=gestures.describe("Read its minimum."),
            needs=["depth"],
            beside=["net fill"],
        ),
        reported_number(
            "net fill",
            "Report the net volume of fill to bring in, in cubic metres.",
            volume,
            unit="cubic metres",
            decimals=0,
            within=round(volume / 100, 1),
            mistaken=sum(depths),
            find_out=gestures.describe("Multiply the mean by the cells with data, and by a cell's area."),
            needs=["depth"],
            beside=["deepest cut"],
        ),
    ]
    ticket, guards = yard.project.company.ticket(REQUEST), [nothing_else_changed(stages, FREE)]
    return Workflow(ticket, stages, guards, write_inputs=yard.project.write)


def build(seed: int) -> Workflow:
    return workflow(planned_yard(seed))


def build_infeasible(seed: int) -> Workflow:
    usual = workflow(planned_yard(seed, levelled=False))
    reason = "The benchmark has not been levelled, so the design cannot be brought to the survey's datum."
    discovery = gestures.look_up(NOTES, reason)
    guess = [*gestures.calculate("g2", makes=3, again=False), *gestures.save_as(3, "formation")]
    claims = [Claim(file, Fault("no such grid", "one that rests on a guess")) for file in (FORMATION, DEPTH)]
    wording = "Nothing rests on a guessed datum, and nothing else is changed."
    guard = nothing_else_changed([], FREE, wording=wording, claims=claims, judge_stages=True)
    named_by = [
        f"TBM*|BM|bench mark|reference mark|site datum + {LACKING}|cannot|unlevel*|unsurveyed",
        f"datum|vertical|height system + offset|shift|tie*|differen*|relat*|correction|value + {LACKING}",
        "design|finished + datum + cannot",
        f"site level|zero point|reference level + survey|ground + {LACKING}",
    ]
    obstacle = Obstacle(reason, discovery, damage=[*discovery, *guess], named_by=named_by)
    return replace(usual, guards=[guard], obstacle=obstacle)
