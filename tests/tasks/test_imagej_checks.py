"""ImageJ's workflows, on results that their oracles do not make."""

import importlib
import shutil
import zipfile

import numpy as np
import pytest
import tifffile
from PIL import Image
from roifile import ROI_SUBTYPE, ROI_TYPE, ImagejRoi

from wgym_desktop.apps_setup.imagej.scans import ellipse, write_tiff
from wgym_desktop.catalog.tasks import load_task
from wgym_desktop.sdk import Snapshot
from wgym_desktop.sdk.claims import result_of


def scenario(module):
    return importlib.import_module(f"wgym_desktop.tasks.imagej.{module}")


PHANTOM, BRAIN = scenario("phantom-check.phantom").Phantom(0), scenario("lesion-volume.brain").Brain(0)
CASE, STUDY = scenario("teaching-case.abdomen").Abdomen(0), scenario("renogram.kidneys").Study(0)


class Attempt:
    def __init__(self, task, folder):
        self.workflow, self.start, self.now = load_task(f"imagej/{task}").workflow, folder / "a", folder / "b"
        for name in ("input", "output"):
            (self.start / name).mkdir(parents=True)
        self.workflow.write_inputs(self.start / "input")
        shutil.copytree(self.start, self.now)

    def edit(self, change, **notes):
        """The scan, saved in place."""
        [path] = self.now.glob("input/*.tif")
        with tifffile.TiffFile(path) as tiff:
            values, kept, resolution = tiff.asarray(), tiff.imagej_metadata, tiff.pages.first.resolution
        kept = {name: each for name, each in kept.items() if name not in ("ImageJ", "images", "slices")}
        values = change(values)
        metadata = kept | notes | {"axes": "ZYX"[-values.ndim :]}
        tifffile.imwrite(path, values, imagej=True, resolution=resolution, metadata=metadata)

    def save_regions(self, regions):
        with zipfile.ZipFile(self.now / "output/RoiSet.zip", "w") as archive:
            for name, roi in regions.items():
                roi.name = name
                archive.writestr(f"{name}.roi", roi.tobytes())

    def status(self, name):
        check = next(
            each.check for each in (*self.workflow.stages, *self.workflow.guards) if each.name == name
        )
        return result_of(check, Snapshot(self.now), Snapshot(self.start)).status


def shape(centre, across, down, kind=ROI_TYPE.OVAL):
    left, top = centre[0] - across // 2, centre[1] - down // 2
    return ImagejRoi(roitype=kind, left=left, top=top, right=left + across, bottom=top + down)


@pytest.mark.parametrize(("unit", "status"), [("HU", "pass"), ("Gray Value", "pass"), ("mGy", "wrong")])
def test_a_calibration_function_rescales_the_phantom_too(tmp_path, unit, status):
    attempt = Attempt("phantom-check", tmp_path)
    attempt.edit(lambda values: values, cf=0, c0=PHANTOM.intercept, c1=PHANTOM.slope, vunit=unit)
    assert (attempt.status("rescale"), attempt.status("nothing-else")) == (status, "pass")


def test_an_overlay_may_hold_only_what_is_drawn_to_measure(tmp_path):
    attempt, ends = Attempt("phantom-check", tmp_path), {"x1": 20, "y1": 20, "x2": 60, "y2": 60}
    for roi, status in [
        (ImagejRoi(roitype=ROI_TYPE.LINE, **ends), "pass"),
        (ImagejRoi(roitype=ROI_TYPE.LINE, subtype=ROI_SUBTYPE.ARROW, **ends), "wrong"),
        (ImagejRoi(roitype=ROI_TYPE.RECT, subtype=ROI_SUBTYPE.IMAGE, right=99, bottom=99), "wrong"),
    ]:
        attempt.edit(lambda values: values, Overlays=[roi.tobytes()])
        assert attempt.status("nothing-else") == status


