"""OpenAI's computer tool, through the Responses API. Each request replays the items so far."""

import functools
import uuid
from collections.abc import Sequence
from typing import ClassVar

import openai

from wgym_desktop.agents.providers import service
from wgym_desktop.agents.providers.action_builder import ActionBuilder, translated
from wgym_desktop.agents.providers.base import Answer, Call, Outcome
from wgym_desktop.agents.providers.conversation import PROMPT, ConversationAgent
from wgym_desktop.agents.providers.openai_actions import translate
from wgym_desktop.agents.providers.pictures import Json, Part, Picture
from wgym_desktop.agents.providers.viewport import Viewport, fit, fit_patches
from wgym_desktop.model.events import Stop, Usage
from wgym_desktop.model.geometry import Screen


class Adapter(ConversationAgent):
    default_model = "gpt-5.5"
    history_field = "input"
    failures = (openai.APIError,)
    max_picture_bytes = 30 * 10**6
    # Beside the computer tool, the service takes one picture in all the messages together.
    carried_pictures = 0
    takes_extra_pictures = False
    question_options: ClassVar[Json] = {"store": False}
    _compression: str | None = None

    def connect(self) -> None:
        key = service.require_key("openai", "OPENAI_API_KEY")
        self._client = openai.OpenAI(
            api_key=key, base_url=self.settings.endpoint, max_retries=0, timeout=service.TIMEOUT_SECONDS
        )
        self._cache_key = f"wgym-{uuid.uuid4().hex}"

    def restore_options(self, options: Json) -> None:
        self._cache_key = options.get("prompt_cache_key", self._cache_key)

    def viewport(self, screen: Screen, largest: Screen) -> Viewport:
        return Viewport(screen, fit_patches(fit(largest, Screen(6000, 6000)), 32, 10_000))

    def options(self) -> Json:
        return {
            "model": self.model,
            "instructions": self.system_prompt(PROMPT),
            "tools": [{"type": "computer"}],
            "reasoning": {"summary": "auto"}
            | ({"effort": self.settings.effort} if self.settings.effort else {}),
            "store": False,
            "include": ["reasoning.encrypted_content"],
            "prompt_cache_key": self._cache_key,
        } | ({"image": {"context_compression": self._compression}} if self._compression else {})

    def send(self, request: Json) -> Json:
        response: Json = self._client.responses.create(**request).to_dict(mode="json", warnings=False)
        service.raise_reported(response)
        if (status := response.get("status") or "completed") not in ("completed", "incomplete"):
            raise service.Failed(f"its response is {status}")
        if response.get("output") is None:
            raise service.Failed(f"its answer holds no reply: {response}")
        return response

    def text_of(self, response: Json) -> str:
        return "".join(part.get("text", "") for part in _parts_of(response))

    def continuation(self, notes: Sequence[Part], screenshot: Picture) -> list[Json]:
        return [self.user_message(notes or ["Go on."])]

    def user_message(self, parts: Sequence[Part]) -> Json:
        content = [
            {"type": "input_text", "text": part}
            if isinstance(part, str)
            else {"type": "input_image", "image_url": part, "detail": "original"}
            for part in parts
        ]
        return {"role": "user", "content": content}

    def results(self, outcomes: Sequence[Outcome], screenshot: Picture, notes: Sequence[Part]) -> list[Json]:
        items: list[Json] = []
        for outcome in outcomes:
            call = outcome.call.raw
            output = {"type": "computer_screenshot", "image_url": screenshot, "detail": "original"}
            items.append({"type": "computer_call_output", "call_id": call["call_id"], "output": output})
            # Had the person not approved them, the episode would have ended.
            if checks := call.get("pending_safety_checks"):
                items[-1]["acknowledged_safety_checks"] = checks
        # An output has no field for an error.
        if error := next(filter(None, (outcome.error for outcome in outcomes)), None):
            notes = [f"An action failed, and those after it were not performed: {error}", *notes]
        return items + [self.user_message(notes)] * bool(notes)

    def usage(self, response: Json) -> Usage:
        usage = response.get("usage") or {}
        details = usage.get("input_tokens_details") or {}
        read, written = details.get("cached_tokens") or 0, details.get("cache_write_tokens") or 0
        fresh = usage.get("input_tokens", 0) - read - written
        return Usage(input=fresh, cache_read=read, cache_write=written, output=usage.get("output_tokens", 0))

    def stop_of(self, response: Json) -> tuple[Stop, str] | None:
        refusals = [part["refusal"] for part in _parts_of(response) if part["type"] == "refusal"]
        if refusals or (response.get("incomplete_details") or {}).get("reason") == "content_filter":
            return "refusal", " ".join(refusals) or "content filter"
        return ("truncated", "") if response.get("status") == "incomplete" else None

    def read(self, response: Json, builder: ActionBuilder) -> Answer:
        items = response["output"]
        messages = [item for item in items if item["type"] == "message"]
        summaries = [
            part for item in items if item["type"] == "reasoning" for part in item.get("summary", [])
        ]
        reasoning = "\n".join(part["text"] for part in [*summaries, *_parts_of(response)] if "text" in part)
        if stop := self.stop_of(response):
            return Answer((), reasoning, *stop)
        self._compression = (response.get("image") or {}).get("context_compression") or self._compression
        # Reasoning may not be replayed without the item that followed it.
        if items and items[-1]["type"] != "reasoning":
            self.history += map(_replayable, items)
        calls = [_call(item, builder) for item in items if item["type"] == "computer_call"]
        final = [message for message in messages if message.get("phase") != "commentary"]
        if not calls and (final or not messages):
            text = "\n".join(part["text"] for message in final for part in message["content"])
            return self.closing_answer(text, reasoning)
        checks = [check for call in calls for check in call.raw.get("pending_safety_checks") or []]
        confirmation = "\n".join(check.get("message") or check.get("code") or check["id"] for check in checks)
        return Answer(calls, reasoning, confirmation=confirmation or None)


def _parts_of(response: Json) -> list[Json]:
    return [part for item in response["output"] if item["type"] == "message" for part in item["content"]]


def _replayable(item: Json) -> Json:
    """The service rejects some of what it sent: who created an item, and an empty list of checks."""
    return {
        name: value
        for name, value in item.items()
        if value is not None and name != "created_by" and (name, value) != ("pending_safety_checks", [])
    }


def _call(item: Json, builder: ActionBuilder) -> Call:
    batch = item.get("actions") or [item.get("action") or {"type": "screenshot"}]
    translations = (translated(action, functools.partial(translate, action, builder)) for action in batch)
    return Call([action for actions in translations for action in actions], item)
