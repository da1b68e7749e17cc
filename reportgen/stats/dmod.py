"""dMod (Nye & Sackett, 2017): the gap over the focal group's own scores, in the reference's criterion SDs."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy.special import ndtr

from reportgen.records import Floats, Ints
from reportgen.stats.least_squares import least_squares
from reportgen.stats.moderated import Members
from reportgen.stats.sandwich import Sandwich
from reportgen.stats.step_down import M4

SEED = 1968
RESAMPLES = 2000
LARGEST_RESAMPLED = 5000
WIDEST_RESAMPLED = 33  # thirty covariate columns
_CELLS_AT_ONCE = 100_000  # small enough to stay in the processor's cache


@dataclass(frozen=True, slots=True)
class Parts:
    signed: float
    under: float
    over: float


def parts(d: Floats) -> Parts:
    """From D at each focal score, where negative means under-predicted."""
    return Parts(float(d.mean()), float(np.minimum(d, 0).mean()), float(np.maximum(d, 0).mean()))


def normal_parts(mean: float, sd: float) -> Parts:
    """The same when D is normal, as it is if the scores are."""
    z = mean / max(sd, 1e-12)
    over = float(mean * ndtr(z) + sd * np.exp(-z * z / 2) / np.sqrt(2 * np.pi))
    return Parts(mean, min(mean - over, 0.0), over)


def model_based_se(d: Floats, gap_se: float, reference_criterion: Floats) -> float:
    """Signed dMod's standard error, from that of the mean gap in SDs, the focal scores and the reference's SD."""
    deviations = reference_criterion - reference_criterion.mean()
    sd_variance = (deviations**2).var() / (4 * len(deviations) * deviations.var() ** 2) if deviations.any() else 0
    return float(np.sqrt(gap_se**2 + d.var() / len(d) + d.mean() ** 2 * sd_variance))


def resample(group: Members, stream: int, largest: int = LARGEST_RESAMPLED) -> Floats | None:
    """The group's cross-products of (1, covariates, score, criterion) in each resample; None if it is too large.

    Groups that are compared must have different `stream`s.
    """
    n, width = len(group), group.table.shape[1] - 1
    if n > largest or width > WIDEST_RESAMPLED:
        return None
    rows = np.delete(group.table, -2, axis=1)
    # Sorted, so that the file's row order cannot matter; rounded, so that its last digits cannot either.
    rows = rows[np.lexsort(rows.T.round(9))]
    upper = np.triu_indices(width)
    products = rows[:, upper[0]] * rows[:, upper[1]]
    sums = np.concatenate([times.astype(float) @ products for times in _times_drawn(n, stream)])
    resamples = np.empty((RESAMPLES, width, width))
    resamples[:, upper[0], upper[1]] = resamples[:, upper[1], upper[0]] = sums
    return resamples


# The draws depend on the group's size alone, and a study's scores and criteria mostly share their people.
@lru_cache(maxsize=16)
def _times_drawn(n: int, stream: int) -> list[Ints]:
    """How often each row is in each resample, in batches of resamples."""
    generator = np.random.default_rng([SEED, stream])
    batches: list[Ints] = []
    for starts in np.array_split(np.arange(RESAMPLES), -(-RESAMPLES * n // _CELLS_AT_ONCE)):
        drawn = generator.integers(n, size=(len(starts), n), dtype=np.int32) + n * np.arange(len(starts))[:, None]
        batches.append(np.bincount(drawn.ravel(), minlength=drawn.size).reshape(drawn.shape).astype(np.uint8))
    return batches


def signed_draws(pair: Sandwich, resamples: Sequence[Floats | None]) -> Floats:
    """Signed dMod in each resample within the two groups, for a criterion on which higher is better.

    A group without resamples adds a normal draw with the variance that its bootstrap tends to.
    """
    observed = [np.delete(group.condensed, -2, axis=1) for group in pair.models.groups]
    stacks = [
        (rows.T @ rows)[None] if drawn is None else drawn for rows, drawn in zip(observed, resamples, strict=True)
    ]
    draws = _signed(*stacks)
    if any(drawn is None for drawn in resamples):
        variance = sum(part for part, drawn in zip(_variances(pair), resamples, strict=True) if drawn is None)
        draws = draws + np.sqrt(variance) * np.random.default_rng(SEED).standard_normal(RESAMPLES)
    return draws


def _variances(pair: Sandwich) -> tuple[float, float]:
    """What the reference and the focal group each add to signed dMod's variance, from their rows' influence."""
    models, fit = pair.models, pair.models.fit(M4)
    reference, focal = models.groups
    design, _ = models.design(every_row=True)
    added = np.append(models.terms["intercepts"], models.terms["slopes"])
    focal_rows = design[len(reference) :, added]
    gaps = focal_rows @ fit.coefficients[added]
    influence = design @ (fit.bread[:, added] @ focal_rows.mean(axis=0)) * pair.influence(M4).residuals
    squares = criterion_residuals(reference) ** 2
    of_reference = influence[: len(reference)] - gaps.mean() * squares / (2 * squares.sum())
    of_focal = influence[len(reference) :] + gaps / len(focal)
    variance = squares.sum() / (len(reference) - 1)
    return of_reference.var() * len(reference) / variance, of_focal.var() * len(focal) / variance


def criterion_residuals(group: Members) -> Floats:
    """The criterion about its mean or, with covariates, about what they predict within the group."""
    base = np.arange(group.table.shape[1] - 3)
    fit = least_squares(group.condensed, group.condensed[:, -1], base)
    return group.table[:, -1] - group.table @ fit.coefficients


def _signed(reference: Floats, focal: Floats) -> Floats:
    """From stacks of cross-products. Covariates have common coefficients, and each group has its own line."""
    reference, focal = np.broadcast_arrays(reference, focal)
    width = reference.shape[-1]
    line = np.array([0, width - 2])
    # The columns of the model with separate lines: those of the reference, then what the focal group adds.
    columns = np.append(np.arange(width - 1), line)
    normal = focal[:, columns[:, None], columns].copy()
    normal[:, :-2, :-2] += reference[:, :-1, :-1]
    right = focal[:, columns, -1].copy()
    right[:, :-2] += reference[:, :-1, -1]
    gap = (_solve(normal, right)[:, -2:] * focal[:, 0, line]).sum(axis=1) / focal[:, 0, 0]
    explained = (_solve(reference[:, :-2, :-2], reference[:, :-2, -1]) * reference[:, :-2, -1]).sum(axis=1)
    variance = (reference[:, -1, -1] - explained) / (reference[:, 0, 0] - 1)
    return np.asarray(-gap / np.sqrt(np.maximum(variance, 1e-12 * reference[:, -1, -1].mean())))


def _solve(matrices: Floats, vectors: Floats) -> Floats:
    # A resample can miss a rare covariate level; the ridge then sets that coefficient aside.
    ridge = 1e-11 * matrices[:, :1, :1] * np.eye(matrices.shape[-1])
    return np.linalg.solve(matrices + ridge, vectors[..., None])[..., 0]
