"""Fisher's exact test of two selection rates, with its mid-p (Lancaster 1961)."""

import math
from dataclasses import dataclass

import numpy as np

from reportgen.stats.selection import Selection

# Tables that are equally probable on paper differ by rounding. R allows the same margin.
TIE = 1e-7


@dataclass(frozen=True, slots=True)
class Fisher:
    p: float
    mid_p: float


def fisher(group: Selection, comparator: Selection) -> Fisher:
    """Two-sided: the tables no more probable than the observed one. The mid-p counts those equally probable by half."""
    both = group + comparator
    # By Hoeffding's bound, tables further than this from the mean are too improbable for a float to hold.
    reach = math.ceil(20 * math.sqrt(min(group.n, comparator.n, both.selected, both.rejected))) + 1
    mean = int(group.n * both.rate)
    first = max(both.selected - comparator.n, 0, mean - reach)
    last = min(both.selected, group.n, mean + reach)
    if not first <= group.selected <= last:
        return Fisher(0.0, 0.0)
    k = np.arange(first, last, dtype=float)
    steps = (group.n - k) * (both.selected - k) / ((k + 1) * (comparator.n - both.selected + k + 1))
    logs = np.concatenate([[0.0], np.cumsum(np.log(steps))])
    weights = np.exp(logs - logs.max())
    excess = logs - logs[group.selected - first]
    rarer, tied = (weights[tables].sum() / weights.sum() for tables in (excess < -TIE, np.abs(excess) <= TIE))
    return Fisher(1.0 if excess.max() <= TIE else min(float(rarer + tied), 1.0), float(rarer + tied / 2))