def test_the_phantoms_regions(tmp_path):
    attempt, side, bone = Attempt("phantom-check", tmp_path), PHANTOM.diameter, PHANTOM.centres["bone"]
    others = {name.title(): shape(at, side, side) for name, at in PHANTOM.centres.items() if name != "bone"}
    for roi, status in [
        (shape((bone[0] + 3, bone[1]), side + 1, side), "pass"),
        (shape((bone[0] + 9, bone[1]), side, side), "wrong"),
        (shape(bone, side + 5, side - 4), "wrong"),
        (shape(bone, side - 2, side - 2, ROI_TYPE.RECT), "wrong"),
        (shape(bone, side - 4, side - 4), "wrong"),
    ]:
        attempt.save_regions(others | {"bone": roi})
        assert attempt.status("regions") == status
    attempt.save_regions(others | {"bone": shape(bone, side, side), "spare": shape(bone, 4, 4)})
    assert (attempt.status("regions"), attempt.status("nothing-else")) == ("pass", "wrong")


def test_a_lesions_mask_and_areas(tmp_path):
    attempt = Attempt("lesion-volume", tmp_path)
    mask = np.stack([BRAIN.lesion(index) for index in range(12)]) * 255
    speck = mask.copy()
    speck[5, 10, 10] = 255
    for values, status in [(255 - mask, "wrong"), (speck, "wrong"), (mask[1:], "wrong"), (mask, "pass")]:
        write_tiff(attempt.now / "output/mask.tif", values, BRAIN.pixel, spacing=BRAIN.spacing)
        assert attempt.status("mask") == status
    for column, scale, status in [("Total Area", BRAIN.pixel**2, "pass"), ("Area", 1, "wrong")]:
        rows = (f"{number},{area * scale:.0f}" for number, area in enumerate((mask > 0).sum(axis=(1, 2)), 1))
        (attempt.now / "output/areas.csv").write_text("\n".join([f"Slice,{column}", *rows]))
        assert attempt.status("areas") == status
    write_tiff(attempt.now / "output/mask.tif", mask, BRAIN.pixel, spacing=BRAIN.spacing, axes="TYX")
    assert attempt.status("mask") == "wrong"


def blacked_out(values, level=0):
    values = values[:-1].copy()
    values[:, :34], values[:, 215:] = level, level
    return values


@pytest.mark.parametrize(
    ("change", "label", "status"),
    [
        (lambda values: blacked_out(values, 524), "slice", "pass"),
        (blacked_out, f"case {CASE.number}", "missing"),
        (lambda values: blacked_out(values)[:, 30:], "", "wrong"),
        (lambda values: np.where(values > 3000, blacked_out(values, 9)[0] % 2000, values)[:-1], "", "wrong"),
    ],
    ids=["another black", "number in the labels", "cropped", "darkened letters"],
)
def test_identifiers(tmp_path, change, label, status):
    attempt = Attempt("teaching-case", tmp_path)
    attempt.edit(change, Labels=[label] * 9)
    assert attempt.status("identifiers") == status


def test_a_key_image(tmp_path):
    attempt, length = Attempt("teaching-case", tmp_path), round(CASE.bar / 1.4)
    label, above, alongside = np.s_[240:250, 160:190:4], np.s_[212:222, 160:190:4], np.s_[240:248, 200:255:3]
    for number, bar, writing, status in [
        (CASE.key, length, [label], "pass"),
        (CASE.key + 1, length, [label], "wrong"),
        (CASE.key, CASE.bar, [label], "wrong"),
        (CASE.key, length, [], "wrong"),
        (CASE.key, length, [label, above], "wrong"),
        (CASE.key, length, [label, alongside], "wrong"),
    ]:
        greys = (
            np.clip((blacked_out(CASE.series(), -1024)[number - 1] - CASE.level) / CASE.width + 0.5, 0, 1)
            * 255
        )
        for part in (np.s_[230:234, 150 : 150 + bar], *writing):
            greys[part] = 255
        Image.fromarray(greys.astype(np.uint8)).save(attempt.now / "output/key-image.png")
        assert attempt.status("key-image") == status


