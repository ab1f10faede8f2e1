"""No secret reaches a run, a log, the terminal or anything that is shared."""

import json
import shutil

import pytest

from tests.scored_runs import scored
from tests.support import STORED, wgym
from wgym_desktop.agents import make_agent
from wgym_desktop.catalog.tasks import load_task
from wgym_desktop.common import secrets
from wgym_desktop.common.secrets import redacted
from wgym_desktop.desktops.sandboxed import SandboxProvider
from wgym_desktop.model import events
from wgym_desktop.model.geometry import DEFAULT_SCREEN
from wgym_desktop.session.header import header_for

X = "Tr0ub4dor"
VARIABLES = {
    "OPENAI_KEY": "k1-0123456789abcdef",
    "AWS_SECRET_ACCESS_KEY": "wJalr/K7MDENG+bPxRfiCY",
    "LITELLM_MASTER_KEY": "sk-1234",
    "OPENAI_APIKEY": "k4-0123456789abcdef",
    "openrouter_api_key": "k5-0123456789abcdef",
    "DB_PASSWORD": "hunter2",
}
LEAKS = f"""
import os, subprocess
def act(turn):
    said = " ".join(os.environ[name] for name in {list(VARIABLES)})
    if turn.round == 1:
        print(said)
        return {{"actions": ["screenshot"], "reasoning": said, "response": {{"said": said}}}}
    if os.environ.get("SPAWN"):
        subprocess.run(["echo", "from a child:", said])
    raise RuntimeError(said)
"""


def everything_in(folder):
    return "".join(path.read_text("latin-1") for path in folder.rglob("*") if path.is_file())


def recorded_name(agent):
    task = load_task(str(STORED / "task"))
    return header_for(task, agent, SandboxProvider(DEFAULT_SCREEN), events.Limits()).agent


@pytest.mark.parametrize(
    "agent",
    [
        f"cmd:prog --password {X}",
        f"cmd:prog --url http://bob:{X}@localhost/v1",
        f'cmd:prog -H "Authorization: Bearer {X}"',
        f"cmd:prog -k sk-{X}",
        f"cmd:prog -p{X}",
        f"cmd:prog {X}",
        f"cmd:prog --pin={X}",
        f"cmd:env LOGIN={X} prog",
        f"cmd:sh -c 'prog {X}'",
        f'osworld:mine:Agent(api_key = "{X}")',
        f'osworld:mine:Agent(config={{"api_key": "{X}"}})',
        f'osworld:mine:Agent("{X}", model="m")',
    ],
)
def test_a_run_keeps_no_argument_that_may_be_a_secret(agent):
    assert X not in recorded_name(agent)


def test_a_name_keeps_what_is_harmless_and_still_tells_two_agents_apart():
    plain = ["cmd:python3 my/agent.py --model qwen3-vl:8b -v", 'osworld:mine:Agent(model="m", top_p=0.9)']
    assert list(map(recorded_name, plain)) == plain
    calls = [f'osworld:mine:Agent(api_key="{key}",mode="{mode}")' for key, mode in ("ka", "kb", "ja")]
    one, other, rotated = map(recorded_name, calls)
    assert one == rotated != other


@pytest.mark.parametrize(
    "pair",
    [
        "cmd:python m.py --checkpoint qwen2_5_vl_{}b_instruct",
        "cmd:python -m qwen25vl_agent_v{}",
        "cmd:prog --prompt-key=terse{}",
        "cmd:prog --max-output-token {}00",
    ],
)
def test_two_agents_that_differ_in_no_sure_secret_never_share_a_name(pair):
    assert recorded_name(pair.format(7)) != recorded_name(pair.format(72))


def test_what_looks_like_a_credential_is_struck_wherever_it_came_from(monkeypatch):
    monkeypatch.setattr(secrets, "_remembered", set())
    given = ["dummy-9f8e-7d6c", "tok.DUMMY.1234", "Tr0ub&dor33", "Hunter2xyz"]
    make_agent(
        "cmd:env --openai-key {} --auth {} --password '{}' -u bob:{} --mode fast1x".format(*given), None
    )
    assert redacted(given) == ["[key]"] * 4
    unknown = ["Bearer abc123.def456", "sk-proj-0123456789abcdefghij", "https://bob:pw4ever@localhost"]
    assert redacted(unknown) == ["Bearer [key]", "[key]", "https://bob:[key]@localhost"]
    assert redacted(harmless := "fast1x, as the bearer of sk-learn") == harmless


