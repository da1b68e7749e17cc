"""The three tables of New York City's Local Law 144 (6 RCNY 5-301), which have no threshold and no test."""

from collections.abc import Iterator, Mapping
from typing import Literal

import numpy as np

from reportgen.analyses.impact.rates import ratio_of, selection_of, selections
from reportgen.analyses.impact.records import Audit, Category
from reportgen.analyses.impact.strata import groupings_by_name
from reportgen.data.dataset import Categories, Dataset, Measure
from reportgen.data.hurdles import Hurdle, crossed, merit, named, outcomes_of, subset_rows, tally
from reportgen.errors import InputError
from reportgen.records import Ints, NotComputed
from reportgen.stats.selection import Selection, highest, large_enough
from reportgen.study.columns import Score
from reportgen.study.impact import LocalLaw144

type Tool = Hurdle | Measure[Score]


def audits(dataset: Dataset, hurdles: list[Hurdle], request: LocalLaw144) -> Iterator[Audit]:
    known = groupings_by_name(dataset)
    sex = named(request.sex, known, "local_law_144.sex", "a group column")
    race = named(request.race, known, "local_law_144.race", "a group column")
    tables: dict[Literal["sex", "race", "crossed"], Categories] = {
        "sex": sex,
        "race": race,
        "crossed": crossed([sex, race]),
    }
    subsets = subset_rows(dataset)
    for tool in _tools(dataset, hurdles, request):
        rate: Literal["selection", "scoring"] = "selection" if isinstance(tool, Hurdle) else "scoring"
        for subset, rows in subsets:
            median, outcomes = (None, tool.outcomes) if isinstance(tool, Hurdle) else _above_median(tool, rows)
            for table, column in tables.items():
                counts = tally([column], outcomes, rows)
                comparator, groups = _categories(selections(column, counts), request.leave_out_small)
                yield Audit(
                    hurdle=f"{tool.name} (Local Law 144 {rate} rate)",
                    group=column.name,
                    subset=subset,
                    tool=tool.name,
                    rate=rate,
                    table=table,
                    median=median,
                    higher_is_better=isinstance(tool, Hurdle) or tool.spec.higher_is_better,
                    comparator=comparator,
                    groups=groups,
                    unknown=selection_of(counts[0]).n,
                    not_assessed=int(counts.sum()) - selection_of(counts.sum(axis=0)).n,
                    applicants=dataset.applicants,
                )


def _tools(dataset: Dataset, hurdles: list[Hurdle], request: LocalLaw144) -> list[Tool]:
    """A score with a cut both scores and selects, and so comes twice."""
    tools: list[Tool] = [score for score in dataset.scores if not score.spec.columns]
    tools += [hurdle for hurdle in hurdles if hurdle.kind != "bottom_line"]
    if not tools:
        raise InputError("`impact.local_law_144` needs a [[decision]], or a [[score]] that is not a battery.")
    known = {tool.name: tool.name for tool in tools}
    wanted = [named(name, known, "local_law_144.tools", "a score or a decision") for name in request.tools or known]
    return [tool for name in wanted for tool in tools if tool.name == name]


def _above_median(score: Measure[Score], rows: Ints | slice) -> tuple[float | None, Ints]:
    """The median is that of everybody assessed, people of unknown category included."""
    assessed = score.values[rows][~np.isnan(score.values[rows])]
    if not len(assessed):
        return None, outcomes_of(np.isnan(score.values), score.values)
    median = float(np.median(assessed))
    return median, outcomes_of(merit(score, score.values - median) > 0, score.values)


def _categories(groups: Mapping[str, Selection], leave_out_small: bool) -> tuple[str | None, tuple[Category, ...]]:
    if not groups:
        return None, ()
    kept = large_enough(groups) if leave_out_small else list(groups)
    top = highest(groups, kept)
    small = NotComputed("the category holds under 2% of the data")
    ratios = {label: ratio_of(groups[label], groups[top]) for label in kept}
    return top, tuple(
        Category(label, group.n, group.selected, group.rate, label not in kept, ratios.get(label, small))
        for label, group in groups.items()
    )
