"""PyMOL's generated structures, and the files that it exports. proof_pymol_reader.py has its sessions."""

import importlib
from random import Random

import numpy as np
import pytest
from PIL import Image, ImageDraw

from tests.support import REPOSITORY
from wgym_desktop.apps_setup.pymol.protein import bound_enzyme, gap
from wgym_desktop.apps_setup.pymol.residues import bonds
from wgym_desktop.catalog.tasks import defining_folder
from wgym_desktop.checkers.formats import read_document
from wgym_desktop.checkers.molecule.atoms import Atom
from wgym_desktop.common.folder_imports import run_module
from wgym_desktop.sdk import Conclusive, Snapshot, changes, read_facts

docking, resistance = (
    importlib.import_module(f"wgym_desktop.tasks.pymol.{name}.scenario")
    for name in ("docking-prep", "resistance-model")
)
lettering = importlib.import_module("wgym_desktop.tasks.pymol.binding-site-figure.lettering")
SAVED = Snapshot(REPOSITORY / "tests/saved/pymol")


@pytest.mark.parametrize("seed", range(1, 5))
def test_a_seed_leaves_no_doubt_about_the_pocket_the_bond_or_the_water(seed):
    random = Random(seed)
    bound = bound_enzyme(random)
    assert bound.lining(3.98) == bound.lining(4.02) != bound.lining(5)
    first, second, *_ = sorted(gap([a], [bound.hydroxyl]) for a in bound.protein if a.element in "NO")
    assert 2.6 < first < 3.2 and second > 4
    assert first == gap([bound.partner], [bound.hydroxyl])
    waters = [atom for atom in docking.solvent(random, bound, 4) if atom.residue == "HOH"]
    first, second, *_ = sorted(gap([water], bound.ligand) for water in waters)
    assert first < 3 and second > 5
    variant = resistance.variant(random, bound, in_pocket=3, elsewhere=2)
    changed = {atom.number for atom in variant if atom.residue != bound.sequence[atom.number]}
    assert [len(changed & set(bound.lining(radius))) for radius in (4, 7, 99)] == [3, 3, 5]


def test_pymol_will_find_the_bonds_of_one_unbroken_chain():
    bound = bound_enzyme(Random(0))
    rings = sum(name in ("PHE", "TYR") for name in bound.sequence.values())
    assert len(bonds({a.label: a.position for a in bound.protein})) == len(bound.protein) - 1 + rings


@pytest.mark.parametrize(
    ("edit", "is_right"), [("shifted", True), ("mirrored", False), ("never bonded", False)]
)
def test_a_substituted_side_chain_is_bonded_and_no_mirror_image(edit, is_right):
    goals = importlib.import_module("wgym_desktop.tasks.pymol.resistance-model.goals")
    places = {
        "N": (-0.5, 1.4, 0),
        "CA": (0, 0, 0),
        "C": (1.5, 0, 0),
        "O": (2.2, 1, 0),
        "CB": (-0.5, -0.8, -1.2),
    }
    new = [Atom("A", "ALA", 1, name, name[0], at) for name, at in places.items()]
    counts = {"N": 2, "CA": 3, "C": 3, "O": 1, "CB": 1}
    if edit == "never bonded":
        counts |= {"CA": 2, "CB": 0}
    else:
        places["CB"] = {"shifted": (-0.9, -0.4, -1.2), "mirrored": (-0.5, -0.8, 1.2)}[edit]
    atoms = {name: {"at": at, "bonds": counts[name]} for name, at in places.items()}
    assert goals.substituted("GLY", new).test({"name": "ALA", "Atoms": atoms}) == is_right


def test_a_pdb_file_is_residues_whose_atoms_carry_their_hydrogens():
    residues = read_facts(SAVED, "receptor.pdb")["Residues"]
    assert {key: each["name"] for key, each in residues.items()} == {
        "A36": "SER",
        "A37": "GLN",
        "A302": "HOH",
    }
    water = {"element": "O", "at": [4.132, -0.999, 1.134], "hetero": True, "occupancy": 1, "B-factor": 20}
    assert residues["A302"]["Atoms"] == {"O": water | {"hydrogens": 2}}
    document = read_document(SAVED, "receptor.pdb", "molecule")
    assert (document["residues"], document["heavy_atoms"]) == (["SER A36", "GLN A37", "HOH A302"], 16)


