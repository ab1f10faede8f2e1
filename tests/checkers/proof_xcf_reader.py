"""GIMP's reader and workflows. GIMP edits the oracle's saved images, saves them and exports them."""

import gzip
import io
import shutil
import tarfile
from pathlib import Path

import pytest

from wgym_desktop.catalog.tasks import load_task
from wgym_desktop.sdk import Snapshot, changes, read_facts
from wgym_desktop.sdk.claims import result_of
from wgym_desktop.sdk.headless import run_headless

SAVED = Path(__file__).parents[1] / "saved/gimp"
FILES = {
    "shop-banner": ("input/web-banner.xcf", "output/banner.jpg"),
    "redacted-exhibit": ("input/scan.xcf", "output/exhibit.png"),
}
EDITOR = """
import os
from gi.repository import Gegl, Gimp, Gio

def layer(name):
    return image.get_layer_by_name(name)

def new(name, at=0):
    kind = Gimp.ImageType.GRAYA_IMAGE if image.get_base_type() else Gimp.ImageType.RGBA_IMAGE
    size = image.get_width(), image.get_height()
    made = Gimp.Layer.new(image, name, *size, kind, 100, Gimp.LayerMode.NORMAL)
    image.insert_layer(made, None, at)
    return made

def fill(drawable, colour, *box):
    image.select_rectangle(Gimp.ChannelOps.REPLACE, *box)
    Gimp.context_set_foreground(Gegl.Color.new(colour))
    drawable.edit_fill(Gimp.FillType.FOREGROUND)
    Gimp.Selection.none(image)

def grouped(name):
    group = Gimp.GroupLayer.new(image, "Group")
    image.insert_layer(group, None, image.get_item_position(layer(name)))
    image.reorder_item(layer(name), group, 0)
    return group

def masked(item):
    item.add_mask(item.create_mask(Gimp.AddMaskType.WHITE))
    return item.get_mask()

def filtered(item, operation):
    item.append_filter(Gimp.DrawableFilter.new(item, operation, operation))

def rescaled(interpolation, width=150):
    start = Gimp.file_load(Gimp.RunMode.NONINTERACTIVE, Gio.File.new_for_path("start.xcf"))
    image.remove_layer(layer("Logo"))
    image.insert_layer(Gimp.Layer.new_from_drawable(start.get_layer_by_name("Logo"), image), None, 0)
    image.get_layers()[0].set_name("Logo")
    Gimp.context_set_interpolation(getattr(Gimp.InterpolationType, interpolation))
    layer("Logo").transform_scale(21, 21, 21 + width, 21 + width / 3)

def write(file, **options):
    os.makedirs(os.path.dirname(file := f"out/{number}/{file}"), exist_ok=True)
    kind = file.rpartition(".")[2].replace("jpg", "jpeg")
    procedure = Gimp.get_pdb().lookup_procedure("gimp-xcf-save" if kind == "xcf" else f"file-{kind}-export")
    config = procedure.create_config()
    for key, value in {"image": image, "file": Gio.File.new_for_path(file), **options}.items():
        config.set_property(key, value)
    procedure.run(config)

def export(**options):
    if not os.path.exists(f"out/{number}/{EXPORT}"):
        write(EXPORT, **options)

for number, edit in enumerate(EDITS):
    image = Gimp.file_load(Gimp.RunMode.NONINTERACTIVE, Gio.File.new_for_path("saved.xcf"))
    words = layer("Fill it up")
    exec(edit)
    write(SOURCE)
    export()
"""
ELSE = "nothing-else"
BANNER = {
    "": set(),
    "image.convert_precision(Gimp.Precision.U16_NON_LINEAR)": set(),
    "image.convert_precision(Gimp.Precision.FLOAT_LINEAR)": set(),
    "[layer(each).resize_to_image_size() for each in ('Product', 'Logo')]; grouped('Band')": set(),
    "new('Spare'); fill(new('Under', 9), 'red', 0, 0, 50, 50); image.add_hguide(21)": set(),
    "fill(new('Note'), 'red', 0, 0, 50, 50); layer('Note').set_visible(False)": set(),
    "layer('Band').set_mode(Gimp.LayerMode.NORMAL_LEGACY); layer('Product').set_name('product')": set(),
    "layer('Product').set_offsets(521, 19); rescaled('NONE', 152)": set(),
    "rescaled('NOHALO', 148.5)": set(),
    "words.resize(400, 70); words.set_markup('<span size=\"47104\"><b>Fill</b></span> it up')": set(),
    "export(quality=0.3, **{'sub-sampling': 'sub-sampling-2x2'})": set(),
    "export(quality=0.2)": {"export"},
    "export(); layer('Logo').set_offsets(23, 21)": {"export"},
    "words.set_text('Fill it op'); export(); words.set_text('Fill it up')": {"export"},
    "old = layer('Band').get_opacity(); layer('Band').set_opacity(old - 10); export()"
    "; layer('Band').set_opacity(old)": {"export"},
    "words.resize(150, 54)": {"headline"},
    "words.resize(400, 40)": {"headline"},
    "words.set_markup('Fill <span size=\"20480\">it</span> up')": {"headline"},
    "words.set_markup('Fill <span foreground=\"#ffff00\">it</span> up')": {"headline"},
    "words.set_markup('Fill <s>it</s> up')": {"headline"},
    "words.set_offsets(400, 309)": {"headline"},
    "fill(words, 'white', 30, 320, 4, 4)": {"headline", ELSE},
    "image.reorder_item(layer('Band'), None, 0)": {"band"},
    "layer('Band').set_mode(Gimp.LayerMode.MULTIPLY)": {"band"},
    "fill(layer('Band'), 'red', 300, 350, 6, 6)": {"band"},
    "layer('Product').set_offsets(522, 21)": {"product"},
    "layer('Product').set_apply_mask(False)": {"mask"},
    "mask = layer('Product').get_mask(); image.select_item(Gimp.ChannelOps.REPLACE, mask); "
    "Gimp.Selection.grow(image, 1); mask.edit_fill(Gimp.FillType.WHITE)": {"mask"},
    "layer('Product').remove_mask(Gimp.MaskApplyMode.APPLY)": {"product", "mask"},
    "fill(masked(grouped('Product')), 'black', 560, 120, 20, 20)": {"mask"},
    "filtered(layer('Logo'), 'gegl:invert-gamma')": {"logo"},
    "fill(layer('Logo'), 'red', 130, 25, 8, 8)": {"logo"},
    "layer('Logo').transform_flip_simple(Gimp.OrientationType.HORIZONTAL, True, 0)": {"logo"},
    "image.reorder_item(layer('Logo'), None, 9)": {"logo"},
    "new('Spare').set_composite_mode(Gimp.LayerCompositeMode.CLIP_TO_LAYER)": {"export", ELSE},
    "filtered(layer('Background'), 'gegl:gaussian-blur')": {ELSE},
    "fill(new('Sketch'), 'red', 300, 100, 3, 3)": {ELSE},
}
EXHIBIT = {
    "": set(),
    "image.convert_precision(Gimp.Precision.U16_NON_LINEAR); layer('Scan').add_alpha()": set(),
    "image.convert_precision(Gimp.Precision.U16_LINEAR)": set(),
    "image.resize(532, 417, 3, -3); new('Spare')": set(),
    "image.resize(536, 420, 0, 0); image.set_resolution(108.9, 108.9)": {"crop"},
    "export(phys=False)": {"export"},
    "layer('Scan').levels(Gimp.HistogramChannel.VALUE, 0, 0.94, True, 1, 0, 1, True)": {"rest-of-form"},
    "image.convert_rgb()": {"print-setup", "export"},
    "image.set_resolution(108.1, 100)": {"print-setup", "export"},
    "fill(new('Mark'), 'black', 20, 20, 40, 9); export(); layer('Mark').set_visible(False)": {"export"},
    "fill(new('Mark'), 'black', 20, 20, 40, 9)": {"rest-of-form"},
    "filtered(layer('Scan'), 'gegl:gaussian-blur')": {"upright", "crop", "redact", "rest-of-form"},
    "image.flip(Gimp.OrientationType.HORIZONTAL)": {"upright", "crop", "redact", "rest-of-form"},
}
CASES = {"shop-banner": BANNER, "redacted-exhibit": EXHIBIT}


