"""Numbers and dates in a text table. Where a field reads two ways, the fields around it decide."""

import contextlib
import functools
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime

Reading = float | datetime

_LONGEST = 40
_RIVALS = ({".", ","}, {"day first", "month first"})
_CURRENCY = r"[$€£¥₹]|\b(?:USD|EUR|GBP|CHF)\b"
_NUMBERS = {
    point: re.compile(
        rf"(?P<sign>[-+]?)(?P<whole>0|[1-9]\d*|[1-9]\d{{0,2}}(?:[{group}'’ ]\d{{2,3}})*[{group}'’ ]\d{{3}}|)"
        rf"(?:[{point}](?P<fraction>\d+))?(?P<power>[eE][-+]?\d{{1,3}})? ?(?P<percent>%?)"
    )
    for point, group in (".,", ",.")
}
_TIME = r"(?:[ T,]+(\d\d?):(\d\d)(?::(\d\d))?)?"
_NAMED_MONTHS = ("%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y")


class Spelling:
    def __init__(self, rows: Iterable[Sequence[object]], decimal: str | None, delimiter: str) -> None:
        self._rows, self._decimal, self.delimiter = rows, decimal, delimiter

    def readings(self, text: str, column: int) -> list[Reading]:
        """None for plain text, and two if it cannot be told. The English one is first."""
        ways = _ways(text)
        if self._decimal:
            ways = {way: value for way, value in ways.items() if way not in _RIVALS[0] - {self._decimal}}
        if len(set(ways.values())) > 1:
            for seen in (self._evidence[column], set().union(*self._evidence.values())):
                if len(agreed := seen & ways.keys()) == 1:
                    return [ways[agreed.pop()]]
            if self.delimiter == "," and "." in ways and "," not in text:
                return [ways["."]]
        return list(dict.fromkeys(ways.values()))

    @functools.cached_property
    def _evidence(self) -> dict[int, set[str]]:
        """By column, the conventions of the fields that read only one way."""
        seen: dict[int, set[str]] = defaultdict(set)
        for row in self._rows:
            for column, field in enumerate(row):
                if isinstance(field, str) and len(ways := _ways(field)) == 1:
                    seen[column].update(ways)
        return seen


@functools.lru_cache(maxsize=2**14)
def _ways(text: str) -> dict[str, Reading]:
    if len(text) > _LONGEST or not re.search(r"\d", text):
        return {}
    text = " ".join(text.replace("\u2212", "-").split())
    return _numbers(text) or _dates(text)


def _numbers(text: str) -> dict[str, Reading]:
    """A leading zero marks a code, such as 007, and no number."""
    text = re.sub(rf" ?(?:{_CURRENCY}) ?", "", text, count=1)
    text = re.sub(r"^\((.+)\)$|^(.+)-$", r"-\1\2", text)  # As accountants write a loss.
    ways: dict[str, Reading] = {}
    for point, pattern in _NUMBERS.items():
        if (match := pattern.fullmatch(text)) and (match["whole"] or match["fraction"]):
            whole = match["sign"] + re.sub(r"\D", "", match["whole"])
            if match["fraction"] or match["power"] or match["percent"]:
                power = int((match["power"] or "e0")[1:]) - 2 * len(match["percent"])
                ways[point] = float(f"{whole}.{match['fraction'] or 0}e{power}")
            else:
                ways[point] = int(whole)
    return ways


def _dates(text: str) -> dict[str, Reading]:
    orders: dict[str, Sequence[str]] = {}
    if match := re.fullmatch(rf"(\d{{4}})[-/.](\d\d?)[-/.](\d\d?){_TIME}", text):
        orders = {"year first": match.groups("0")}
    elif match := re.fullmatch(rf"(\d\d?)([-/.])(\d\d?)\2(\d{{4}}){_TIME}", text):
        first, mark, second, year, *time = match.groups("0")
        orders = {"month first": (year, first, second, *time)} if mark != "." else {}
        orders["day first"] = (year, second, first, *time)
    ways: dict[str, Reading] = {}
    for way, parts in orders.items():
        with contextlib.suppress(ValueError):
            ways[way] = datetime(*map(int, parts))  # type: ignore[arg-type]
    if re.fullmatch(r"(?:\d\d?[- ][A-Za-z]{3,9}|[A-Za-z]{3,9} \d\d?),?[- ]\d{4}", text):
        for pattern in _NAMED_MONTHS:
            with contextlib.suppress(ValueError):
                ways["named"] = datetime.strptime(re.sub(r"[-, ]+", " ", text), pattern)
    return ways
