"""GIMP's workflows, on pictures that need no GIMP to read."""

import numpy as np
import pytest

from wgym_desktop.catalog.tasks import defining_folder
from wgym_desktop.common.folder_imports import run_module

EXHIBIT = run_module(defining_folder("gimp/redacted-exhibit") / "task.py")


@pytest.mark.parametrize(
    ("over_ink", "over_paper", "hides"),
    [(0, 0, True), (17, 17, True), (0, 1, True), (2, 14, False), (40, 40, False)],
)
def test_no_writing_can_be_brought_out_of_a_bar(over_ink, over_paper, hides):
    form, scan = EXHIBIT.Incident(0), np.full((768, 768), 240.0)
    scan[::3, ::3] = 60
    levels = np.where(scan == 60, over_ink, over_paper)
    found = EXHIBIT.goals.Overlay(0, form.sheet, levels, scan, np.zeros_like(scan))
    assert len(list(EXHIBIT.goals.redacted(form, found))) == (0 if hides else len(form.withheld))
