"""The Python API and the Gymnasium environment."""

import gc
import json
import os
import runpy
import subprocess
import sys
import threading
import warnings

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import wgym_desktop
from tests.support import EXAMPLE, REPOSITORY, SAY_HELLO, descendants, probe_task, survivors, wait_until
from wgym_desktop import InputError, WgymError
from wgym_desktop.model.actions import Done
from wgym_desktop.model.events import Step
from wgym_desktop.runs.run import Run
from wgym_desktop.session.forks import Fork
from wgym_desktop.session.live import RemoteEpisode
from wgym_desktop.session.protocol import Hint, PersonInput, Press

ENV = "wgym_desktop:wgym/Desktop-v0"
SMALL = (640, 480)


def python(code, *arguments):
    done = subprocess.run(
        [sys.executable, "-c", code, *arguments], capture_output=True, text=True, timeout=120
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_the_example_passes_and_its_run_reads_back(sqlitebrowser, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "argv", ["example", str(tmp_path / "run")])
    names = runpy.run_path(str(REPOSITORY / "examples/play_in_python.py"))
    result = names["result"]
    assert (result.passed, result.steps, result.findings) == (True, 4, ())
    assert wgym_desktop.load(tmp_path / "run") == result == names["episode"].finish()
    with pytest.raises(InputError, match="is over"):
        names["episode"].step("key a")
    with pytest.raises(InputError, match="say who is to go on"):
        Fork(Run.open(result.run), 1).prepare()


def test_a_person_attaches_between_calls_and_can_end_the_episode(task_folder, tmp_path):
    with wgym_desktop.start(task_folder, out=tmp_path / "run", screen=SMALL) as episode:
        failed = episode.step("clik 1 2", "type x")
        assert (failed.step, failed.ended) == (1, None) and "did you mean 'click'" in failed.error
        window = RemoteEpisode.playing(Run.open(episode.run))
        (following := threading.Thread(target=window.follow)).start()
        window.obey(Hint("Say hello."))
        assert wait_until(lambda: episode.observe().messages) == ("Say hello.",)
        window.obey(Press("take_over"))
        window.obey(PersonInput(Done()))
        following.join()
        assert episode.step("type hello").ended == "the agent finished"
        assert episode.finish().steps == 2


def test_an_action_that_is_done_is_answered_although_a_person_has_taken_over(task_folder, tmp_path):
    with wgym_desktop.start(task_folder, out=tmp_path / "run", screen=SMALL) as episode:
        played = episode._session.episode
        played.listeners.append(lambda event: isinstance(event, Step) and played.gate.take_over())
        assert episode.step("type hello").step == 1 and played.gate.state.taken_over
        played.gate.hand_back()


def test_run_takes_a_function_and_the_result_names_the_root_cause(task_folder, tmp_path):
    result = wgym_desktop.run(task_folder, lambda turn: ["type hullo", "done"], out=tmp_path / "run")
    [stage], cause = result.stages, result.findings[0]
    assert (result.outcome, stage.expected, stage.found) == ("incorrect", "hello", "hullo")
    assert (cause.label, cause.stage, cause.step) == ("wrong_result", "greet", 1)


@pytest.mark.parametrize(
    ("options", "cause"),
    [({"sead": 1}, "sead: is not a known"), ({"screen": (9, 9)}, "outside 640x480"), ({"seed": -1}, "seed")],
)
def test_a_bad_option_is_named_and_leaves_no_run(tmp_path, options, cause):
    with pytest.raises(InputError, match=cause):
        wgym_desktop.start(EXAMPLE, out=tmp_path / "run", **options)
    assert not list(tmp_path.iterdir())


def test_gymnasium_is_not_imported_until_it_is_wanted_and_an_open_episode_is_graded_at_exit(
    task_folder, tmp_path
):
    code = f"""if True:
        import sys, wgym_desktop, wgym_desktop.cli
        assert not {{"gymnasium", "mcp", "pydantic"}} & sys.modules.keys()
        wgym_desktop.start
        assert not {{"gymnasium", "mcp"}} & sys.modules.keys()
        import gymnasium
        env = gymnasium.make({ENV!r}, task=sys.argv[1], out=sys.argv[2], screen={SMALL})
        print(env.reset()[1]["run"], end="")
    """
    assert wgym_desktop.load(python(code, task_folder, tmp_path / "runs")).ended == "it was stopped"


def test_gymnasiums_checker_has_nothing_to_say(task_folder, tmp_path):
    with warnings.catch_warnings(action="error", category=UserWarning):
        env = gymnasium.make(ENV, task=task_folder, out=tmp_path / "runs", screen=SMALL)
        with env:
            check_env(env.unwrapped)


def test_an_environment_pays_for_a_pass_at_the_end(sqlitebrowser, tmp_path):
    actions = map(json.loads, (EXAMPLE / "price.jsonl").read_text().splitlines())
    with gymnasium.make(ENV, task=str(EXAMPLE), out=tmp_path) as env:
        assert "Bolt" in env.reset(seed=7)[1]["instruction"]
        steps = [env.step(each) for each in (*actions, "key ctrl+s", "zoom 0 0 50 400", "done")]
    assert [step[1:4] for step in steps] == [(0, False, False)] * 5 + [(1, True, False)]
    assert all(step[0] in env.observation_space for step in steps)
    assert wgym_desktop.load(steps[-1][4]["run"]).seed == 7


def test_stages_pay_their_share_in_a_vector_and_a_limit_truncates(ledger, tmp_path):
    options = {"task": ledger, "out": tmp_path / "runs", "screen": SMALL, "reward": "stages", "max_rounds": 3}
    with gymnasium.make(ENV, **options) as older:
        older.reset()
        envs = gymnasium.make_vec(ENV, 2, "async", **options)
    # The older one has closed, though the vector's processes were forked while it was open.
    try:
        envs.reset(seed=[0, 1])
        assert envs.step(("type rent=700;", "type rent=700;"))[1].tolist() == [1 / 3, 0]
        envs.step(("type tax=40;", {"type": "move", "x": np.int64(5), "y": 5}))
        _, rewards, terminated, truncated, _ = envs.step(("type forged", "done"))
    finally:
        envs.close()
    assert rewards.tolist() == [-2 / 3, 0]
    assert (terminated.tolist(), truncated.tolist()) == ([False, True], [True, False])


def test_a_broken_check_raises_and_a_dropped_environment_leaves_nothing(base_root, tmp_path):
    task = probe_task(tmp_path / "task", SAY_HELLO.replace("text = now", "text = 1 / 0 or now"))
    env, before = (
        gymnasium.make(ENV, task=task, out=tmp_path / "runs", screen=SMALL),
        descendants(os.getpid()),
    )
    env.reset()
    with pytest.raises(WgymError, match="ZeroDivisionError"):
        env.step("done")
    run = tmp_path / env.reset()[1]["run"]
    started = descendants(os.getpid()) - before
    assert started
    del env
    gc.collect()
    wait_until(lambda: Run.open(run).verdict)
    wait_until(lambda: not survivors(started))
