"""One real round with an agent, on a drawn picture, to show that its key, model and coordinates work."""

import contextlib

from PIL import Image, ImageDraw, ImageFont

from wgym_desktop.agents.agent_thread import AgentThread, agents_traceback
from wgym_desktop.model.actions import Click, Invalid, describe
from wgym_desktop.model.agent import Agent, Turn
from wgym_desktop.model.errors import AgentError, WgymError
from wgym_desktop.model.frame import Frame, to_pixels
from wgym_desktop.model.geometry import DEFAULT_SCREEN

BUTTON = (1000, 620, 1240, 700)
INSTRUCTION = "The screenshot is current. Click the blue Continue button now, as your first action."


def trial_round(agent: Agent) -> tuple[bool, str]:
    """Whether it worked, and what happened. Nothing is performed."""
    picture = Image.new("RGB", DEFAULT_SCREEN, "#f2f2f2")
    canvas = ImageDraw.Draw(picture)
    canvas.rounded_rectangle(BUTTON, 12, "#2563eb")
    left, top, right, bottom = BUTTON
    canvas.text(
        ((left + right) / 2, (top + bottom) / 2), "Continue", "white", ImageFont.load_default(32), "mm"
    )
    frame = Frame(to_pixels(picture), pointer=(0, 0), cursor=None, window="wgym doctor", settled=True)
    with contextlib.closing(AgentThread(agent)) as agent_thread:
        call = agent_thread.ask(Turn(INSTRUCTION, frame))
    assert call
    if error := call.exception():
        return False, str(error) if isinstance(error, WgymError | AgentError) else agents_traceback(error)
    reply = call.result()
    usage = f" ({reply.usage.summary})" if reply.usage else ""
    if reply.stop:
        return False, f"it gave no action: {reply.stop}. {reply.message}".strip() + usage
    for action in reply.actions:
        if isinstance(action, Invalid):
            return False, f"its action could not be read: {action.error}. It sent: {action.sent[:300]}{usage}"
        if isinstance(action, Click):
            if left <= action.x <= right and top <= action.y <= bottom:
                return True, f"it clicked the test button, at {action.x}, {action.y}{usage}"
            where = f"{action.x}, {action.y}, outside the test button at {left}, {top} to {right}, {bottom}"
            return False, f"it clicked {where}. For Qwen and UI-TARS, check the `coordinates` setting.{usage}"
    answered = ", ".join(describe(action) for action in reply.actions if not isinstance(action, Invalid))
    return True, f"it answered with {answered or 'no action'}, so its aim is untested{usage}"
