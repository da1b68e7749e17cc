"""Validity evidence for each score and criterion, and for several scores together."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations, groupby

import numpy as np

from reportgen.analyses.validity.records import Correlations, Expectancy, Pair, Validity
from reportgen.analyses.validity.regress import predicted, regress
from reportgen.analyses.validity.weightings import weightings
from reportgen.data.dataset import Dataset, Numbers
from reportgen.data.sample import SMALLEST_GROUP, Sample, samples
from reportgen.errors import InputError, suggestion
from reportgen.records import Ints, Mask, NotComputed
from reportgen.stats.correlation import correlation
from reportgen.stats.expectancy import bands, halving_value
from reportgen.study.columns import name_key, repeated
from reportgen.study.model import Study

# One score and criterion, drawn for each group column.
type Drawn = Sequence[Sample]


def compute(dataset: Dataset) -> tuple[Validity, ...]:
    study = dataset.study
    asked = "validity" in study.model_fields_set
    several = len(dataset.scores) > 1 or any(len(score.parts) > 1 for score in dataset.scores)
    if study.summary or not (asked or several or study.kind != "appendix"):
        return ()
    pooled = (sample for sample in samples(dataset) if sample.subset is None)
    pairings = [list(drawn) for _, drawn in groupby(pooled, lambda sample: (sample.score.name, sample.criterion.name))]
    records = []
    for criterion in dataset.criteria:
        own = [drawn for drawn in pairings if drawn[0].criterion is criterion]
        records += [*(_one_score(drawn, study, asked) for drawn in own), *_together(own, study)]
    _check_names(dataset, [name for record in records for name in record.predictors])
    return tuple(records)


def _check_names(dataset: Dataset, predictors: Sequence[str]) -> None:
    options = dataset.study.validity
    ordered = [name for block in options.order for name in block]
    if twice := repeated(ordered):
        raise InputError(f'In [validity], `order` lists "{twice}" twice.')
    rated = [criterion.name for criterion in dataset.criteria if criterion.spec.success is None]
    for key, names in (("order", ordered), ("squared", options.squared), ("log", options.log), ("good", options.good)):
        known, what = (rated, "a criterion with a scale") if key == "good" else (predictors, "a predictor")
        for name in names:
            if name_key(name) not in map(name_key, known):
                raise InputError(
                    f'In [validity], `{key}` names "{name}", which is not {what}. {suggestion(name, known)}'
                )


def _analysed(drawn: Drawn) -> Mask:
    """Everyone who is in the prediction analysis for at least one group column."""
    return np.asarray(np.logical_or.reduce([sample.analysed for sample in drawn]))


def _one_score(drawn: Drawn, study: Study, asked: bool) -> Validity:
    sample, rows = drawn[0], np.flatnonzero(_analysed(drawn))
    score, has_parts = sample.score, len(sample.score.parts) > 1
    predictors = score.parts if has_parts else (score,)
    record = Validity(
        score.name, sample.criterion.name, len(rows), tuple(p.name for p in predictors), (), None, None, None
    )
    if len(rows) < SMALLEST_GROUP:
        return replace(record, expectancy=NotComputed("too_few"))
    return replace(
        record,
        correlations=_correlations(drawn, predictors, rows, study.alpha) if has_parts else (),
        regression=regress(sample, predictors, rows, study) if has_parts or asked else None,
        expectancy=_expectancy(sample, rows, study),
        weightings=weightings(drawn, rows, study) if has_parts else None,
    )


def _together(pairings: Sequence[Drawn], study: Study) -> Iterator[Validity]:
    """The scores in one regression. A battery has no scale, and a composite would count a listed part twice."""
    uses = Counter(name_key(name) for drawn in pairings for name in drawn[0].score.spec.sources)
    joint = [
        drawn
        for drawn in pairings
        if not drawn[0].is_battery and all(uses[name_key(part.name)] == 1 for part in drawn[0].score.parts)
    ]
    if len(joint) < 2:
        return
    rows = np.flatnonzero(np.logical_and.reduce([_analysed(drawn) for drawn in joint]))
    sample, scores = joint[0][0], [drawn[0].score for drawn in joint]
    enough = len(rows) >= SMALLEST_GROUP
    correlations = _correlations(joint[0], scores, rows, study.alpha) if enough else ()
    model = regress(sample, scores, rows, study) if enough else NotComputed("too_few")
    yield Validity(
        None, sample.criterion.name, len(rows), tuple(s.name for s in scores), correlations, model, None, None
    )


def _correlations(drawn: Drawn, predictors: Sequence[Numbers], rows: Ints, alpha: float) -> tuple[Correlations, ...]:
    columns = [*predictors, drawn[0].criterion]
    last = len(predictors)
    wanted = [*((at, last) for at in range(last)), *combinations(range(last), 2)]

    def among(group: str | None, label: str | None, people: Ints) -> Correlations:
        values = np.array([column.values[people] for column in columns])
        varies = np.ptp(values, axis=1) > 0
        with np.errstate(invalid="ignore", divide="ignore"):
            matrix = np.corrcoef(values)
        found = [
            correlation(float(matrix[i, j]), len(people), alpha) if varies[i] and varies[j] else None for i, j in wanted
        ]
        pairs = (Pair(columns[i].name, columns[j].name, j == last, r) for (i, j), r in zip(wanted, found, strict=True))
        return Correlations(group, label, len(people), tuple(pairs))

    groups = [
        among(sample.grouping.name, label, people)
        for sample in drawn
        for label in sample.grouping.labels
        if len(people := rows[sample.members(label)[rows]]) >= SMALLEST_GROUP
    ]
    return (among(None, None, rows), *groups)


def _expectancy(sample: Sample, rows: Ints, study: Study) -> Expectancy | NotComputed:
    spec, outcome = sample.criterion.spec, sample.criterion.values[rows]
    if not np.ptp(outcome):
        return NotComputed("no_variation")
    given = {name_key(name): value for name, value in study.validity.good.items()}.get(name_key(sample.criterion.name))
    sign = 1 if spec.higher_is_better else -1
    level = sign * halving_value(sign * outcome) if given is None else given
    success = outcome == spec.higher_is_better if sample.is_binary else sign * outcome >= sign * level
    if success.all() or not success.any():
        span = f"{outcome.min():g} to {outcome.max():g}"
        raise InputError(
            f'In [validity], good = {level:g} does not divide "{sample.criterion.name}", which runs from {span}.'
        )
    scores = predicted(sample, rows) if sample.is_battery else sample.score.values[rows]
    found = bands(scores, success, study.alpha)
    if len(found) < 2:
        return NotComputed("few_scores")
    if sample.is_battery:
        found = [replace(band, scores=None) for band in found]
    if (spec if sample.is_battery else sample.score.spec).higher_is_better:
        found.reverse()
    good = level if spec.success is None else spec.success
    return Expectancy(good, given is not None, spec.higher_is_better, float(success.mean()), tuple(found))
