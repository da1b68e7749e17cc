"""Multiple regression as a validity table gives it: linear, or logistic for a pass/fail outcome."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import chdtrc, expit, fdtrc, ndtr, stdtr

from reportgen.records import Floats, Test
from reportgen.stats.least_squares import Fit, condensed, independent, least_squares
from reportgen.stats.logistic import logistic

FOLDS = 10

type Columns = Sequence[int]


@dataclass(frozen=True, slots=True)
class Slope:
    """In a logistic model, `statistic` is Wald's z, `beta` is log odds for one SD, and there is no semipartial r."""

    b: float
    se: float
    beta: float
    statistic: float
    p: float
    semipartial_r: float | None


class Regression:
    """Models among the columns of one design. Column 0 is the constant; the others are standardized."""

    def __init__(self, design: Floats, outcome: Floats, binary: bool) -> None:
        self.design, self.outcome, self.binary = design, outcome, binary
        self._fits: dict[tuple[int, ...], Fit] = {}

    @cached_property
    def _condensed(self) -> Floats:
        return condensed(np.column_stack([self.design, self.outcome]))

    def usable(self, columns: Columns) -> list[int]:
        """`columns`, without those that the ones before them determine."""
        return list(independent(self._condensed, np.array(columns)).tolist())

    def fit(self, columns: Columns) -> Fit:
        if (key := tuple(sorted(columns))) not in self._fits:
            kept = np.array(self.usable(key))
            self._fits[key] = (
                logistic(self.design, self.outcome, kept)
                if self.binary
                else least_squares(self._condensed[:, :-1], self._condensed[:, -1], kept)
            )
        return self._fits[key]

    def r2(self, columns: Columns) -> float:
        """McFadden's, for a logistic model."""
        return max(1 - self.fit(columns).loss / self.fit([0]).loss, 0.0)

    def residual_df(self, columns: Columns) -> int:
        return len(self.outcome) - len(columns)

    def change(self, before: Columns, after: Columns) -> Test:
        """The F test, or the likelihood-ratio test, of the columns that `after` adds."""
        gain, df1 = max(self.fit(before).loss - self.fit(after).loss, 0.0), len(after) - len(before)
        if self.binary:
            return Test(gain, df1, None, float(chdtrc(df1, gain)))
        df2 = self.residual_df(after)
        statistic = gain / df1 / max(self.fit(after).loss / df2, 1e-30)
        return Test(statistic, df1, df2, float(fdtrc(df1, df2, statistic)))

    def slope(self, columns: Columns, column: int, sd: float) -> Slope:
        """On the scale of a predictor whose SD was `sd`."""
        fit, df = self.fit(columns), self.residual_df(columns)
        weight = float(fit.coefficients[column])
        se = float(np.sqrt(fit.bread[column, column] * (1 if self.binary else fit.loss / df)))
        t = weight / se
        if self.binary:
            return Slope(weight / sd, se / sd, weight, t, float(2 * ndtr(-abs(t))), None)
        beta, semipartial = weight / float(self.outcome.std(ddof=1)), t * ((1 - self.r2(columns)) / df) ** 0.5
        return Slope(weight / sd, se / sd, beta, t, float(2 * stdtr(df, -abs(t))), semipartial)

    def held_out(self, columns: Columns) -> Floats:
        """Each person's linear predictor from a fit to everyone else: exact if linear, one Newton step if logistic."""
        fit = self.fit(columns)
        linear = self.design @ fit.coefficients
        mean = expit(linear) if self.binary else linear
        reach = np.einsum("ij,ij->i", self.design @ fit.bread, self.design)
        others = 1 - reach * (mean * (1 - mean) if self.binary else 1)
        # Somebody alone in a category cannot be predicted from it, and gets the constant-only prediction.
        alone = others < 1e-8
        moved = linear - (self.outcome - mean) * reach / np.where(alone, 1, others)
        return np.asarray(np.where(alone, self.fit([0]).coefficients[0], moved))

    def predicted_r2(self, linear: Floats) -> float:
        """R² of predictions that were made without each person's own outcome. It can be negative."""
        losses = 2 * np.logaddexp(0, (1 - 2 * self.outcome) * linear) if self.binary else (self.outcome - linear) ** 2
        return 1 - float(losses.sum()) / self.fit([0]).loss


def stepwise(data: Regression, base: Columns, candidates: Mapping[int, int | None], alpha: float) -> list[list[int]]:
    """The models after each step. A column enters at p < alpha and leaves at p > 2 alpha.

    `candidates` maps each column to the one, if any, that must be in the model with it, as a square needs its root.
    """
    path: list[list[int]] = []
    seen, model = {frozenset(base)}, list(base)
    while True:
        needed = {candidates.get(column) for column in model}
        smaller = [[c for c in model if c != out] for out in model if out in candidates and out not in needed]
        larger = [[*model, new] for new, need in candidates.items() if new not in model and need in (None, *model)]
        weakest = min(smaller, key=lambda columns: data.fit(columns).loss, default=None)
        strongest = min(larger, key=lambda columns: data.fit(columns).loss, default=None)
        if weakest and data.change(weakest, model).p > 2 * alpha and frozenset(weakest) not in seen:
            model = weakest
        elif strongest and data.change(model, strongest).p < alpha and frozenset(strongest) not in seen:
            model = strongest
        else:
            return path
        path.append(model)
        seen.add(frozenset(model))


def stepwise_held_out(data: Regression, base: Columns, candidates: Mapping[int, int | None], alpha: float) -> Floats:
    """Predictions for each tenth of the people from a search that is run afresh on the rest.

    Cross-validating only the chosen model would flatter it, since the choice has seen everyone.
    """
    # Sorted first, so that the folds do not depend on the file's order. Rounding hides its trace in the last digits.
    order = np.lexsort([*data.design.T.astype(np.float32), data.outcome])
    folds = np.empty(len(order), dtype=np.intp)
    folds[order] = np.random.default_rng(0).permutation(len(order)) % FOLDS
    predictions = np.empty(len(order))
    for out in (folds == fold for fold in range(FOLDS)):
        rest = Regression(data.design[~out], data.outcome[~out], data.binary)
        chosen = [base, *stepwise(rest, base, candidates, alpha)][-1]
        predictions[out] = data.design[out] @ rest.fit(chosen).coefficients
    return predictions
