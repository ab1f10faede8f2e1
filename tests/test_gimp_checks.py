"""The GIMP tasks' checks, on files that are written here."""

import io
import struct
from dataclasses import replace

import pytest
from PIL import Image, ImageChops, ImageDraw

from wgym_desktop.apps_setup.gimp.campaign import CANVAS, PHOTO, Campaign
from wgym_desktop.apps_setup.gimp.incident import Incident
from wgym_desktop.apps_setup.gimp.xcf_file import xcf
from wgym_desktop.catalog.tasks import load_task
from wgym_desktop.checkers.comparing import settled
from wgym_desktop.checkers.xcf import LEGACY_NORMAL, Document, Layer, read_document
from wgym_desktop.model.results import Conclusive
from wgym_desktop.model.snapshot import Snapshot

INCIDENT, LAYOUT = Incident(0), Campaign(0).layout
FORM = INCIDENT.form


class Desk:
    def __init__(self, task, folder, file):
        self.workflow, self.file = load_task(task).workflow, file
        for name in ("start/input", "now/input", "now/output"):
            (folder / name).mkdir(parents=True)
        self.workflow.write_inputs(folder / "start/input")
        self.start, self.now = Snapshot(folder / "start"), Snapshot(folder / "now")
        self.original = read_document(self.start, file)

    def judge(self, name, document):
        (self.now.folder / self.file).write_bytes(xcf(document))
        [check] = [each.check for each in (*self.workflow.stages, *self.workflow.guards) if each.name == name]
        return settled(check, self.now, self.start)


@pytest.fixture(scope="module")
def scan(tmp_path_factory):
    return Desk("gimp/redacted-exhibit", tmp_path_factory.mktemp("scan"), FORM.file)


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    return Desk("gimp/shop-banner", tmp_path_factory.mktemp("shop"), LAYOUT.file)


def read(tmp_path, data):
    (tmp_path / "a.xcf").write_bytes(data)
    return read_document(Snapshot(tmp_path), "a.xcf")


def words(*numbers):
    return struct.pack(f">{len(numbers)}I", *numbers)


def old_file(*layers):
    """A grey picture of 64 by 5 in the first version of the format. A layer is its properties and runs."""
    head = b"gimp xcf file\0" + words(64, 5, 1, 17, 1) + b"\1" + words(0, 0)
    places, body = [], b""
    for properties, runs in layers:
        places.append(at := len(head) + 4 * (len(layers) + 2) + len(body))
        layer = words(64, 5, 2, 2) + b"a\0" + words(*properties, 0, 0)
        at += len(layer) + 8
        body += layer + words(at, 0) + words(64, 5, 1, at + 20, 0) + words(64, 5, at + 36, 0) + runs
    return head + words(*places, 0, 0) + body


def test_each_kind_of_run_is_read_and_a_hidden_group_hides_its_layers(tmp_path):
    runs = bytes([2, 7, 254, 8, 9, 128, 0, 1, 10, 127, 1, 58, 11])
    hidden_group, member = ((29, 0, 8, 4, 0), b""), ((30, 8, 0, 0), bytes([127, 1, 64, 200]))
    document = read(tmp_path, old_file(hidden_group, member, ((), runs)))
    assert [layer.opacity for layer in document.layers] == [0, 1]
    assert document.flat.convert("L").tobytes() == bytes([7, 7, 7, 8, 9, 10, *[11] * 314])


@pytest.mark.parametrize(("options", "level"), [({}, 187), ({"mode": LEGACY_NORMAL}, 127)])
def test_layers_mix_in_linear_light_unless_their_mode_is_legacy(options, level):
    half_black = Layer("a", Image.new("RGBA", (1, 1), "black"), opacity=0.5, **options)
    assert Document((1, 1), [half_black]).flat.getpixel((0, 0)) == (level,) * 3


