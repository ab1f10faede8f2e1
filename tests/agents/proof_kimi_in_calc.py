"""A whole workflow in Calc through the `kimi` adapter, key by key, while every core is busy.

It takes minutes, so the suite leaves it out. Run it with `pytest tests/agents/proof_kimi_in_calc.py`.
"""

import contextlib
import os
import subprocess

from tests.services import KEY
from tests.services.key_by_key import KeyByKeyKimi
from tests.support import wgym, wgym_json
from wgym_desktop.model.actions import Type
from wgym_desktop.runs.run import Run

TASK = "calc/sales-commission"


@contextlib.contextmanager
def busy_cores():
    with contextlib.ExitStack() as running:
        for _ in os.sched_getaffinity(0):
            spinner = running.enter_context(subprocess.Popen(["sh", "-c", "while :; do :; done"]))
            running.callback(spinner.kill)
        yield


def test_kimi_passes_with_every_key_as_a_down_and_an_up(tmp_path, monkeypatch):
    wgym("run", TASK, "--agent", "oracle", "--out", tmp_path / "oracle", status=0)
    actions = [step.action for step in Run.open(tmp_path / "oracle").steps[1:]]
    monkeypatch.setenv(KeyByKeyKimi.key_variable, KEY)
    with KeyByKeyKimi(actions) as service, busy_cores():
        options = ["--agent", "kimi:kimi-k2.5", "--endpoint", service.endpoint, "--out", tmp_path / "run"]
        result = wgym_json("run", TASK, *options)
    assert (result["passed"], service.rejections) == (True, []), result
    steps = Run.open(tmp_path / "run").steps
    assert not any(step.error or isinstance(step.action, Type) for step in steps)
