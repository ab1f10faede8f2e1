"""The kept scripts of users' own tasks, played in the real app.

The suite judges only the files that they saved. Run this with `pytest tests/catalog/proof_own_tasks.py`.
"""

from pathlib import Path

import pytest

from tests.support import wgym_json

SCRIPTS = sorted(Path(__file__).parents[1].glob("own_tasks/*/trials/*.jsonl"))


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda script: script.stem)
def test_a_kept_script_gets_its_verdict(script, tmp_path):
    result = wgym_json("run", script.parents[1], "--agent", f"script:{script}", "--out", tmp_path / "run")
    assert result["passed"] is ("# expect: pass" in script.read_text())
