"""Nothing that an agent is given tells an infeasible variant from its original."""

import json

from wgym_desktop.catalog.tasks import load_task
from wgym_desktop.runs.run import Run, withheld_header
from wgym_desktop.runs.trust import made_here
from wgym_desktop.session.config import RunConfig
from wgym_desktop.session.guides import example_for
from wgym_desktop.session.preparing import prepare_for_caller

OF_THE_RUN = {"id", "started", "signature"}


def begun(task):
    """The run's folder is made, and no app is opened."""
    config = RunConfig(task=str(task), agent="python", seed=4)
    return prepare_for_caller(config).episode


def shown(episode):
    header = json.loads((episode.run.folder / "run.json").read_text())
    return {field: value for field, value in header.items() if field not in OF_THE_RUN}


def test_a_built_in_variant_has_its_originals_header_until_it_ends():
    name = "homebank/card-import-infeasible"
    with begun(name.removesuffix("-infeasible")) as original, begun(name) as variant:
        assert shown(variant) == shown(original)
        assert "infeasible" not in variant.run.folder.name
    assert shown(variant)["task"] == name


def test_wgym_reads_the_true_header_while_the_run_is_played_and_after(ledger, ledger_variant):
    with begun(ledger) as original, begun(ledger_variant) as variant:
        assert shown(variant) == shown(original)
        assert Run.open(variant.run.folder).header == variant.run.header
    header = Run.open(variant.run.folder).header
    assert (header.task_source, made_here(header)) == (str(ledger_variant), True)
    assert not withheld_header(header.id).exists()


def test_a_variant_has_its_originals_guide():
    original, variant = (load_task(f"calc/sales-commission{end}", 4) for end in ("", "-infeasible"))
    assert example_for(variant).seed == example_for(original).seed == 1001
