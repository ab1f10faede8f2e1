"""Pixel art for a top-down game. Each tile is drawn at 16 pixels, and doubled."""

from collections.abc import Sequence
from random import Random
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from PIL.Image import Image

TILE, COLUMNS = 32, 6
COIN = ("coin 1", "coin 2", "coin 3", "coin 4")
"""From face on to edge on."""

_DRAWN = 16
_COIN_RADII = (6, 4, 2, 1)
_PALETTE = {
    "k": "#2b2233", "w": "#f7f3e3", "g": "#2f7545", "G": "#47a04f", "l": "#86cf63", "b": "#6e4530",
    "B": "#a8703f", "t": "#d9a866", "s": "#5b6078", "S": "#8b93a8", "h": "#c3cad9", "y": "#ffd94a",
    "o": "#dd8f24", "r": "#d0454c", "p": "#7a48a8", "P": "#b47be0", "u": "#3f6fc4", "f": "#f2bf9b",
}  # fmt: skip
_GROUNDS = {
    "grass": ("#6fbc5a", "#62ad52", "#7fc966"),
    "road": ("#c99f67", "#b48853", "#dab57f"),
    "water": ("#4797d8", "#3d87c9", "#8ccbf0"),
    "sand": ("#eedda2", "#dfca88", "#f8edc2"),
    "lava": ("#d8432a", "#a52c26", "#ffb23e"),
    "mud": ("#6d5240", "#594133", "#85664e"),
}
# Each sprite is its left half, and is mirrored.
_SPRITES = {
    "tree": """.....kkk ...kkGGl ..kGGlll .kGGlllG .kGGGlGG kgGGGGGl kgGlGGGG kggGGGlG .kggGGGG .kgggGgg
        ..kkgggg ....kkkb ......kB ......kB .....kbB .....kkk""",
    "bush": "....kkkk ..kkGllG .kGGlGGl kGrGGGGG kGGGGrGG kgGGGGGG kggGgGGg .kgggggg ..kkkkkk",
    "rock": ".....kkk ...kkhhh ..kShhhS .kSShSSS .kSSSSSS ksSSSSsS kssSSSSS .kssssss ..kkkkkk",
    "fence": "..kk.... .kttk... .kBBkkkk ktBBtttt kbBBbbbb .kBBkkkk ktBBtttt kbBBbbbb .kBBkkkk .kbbk...",
    "crate": """..kkkkkk ..kttttt ..ktbbbb ..ktbtBB ..ktbBtB ..ktbBBt ..ktbBBt ..ktbBtB ..ktbtBB ..kttttt
        ..kkkkkk""",
    "barrel": """....kkkk ...kbbbb ...kbttt ...kSSSS ...kBtBt ...kBtBt ...kBtBt ...kBtBt ...kSSSS ...kBBBB
        ...kbBbB ....kkkk""",
    "chest": """..kkkkkk .kyBtttt .kyBBBBB .kyBBBBB .kobbbky .kkkkkky .kyBBBko .kyBBBBk .kobbbbb
        .kkkkkkk""",
    "slime": "......kk ....kkPP ...kPwPP ..kPwPPP ..kPPkPP .kPPPkPP .kPPPPPP .kpPPPPk .kpppppp ..kkkkkk",
    "blocked": """rrrrrrrr rr...... r.r..... r..r.... r...r... r....r.. r.....r. r......r r......r r.....r.
        r....r.. r...r... r..r.... r.r..... rr...... rrrrrrrr""",
    "hero": """.....kkk ....kShr ...kShhh ...kSkkk ...kSfkf ...kSfff ....kkkk ...kuuuu ..kfuuuy ..kfkuuu
        ...kkbbo ....kuuk ....kbbk ....kkk.""",
    "spikes": """.h....h. .hk...hk hSk..hSk hSsk.hSs kkkk.kkk ........ ...h...h ...hk..h ..hSk.hS ..hSskhS
        ..kkkkkk""",
    "mushroom": ".....kkk ....krrw ...krwrr ...krrrr ....kkkk ......kw ......kw ......kk",
    "sign": "..kkkkkk ..kttttt ..ktbbtb ..kttttt ..kBbBbb ..kBBBBB ..kkkkkk ......kB ......kB ......kb",
}


