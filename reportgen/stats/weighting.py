"""Validity and group differences of many weighted sums at once. Weights are rows, over standardized parts."""

from itertools import combinations
from math import comb

import numpy as np

from reportgen.records import Floats, Ints

MOST_WEIGHTINGS = 20_000


def grid(parts: int) -> Floats:
    """All non-negative weights that sum to 1, in the finest round steps that keep their number in bounds."""
    sizes = (100, 50, 20, 10, 5, 4, 2)
    steps = next((size for size in sizes if comb(size + parts - 1, size) <= MOST_WEIGHTINGS), 1)
    bars = np.array(list(combinations(range(steps + parts - 1), parts - 1)))
    return (np.diff(bars, prepend=-1, append=steps + parts - 1) - 1) / steps


def validities(weights: Floats, covariance: Floats) -> Floats:
    """`covariance` is of the parts and then the criterion."""
    return np.asarray(
        weights @ covariance[:-1, -1] / np.sqrt(_variances(weights, covariance[:-1, :-1]) * covariance[-1, -1])
    )


def most_valid(covariance: Floats) -> Floats:
    """The non-negative weights with the highest validity; all zero if no part has any."""
    from scipy.optimize import nnls

    root = np.linalg.cholesky(covariance[:-1, :-1])
    return np.asarray(nnls(root.T, np.linalg.solve(root, covariance[:-1, -1]))[0])


def differences(weights: Floats, first: Floats, second: Floats) -> Floats:
    """Cohen's d of each weighted sum, from two groups' people by parts."""
    scatter = sum(np.cov(group.T) * (len(group) - 1) for group in (first, second))
    variances = _variances(weights, np.asarray(scatter) / (len(first) + len(second) - 2))
    return np.asarray(weights @ (first.mean(axis=0) - second.mean(axis=0)) / np.sqrt(np.maximum(variances, 1e-12)))


def frontier(validity: Floats, difference: Floats) -> Ints:
    """The weightings that no other beats on both counts, from the smallest difference up."""
    order = np.lexsort([-validity, difference])
    best = np.maximum.accumulate(validity[order])
    return order[np.r_[True, np.diff(best) > 0]]


def _variances(weights: Floats, covariance: Floats) -> Floats:
    return np.asarray(((weights @ covariance) * weights).sum(axis=1))
