"""The same comparisons among people of the same stratum, and the logit analysis of several factors."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from reportgen.analyses.impact.rates import bonferroni, selections
from reportgen.analyses.impact.records import GroupImpact, LogitAnalysis, LogitTerm, Misleading, Strata, Stratum, Within
from reportgen.data.dataset import Categories, Dataset, Grouping
from reportgen.data.hurdles import REJECTED, SELECTED, Hurdle, distinct, named, tally
from reportgen.errors import InputError
from reportgen.records import Floats, Ints, NotComputed, Test
from reportgen.stats import stratified
from reportgen.stats.logit_terms import term_tests
from reportgen.study.impact import MOST_FACTORS

MOST_LISTED = 30
MOST_CELLS = 300
DECIDED = [SELECTED, REJECTED]


def describe(columns: Sequence[Categories], strata: Categories, grouping: Grouping, counts: Ints) -> Strata | None:
    """From a tally by stratum and group. None if there is nothing to hold constant."""
    people = counts[:, 1:, DECIDED].sum(axis=(1, 2))
    filled = np.flatnonzero(people[1:]).tolist()
    if len(filled) < 2:
        return None
    listed = filled if len(filled) <= MOST_LISTED else []
    each = tuple(Stratum(strata.labels[at], selections(grouping, counts[at + 1])) for at in listed)
    return Strata(tuple(column.name for column in columns), len(filled), int(people[0]), each)


def within(impact: GroupImpact, comparator: str, grouping: Grouping, counts: Ints, alpha: float) -> GroupImpact:
    if impact.label == comparator:
        return impact
    pair = [grouping.labels.index(label) + 1 for label in (impact.label, comparator)]
    tables = counts[1:, pair][:, :, DECIDED].astype(float)
    if not (used := int(stratified.informative(tables).sum())):
        none = NotComputed("no stratum holds both groups and both outcomes")
        return replace(impact, mantel_haenszel=none, breslow_day=none, logit=none)
    common = stratified.mantel_haenszel(tables, alpha)
    spread, logit = stratified.breslow_day(tables), stratified.logit(tables)
    pooled = tables.sum(axis=0, keepdims=True)
    pooled_ratio, side = stratified.odds_ratio(pooled), _side(tables)
    groups = len(selections(grouping, counts.sum(axis=0)))
    significant, turns = common.p < alpha, side * _side(pooled) < 0
    varies = all(isinstance(test, Test) and test.p < alpha for test in (spread, logit.interaction))
    # A reversal between two differences that are both slight is noise.
    ways: dict[Misleading, bool] = {
        "reversed_significant": turns and significant,
        "hidden": significant and not impact.significant,
        "reversed": turns and (impact.significant or bool(impact.below_four_fifths)),
        "varies": varies,
    }
    summary = Within(
        strata_used=used,
        pooled_odds_ratio=pooled_ratio if pooled_ratio < math.inf else NotComputed("a count is zero"),
        direction="lower" if side < 0 else "higher" if side > 0 else "equal",
        significant=significant,
        survives_adjustment=bonferroni(common.p, groups) < alpha,
        reversed=turns,
        varies=varies,
        misleads=next((way for way, holds in ways.items() if holds), None),
        sparse=stratified.is_sparse(tables),
    )
    return replace(impact, mantel_haenszel=common, breslow_day=spread, logit=logit, within=summary)


def _side(tables: Floats) -> int:
    ratio = stratified.odds_ratio(tables)
    return 0 if math.isclose(ratio, 1, rel_tol=1e-12) else 1 if ratio > 1 else -1


def requested_factors(dataset: Dataset) -> tuple[Categories, ...]:
    """The columns of `impact.logit`, the group columns first."""
    others = distinct([dataset.by, *(column for decision in dataset.decisions for column in decision.strata)])
    known = {column.name: column for column in others} | groupings_by_name(dataset)
    names = dataset.study.impact.logit
    factors = [named(name, known, "logit", "a group column, a stratum or `by`") for name in names]
    if factors and not any(isinstance(factor, Grouping) for factor in factors):
        raise InputError("`impact.logit` needs a group column among its factors.")
    if (cells := math.prod(len(factor.labels) for factor in factors)) > MOST_CELLS:
        raise InputError(f"The factors of `impact.logit` make {cells:,} combinations; the limit is {MOST_CELLS}.")
    return distinct(sorted(factors, key=lambda factor: not isinstance(factor, Grouping)))


def groupings_by_name(dataset: Dataset) -> dict[str, Categories]:
    """A group column goes by its column's name or its label."""
    pairs = zip(dataset.study.group, dataset.groupings, strict=True)
    return {name: grouping for spec, grouping in pairs for name in (spec.column, grouping.name) if name}


def logit_analysis(hurdle: Hurdle, factors: Sequence[Categories], alpha: float) -> LogitAnalysis | NotComputed:
    if len(factors) > MOST_FACTORS or math.prod(len(factor.labels) for factor in factors) > MOST_CELLS:
        return NotComputed(f"it takes at most {MOST_FACTORS} factors and {MOST_CELLS} combinations of them")
    known = (slice(1, None),) * len(factors)
    counts = tally(factors, hurdle.outcomes, slice(None))[known][..., DECIDED]
    if not counts.reshape(-1, 2).any(axis=0).all():
        return NotComputed("everybody or nobody with all the factors was selected")
    names = tuple(factor.name for factor in factors)
    terms = tuple(
        LogitTerm(tuple(names[at] for at in term), test, isinstance(test, Test) and test.p < alpha)
        for term, test in term_tests(counts).items()
    )
    return LogitAnalysis(names, int(counts.sum()), terms)
