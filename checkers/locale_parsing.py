"""Numbers and dates in a text table. Where a field reads two ways, the fields around it decide."""

import contextlib
import functools
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime

Reading = float | datetime

_LONGEST = 48
_RIVALS = ({".", ","}, {"day first", "month first"})
_CURRENCY = r"[$€£¥₹]|\b(?:USD|EUR|GBP|CHF)\b"
_NUMBERS = {
    point: re.compile(
        rf"(?P<sign>[-+]?)(?P<whole>0|[1-9]\d*|[1-9]\d{{0,2}}(?:[{group}'’ ]\d{{2,3}})*[{group}'’ ]\d{{3}}|)"
        rf"(?:[{point}](?P<fraction>\d+))?(?P<power>[eE][-+]?\d{{1,3}})? ?(?P<percent>%?)"
    )
    for point, group in (".,", ",.")
}
_TIME = re.compile(
    r"(?i)(?:[ T]|, )(\d\d?):(\d\d)(?::(\d\d)(?:\.0+)?)? ?(?:([AP])\.?M\.?)?(?:Z|UTC|\+00:?00)?$"
)
_MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
_WEEKDAY = r"(?i)^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*[,.]? "
_AS_CALC_WRITES = re.compile(r"\d\d/\d\d/\d\d\b")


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
            if _AS_CALC_WRITES.match(text):  # The desktop is American.
                return [ways["month first"]]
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


def is_ambiguous(text: str) -> bool:
    return len(set(_ways(text).values())) > 1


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
    time = [0, 0, 0]
    if clock := _TIME.search(text := re.sub(_WEEKDAY, "", text)):
        text, time = text[: clock.start()], [int(each or 0) for each in clock.groups()[:3]]
        if half := clock[4]:
            time[0] = time[0] % 12 + 12 * (half in "Pp")
    ways: dict[str, Reading] = {}
    for way, (year, month, day) in _orders(text).items():
        with contextlib.suppress(ValueError):
            # Calc takes a year of two digits to lie from 1930 to 2029.
            full = int(year) if len(year) == 4 else 1930 + (int(year) - 30) % 100
            ways[way] = datetime(full, int(month), int(day), time[0], time[1], time[2])
    return ways


def _orders(text: str) -> dict[str, Sequence[str]]:
    """Each way to read it as a year, a month and a day."""
    if match := re.fullmatch(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)", text):
        return {"year first": match.groups()}
    # 1.2.10 is a version, and 10-11-12 a code.
    if re.fullmatch(r"\d\d?([-/.])\d\d?\1\d{4}|\d\d?/\d\d?/\d\d|\d\d\.\d\d\.\d\d", text):
        first, second, year = re.split(r"\D", text)
        return ({} if "." in text else {"month first": (year, first, second)}) | {
            "day first": (year, second, first)
        }
    text = re.sub(r"(?<=\d)(?:st|nd|rd|th)\b", "", re.sub(r"[-/., ]+", " ", text.lower()))
    if match := re.fullmatch(
        r"(\d\d?) ([a-z]{3,9}) (\d\d|\d{4})", re.sub(r"^([a-z]+) (\d+)", r"\2 \1", text)
    ):
        months = (str(at) for at, name in enumerate(_MONTHS, start=1) if name.startswith(match[2]))
        return {"named": (match[3], next(months, "0"), match[1])}
    return {}