WHOLE = old_file(((), bytes([127, 1, 64, 0])))


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "another kind"),
        (WHOLE[:-2], "cut short"),
        (WHOLE[:14] + words(2**16, 2**16) + WHOLE[22:], "more than 16,000,000"),
        (WHOLE[:22] + words(2) + WHOLE[26:], "indexed"),
        (b"gimp xcf v011\0" + words(1, 1, 0, 250), "precision"),
    ],
)
def test_a_file_that_cannot_be_read_is_wrong_and_says_why(tmp_path, data, cause):
    with pytest.raises(Conclusive, match=cause) as raised:
        read(tmp_path, data)
    assert raised.value.result.status == "wrong"


def exhibit(scan, *, crop=(0, 0, 0, 0), bar=(3, 3, -3, -3), ink=0, also=()):
    sheet = scan.original.flat.rotate(-90 * FORM.turns, expand=True).convert("L")
    for box in [*FORM.withheld.values(), *also]:
        corners = zip(box, FORM.sheet[:2] * 2, bar, strict=True)
        sheet.paste(ink, tuple(map(sum, corners)))
    return sheet.crop(tuple(map(sum, zip(FORM.sheet, crop, strict=True))))


def flat(picture, millimetres=INCIDENT.print_mm):
    return Document(
        picture.size, [Layer("a", picture)], "greyscale", (picture.width * 25.4 / millimetres,) * 2
    )


@pytest.mark.parametrize(
    ("name", "options", "status"),
    [
        ("crop", {"crop": (-3, 3, 3, -3)}, "pass"),
        ("crop", {"crop": (0, 0, 4, 0)}, "missing"),
        ("crop", {"crop": (4, 0, 0, 0)}, "wrong"),
        ("redact", {"bar": (8, 5, -60, -5), "crop": (-9, -9, 9, 9)}, "pass"),
        ("redact", {"bar": (16, 3, -3, -3)}, "wrong"),
        ("redact", {"ink": 60}, "wrong"),
        ("rest-of-form", {"bar": (-2, -2, 2, 2)}, "pass"),
        ("rest-of-form", {"also": [(20, 78, 200, 108)]}, "wrong"),
    ],
)
def test_the_scan_is_judged_within_its_tolerances(scan, name, options, status):
    assert scan.judge(name, flat(exhibit(scan, **options))).status == status


def test_a_scan_that_is_mirrored_or_resampled_is_wrong(scan):
    right = exhibit(scan)
    for picture in (right.transpose(Image.Transpose.FLIP_LEFT_RIGHT), right.resize((500, 395))):
        assert "scaled, mirrored" in scan.judge("upright", flat(picture)).found


@pytest.mark.parametrize(("hides", "found"), [(False, None), (True, "it legible")])
def test_an_export_may_not_hide_an_entry_behind_transparency(scan, hides, found):
    picture = exhibit(scan, bar=(0, 0, -236, -30) if hides else (3, 3, -3, -3)).convert("LA")
    picture.putalpha(exhibit(scan).point(lambda level: 255 * (level > 0 or not hides)))
    document = flat(picture.convert("L"))
    picture.save(scan.now.folder / "output/exhibit.png", dpi=document.resolution)
    assert scan.judge("export", document).found == found


