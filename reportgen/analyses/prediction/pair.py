"""One focal group against the reference: its tests, its gap and its verdict, under any assumption about the errors."""

from dataclasses import dataclass
from functools import cached_property, partial
from typing import Literal

import numpy as np

from reportgen.analyses.prediction.basis import Basis, basis_of, obstacle_in
from reportgen.analyses.prediction.records import Gap, Gaps, Obstacle
from reportgen.data.sample import Sample
from reportgen.records import Estimate, Interval, Mask
from reportgen.stats.gap import GapCurve, pointwise
from reportgen.stats.moderated import Moderated
from reportgen.stats.sandwich import Errors, Sandwich
from reportgen.stats.step_down import GROUPS_ALONE, M2, M4, M4_CURVED, Model, StepDown, step_down
from reportgen.stats.verdict import Judgement, Standard, judge


@dataclass(frozen=True)
class Pair:
    basis: Basis
    focal: str
    tested: Moderated
    lines: Moderated

    @classmethod
    def of(cls, basis: Basis, focal: str, keep: Mask | None = None) -> Pair | Obstacle:
        """`keep` picks among the rows of the reference and then of the focal group."""

        def two_of(models: Moderated) -> Moderated:
            groups = models.groups[0], models.groups[basis.labels.index(focal)]
            if keep is not None:
                return models.among(groups[0].only(keep[: len(groups[0])]), groups[1].only(keep[len(groups[0]) :]))
            return models.among(*groups) if len(models.groups) > 2 else models

        tested = two_of(basis.tested)
        lines = two_of(basis.lines) if basis.sample.is_battery else tested
        obstacle = obstacle_in(tested, basis.sample)
        if not obstacle and not {*lines.terms["intercepts"], *lines.terms["slopes"]} <= {*lines.fit(M4).kept}:
            obstacle = Obstacle("confounded", tuple(covariate.name for covariate in basis.sample.covariates))
        return Obstacle(obstacle.reason, obstacle.names, focal) if obstacle else cls(basis, focal, tested, lines)

    @cached_property
    def sandwich(self) -> Sandwich:
        return Sandwich(self.lines)

    @property
    def errors(self) -> Errors:
        """The standard errors that the verdict rests on."""
        return "classical" if self.lines.binary else "separate" if self.basis.sample.from_summary else "hc3"

    def df(self, errors: Errors | None = None) -> int:
        residual = self.lines.residual_df(M4)
        if errors == "classical":
            return residual
        df = min(min(map(len, self.lines.groups)) - 2, residual)
        return min(df, self.sandwich.clusters - 1) if errors == "cluster" else df

    def curve(self, errors: Errors | None = None, model: Model = M4) -> GapCurve:
        return GapCurve.of(self.lines, model, self.sandwich.covariance(model, errors or self.errors))

    @property
    def can_bend(self) -> bool:
        """Whether a squared term can be fitted: it takes rows, and more than two scores."""
        return not self.basis.sample.from_summary and self.lines.terms["square"][0] in self.lines.fit(M4_CURVED).kept

    def step_down(self, alpha: float, errors: Errors | None = None) -> StepDown:
        if errors in (None, "classical"):
            return step_down(self.tested.compare, alpha)
        sandwich = self.sandwich if self.tested is self.lines else Sandwich(self.tested)
        return step_down(partial(sandwich.wald, errors=errors), alpha)

    def judge(self, standard: Standard, errors: Errors | None = None, shift: float = 0.0) -> Judgement:
        bent = self.curve(errors, M4_CURVED).shifted(shift) if self.can_bend else None
        valid = predicts(self.basis, self.tested, standard.alpha) == "yes"
        may_find = not self.lines.binary or self.step_down(standard.alpha).outcome != "none"
        return judge(self.curve(errors).shifted(shift), bent, self.df(errors), standard, valid=valid, may_find=may_find)

    def gap(self, curve: GapCurve, critical: float, scores: Interval) -> Gap:
        """The average over `scores`, whose ends may be the same."""
        estimate, se = curve.average(curve.checkpoints(scores))
        middle, limits = sum(scores) / 2, (estimate, estimate - critical * se, estimate + critical * se)
        in_sds = Estimate(*(limit / self.basis.criterion_sd[0] for limit in limits))
        return Gap(*limits, middle, se, in_sds, curve.in_score_points(middle, critical))

    def quoted_scores(self, span: Interval) -> Interval:
        """Where the headline's gap is taken: at the cut if that is in range, else over the range."""
        cut = self.basis.sample.score.spec.cut
        return (cut, cut) if cut is not None and span[0] <= cut <= span[1] else span

    def gaps(self, span: Interval) -> Gaps:
        over = partial(self.gap, self.curve(), pointwise(self.basis.alpha, self.df()))
        cut = self.basis.sample.score.spec.cut
        at_cut = None if cut is None else over((cut, cut))
        headline: Literal["cut", "average"] = "cut" if self.quoted_scores(span) == (cut, cut) else "average"
        return Gaps(over((span[0], span[0])), over((span[1], span[1])), over(span), at_cut, headline)


def predicts(basis: Basis, models: Moderated, alpha: float) -> Literal["yes", "no", "reversed"]:
    """Whether the score predicts within groups, and in the declared direction."""
    if models.compare(GROUPS_ALONE, M2).p >= alpha:
        return "no"
    if basis.sample.is_battery:
        return "yes"
    slope = models.finite_fit(M2).coefficients[models.terms["score"][0]]
    return "yes" if (np.sign(slope) == basis.standard.sign) == basis.higher_score_is_better else "reversed"


def gap_curves(sample: Sample, alpha: float) -> dict[str, GapCurve]:
    """Each focal group's gap from the reference, with the standard errors that its verdict rests on."""
    if isinstance(basis := basis_of(sample, alpha), Obstacle):
        return {}
    pairs = (Pair.of(basis, focal) for focal in basis.labels[1:])
    return {pair.focal: pair.curve() for pair in pairs if isinstance(pair, Pair)}