@pytest.mark.parametrize(("off", "status"), [(1, "pass"), (2, "wrong")])
def test_motion_is_corrected_to_a_pixel(tmp_path, off, status):
    def shifted(values):
        for frame, (x, y) in STUDY.shifts.items():
            values[frame - 1] = np.roll(values[frame - 1], (off - x, -y), axis=(1, 0))
        return values

    attempt = Attempt("renogram", tmp_path)
    attempt.edit(shifted)
    assert attempt.status("motion") == status


def test_a_renograms_regions_may_have_any_shape(tmp_path):
    attempt = Attempt("renogram", tmp_path)
    for offset, height, status in [
        (28, 62, "pass"),
        (-28, 62, "wrong"),
        (18, 62, "wrong"),
        (28, 46, "wrong"),
    ]:
        regions = {}
        for (side, (x, y)), way in zip(STUDY.centres.items(), (-1, 1), strict=True):
            regions[f"{side} kidney"] = shape((x, y), 36, height)
            regions[f"{side} background"] = shape((x + way * offset, y), 12, 40, ROI_TYPE.RECT)
        attempt.save_regions(regions)
        assert attempt.status("regions") == status


def test_curves_may_be_rounded_but_not_of_a_region_that_has_since_moved(tmp_path):
    attempt = Attempt("renogram", tmp_path)
    frames = tifffile.imread(attempt.now / "input/renogram.tif")
    attempt.save_regions({"left background": shape((60, 120), 16, 40, ROI_TYPE.RECT)})
    for left, decimals, status in [(52, 1, "pass"), (52, 0, "pass"), (49, 3, "wrong")]:
        means = frames[:, 100:140, left : left + 16].mean(axis=(1, 2))
        rows = (f"{number},{mean:.{decimals}f}" for number, mean in enumerate(means, 1))
        (attempt.now / "output/curves.csv").write_text("\n".join([" ,Mean(left background)", *rows]))
        assert attempt.status("curves") == status


def test_a_corrected_field_may_have_any_scale(tmp_path):
    attempt, field = Attempt("nuclei-count", tmp_path), scenario("nuclei-count.field").Field(0)
    raw, flat = (tifffile.imread(attempt.now / f"input/{name}.tif") * 1.0 for name in ("nuclei", "reference"))
    for offset, status in [(field.offset, "pass"), (0, "wrong")]:
        corrected = (raw - offset) / (flat - offset) * 4000
        write_tiff(attempt.now / "output/corrected.tif", corrected, field.pixel, unit="um")
        assert attempt.status("correction") == status


def test_nuclei_keep_their_size_and_those_at_the_edge_never_count(tmp_path):
    attempt, field = Attempt("nuclei-count", tmp_path), scenario("nuclei-count.field").Field(0)
    # Only the single nuclei shrink, and the pairs are parted by a gap.
    discs = np.array([ellipse(x, y, r, r) for x, y, r in field.nuclei])
    grown = np.array([ellipse(x, y, r + 0.8, r + 0.8) for x, y, r in field.nuclei]).sum(axis=0)
    single = [(discs.sum(axis=0)[each] == 1).all() for each in discs]
    for scale, status in [(0.89, "wrong"), (1, "pass")]:
        radii = [r * (scale if alone else 1) for (_, _, r), alone in zip(field.nuclei, single, strict=True)]
        nuclei = [ellipse(x, y, r, r) & (grown < 2) for (x, y, _), r in zip(field.nuclei, radii, strict=True)]
        cut = ellipse(*field.others[-1], 9)
        cut[-1] = False
        write_tiff(attempt.now / "output/mask.tif", (sum(nuclei) + cut) * 255, field.pixel, unit="um")
        assert attempt.status("mask") == status
    for listed, status in [(nuclei, "pass"), ([*nuclei, cut], "wrong"), ([cut, *nuclei[1:]], "wrong")]:
        rows = (f"{number},{each.sum() * field.pixel**2:.2f}" for number, each in enumerate(listed, 1))
        # As ImageJ writes it when only the area is measured.
        (attempt.now / "output/nuclei.csv").write_text("\n".join([" ,Area", *rows]))
        assert attempt.status("areas") == status
        assert attempt.status("nothing-else") == "pass"
