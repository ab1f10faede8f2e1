"""PyMOL's reader and workflows, with the real app: on a figure that its window saved, and on other work."""

import gzip
import io
import pickle
import shutil
import zipfile

import pytest

from tests.support import REPOSITORY
from wgym_desktop.catalog.tasks import load_task
from wgym_desktop.checkers.formats import read_document
from wgym_desktop.sdk import Conclusive, Snapshot, changes, read_facts
from wgym_desktop.sdk.claims import result_of
from wgym_desktop.sdk.headless import run_headless

SAVED, SESSION = REPOSITORY / "tests/saved/pymol", "input/session.pse"
FIGURE, DOCKING, RESISTANCE = "binding-site-figure", "docking-prep", "resistance-model"

MAKE = """
import glob, os, zipfile
from pymol import cmd

def mutate(number, residue):
    cmd.wizard("mutagenesis")
    cmd.get_wizard().set_mode(residue)
    cmd.get_wizard().do_select(f"/mutant//A/{number}/")
    cmd.get_wizard().apply()
    cmd.set_wizard()

cmd.extend("mutate", mutate)
with zipfile.ZipFile("all.zip", "w") as archive:
    for name, (start, commands) in CASES.items():
        cmd.reinitialize()
        cmd.load(start + ".pse")
        for command in commands.split(";"):
            cmd.do(command.strip(), echo=0)
        cmd.save("session.pse")
        archive.write("session.pse", name + "/input/session.pse")
        for file in glob.glob("*.pdb") + glob.glob("*.sdf") + glob.glob("*.png"):
            archive.write(file, name + "/output/" + file)
            os.remove(file)
"""
DOCK = """create whole, xtal; disable whole; create ligand, xtal and organic and chain A;
    remove xtal and not (chain A and (polymer or resi 302)); h_add xtal or ligand;
    remove xtal and hydro and neighbor elem C; {}; save receptor.pdb, xtal; save ligand.sdf, ligand; {}"""
MODEL = """create mutant, wild_type; super isolate_1, wild_type; cealign wild_type, isolate_2;
    align isolate_3, wild_type, object=fit; select pocket, byres (wild_type and polymer) within 4 of organic;
    show sticks, pocket; mutate 45, PHE; mutate 46, GLY; mutate 49, SER;
    show sticks, mutant and resi 45+46+49; util.cbao mutant and resi 45+46+49; disable; enable mutant;
    {}; save mutant.pdb, mutant; {}"""
DAMAGE = {"nothing-else": "wrong"}

