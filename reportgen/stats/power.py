"""The omnibus test's power, and the sample that would show equivalence."""

from functools import cache

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import fdtri, ncfdtr, ncfdtrinc

from reportgen.records import Floats

TARGET = 0.8
DRAWS = 20_000


def noncentrality(alpha: float, df2: float, power: float = TARGET) -> float:
    """The λ at which F(2, df2) has this power."""
    return float(ncfdtrinc(2, df2, 1 - power, fdtri(2, df2, 1 - alpha)))


def omnibus_power(noncentralities: ArrayLike, alpha: float, df2: float) -> Floats:
    # Beyond this the power is 1 to every digit, and the series stops converging.
    capped = np.minimum(noncentralities, 600)
    return np.asarray(1 - ncfdtr(2, df2, capped, fdtri(2, df2, 1 - alpha)))


@cache
def _normals(dimensions: int) -> Floats:
    return np.random.default_rng(dimensions).standard_normal((dimensions, DRAWS))


def farthest_limits(covariance: Floats, critical: float) -> Floats:
    """Seeded draws of the largest one-sided limit, when gaps with this covariance are all truly zero.

    The verdict is `negligible` in a draw whose limit is short of the threshold.
    """
    variances, axes = np.linalg.eigh(covariance)
    root = axes * np.sqrt(np.maximum(variances, 0)) @ axes.T
    margins = critical * np.sqrt(covariance.diagonal())
    return np.asarray((np.abs(root @ _normals(len(root))) + margins[:, None]).max(axis=0))
