"""Finding a text within another without cutting a number in two: `Total: 12` is not in `Total: 1200`."""

import re

LONGEST_PART = 200
"""One that is this long is the start of a line, and may end anywhere."""

_AROUND = 80
_DOTTED = r"\d+(?:\.\d+)*(?:[eE][-+]?\d+\b)?"
_WITH_COMMAS = r"(?<![\d,.])(?:\d{1,3}(?:[,'’]\d{3})+(?:\.\d+)?|\d+(?:\.\d{3})*,\d+)(?![,.]?\d)"
_SIGN = r"(?:(?<![\w-])[-\u2212])?"


def has_part(text: str, part: str) -> bool:
    at = -1
    while (at := text.find(part, at + 1)) >= 0:
        if not _cuts_a_number(text, at, at + len(part)):
            return True
    return False


def _cuts_a_number(text: str, start: int, end: int) -> bool:
    left, right = max(0, start - _AROUND), end + _AROUND
    left = max(left, text.rfind("\n", left, start) + 1)
    right = stop if (stop := text.find("\n", end, right)) >= 0 else right
    has_fields = re.search(r"[^\d\s],\S|,[^\d\s]", text[left:right])  # As in `Bolt,12,5`.
    numbers = re.compile(_SIGN + (_DOTTED if has_fields else f"(?:{_WITH_COMMAS}|{_DOTTED})"))
    for number in numbers.finditer(text, left, right):
        if number.start() < start < number.end():
            return True
        if number.start() < end < number.end() and end - start != LONGEST_PART:
            kept, rest = text[number.start() : end], text[end : number.end()]
            if not re.fullmatch(r"0+" if "." in kept else r"\.0+|,00?", rest):  # 12.50 is still 12.5.
                return True
    return False
