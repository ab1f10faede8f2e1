"""How soon the window shows a failed run of 400 steps.

Usage: python benchmarks/opening.py
"""

import statistics
import time

from wgym_desktop.agents.oracle import OracleAgent, oracle_agent
from wgym_desktop.catalog.tasks import DEMO_SLIP, DEMO_TASK
from wgym_desktop.model.actions import Click
from wgym_desktop.runs.run import Run
from wgym_desktop.sandbox.home import scratch
from wgym_desktop.session.config import RunConfig
from wgym_desktop.session.preparing import prepare
from wgym_desktop.ui.main_window import MainWindow
from wgym_desktop.ui.qt import start_qt

STEPS = 400
TABS = [Click(x=x, y=126) for x in (70, 202, 370, 560, 202, 70, 560)]


def main():
    with scratch() as folder:
        config = RunConfig(task=DEMO_TASK, agent=DEMO_SLIP, out=folder)
        script = oracle_agent(config.load_task(), DEMO_SLIP.partition(":")[2]).script
        session = prepare(config, agent=OracleAgent([("all", [*script, *TABS * STEPS])]))
        session.run()
        application, seconds = start_qt(), []
        for _ in range(5):
            window = MainWindow()
            window.resize(1366, 768)
            window.show()
            application.processEvents()
            began = time.monotonic()
            window.show_run(Run.open(folder))
            application.processEvents()
            window.grab()
            seconds.append(time.monotonic() - began)
            steps, cause = len(window.run.steps) - 1, window.inspector.findings[0].where
            window.close()
    timing = f"median {statistics.median(seconds):.2f} s, most {max(seconds):.2f} s"
    print(f"{steps} steps, opened at {cause}: {timing}")


if __name__ == "__main__":
    main()
