"""Profile analysis (Verhelst 2012): domain scores against what the total leads one to expect, compared by group.

Variances come from the people, not from the model, whose own are too small when the domains measure different things.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import fdtrc, stdtrit

from reportgen.records import Estimate, Floats, Ints, Mask, NotComputed, Test
from reportgen.stats.cml import Fit


@dataclass(frozen=True, slots=True)
class Cells:
    """One group's people by stratum and total: how many, their mean domain scores, and cross-products about those."""

    strata: Ints
    totals: Ints
    people: Ints
    means: Floats
    scatter: Floats

    @property
    def mean(self) -> Floats:
        return np.asarray(np.average(self.means, axis=0, weights=self.people))

    @property
    def squares(self) -> Floats:
        """Each domain's sum of squares about the group's mean."""
        return np.asarray(self.scatter.sum(axis=0).diagonal() + self.people @ (self.means - self.mean) ** 2)


@dataclass(frozen=True, slots=True)
class Contrast:
    """Focal minus reference, by domain. With more than two domains the intervals hold jointly (Bonferroni)."""

    test: Test
    differences: tuple[Estimate, ...]


def tally_domains(scores: Ints, strata: Ints) -> Cells:
    """From people by domains."""
    totals = scores.sum(axis=1)
    width = totals.max() + 1
    keys, cell, people = np.unique(strata * width + totals, return_inverse=True, return_counts=True)
    # Sums of whole numbers are exact, so the order of the rows cannot matter.
    sums = np.array([np.bincount(cell, one) for one in scores.T]).T
    products = np.array([[np.bincount(cell, one * other) for one in scores.T] for other in scores.T]).T
    means = sums / people[:, None]
    return Cells(keys // width, keys % width, people, means, products - sums[:, :, None] * means[:, None, :])


def expected_scores(model: Fit, domains: Mask, highest: Ints) -> Floats:
    """Totals from 0 by domains; filled in for the totals that somebody reached."""
    expected = np.zeros((highest.sum() + 1, len(domains)))
    means = np.concatenate([part.mean for part in model.moments()])
    expected[model.totals] = (means @ model.points.T + model.base) @ domains.T
    expected[-1] = domains @ highest
    return expected


def deviations(cells: Cells, expected: Floats) -> Cells:
    return replace(cells, means=cells.means - expected[cells.totals])


def pooled_sd(focal: Cells, reference: Cells) -> Floats:
    return np.asarray(np.sqrt((focal.squares + reference.squares) / (focal.people.sum() + reference.people.sum() - 2)))


def contrast(focal: Cells, reference: Cells, alpha: float, *, adjusted: bool = False) -> Contrast | NotComputed:
    """Hotelling's test of the difference in mean deviations, with HC3 covariance and the smaller group's df.

    If the model misfits, deviations vary with the total, and groups with different totals differ for that reason
    alone. `adjusted` takes out a cubic in the total, and the strata.
    """
    strata, totals, people, means, scatter = (
        np.concatenate([getattr(focal, name), getattr(reference, name)]) for name in Cells.__slots__
    )
    is_focal = np.arange(len(people)) < len(focal.people)
    others = np.ones((len(people), 1))
    if adjusted:
        scaled = (totals - totals.mean()) / max(np.ptp(totals), 1)
        others = np.hstack([np.vander(scaled, 4)[:, :-1], strata[:, None] == np.unique(strata)])
    root = np.sqrt(people)[:, None]
    left, sizes, _ = np.linalg.svd(root * others, full_matrices=False)
    basis = left[:, sizes > 1e-9 * sizes[0]]
    group = root[:, 0] * is_focal - basis @ (basis.T @ (root[:, 0] * is_focal))
    if group @ group < 1e-6:
        return NotComputed("confounded")
    basis = np.column_stack([basis, group / np.linalg.norm(group)])
    residuals = root * means - basis @ (basis.T @ (root * means))
    leverage = (basis**2).sum(axis=1) / people
    weights = (group / (group @ group) / np.maximum(1 - leverage, 1e-6)) ** 2 / people
    covariance = np.tensordot(weights, scatter + residuals[:, :, None] * residuals[:, None, :], 1)
    df = int(min(focal.people.sum(), reference.people.sum())) - 1
    return _hotelling(group @ (root * means) / (group @ group), covariance, df, alpha)


def _hotelling(difference: Floats, covariance: Floats, df: int, alpha: float) -> Contrast | NotComputed:
    # Deviations sum to zero over the domains, so one is left out of the test.
    free = len(difference) - 1
    if df < free or np.linalg.eigvalsh(covariance[1:, 1:])[0] < 1e-12:
        return NotComputed("no_information")
    df2 = df - free + 1
    statistic = float(difference[1:] @ np.linalg.solve(covariance[1:, 1:], difference[1:])) * df2 / (df * free)
    margins = stdtrit(df, 1 - alpha / 2 / (1 if free == 1 else free + 1)) * np.sqrt(covariance.diagonal())
    return Contrast(
        Test(statistic, free, df2, float(fdtrc(free, df2, statistic))),
        tuple(Estimate(d, d - m, d + m) for d, m in zip(difference.tolist(), margins.tolist(), strict=True)),
    )
