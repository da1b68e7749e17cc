"""What all comparisons of one analysis share: the models' rows, the scale and the standard."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from reportgen.analyses.prediction.records import Obstacle
from reportgen.data.dataset import Numbers
from reportgen.data.sample import Sample
from reportgen.errors import InputError
from reportgen.records import Floats, Interval, Ints
from reportgen.stats.dmod import criterion_residuals
from reportgen.stats.least_squares import independent
from reportgen.stats.moderated import Moderated
from reportgen.stats.step_down import M1, M2, M4, M4_CURVED
from reportgen.stats.verdict import Standard

SMALL_EFFECT = 0.2
MOST_COVARIATE_COLUMNS = 500
MOST_CELLS = 60_000_000


@dataclass(frozen=True)
class Basis:
    """`tested` has a battery's columns, and `lines` the one score that stands for them; otherwise they are one."""

    sample: Sample
    alpha: float
    labels: tuple[str, ...]  # the analysed groups, the reference first
    covariates: tuple[str, ...]
    tested: Moderated
    lines: Moderated
    scores: Floats  # everyone's, on the scale of `lines`
    battery_weights: Floats | None

    @property
    def higher_score_is_better(self) -> bool:
        # A battery's composite is a predicted criterion, so it points the way the criterion does.
        return (self.sample.criterion if self.sample.is_battery else self.sample.score).spec.higher_is_better

    @cached_property
    def criterion_sd(self) -> tuple[float, Literal["reference", "everyone"]]:
        """The reference's SD; or everyone's if it has none, as when all of its members pass."""
        everyone = float(self.sample.criterion.values[self.sample.analysed].std(ddof=1))
        reference = float(criterion_residuals(self.lines.groups[0]).std(ddof=1))
        return (reference, "reference") if reference > 1e-9 * everyone else (everyone, "everyone")

    @cached_property
    def standard(self) -> Standard:
        criterion = self.sample.criterion.spec
        threshold = criterion.threshold or SMALL_EFFECT * self.criterion_sd[0]
        return Standard(self.alpha, threshold, self._decision_range(), 1 if criterion.higher_is_better else -1)

    @cached_property
    def mean_scores(self) -> dict[str, float]:
        """Each group's mean over all who have a score, with a criterion or not."""
        sample = self.sample
        return {label: float(self.scores[sample.scored & sample.members(label)].mean()) for label in self.labels}

    def _decision_range(self) -> Interval:
        spec, scores = self.sample.score.spec, self.scores[self.sample.scored]
        if spec.range:
            return spec.range
        if spec.cut is None:
            low, high = np.percentile(scores, [5, 95])
            return float(low), float(high)
        passing = scores[scores >= spec.cut if spec.higher_is_better else scores <= spec.cut]
        # In a subset where nobody passes, the range is the cut alone, which lies outside every overlap.
        far = np.percentile(passing, [95 if spec.higher_is_better else 5])[0] if passing.size else spec.cut
        return min(spec.cut, float(far)), max(spec.cut, float(far))


def basis_of(sample: Sample, alpha: float) -> Basis | Obstacle:
    reference = sample.grouping.reference
    labels = sorted(
        (g.label for g in sample.groups if g.label and not g.left_out), key=lambda label: label != reference
    )
    if reference not in labels:
        return Obstacle("no_reference")
    if len(labels) < 2:
        return Obstacle("one_group")
    members = [sample.rows_of(label) for label in labels]
    rows = np.concatenate(members)
    covariates = _covariate_columns(sample, rows)

    def models(scores: Sequence[Floats]) -> Moderated:
        return Moderated.of(
            [values[rows] for values in scores],
            sample.criterion.values[rows],
            [column.values for column in covariates],
            list(map(len, members)),
            sample.cluster.codes[rows] if sample.cluster else None,
            sample.is_binary,
        )

    tested = lines = models([column.values for column in sample.predictors])
    names = tuple(column.name for column in covariates)
    if obstacle := obstacle_in(tested, sample):
        return obstacle
    scores, weights = sample.score.values, None
    if sample.is_battery:
        weights = tested.finite_fit(M2).coefficients[tested.terms["score"]] / tested.spread
        scores = np.asarray(sum(weight * part.values for weight, part in zip(weights, sample.predictors, strict=True)))
        lines = models([scores])
    return Basis(sample, alpha, tuple(labels), names, tested, lines, scores, weights)


def obstacle_in(models: Moderated, sample: Sample) -> Obstacle | None:
    """What keeps these rows from being modelled at all."""
    design, _ = models.design()
    kept = independent(design, models.columns(M1))
    if lost := [at for at in models.terms["score"] if at not in kept]:
        before = kept[kept < lost[0]]
        weights = np.linalg.lstsq(design[:, before], design[:, lost[0]])[0]
        culprits = [*before[np.abs(weights) > 1e-6], lost[0]]
        scores = dict(zip(models.terms["score"], sample.predictors, strict=True))
        names = [scores[at].name for at in culprits if at in scores]
        if any(0 < at < models.terms["score"][0] for at in culprits):
            names += [covariate.name for covariate in sample.covariates]
        return Obstacle("collinear", tuple(names))
    if models.binary:
        return Obstacle("no_events") if not 0.5 < models.means[-1] * models.n < models.n - 0.5 else None
    exact = models.fit(M4).loss <= 1e-14 * models.total_loss or models.residual_df(M4_CURVED) < 2
    return Obstacle("exact_fit") if exact else None


def _covariate_columns(sample: Sample, rows: Ints) -> list[Numbers]:
    """Numbers as they are, and a dummy for each category but the first."""
    levels = {c.name: np.unique(c.codes[rows])[1:] for c in sample.covariates if not isinstance(c, Numbers)}
    width = len(sample.covariates) - len(levels) + sum(map(len, levels.values()))
    if width > (most := min(MOST_COVARIATE_COLUMNS, MOST_CELLS // len(rows))):
        named = ", ".join(f'"{covariate.name}"' for covariate in sample.covariates)
        raise InputError(
            f"The covariates and `by` ({named}) come to {width:,} columns in the models, and the limit for "
            f"{len(rows):,} people is {most:,}. Merge rare values, or drop a covariate."
        )
    columns = []
    for covariate in sample.covariates:
        if isinstance(covariate, Numbers):
            columns.append(Numbers(covariate.name, covariate.values[rows]))
        else:
            codes = covariate.codes[rows]
            columns += [
                Numbers(f"{covariate.name} = {covariate.labels[code]}", (codes == code).astype(float))
                for code in levels[covariate.name]
            ]
    return columns
