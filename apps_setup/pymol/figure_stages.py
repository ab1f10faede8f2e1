"""Stages that make a figure. A `panel` or a `viewer` is as the stage finds it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from wgym_desktop.apps_setup.pymol import gestures
from wgym_desktop.apps_setup.pymol.geometry import centroid
from wgym_desktop.apps_setup.pymol.gestures import SELE, choose
from wgym_desktop.apps_setup.pymol.panel import Panel
from wgym_desktop.apps_setup.pymol.protein import LIGAND_NUMBER, Complex
from wgym_desktop.apps_setup.pymol.residues import letter
from wgym_desktop.apps_setup.pymol.session import Camera
from wgym_desktop.apps_setup.pymol.stages import POCKET
from wgym_desktop.apps_setup.pymol.viewer import Viewer
from wgym_desktop.checkers import pymol_figure as figure
from wgym_desktop.checkers.comparing import all_of
from wgym_desktop.checkers.molecules import Atom
from wgym_desktop.model.oracle import Oracle, Say
from wgym_desktop.model.task import Stage

VIEW_HEIGHT, OFF_CENTRE = 35, 8


@dataclass(frozen=True)
class Style:
    file: str
    pocket: str
    ligand: str
    """Both are colours for carbons."""
    size: tuple[int, int]


def colours(panel: Panel, viewer: Viewer, name: str, bound: Complex, style: Style) -> Stage:
    """It adds SELE to the panel."""

    def play(used: Style) -> Oracle:
        finding = f"The pocket's carbons are to be {style.pocket}, and the inhibitor's {style.ligand}."
        return [
            *gestures.look_up(style.file, finding),
            *choose(panel, name, "C", "grays", "gray80"),
            *choose(panel, POCKET, "C", "by element", used.pocket),
            Say("Click the inhibitor at the end of the sequence."),
            viewer.residue(name, bound.hydroxyl),
            *choose(panel.plus(SELE), SELE, "C", "by element", used.ligand),
            *gestures.DESELECT,
        ]

    carbons = dict.fromkeys(bound.lining(), style.pocket) | {LIGAND_NUMBER: style.ligand}
    return Stage(
        "colours",
        "Colour the protein, the pocket and the inhibitor as the style sheet says.",
        figure.coloured(name, carbons, cartoon="grey"),
        oracle=play(style),
        slip=play(replace(style, ligand=style.pocket)),
        needs=["pocket"],
    )


def hydrogen_bond(viewer: Viewer, camera: Camera, bound: Complex) -> Stage:
    """The camera has not moved yet."""

    def play(other: Atom) -> Oracle:
        return gestures.measure(
            viewer.atom(bound.hydroxyl, camera),
            viewer.atom(other, camera),
            "In the picture, click the red oxygen on the inhibitor's ring, then the side chain's tip by it.",
        )

    return Stage(
        "hydrogen-bond",
        "Show the hydrogen bond from the inhibitor's hydroxyl oxygen to the protein as a measured distance.",
        figure.measured(bound.hydroxyl, bound.partner),
        oracle=play(bound.partner),
        slip=play(bound.ligand[-1]),
        needs=["pocket"],
    )


def close_up(panel: Panel, name: str, bound: Complex) -> Stage:
    def play(background: str) -> Oracle:
        return [
            *choose(panel, POCKET, "L", "residues"),
            *choose(panel, POCKET, "A", "zoom"),
            Say("Change the background."),
            *gestures.menu("Display", "Background", background),
        ]

    residues = {number: bound.sequence[number] for number in bound.lining()}
    middle = centroid([atom.position for atom in bound.ligand])
    return Stage(
        "close-up",
        "Label the pocket's residues, and zoom in on the pocket against a white background.",
        all_of(
            figure.labelled(name, {number: (each, letter(each)) for number, each in residues.items()}),
            figure.on_white,
            figure.zoomed_on(middle, height=VIEW_HEIGHT, off_centre=OFF_CENTRE),
            figure.shown_alone(name),
        ),
        oracle=play("White"),
        slip=play("Light Grey"),
        needs=["pocket"],
        rubric="The 3D view is a close-up of a small molecule among labelled side chains, on white.",
    )


def picture(file: str, style: Style, *, needs: Sequence[str]) -> Stage:
    width, height = style.size
    return Stage(
        "picture",
        f"Save the finished figure as {file}, at the size that the style sheet gives for it.",
        figure.picture(file, style.size, [style.pocket, style.ligand]),
        oracle=gestures.export_picture(file, style.size),
        slip=gestures.export_picture(file, (width, height - 100)),
        needs=needs,
        answers=[str(width), str(height)],
    )


def highlighted(
    panel: Panel, viewer: Viewer, name: str, residues: Sequence[Atom], colour: str, *, needs: Sequence[str]
) -> Stage:
    """`residues` has an atom of each, as the viewer knows it."""

    def play(used: str) -> Oracle:
        return [
            Say(f"Click each changed residue in the sequence of {name}."),
            *(viewer.residue(name, atom) for atom in residues),
            *choose(panel.plus(SELE), SELE, "S", "sticks"),
            *choose(panel.plus(SELE), SELE, "C", "by element", used),
            Say(f"Click all in the object panel to switch everything off, and then {name} to show it alone."),
            panel.toggle("all"),
            panel.toggle(name),
        ]

    numbers = [atom.number for atom in residues]
    return Stage(
        "display",
        f"Show {name} alone, with its substituted residues as sticks with {colour} carbons.",
        all_of(
            figure.coloured(name, dict.fromkeys(numbers, colour)),
            figure.in_sticks(name, numbers),
            figure.shown_alone(name),
        ),
        oracle=play(colour),
        slip=play("cyan"),
        needs=needs,
        rubric=f"The 3D view shows one protein only, and a few of its side chains are {colour} sticks.",
    )
