"""The parts of a shop's banner, and the brief that lays them out."""

from pathlib import Path
from random import Random
from typing import TYPE_CHECKING

from wgym_desktop.apps_setup.gimp.xcf_file import xcf
from wgym_desktop.apps_setup.memo import Memo
from wgym_desktop.sdk import company_for

if TYPE_CHECKING:
    from PIL.Image import Image

IMAGE = "input/web-banner.xcf"
CANVAS, PHOTO, LOGO = (800, 400), (260, 300), (360, 120)
LOGO_PLACE, MUG_LEFT = (130, 110), 18
BACKDROP = "#19c84b"
_HEADLINES = ("Made for mornings", "The spring range", "Fresh from the kiln", "Back by demand", "Fill it up")
_GLAZES = ("#e8553d", "#f2b134", "#3d6fe8", "#d94f9b")


class Campaign:
    def __init__(self, seed: int) -> None:
        chance = Random(f"campaign {seed}")
        self._company = company_for(seed)
        self._glaze = chance.choice(_GLAZES)
        self._hills = [(x + chance.randrange(120), chance.randrange(190, 290)) for x in range(0, 800, 190)]
        self.margin = chance.randrange(18, 34)
        self.logo_width = chance.randrange(144, 217, 6)
        self.band_height = chance.randrange(101, 131)
        self.band_top, self.band_colour = CANVAS[1] - self.band_height, self._company.dark
        self.band_opacity = chance.randrange(70, 91, 5)
        self.headline, self.headline_size = chance.choice(_HEADLINES), chance.randrange(36, 47, 2)

    @property
    def memo(self) -> Memo:
        sections = {
            "Margin": f"The margin is {self.margin} px in from each edge of the canvas.",
            "Product": "The photo keeps its size. Its top right corner, backdrop included, sits where the top"
            " and right margins meet.",
            "Logo": f"{self.logo_width} px wide, in proportion. Its top left corner sits where the top and"
            " left margins meet.",
            "Band": f"It runs the full width of the canvas along the bottom edge, {self.band_height} px"
            f" high, in {self.band_colour} at {self.band_opacity}% opacity and in Normal mode. It passes"
            " behind the product.",
            "Headline": f'"{self.headline}", without the quotation marks, in white at'
            f" {self.headline_size} px, in any font. It lies wholly on the band, between the left margin"
            " and the mug.",
        }
        return Memo("brief.pdf", "Layout of the shop banner", sections)

    def write(self, folder: Path) -> None:
        layers = {"Logo": (self._logo(), LOGO_PLACE), "Background": (self._background(), (0, 0))}
        (folder / "web-banner.xcf").write_bytes(xcf(CANVAS, layers))
        self.photo().save(folder / "mug.png", dpi=(72, 72))
        self.memo.write(folder, self._company)

    def _background(self) -> "Image":
        from PIL import Image, ImageDraw, ImageOps

        sky = ImageOps.colorize(Image.linear_gradient("L").resize(CANVAS), "#bcd9ee", "#fbe9d0")
        pen = ImageDraw.Draw(sky)
        for number, (x, y) in enumerate(self._hills):
            pen.ellipse((x - 210, y, x + 210, y + 460), ("#c9b79c", "#b39f86")[number % 2])
        return sky

    def _logo(self) -> "Image":
        from PIL import Image, ImageDraw

        logo = Image.new("RGBA", LOGO, f"{self._company.accent}00")
        pen = ImageDraw.Draw(logo)
        pen.rounded_rectangle((0, 0, LOGO[0] - 1, LOGO[1] - 1), 16, self._company.accent)
        pen.ellipse((22, 30, 82, 90), outline="white", width=12)
        pen.text((98, 60), self._company.id.title(), "white", anchor="lm", font_size=42)
        return logo

    def photo(self) -> "Image":
        """The backdrop shows through the handle too."""
        from PIL import Image, ImageDraw

        photo = Image.new("RGB", PHOTO, BACKDROP)
        pen = ImageDraw.Draw(photo)
        pen.ellipse((130, 100, 246, 244), outline=self._glaze, width=22)
        pen.rounded_rectangle((MUG_LEFT, 56, 182, 292), 34, self._glaze, corners=(False, False, True, True))
        pen.rectangle((MUG_LEFT, 150, 182, 196), "#fdf8ee")
        pen.text((100, 173), self._company.id.title(), self._company.dark, anchor="mm", font_size=22)
        pen.ellipse((MUG_LEFT, 34, 182, 78), "#4a2c1a", "#fdf8ee", 7)
        return photo
