"""Open models behind any OpenAI-compatible endpoint. They write their actions as text.

Each was trained with only its last few screenshots in view, so older ones are dropped while the text stays.
The history before that window changes only when it outgrows its budget, which keeps a prefix cache useful.
"""

import os
import re
import urllib.parse
from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import openai

from wgym_desktop.agents.providers import service
from wgym_desktop.agents.providers.action_builder import ActionBuilder, translated
from wgym_desktop.agents.providers.base import Answer, Call, ModelAgent, Outcome, asks_something
from wgym_desktop.agents.providers.pictures import Json, Part, Picture
from wgym_desktop.model.actions import Action, Invalid
from wgym_desktop.model.agent import Turn
from wgym_desktop.model.errors import InputError
from wgym_desktop.model.events import Stop, Usage

MAX_HISTORY_CHARACTERS = 48_000
"""With the pictures and the reply, this fits a context of 32,000 tokens."""

MAX_REPLY_TOKENS = 4096
MAX_REPLY_CHARACTERS = 1_000_000
"""For a server that ignores the limit on tokens."""

_PICTURE_CHARACTERS = 5000
"""About as many tokens as a screenshot takes."""

_FAILED = {"error", "abort", "network_error", "insufficient_system_resource"}
"""The reasons for finishing that servers give when they, and not the model, ended the reply."""


class AsksUser(Exception):
    """The format's own way of calling for the user."""


@dataclass
class _Exchange:
    shown: list[Part]
    reply: Json | None = None

    def size(self) -> int:
        return sum(len(part) for part in self.shown if isinstance(part, str)) + len(str(self.reply))


