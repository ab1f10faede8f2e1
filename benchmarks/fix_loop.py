"""How long it takes to ask an agent again, and to retry a stage. The method is in docs/performance.md.

Usage: python benchmarks/fix_loop.py
"""

import statistics
import subprocess
import sys
import time
from pathlib import Path

from wgym_desktop.diagnosis.explain import explain
from wgym_desktop.runs.run import Run
from wgym_desktop.sandbox.home import scratch

EXAMPLES = Path(__file__).parents[1] / "examples"
TASK = "gnucash/supplier-bills"
STAGES = ("bill-1", "bill-2", "payments")
REPEATS = 3


def seconds_of(*words, statuses=(0,)):
    began = time.monotonic()
    done = subprocess.run([Path(sys.executable).with_name("wgym"), *map(str, words)], capture_output=True)
    assert done.returncode in statuses, done.stderr.decode()
    return time.monotonic() - began


def median_of(*words):
    return statistics.median(seconds_of(*words) for _ in range(REPEATS))


def asking(folder):
    agent = f"py:{EXAMPLES}/agents/two_part_agent.py:Agent"
    seconds_of("run", EXAMPLES / "raise-price", "--agent", agent, "--out", folder, statuses=(0, 1))
    for times in (1, 10):
        print(f"wgym ask --times {times}: {median_of('ask', folder, '--at', 1, '--times', times):.2f} s")


def retrying(folder, stage):
    seconds_of("run", TASK, "--agent", f"oracle:slip={stage}", "--out", folder, statuses=(1,))
    fork = ["fork", folder, "--at", at := explain(Run.open(folder))[0].retry_from, "--agent", "oracle"]
    whole, until = median_of(*fork), median_of(*fork, "--until", stage)
    five = median_of(*fork, "--until", stage, "--times", 5)
    print(f"{stage}, from step {at}: a fork {whole:.1f} s, until {until:.1f} s, five {five:.1f} s")


if __name__ == "__main__":
    with scratch() as runs:
        asking(runs / "asked")
        for each in STAGES:
            retrying(runs / each, each)
