"""An incident report as it came off the scanner, and the rules for releasing it."""

from pathlib import Path
from random import Random
from typing import TYPE_CHECKING

from wgym_desktop.apps_setup.gimp.xcf_file import xcf
from wgym_desktop.apps_setup.memo import Memo
from wgym_desktop.checkers.image_file import Box
from wgym_desktop.sdk import company_for

if TYPE_CHECKING:
    from PIL.Image import Image

SCAN, BED = "input/scan.xcf", (660, 560)
_PAPER, _PRINT, _PEN, _LID = "#f6f1e2", "#55555a", "#28449c", "#8b959e"
_PEOPLE = ("Marta Quill", "Owen Tarrow", "Priya Lendal", "Dale Ostrin", "Noor Haskett", "Ivo Brannock")
_SENSITIVE = {
    "the names of people": ("Injured person", "Witness"),
    "a person's private contact details": ("Home address", "Personal mobile"),
    "dates and numbers that identify a person": ("Date of birth", "Staff number"),
    "a person's injuries and medical care": ("Injury", "Treatment given"),
}


class Incident:
    def __init__(self, seed: int) -> None:
        chance = Random(f"incident {seed}")
        self._company = company_for(seed)
        entries = list(_entries(chance).items())
        chance.shuffle(entries)
        self._entries = dict(entries)
        self._kinds = chance.sample(sorted(_SENSITIVE), 2)
        self.turns = chance.choice((1, 2, 3))
        """The quarter turns clockwise that set it upright."""
        self.print_mm = chance.randrange(82, 140)
        width, height = chance.randrange(500, 561, 4), 420
        left, top = chance.randrange(24, BED[0] - width - 24), chance.randrange(30, BED[1] - height - 30)
        self._boxes = {label: _box(number, width) for number, label in enumerate(self._entries)}
        private = [label for kind in self._kinds for label in _SENSITIVE[kind]]
        self.size, self.sheet = (width, height), (left, top, left + width, top + height)
        """The paper, in the upright scan."""
        self.withheld = {label: box for label, box in self._boxes.items() if label in private}
        """Each entry's box on the paper, by its label."""

    @property
    def memo(self) -> Memo:
        first, second = self._kinds
        sections = {
            "What is withheld": f"Counsel has ruled that two kinds of entry are withheld from this report:"
            f" {first}, and {second}. Every other entry is released, and must stay legible.",
            "Size in the bundle": f"Each exhibit is printed {self.print_mm} mm wide, in proportion.",
        }
        return Memo("release.pdf", "Release of the incident report", sections)

    def write(self, folder: Path) -> None:
        from PIL import Image

        bed = Image.new("RGB", BED, _LID)
        bed.paste(self._sheet(), self.sheet)
        scan = bed.rotate(90 * self.turns, expand=True)
        (folder / "scan.xcf").write_bytes(xcf(scan.size, {"Scan": (scan, (0, 0))}))
        self.memo.write(folder, self._company)

    def _sheet(self) -> "Image":
        from PIL import Image, ImageDraw

        sheet = Image.new("RGB", self.size, _PAPER)
        pen = ImageDraw.Draw(sheet)
        pen.text((20, 14), "INCIDENT REPORT", _PRINT, font_size=22)
        pen.text((sheet.width - 20, 22), self._company.name, _PRINT, anchor="ra", font_size=14)
        pen.line((20, 46, sheet.width - 20, 46), _PRINT, 2)
        for label, (left, top, right, bottom) in self._boxes.items():
            pen.text((left, top - 20), label, _PRINT, font_size=12)
            pen.rectangle((left, top, right - 1, bottom - 1), outline="#a9a59a")
            pen.text((left + 10, (top + bottom) // 2), self._entries[label], _PEN, anchor="lm", font_size=15)
        return sheet


def _box(number: int, sheet_width: int) -> Box:
    row, column = divmod(number, 2)
    width = (sheet_width - 60) // 2
    left, top = 20 + column * (width + 20), 78 + row * 57
    return left, top, left + width, top + 30


def _entries(chance: Random) -> dict[str, str]:
    injured, witness = chance.sample(_PEOPLE, 2)
    return {
        "Injured person": injured,
        "Witness": witness,
        "Home address": f"{chance.randrange(3, 90)} {chance.choice(('Tansy', 'Wicket', 'Heron'))} Close",
        "Personal mobile": f"541-555-01{chance.randrange(50, 100)}",
        "Date of birth": f"{chance.randrange(1, 29)} June {chance.randrange(1965, 2000)}",
        "Staff number": f"S-{chance.randrange(10_000, 100_000)}",
        "Injury": chance.choice(("Sprained left wrist", "Cut to the forearm", "Bruised shoulder")),
        "Treatment given": chance.choice(("Dressing, painkillers", "X-ray and a sling")),
        "Date of incident": f"{chance.randrange(1, 29)} February 2025",
        "Place": chance.choice(("Loading bay 2", "Boiler room", "North stairwell")),
        "Equipment involved": chance.choice(("Pallet truck", "Step ladder", "Goods hoist")),
        "Company switchboard": f"541-555-01{chance.randrange(10, 50)}",
    }
