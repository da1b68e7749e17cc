"""Item-pair DIF (Bechger and Maris 2015): do the distances between item parameters differ between two groups?"""

from dataclasses import dataclass

import numpy as np
from scipy.special import chdtrc

from reportgen.records import Floats, Ints, Mask, NotComputed, Test
from reportgen.stats.cml import NO_INFORMATION, Fit


@dataclass(frozen=True, slots=True)
class PairDif:
    """`steps` are rows of (item, from score, to score). The arrays that follow `kept` cover the kept steps only.

    `shifts` are focal minus reference difficulty in logits, centred, since only their differences are identified.
    """

    test: Test
    steps: Ints
    kept: Mask
    shifts: Floats
    pair_errors: Floats
    spread: float  # the SD of the true shifts, by the method of moments

    @property
    def z(self) -> Floats:
        return (self.shifts[:, None] - self.shifts) / (self.pair_errors + np.eye(len(self.shifts)))


def pair_dif(focal: Fit, reference: Fit, given: Mask) -> PairDif | NotComputed:
    """From each group's partial credit model. `given` marks the scores that anyone in either group gave."""
    items, scores = np.nonzero(given)
    steps = np.column_stack([items[1:], scores[:-1], scores[1:]])[items[1:] == items[:-1]]
    estimates, covariances, used, drifts = zip(*(_difficulties(fit, steps) for fit in (focal, reference)), strict=True)
    kept = _comparable(used[0] & used[1], np.hstack(drifts))
    size = int(kept.sum())
    if size < 2:
        return NotComputed("no_information")
    centring = np.eye(size) - 1 / size
    shifts = centring @ (estimates[0] - estimates[1])[kept]
    covariance = centring @ (covariances[0] + covariances[1])[np.ix_(kept, kept)] @ centring
    precision = np.linalg.inv(covariance[1:, 1:])
    statistic = float(shifts[1:] @ precision @ shifts[1:])
    # Each unit of variance among the true shifts adds this much to the statistic's expectation.
    rate = (precision * centring[1:, 1:]).sum()
    variances = covariance.diagonal()
    return PairDif(
        Test(statistic, size - 1, None, float(chdtrc(size - 1, statistic))),
        steps,
        kept,
        shifts,
        np.sqrt(np.abs(variances[:, None] + variances - 2 * covariance)),
        float(np.sqrt(max(statistic - (size - 1), 0) / rate)),
    )


def _difficulties(model: Fit, steps: Ints) -> tuple[Floats, Floats, Mask, Floats]:
    """Step difficulties, their covariance, whether both scores were used, and their drift where the data are silent."""
    item, below, above = steps.T[:, :, None]
    lower, upper = ((model.items == item) & (model.scores == score) for score in (below, above))
    used = np.logical_and(
        lower.any(axis=1) | (model.base[item] == below)[:, 0], upper.any(axis=1) | (model.base[item] == above)[:, 0]
    )
    contrasts = (lower.astype(float) - upper) / (above - below)
    values, vectors = np.linalg.eigh(model.information)
    known, loadings = values > NO_INFORMATION, contrasts @ vectors
    covariance = (loadings[:, known] / values[known]) @ loadings[:, known].T
    return contrasts @ model.parameters, covariance, used, loadings[:, ~known]


def _comparable(used: Mask, drifts: Floats) -> Mask:
    """The largest set of steps that drift together, so that both groups can estimate every distance among them."""
    if not used.any():
        return used
    lengths = (drifts**2).sum(axis=1)
    together = (lengths[:, None] + lengths - 2 * drifts @ drifts.T < 1e-8) & used & used[:, None]
    return np.asarray(together[together.sum(axis=1).argmax()])
