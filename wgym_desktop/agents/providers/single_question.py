"""One question to a model, with no tools: a judge's or a reviewer's."""

import json
import re
from collections.abc import Callable, Sequence
from typing import TypeVar

from PIL import Image

from wgym_desktop.agents.providers import model_agent
from wgym_desktop.common.settings import FAMILIES, ModelSettings
from wgym_desktop.model.data import Record
from wgym_desktop.model.errors import InputError, WgymError, unknown
from wgym_desktop.model.events import Usage

FormT = TypeVar("FormT", bound=Record)


class Reviewer:
    def __init__(self, name: str, *, needs_price: bool = False) -> None:
        """`name` is written as an agent's is. Its key and endpoint are checked now."""
        family, _, model = name.partition(":")
        if family not in FAMILIES:
            raise InputError(unknown("model family", family, FAMILIES))
        self._model = model_agent(family, ModelSettings(model=model or None), needs_price=needs_price)
        self.name = f"{family}:{self._model.model}"

    def ask(
        self,
        parts: Sequence[str | Image.Image],
        form: type[FormT],
        on_usage: Callable[[Usage], None] = lambda usage: None,
    ) -> FormT:
        """The question must ask for a JSON object. The last one in the reply that fits `form` counts.

        `on_usage` is told what the call used and cost, even if the reply is unusable.
        """
        text = self._model.ask(parts, on_usage)
        for brace in reversed(list(re.finditer("{", text))):
            try:
                return form.model_validate(json.JSONDecoder().raw_decode(text, brace.start())[0])
            except (ValueError, RecursionError):
                continue
        raise WgymError(f"{self.name} gave no usable answer: {text.strip()[-300:]!r}")
