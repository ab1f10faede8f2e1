"""Calc in the real sandbox, with the companion that answers its peeks."""

from tests.support import Probe, wait_until
from wgym_desktop.model.actions import Click, Screenshot


def test_calc_quits_with_its_last_window_and_the_taskbar_reopens_it(tmp_path):
    with Probe("calc/sales-commission", tmp_path / "run") as calc:
        title, program = calc.episode.last_step.window, calc.episode.desktop.program
        calc.do("key alt+f4")
        wait_until(lambda: program.exit_status() is not None)
        assert program.exit_status() == 0
        calc.do(Click(x=1390, y=885))
        wait_until(lambda: calc.do(Screenshot()).window == title)
