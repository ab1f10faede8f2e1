"""Bringing an episode, and its agent, to the moment that a case keeps."""

import time
from collections.abc import Callable

from PIL import Image

from wgym_desktop.catalog.cases import SCREEN_FILE, Case, KeptNote, KeptRound, KeptStep
from wgym_desktop.model import events
from wgym_desktop.model.actions import Invalid
from wgym_desktop.model.agent import ActionResult, Agent, Reply
from wgym_desktop.model.difference import side_by_side
from wgym_desktop.model.errors import InputError
from wgym_desktop.model.frame import to_image, to_pixels
from wgym_desktop.session.agent_history import resume
from wgym_desktop.session.episode import Episode, EpisodeOver
from wgym_desktop.session.replay import PICTURE
from wgym_desktop.session.replay_screens import described, differing, is_large

_PATIENCE_SECONDS = 8


def kept_screen(case: Case) -> Image.Image:
    try:
        with Image.open(case.folder / SCREEN_FILE, formats=["PNG"]) as picture:
            if picture.size != case.file.screen:
                raise ValueError(f"it is not of a {case.file.screen} screen")
            return picture.convert("RGB")
    except (OSError, ValueError, Image.DecompressionBombError) as error:
        raise InputError(f"{case.folder / SCREEN_FILE}: {error}") from None


def restore_case(episode: Episode, agent: Agent | None, case: Case) -> tuple[list[ActionResult], list[str]]:
    """Gives the results and messages for the agent's next turn."""
    for line in case.lines:
        if isinstance(line, KeptRound):
            episode.record_reply(Reply((), line.reasoning, response=line.response), line.round_by, 0)
        elif isinstance(line, KeptNote):
            episode.note(line.note, line.text)
        else:
            episode.announce(events.Progress(events.REPLAYING, episode.last_step.index / case.step))
            _repeat(episode, line)
    changes = case.changes(episode.task)
    if difference := _difference(episode, case):
        detail = " ".join([f"at step {case.step}, {difference}.", *changes])
        episode.ending = events.Ended(reason="diverged", detail=detail, step=case.step)
        raise EpisodeOver(detail)
    results, messages, how = resume(
        agent, episode.run, case.file.agent, episode.instruction, episode.tutorial
    )
    restored = f"Played to step {case.step}: the checks and the screen are as the case has them."
    episode.note("fork", " ".join(filter(None, [restored, *changes, how])))
    return results, messages


def _repeat(episode: Episode, line: KeptStep) -> None:
    _wait(episode, line.pause, lambda: False)
    step = episode.step(line.action or Invalid("", line.error or ""), line.actor, held=False)
    if step.window != line.window:  # An app may open a window on a timer.
        _wait(episode, _PATIENCE_SECONDS, lambda: episode.observe().window == line.window)


def _difference(episode: Episode, case: Case) -> str | None:
    found = {each.name: each for each in episode.checked()}
    for name, status in case.file.results.items():
        if name in found and found[name].status != status:
            return f"{name} was {status}, and is now {found[name].summary}"
    kept, pointer = to_pixels(kept_screen(case)), episode.last_frame.pointer
    frames = [episode.last_frame]

    def is_as_kept() -> bool:
        if is_large(differing(kept, frames[0].pixels, pointer)):
            frames[0] = episode.observe()
        return not is_large(differing(kept, frames[0].pixels, pointer))

    if _wait(episode, _PATIENCE_SECONDS, is_as_kept):
        return None
    pictures = side_by_side(to_image(kept), to_image(frames[0].pixels), ("Kept", "Played"))
    pictures.save(episode.run.folder / PICTURE)
    return f"{described(differing(kept, frames[0].pixels, pointer))} (shown in {PICTURE})"


def _wait(episode: Episode, seconds: float, is_over: Callable[[], bool]) -> bool:
    deadline = time.monotonic() + seconds
    while not (over := is_over()) and time.monotonic() < deadline and not episode.should_stop():
        time.sleep(0.05)
    return over