def banner(shop, **changes):
    """Right, but for a function that changes the layer of each name."""
    photo = Image.open(shop.start.file(LAYOUT.photo)).convert("RGBA")
    green = Image.new("RGBA", PHOTO, photo.getpixel((0, 0)))
    mask = ImageChops.difference(photo, green).convert("L").point(lambda level: 255 * (level > 0))
    logo, background = shop.original.layers
    margin, wide = LAYOUT.margin, LAYOUT.logo_width
    band = Image.new("RGBA", (CANVAS[0], LAYOUT.band_height), LAYOUT.band_colour)
    text = f'(text "{LAYOUT.headline}")\n(font-size {LAYOUT.headline_size})\n(font-size-unit pixels)\n'
    layers = {
        "headline": Layer("Words", Image.new("RGBA", (200, 40), "white"), (40, 320), text=text),
        "logo": replace(logo, pixels=logo.pixels.resize((wide, wide // 3)), place=(margin, margin)),
        "product": Layer("product", photo, (CANVAS[0] - margin - PHOTO[0], margin), mask=mask),
        "band": Layer("Band", band, LAYOUT.band[:2], LAYOUT.band_opacity / 100),
    }
    changed = [changes.get(name, lambda layer: layer)(layer) for name, layer in layers.items()]
    return Document(CANVAS, [*changed, background])


def having(**fields):
    return lambda layer: replace(layer, **fields)


def moved(right):
    return lambda layer: replace(layer, place=(layer.place[0] + right, layer.place[1]))


def padded(layer):
    """With the opacity in its pixels, and as large as the canvas."""
    return replace(layer, pixels=replace(layer, mask=None).shown(CANVAS), place=(0, 0), opacity=1, mask=None)


def erased(layer):
    return replace(layer, pixels=replace(layer, place=(0, 0)).shown(PHOTO))


def with_handle_filled(layer):
    ImageDraw.Draw(layer.mask).ellipse((140, 110, 236, 234), 255)
    return layer


def marked_up(*sizes):
    first, rest = LAYOUT.headline[:2], LAYOUT.headline[2:]
    spans = "".join(
        f'<span size=\\"{size * 1024}\\"><b>{part}</b></span>'
        for size, part in zip(sizes, (first, rest), strict=True)
    )
    return having(text=f'(markup "<markup>{spans}</markup>")\n(font-size 62)\n')


@pytest.mark.parametrize(
    ("name", "change", "status"),
    [
        ("product", moved(2), "pass"),
        ("product", padded, "pass"),
        ("product", moved(3), "wrong"),
        ("product", having(place=(270, 50)), "missing"),
        ("product", having(opacity=0), "wrong"),
        ("mask", moved(30), "pass"),
        ("mask", having(mask=None), "missing"),
        ("mask", having(mask=Image.new("L", PHOTO, 0)), "wrong"),
        ("mask", erased, "wrong"),
        ("mask", with_handle_filled, "wrong"),
        ("logo", padded, "pass"),
        ("logo", moved(-3), "wrong"),
        ("logo", lambda layer: replace(layer, pixels=layer.pixels.rotate(180)), "wrong"),
        ("band", padded, "pass"),
        ("band", moved(3), "wrong"),
        ("band", having(opacity=1), "missing"),
        ("band", having(mode=30), "wrong"),
        ("band", lambda layer: replace(layer, pixels=layer.pixels.convert("L").convert("RGBA")), "wrong"),
        ("headline", marked_up(LAYOUT.headline_size, LAYOUT.headline_size), "pass"),
        ("headline", marked_up(LAYOUT.headline_size, 20), "wrong"),
        ("headline", having(text=None), "missing"),
        ("headline", moved(400), "wrong"),
        ("headline", having(pixels=Image.new("RGBA", (200, 40), "yellow")), "wrong"),
    ],
)
def test_a_layer_is_judged_by_what_it_shows(shop, name, change, status):
    document = banner(shop, **{"product" if name == "mask" else name: change})
    assert shop.judge(name, document).status == status


def test_the_band_passes_behind_the_product_and_the_background_is_kept(shop):
    headline, logo, product, band, background = banner(shop).layers
    document = Document(CANVAS, [headline, logo, band, product, moved(1)(background)])
    assert shop.judge("band", document).expected == "above Band"
    assert shop.judge("background", document).status == "wrong"


def test_the_export_may_be_coarse_but_not_stale(shop):
    banner(shop).flat.save(data := io.BytesIO(), "jpeg", quality=30)
    (shop.now.folder / "output/banner.jpg").write_bytes(data.getvalue())
    assert shop.judge("export", banner(shop)).status == "pass"
    assert shop.judge("export", banner(shop, logo=moved(10))).status == "wrong"
