"""The text that Weka's Explorer saves as a result buffer."""

import re
from collections.abc import Iterator, Sequence

from wgym_desktop.sdk import ANY, Claim, Facts, faultless, same, shown

_HEADING = "=== Run information ==="
_FIELDS = "Scheme|Instances|Test mode|Evaluation mode"


def _run(text: str, optional: Sequence[str]) -> Facts:
    names = re.findall(r"(?m)^Attributes:.*((?:\n +.+)*)", text)
    ranks = re.findall(r"(?m)^ *(-?[\d.]+) +\d+ (.+)", text.partition("\nRanked attributes:")[2])
    rows = re.findall(r"(?m)^([ \d]{1,80})\|.*= (.+)", text.partition("\n=== Confusion Matrix ===")[2])
    return {key.lower(): value for key, value in re.findall(rf"(?m)^({_FIELDS}): *(.*)", text)} | {
        "classifier": "".join(re.findall(r"(?m)^Scheme: *(\S+)", text)),
        "attributes": sorted(name for name in "".join(names).split() if name not in optional),
        "accuracy by class": "\n=== Detailed Accuracy By Class ===" in text,
        "ranking": [[name, float(merit)] for merit, name in ranks],
        "confusion matrix": {name: list(map(int, counts.split())) for counts, name in rows},
    }


def result_in(file: str, wanted: Facts, *, optional: Sequence[str] = ()) -> Claim:
    """Each run in the file has what `wanted` names. It may have left out the `optional` attributes."""

    def faults(lines: Sequence[str]) -> Iterator[str]:
        # Weka offers to append to a file. It prints no seed, so a reader cannot tell which run is stale.
        for text in "\n".join(lines).split(_HEADING)[1:] or [""]:
            run = _run(text, optional)
            for key, value in wanted.items():
                if not same(run.get(key), value, within=0.001):
                    yield f"{key} {shown(run.get(key) or None)} for {shown(value)}"

    # The rest of the text follows from the run, as the desktop has nothing that can edit it.
    return Claim(file, {"Lines": ANY, "order of lines": faultless("the run that was asked for", faults)})
