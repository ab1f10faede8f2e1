"""The PyMOL tasks' checks, on what the reader would give for sessions that are described here."""

import json
import pickle
import runpy
import sys
from dataclasses import astuple, replace
from pathlib import Path
from random import Random
from unittest.mock import MagicMock

import pytest
from PIL import Image

from wgym_desktop.apps_setup.pymol import crystals
from wgym_desktop.apps_setup.pymol.protein import LIGAND_NUMBER, bound_enzyme, gap, moved, substituted
from wgym_desktop.apps_setup.pymol.residues import bonds, letter
from wgym_desktop.apps_setup.pymol.session import pdb_text
from wgym_desktop.catalog.tasks import load_task
from wgym_desktop.checkers import molecules, pymol_figure, pymol_session
from wgym_desktop.model.results import Conclusive
from wgym_desktop.model.snapshot import Snapshot
from wgym_desktop.model.task import EFFORT

BOUND = bound_enzyme(Random(0))
ATOMS = [*BOUND.protein, *BOUND.ligand]
LINING = BOUND.lining()
OUTSIDE = min(BOUND.sequence)
GREEN, GREY, TEAL, ORANGE = (0.2, 1, 0.2), (0.5, 0.5, 0.5), (0, 0.75, 0.75), (1, 0.5, 0)
BY_ELEMENT = {"N": (0.2, 0.2, 1), "O": (1, 0.3, 0.3)}


def rows(look=lambda atom: {}):
    plain = {"colour": GREEN, "cartoon": GREEN, "sticks": False, "label": ""}
    return [{"atom": astuple(atom), **plain, **look(atom)} for atom in ATOMS]


def hydrogens(atoms):
    return [replace(h, name="H", element="H") for h in moved(atoms, (0, 0, 0), (0, 0, 0.3))]


def residue(atoms, number):
    return [atom for atom in atoms if atom.number == number]


@pytest.fixture
def status(tmp_path, monkeypatch):
    def judge(check, look=lambda atom: {}, **changes):
        dump = {"molecules": {"complex": rows(look)}, "shown": ["complex"], "selections": {}, "distances": []}
        dump |= {"background": (0, 0, 0), "centre": (0, 0, 0), "height": 40} | changes
        monkeypatch.setattr(pymol_session, "read_with", lambda *_: json.loads(json.dumps(dump)))
        try:
            return check(Snapshot(tmp_path), Snapshot(tmp_path)).status
        except Conclusive as settled:
            return settled.result.status

    return judge


@pytest.mark.parametrize("seed", range(1, 5))
def test_a_seed_leaves_no_doubt_about_the_pocket_the_bond_or_the_water(seed):
    random = Random(seed)
    bound = bound_enzyme(random)
    assert bound.lining(3.98) == bound.lining(4.02) != bound.lining(5)
    first, second, *_ = sorted(gap([a], [bound.hydroxyl]) for a in bound.protein if a.element in "NO")
    assert 2.6 < first < 3.2 and second > 4
    assert first == gap([bound.partner], [bound.hydroxyl])
    waters = [atom for atom in crystals.solvent(random, bound, 4) if atom.residue == "HOH"]
    first, second, *_ = sorted(gap([water], bound.ligand) for water in waters)
    assert first < 3 and second > 5
    variant = crystals.variant(random, bound, in_pocket=3, elsewhere=2)
    changed = {atom.number for atom in variant if atom.residue != bound.sequence[atom.number]}
    assert [len(changed & set(bound.lining(radius))) for radius in (4, 7, 99)] == [3, 3, 5]


def test_pymol_will_find_the_bonds_of_one_unbroken_chain():
    rings = sum(name in ("PHE", "TYR") for name in BOUND.sequence.values())
    assert len(bonds({a.label: a.position for a in BOUND.protein})) == len(BOUND.protein) - 1 + rings


@pytest.mark.parametrize("name", ["docking-prep", "binding-site-figure", "resistance-model"])
def test_a_task_has_its_difficulty_and_its_guards_notice_an_emptied_session(name, status):
    task = load_task(f"pymol/{name}")
    assert task.oracle_steps in EFFORT[task.difficulty]
    assert status(task.workflow.guards[0].check, molecules={}) == "wrong"


def test_stripping_is_missing_while_leftovers_remain_and_wrong_once_anything_is_lost():
    judge = molecules.holding(BOUND.protein, leftovers=ATOMS)
    assert judge("it", [*reversed(BOUND.protein), *hydrogens(ATOMS[:3])]).status == "pass"
    assert judge("it", ATOMS).status == "missing"
    assert judge("it", BOUND.protein[1:]).status == "wrong"
    assert judge("it", [*BOUND.protein, *BOUND.protein]).status == "wrong"
    assert judge("it", moved(BOUND.protein, (0, 0, 0), (0.1, 0, 0))).status == "wrong"


