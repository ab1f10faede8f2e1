"""Against values worked out with statsmodels and SciPy, and not by this code."""

import random

import pytest

from wgym_desktop.evaluation.statistics import paired_difference, pass_at_k, pass_rate

GAIN, LOSS, SAME = (0, 1), (1, 0), (1, 1)


def figures(estimate):
    return pytest.approx((estimate.value, estimate.low, estimate.high), abs=1e-5)


def tasks(*passes, trials=3):
    return [[(count, trials)] for count in passes]


@pytest.mark.parametrize(
    ("passes", "trials", "k", "expected"),
    [(2, 10, 3, 0.533333), (10, 200, 10, 0.408548), (0, 5, 3, 0), (3, 5, 3, 1), (1, 4, 1, 0.25)],
)
def test_pass_at_k_is_hypergeometric(passes, trials, k, expected):
    assert pass_at_k(passes, trials, k) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize(
    ("passes", "trials", "low", "high"),
    [(81, 263, 0.255289, 0.366210), (0, 20, 0, 0.161125), (1, 29, 0.006113, 0.171755), (3, 3, 0.438503, 1)],
)
def test_one_task_or_one_trial_of_each_gives_wilsons_interval(passes, trials, low, high):
    once_each = tasks(*[1] * passes, *[0] * (trials - passes), trials=1)
    for shape in (tasks(passes, trials=trials), once_each):
        assert figures(pass_rate(shape)) == (passes / trials, low, high)


def test_trials_that_agree_count_for_fewer():
    # The cluster-robust variance of these 30 trials is that of 14.29 independent ones, corrected to 10.73.
    assert figures(pass_rate(tasks(3, 3, 2, 2, 1, 1, 0, 0, 0, 0))) == (0.4, 0.173449, 0.679276)


def test_all_or_nothing_counts_each_task_once():
    assert figures(pass_rate(tasks(*[0] * 10))) == (0, 0, 0.277533)
    assert figures(pass_rate(tasks(*[3] * 10), 3)) == (1, 0.722467, 1)


def test_every_task_weighs_the_same_and_pass_at_k_needs_k_trials():
    uneven = [[(1, 1)], [(1, 4)], [(0, 3), (3, 3)]]
    assert pass_rate(uneven).value == pytest.approx((1 + 0.25 + 0.5) / 3)
    assert pass_rate(uneven, 3).value == pytest.approx((0.75 + 0.5) / 2)
    assert pass_rate(uneven, 5) is None
    assert pass_rate(tasks(3), 3).low == pytest.approx(0.438503, abs=1e-6)


@pytest.mark.parametrize(
    ("gains", "losses", "pairs", "low", "high"),
    [
        (1, 7, 21, -0.517232, -0.026003),
        (12, 2, 50, 0.061112, 0.344709),
        (0, 0, 30, -0.113513, 0.113513),
        (3, 0, 3, -0.122994, 1),
    ],
)
def test_independent_pairs_give_tangos_interval(gains, losses, pairs, low, high):
    # The reference maximises the likelihood numerically, where the code has a closed form.
    played = [GAIN] * gains + [LOSS] * losses + [SAME] * (pairs - gains - losses)
    for shape in ([played], [[pair] for pair in played]):
        assert figures(paired_difference(shape)) == ((gains - losses) / pairs, low, high)


def test_pairs_of_one_task_count_for_fewer():
    # These 18 pairs are worth 8.69, which the correction takes down to the number of tasks.
    played = [[GAIN] * gains + [SAME] * (3 - gains) for gains in (3, 2, 1, 0, 2)] + [[SAME, SAME, LOSS]]
    assert figures(paired_difference(played)) == (7 / 18, -0.203807, 0.756814)


@pytest.mark.parametrize(
    ("count", "trials", "correlation"), [(10, 3, 0.1), (10, 3, 0.5), (10, 3, 0.9), (2, 10, 0.5), (3, 10, 0.5)]
)
def test_intervals_hold_the_truth_about_as_often_as_they_claim(count, trials, correlation):
    chance, weight, held = random.Random(0), 1 / correlation - 1, 0
    for _ in range(500):
        rates = [chance.betavariate(0.3 * weight, 0.7 * weight) for _ in range(count)]
        passes = [sum(chance.random() < rate for _ in range(trials)) for rate in rates]
        estimate = pass_rate(tasks(*passes, trials=trials))
        held += estimate.low <= 0.3 <= estimate.high
    assert 0.92 <= held / 500 <= 0.99
