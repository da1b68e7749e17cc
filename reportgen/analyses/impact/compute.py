"""Adverse impact: one record for each hurdle, group column and subset."""

from collections.abc import Iterator
from dataclasses import replace

from reportgen.analyses.impact import rates, strata
from reportgen.analyses.impact.audit import audits
from reportgen.analyses.impact.cuts import alternatives
from reportgen.analyses.impact.records import Audit, HurdleImpact, Uncounted
from reportgen.data.dataset import Categories, Dataset, Grouping
from reportgen.data.hurdles import (
    NO_VALUE,
    OVERRULED,
    STOPPED,
    Hurdle,
    crossed,
    distinct,
    hurdles,
    named,
    subset_rows,
    tally,
)
from reportgen.records import Ints
from reportgen.stats.selection import Selection

# With more than this, other cuts are tried on the pooled rows only.
MOST_CUT_TABLES = 8


def compute(dataset: Dataset) -> tuple[HurdleImpact | Audit, ...]:
    every = hurdles(dataset)
    request = dataset.study.impact.local_law_144
    tables = tuple(audits(dataset, every, request)) if request else ()
    return tables if request and request.alone else (*_impacts(dataset, every), *tables)


def _impacts(dataset: Dataset, every: list[Hurdle]) -> Iterator[HurdleImpact]:
    subsets = subset_rows(dataset)
    requested = strata.requested_factors(dataset)
    cuts = {hurdle.name: hurdle for hurdle in every if hurdle.kind == "cut"}
    for name in dataset.study.impact.cuts:
        named(name, cuts, "cuts", "a score with a cut")
    few = len(cuts) * len(dataset.groupings) * len(subsets) <= MOST_CUT_TABLES
    for hurdle in every:
        rests_on = hurdle.after if hurdle.kind == "bottom_line" else [hurdle.name]
        descriptive = not dataset.applicants and any(name in cuts for name in rests_on)
        pooled = _Layers(distinct([*hurdle.strata, dataset.by]))
        separate = _Layers(tuple(column for column in hurdle.strata if column.name != dataset.study.by))
        for grouping in dataset.groupings:
            for subset, rows in subsets:
                record = _impact(dataset, hurdle, grouping, rows, pooled if subset is None else separate)
                record = replace(record, subset=subset, descriptive=descriptive)
                if subset is None and (factors := _factors(grouping, pooled.columns, requested)):
                    record = replace(record, logit_analysis=strata.logit_analysis(hurdle, factors, dataset.study.alpha))
                if hurdle.score and len(record.groups) > 1 and (subset is None or few):
                    record = replace(record, alternatives=alternatives(dataset, hurdle, grouping, subset, rows))
                yield record


class _Layers:
    """Columns of strata, with their combinations found once."""

    def __init__(self, columns: tuple[Categories, ...]) -> None:
        self.columns = columns
        self.crossed = crossed(columns) if columns else None


def _factors(
    grouping: Grouping, columns: tuple[Categories, ...], requested: tuple[Categories, ...]
) -> tuple[Categories, ...]:
    """The requested analysis is fitted once, under its first group column. One column of strata needs none."""
    if requested and requested[0] is grouping:
        return requested
    return distinct([grouping, *columns]) if len(columns) > 1 else ()


def _impact(dataset: Dataset, hurdle: Hurdle, grouping: Grouping, rows: Ints | slice, layers: _Layers) -> HurdleImpact:
    study = dataset.study
    if layers.crossed:
        layered = tally([layers.crossed, grouping], hurdle.outcomes, rows)
        counts, described = layered.sum(axis=0), strata.describe(layers.columns, layers.crossed, grouping, layered)
    else:
        counts, described = tally([grouping], hurdle.outcomes, rows), None
    groups = rates.selections(grouping, counts)
    comparator = rates.comparator_of(groups)
    uncounted = _uncounted(grouping, counts, groups)
    impacts = []
    if comparator is not None:
        impacts = rates.compare(groups, comparator, grouping.reference, uncounted.unknown_group, study)
        if described:
            impacts = [strata.within(impact, comparator, grouping, layered, study.alpha) for impact in impacts]
    return HurdleImpact(
        hurdle=hurdle.name,
        group=grouping.name,
        subset=None,
        kind=hurdle.kind,
        cut=hurdle.score.spec.cut if hurdle.score else None,
        higher_is_better=not hurdle.score or hurdle.score.spec.higher_is_better,
        after=hurdle.after,
        applicants=dataset.applicants,
        descriptive=False,
        n=sum(group.n for group in groups.values()),
        selected=sum(group.selected for group in groups.values()),
        comparator=comparator,
        reference=grouping.reference,
        obstacle=rates.obstacle(groups, comparator),
        groups=tuple(impacts),
        uncounted=uncounted,
        strata=described,
    )


def _uncounted(grouping: Grouping, counts: Ints, groups: dict[str, Selection]) -> Uncounted:
    totals = counts.sum(axis=0).tolist()
    present = [label for label, row in zip(grouping.labels, counts[1:], strict=True) if row.any()]
    return Uncounted(
        stopped_earlier=totals[STOPPED] + totals[OVERRULED],
        no_value=totals[NO_VALUE],
        unknown_group=rates.selection_of(counts[0]),
        selected_though_stopped=totals[OVERRULED],
        absent_groups=tuple(label for label in present if label not in groups),
    )