def test_polar_hydrogens_are_on_every_donor_and_on_no_carbon():
    polar = hydrogens(atom for atom in BOUND.protein if atom.element in "NO")
    assert molecules.polar_hydrogens("it", [*BOUND.protein, *polar]).status == "pass"
    assert molecules.polar_hydrogens("it", [*BOUND.protein, *polar[1:]]).status == "missing"
    assert molecules.polar_hydrogens("it", [*BOUND.protein, *polar, *hydrogens(ATOMS[1:2])]).status == "wrong"


def test_an_export_must_be_in_its_format_and_finished(tmp_path, status):
    def sd_text(atoms):
        lines = ["".join(f"{value:10.4f}" for value in a.position) + f" {a.element:3}" for a in atoms]
        return "\n".join(
            ["ligand", "", "", f"{len(atoms):3}  0  0  0  0999 V2000", *lines, "M  END", "$$$$\n"]
        )

    pdb = molecules.exported("a.pdb", molecules.holding(BOUND.protein, leftovers=ATOMS))
    sdf = molecules.exported("a.sdf", molecules.posed_as(BOUND.ligand), molecules.all_hydrogens(7))
    full = [*hydrogens(BOUND.ligand[:7]), *BOUND.ligand]
    assert status(pdb) == "missing"
    for check, name, text, expected in [
        (pdb, "a.pdb", pdb_text(BOUND.protein), "pass"),
        (pdb, "a.pdb", pdb_text(ATOMS), "wrong"),
        (pdb, "a.pdb", "data_xtal\nATOM 1 N N . SER\n", "wrong"),
        (sdf, "a.sdf", sd_text(full), "pass"),
        (sdf, "a.sdf", sd_text(full) * 2, "wrong"),
        (sdf, "a.sdf", sd_text(BOUND.ligand), "wrong"),
        (sdf, "a.sdf", sd_text(moved(full, (0, 0, 0), (1, 0, 0))), "wrong"),
        (sdf, "a.sdf", pdb_text(full), "wrong"),
    ]:
        (tmp_path / name).write_text(text)
        assert status(check) == expected, text[:200]


def test_the_pocket_is_whole_residues_of_one_object(status):
    atoms = [atom for atom in ATOMS if atom.number in LINING]
    check, right = (
        pymol_session.selected("p", "complex", atoms),
        [("complex", a.number, a.name) for a in atoms],
    )
    assert status(check, selections={"p": right}) == "pass"
    assert status(check, selections={"sele": right}) == "missing"
    assert status(check, selections={"p": right[1:]}) == "missing"
    assert status(check, selections={"p": [*right, ("isolate", LINING[0], "CA")]}) == "wrong"
    assert status(check, selections={"p": [*right, ("complex", LIGAND_NUMBER, "O1")]}) == "wrong"


def test_side_chains_are_enough_for_sticks_and_others_may_have_none(status):
    check = pymol_figure.in_sticks("complex", LINING, only_among=BOUND.sequence)
    assert status(check, lambda a: {"sticks": a.number in LINING and a.name not in ("N", "C", "O")}) == "pass"
    assert status(check, lambda a: {"sticks": a.number in LINING[1:]}) == "missing"
    assert status(check, lambda a: {"sticks": a.number in (*LINING, OUTSIDE)}) == "wrong"


def test_any_shade_will_do_but_colours_go_by_element(status):
    def painted(carbon, others=BY_ELEMENT, cartoon=GREY):
        return lambda atom: {"cartoon": cartoon, "colour": others.get(atom.element, carbon)}

    check = pymol_figure.coloured("complex", {LIGAND_NUMBER: "cyan"}, cartoon="grey")
    assert status(check, painted(TEAL)) == "pass"
    assert status(check, painted(GREY, {})) == "missing"
    assert status(check, painted(TEAL, {})) == "wrong"
    assert status(check, painted(ORANGE)) == "wrong"
    assert status(check, painted(TEAL, cartoon=None)) == "wrong"


def test_labels_take_either_spelling_and_only_in_the_pocket(status):
    def labels(text, numbers=LINING):
        return lambda atom: {"label": text(atom) if atom.name == "CA" and atom.number in numbers else ""}

    spellings = {number: (BOUND.sequence[number], letter(BOUND.sequence[number])) for number in LINING}
    check = pymol_figure.labelled("complex", spellings)
    assert status(check, labels(lambda a: f"{a.residue}-{a.number}")) == "pass"
    assert status(check, labels(lambda a: f"{letter(a.residue)}{a.number}")) == "pass"
    assert status(check, labels(lambda a: f"{a.residue}-{a.number}", LINING[1:])) == "missing"
    assert status(check, labels(lambda a: f"{a.residue}-{a.number}", BOUND.sequence)) == "wrong"
    assert status(check, labels(lambda a: a.residue)) == "wrong"