def test_a_password_that_is_also_a_folders_name_leaves_the_run_usable(task_folder, tmp_path, monkeypatch):
    monkeypatch.setenv("VNC_PASSWORD", tmp_path.name)
    wgym("run", task_folder, "--agent=noop", "--out", tmp_path / "run", status=1)
    wgym("grade", tmp_path / "run", status=1)


def test_what_an_agent_prints_or_raises_is_struck_everywhere(task_folder, tmp_path, monkeypatch):
    (tmp_path / "leaks.py").write_text(LEAKS)
    for name, value in VARIABLES.items():
        monkeypatch.setenv(name, value)
    agent, out = f"--agent=py:{tmp_path}/leaks.py:act", tmp_path / "out"
    done = [wgym("run", task_folder, agent, "--out", out / "run", status=1)]
    monkeypatch.setenv("SPAWN", "1")
    done += [wgym("eval", task_folder, agent, "--trials=1", "--out", out / "eval", status=0)]
    for name in VARIABLES:
        monkeypatch.delenv(name)
    wgym("export", out / "run", "--out", out / "run.html", status=0)
    wgym("report", out / "eval", "--out", out / "report.html", status=0)
    text = everything_in(out) + "".join(each.stdout + each.stderr for each in done)
    assert [name for name, value in VARIABLES.items() if value in text] == []
    assert "from a child: [key] [key]" in text
    assert str(tmp_path / "leaks.py") not in (out / "report.html").read_text()


def test_a_programs_own_password_is_struck_from_what_it_prints(task_folder, tmp_path):
    (program := tmp_path / "agent.sh").write_text('echo "logging in with $2" >&2; echo "as $2"; exit 1')
    done = wgym("run", task_folder, f"--agent=cmd:sh {program} --password {X}", "--out", tmp_path / "out/run")
    wgym("export", tmp_path / "out/run", "--format=atif", "--out", tmp_path / "out/run.json", status=0)
    assert "logging in with [key]" in done.stderr
    assert X not in done.stdout + done.stderr + everything_in(tmp_path / "out")


def test_a_password_that_format_1_stored_reaches_no_page(tmp_path):
    run = shutil.copytree(STORED / "run", tmp_path / "run")
    header = json.loads((run / "run.json").read_text()) | {"agent": f"cmd:prog --password {X}"}
    (run / "run.json").write_text(json.dumps(header))
    wgym("report", run, "--out", tmp_path / "out/report.html", status=0)
    wgym("export", run, "--format=atif", "--out", tmp_path / "out/run.json", status=0)
    assert X not in everything_in(tmp_path / "out")


def test_a_traceback_in_a_reports_page_names_no_folder(tmp_path):
    [run] = scored(tmp_path / "runs", "mine", "books", "x")
    text = (run / "events.jsonl").read_text()
    crash = '"agent_crashed","detail":"File /srv/ada/tools/helper.py, line 3"'
    (run / "events.jsonl").write_text(text.replace('"agent_crashed","detail":""', crash))
    wgym("report", run, "--out", tmp_path / "report.html", status=0)
    page = (tmp_path / "report.html").read_text()
    assert "…/helper.py" in page and "/srv/ada" not in page


@pytest.mark.parametrize(
    ("name", "value", "text", "cleaned"),
    [
        ("PGPASSWORD", "a'b\"c\\d9", repr("a'b\"c\\d9"), "'[key]'"),
        ("MY_TOKEN", "a/b+c=0123456", "?t=a%2Fb%2Bc%3D0123456", "?t=[key]"),
        ("DATABASE_URL", "postgres://bob:s3cr3tpw@db/x", "no entry for s3cr3tpw", "no entry for [key]"),
        ("DB_PASSWORD", "123456", "step 1234567", "step 1234567"),
        ("SORT_KEY", "surname", "sort by surname", "sort by surname"),
        ("MAX_TOKENS", "128000", "128000 tokens", "128000 tokens"),
        ("OPENAI_API_KEY", "EMPTY", "EMPTY cell", "EMPTY cell"),
        ("SSH_KEY_PATH", "/keys/id_ed25519", "/keys/id_ed25519", "/keys/id_ed25519"),
    ],
)
def test_a_secret_is_struck_however_it_is_spelled_and_a_setting_is_not(
    monkeypatch, name, value, text, cleaned
):
    monkeypatch.setenv(name, value)
    assert redacted(text) == cleaned
