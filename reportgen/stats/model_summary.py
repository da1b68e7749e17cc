"""A moderated model as SPSS prints it: its fit, and its coefficients on the columns' own scales."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.special import ndtr, stdtr

from reportgen.stats.moderated import Moderated
from reportgen.stats.step_down import Model


@dataclass(frozen=True, slots=True)
class Coefficient:
    """`column` counts among the covariates or scores, and `group` among the groups, the reference being 0."""

    term: Literal["constant", "covariate", "score", "intercept", "slope"]
    column: int | None
    group: int | None
    b: float
    se: float
    statistic: float
    p: float


@dataclass(frozen=True, slots=True)
class ModelFit:
    """For a logistic model, `r2` is McFadden's and `deviance` stands in for the rest."""

    r2: float
    r: float | None = None
    adjusted_r2: float | None = None
    standard_error: float | None = None
    deviance: float | None = None


def model_fit(models: Moderated, model: Model) -> ModelFit:
    loss = models.fit(model).loss
    r2 = max(1 - loss / models.total_loss, 0.0)
    if models.binary:
        return ModelFit(r2, deviance=loss)
    adjusted = 1 - (1 - r2) * (models.n - 1) / models.residual_df(model)
    return ModelFit(r2, r2**0.5, adjusted, models.error_variance(model) ** 0.5)


def coefficients(models: Moderated, model: Model) -> tuple[Coefficient, ...]:
    """Of a model whose lines pivot at the mean."""
    fit = models.finite_fit(model)
    base, score, dummies, products, _ = models.terms.values()
    products = products.reshape(len(dummies), len(score))
    centres, spreads = np.hstack([models.covariate_scales, [models.centre, models.spread]])
    unscale = np.eye(len(fit.coefficients))
    shared = np.append(base[1:], score)
    unscale[shared, shared], unscale[0, shared] = 1 / spreads, -centres / spreads
    unscale[products, products] = 1 / models.spread
    unscale[dummies[:, None], products] = -models.centre / models.spread - models.means[score]
    estimates = unscale @ fit.coefficients
    estimates[0] += models.criterion_centre
    errors = np.sqrt(((unscale @ fit.bread) * unscale).sum(axis=1) * models.error_variance(model))
    names: list[tuple[Literal["constant", "covariate", "score", "intercept", "slope"], int | None, int | None]] = [
        ("constant", None, None)
    ]
    names += [("covariate", at, None) for at in range(len(base) - 1)]
    names += [("score", at, None) for at in range(len(score))]
    names += [("intercept", None, group + 1) for group in range(len(dummies))]
    names += [("slope", at, group + 1) for group, at in np.ndindex(products.shape)]
    statistics = estimates[fit.kept] / errors[fit.kept]
    tails = ndtr(-np.abs(statistics)) if models.binary else stdtr(models.residual_df(model), -np.abs(statistics))
    return tuple(
        Coefficient(*names[at], float(estimates[at]), float(errors[at]), float(statistic), float(2 * tail))
        for at, statistic, tail in zip(fit.kept, statistics, tails, strict=True)
    )
