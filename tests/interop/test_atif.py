"""Trajectories, held against Harbor's own validator."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

from tests.export.test_sharing import command
from tests.pages import stored, sums
from wgym_desktop.model import events
from wgym_desktop.model.shorthand import parse_line
from wgym_desktop.runs.run import Run
from wgym_desktop.runs.writer import RunWriter

HARBOR = "harbor==0.26.0"


@pytest.fixture(scope="module")
def problems(tmp_path_factory):
    """Harbor asks for Python 3.12 and much else, but its validator runs straight from the wheel."""
    folder = tmp_path_factory.mktemp("harbor")
    options = ["-q", "--no-deps", "--only-binary=:all:", "--python-version=3.12", "-d", folder]
    subprocess.run([sys.executable, "-m", "pip", "download", *options, HARBOR], check=True)
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(next(folder.glob("*.whl")))
        from harbor.utils.trajectory_validator import TrajectoryValidator

    def check(path):
        (validator := TrajectoryValidator()).validate(path)
        return validator.errors

    return check


def test_runs_of_many_seeds_export_together_and_share_their_pictures(tmp_path, problems):
    for seed in range(3):
        stored(tmp_path / f"eval/sums/{seed}", sums(1240), id=f"../{seed}", seed=seed, task="../../a/sums")
    command("export", tmp_path / "eval", "--format", "atif", "--out", out := tmp_path / "out")
    paths = sorted(out.glob("*.json"))
    assert [path.name[:12] for path in paths] == [f"a-sums-seed{seed}" for seed in range(3)]
    assert [problems(path) for path in paths] == [[]] * 3
    assert len(list((out / "images").iterdir())) == 7
    next((out / "images").iterdir()).unlink()
    assert "does not exist" in problems(paths[0])[0]


def test_a_trajectory_tells_who_did_what_and_at_what_cost(tmp_path, problems):
    plain = stored(tmp_path / "plain", sums(1420))
    origin = events.Origin(id="0", folder="/srv/ada/run", step=2)
    changes = {"agent": "claude:opus", "instruction": "Add up.", "origin": origin}
    writer = RunWriter(tmp_path / "run", plain.header.model_copy(update=changes))
    for blob in plain.blobs.folder.iterdir():
        writer.run.blobs.add(blob.read_bytes())
    usage = events.Usage(input=10, cache_read=200, cache_write=30, output=4, cost=0.25)

    def step(index, round_, line, actor="agent", **more):
        fields = {"round": round_, "actor": actor, "action": line and parse_line(line), **more}
        return plain.steps[index].model_copy(update=fields)

    for event in (
        plain.steps[0],
        events.Round(index=1, actor="prelude", seconds=0),
        step(1, 1, "key a", "prelude"),
        events.Round(index=2, actor="agent", seconds=1, usage=usage),
        step(2, 2, "key b"),
        events.Note(kind="hint", text="Look closer."),
        events.Round(index=3, actor="agent", seconds=1, usage=usage, reasoning="In /srv/ada/run \ud800"),
        step(3, 3, "zoom 0 0 10 20"),
        step(4, 3, "key d", "person", proposed=parse_line("right_click 1 2")),
        step(5, 3, None, sent="clik", error="unknown action"),
        step(6, 3, "type x", "person"),
    ):
        writer.append(event)
    command("export", tmp_path / "run", "--format", "atif", "--out", path := tmp_path / "run.json")
    assert problems(path) == []
    trajectory = json.loads(path.read_text())
    opening, copied, hint, reply, person = trajectory["steps"]
    assert [each["source"] for each in trajectory["steps"]] == ["user", "agent", "user", "agent", "user"]

    def picture(part):
        return Image.open(tmp_path / part["source"]["path"])

    assert opening["message"][0]["text"] == "Add up."
    assert picture(opening["message"][1]).tobytes() == plain.frame(plain.steps[1]).tobytes()
    assert copied["is_copied_context"] and "metrics" not in copied
    assert (hint["message"], reply["reasoning_content"]) == ("Look closer.", "In …/run ?")
    calls = [(each["function_name"], each["arguments"]) for each in reply["tool_calls"]]
    assert calls == [("zoom", {"region": [0, 0, 10, 20]}), ("click", {"x": 1, "y": 2, "button": "right"})]
    zoomed, changed, invalid = (each["content"] for each in reply["observation"]["results"])
    assert picture(zoomed[0]).size == (100, 200)
    assert "press d" in changed[0]["text"] and "unknown action" in invalid[0]["text"]
    assert 'type "x"' in person["message"][0]["text"]
    metrics = {"prompt_tokens": 240, "cached_tokens": 200, "completion_tokens": 4, "cost_usd": 0.25}
    assert reply["metrics"] == metrics and trajectory["final_metrics"]["total_cost_usd"] == 0.25
    assert trajectory["agent"]["model_name"] == "opus" and "passed" not in trajectory["extra"]


def test_a_run_whose_app_never_opened_is_still_a_trajectory(tmp_path, problems):
    stored(tmp_path / "run", Run(Path(), sums(1).header))
    command("export", tmp_path / "run", "--format", "atif", "--out", tmp_path / "run.json")
    assert problems(tmp_path / "run.json") == []
