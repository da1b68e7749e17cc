"""The path of a profile plot: at each total, the most probable split between one domain and the other items."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri

from reportgen.records import Floats, Ints, Mask
from reportgen.stats.cml import Fit
from reportgen.stats.symmetric import centred, sum_distribution

# The log weight of a score that only other groups gave: it enters a path only where the total cannot be had without it.
_LAST_RESORT = -40.0


@dataclass(frozen=True, slots=True)
class Path:
    """`points` are (domain score, score on the rest), for each possible total from 1.

    `band` holds the lowest and highest domain score that could be the true path's, or None where nobody had that total.
    """

    points: tuple[tuple[int, int], ...]
    reached: tuple[bool, ...]
    band: tuple[tuple[int, int] | None, ...]


def paths(model: Fit, domains: Mask, possible: Mask, people: Ints, alpha: float) -> list[Path]:
    """One path for each row of `domains` (domains by items).

    `possible` marks the scores that each item can take, and `people` counts the group at each total from 0.
    """
    totals = np.arange(1, len(people))
    log_weights = np.where(possible, model.log_weights(totals, _LAST_RESORT), -np.inf)
    chances, _ = centred(log_weights, totals)
    tilts = np.zeros((len(totals), len(domains)))
    tilts[model.totals - 1] = ndtri(1 - alpha / 2) * _tilt_errors(model, domains)
    return [
        _path(_log_splits(chances, domain, totals), tilt, people[1:] > 0)
        for domain, tilt in zip(domains, tilts.T, strict=True)
    ]


def _log_splits(chances: Floats, domain: Mask, totals: Ints) -> Floats:
    """Totals by domain scores: log γA(a) γB(s − a), up to a constant for each total."""
    inside, outside = sum_distribution(chances[:, domain]), sum_distribution(chances[:, ~domain])
    rest = totals[:, None] - np.arange(inside.shape[1])
    within = (rest >= 0) & (rest < outside.shape[1])
    with np.errstate(divide="ignore"):
        return np.asarray(np.log(inside * np.take_along_axis(outside, rest * within, axis=1) * within))


def _tilt_errors(model: Fit, domains: Mask) -> Floats:
    """Fitted totals by domains: the standard error of the domain's easiness against the rest, in logits.

    It is the delta-method error of the expected domain score, over the rate at which that score moves with easiness.
    """
    loadings = (domains @ model.points).T
    slopes = np.concatenate([part.covariance @ loadings for part in model.moments()])
    variances = (slopes * loadings).sum(axis=1)
    if model.interacts:
        slopes = np.hstack([slopes, model.standardized(model.totals)[:, None, None] * (model.points @ slopes)])
    flat = slopes.transpose(1, 0, 2).reshape(len(model.parameters), -1)
    errors = np.sqrt(np.abs((flat * model.solve(flat)).sum(axis=0))).reshape(variances.shape)
    return np.asarray(errors / np.maximum(variances, 1e-6))


def _path(log_splits: Floats, tilts: Floats, reached: Mask) -> Path:
    shift = np.outer(tilts, np.arange(log_splits.shape[1]))
    low, mode, high = ((log_splits + sign * shift).argmax(axis=1).tolist() for sign in (-1, 0, 1))
    rows = np.flatnonzero(np.isfinite(log_splits).any(axis=1)).tolist()
    return Path(
        tuple((mode[row], row + 1 - mode[row]) for row in rows),
        tuple(reached[rows].tolist()),
        tuple((low[row], high[row]) if reached[row] else None for row in rows),
    )