def test_a_distance_runs_either_way_and_stands_alone(status):
    check = pymol_figure.measured(BOUND.hydroxyl, BOUND.partner)
    ends = (BOUND.partner.position, BOUND.hydroxyl.position)
    assert status(check, distances=[ends]) == status(check, distances=[ends[::-1]]) == "pass"
    assert status(check) == "missing"
    assert status(check, distances=[ends, (ends[0], BOUND.ligand[1].position)]) == "wrong"


def test_a_close_up_is_near_and_centred(status):
    check = pymol_figure.zoomed_on((0, 0, 2), height=35, off_centre=8)
    assert [status(check, height=20), status(check), status(check, height=20, centre=(9, 0, 2))] == [
        "pass",
        "missing",
        "missing",
    ]


@pytest.mark.parametrize(
    ("size", "ground", "patch", "expected"),
    [
        ((400, 300), "white", "teal", "pass"),
        ((400, 300), (0, 0, 0, 0), "cyan", "pass"),
        ((400, 301), "white", "cyan", "wrong"),
        ((400, 300), "black", "cyan", "wrong"),
        ((400, 300), "white", "green", "wrong"),
    ],
)
def test_a_picture_has_its_size_and_its_colours(size, ground, patch, expected, tmp_path, status):
    image = Image.new("RGBA", size, ground)
    image.paste(patch, (100, 100, 140, 140))
    image.save(tmp_path / "a.png")
    assert status(pymol_figure.picture("a.png", (400, 300), ["cyan"])) == expected


def test_a_superposed_structure_lies_on_the_reference_and_keeps_its_shape():
    bent = crystals.flexed(Random(0), BOUND.protein)
    start = moved(bent, (40, 10, 0), (44, 0, 0))
    judge, rigid = pymol_session.superposed(start, ATOMS), pymol_session.same_shape(start)
    off = moved(bent, (0, 0, 0), (2, 0, 0))
    assert [judge("it", atoms).status for atoms in (bent, start, off)] == ["pass", "missing", "wrong"]
    assert [rigid("it", atoms).status for atoms in (bent, BOUND.protein, bent[1:])] == [
        "pass",
        "wrong",
        "wrong",
    ]


def test_a_mutant_has_its_substitutions_in_any_shape_and_no_others():
    number = BOUND.partner.number
    right = [*substituted(BOUND.protein, number, "SER"), *BOUND.ligand]
    judge = pymol_session.mutated(ATOMS, {number: residue(right, number)})
    tip = residue(right, number)[-1]
    rest = [atom for atom in right if atom != tip]
    assert judge("it", [*rest, *moved([tip], (0, 0, 0), (1, 1, 0))]).status == "pass"
    assert judge("it", ATOMS).status == "missing"
    for damaged in (rest, right[:-10], substituted(ATOMS, number, "ALA"), substituted(right, OUTSIDE, "GLY")):
        assert judge("it", damaged).status == "wrong"


def test_a_draft_is_missing_and_gives_the_value_that_it_will_have(monkeypatch):
    def found(check, name, held):
        dump = {"shown": [], "distances": [], "background": (0, 0, 0), "centre": (0, 0, 0), "height": 40}
        start = dump | {"molecules": {"complex": rows()}, "selections": {}}
        now = start | {held: start[held] | {name: rows() if held == "molecules" else members}}
        monkeypatch.setattr(pymol_session, "read_with", lambda *given: given[3])
        result = check(now, start)
        return result.status, result.found

    members = [("complex", atom.number, atom.name) for atom in ATOMS]
    for check, name, draft, held in [
        (pymol_session.selected("pocket", "complex", BOUND.ligand), "pocket", "sele", "selections"),
        (pymol_session.in_new_object("it", molecules.holding(BOUND.ligand)), "it", "obj01", "molecules"),
    ]:
        status, value = found(check, name, held)
        assert (status, found(check, draft, held)) == ("wrong", ("missing", value))


def test_the_reader_runs_nothing_that_a_session_names(tmp_path, monkeypatch):
    class Folder:
        def __reduce__(self):
            return Path.mkdir, (tmp_path / "made",)

    cmd = MagicMock()
    cmd.set_session.side_effect = ValueError
    (tmp_path / "a.pse").write_bytes(pickle.dumps({"names": [Folder()], "wizard": pickle.dumps(Folder())}))
    monkeypatch.setitem(sys.modules, "pymol", MagicMock(cmd=cmd))
    monkeypatch.chdir(tmp_path)
    result = runpy.run_path(str(Path(pymol_session.__file__).with_name("pymol_dump.py")))["read"]("a.pse")
    assert not (tmp_path / "made").exists()
    assert list(cmd.set_session.call_args.args[0]) == ["names"]
    assert "unreadable" in result
