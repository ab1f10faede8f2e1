"""The facts of ImageJ's regions."""

import zipfile

import pytest
from roifile import ROI_OPTIONS, ROI_TYPE, ImagejRoi

from tests.support import REPOSITORY
from wgym_desktop.apps_setup.imagej.goals import pixels_by_region
from wgym_desktop.sdk import Conclusive, Snapshot, read_facts

SAVED = REPOSITORY / "tests/saved/imagej"


def test_regions_that_imagej_saved_cover_the_pixels_that_it_measured():
    saved = read_facts(Snapshot(SAVED), "RoiSet.zip")
    areas = {name: mask.sum() for name, mask in pixels_by_region(saved).items()}
    assert areas == {"left kidney": 316, "0003-0125-0125": 1225}
    assert saved["Regions"]["left kidney"]["position"] == 3


def test_curved_regions_cover_the_pixels_that_imagej_measured(tmp_path):
    bounds = {"left": 71, "top": 96, "right": 109, "bottom": 161}
    spline = ImagejRoi.frompoints([[70.5, 107], [66, 128], [70.5, 149], [51, 148.5], [51, 107.5]])
    spline.roitype, spline.options = ROI_TYPE.POLYGON, spline.options | ROI_OPTIONS.SPLINE_FIT
    for roi, area in [
        (ImagejRoi(roitype=ROI_TYPE.OVAL, **bounds), 1946),
        (ImagejRoi(roitype=ROI_TYPE.RECT, rounded_rect_arc_size=20, **bounds), 2386),
        (spline, 1044),
    ]:
        (tmp_path / "a.roi").write_bytes(roi.tobytes())
        [pixels] = pixels_by_region(read_facts(Snapshot(tmp_path), "a.roi")).values()
        assert pixels.sum() == area


def test_a_region_by_itself(tmp_path):
    path = zipfile.ZipFile(SAVED / "RoiSet.zip").extract("left kidney.roi", tmp_path)
    assert list(read_facts(Snapshot(tmp_path), path.rpartition("/")[2])["Regions"]) == ["left kidney"]


@pytest.mark.parametrize("name", ["RoiSet.zip", "a.roi"])
def test_a_damaged_file_is_wrong(tmp_path, name):
    (tmp_path / name).write_bytes((SAVED / "RoiSet.zip").read_bytes()[:100])
    with pytest.raises(Conclusive) as raised:
        read_facts(Snapshot(tmp_path), name)
    assert raised.value.result.status == "wrong"
