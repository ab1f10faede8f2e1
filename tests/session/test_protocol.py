"""The control protocol, as it goes between two processes."""

import contextlib
import pickle
import socket
import struct
from pathlib import Path

import pytest

from tests.diagnosis.stories import clicks, story
from wgym_desktop.model.actions import Done, MouseUp, Type
from wgym_desktop.model.breakpoints import Breakpoint
from wgym_desktop.model.errors import InputError
from wgym_desktop.model.events import Pending, Progress, Round
from wgym_desktop.model.gestures import StageEnd
from wgym_desktop.session import protocol
from wgym_desktop.session.channel import Channel, connect
from wgym_desktop.session.config import RunConfig
from wgym_desktop.session.control_server import serve_control
from wgym_desktop.session.preparing import prepare

HALF_A_PAIR = "\ud83d"


@pytest.mark.parametrize(
    "message",
    [
        protocol.Replace(Type(text="é\n")),
        protocol.SetBreakpoints(frozenset({Breakpoint("step", "3"), Breakpoint("loop")})),
        *map(protocol.PersonInput, [MouseUp(), Done(), StageEnd("Enter the bill")]),
        protocol.Hello(1, Path("/runs/caf\udce9")),
        protocol.LiveScreen(2, b"\n\x00\xff\n"),
        protocol.GateState(stop_reason="time_limit", breakpoints=frozenset({Breakpoint("finish")})),
        Round(index=1, actor="agent", seconds=1, reasoning=HALF_A_PAIR),
        Pending(Done(), (1, 2)),
        Progress("Installing", 0.5),
        *story(*clicks(1)).events,
    ],
    ids=lambda message: type(message).__name__,
)
def test_a_message_arrives_as_it_was_sent(message):
    one, other = map(Channel, socket.socketpair())
    one.send(message)
    assert other.receive() == message


@pytest.mark.parametrize(
    "sent",
    [pickle.dumps(print), b'["Press", {"button": "__init__"}]', b'["Popen", {}]', b'["Hint", 3]', b"[]"],
)
def test_what_is_no_message_ends_the_connection(sent):
    one, other = socket.socketpair()
    with one:
        one.sendall(struct.pack("!i", len(sent)) + sent)
        with pytest.raises(ConnectionError):
            Channel(other).receive()


def test_another_version_is_named_and_only_a_shell_takes_actions(ledger, tmp_path, monkeypatch):
    episode = prepare(RunConfig(task=str(ledger), agent="noop", out=tmp_path / "run")).episode
    with serve_control(episode, None):
        with contextlib.closing(connect(episode.run.folder)) as channel, pytest.raises(ConnectionError):
            channel.send(protocol.Act((Done(),), "", widgets=False))
            channel.receive()
        monkeypatch.setattr(protocol, "VERSION", 2)
        with pytest.raises(InputError, match="another release"):
            connect(episode.run.folder)
    episode.discard()
