"""A model's covariance under each assumption about its errors, and the Wald test that goes with it."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from scipy.special import expit, fdtrc

from reportgen.records import Floats
from reportgen.stats.moderated import Moderated
from reportgen.stats.step_down import M4, Change, Model

# `separate` gives each group its own error variance, which is as far as summary statistics go.
type Errors = Literal["classical", "hc3", "separate", "cluster"]


@dataclass(frozen=True, slots=True)
class Influence:
    """Each row's residual and leverage. `variance` is that of a pass/fail outcome, else the model's error variance."""

    residuals: Floats
    leverage: Floats
    variance: Floats | float

    @property
    def free(self) -> Floats:
        """1 − leverage; infinite for a row that the model must pass through, whose residual tells nothing."""
        return np.where(self.leverage < 1 - 1e-9, 1 - self.leverage, np.inf)


@dataclass(frozen=True)
class Sandwich:
    models: Moderated
    _influence: dict[Model, Influence] = field(default_factory=dict, init=False)
    _covariance: dict[tuple[Model, Errors], Floats] = field(default_factory=dict, init=False)

    def influence(self, model: Model) -> Influence:
        if model not in self._influence:
            design, criterion = self.models.design(every_row=True)
            fit = self.models.finite_fit(model)
            fitted = design @ fit.coefficients
            leverage = np.einsum("ji,ji->i", fit.bread @ design.T, design.T)
            variance: Floats | float = self.models.error_variance(model)
            if self.models.binary:
                fitted = expit(fitted)
                variance = np.maximum(fitted * (1 - fitted), 1e-300)
                leverage *= variance
            self._influence[model] = Influence(criterion - fitted, leverage, variance)
        return self._influence[model]

    def cooks_distance(self) -> Floats:
        rows = self.influence(M4)
        scaled = (rows.residuals / rows.free) ** 2 / rows.variance
        return scaled * rows.leverage / len(self.models.fit(M4).kept)

    def group_variances(self, model: Model = M4) -> list[tuple[float, float]]:
        """Each group's error variance, with its degrees of freedom."""
        rows = self.influence(model)
        starts = np.cumsum([0, *map(len, self.models.groups[:-1])])
        dfs = np.maximum(np.add.reduceat(1 - rows.leverage, starts), 1e-9)
        return list(zip((np.add.reduceat(rows.residuals**2, starts) / dfs).tolist(), dfs.tolist(), strict=True))

    @property
    def clusters(self) -> int:
        known = np.concatenate([group.clusters for group in self.models.groups if group.clusters is not None])
        return int(np.count_nonzero(np.bincount(known[known >= 0])))

    def covariance(self, model: Model, errors: Errors) -> Floats:
        if (model, errors) not in self._covariance:
            bread = self.models.finite_fit(model).bread
            self._covariance[model, errors] = (
                bread * self.models.error_variance(model)
                if errors == "classical"
                else bread @ self._meat(model, errors) @ bread
            )
        return self._covariance[model, errors]

    def _meat(self, model: Model, errors: Errors) -> Floats:
        design, _ = self.models.design(every_row=True)
        rows = self.influence(model)
        if errors == "cluster":
            codes = np.concatenate([group.clusters for group in self.models.groups if group.clusters is not None])
            # A row whose cluster is unknown stands alone.
            codes = np.where(codes < 0, codes.max() + np.cumsum(codes < 0), codes)
            sums = np.array([np.bincount(codes, column * rows.residuals) for column in design.T])
            count = np.count_nonzero(np.bincount(codes))
            return np.asarray(
                sums @ sums.T * count / (count - 1) * (self.models.n - 1) / self.models.residual_df(model)
            )
        if errors == "separate":
            weights = np.repeat([v for v, _ in self.group_variances(model)], list(map(len, self.models.groups)))
        else:
            free = rows.free
            weights = np.where(np.isinf(free), rows.variance, (rows.residuals / free) ** 2)
        return np.asarray((design.T * weights) @ design)

    def wald(self, smaller: Model, larger: Model, errors: Errors) -> Change:
        """The F test that `larger` reduces to `smaller`."""
        fit, df2 = self.models.finite_fit(larger), self.models.residual_df(larger)
        if errors == "cluster":
            df2 = min(df2, self.clusters - 1)
        inner = self.models.design(smaller.pivot)[0][:, self.models.fit(smaller).kept]
        # The restrictions are whatever is orthogonal to the smaller model, in the larger one's coefficients.
        embedded = np.linalg.lstsq(self.models.design()[0][:, fit.kept], inner)[0]
        restrictions = np.linalg.qr(embedded, mode="complete")[0][:, inner.shape[1] :].T
        if not (df1 := len(restrictions)):
            return Change(0.0, 0, df2, 1.0)
        distance = restrictions @ fit.coefficients[fit.kept]
        covariance = restrictions @ self.covariance(larger, errors)[np.ix_(fit.kept, fit.kept)] @ restrictions.T
        statistic = max(float(distance @ np.linalg.lstsq(covariance, distance)[0]) / df1, 0.0)
        return Change(statistic, df1, df2, float(fdtrc(df1, df2, statistic)))
