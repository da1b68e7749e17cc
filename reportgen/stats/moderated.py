"""Moderated regression: the nested models of the flowchart, over one fixed set of groups' rows."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from scipy.special import chdtrc, entr, fdtrc

from reportgen.records import Floats, Ints, Mask
from reportgen.stats.least_squares import Fit, condensed, independent, least_squares
from reportgen.stats.logistic import logistic
from reportgen.stats.step_down import Change, Model


@dataclass(frozen=True)
class Members:
    """One group's rows, in the columns: 1, covariates, scores, the first score's square, criterion."""

    table: Floats
    scores: Floats  # the first score, on its own scale
    clusters: Ints | None

    def __len__(self) -> int:
        return len(self.table)

    @cached_property
    def condensed(self) -> Floats:
        return condensed(self.table)

    @cached_property
    def span(self) -> tuple[float, float]:
        return float(self.scores.min()), float(self.scores.max())

    def only(self, rows: Mask) -> Members:
        return Members(self.table[rows], self.scores[rows], None if self.clusters is None else self.clusters[rows])


@dataclass(frozen=True)
class Moderated:
    """The first group is the reference. Scores are held as (score − centre) / spread, so that no digits are lost.

    The design's columns are: 1, covariates, scores, group dummies, their products with the scores, the square.
    """

    groups: tuple[Members, ...]
    centre: Floats
    spread: Floats
    covariate_scales: Floats  # their centres, and their spreads
    criterion_centre: float
    binary: bool
    _fits: dict[tuple[Model, bool], Fit] = field(default_factory=dict, init=False)
    _designs: dict[tuple[str, bool], Floats] = field(default_factory=dict, init=False)

    @classmethod
    def of(
        cls,
        scores: Sequence[Floats],
        criterion: Floats,
        covariates: Sequence[Floats],
        sizes: Sequence[int],
        clusters: Ints | None = None,
        binary: bool = False,
    ) -> Moderated:
        """From columns in which each group's rows, `sizes` of them, stand together."""
        table = np.empty((len(criterion), len(covariates) + len(scores) + 3), order="F")
        centres, spreads = np.array([(c.mean(), c.std() or 1) for c in (*covariates, *scores)]).T
        for at, column in enumerate((*covariates, *scores)):
            table[:, at + 1] = (column - centres[at]) / spreads[at]
        first = len(covariates)
        criterion_centre = 0.0 if binary else float(criterion.mean())
        table[:, 0], table[:, -2], table[:, -1] = 1, table[:, first + 1] ** 2, criterion - criterion_centre
        parts = (slice(end - size, end) for size, end in zip(sizes, np.cumsum(sizes), strict=True))
        groups = tuple(Members(table[p], scores[0][p], None if clusters is None else clusters[p]) for p in parts)
        scales = np.array([centres[:first], spreads[:first]])
        return cls(groups, centres[first:], spreads[first:], scales, criterion_centre, binary)

    def among(self, *groups: Members) -> Moderated:
        return replace(self, groups=groups)

    @cached_property
    def n(self) -> int:
        return sum(map(len, self.groups))

    @cached_property
    def terms(self) -> dict[str, Ints]:
        """Each term's columns in the design."""
        scores, others = len(self.centre), len(self.groups) - 1
        base = self.groups[0].table.shape[1] - scores - 2
        widths = {"base": base, "score": scores, "intercepts": others, "slopes": others * scores, "square": 1}
        ends = np.cumsum(list(widths.values()))
        return {name: np.arange(end - width, end) for (name, width), end in zip(widths.items(), ends, strict=True)}

    @cached_property
    def means(self) -> Floats:
        """The mean of each of the members' columns, over all groups."""
        return np.asarray(sum(group.condensed[0, 0] * group.condensed[0] for group in self.groups)) / self.n

    def columns(self, model: Model) -> Ints:
        return np.concatenate([at for name, at in self.terms.items() if name == "base" or getattr(model, name)])

    def design_of(self, tables: Sequence[Floats], pivot: str = "mean") -> Floats:
        """The design for one table of rows a group, with the criterion as a last column."""
        score, dummies, products = self.terms["score"], self.terms["intercepts"], self.terms["slopes"]
        origin = self.means[score] if pivot == "mean" else -self.centre / self.spread
        design = np.zeros((sum(map(len, tables)), self.terms["square"][0] + 2), order="F")
        start = 0
        for at, table in enumerate(tables, -1):
            rows = design[start : (start := start + len(table))]
            rows[:, : score[-1] + 1], rows[:, -2:] = table[:, :-2], table[:, -2:]
            if at >= 0:
                rows[:, dummies[at]] = table[:, 0]
                rows[:, products[at * len(score) : (at + 1) * len(score)]] = table[:, score] - table[:, :1] * origin
        return design

    def design(self, pivot: str = "mean", *, every_row: bool = False) -> tuple[Floats, Floats]:
        """The design and the criterion: condensed, unless every row is asked for."""
        if (key := (pivot, every_row)) not in self._designs:
            self._designs[key] = self.design_of([g.table if every_row else g.condensed for g in self.groups], pivot)
        return self._designs[key][:, :-1], self._designs[key][:, -1]

    def fit(self, model: Model, *, firth: bool = False) -> Fit:
        if (model, firth) not in self._fits:
            design, criterion = self.design(model.pivot)
            if self.binary:
                kept = independent(design, self.columns(model))
                fit = logistic(*self.design(model.pivot, every_row=True), kept, firth=firth)
            else:
                fit = least_squares(design, criterion, self.columns(model))
            self._fits[model, firth] = fit
        return self._fits[model, firth]

    def finite_fit(self, model: Model) -> Fit:
        """The fit to read coefficients from: Firth's, where separation leaves the usual ones infinite."""
        fit = self.fit(model)
        return self.fit(model, firth=True) if fit.separated else fit

    def residual_df(self, model: Model) -> int:
        return self.n - len(self.fit(model).kept)

    def error_variance(self, model: Model) -> float:
        return 1.0 if self.binary else self.fit(model).loss / self.residual_df(model)

    @cached_property
    def total_loss(self) -> float:
        """The loss of the constant alone, against which R² is measured."""
        if self.binary:
            rate = self.means[-1]
            return float(2 * self.n * (entr(rate) + entr(1 - rate)))
        return float((self.design()[1] ** 2).sum() - self.n * self.means[-1] ** 2)

    @property
    def has_covariates(self) -> bool:
        return len(self.terms["base"]) > 1

    def compare(self, smaller: Model, larger: Model) -> Change:
        """The F test of the change in R², or for a pass/fail criterion the likelihood-ratio test."""
        before, after = self.fit(smaller), self.fit(larger)
        gain, df1 = max(before.loss - after.loss, 0.0), len(after.kept) - len(before.kept)
        if self.binary:
            return Change(gain, df1, None, float(chdtrc(df1, gain)) if df1 else 1.0)
        df2 = self.residual_df(larger)
        if not df1:
            return Change(0.0, 0, df2, 1.0, 0.0, 0.0)
        statistic = gain / df1 / self.error_variance(larger)
        return Change(statistic, df1, df2, float(fdtrc(df1, df2, statistic)), gain / self.total_loss, gain / after.loss)
