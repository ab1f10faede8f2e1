"""Kimi: prose, then pyautogui code in a fence, with points as fractions of the screen."""

import re
from typing import Any

from wgym_desktop.agents.providers import pyautogui_text
from wgym_desktop.agents.providers.action_builder import ActionBuilder
from wgym_desktop.agents.providers.base import BASE_PROMPT
from wgym_desktop.agents.providers.calls import LiteralCall, parse_calls
from wgym_desktop.agents.providers.chat import ChatAgent
from wgym_desktop.agents.providers.pictures import Json
from wgym_desktop.model.actions import Action, Done, Infeasible, Wait
from wgym_desktop.model.errors import ActionError

_PROMPT = f"""You are a GUI agent. {BASE_PROMPT}

Answer each step in this form:

## Action:
One sentence on what you will do.
## Code:
```python
pyautogui.click(x=0.5, y=0.25)
```

The code is pyautogui calls with literal arguments, with x and y as fractions of the screen, or one of:
- computer.wait() waits 20 seconds.
- computer.terminate(status="success" or "failure", answer="...") ends the task. The answer is optional."""


class Adapter(ChatAgent):
    key_variable = "MOONSHOT_API_KEY"
    pictures_kept = 3
    prompt = _PROMPT

    def opening(self, instruction: str) -> list[Json]:
        return super().opening(f"# Task Instruction:\n{instruction}")

    def remembered(self, thought: str, text: str) -> Json:
        return super().remembered(thought, f"◁think▷{thought}◁/think▷{text}")

    def split(self, text: str) -> tuple[str, str | None]:
        fences = re.findall(r"(?s)```(?:(?:python|py|code)?[ \t]*\n)?(.*?)```", text)
        prose = re.split(r"##\s*Code|```", text)[0]
        return re.sub(r"##\s*(Thought|Action):?", "", prose), fences[-1] if fences else None

    def translate(self, code: str, builder: ActionBuilder) -> list[Action]:
        calls = parse_calls(code)
        if not calls:
            raise ActionError("the code holds no call")
        return [action for call in calls for action in self._translate(call, builder)]

    def _translate(self, call: LiteralCall, builder: ActionBuilder) -> list[Action]:
        if call.name == "computer.wait":
            return [Wait(seconds=20)]
        if call.name == "computer.terminate":
            given = dict(zip(("status", "answer"), call.positional, strict=False)) | call.named
            if given["status"] == "success":
                return [Done(answer=given.get("answer"))]
            return [Infeasible(reason=str(given.get("answer") or ""))]
        if call.name == "computer.triple_click":
            call = LiteralCall("tripleClick", call.positional, call.named)
        return pyautogui_text.translate(call, builder, self._locate)

    def _locate(self, x: Any, y: Any) -> list[Any]:
        fractions = all(type(value) in (int, float) and abs(value) <= 1 for value in (x, y))
        return [x * self.view.sent.width, y * self.view.sent.height] if fractions else [x, y]
