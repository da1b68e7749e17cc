"""Pearson's r with its t test and Fisher's interval."""

from dataclasses import dataclass

import numpy as np
from scipy.special import betainc, ndtri

from reportgen.records import Estimate


@dataclass(frozen=True, slots=True)
class Correlation(Estimate):
    p: float


def correlation(r: float, n: int, alpha: float) -> Correlation:
    r = min(max(r, -1.0), 1.0)
    shift = np.tanh(ndtri(1 - alpha / 2) / np.sqrt(n - 3))
    low, high = (float((r + step) / (1 + r * step)) for step in (-shift, shift))
    return Correlation(r, low, high, float(betainc((n - 2) / 2, 0.5, 1 - r * r)))
