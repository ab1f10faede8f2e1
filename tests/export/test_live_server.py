"""Who may reach the live page, and what it tells them."""

import http.client
import io
import json
import re
import socket
from urllib.parse import urlsplit

import pytest
from PIL import Image

from tests.diagnosis.stories import story
from tests.support import wait_until, wgym
from wgym_desktop.export.live_feed import Feed
from wgym_desktop.export.live_server import LiveServer
from wgym_desktop.model.errors import InputError
from wgym_desktop.model.events import Checked, Ended
from wgym_desktop.model.results import NamedResult
from wgym_desktop.session.config import RunConfig
from wgym_desktop.session.preparing import prepare, prepare_for_caller


def ask(address, path, method="GET", *, query=None, **headers):
    provider = urlsplit(address)
    connection = http.client.HTTPConnection(provider.netloc)
    connection.request(method, f"{path}?{provider.query if query is None else query}", headers=headers)
    response = connection.getresponse()
    return response.status, response.read()


@pytest.fixture
def server(ledger, tmp_path):
    episode = prepare(RunConfig(task=str(ledger), agent="oracle", out=tmp_path / "run")).episode
    with LiveServer(0) as serving:
        serving.show(episode)
        yield serving


def test_it_serves_only_its_own_page_with_the_token_on_loopback(server):
    address, gate = server.address, server.feed.episode.gate
    assert server.socket.getsockname()[0] == "127.0.0.1"
    strangers = [
        {"query": ""},
        {"query": f"token={server.token[:-1]}"},
        {"query": "token=%C3%A9%FF"},
        {"Host": "127.0.0.1.example"},
        {"Origin": "http://localhost:1"},
        {"Origin": "null"},
    ]
    for stranger in strangers:
        for path, method in (("/", "GET"), ("/news", "GET"), ("/screen", "GET"), ("/stop", "POST")):
            assert ask(address, path, method, **stranger)[0] == 403
    assert ask(address, "/stop")[0] == 405
    assert ask(address, "/picture")[0] == 400
    assert gate.stop_reason is None

    tunnel = {"Host": "localhost:9000", "Origin": "http://localhost:9000"}
    assert ask(address, "/pause", "POST", **tunnel)[0] == 200 and gate.paused
    assert ask(address, "/resume", "POST")[0] == 200 and not gate.paused


def test_a_busy_port_is_refused():
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(InputError, match="cannot listen"):
        LiveServer(taken.getsockname()[1])


@pytest.mark.parametrize(("agent", "is_told"), [("oracle", True), ("shell", False), ("human", False)])
def test_a_player_who_has_the_address_finds_no_results_there_until_the_end(ledger, tmp_path, agent, is_told):
    config = RunConfig(task=str(ledger), agent=agent, out=tmp_path / "run")
    episode = prepare_for_caller(config).episode
    slip = NamedResult(name="rent", status="wrong", expected="700", found="1")
    for event in (story().steps[0], Checked(step=0, results=[slip])):
        episode.run.add(event)
    feed = Feed(episode)
    assert ("Expected: 700" in feed.news(seen="", events=0, steps=0)) is is_told
    episode.run.add(Ended(reason="done"))
    assert "Expected: 700" in feed.news(seen="", events=0, steps=0)


def test_start_serves_the_page_until_it_has_the_verdict(ledger, tmp_path):
    started = wgym("start", ledger, "--out", tmp_path / "run", "--screen", "640x480", "--web", status=0)
    address = re.search(r"http://\S+", started.stderr)[0]
    as_a_page = f"{urlsplit(address).query}&page=1"

    def news():
        return json.loads(ask(address, "/news", query=as_a_page)[1])

    try:
        assert news()["live"]["withholds"]
        assert Image.open(io.BytesIO(ask(address, "/screen")[1])).size == (640, 480)
    finally:
        ask(address, "/stop", "POST")
    assert wait_until(lambda: news()["run"]["verdict"])[0] == "Failed: incomplete"
    ask(address, "/leave", "POST", query=as_a_page)
