"""The generated town: its inputs repeat, and no seed leaves a decision to rounding."""

import pytest
from shapely import Point, Polygon

from tests.tasks.test_qgis_checks import modelled_flood, planned_works, safety_audit
from wgym_desktop.apps_setup.qgis.projection import degrees
from wgym_desktop.catalog.tasks import load_task
from wgym_desktop.model.task import EFFORT

SEEDS = range(4)


@pytest.mark.parametrize("name", ["works-notice", "flood-exposure", "collision-map"])
def test_a_seed_always_gives_the_same_inputs_and_another_does_not(tmp_path, name):
    written = []
    for number, seed in enumerate((1, 1, 2)):
        task, folder = load_task(f"qgis/{name}", seed=seed), tmp_path / str(number)
        folder.mkdir()
        task.workflow.write_inputs(folder)
        written.append({path.name: path.read_bytes() for path in folder.iterdir()})
        assert task.oracle_steps in EFFORT[task.difficulty]
    assert written[0] == written[1] != written[2]


def test_the_projection_agrees_with_proj():
    assert degrees(525_000, 4_950_000) == pytest.approx((-122.684429074712, 44.7029391833082), abs=2e-8)


@pytest.mark.parametrize("seed", SEEDS)
def test_coarse_and_fine_buffers_touch_the_same_parcels(seed):
    works = planned_works(seed)
    for drawn in (works.line.buffer(works.metres, quad_segs=5), works.line.buffer(works.metres + 0.9)):
        touched = [each for each in works.layers[1].features if drawn.intersects(each["geometry"])]
        assert touched == works.parcels_within(works.metres)


@pytest.mark.parametrize("seed", SEEDS)
def test_only_the_infeasible_order_lacks_a_distance(seed):
    usual, stuck = planned_works(seed), planned_works(seed, awaiting_resolution=True)
    assert (usual.kind, usual.hours) in usual.distances
    assert (stuck.kind, stuck.hours) not in stuck.distances
    assert stuck.order != stuck.resolved


@pytest.mark.parametrize("seed", SEEDS)
def test_the_flood_leaves_no_slivers_or_near_misses(seed):
    flood = modelled_flood(seed)
    water = flood.design["geometry"]
    near = [each for each in flood.layers[1].features if water.distance(each["geometry"]) < 0.1]
    assert [each["parcel_id"] for each in near] == [each["parcel_id"] for each in flood.pieces]
    assert min((water & each["geometry"]).area for each in near) > 2


@pytest.mark.parametrize("seed", SEEDS)
def test_each_collision_is_in_one_ward_and_counts_alone_mislead(seed):
    audit = safety_audit(seed)
    points = [Point(each["longitude"], each["latitude"]) for each in audit.counted]
    for ward in audit.layers[0].features:
        outline = Polygon([degrees(*corner) for corner in ward["geometry"].exterior.coords])
        assert sum(map(outline.contains, points)) == audit.counts[ward["name"]]
    assert audit.counts[audit.worst] < max(audit.counts.values())