@pytest.fixture(scope="module")
def edited(tmp_path_factory):
    """For each task, its workflow, its start, and the state after each edit."""
    results = {}
    for task, (source, export) in FILES.items():
        folder, workflow = tmp_path_factory.mktemp(task), load_task(f"gimp/{task}").workflow
        (folder / "start/input").mkdir(parents=True)
        workflow.write_inputs(folder / "start/input")
        files = {
            "edit.py": f"SOURCE, EXPORT, EDITS = {source, export, list(CASES[task])}{EDITOR}".encode(),
            "saved.xcf": gzip.decompress((SAVED / f"{Path(source).name}.gz").read_bytes()),
            "start.xcf": folder / "start" / source,
        }
        command = "gimp-console --quit --batch-interpreter python-fu-eval -b - < edit.py && tar cf a.tar out"
        states = {}
        for number, edit in enumerate(CASES[task]):
            states[edit] = Snapshot(shutil.copytree(folder / "start", folder / f"out/{number}"))
        with tarfile.open(
            fileobj=io.BytesIO(run_headless("gimp", ["sh", "-c", command], files, "a.tar"))
        ) as tar:
            tar.extractall(folder, filter="data")
        results[task] = workflow, Snapshot(folder / "start"), states
    return results


@pytest.mark.parametrize(("task", "edit"), [(task, edit) for task in CASES for edit in CASES[task]])
def test_an_edit_fails_only_what_it_spoils(edited, task, edit):
    workflow, start, states = edited[task]
    results = {
        each.name: result_of(each.check, states[edit], start) for each in (*workflow.stages, *workflow.guards)
    }
    failed = {name: result.summary for name, result in results.items() if result.status != "pass"}
    assert failed.keys() == CASES[task][edit], failed


def test_the_facts_of_a_saved_image_do_not_change_when_it_is_saved_again(edited, tmp_path):
    (tmp_path / "a.xcf").write_bytes(gzip.decompress((SAVED / "web-banner.xcf.gz").read_bytes()))
    facts = read_facts(Snapshot(tmp_path), "a.xcf")
    assert facts["Layers"]["Fill it up"]["text"] == {
        "words": "Fill it up",
        "sizes": [46],
        "font": "Sans-serif",
    }
    assert facts["Layers"]["Product"]["shows"]["over"] == ["Band", "Background"]
    assert not list(changes(facts, read_facts(edited["shop-banner"][2][""], "input/web-banner.xcf")))


@pytest.mark.parametrize("length", [0, 40, 3000])
def test_a_damaged_image_is_wrong(edited, tmp_path, length):
    workflow, start, _ = edited["redacted-exhibit"]
    now = Snapshot(shutil.copytree(start.folder, tmp_path / "now"))
    now.file("input/scan.xcf").write_bytes(start.file("input/scan.xcf").read_bytes()[:length])
    assert result_of(workflow.stages[0].check, now, start).status == "wrong"
