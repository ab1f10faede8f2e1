"""Calling a model service: its key, whose failure it is, and retries that the person can see."""

import contextlib
import json
import os
import random
import re
import time
from collections.abc import Callable
from typing import Any

from wgym_desktop.agents.providers.pictures import Json
from wgym_desktop.common.secrets import redacted
from wgym_desktop.model.errors import InputError, Interrupted, WgymError

TIMEOUT_SECONDS = 600
DEFAULT_RETRIES = 8

_MAX_DELAY = 60
_MAX_RETRY_AFTER = 600

_PERMANENT = re.compile(
    r"^(invalid_|image_|unsupported_|empty_image|data_residency|authentication_|permission_|not_found_"
    r"|billing_|request_too_large|context_length_|insufficient_quota)"
)
"""The names of errors, where a service gives no status, that the same request would meet again."""

_REFUSALS = re.compile(
    r"""'(content_filter|refusal|bio_policy|\w+_policy_violation|data_?inspection_?failed|flagged_input)'
    | SensitiveContentDetected | content\ filtering\ policy | violating\ our\ usage\ policy""",
    re.IGNORECASE | re.VERBOSE,
)
"""How services say, in an error, that the model or its filter refused."""


class Failed(Exception):
    """A failure inside a response of status 200. Its status is the one that it stands for, if known."""

    def __init__(self, message: str, status_code: int | None = None) -> None:
        super().__init__(message)
        self.status_code = status_code


class Refused(Exception):
    """A refusal that the service sent as an error."""


def raise_reported(holder: Json) -> None:
    """Raises the error that a response, or a part of one, holds."""
    if not (error := holder.get("error")):
        return
    fields = error if isinstance(error, dict) else {}
    names = [str(fields.get(name)) for name in ("code", "type")]
    status = int(names[0]) if re.fullmatch(r"[45]\d\d", names[0]) else None
    raise Failed(str(error), status or (400 if any(map(_PERMANENT.match, names)) else None))


def find_key(*variables: str) -> str | None:
    for name in variables:
        if key := os.environ.get(name, "").strip():
            if not (key.isascii() and key.isprintable()):
                raise InputError(f"{name} holds characters that no key has. Copy the key again.")
            return key
    return None


def require_key(family: str, *variables: str) -> str:
    key = find_key(*variables)
    if key is None:
        raise InputError(f"{family} needs a key: set {variables[0]}")
    return key


def call(
    send: Callable[[], Json],
    notify: Callable[[str], None],
    stopped: Callable[[], bool],
    failures: tuple[type[Exception], ...],
    retries: int | None,
) -> Json:
    """Only the request is ever repeated."""
    retries = DEFAULT_RETRIES if retries is None else retries
    failures += (Failed, json.JSONDecodeError)
    for attempt in range(retries + 1):
        try:
            return send()
        except failures as error:
            status = _status(error)
            said = " ".join(
                redacted(f"{error} {error.__cause__ or ''}" if status is None else str(error)).split()
            )
            # OpenAI's SDK keeps an error's code out of its message.
            details = f"{said[:2000]} {getattr(error, 'body', '')!s:.2000}"
            if _REFUSALS.search(details):
                raise Refused(said[:600]) from None
            answered = f"answered {status}" if status else "did not answer"
            cause = f"the model service {'failed' if isinstance(error, Failed) else answered}: {said[:600]}"
            if not _is_transient(status, details):
                raise WgymError(cause) from None
            if attempt == retries:
                raise WgymError(f"{cause} (tried {attempt + 1} times)") from None
            delay = _delay(error, attempt)
        notify(f"Retry {attempt + 1} of {retries} in {delay:.0f} s, as {cause[:200]}")
        resume = time.monotonic() + delay
        while time.monotonic() < resume and not stopped():
            time.sleep(0.05)
        if stopped():
            break
    raise Interrupted


def _status(error: Exception) -> int | None:
    """Anthropic's and OpenAI's SDKs call it `status_code`, and Google's `code`."""
    status = getattr(error, "status_code", None) or getattr(error, "code", None)
    return status if isinstance(status, int) else None


def _is_transient(status: int | None, said: str) -> bool:
    return status is None or status >= 500 or (status in (408, 409, 429) and "insufficient_quota" not in said)


def _delay(error: Any, attempt: int) -> float:
    headers = getattr(getattr(error, "response", None), "headers", {})
    # Google names the delay in the error's details.
    in_body = re.search(r"retryDelay\W+([\d.]+)s", str(error))
    with contextlib.suppress(KeyError, ValueError):
        return max(0.0, min(_MAX_RETRY_AFTER, float(in_body[1] if in_body else headers["retry-after"])))
    return float(min(_MAX_DELAY, 2**attempt)) * random.uniform(0.8, 1)
