"""OSWorld's results: MODEL/DOMAIN/ID/traj.jsonl. They have no instruction, and no opening screen."""

import contextlib
import functools
import json
from datetime import UTC, datetime
from pathlib import Path

from wgym_desktop.common.files import read_text
from wgym_desktop.interop.importing.foreign import Call, ForeignRun, Reply, picture_in, read_json
from wgym_desktop.interop.osworld.actions import from_osworld
from wgym_desktop.model.errors import InputError


def matches(file: Path) -> bool:
    return file.name == "traj.jsonl"


def read(file: Path) -> ForeignRun:
    folder, replies = file.parent, dict[object, Reply]()
    rows = [read_json(file, line) for line in read_text(file).split("\n") if line.strip()]
    for place, row in enumerate(each for each in rows if "action" in each or "screenshot_file" in each):
        said = row.get("response") or ""
        reply = Reply(said if isinstance(said, str) else json.dumps(said, ensure_ascii=False))
        picture, info = picture_in(folder, row.get("screenshot_file")), row.get("info")
        error = str(info["error"]) if isinstance(info, dict) and info.get("error") else None
        call = Call(functools.partial(from_osworld, row.get("action") or ""), picture, error, _time(row))
        replies.setdefault(row.get("step_num", place), reply).calls.append(call)
    return ForeignRun(
        task=f"{folder.parent.name}/{folder.name}",
        agent=folder.parent.parent.name,
        replies=list(replies.values()),
        score=_score(folder / "result.txt"),
    )


def _time(row: dict[str, object]) -> float | None:
    with contextlib.suppress(ValueError):
        stamp = str(row.get("action_timestamp"))[:15]
        return datetime.strptime(stamp, "%Y%m%d@%H%M%S").replace(tzinfo=UTC).timestamp()
    return None


def _score(path: Path) -> float | None:
    """Some metrics give a truth value, which is written as it is."""
    if not (text := read_text(path).strip() if path.is_file() else ""):
        return None
    try:
        return float({"True": "1", "False": "0"}.get(text, text))
    except ValueError:
        raise InputError(f"result.txt is not a number: {text[:40]!r}") from None
