"""Turning a value that was typed in a recording into a variable."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from wgym_desktop.model.errors import InputError


@dataclass
class DraftVariable:
    name: str = ""
    recorded: str = ""
    others: str = ""
    """Separated by semicolons, since a value may hold a comma."""

    @property
    def values(self) -> list[str | int | float]:
        """They are numbers only if each is written as Python would write it, so that 007 is typed as 007."""
        texts = [each.strip() for each in (self.recorded, *self.others.split(";")) if each.strip()]
        if all(re.fullmatch(r"-?(0|[1-9]\d{0,14})(\.\d{0,3}[1-9])?", each) for each in texts):
            return [float(each) if "." in each else int(each) for each in texts]
        return list(texts)

    def check(self, typed: Sequence[str], instruction: str) -> None:
        if not re.fullmatch(r"\w+", self.name.strip()):
            raise InputError("name each variable with letters, digits or _")
        if not self.recorded.strip() or len(self.values) < 2:
            raise InputError(f"{self.name}: give the value that you typed, and at least one other")
        if not any(map(self.pattern.search, typed)):
            raise InputError(f"{self.name}: {self.recorded} was never typed, so the oracle could not vary it")
        if not self.pattern.search(instruction):
            raise InputError(
                f"{self.name}: the instruction must say {self.recorded}, or an agent could not know"
            )

    @property
    def pattern(self) -> re.Pattern[str]:
        return re.compile(rf"(?<![\w.{{]){re.escape(self.recorded.strip())}(?![\w}}]|\.\d)")


def marked(data: Any, variables: Sequence[DraftVariable]) -> Any:
    """With `{{name}}` in place of each recorded value, in a text or in a check."""
    if isinstance(data, dict):
        return {
            key: each if key in ("type", "file") else marked(each, variables) for key, each in data.items()
        }
    if isinstance(data, list):
        return [marked(each, variables) for each in data]
    for variable in variables:
        place = f"{{{{{variable.name.strip()}}}}}"
        if isinstance(data, str):
            data = variable.pattern.sub(place, data)
        elif not isinstance(data, bool) and data == variable.values[0]:
            data = place
    return data
