"""The rows of one prediction analysis, fixed once so that every model sees the same people."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Literal

import numpy as np

from reportgen.data.dataset import UNKNOWN, Categories, Dataset, Grouping, Measure, Numbers
from reportgen.records import Floats, Ints, Mask
from reportgen.study.columns import Criterion, Score

SMALLEST_GROUP = 10

type LeftOut = Literal["too_few", "constant_score", "constant_criterion"]


@dataclass(frozen=True, slots=True)
class GroupRows:
    """What became of one group's people. Each counts under the first thing that they lack."""

    label: str | None  # None for people of unknown group
    people: int
    no_score: int
    no_criterion: int
    no_covariate: int
    usable: int
    left_out: LeftOut | None


@dataclass(frozen=True, slots=True)
class Sample:
    """One score, criterion, group column and subset. The masks run over the whole dataset."""

    score: Measure[Score]
    criterion: Measure[Criterion]
    grouping: Grouping
    subset: str | None
    covariates: tuple[Numbers | Categories, ...]
    cluster: Categories | None
    scored: Mask
    analysed: Mask
    groups: tuple[GroupRows, ...]
    unknown: GroupRows
    from_summary: bool

    @property
    def is_battery(self) -> bool:
        return bool(self.score.spec.columns)

    @property
    def is_binary(self) -> bool:
        return self.criterion.spec.success is not None

    @property
    def predictors(self) -> tuple[Numbers, ...]:
        return self.score.parts if self.is_battery else (self.score,)

    def members(self, label: str) -> Mask:
        return np.asarray(self.grouping.codes == self.grouping.labels.index(label))

    def rows_of(self, label: str) -> Ints:
        return np.flatnonzero(self.analysed & self.members(label))

    def without(self, covariates: Sequence[Numbers | Categories]) -> Sample:
        """The same people, unadjusted for these covariates."""
        return replace(
            self, covariates=tuple(c for c in self.covariates if all(c is not other for other in covariates))
        )

    def score_parts(self) -> Iterator[tuple[str, Sample]]:
        """The same people, with each part of a composite or battery as the score."""
        for part in self.score.parts if self.score.spec.weights or self.is_battery else ():
            higher_is_better = _points_up(self.score, part)
            if self.is_battery:
                # Nobody declared which way a battery's part points, so its correlation does.
                together = np.cov(part.values[self.analysed], self.criterion.values[self.analysed])[0, 1] > 0
                higher_is_better = bool(together) == self.criterion.spec.higher_is_better
            spec = Score(column=part.name, higher_is_better=higher_is_better)
            yield part.name, replace(self, score=Measure(part.name, part.values, spec))

    def criterion_parts(self) -> Iterator[tuple[str, Sample]]:
        for part in self.criterion.parts if self.criterion.spec.weights and not self.is_binary else ():
            spec = Criterion(column=part.name, higher_is_better=_points_up(self.criterion, part))
            yield part.name, replace(self, criterion=Measure(part.name, part.values, spec))


def _points_up(whole: Measure[Score] | Measure[Criterion], part: Numbers) -> bool:
    weights = dict(zip((p.name for p in whole.parts), (whole.spec.weights or {}).values(), strict=False))
    return whole.spec.higher_is_better == (weights.get(part.name, 1) > 0)


def samples(dataset: Dataset) -> Iterator[Sample]:
    """Every sample of the study: for each score, criterion and group column, the pooled one and then the subsets."""
    subsets = list(dataset.subsets())
    for score, criterion, grouping in product(dataset.scores, dataset.criteria, dataset.groupings):
        for subset, rows in subsets:
            yield _draw(dataset, score, criterion, grouping, subset, rows)


def _draw(
    dataset: Dataset,
    score: Measure[Score],
    criterion: Measure[Criterion],
    grouping: Grouping,
    subset: str | None,
    rows: Mask,
) -> Sample:
    covariates = dataset.covariates
    if dataset.by and subset is None:
        covariates = (*covariates, dataset.by)
    scored = rows & _known(score)
    rated = scored & _known(criterion)
    usable = np.logical_and.reduce([rated, *map(_known, covariates)])
    # One more bin at the front holds the people of unknown group.
    people, with_score, with_criterion, complete = (
        np.bincount(grouping.codes[mask].astype(np.intp) - UNKNOWN, minlength=len(grouping.labels) + 1).tolist()
        for mask in (rows, scored, rated, usable)
    )
    varying = [part.values for part in score.parts] if score.spec.columns else [score.values]
    analysed = np.zeros_like(usable)
    groups = []
    for at, label in enumerate([None, *grouping.labels]):
        left_out = None
        if label is not None:
            members = np.flatnonzero(usable & (grouping.codes == at + UNKNOWN))
            outcomes = criterion.values[members] if criterion.spec.success is None else None
            left_out = _why_left_out([values[members] for values in varying], outcomes)
            analysed[members] = left_out is None
        lacking = people[at] - with_score[at], with_score[at] - with_criterion[at], with_criterion[at] - complete[at]
        groups.append(GroupRows(label, people[at], *lacking, complete[at], left_out))
    unknown, *known = groups
    present = tuple(group for group in known if group.people)
    columns = score, criterion, grouping, subset, covariates, dataset.cluster
    return Sample(*columns, scored, analysed, present, unknown, bool(dataset.study.summary))


def _known(column: Numbers | Categories) -> Mask:
    return np.asarray(~np.isnan(column.values) if isinstance(column, Numbers) else column.codes != UNKNOWN)


def _why_left_out(scores: list[Floats], outcomes: Floats | None) -> LeftOut | None:
    if len(scores[0]) < SMALLEST_GROUP:
        return "too_few"
    if all(map(_constant, scores)):
        return "constant_score"
    return "constant_criterion" if outcomes is not None and _constant(outcomes) else None


def _constant(values: Floats) -> bool:
    # Weighted sums that are equal on paper can differ in the last digits.
    return bool(np.ptp(values) <= 1e-13 * np.abs(values).max())
