"""Coefficient alpha (Cronbach 1951)."""

import numpy as np

from reportgen.records import Floats, Ints


def cronbach_alpha(items: Floats | Ints) -> float | None:
    """For complete rows, people by items. None if the totals, or all items but one, do not vary. It can be negative."""
    if len(items) < 2:
        return None
    variances = np.array([item.var() for item in items.T])
    total = items.sum(axis=1, dtype=np.float64).var()
    if np.count_nonzero(variances) < 2 or not total:
        return None
    return float(len(variances) / (len(variances) - 1) * (1 - variances.sum() / total))
