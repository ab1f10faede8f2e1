"""The text that Weka's Explorer saves as a result buffer."""

import re
from collections.abc import Iterator, Sequence

from wgym_desktop.sdk import ANY, Claim, Facts, faultless, same, shown

_HEADING = "=== Run information ==="
_FIELDS = "Scheme|Instances|Test mode|Evaluation mode"


def last_run(lines: Sequence[str]) -> Facts:
    """Weka offers to append to a file that exists."""
    _, heading, text = "\n".join(lines).rpartition(_HEADING)
    text *= bool(heading)
    names = re.findall(r"(?m)^Attributes:.*((?:\n +.+)*)", text)
    ranks = re.findall(r"(?m)^ *(-?[\d.]+) +\d+ (.+)", text.partition("\nRanked attributes:")[2])
    rows = re.findall(r"(?m)^([ \d]{1,80})\|.*= (.+)", text.partition("\n=== Confusion Matrix ===")[2])
    return {key.lower(): value for key, value in re.findall(rf"(?m)^({_FIELDS}): *(.*)", text)} | {
        "classifier": "".join(re.findall(r"(?m)^Scheme: *(\S+)", text)),
        "attributes": sorted("".join(names).split()),
        "accuracy by class": "\n=== Detailed Accuracy By Class ===" in text,
        "ranking": [[name, float(merit)] for merit, name in ranks],
        "confusion matrix": {name: list(map(int, counts.split())) for counts, name in rows},
    }


def result_in(file: str, wanted: Facts, *, optional: Sequence[str] = ()) -> Claim:
    """The last run in the file has what `wanted` names. It may have left out the `optional` attributes."""

    def faults(lines: Sequence[str]) -> Iterator[str]:
        run = last_run(lines)
        run["attributes"] = [name for name in run["attributes"] if name not in optional]
        for key, value in wanted.items():
            if not same(run.get(key), value, within=0.001):
                yield f"{key} {shown(run.get(key) or None)} for {shown(value)}"

    # The rest of the text follows from the run, as the desktop has nothing that can edit it.
    return Claim(file, {"Lines": ANY, "order of lines": faultless("the run that was asked for", faults)})
