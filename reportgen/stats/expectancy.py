"""An expectancy table: the share of people who did well, in bands of the score."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri

from reportgen.records import Estimate, Floats, Interval, Mask

SMALLEST_BAND = 5


@dataclass(frozen=True, slots=True)
class Band:
    scores: Interval | None  # None on a scale that means nothing to a reader
    n: int
    successes: int
    share: Estimate


def halving_value(values: Floats) -> float:
    """The value such that those who reach it are as near to half as ties allow. The values must vary."""
    distinct, counts = np.unique(values, return_counts=True)
    below = np.cumsum(counts)[:-1]
    return float(distinct[1 + np.abs(2 * below - len(values)).argmin()])


def bands(scores: Floats, success: Mask, alpha: float) -> list[Band]:
    """From the lowest scores up: fifths, or thirds of fewer than 100 people. Equal scores stay together."""
    distinct, which, counts = np.unique(scores, return_inverse=True, return_counts=True)
    people, good = np.r_[0, np.cumsum(counts)], np.r_[0, np.cumsum(np.bincount(which, success))]
    edges = [0]
    for target in np.linspace(0, len(scores), 6 if len(scores) >= 100 else 4)[1:-1]:
        edge = int(np.abs(people - target).argmin())
        if min(people[edge] - people[edges[-1]], len(scores) - people[edge]) >= SMALLEST_BAND:
            edges.append(edge)
    found = []
    for start, end in zip(edges, [*edges[1:], len(distinct)], strict=True):
        n, successes = int(people[end] - people[start]), int(good[end] - good[start])
        found.append(
            Band((float(distinct[start]), float(distinct[end - 1])), n, successes, wilson(successes, n, alpha))
        )
    return found


def wilson(successes: int, n: int, alpha: float) -> Estimate:
    z = float(ndtri(1 - alpha / 2))
    centre, margin = successes + z * z / 2, z * (successes * (n - successes) / n + z * z / 4) ** 0.5
    low, high = ((centre + sign * margin) / (n + z * z) for sign in (-1, 1))
    return Estimate(successes / n, low if successes else 0.0, high if successes < n else 1.0)
