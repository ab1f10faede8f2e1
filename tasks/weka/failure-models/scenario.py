"""A year of pump inspections, and the protocol by which three models of failure are compared on them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from random import Random

from wgym_desktop.apps_setup.memo import Memo
from wgym_desktop.apps_setup.weka.data_set import DataSet, Row

from . import learning

_FINDINGS = {
    "vibration": ["low", "raised", "high"],
    "bearing_heat": ["cool", "warm", "hot"],
    "seal": ["dry", "damp", "dripping"],
    "oil": ["clear", "cloudy", "dark"],
    "duty": ["standby", "daily", "constant"],
    "age": ["new", "middling", "old"],
}
_AFTERMATH = {
    "downtime": ("how long the pump stood still in the following quarter", ["none", "hours", "days"]),
    "parts_bill": ("what was spent on its parts in the following quarter", ["none", "small", "large"]),
    "call_outs": ("how often a fitter was called to it in the following quarter", ["none", "one", "more"]),
}
OUTCOMES = ["ran", "failed"]
_PUMPS = 130
_SEARCH = r'"weka.core.neighboursearch.LinearNNSearch -A \"weka.core.EuclideanDistance -R first-last\""'


@dataclass(frozen=True)
class Candidate:
    role: str
    scheme: str
    learner: learning.Learner
    options: Mapping[str, int] = field(default_factory=dict)
    flags: str = ""
    """All of its options, as Weka prints them."""

    @property
    def name(self) -> str:
        return self.role.lower().replace(" ", "-")

    @property
    def file(self) -> str:
        return f"output/{self.name}.txt"


class Trial:
    def __init__(self, seed: int) -> None:
        random = Random(seed)
        self.folds, self.seed = random.randint(4, 8), random.randint(11, 99)
        self.neighbours = count = random.choice((3, 5, 7))
        self.leak = random.choice(list(_AFTERMATH))
        self.barred = ["serial", self.leak]
        self.findings = random.sample(list(_FINDINGS), len(_FINDINGS))
        nearest = learning.nearest_neighbours(count)
        flags = f" -K {count} -W 0 -A {_SEARCH}"
        self.candidates = (
            Candidate("Baseline", "weka.classifiers.rules.OneR", learning.one_r, flags=" -B 6"),
            Candidate("Challenger A", "weka.classifiers.bayes.NaiveBayes", learning.naive_bayes),
            Candidate("Challenger B", "weka.classifiers.lazy.IBk", nearest, {"KNN": count}, flags),
        )
        self._inspect(random)
        while not self._is_clear():
            self._inspect(random)
        names = list(self.findings)
        names.insert(random.randrange(len(names)), self.leak)
        labels = _FINDINGS | {self.leak: _AFTERMATH[self.leak][1]}
        rows: list[Row] = [
            {
                "serial": 5200 + 3 * place,
                **{name: labels[name][value] for name, value in zip(self.findings, values, strict=True)},
                self.leak: labels[self.leak][failed * random.randint(1, 2)],
                "outcome": OUTCOMES[failed],
            }
            for place, (*values, failed) in enumerate(self._instances)
        ]
        self.data = DataSet(
            "input/pumps.arff",
            {"serial": "NUMERIC", **{name: labels[name] for name in names}, "outcome": OUTCOMES},
            rows,
        )

    def _inspect(self, random: Random) -> None:
        """Pumps resemble one of a few conditions, of which the more worn tend to fail."""
        # Two blurred conditions favour naive Bayes, and many sharp ones the neighbours.
        labels, (count, blur) = range(learning.LABELS), random.choice(((2, 0.55), (9, 0.3)))
        conditions = sorted((random.choices(labels, k=len(_FINDINGS)) for _ in range(count)), key=sum)
        self._instances: list[learning.Instance] = []
        for rank in random.choices(range(count), k=_PUMPS):
            values = [random.choice(labels) if random.random() < blur else each for each in conditions[rank]]
            self._instances.append((*values, int(random.random() < (0.92 if rank >= count / 2 else 0.06))))
        folds = learning.stratified(self._instances, self.folds, self.seed)
        self.matrices = [learning.confusion(each.learner, folds) for each in self.candidates]
        self.hits = [matrix[0][0] + matrix[1][1] for matrix in self.matrices]
        self.recalls = [matrix[1][1] / sum(matrix[1]) for matrix in self.matrices]
        self.winner = self.hits.index(max(self.hits))

    def _is_clear(self) -> bool:
        """One winner, whose recall is its own."""
        return self.hits.count(max(self.hits)) == self.recalls.count(self.recalls[self.winner]) == 1

    def memo(self, challenger: str) -> Memo:
        return Memo(
            "protocol.pdf",
            "Predicting pump failures: the trial",
            {
                "Data": "Each instance is one inspection. The class is outcome: whether the pump failed in"
                f" the following quarter. {self.leak} is {_AFTERMATH[self.leak][0]}, and serial is the number"
                " on its plate. The other attributes are what the inspector noted on the day.",
                "Fair inputs": "No model may see an identifier, or an input that was not known on the day of"
                " the inspection. Such attributes are removed from the data set.",
                "Models": f"Baseline: OneR. Challenger A: NaiveBayes. Challenger B: {challenger}. All other"
                " options keep Weka's defaults. No other classifier may stand in for one of these.",
                "Evaluation": f"Stratified cross-validation with {self.folds} folds and the random seed"
                f" {self.seed}, on all instances in their present order.",
                "Decision": "The model that classifies the most instances correctly wins.",
            },
        )
