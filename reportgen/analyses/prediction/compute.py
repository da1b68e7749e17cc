"""Every prediction analysis of a study."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from itertools import product

import numpy as np

from reportgen import work
from reportgen.analyses.prediction import checks
from reportgen.analyses.prediction.basis import Basis, basis_of
from reportgen.analyses.prediction.comparison import compare
from reportgen.analyses.prediction.describe import clouds, describe
from reportgen.analyses.prediction.pair import Pair, predicts
from reportgen.analyses.prediction.records import Comparison, Models, Obstacle, Prediction
from reportgen.analyses.prediction.sensitivity import sensitivity, variants
from reportgen.data.dataset import UNKNOWN, Dataset, Measure
from reportgen.data.sample import Sample, samples
from reportgen.data.summary import stand_ins
from reportgen.stats.alpha import cronbach_alpha
from reportgen.stats.dmod import resample
from reportgen.stats.model_summary import coefficients, model_fit
from reportgen.stats.step_down import GROUPS_ALONE, M0, M1, M2, M3, M4, holm, step_down
from reportgen.study.columns import Score

# Beyond this many, analyses are rows in a table: first the subsets, then the pooled ones too.
MOST_IN_FULL = 4
# From either of these on, other processes save more time than they take to start.
SPREAD_ANALYSES, SPREAD_ROWS = 120, 3_000_000


def compute(dataset: Dataset) -> tuple[Prediction, ...]:
    if dataset.study.summary:
        dataset = stand_ins(dataset.study)
    theirs = {
        name: {_identity(p): p for p in _analyses(other, thorough=False)}
        for name, other in dataset.alternatives.items()
    }
    return tuple(
        replace(p, alternatives={name: found[_identity(p)] for name, found in theirs.items() if _identity(p) in found})
        for p in _analyses(dataset, thorough=True)
    )


def _analyses(dataset: Dataset, thorough: bool) -> list[Prediction]:
    families = [
        replace(dataset, scores=(score,), criteria=(criterion,), groupings=(grouping,), alternatives={})
        for score, criterion, grouping in product(dataset.scores, dataset.criteria, dataset.groupings)
    ]
    total = len(families) * (1 + (len(dataset.by.labels) if dataset.by else 0))
    in_full = {"pooled": thorough and len(families) <= MOST_IN_FULL, "subset": thorough and total <= MOST_IN_FULL}
    tasks = [partial(_family, family, thorough, in_full) for family in families]
    long = total >= SPREAD_ANALYSES or (len(families) > 1 and len(families) * dataset.people >= SPREAD_ROWS)
    return [found for family in work.each("Comparing groups", tasks, spread=long) for found in family]


def _family(dataset: Dataset, thorough: bool, in_full: Mapping[str, bool]) -> list[Prediction]:
    """The analyses of one score, criterion and group column."""
    dataset = replace(dataset, scores=(_with_item_reliability(dataset),))
    return [
        analyse(sample, dataset, thorough=thorough, in_full=in_full["pooled" if sample.subset is None else "subset"])
        for sample in samples(dataset)
    ]


def _with_item_reliability(dataset: Dataset) -> Measure[Score]:
    """A total of items that has no stated reliability takes their coefficient alpha, within groups."""
    (score,), (grouping,) = dataset.scores, dataset.groupings
    if not score.spec.from_items or score.spec.reliability:
        return score
    rows = ~np.isnan(score.values) & (grouping.codes != UNKNOWN)
    items, codes = np.column_stack([item.values[rows] for item in dataset.items.values()]), grouping.codes[rows]
    for code in np.unique(codes):
        items[codes == code] -= items[codes == code].mean(axis=0)
    alpha = cronbach_alpha(items)
    return (
        replace(score, spec=score.spec.model_copy(update={"reliability": alpha})) if alpha and 0 < alpha <= 1 else score
    )


def _identity(prediction: Prediction) -> tuple[str | None, ...]:
    return prediction.score, prediction.criterion, prediction.group, prediction.subset


def analyse(sample: Sample, dataset: Dataset, *, thorough: bool = True, in_full: bool = False) -> Prediction:
    """Without `thorough`, there is no power, no check of assumptions and no sensitivity."""
    alpha, score, criterion = dataset.study.alpha, sample.score.spec, sample.criterion.spec
    basis = basis_of(sample, alpha)
    groups, everyone = describe(sample, basis if isinstance(basis, Basis) else None, alpha, dataset.applicants)
    prediction = Prediction(
        score=sample.score.name,
        criterion=sample.criterion.name,
        group=sample.grouping.name,
        subset=sample.subset,
        n=int(sample.analysed.sum()),
        reference=sample.grouping.reference,
        reference_by_size=sample.grouping.reference_by_size,
        alpha=alpha,
        binary=sample.is_binary,
        from_summary=sample.from_summary,
        applicants=dataset.applicants,
        higher_score_is_better=basis.higher_score_is_better if isinstance(basis, Basis) else score.higher_is_better,
        higher_criterion_is_better=criterion.higher_is_better,
        covariates=tuple(covariate.name for covariate in sample.covariates),
        cut=score.cut,
        groups=groups,
        everyone=everyone,
        in_full=in_full,
    )
    if isinstance(basis, Obstacle):
        return replace(prediction, obstacles=(basis,))
    comparisons, obstacles = _comparisons(basis, dataset, thorough)
    return replace(
        prediction,
        decision_range=basis.standard.decision_range,
        range_source="given" if score.range else "percentiles" if score.cut is None else "cut",
        threshold=basis.standard.threshold,
        threshold_source="given" if criterion.threshold else basis.criterion_sd[1],
        criterion_sd=basis.criterion_sd[0],
        step_down=step_down(basis.tested.compare, alpha),
        models=_models(basis),
        comparisons=comparisons,
        obstacles=obstacles,
        clouds=clouds(basis, groups) if in_full else {},
    )


def _comparisons(basis: Basis, dataset: Dataset, thorough: bool) -> tuple[tuple[Comparison, ...], tuple[Obstacle, ...]]:
    sample = basis.sample
    resampled = not sample.is_binary and not sample.from_summary
    reference = resample(basis.lines.groups[0], stream=0) if resampled else None
    pairs = [Pair.of(basis, focal) for focal in basis.labels[1:]]
    obstacles = tuple(pair for pair in pairs if isinstance(pair, Obstacle))
    made = len(pairs) - len(obstacles)
    others = variants(basis, sample.without(dataset.covariates) if dataset.covariates else None) if thorough else []
    comparisons = []
    while pairs:
        # Each pair is let go once it is used, since it holds a copy of the reference's rows.
        if isinstance(pair := pairs.pop(0), Obstacle):
            continue
        found = compare(pair, (reference, resample(pair.lines.groups[1], stream=1) if resampled else None))
        if thorough:
            power, assumptions = checks.power(pair, found), checks.assumptions(pair)
            found = replace(found, power=power, assumptions=assumptions, reliability=checks.unreliability(pair))
            reruns = sensitivity(pair, found, made, others)
            held = not any(check.changed and check.counts for check in reruns) if reruns else None
            found = replace(found, sensitivity=reruns, held=held)
        comparisons.append(found)
    adjusted = holm([comparison.step_down.omnibus.p for comparison in comparisons])
    for at, (found, p) in enumerate(zip(comparisons, adjusted, strict=True)):
        reported = found.step_down.outcome != "none" or found.verdict == "meaningful"
        comparisons[at] = replace(found, holm_p=p, loses_to_holm=made > 1 and reported and p >= basis.alpha)
    return tuple(comparisons), obstacles


def _models(basis: Basis) -> Models:
    models = basis.tested
    return Models(
        fits={name: model_fit(models, model) for name, model in {"M1": M1, "M2": M2, "M3": M3, "M4": M4}.items()},
        coefficients={name: coefficients(models, model) for name, model in {"M1": M1, "M2": M2, "M4": M4}.items()},
        groups=basis.labels,
        scores=tuple(column.name for column in basis.sample.predictors),
        covariates=basis.covariates,
        score_test=models.compare(M0, M1),
        within_groups_test=models.compare(GROUPS_ALONE, M2),
        predicts=predicts(basis, models, basis.alpha),
        battery_weights=None if basis.battery_weights is None else tuple(basis.battery_weights.tolist()),
    )
