"""Two short plays in the real Calc, graded by OSWorld's own compare_table."""

import http.server
import json

import av
import pytest
from PIL import Image

from tests.osworld_tasks import calc_task, listening, served, written
from tests.support import wgym, wgym_json
from wgym_desktop.catalog.apps import load_app
from wgym_desktop.model.events import Note
from wgym_desktop.runs.run import Run
from wgym_desktop.sandbox.install import install

UI_TARS = (
    "osworld:mm_agents.uitars15_v2:UITarsAgent"
    '(model="stand-in", model_type="doubao", max_tokens=100, top_p=None, temperature=0,'
    " max_trajectory_length=None, max_image_history_length=5, language='English')"
)

SLIPS = """
class Agent:
    def predict(self, instruction, obs):
        steps = [{"action_type": "TYPING", "text": "21"}, {"action_type": "PRESS", "key": "enter"}]
        return "Twenty-one.", [*steps, "DONE"]
"""


@pytest.fixture(scope="module")
def calc():
    install(load_app("calc"))


def model_saying(replies, requests):
    class Handler(http.server.BaseHTTPRequestHandler):
        def do_POST(self):
            requests.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response(200)
            self.end_headers()
            reply = {"choices": [{"message": {"content": replies[len(requests) - 1]}}]}
            self.wfile.write(json.dumps(reply).encode())

    return listening(Handler)


def test_osworlds_own_agent_passes_a_calc_task_and_the_run_exports_as_its_results(calc, tmp_path):
    run, requests = tmp_path / "run", []
    replies = [
        "Thought: The cursor is on the price.\nAction: type(content='12\\n')",
        "Thought: That is all.\nAction: finished(content='')",
    ]
    with served(tmp_path / "web") as (address, asked), model_saying(replies, requests) as model:
        task = written(calc_task(tmp_path / "web", address), tmp_path / "libreoffice_calc")
        keys = {"DOUBAO_API_URL": model, "DOUBAO_API_KEY": "x"}
        result = wgym_json("run", task, "--agent", UI_TARS, "--out", run, env=keys, status=0)

    assert (result["task"], result["outcome"]) == ("libreoffice_calc/raise-price", "success")
    assert sorted(asked) == ["/gold.csv", "/gold.xlsx", "/parts.xlsx"]
    assert [request["model"] for request in requests] == ["stand-in"] * 2
    assert "Set the price of Bolt to 12." in json.dumps(requests[0])
    # The agent never saved. The postconfig did, and nothing of that is a step.
    stored = Run.open(run)
    assert [step.as_sent for step in stored.steps[1:]] == ['type "12"', "wait 0.5 s", "press enter", "done"]
    assert stored.steps[3].peek and not stored.ended.unsaved
    assert "no such window" not in stored.all(Note)[-1].text
    assert (run / "files/_home/late/gold.csv").is_file()

    wgym("export", run, "--format", "osworld", "--out", tmp_path / "results", status=0)
    folder = tmp_path / "results/pyautogui/screenshot/stand-in/libreoffice_calc/raise-price"
    rows = [json.loads(line) for line in (folder / "traj.jsonl").read_text().splitlines()]
    assert [(row["step_num"], row["action"], row["done"]) for row in rows] == [
        (1, "pyautogui.write('12')", False),
        (1, "pyautogui.sleep(0.5)", False),
        (1, "pyautogui.hotkey('enter')", False),
        (2, "DONE", True),
    ]
    assert rows[0]["response"] == replies[0]
    assert {Image.open(folder / row["screenshot_file"]).size for row in rows} == {(1920, 1080)}
    assert float((folder / "result.txt").read_text()) == 1
    with av.open(folder / "recording.mp4") as film:
        assert film.streams.video[0].frames > 0


def test_a_wrong_value_fails_at_its_rule_and_is_graded_again_with_the_server_gone(calc, tmp_path):
    run = tmp_path / "run"
    (tmp_path / "slips.py").write_text(SLIPS)
    with served(tmp_path / "web") as (address, _):
        task = written(calc_task(tmp_path / "web", address), tmp_path / "libreoffice_calc")
        result = wgym_json(
            "run", task, "--agent", "osworld:slips:Agent", "--out", run, cwd=tmp_path, status=1
        )

    [stage] = result["stages"]
    assert (result["outcome"], stage["status"]) == ("incorrect", "wrong")
    assert "rule 2 (sheet_data)" in stage["detail"]
    assert wgym_json("grade", run, status=1)["stages"] == [stage]
    assert wgym_json("explain", run)["findings"][0]["label"] == "wrong_result"
