"""XML as facts, such as `stock › item Bolt › @price`. One of several alike goes by its name or id."""

from collections import defaultdict
from typing import TYPE_CHECKING, Any

from wgym_desktop.checkers.keyed import KEYS, ORDER, distinct, free_order, member_names
from wgym_desktop.checkers.xml_file import read_xml
from wgym_desktop.sdk import FactPath, Facts, Snapshot

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

NOISE = {
    "spacing, quotes, the order of attributes, the encoding and namespaces": "Each program writes its own.",
    "comments, processing instructions and the doctype": "They are not data, and programs drop them.",
}
FREE = (free_order("**", ORDER),)
TEXT = "(text)"

Paths = dict["Element", FactPath]


def read(snapshot: Snapshot, file: str) -> Facts:
    return _facts(paths_in(read_xml(snapshot, file)))


def read_pair(now: Snapshot, start: Snapshot, file: str) -> tuple[Facts, Facts]:
    """Now and at the start, with each element under the name that it had then."""
    before = read_xml(start, file)
    return _facts(paths_in(read_xml(now, file), before)), _facts(paths_in(before))


def paths_in(element: "Element", before: "Element | None" = None, path: FactPath = ()) -> Paths:
    """Of the element and all that is in it, in their order."""
    paths = {element: (path := path or (str(element.tag),))}
    earlier, named = {} if before is None else _by_tag(before), {}
    for tag, group in _by_tag(element).items():
        old = earlier.get(tag, [])
        names, old_names = member_names(list(map(_cells, group)), list(map(_cells, old)))
        was, alone = dict(zip(old_names, old, strict=True)), (old_names or names)[0]
        for child, name in zip(group, names, strict=True):
            is_alone = name == alone and len(old or group) == 1
            named[child] = tag if is_alone else f"{tag} {name}", was.get(name)
    for child, name in zip(element, distinct(named[child][0] for child in element), strict=True):
        paths |= paths_in(child, named[child][1], (*path, name))
    return paths


def _by_tag(element: "Element") -> dict[str, list["Element"]]:
    groups = defaultdict(list)
    for child in element:
        groups[str(child.tag)].append(child)
    return groups


def _cells(element: "Element") -> list[Any]:
    keys = (element.get(key) or element.findtext(key) for key in KEYS)
    texts = (_text(each) for each in (element, *element[:20]))
    return [*filter(None, keys), *(value for _, value in sorted(element.items())), *filter(None, texts)] or [
        None
    ]


def _text(element: "Element") -> str:
    return " ".join(" ".join(filter(None, (element.text, *(child.tail for child in element)))).split())


def _facts(paths: Paths) -> Facts:
    things: dict[FactPath, Facts] = {(): {}}
    for element, path in paths.items():
        own: Facts = {f"@{name}": value for name, value in element.items()} | {TEXT: _text(element)}
        if len(element):
            own[ORDER] = [paths[child][-1] for child in element]
        things[path[:-1]][path[-1]] = things[path] = own
    return things[()]
