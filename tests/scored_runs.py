"""Folders of runs to report on, made with no desktop."""

import uuid

from tests.diagnosis.stories import A, B, C, D, does, found, story
from wgym_desktop.model import events
from wgym_desktop.runs.writer import RunWriter

STORIES = {
    "+": lambda: story(A, B, C, D),
    "w": lambda: story(A, does("b", found(1420), "type 1420"), does("c", found(7)), D),
    "q": lambda: story(A),
    "x": lambda: story(A, B, ending="agent_crashed"),
    "e": lambda: story(A, ending="our_error"),
    "s": lambda: story(A, ending="stopped"),
}
"""Passes; wrong in stage b, at step 2; quits after a; crashes after b; our error; stopped."""


def scored(folder, agent, task, letters, cost=None, more=(), **header):
    """A run for each letter, on seeds from 0. Each step takes ten seconds."""
    paths = []
    for seed, letter in enumerate(letters):
        told, name = STORIES[letter](), uuid.uuid4().hex
        fields = {"id": name, "agent": agent, "task": task, "seed": seed} | header
        paths.append(folder / f"{len(list(folder.glob('*'))):03}")
        writer = RunWriter(paths[-1], told.header.model_copy(update=fields))
        if cost:
            writer.append(events.Round(index=1, actor="agent", seconds=0, usage=events.Usage(cost=cost)))
        for event in (*more, *told.events):
            is_step = isinstance(event, events.Step)
            writer.append(event.model_copy(update={"at": event.index * 10.0}) if is_step else event)
    return paths
