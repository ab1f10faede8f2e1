"""Tutorials made from the oracle."""

import json

import pytest
from PIL import Image

from tests.support import wgym, wgym_json
from wgym_desktop.catalog.tasks import load_task
from wgym_desktop.model.actions import Click, Type
from wgym_desktop.model.events import Guided
from wgym_desktop.model.guide import passages, thinned
from wgym_desktop.model.oracle import ClickOn, Find, Say, press
from wgym_desktop.model.task import Stage, Workflow
from wgym_desktop.runs.run import Run
from wgym_desktop.session.guides import example_for


def test_the_text_names_widgets_keys_and_text_and_no_pixels():
    oracle = [
        Say("Open it."),
        Click(x=311, y=9),
        ClickOn(Find("OK*"), count=2),
        Type(text="a\t"),
        Say("Look."),
    ]
    workflow = Workflow("", [Stage("one", "Do one.", None, oracle)], save=[press("ctrl+s")])
    assert "\n".join(passage.text for passage in passages(workflow)).split("\n") == [
        "",
        "Stage 1: Do one.",
        '- Open it. [double-click "OK", type "a\\t"]',
        "- Look.",
        "",
        "Last: save.",
        "- press ctrl+s",
    ]


def test_the_example_is_the_first_seed_that_shares_no_answer(ledger):
    # Seed 1000 has the tax of seed 0, and seed 1001 its rent.
    assert example_for(load_task(str(ledger), 0)).seed == 1002


def test_a_variants_guide_is_of_the_feasible_job(ledger_variant):
    assert example_for(load_task(str(ledger_variant))).feasible


def test_a_guide_that_would_give_the_answer_away_is_refused(ledger, tmp_path):
    (ledger / "task.py").write_text((ledger / "task.py").read_text().replace("seed % 7", "0"))
    done = wgym("run", ledger, "--agent", "noop", "--guide", "text", "--out", tmp_path / "run", status=2)
    assert "gives away one such as '700'" in done.stderr


def test_a_text_guide_reaches_the_model_in_its_instruction_and_is_stored(ledger, serve, tmp_path):
    service = serve("openai")
    flags = ["--endpoint", service.endpoint, "--out", tmp_path / "run"]
    assert (
        "cannot have --guide video"
        in wgym("run", ledger, "--agent", "openai", "--guide", "video", *flags).stderr
    )
    wgym("run", ledger, "--agent", "openai", "--guide", "text", *flags, status=1)
    assert "The rent is 701." in service.last["input"][0]["content"][0]["text"]
    [guided] = Run.open(tmp_path / "run").all(Guided)
    assert (guided.kind, guided.seed) == ("text", 1002)


def test_a_video_guide_is_filmed_once_and_interleaves_text_with_frames(ledger, serve, tmp_path):
    opening = wgym("start", ledger, "--guide", "video", "--out", tmp_path / "shell", "--json", status=0)
    wgym("finish", tmp_path / "shell")
    guide = json.loads(opening.stdout)["guide"]
    after = {guide[n - 1]["text"][:10]: part["picture"] for n, part in enumerate(guide) if "picture" in part}
    assert list(after) == ["- The rent", "- The tax "]
    assert len({Image.open(path).tobytes() for path in after.values()}) == 2
    assert "Filming" in opening.stderr

    service = serve("claude", [Type(text="a")])
    flags = ["--agent", "claude", "--endpoint", service.endpoint, "--out", tmp_path / "run"]
    assert "Filming" not in wgym("run", ledger, "--guide", "video", *flags, status=1).stderr
    kinds = [block["type"] for block in service.last["messages"][0]["content"]]
    assert kinds == ["text", "text", "image", "text", "image", "text", "text", "image"]
    assert service.rejections == []


def test_an_oracle_that_fails_its_own_checks_makes_no_guide(ledger, tmp_path):
    code = (ledger / "task.py").read_text()
    (ledger / "task.py").write_text(code.replace("{name}={each};", "{name}=1{each};"))
    result = wgym_json(
        "run", ledger, "--agent", "noop", "--guide", "video", "--out", tmp_path / "run", status=3
    )
    assert "the oracle failed while filming" in result["ended"]["detail"]


@pytest.mark.parametrize(("frames", "kept"), [(2, [2, 7]), (20, list(range(10)))])
def test_thinning_keeps_all_the_text_and_spreads_the_frames(frames, kept):
    parts = [part for n in range(10) for part in (str(n), Image.new("L", (1, 1), n))]
    thin = thinned(parts, frames)
    assert [part.getpixel((0, 0)) for part in thin if not isinstance(part, str)] == kept
    assert "\n".join(part for part in thin if isinstance(part, str)) == "\n".join("0123456789")