@pytest.mark.parametrize(
    ("old", "new", "changed"),
    [
        ("  1  4  4", "  1  4  2", {"double bonds"}),
        ("  5 10  2", "  5 10  1", {"double bonds"}),
        ("  2 10  1", "  2  3  1", {"bonds"}),
        ("   -4.3709", "   -9.3709", {"hydrogens", "H"}),
        ("2.6060 N   0  0", "2.6060 N   0  3", {"charge"}),
        ("M  END", "M  END\n> <source>\nxtal\n", {"Notes"}),
        ("PyMOL3.1", "Another ", set()),
    ],
)
def test_an_edit_to_an_sd_file_is_a_change_to_its_facts(tmp_path, old, new, changed):
    text = SAVED.file("ligand.sdf").read_text()
    assert old in text
    (tmp_path / "a.sdf").write_text(text.replace(old, new))
    found = changes(read_facts(SAVED, "ligand.sdf"), read_facts(Snapshot(tmp_path), "a.sdf"))
    assert {each.path[-1] for each in found} == changed


@pytest.mark.parametrize(("source", "name"), [("ligand.sdf", "a.pdb"), ("receptor.pdb", "a.sdf")])
def test_a_file_in_the_other_format_is_wrong(tmp_path, source, name):
    (tmp_path / name).write_bytes(SAVED.file(source).read_bytes())
    with pytest.raises(Conclusive) as settled:
        read_facts(Snapshot(tmp_path), name)
    assert settled.value.result.status == "wrong"


def test_each_label_must_be_in_sight_and_in_the_picture():
    picture = run_module(defining_folder("pymol/binding-site-figure") / "task.py").picture
    paper = np.zeros((3, 100, 100), np.int16)
    paper[2] = 255
    names = ("the distance", "one", "another")
    letters = [(name, (np.full(20, 20 + 20 * at), np.arange(10, 30))) for at, name in enumerate(names)]
    dashed = paper.copy()
    dashed[1, 80:90, 80:90] = 255

    def showing(*shown):
        image = dashed.copy()
        for name in shown:
            image[2][dict(letters)[name]] = 0
        return image

    def unseen(letters, *shown):
        return list(picture.out_of_sight(letters, showing(*shown), dashed, paper))

    stale = picture.differences(showing(*names[:2]), showing(*names), dashed, paper, letters)
    assert list(stale) == ["nothing for another"]
    assert unseen(letters, *names[:2]) == []
    assert unseen(letters, *names[1:]) == ["the distance or its dashes hidden"]
    assert unseen([*letters, letters[2]], *names[:2]) == ["most labels covered"]
    assert unseen([*letters, ("a third", ([], []))], *names) == ["a third out of the picture"]


@pytest.mark.parametrize("shrunk", [2, 4])
@pytest.mark.parametrize("shown", ["ALA-42", "ALA-47", "VAL-42", "ALA"])
def test_a_label_is_read_at_any_size(shown, shrunk):
    def ink(text, size=(160, 48), at=(4, 4)):
        image = Image.new("L", size)
        ImageDraw.Draw(image).text(at, text, 255, font_size=32)
        return image

    def shares(text):
        return np.asarray(ink(text), np.float32) / 255

    text, paper = "ALA-42", np.full((60, 160, 3), 255, np.uint8)
    font = {letter: shares(letter) for letter in "ALV-247 "}
    beginnings = [shares(text[: at + 1]) for at in range(len(text))]
    clear, black = np.ones(paper.shape[:2], bool), np.zeros(3, int)
    label = lettering.Label("a label", text, font, beginnings, (50, 24, 110, 36), clear, black, False)
    drawn = ink(shown, (160 * shrunk, 60 * shrunk), (80 * shrunk - 55, 30 * shrunk - 21)).reduce(shrunk)
    assert bool(lettering.misread(paper - np.asarray(drawn)[..., None], paper, [label])) == (shown != text)


def test_black_dashes_must_be_in_the_picture():
    differences = run_module(defining_folder("pymol/binding-site-figure") / "task.py").picture.differences
    paper = np.zeros((3, 100, 100), np.int16)
    paper[2] = 255
    traced, drawn = paper.copy(), paper.copy()
    traced[2, 20:80:2, 50:56] = drawn[2, 22:82:2, 54:56] = 0
    assert list(differences(drawn, traced, traced, paper)) == []
    assert list(differences(paper, traced, traced, paper)) == ["no dashes at [50, 20]"]


def test_a_smaller_coloured_label_and_a_smoothed_edge_are_no_change_of_colour():
    differences = run_module(defining_folder("pymol/binding-site-figure") / "task.py").picture.differences
    paper = np.zeros((3, 100, 100), np.int16)
    paper[2] = 255
    traced, drawn = paper.copy(), paper.copy()
    traced[1, 20:26, 10:90] = drawn[1, 21:24, 10:30] = 255
    drawn[0, 70], drawn[1, 70] = 100, 255
    assert list(differences(drawn, traced, paper, paper)) == []
    assert next(differences(paper, traced, paper, paper)) == "missing colour at [10, 20]"
    drawn[0, 70:73], drawn[1, 70:73] = 100, 255
    assert next(differences(drawn, traced, paper, paper)) == "extra colour at [0, 70]"
