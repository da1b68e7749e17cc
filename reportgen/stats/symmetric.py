"""Elementary symmetric functions of item weights, in a form that neither overflows nor cancels on long tests.

Weights are indexed by total, item and score, since the interaction model has other weights at each total. Multiplying
the weight of score k by t^k changes nothing given the total. So t is chosen to make that total a typical one, and each
item's weights are scaled to sum to 1. The symmetric function is then the probability of the total, times a known scale.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from reportgen.records import Floats, Ints

_CHUNK = 400_000  # array entries worked on at once


@dataclass(frozen=True, slots=True)
class Moments:
    """For the totals in `rows`: the log symmetric function, and the moments of the chosen scores' indicators."""

    rows: slice
    log_gamma: Floats
    mean: Floats
    covariance: Floats


def centred(log_weights: Floats, totals: Ints) -> tuple[Floats, Floats]:
    """Each item's score probabilities with an expected sum near each total, and the log of the scale taken out."""
    scores = np.arange(log_weights.shape[2])
    possible = np.isfinite(log_weights[0])
    ends = possible.argmax(axis=1).sum(), (possible * scores).max(axis=1).sum()
    target = np.clip(totals, ends[0] + 0.2, ends[1] - 0.2)
    # Scores first: numpy is slow to reduce over a short last axis.
    by_score = np.ascontiguousarray(log_weights.transpose(2, 0, 1))
    high = np.ptp(log_weights[:, possible], axis=1) + 10
    low, tilt = -high, np.zeros(len(totals))
    for _ in range(100):
        logs = by_score + np.outer(scores, tilt)[:, :, None]
        peak = logs.max(axis=0)
        weights = np.exp(logs - peak)
        sums = weights.sum(axis=0)
        chances, log_scale = weights / sums, (peak + np.log(sums)).sum(axis=1) - tilt * totals
        means = np.tensordot(scores, chances, 1)
        miss = means.sum(axis=1) - target
        settled = np.abs(miss) < 0.1
        if settled.all() or ends[0] == ends[1]:
            break
        low, high = np.where(miss < 0, tilt, low), np.where(miss > 0, tilt, high)
        variance = (np.tensordot(scores**2, chances, 1) - means**2).sum(axis=1)
        newton = tilt - miss / np.maximum(variance, 1e-9)
        tilt = np.where(settled, tilt, np.where((low < newton) & (newton < high), newton, (low + high) / 2))
    return chances.transpose(1, 2, 0), log_scale


def sum_distribution(chances: Floats) -> Floats:
    """The distribution of the items' sum, from 0, by the summation algorithm."""
    sums = np.ones((1, len(chances)))
    for item in chances.transpose(1, 2, 0):
        scores = np.flatnonzero(item.any(axis=1))
        longer = np.zeros((len(sums) + scores[-1], len(chances)))
        for score in scores:
            longer[score : score + len(sums)] += sums * item[score]
        sums = longer
    return sums.T


def moments(log_weights: Floats, totals: Ints, items: Ints, scores: Ints) -> Iterator[Moments]:
    """The moments, given each total, of the indicators that item `items[p]` has score `scores[p]`.

    Leaving out every pair of items in turn is slow. Instead the items' polynomials are multiplied at roots of unity,
    where leaving one out is a division, and all pairs are one matrix product.
    """
    chances, log_scale = centred(log_weights, totals)
    angles, shares = _frequencies(chances)
    powers = np.exp(1j * np.outer(np.arange(chances.shape[2]), angles))
    same_item, diagonal = items[:, None] == items, np.arange(len(items))
    step = max(_CHUNK // (max(len(items), chances.shape[1]) * max(len(items), len(angles))), 1)
    for rows in (slice(start, start + step) for start in range(0, len(totals), step)):
        polynomials = chances[rows] @ powers
        polynomials[polynomials == 0] = 1e-18
        terms = polynomials.prod(axis=1) * np.exp(-1j * np.outer(totals[rows], angles)) * shares
        chance = terms.real.sum(axis=1)
        given = chances[rows, items, scores][:, :, None] * powers[scores] / polynomials[:, items]
        weighted = given * (terms / chance[:, None])[:, None, :]
        mean = weighted.real.sum(axis=2)
        # Seen as pairs of floats, this is the real part of the complex product at half the cost.
        left, right = (np.ascontiguousarray(side).view(np.float64) for side in (weighted, given.conj()))
        joint = left @ right.transpose(0, 2, 1)
        joint[:, same_item] = 0
        joint[:, diagonal, diagonal] = mean
        joint -= mean[:, :, None] * mean[:, None, :]
        yield Moments(rows, np.log(chance) + log_scale[rows], mean, joint)


def _frequencies(chances: Floats) -> tuple[Floats, Floats]:
    """Half of the roots of unity, as angles and weights; the other half are their conjugates."""
    scores = np.arange(chances.shape[2])
    variance = (chances @ scores**2 - (chances @ scores) ** 2).sum(axis=1).max()
    # With n roots, sums n away from the total are mistaken for it. By Bernstein's inequality their chance is < 1e-16.
    enough = 25 * scores[-1] + 9 * math.sqrt(max(variance, 0))
    half = math.ceil(min(enough, chances.shape[1] * scores[-1]) / 2)
    steps = np.arange(half + 1)
    return 2 * np.pi * steps / (2 * half + 1), np.where(steps, 2, 1) / (2 * half + 1)
