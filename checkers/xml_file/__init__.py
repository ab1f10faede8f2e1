"""XML and SVG, by XPath 1.0. Names are matched whatever their namespace."""

import re
from typing import TYPE_CHECKING, Any

from wgym_desktop.checkers.comparing import is_number
from wgym_desktop.checkers.reading import MAX_TEXT_BYTES, parsed_xml, parsing, read_bytes
from wgym_desktop.model.errors import unknown
from wgym_desktop.sdk import Snapshot

if TYPE_CHECKING:
    from lxml.etree import _Element

SUFFIXES = (".xml", ".kml", ".gpx")
_LITERAL = r"""'[^']*'|"[^"]*\""""
_NAME = r"[^\W\d][\w.-]*"
_MAX_DEPTH = 100
_CALLS = """last position count id local-name namespace-uri name string concat starts-with contains
    substring-before substring-after substring string-length normalize-space translate boolean not true false
    lang number sum floor ceiling round text node comment processing-instruction and or div mod""".split()  # noqa: SIM905


def read_xml(snapshot: Snapshot, file: str) -> "_Element":
    """Tags lose their namespace, and so do attributes unless two would then share a name."""
    with parsing(file, "XML"):
        root = parsed_xml(read_bytes(snapshot, file, MAX_TEXT_BYTES))
        if root.xpath(f"boolean({'/*' * (_MAX_DEPTH + 1)})"):
            raise ValueError(f"nesting more than {_MAX_DEPTH} deep")
        drawing = local(root.tag) == "svg"
        for element in root.iter("*"):
            element.tag = local(element.tag)
            for name, value in element.items():
                if name.startswith("{") and local(name) not in element.attrib:
                    del element.attrib[name]
                    element.set(local(name), value)
            if drawing:  # A fill is the same fill as an attribute or in a style, and editors switch them.
                for name, value in re.findall(
                    r"(?:^|;)\s*([a-z][a-z-]*+)\s*:([^;]*)", element.get("style", "")
                ):
                    element.set(name, value.strip())
    return root


def local(name: object) -> str:
    return str(name).rpartition("}")[2]


def _unprefixed(query: str) -> str:
    def plain(match: re.Match[str]) -> str:
        if not match["name"] or not match["at"]:
            return match["name"] or match[0]
        alike = f"@*[local-name()='{match['name']}']"
        return f"{alike}[namespace-uri() or not(../{alike}[namespace-uri()])]"

    return re.sub(rf"{_LITERAL}|(?P<at>@)?{_NAME}:(?P<name>{_NAME}|\*)", plain, query)


def query_problem(query: str) -> str | None:
    from lxml import etree

    bare = re.sub(_LITERAL, "", query)
    for name in re.findall(rf"({_NAME})\s*\(", bare):
        if name not in _CALLS:
            return unknown("XPath 1.0 function", name, _CALLS)
    try:
        if "$" in bare:
            return "there are no variables"
        etree.XPath(_unprefixed(query))(etree.Element("empty"))
    except (etree.XPathError, ValueError) as error:
        return f"not an XPath query: {str(error).lower()}"
    return None


def queried(root: "_Element", query: str, *, whole: bool = False) -> Any:
    """A number, text or truth, or a list of texts. An element gives its text, unless it is wanted `whole`."""
    found: Any = root.getroottree().xpath(_unprefixed(query), smart_strings=False)
    if not isinstance(found, list):
        return None if found != found else found
    if whole:
        return [each if isinstance(each, str | tuple) else _whole(each) for each in found]
    return [" ".join((each if isinstance(each, str) else "".join(each.itertext())).split()) for each in found]


def selected(root: "_Element", query: str) -> list[tuple["_Element", str | None]] | None:
    """The elements that a query reads, each with the attribute if it is one. None if that cannot be told."""
    from lxml import etree

    try:
        found: Any = root.getroottree().xpath(_unprefixed(query))
    except etree.XPathError:
        return None
    if not isinstance(found, list):
        inner = re.fullmatch(r"(?s)\s*[\w-]+\((.+)\)\s*", query)
        return selected(root, inner[1]) if inner else None
    return [
        (each.getparent(), each.attrname) if isinstance(each, str) else (each, None)  # type: ignore[attr-defined]
        for each in found
        if not isinstance(each, tuple)
    ]


def _whole(element: "_Element") -> dict[str, Any]:
    texts = (element.text, *(child.tail for child in element))
    content: dict[str, Any] = {
        f"@{local(name)}": value for name, value in element.items() if name != "style" or ":" not in value
    }
    content |= {"tag": element.tag, "text": " ".join(" ".join(filter(None, texts)).split()) or None}
    return content | {"children": list(map(_whole, element.iterchildren("*"))) or None}


def numbered(found: Any, like: Any = None) -> Any:
    """With its texts as numbers, where `like` has numbers or there is nothing to be like."""
    if isinstance(found, dict):
        return {key: numbered(each) for key, each in found.items()}
    if isinstance(found, list):
        likes = like if isinstance(like, list) else [like]
        return [
            numbered(each, likes[min(at, len(likes) - 1)] if likes else "") for at, each in enumerate(found)
        ]
    if isinstance(found, str) and isinstance(like, bool):
        return {"true": True, "false": False}.get(found, found)
    if isinstance(found, str) and (like is None or is_number(like)):
        number = re.fullmatch(r"([-+]?(?:\d{1,15}(?:\.\d+)?|\.\d+)(?:[eE][-+]?\d+)?)(?:px)?", found)
        return float(number[1]) if number else found
    return found