def picture(name: str) -> "Image":
    from PIL import Image

    tile = Image.new("RGBA", (_DRAWN, _DRAWN))
    if name in _SPRITES:
        _sprite(tile, _SPRITES[name].split())
    elif name in COIN:
        _coin(tile, _COIN_RADII[COIN.index(name)])
    elif name == "wall":
        _courses(tile, 4, 8, "hSs")
    elif name == "bridge":
        _courses(tile, 4, _DRAWN, "tBb")
    else:
        _ground(tile, name)
    return tile.resize((TILE, TILE), Image.Resampling.NEAREST)


def sheet(names: Sequence[str], margin: int = 0, spacing: int = 0) -> "Image":
    from PIL import Image

    pitch, rim = TILE + spacing, 2 * margin - spacing
    whole = Image.new("RGBA", (COLUMNS * pitch + rim, -(-len(names) // COLUMNS) * pitch + rim))
    for number, name in enumerate(names):
        row, column = divmod(number, COLUMNS)
        whole.paste(picture(name), (margin + column * pitch, margin + row * pitch))
    return whole


def extent(name: str) -> tuple[tuple[int, int], tuple[int, int]]:
    """The top left and bottom right corners of a sprite's pixels, in its tile."""
    rows, scale = _SPRITES[name].split(), TILE // _DRAWN
    left, top = scale * min(len(row) - len(row.lstrip(".")) for row in rows), scale * _top(rows)
    return (left, top), (TILE - left, top + scale * len(rows))


def _top(rows: Sequence[str]) -> int:
    return max(0, _DRAWN - 1 - len(rows))


def _sprite(tile: "Image", rows: Sequence[str]) -> None:
    from PIL import ImageDraw

    pen = ImageDraw.Draw(tile)
    for y, half in enumerate(rows, _top(rows)):
        for x, ink in enumerate(half + half[::-1]):
            if ink != ".":
                pen.point((x, y), _PALETTE[ink])


def _coin(tile: "Image", half_width: int) -> None:
    from PIL import ImageDraw

    pen, left, right = ImageDraw.Draw(tile), 8 - half_width, 7 + half_width
    pen.ellipse((left, 2, right, 13), _PALETTE["y"], _PALETTE["o"])
    if half_width > 1:
        pen.line((7, 5, 7, 10), _PALETTE["w"])
        pen.line((8, 5, 8, 10), _PALETTE["o"])


def _courses(tile: "Image", height: int, length: int, inks: str) -> None:
    """Of bricks or planks."""
    from PIL import ImageDraw

    pen, (light, face, joint) = ImageDraw.Draw(tile), (_PALETTE[ink] for ink in inks)
    pen.rectangle((0, 0, _DRAWN, _DRAWN), joint)
    for row, top in enumerate(range(0, _DRAWN, height)):
        for left in range(-(row % 2) * length // 2, _DRAWN, length):
            pen.rectangle((left, top, left + length - 2, top + height - 2), face)
            pen.line((left, top, left + length - 2, top), light)


def _ground(tile: "Image", name: str) -> None:
    """Flowers and tufts grow on grass."""
    from PIL import ImageDraw

    pen, chance = ImageDraw.Draw(tile), Random(name)
    base, *flecks = _GROUNDS.get(name, _GROUNDS["grass"])
    pen.rectangle((0, 0, _DRAWN, _DRAWN), base)
    length = 3 if name in ("water", "lava", "mud") else 1
    for number, y in enumerate(range(1, _DRAWN, 2)):
        x = chance.randrange(_DRAWN - length)
        pen.line((x, y, x + length, y), flecks[number % 2])
    for x, y in ((3, 4), (11, 6), (6, 12)):
        if name == "flowers":
            pen.point([(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)], _PALETTE["w"])
            pen.point((x, y), _PALETTE["o"])
        elif name == "tufts":
            pen.point([(x - 1, y - 1), (x - 1, y), (x, y + 1), (x + 1, y), (x + 2, y - 1)], _PALETTE["g"])
