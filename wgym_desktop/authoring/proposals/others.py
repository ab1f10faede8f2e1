"""Proposals for text, XML, pictures and a reported answer."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING

from wgym_desktop.authoring.proposals.proposal import (
    MOST_ROWS,
    Proposal,
    counted,
    proposal,
    sampled,
    unstable,
)
from wgym_desktop.checkers import image_file, xml_file
from wgym_desktop.checkers.comparing import EXACT, abridged, shown
from wgym_desktop.checkers.text_file import Text
from wgym_desktop.checkers.text_file.parts import LONGEST_PART
from wgym_desktop.model.numbers import numbers_in
from wgym_desktop.model.snapshot import Snapshot

if TYPE_CHECKING:
    from lxml.etree import _Element

_NO_CONTENT = ("namedview", "metadata", "defs")
_EDITORS_OWN = ("style", "id", "version", "docname", "nodetypes", "space")


def _there(snapshot: Snapshot, file: str) -> bool:
    return (snapshot.folder / file).is_file()


def _lines(snapshot: Snapshot, file: str) -> list[str]:
    text = Text(file, "UTF-8", EXACT).read(snapshot) if _there(snapshot, file) else ""
    return list(dict.fromkeys(line.strip() for line in text.split("\n") if line and not unstable("", line)))


def text_changes(file: str, before: Snapshot, after: Snapshot, final: Snapshot) -> Iterator[Proposal]:
    old, new = _lines(before, file), _lines(after, file)
    known, whole, last = set(old), "\n".join(new), set(_lines(final, file))
    if added := sampled([line for line in new if line not in known and line in last]):
        summary = f"has the line {shown(added[0])}" + f" and {len(added) - 1} more" * (len(added) > 1)
        if max(map(len, added)) <= LONGEST_PART:
            yield proposal("text", file, summary, lines=added)
        else:
            yield proposal("text", file, summary, contains=[line[:LONGEST_PART] for line in added])
    remaining = set(new)
    removed = [line[:LONGEST_PART] for line in sampled([each for each in old if each not in remaining])]
    if gone := [line for line in removed if line not in whole]:
        summary = f"no longer has {', '.join(map(shown, gone))}"
        yield proposal("text", file, summary, lacks=gone, keep=len(gone) > len(added))


def text_guards(file: str, start: Snapshot, final: Snapshot) -> Iterator[Proposal]:
    remaining = set(_lines(final, file))
    if kept := sampled([line for line in _lines(start, file) if line in remaining and len(line) <= 200]):
        yield proposal("text", file, f"keeps {counted(len(kept), 'line')} that it had", lines=kept)


def _facts(snapshot: Snapshot, file: str, ids: set[str] | None) -> dict[str, str]:
    """Each attribute and text, by its XPath. Only an id among `ids` counts, as editors make them up."""
    facts: dict[str, str] = {}

    def visit(element: "_Element", path: str) -> None:
        for name, value in element.items():
            is_editors = name in _EDITORS_OWN or "{" in name
            if not is_editors and len(value) <= 200 and not unstable(name, value):
                facts[f"{path}/@{name}"] = " ".join(value.split())
        if not len(element):
            if (text := " ".join((element.text or "").split())) and not unstable(str(element.tag), text):
                facts[path] = text
            facts[f"count({path})"] = "1"
        seen, alike = Counter[str](), Counter(str(child.tag) for child in element)
        names = Counter(child.get("name") for child in element)
        for child in element.iterchildren("*"):
            seen[tag := str(child.tag)] += 1
            own, name = child.get("id", "'"), child.get("name", "'")
            if tag in _NO_CONTENT:
                continue
            if "'" not in own and (ids is None or own in ids):
                visit(child, f"//{tag}[@id='{own}']")
            elif "'" not in name and names[name] == 1:
                visit(child, f"{path}/{tag}[@name='{name}']")
            else:
                visit(child, f"{path}/{tag}" + f"[{seen[tag]}]" * (alike[tag] > 1))

    if _there(snapshot, file):
        root = xml_file.read_xml(snapshot, file)
        visit(root, f"/{root.tag!s}")
    return facts


def _both(file: str, one: Snapshot, other: Snapshot) -> tuple[dict[str, str], dict[str, str]]:
    ids = set(xml_file.queried(xml_file.read_xml(one, file), "//@id")) if _there(one, file) else set()
    return _facts(one, file, ids), _facts(other, file, ids)


def xml_changes(file: str, before: Snapshot, after: Snapshot, final: Snapshot) -> Iterator[Proposal]:
    old, new = _both(file, before, after)
    for path in old:
        if path.startswith("count(") and path not in new:
            yield proposal("xml", file, f"there is no {path[6:-1]}", query=path, equals=0)
    for path, text in new.items():
        value = abridged(xml_file.numbered(text), 0)
        if not path.startswith("count(") and not EXACT.same(xml_file.numbered(old.get(path)), value):
            within = None if isinstance(value, str | int) else "1%"
            yield proposal("xml", file, f"{path} is {shown(value)}", query=path, equals=value, within=within)


def xml_guards(file: str, start: Snapshot, final: Snapshot) -> Iterator[Proposal]:
    old, new = _both(file, start, final)
    leaves = [path[6:-1] for path in old if path.startswith("count(") and path in new][:500]
    changed = {path.partition("/@")[0] for path in old | new if old.get(path) != new.get(path)}
    if same := sampled([leaf for leaf in leaves if leaf not in changed], MOST_ROWS):
        summary = f"{counted(len(same), 'other element')} as at the start"
        yield proposal("xml", file, summary, query=" | ".join(same))


def picture_changes(file: str, before: Snapshot, after: Snapshot, final: Snapshot) -> Iterator[Proposal]:
    new = image_file.read_picture(after, file)
    old = image_file.read_picture(before, file) if _there(before, file) else None
    box = None
    if old and old.size == new.size:
        box = image_file.unlike(old.pixels, new.pixels).point(lambda level: 255 * (level > 16)).getbbox()
    else:
        yield proposal(
            "image", file, f"is a {new.format} of {new.size}", size=list(new.pixels.size), format=new.format
        )
    colour = image_file.hex_colour(new.colour(box))
    summary = f"its mean colour{f' in {list(box)}' if box else ''} is {colour}"
    yield proposal("image", file, summary, at=list(box) if box else None, colour=colour)


def answers_given(answer: str) -> Iterator[Proposal]:
    """One for each value of an answer such as `mass: 3.1 kg; site: North`."""
    parts = [re.fullmatch(r"\s*([^\W\d][\w ]*?)\s*:\s+(.+?)\s*", part) for part in re.split(r"[;\n]", answer)]
    labelled = [(part[1], part[2]) for part in parts if part]
    for name, text in labelled if len(labelled) == len(parts) else [(None, answer)]:
        numbers = set(numbers_in(text))
        # A name such as "Unit 7" is a text, though it has a number.
        numeric = len(numbers) == 1 and (not text[0].isalpha() or len(text.split()) > 2)
        equals = abridged(numbers.pop(), 0) if numeric else text
        check = {"type": "answer", "equals": equals} | ({"label": name} if name else {})
        yield Proposal(check, f"the {f'reported {name}' if name else 'answer'} is {shown(equals)}")
