"""What Weka finds on nominal data with no missing values, worked out without it. Ties go to the first."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Sequence
from math import prod

Instance = tuple[int, ...]
"""The place of each value among its attribute's labels. The last is the class, 0 or 1."""
Model = Callable[[Instance], int]
Learner = Callable[[Sequence[Instance]], Model]

LABELS = 3
"""How many each attribute has, apart from the class."""


class _JavaRandom:
    """The generator that the specification of java.util.Random lays down."""

    _MULTIPLIER = 0x5DEECE66D

    def __init__(self, seed: int) -> None:
        self._state = seed ^ self._MULTIPLIER

    def below(self, bound: int) -> int:
        self._state = (self._state * self._MULTIPLIER + 11) % 2**48
        bits = self._state >> 17
        if bound.bit_count() == 1:
            return bound * bits >> 31
        return bits % bound if bits - bits % bound + bound <= 2**31 else self.below(bound)


def stratified(instances: Sequence[Instance], folds: int, seed: int) -> list[list[Instance]]:
    """Shuffled, grouped by class through swaps, and dealt out."""
    order, random = list(instances), _JavaRandom(seed)
    for place in range(len(order) - 1, 0, -1):
        other = random.below(place + 1)
        order[place], order[other] = order[other], order[place]
    grouped = 1
    for place in range(1, len(order)):
        if order[place][-1] == order[0][-1]:
            order[grouped], order[place] = order[place], order[grouped]
            grouped += 1
    return [order[fold::folds] for fold in range(folds)]


def confusion(learn: Learner, folds: Sequence[Sequence[Instance]]) -> list[list[int]]:
    """By actual class, and then by predicted class."""
    matrix = [[0, 0], [0, 0]]
    for held_out in folds:
        predict = learn([each for fold in folds if fold is not held_out for each in fold])
        for instance in held_out:
            matrix[instance[-1]][predict(instance)] += 1
    return matrix


def _tallies(training: Sequence[Instance]) -> list[Counter[tuple[int, int]]]:
    """For each attribute, how often each value meets each class."""
    *columns, classes = zip(*training, strict=True)
    return [Counter(zip(column, classes, strict=True)) for column in columns]


def one_r(training: Sequence[Instance]) -> Model:
    tallies = _tallies(training)
    hits = [sum(max(tally[value, 0], tally[value, 1]) for value in range(LABELS)) for tally in tallies]
    best = hits.index(max(hits))
    return lambda instance: tallies[best][instance[best], 1] > tallies[best][instance[best], 0]


def naive_bayes(training: Sequence[Instance]) -> Model:
    """Every count starts at one."""
    tallies, sizes = _tallies(training), Counter(each[-1] for each in training)

    def likelihood(instance: Instance, kind: int) -> float:
        counts = (tally[value, kind] + 1 for tally, value in zip(tallies, instance[:-1], strict=True))
        return (sizes[kind] + 1) * prod(counts) / float(sizes[kind] + LABELS) ** len(tallies)

    return lambda instance: likelihood(instance, 1) > likelihood(instance, 0)


def nearest_neighbours(count: int) -> Learner:
    """All that are as near as the furthest of them vote too."""
    bits: dict[Instance, int] = {}

    def coded(instance: Instance) -> int:
        """One bit for each value, so that the bits that differ measure the distance."""
        if instance not in bits:
            bits[instance] = sum(1 << LABELS * place + value for place, value in enumerate(instance[:-1]))
        return bits[instance]

    def learn(training: Sequence[Instance]) -> Model:
        classes = [[coded(each) for each in training if each[-1] == kind] for kind in (0, 1)]

        def predict(instance: Instance) -> int:
            code = coded(instance)
            first, second = (sorted([(code ^ other).bit_count() for other in each]) for each in classes)
            reach = sorted(first[:count] + second[:count])[count - 1]
            return bisect_right(second, reach) > bisect_right(first, reach)

        return predict

    return learn
