"""Whether two plays left the same facts in their documents. The check worker runs this for a replay."""

import json
import re
from collections.abc import Iterator, Sequence

from wgym_desktop.model.app import App
from wgym_desktop.model.facts import Facts, changes, shown
from wgym_desktop.model.results import Conclusive, Difference, Result, differing
from wgym_desktop.model.snapshot import Snapshot
from wgym_desktop.sdk.readers import documents_among, read_both, read_facts, reader_for


def same_documents(app: App, now: Snapshot, expected: Snapshot) -> Result:
    """Of the files that `expected` lists as changed. Nothing is free here, as the actions were the same."""
    ignored = [text.pattern for each in app.members for text in each.spec.unrepeatable]
    files = documents_among(expected.changed or ())
    return differing([each for file in files for each in _differences(file, now, expected, ignored)])


def _differences(
    file: str, now: Snapshot, expected: Snapshot, ignored: Sequence[str]
) -> Iterator[Difference]:
    was, has = _condition(expected, file), _condition(now, file)
    if was != has:
        yield Difference(file=file, path=(), expected=was, found=has)
    elif has == "a document":
        after, before = read_both(now, expected, file)
        for path, old, new in changes(_without(ignored, before or {}), _without(ignored, after)):
            yield Difference(file=file, path=path, expected=shown(old), found=shown(new))


def _condition(snapshot: Snapshot, file: str) -> str:
    """Bytes that no reader explains may differ by a date or an id, and so prove nothing."""
    if not (snapshot.folder / file).is_file():
        return "no file"
    try:
        return "a document" if reader_for(file) and read_facts(snapshot, file) is not None else "a file"
    except Conclusive:
        return "a file that cannot be read"


def _without(ignored: Sequence[str], facts: Facts) -> Facts:
    return json.loads(re.sub("|".join(ignored), "", json.dumps(facts))) if ignored else facts