CASES = {
    "saved again": (FIGURE, "", {}),
    "inhibitor copied": (FIGURE, "create lig, organic, zoom=0", {}),
    "copy of another colour beneath": (FIGURE, "create lig, organic, zoom=0; color green, lig", {}),
    "inhibitor extracted": (FIGURE, "extract lig, organic, zoom=0", {}),
    "pocket drawn from a copy": (FIGURE, "create site, pocket, zoom=0; hide sticks, complex and polymer", {}),
    "restyled": (
        FIGURE,
        "set cartoon_color, grey50; set cartoon_transparency, 0.6; h_add; group all_of, complex",
        {},
    ),
    "short labels": (FIGURE, "label pocket and name CA, oneletter + resi", {}),
    "every atom labelled": (FIGURE, "label pocket, resn + resi", {"close-up": "wrong"}),
    "inhibitor labelled": (FIGURE, "label organic and name C1, resn", DAMAGE),
    "white labels": (FIGURE, "set label_color, white", {"close-up": "missing"}),
    "pale labels": (FIGURE, "set label_color, gray90", {"close-up": "missing"}),
    "dashes hidden": (FIGURE, "hide dashes", {"hydrogen-bond": "missing"}),
    "second distance": (FIGURE, "distance d, name C1, name C7, zoom=0", {"hydrogen-bond": "wrong"}),
    "an angle": (FIGURE, "angle a, name O1, name C1, name C2, zoom=0", DAMAGE),
    "clipped": (FIGURE, "clip near, -12", {"close-up": "missing"}),
    "too close": (FIGURE, "zoom organic", {"close-up": "missing"}),
    "covered": (FIGURE, "show surface", DAMAGE),
    "sticks painted over": (FIGURE, "set_bond stick_color, red, organic", {"colours": "wrong"}),
    "inhibitor transparent": (
        FIGURE,
        "set_bond stick_transparency, 1, organic",
        {"colours": "wrong"} | DAMAGE,
    ),
    "copy moved": (FIGURE, "create lig, organic, zoom=0; translate [0, 0, 2], lig", DAMAGE),
    "atom removed": (FIGURE, "remove resi 90 and name OD1", DAMAGE),
    "docked by commands": (DOCKING, DOCK.format("", "hide everything; disable xtal"), {}),
    "receptor exported early": (
        DOCKING,
        DOCK.format("remove solvent and hydro", "h_add solvent"),
        {"receptor-file": "wrong"},
    ),
    "bond order changed": (
        DOCKING,
        DOCK.format("valence 1, ligand and name C7, ligand and name O2", ""),
        {"ligand": "wrong"},
    ),
    "receptor moved": (DOCKING, DOCK.format("translate [1, 0, 0], xtal", ""), DAMAGE),
    "modelled by commands": (RESISTANCE, MODEL.format("", ""), {}),
    "rotamer changed after the export": (
        RESISTANCE,
        MODEL.format("", "translate [0.1, 0, 0], mutant and resi 49 and name OG"),
        {"mutant-file": "wrong"},
    ),
    "only renamed": (
        RESISTANCE,
        MODEL.format(
            "mutate 49, ALA; alter mutant and resi 49, resn='SER'; util.cbao mutant and resi 49", ""
        ),
        {"mutant": "wrong", "display": "missing"},
    ),
    "isolate bent": (
        RESISTANCE,
        MODEL.format("translate [0.5, 0, 0], isolate_2 and resi 60", ""),
        {"superposition": "wrong"},
    ),
    "wild type changed": (RESISTANCE, MODEL.format("alter wild_type and resi 60, b=50", ""), DAMAGE),
    "under a nearly opaque surface": (
        RESISTANCE,
        MODEL.format("", "show surface, mutant; set transparency, 0.2"),
        {"display": "wrong"},
    ),
    "clipped away": (RESISTANCE, MODEL.format("", "clip slab, 2; clip move, 40"), {"display": "missing"}),
    "cartoon hidden": (RESISTANCE, MODEL.format("hide cartoon, mutant", ""), {"display": "missing"}),
}
PICTURES = {
    "other shades": ("color tv_orange, pocket and elem C; set label_size, 20", "pass"),
    "copy beneath": ("create lig, organic, zoom=0; color green, lig", "pass"),
    "spares out of sight": (
        "create old, pocket, zoom=0; group g, old; disable g; distance no, name O1, name C7, 1, zoom=0",
        "pass",
    ),
    "turned": ("turn y, 10", "wrong"),
    "no labels": ("hide labels", "wrong"),
    "all labelled": ("label name CA, resn + resi", "wrong"),
    "no distance": ("disable measure01", "wrong"),
    "a covered label brought forward": ("set label_position, (0, 0, 12), resi 78", "wrong"),
    "a label out of the picture": ("set label_position, (0, 30, 2), resi 78", "wrong"),
    "length hidden": ("hide labels, measure01", "wrong"),
    "length covered": ("set label_position, (1.5, -3, -6), measure01", "wrong"),
    "recoloured": ("util.cbam organic", "wrong"),
    "renumbered": ("label pocket and name CA, resn + '-' + str(resv + 1)", "wrong"),
    "one digit of one label": ("label resi 45 and name CA, 'SER-47'", "wrong"),
    "the number first": ("label pocket and name CA, resi + '-' + resn", "wrong"),
    "with the chain": ("label pocket and name CA, resn + '-' + resi + '/' + chain", "wrong"),
    "in a colour of its own": ("set_color ink, [0, 0, 0.1]; set label_color, ink", "pass"),
}
"""What is done to the session after its picture was drawn, with labels five pixels high."""
TRACE = "set label_position, (1.2, 0, 6); {}; png site.png, 1050, 760, ray=1; {}"
LARGE = "set label_size, -0.6; set label_font_id, 9; set label_color, blue"
TRACED = {
    "traced": (TRACE.format("", ""), "pass"),
    "traced large": (TRACE.format(LARGE, ""), "pass"),
    "traced with another name": (
        TRACE.format("label resi 79 and name CA, 'ASN-79'", "label resi 79 and name CA, 'ASP-79'"),
        "wrong",
    ),
    "traced large with only names": (
        TRACE.format(f"{LARGE}; label pocket and name CA, resn", "label pocket and name CA, resn + resi"),
        "wrong",
    ),
}


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    """A folder for each case, and for each workflow's start."""
    folder = tmp_path_factory.mktemp("pymol")
    for name in (FIGURE, DOCKING, RESISTANCE):
        (folder / name / "input").mkdir(parents=True)
        load_task(f"pymol/{name}").workflow.write_inputs(folder / name / "input")
    cases = {name: case[:2] for name, case in CASES.items()}
    cases |= {name: (FIGURE, commands) for name, (commands, _) in (PICTURES | TRACED).items()}
    files = {f"{name}.pse": folder / name / SESSION for name in (DOCKING, RESISTANCE)}
    files |= {f"{FIGURE}.pse": gzip.decompress((SAVED / "figure.pse.gz").read_bytes())}
    files |= {"make.py": f"CASES = {cases!r}\n{MAKE}".encode()}
    for name, (task, _) in cases.items():
        shutil.copytree(folder / task, folder / name)
    zipfile.ZipFile(
        io.BytesIO(run_headless("pymol", ["pymol", "-cqk", "make.py"], files, "all.zip"))
    ).extractall(folder)
    (folder / "figure.pse").write_bytes(files[f"{FIGURE}.pse"])
    return folder


