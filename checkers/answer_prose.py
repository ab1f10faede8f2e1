"""An agent's closing message as plain sentences."""

import re

_COMMON = """a about all also an and any are as at be been but by can could did do does each every final for
from give had has have how i if in into is it its many may much must name no none not of on only or our report
so than that the their them then there these they this those to was we were what when which who whose will
with would you your answer"""
RETRACTION = (
    r"^\W*(?:(?:correction|edit|update):|wait[,—–]|actually,? no\b|sorry, (?:that|it)\b|on rechecking\b)"
)
_RULE = re.compile(r"[\s|:]*-[\s|:-]*")
_NOTATION = (
    (r"(?<=[a-z])\*\*(?=[23]\b(?![.,]\d))|\^\{(?=\d\})", "^"),
    (r"(?<=[^\s*]) \* (?=[^\s*])|(?<=[\d)])\*(?=[\d(])|\\times|\\cdot", " × "),
    (r"\s*×\s*10\^", "×10^"),
    (r"\{,\}", ","),
    (r"\\approx", "≈"),
    (r"\^\{?\\circ\}?", "°"),
    (r"\\[()\[\],;! ]|\\(?:text|textbf|mathrm|mathbf|boxed)\b|</?\w+>|[{}\"“”\\]", " "),
    (r"[*`]|(?<!\w)_+|(?<!_)_+(?!\w)|(?m:^[ \t]*(?:#+|>|[-•+])[ \t])", ""),
    (r"’", "'"),
    (r"[ \t]+", " "),
    # A value on the line below its label.
    (r"(?<=[:=]) ?\n\s*(?=[^\n:]{1,30}(?:\n\n|\Z|\n[^\n]*:))", " "),
)


def sentences(message: str) -> list[str]:
    """Without Markdown. Each line, and each cell of a table, is at least one."""
    lines = [" ".join(line.split()) for line in message.splitlines()]
    text = re.sub(r"\n{3,}", "\n\n", "\n".join(_without_tables(lines)))
    for pattern, plain in _NOTATION:
        text = re.sub(pattern, plain, text)
    parts = re.split(r"\n|(?<=[.!?])(?<!^\d\.)(?<!\bvs\.)(?<!\b[ie]\.[eg]\.) (?=[A-Z])", text, flags=re.M)
    return [part.strip() for part in parts if part.strip()]


def passages(answer: str) -> list[str]:
    """Its sentences. One that takes something back is joined to those after it, which put it right."""
    said = sentences(answer)
    at = next((at for at, each in enumerate(said) if re.match(RETRACTION, each, re.I)), len(said))
    return [*said[:at], " ".join(said[at:])]


def emphasised(message: str) -> str:
    """All that is in bold."""
    return "\n".join(re.findall(r"\*\*([^*\n]{1,80})\*\*", message))


def stems(text: str) -> set[str]:
    """The telling words, cut so that `turned` and `turns` are one."""
    words = set(re.findall(r"[^\W\d_]{2,}", text.lower())).difference(_COMMON.split())
    return {re.sub(r"(?<=...)(?:ing|ed|e|s)+$", "", word)[:6] for word in words}


def _without_tables(lines: list[str]) -> list[str]:
    """Each cell gets a line, after the names of its row and its column."""
    plain: list[str] = []
    heads: list[str] = []
    for previous, line, following in zip(["", *lines], lines, [*lines[1:], ""], strict=False):
        cells = [cell.strip() for cell in line.strip().strip("|").split("|")]
        if "|" not in line:
            plain.append(line)
            heads = []
        elif "|" in following and _RULE.fullmatch(following):
            heads = [re.sub(r"(?i)^\W*(?:value|result|amount)\b\**", "", cell) for cell in cells]
        elif len(heads) != len(cells):
            plain.append(": ".join(cells))
        elif not _RULE.fullmatch(line):
            row = cells[0] if len(cells) > 1 and re.match(r"\W*[^\W\d]", cells[0]) else ""
            # Among several rows, the first cell only names its own, and is no answer to its heading.
            if not row or (_RULE.fullmatch(previous) and "|" not in following):
                plain.append(f"{heads[0]}: {cells[0]}")
            plain += [f"{row} {head}: {cell}" for head, cell in zip(heads[1:], cells[1:], strict=True)]
    return plain
