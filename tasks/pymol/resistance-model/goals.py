"""A structure that is superposed, a residue that is substituted, and a model that is on show."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain

from wgym_desktop.apps_setup.pymol.residues import bonds
from wgym_desktop.apps_setup.pymol.stages import out_of_view, unlike
from wgym_desktop.checkers.molecule.atoms import Atom
from wgym_desktop.sdk import Facts, Match, faultless

RMSD = 1.0
_FIXED = {"N": 0.5, "CA": 0.5, "C": 0.5, "O": 1, "CB": 1}
"""How far off each may be, in ångströms. No rotamer moves CB, and the mirror image has it elsewhere."""


def superposed(original: Facts, reference: Facts) -> Match:
    """The same atoms, moved as one rigid body. Alpha carbons are paired by residue number."""

    atoms = [(key, name) for key, residue in original.items() for name in residue["Atoms"]]

    def spans(residues: Facts) -> list[float]:
        places = [residues[key]["Atoms"][name]["at"] for key, name in atoms]
        return [math.dist(anchor, place) for anchor in places[:: len(places) // 4] for place in places]

    def faults(found: Facts) -> Iterator[str]:
        yield from unlike(original, found, ignored=["at"])
        if (bent := max(abs(a - b) for a, b in zip(spans(found), spans(original), strict=True))) > 0.05:
            yield f"a change of {bent:.1f} Å in its shape"
        gaps = [math.dist(*(each[key]["Atoms"]["CA"]["at"] for each in (found, reference))) for key in found]
        if (rmsd := math.hypot(*gaps) / math.sqrt(len(gaps))) > RMSD:
            yield f"an RMSD of {rmsd:.1f} Å"

    return faultless(f"its own atoms, at an RMSD of at most {RMSD:g} Å", faults)


def substituted(old: str, new: Sequence[Atom]) -> Match:
    """Its side chain may take any shape that keeps its bonds, and the session must have them."""
    shape = {atom.name: atom.position for atom in new}
    links = Counter(chain(*bonds(shape)))

    def is_whole(found: Facts) -> bool:
        places = {name: atom["at"] for name, atom in found["Atoms"].items()}
        return (
            found["name"] == new[0].residue
            and places.keys() == shape.keys()
            and bonds({name: places[name] for name in shape}) == bonds(shape)
            and all(atom.get("bonds", 0) >= links[name] for name, atom in found["Atoms"].items())
            and all(math.dist(places[name], shape[name]) < _FIXED.get(name, math.inf) for name in shape)
        )

    def show(found: Facts) -> str:
        return f"{found['name']} with {', '.join(found['Atoms'])}"

    return Match(f"a bonded L-{new[0].residue} in place", is_whole, lambda found: found["name"] == old, show)


STILL_GREEN = Match(
    "green, and drawn",
    lambda look: {look.get(part) for part in ("cartoon", "ribbon", "colour of C")} - {None} == {"green"},
)
DRAWN = Match("drawn", lambda look: "colour of C" in look)


def shows(atoms: Sequence[Atom]) -> Match:
    """The window's view is about twice as wide as it is high."""
    return faultless(
        "the substituted residues",
        lambda view: (f"{site} out of sight" for site in sorted(out_of_view(atoms, view, 2))),
        undone=True,
    )
