"""The questions of a cross-examination: power, assumptions and unreliability."""

import math

import numpy as np

from reportgen.analyses.prediction.pair import Pair
from reportgen.analyses.prediction.records import Assumptions, Comparison, Power, Unreliability
from reportgen.records import Mask, NotComputed, Test
from reportgen.stats import artifacts
from reportgen.stats.bartlett import bartlett
from reportgen.stats.gap import pointwise
from reportgen.stats.power import TARGET, farthest_limits, noncentrality, omnibus_power
from reportgen.stats.step_down import M2, M4, M4_CURVED

UNEQUAL_VARIANCES = 1.5
USUAL_RELIABILITIES = (0.7, 0.8, 0.9)

NEEDS_ROWS, BINARY = NotComputed("needs_rows"), NotComputed("binary")


def power(pair: Pair, comparison: Comparison) -> Power:
    models, standard = pair.lines, pair.basis.standard
    df, variance = models.residual_df(M4), models.error_variance(M4)
    needed = noncentrality(standard.alpha, df)
    # The parallel lines' gap, with the error variance of the full model.
    se = pair.curve("classical", M2).average(models.groups[1].scores)[1] * (variance / models.error_variance(M2)) ** 0.5
    product = models.terms["slopes"][0]
    slope_se = math.sqrt(variance * models.finite_fit(M4).bread[product, product]) / float(models.spread[0])
    gaps = np.linspace(0, 1.4 * max(needed**0.5 * se, standard.threshold), 41)
    n = _n_for_equivalence(pair, comparison)
    return Power(
        detectable_gap=needed**0.5 * se,
        detectable_slope_difference=needed**0.5 * slope_se,
        at_threshold=float(omnibus_power((standard.threshold / se) ** 2, standard.alpha, df)),
        n_for_equivalence=n,
        focal_n_for_equivalence=math.ceil(n * comparison.n / models.n) if isinstance(n, int) else None,
        curve=(gaps, omnibus_power((gaps / se) ** 2, standard.alpha, df)),
    )


def _n_for_equivalence(pair: Pair, comparison: Comparison) -> int | NotComputed:
    """People in the two groups together, in today's proportions, rounded up to two digits."""
    if not comparison.range:
        return NotComputed("no_range")
    curve, standard = pair.curve(), pair.basis.standard
    _, gradient = curve.gradient(np.linspace(*comparison.range, 5 if curve.logistic else 2))
    covariance = gradient @ curve.covariance @ gradient.T
    growth = math.inf
    for _ in range(2):  # The critical value depends a little on the answer.
        critical = pointwise(2 * standard.alpha, max(pair.df() * growth, 8))
        growth = (float(np.quantile(farthest_limits(covariance, critical), TARGET)) / standard.threshold) ** 2
    n = max(growth * pair.lines.n, 20)
    unit = int(10 ** (math.floor(math.log10(n)) - 1))
    return math.ceil(n / unit) * unit


def influential(pair: Pair) -> Mask:
    return pair.sandwich.cooks_distance() > 4 / pair.lines.n


def assumptions(pair: Pair) -> Assumptions:
    models, summary = pair.lines, pair.basis.sample.from_summary
    ratio: float | NotComputed = BINARY
    equal: Test | NotComputed = BINARY
    larger = None
    if not models.binary:
        variances = pair.sandwich.group_variances()
        (low, _), (high, larger) = sorted(
            zip((v for v, _ in variances), (pair.basis.labels[0], pair.focal), strict=True)
        )
        ratio = equal = NotComputed("no_error")
        if low > 1e-12 * high:
            ratio, equal = high / low, bartlett(variances)
    unbent = NEEDS_ROWS if summary else NotComputed("two_scores")
    quadratic = models.compare(M4, M4_CURVED) if pair.can_bend else unbent
    return Assumptions(
        variance_ratio=ratio,
        larger_variance=larger,
        unequal_variances=isinstance(ratio, float) and ratio > UNEQUAL_VARIANCES,
        bartlett=equal,
        robust_step_down=BINARY if models.binary else pair.step_down(pair.basis.alpha, pair.errors),
        quadratic=quadratic,
        curved=isinstance(quadratic, Test) and quadratic.p < pair.basis.alpha,
        influential=NEEDS_ROWS if summary else int(influential(pair).sum()),
        largest_cooks_distance=NEEDS_ROWS if summary else float(pair.sandwich.cooks_distance().max()),
    )


def unreliability(pair: Pair) -> Unreliability | NotComputed:
    basis, models = pair.basis, pair.lines
    if models.binary:
        return BINARY
    if basis.sample.covariates:
        return NotComputed("covariates")
    coefficients = models.fit(M2).coefficients
    gap = float(coefficients[models.terms["intercepts"][0]])
    slope = float(coefficients[models.terms["score"][0]] / models.spread[0])
    difference = basis.mean_scores[pair.focal] - basis.mean_scores[basis.labels[0]]
    given = basis.sample.score.spec.reliability
    at = {
        r: gap + artifacts.unreliability_shift(slope, difference, r)
        for r in ([given] if given else USUAL_RELIABILITIES)
    }
    corrected = at[given] if given else None
    return Unreliability(
        gap, difference, given, corrected, artifacts.break_even(gap, slope, difference), (*at.items(),)
    )
