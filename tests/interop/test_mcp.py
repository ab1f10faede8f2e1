"""`wgym mcp`, through the SDK's own client."""

import asyncio
import base64
import io
import os
import threading
from pathlib import Path

import jsonschema
from mcp import Client, StdioServerParameters
from PIL import Image

from tests.support import EXAMPLE, WGYM, descendants, survivors, wait_until
from wgym_desktop.desktops.sandboxed import SandboxProvider
from wgym_desktop.interop.mcp import server as mcp_server
from wgym_desktop.model.actions import ACTION_TYPES
from wgym_desktop.model.errors import WgymError
from wgym_desktop.model.events import Progress, Round
from wgym_desktop.runs.run import Run
from wgym_desktop.session.config import RunConfig
from wgym_desktop.session.preparing import prepare_for_caller


def client_of(*arguments, mode="auto", **env):
    command = [*WGYM, "mcp", *map(str, arguments)]
    return Client(
        StdioServerParameters(command=command[0], args=command[1:], env=os.environ | env), mode=mode
    )


def words(result):
    return "\n".join(part.text for part in result.content if part.type == "text")


def test_a_client_plays_a_task_to_a_pass_and_hears_nothing_of_its_checks(sqlitebrowser, tmp_path):
    run = tmp_path / "run"
    calls = [
        ("instruction", {}),
        ("click", {"x": 215, "y": 88, "reasoning": "Browse."}),
        ("click", {"x": "here"}),
        ("drag", {"path": [[117, 196], [118, 196]]}),
        ("type", {"text": "12\n"}),
        ("key", {"keys": "ctrl+s"}),
        ("done", {}),
        ("screenshot", {}),
    ]

    async def play():
        async with client_of(EXAMPLE, "--out", run) as client:
            tools = {tool.name: tool for tool in (await client.list_tools()).tools}
            assert not run.exists()
            return tools, [await client.call_tool(*call) for call in calls]

    tools, results = asyncio.run(play())
    assert tools.keys() == {"instruction", *ACTION_TYPES}
    schemas = [jsonschema.Draft202012Validator(tools[name].input_schema) for name, _ in calls]
    valid = [schema.is_valid(call[1]) for schema, call in zip(schemas, calls, strict=True)]
    assert [number for number, each in enumerate(valid) if not each] == [2]
    assert [number for number, each in enumerate(results) if each.is_error] == [2, 7]
    assert "price of Bolt" in words(results[0]) and "y: is required" in words(results[2])
    assert Image.open(io.BytesIO(base64.b64decode(results[1].content[-1].data))).size == (1440, 900)
    told = repr(tools) + "".join(map(words, results[:6]))
    assert not [each for each in ("Bolt costs", "other items", "select", str(run)) if each in told]
    assert "Passed" in words(results[6]) and "is over" in words(results[7])
    stored = Run.open(run)
    assert stored.verdict.passed and stored.all(Round)[0].reasoning == "Browse."


def test_a_watched_client_that_hangs_up_leaves_a_graded_run_and_no_process(task_folder, tmp_path, x_display):
    run, before = tmp_path / "run", descendants(os.getpid())
    # It prints on loading, and its check outlasts the client's patience with a server that is closing.
    code = (task_folder / "task.py").read_text()
    wait = f"while not os.path.exists({str(tmp_path / 'go')!r}): time.sleep(0.05)"
    code = code.replace("text = now", f"{wait}\n    text = now")
    (task_folder / "task.py").write_text(f"import os, time\nprint('noise'){code}")

    async def play():
        async with client_of(
            task_folder, "--out", run, "--watch", mode="legacy", DISPLAY=x_display
        ) as client:
            assert not (await client.call_tool("type", {"text": "hello"})).is_error
            return descendants(os.getpid()) - before

    try:
        started = asyncio.run(play())
        commands = [Path(f"/proc/{pid}/cmdline").read_text() for pid, _ in survivors(started)]
        assert any(each.endswith(f"ui\0{run}\0") for each in commands) and Run.open(run).verdict is None
    finally:
        (tmp_path / "go").touch()
    wait_until(lambda: not survivors(started))
    assert (Run.open(run).verdict.passed, Run.open(run).ended.reason) == (True, "stopped")


def test_a_slow_install_is_reported_in_place_of_a_timeout_and_a_failed_one_is_ours(tmp_path, monkeypatch):
    def provide(_provider, _app, report, _stopped):
        report(Progress("Installing", 0.4))
        told.wait(60)
        raise WgymError("the mirror is down")

    async def play():
        async with Client(server.server) as client:
            waiting = await client.call_tool("key", {"keys": "a"})
            told.set()
            return waiting, await client.call_tool("instruction", {})

    told, config = threading.Event(), RunConfig(task=str(EXAMPLE), agent="mcp", out=tmp_path / "run")
    monkeypatch.setattr(SandboxProvider, "provide", provide)
    monkeypatch.setattr(mcp_server, "PATIENCE_SECONDS", 0)
    server = mcp_server.McpServer(lambda: prepare_for_caller(config))
    waiting, failed = asyncio.run(play())
    assert words(waiting).startswith("Installing, 40%. Nothing was done")
    assert failed.is_error and "the mirror is down" in words(failed)
    assert server.session.verdict.result().outcome == "error"
