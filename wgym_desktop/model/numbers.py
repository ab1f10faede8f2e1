"""Numbers in prose, however they are written."""

import re

NUMBER = re.compile(
    r"""
    (?<![\w^.]) (?<![^\W\d]-)               # Not the tail of a name or a unit, as in Q3, INV-12 or mm^3.
    (?P<sign>(?:[-\u2212–]|minus\ )?[$€£¥]?|[$€£¥]-)(?:USD|EUR|GBP)?
    (?P<digits>
        [1-9]\d{0,2}(?P<group>[,.'’\ \u00a0\u2009\u202f])\d{3}(?:(?P=group)\d{3})*(?!\d)(?:[.,]\d+)?
      | \d+(?:[.,]\d+)?
      | \.\d+
    )
    (?:(?:e|\s*[×x]\s*10\^)(?P<power>[-\u2212+]?\d{1,3}))?
    (?:\s*(?P<word>thousand|million|billion)\b)?
    """,
    re.VERBOSE | re.IGNORECASE,
)
_WORDS = {"thousand": 3, "million": 6, "billion": 9}


def numbers_in(text: str) -> list[float]:
    """Where conventions clash, English wins: `1,234` is over a thousand, and `1.234` is under two."""
    text = re.sub(r"(?<=[a-z])\*\*(?=\d)", "^", re.sub(r"\s*\*\s*10\^", "×10^", text))
    text = re.sub(r"[*`]|(?<!\w)_+", " ", text)  # Markdown.
    return [value_of(match) for match in NUMBER.finditer(text)]


def value_of(match: re.Match[str]) -> float:
    digits, group = match["digits"], match["group"]
    if group and not re.fullmatch(r"\d+\.\d{3}", digits):
        whole, fraction = re.split(r"(?=[.,](?!\d{3}$)\d+$)|$", digits, maxsplit=1)
        digits = whole.replace(group, "") + fraction
    power = int((match["power"] or "0").replace("\u2212", "-")) + _WORDS.get((match["word"] or "").lower(), 0)
    negative = re.search(r"(?i)[-\u2212–]|minus", match["sign"])
    return float(f"{'-' if negative else ''}{digits.replace(',', '.')}e{power}")


def mentions(text: str, value: str) -> bool:
    """A number in any spelling, or else these whole words in any case."""
    if re.fullmatch(r"[-\u2212$€£]*[\d,.]+%?", value) and len(numbers := numbers_in(value)) == 1:
        return numbers[0] in numbers_in(text)
    return whole_words(value).search(text) is not None


def whole_words(value: str) -> re.Pattern[str]:
    words = r"[\s_-]+".join(map(re.escape, re.split(r"[\s_-]+", value.strip())))
    return re.compile(rf"(?<![^\W_]){words}(?![^\W_])", re.IGNORECASE)