@pytest.mark.parametrize("name", CASES)
def test_a_session_gets_its_verdict(made, name):
    task, _, expected = CASES[name]
    workflow, now, start = load_task(f"pymol/{task}").workflow, Snapshot(made / name), Snapshot(made / task)
    checks = [
        each for each in (*workflow.stages, *workflow.guards) if each.name not in ("picture", "distance")
    ]
    results = {each.name: result_of(each.check, now, start) for each in checks}
    failed = {key: each for key, each in results.items() if each.status != "pass"}
    assert {key: each.status for key, each in failed.items()} == expected, [
        each.detail for each in failed.values()
    ]


@pytest.mark.parametrize("name", PICTURES | TRACED)
def test_a_picture_must_show_the_saved_session(made, name):
    if name in PICTURES:
        (made / name / "output").mkdir()
        shutil.copy(SAVED / "site.png", made / name / "output")
    workflow = load_task(f"pymol/{FIGURE}").workflow
    result = workflow.stages[workflow.index("picture")].check(Snapshot(made / name), Snapshot(made / FIGURE))
    assert result.status == (PICTURES | TRACED)[name][1], result.detail


def test_saving_with_no_edit_changes_no_fact(made):
    before, after = (read_facts(Snapshot(made), file) for file in ("figure.pse", f"saved again/{SESSION}"))
    assert [each.path for each in changes(before, after) if each.path[0] != "Settings"] == []
    assert before["On show"]["Distances"] == {"O1 of Q2W A201 to OD1 of ASP A79": 3.1}


def test_the_document_of_a_declared_check(made):
    document = read_document(Snapshot(made), "figure.pse", "pymol")
    assert document["shown"] == ["complex", "measure01"]
    assert document["selections"]["pocket"][0] == ["complex", 42, "N"]
    assert (document["molecules"]["complex"]["heavy_atoms"], len(document["distances"])) == (410, 1)


def test_the_reader_runs_nothing_that_a_session_names(made, tmp_path):
    class Exit:
        def __reduce__(self):
            return exec, ("raise SystemExit",)

    session = (made / "figure.pse").read_bytes()
    # The call is pickled, and its result dropped, ahead of the session.
    (tmp_path / "a.pse").write_bytes(pickle.dumps(Exit(), 1).removesuffix(pickle.STOP) + pickle.POP + session)
    assert "complex" in read_facts(Snapshot(tmp_path), "a.pse")["Objects"]


def test_a_damaged_session_is_wrong(made, tmp_path):
    (tmp_path / "a.pse").write_bytes((made / "figure.pse").read_bytes()[:5000])
    with pytest.raises(Conclusive) as settled:
        read_facts(Snapshot(tmp_path), "a.pse")
    assert settled.value.result.status == "wrong"
