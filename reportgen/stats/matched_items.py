"""A test of all item scores between people with the same total, after Mantel and Haenszel.

Item-pair DIF takes items that discriminate unequally for a group difference when the groups' totals differ. Here
the expected counts come from the people at each total, and the model supplies only their covariance.
"""

from collections.abc import Iterable

import numpy as np
from scipy.special import chdtrc

from reportgen.records import Ints, NotComputed, Test
from reportgen.stats.cml import NO_INFORMATION, Fit


def matched_items(model: Fit, strata: Iterable[tuple[Ints, Ints]]) -> Test | NotComputed:
    """`strata` yields the two groups' tallies, and `model` was fitted to people who include them all."""
    excess, weights = np.zeros(len(model.items)), np.zeros(len(model.totals))
    for tallies in strata:
        one, other = (counts[model.totals] for counts in tallies)
        here, there = one[:, 0].sum(axis=1), other[:, 0].sum(axis=1)
        share = here / np.maximum(here + there, 1)
        excess += (one.sum(axis=0) - np.tensordot(share, one + other, 1))[model.items, model.scores]
        weights += share * there
    covariance = np.zeros_like(model.information)
    for part in model.moments():
        covariance += np.tensordot(weights[part.rows], part.covariance, 1)
    values, vectors = np.linalg.eigh(covariance)
    known = values > NO_INFORMATION
    if not known.any():
        return NotComputed("confounded")
    statistic, df = float(((excess @ vectors[:, known]) ** 2 / values[known]).sum()), int(known.sum())
    return Test(statistic, df, None, float(chdtrc(df, statistic)))
