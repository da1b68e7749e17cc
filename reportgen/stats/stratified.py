"""Two groups' selections compared within strata: Mantel-Haenszel, Breslow-Day and the two logit tests.

`tables` has the shape (strata, 2, 2): the group and then its comparator, by selected and then rejected.
"""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import chdtrc, kl_div

from reportgen.records import Floats, Interval, Mask, NotComputed, Test
from reportgen.stats.bisection import boundary
from reportgen.stats.selection import LOG_LIMIT, critical_z

_ONE_SIDED = NotComputed("in every stratum, one group had nobody selected or the other had nobody rejected")
_ONE_STRATUM = NotComputed("fewer than two strata can be compared")


@dataclass(frozen=True, slots=True)
class MantelHaenszel:
    statistic: float
    p: float
    odds_ratio: float | NotComputed
    interval: Interval | NotComputed


@dataclass(frozen=True, slots=True)
class Logit:
    group: Test
    interaction: Test | NotComputed


def chi_square(statistic: float, df: int) -> Test:
    statistic = max(float(statistic), 0.0)
    return Test(statistic, df, None, float(chdtrc(df, statistic)))


def informative(tables: Floats) -> Mask:
    """The strata that hold both groups and both outcomes. The tests below need at least one."""
    return np.asarray(tables.sum(axis=2).all(axis=1) & tables.sum(axis=1).all(axis=1))


def is_sparse(tables: Floats) -> bool:
    """Cochran's rule: more than a fifth of the expected counts are under 5, so a χ² with many df is rough."""
    return bool(np.mean(_fitted(tables[informative(tables)], 1.0) < 5) > 0.2)


def odds_ratio(tables: Floats) -> float:
    """Mantel and Haenszel's estimate, which may be zero or infinite."""
    agree, disagree = (part.sum() for part in _cross_products(tables[informative(tables)]))
    return float(agree / disagree) if disagree else math.inf


def mantel_haenszel(tables: Floats, alpha: float) -> MantelHaenszel:
    tables = tables[informative(tables)]
    n = tables.sum(axis=(1, 2))
    margins = tables.sum(axis=2).prod(axis=1) * tables.sum(axis=1).prod(axis=1)
    excess = abs((tables - _fitted(tables, 1.0))[:, 0, 0].sum())
    # As in R, an excess smaller than the continuity correction is left as it is.
    corrected = excess - 0.5 if round(excess, 9) >= 0.5 else excess
    test = chi_square(corrected**2 / (margins / (n**2 * (n - 1))).sum(), 1)
    ratio = odds_ratio(tables)
    interval = _interval(tables, ratio, alpha) if 0 < ratio < math.inf else _ONE_SIDED
    return MantelHaenszel(test.statistic, test.p, ratio if ratio < math.inf else _ONE_SIDED, interval)


def breslow_day(tables: Floats) -> Test | NotComputed:
    """Whether the strata share one odds ratio, without Tarone's adjustment."""
    tables = tables[informative(tables)]
    if len(tables) < 2:
        return _ONE_STRATUM
    if not 0 < (ratio := odds_ratio(tables)) < math.inf:
        return _ONE_SIDED
    fitted = _fitted(tables, ratio)
    return chi_square(((tables - fitted) ** 2 / fitted).sum(), len(tables) - 1)


def logit(tables: Floats) -> Logit:
    """Likelihood-ratio tests along strata, strata + group, strata × group.

    The middle model keeps each stratum's margins, so only its odds ratio is sought, however many strata there are.
    """
    shared = int(tables.sum(axis=2).all(axis=1).sum())
    tables = tables[informative(tables)]

    def overshoots(log_ratio: float) -> bool:
        return bool((_fitted(tables, math.exp(log_ratio)) - tables)[:, 0, 0].sum() > 0)

    residual = 0.0  # With an odds ratio of zero or infinity, the fit is perfect in the limit.
    if 0 < odds_ratio(tables) < math.inf:
        log_ratio = boundary(overshoots, -LOG_LIMIT, LOG_LIMIT)
        residual = _deviance(tables, math.exp(log_ratio))
    interaction = chi_square(residual, shared - 1) if shared > 1 else _ONE_STRATUM
    return Logit(chi_square(_deviance(tables, 1.0) - residual, 1), interaction)


def _cross_products(tables: Floats) -> tuple[Floats, Floats]:
    n = tables.sum(axis=(1, 2))
    return tables[:, 0, 0] * tables[:, 1, 1] / n, tables[:, 0, 1] * tables[:, 1, 0] / n


def _interval(tables: Floats, ratio: float, alpha: float) -> Interval:
    """From the variance of Robins, Breslow and Greenland (1986)."""
    r, s = _cross_products(tables)
    p = (tables[:, 0, 0] + tables[:, 1, 1]) / tables.sum(axis=(1, 2))
    variance = ((p / r.sum() + (1 - p) / s.sum()) * (r / r.sum() + s / s.sum())).sum() / 2
    factor = math.exp(critical_z(alpha) * math.sqrt(variance))
    return ratio / factor, ratio * factor


def _fitted(tables: Floats, ratio: float) -> Floats:
    """The tables with the same margins and this odds ratio."""
    size, others = tables.sum(axis=2).T
    selected = tables[:, :, 0].sum(axis=1)
    b = others - selected + ratio * (size + selected)
    c = ratio * size * selected
    half = (np.abs(b) + np.sqrt(np.maximum(b * b + 4 * (1 - ratio) * c, 0))) / 2
    # Each form of the root is used where it loses no digits; b is negative only for a ratio under 1.
    corner = np.divide(half, 1 - ratio, out=c / half, where=b < 0)
    cells = corner, size - corner, selected - corner, others - selected + corner
    return np.stack(cells, axis=1).reshape(-1, 2, 2)


def _deviance(tables: Floats, ratio: float) -> float:
    return float(2 * kl_div(tables, np.maximum(_fitted(tables, ratio), 0)).sum())