class ChatAgent(ModelAgent):
    failures = (openai.APIError,)
    key_variable: ClassVar[str]
    pictures_kept: ClassVar[int] = 5
    guide_frames = 4
    question_options: ClassVar[Json] = {"max_tokens": MAX_REPLY_TOKENS}

    @property
    @abstractmethod
    def prompt(self) -> str: ...

    @abstractmethod
    def split(self, text: str) -> tuple[str, str | None]:
        """The reply's prose, and the part that holds its actions, if it has one."""

    @abstractmethod
    def translate(self, code: str, builder: ActionBuilder) -> Sequence[Action]: ...

    def opening(self, instruction: str) -> list[Json]:
        """The messages before the first screenshot."""
        return [
            {"role": "system", "content": self.system_prompt(self.prompt)},
            {"role": "user", "content": instruction},
        ]

    def reply_text(self, message: Json) -> str:
        return str(message.get("content") or "")

    def remembered(self, thought: str, text: str) -> Json:
        return {"role": "assistant", "content": text}

    def observation(self, parts: Sequence[Part]) -> Json:
        """What an agent is shown, as against a single question."""
        return self.user_message(parts)

    def user_message(self, parts: Sequence[Part]) -> Json:
        content = [
            {"type": "text", "text": part}
            if isinstance(part, str)
            else {"type": "image_url", "image_url": {"url": part}}
            for part in parts
        ]
        return {"role": "user", "content": content}

    def connect(self) -> None:
        endpoint = self.settings.endpoint
        if not endpoint:
            raise InputError(f"{self.model} needs an endpoint, such as --endpoint http://localhost:8000/v1")
        local = urllib.parse.urlsplit(endpoint).hostname in ("localhost", "127.0.0.1", "::1")
        # OpenAI's key goes only where the user has pointed OpenAI's SDK, or stays on this machine.
        shared = ["OPENAI_API_KEY"] * (local or endpoint == os.environ.get("OPENAI_BASE_URL"))
        if local or endpoint.startswith("http://"):
            key = service.find_key(self.key_variable, *shared)
        else:
            key = service.require_key(self.model, self.key_variable, *shared)
        self._client = openai.OpenAI(
            api_key=key or "none", base_url=endpoint, max_retries=0, timeout=service.TIMEOUT_SECONDS
        )
        self._exchanges: list[_Exchange] = []

    def request(self, turn: Turn, outcomes: Sequence[Outcome], notes: Sequence[Part]) -> Json:
        errors = [f"The last action failed: {outcome.error}" for outcome in outcomes if outcome.error]
        self._exchanges.append(_Exchange([*errors, *notes, self.screenshot]))
        given = len(turn.instruction) + sum(
            len(part) if isinstance(part, str) else _PICTURE_CHARACTERS for part in self.guide
        )
        self._trim_history(max(MAX_HISTORY_CHARACTERS // 4, MAX_HISTORY_CHARACTERS - given))
        messages = self.opening(turn.instruction) + [self.observation(self.guide)] * bool(self.guide)
        for exchange in self._exchanges:
            messages += [self.observation(exchange.shown)] if exchange.shown else []
            messages += [exchange.reply] if exchange.reply else []
        effort = {"reasoning_effort": self.settings.effort} if self.settings.effort else {}
        return {"model": self.model, "max_tokens": MAX_REPLY_TOKENS, **effort, "messages": messages}

    def _trim_history(self, budget: int) -> None:
        room = self.pictures_kept
        for exchange in reversed(self._exchanges):
            kept: list[Part] = []
            for part in reversed(exchange.shown):
                room -= isinstance(part, Picture)
                if room >= 0 or isinstance(part, str):
                    kept.insert(0, part)
            exchange.shown = kept
        if sum(exchange.size() for exchange in self._exchanges) > budget:
            while sum(each.size() for each in self._exchanges[:-1]) > budget // 2:
                del self._exchanges[0]

    def send(self, request: Json) -> Json:
        response: Json = self._client.chat.completions.create(**request).to_dict(mode="json", warnings=False)
        service.raise_reported(response)
        if not response.get("choices"):
            raise service.Failed(f"its answer holds no reply: {response}")
        choice = response["choices"][0]
        service.raise_reported(choice)
        if (reason := choice.get("finish_reason")) in _FAILED:
            raise service.Failed(f"it ended the reply with {choice.get('native_finish_reason') or reason}")
        # Even a model that says nothing has written the token that ends its turn.
        wrote = any(value for name, value in _message(response).items() if name != "role")
        if not (wrote or self.usage(response).output or self.stop_of(response)):
            raise service.Failed("its reply is empty")
        return response

    def text_of(self, response: Json) -> str:
        return str(_message(response).get("content") or "")

    def usage(self, response: Json) -> Usage:
        usage = response.get("usage") or {}
        cached = (usage.get("prompt_tokens_details") or usage).get("cached_tokens") or 0
        fresh = (usage.get("prompt_tokens") or 0) - cached
        return Usage(input=fresh, cache_read=cached, output=usage.get("completion_tokens") or 0)

    def stop_of(self, response: Json) -> tuple[Stop, str] | None:
        reason, refusal = response["choices"][0].get("finish_reason"), _message(response).get("refusal")
        if refusal or reason in ("content_filter", "sensitive"):
            return "refusal", refusal or "content filter"
        return ("truncated", "") if reason == "length" else None

    def read(self, response: Json, builder: ActionBuilder) -> Answer:
        message = _message(response)
        if len(text := self.reply_text(message)) > MAX_REPLY_CHARACTERS:
            too_long = f"the reply is longer than {MAX_REPLY_CHARACTERS:,} characters"
            return Answer([Call([Invalid(text[:2000], too_long)])])
        # A server with no reasoning parser leaves the thinking in the text, perhaps with no opening tag.
        *thinking, text = re.split(r"</think\w*>|◁/think▷", text)
        thought = message.get("reasoning_content") or message.get("reasoning") or "".join(thinking)
        thought, text = re.sub(r"<think\w*>|◁think▷", "", thought).strip(), text.strip()
        prose, code = self.split(text)
        reasoning = f"{thought}\n{prose.strip()}"
        if stop := self.stop_of(response):
            return Answer((), reasoning, *stop)
        self._exchanges[-1].reply = self.remembered(thought, text) if text else None
        if code is None:
            nothing = Invalid(text[:2000], "the reply has no action in the required format")
            question = Answer(reasoning=reasoning, stop="question", message=text)
            return question if asks_something(text) else Answer([Call([nothing])], reasoning)
        try:
            return Answer([Call(translated(code, lambda: self.translate(code, builder)))], reasoning)
        except AsksUser as call:
            asked = str(call) or prose.strip() or "The model asks for help."
            return Answer(reasoning=reasoning, stop="question", message=asked)


def _message(response: Json) -> Json:
    return response["choices"][0].get("message") or {}
