"""What other cut scores would have done. Every cut applies to all groups alike."""

import math
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import count

import numpy as np

from reportgen.analyses.impact.rates import comparator_of
from reportgen.analyses.impact.records import Alternatives, CutOption, CutSeries
from reportgen.data.dataset import UNKNOWN, Dataset, Grouping, Measure
from reportgen.data.hurdles import REJECTED, Hurdle, merit
from reportgen.records import Floats, Ints
from reportgen.stats.selection import FOUR_FIFTHS, Selection, impact_ratio
from reportgen.study.columns import Score
from reportgen.study.impact import MOST_CUTS

# The curve stops where 2% pass, since ratios of a handful of people say nothing.
CURVE = np.linspace(0, 0.98, 99)


@dataclass(frozen=True, slots=True)
class Ranking:
    """People's scores from worst to best, turned so that higher is better."""

    score: Measure[Score]
    merits: Floats

    def passing(self, cuts: Floats) -> Ints:
        return len(self.merits) - np.searchsorted(self.merits, merit(self.score, cuts))

    def quantiles(self, shares: Floats) -> Floats:
        return merit(self.score, self.merits[(shares * (len(self.merits) - 1)).astype(int)])


def alternatives(
    dataset: Dataset, hurdle: Hurdle, grouping: Grouping, subset: str | None, rows: Ints | slice
) -> Alternatives:
    score = hurdle.score
    assert score and score.spec.cut is not None
    counted = (hurdle.outcomes[rows] <= REJECTED) & (grouping.codes[rows] != UNKNOWN)
    merits, codes = merit(score, score.values[rows][counted]), grouping.codes[rows][counted]
    everybody = Ranking(score, np.sort(merits))
    groups = {label: Ranking(score, np.sort(merits[codes == at])) for at, label in enumerate(grouping.labels)}
    chosen = dataset.study.impact.cuts.get(hurdle.name) or _round_cuts(everybody, score.spec.cut)
    listed = np.unique([*chosen, score.spec.cut])
    rows_of_cuts = [listed, np.union1d(everybody.quantiles(CURVE), listed)] if subset is None else [listed]
    series = [CutSeries(_options(groups, cuts), ()) for cuts in rows_of_cuts]
    if dataset.criteria:
        # The regression modules are slow to import, and a study of selection alone has no use for them.
        from reportgen.analyses.impact.forecast import predictors

        models = list(predictors(dataset, grouping, subset, everybody))
        forecasts = (tuple(model(cuts) for model in models) for cuts in rows_of_cuts)
        series = [replace(each, forecasts=found) for each, found in zip(series, forecasts, strict=True)]
    table, *curve = series
    current = listed.tolist().index(score.spec.cut)
    better = _less_adverse(table.options, current, four_fifths=dataset.study.setting == "employment")
    return Alternatives(table, current, better, curve[0] if curve else None)


def _round_cuts(everybody: Ranking, cut: float) -> list[float]:
    """Steps of 1, 2 or 5 times a power of ten from the study's cut, between about 95% and 15% passing."""
    ends = [*everybody.quantiles(np.array([0.05, 0.85])), cut]
    low, high = min(ends) - cut, max(ends) - cut
    if high == low:
        low, high = sorted(everybody.quantiles(np.array([0.0, 1.0])) - cut)
    if high == low:
        return []
    first = math.floor(math.log10((high - low) / MOST_CUTS))
    if (everybody.merits == everybody.merits.round()).all():
        first = max(first, 0)
    steps = (digit * 10.0**power for power in count(first) for digit in (1, 2, 5))
    spans = ((step, math.floor(low / step + 0.5), math.floor(high / step + 0.5)) for step in steps)
    step, below, above = next(span for span in spans if span[2] - span[1] <= MOST_CUTS)
    cuts = [round(cut + at * step, 12 - math.ceil(math.log10(abs(cut) + step))) for at in range(below, above + 1)]
    return [cut for cut, passing in zip(cuts, everybody.passing(np.array(cuts)), strict=True) if passing]


def _options(rankings: dict[str, Ranking], cuts: Floats) -> tuple[CutOption, ...]:
    passing = {label: ranking.passing(cuts).tolist() for label, ranking in rankings.items() if len(ranking.merits)}
    options = []
    for at, cut in enumerate(cuts.tolist()):
        groups = {label: Selection(len(rankings[label].merits), passed[at]) for label, passed in passing.items()}
        comparator = comparator_of(groups)
        assert comparator is not None
        ratios = {label: impact_ratio(group, groups[comparator]) for label, group in groups.items()}
        lowest = min((ratio for ratio in ratios.values() if ratio is not None), default=None)
        rates = {label: group.rate for label, group in groups.items()}
        options.append(CutOption(cut, sum(groups.values(), Selection(0, 0)).rate, comparator, rates, ratios, lowest))
    return tuple(options)


def _less_adverse(options: tuple[CutOption, ...], current: int, four_fifths: bool) -> int | None:
    """The nearest cut with no ratio below four-fifths; without that rule, the one whose lowest ratio is highest."""
    now = options[current].lowest_ratio or Fraction(0)
    better = {
        at: option.lowest_ratio
        for at, option in enumerate(options)
        if option.lowest_ratio is not None and option.lowest_ratio > now and option.pass_rate < 1
    }
    if not four_fifths:
        return max(better, key=better.__getitem__, default=None)
    enough = [at for at, ratio in better.items() if now < FOUR_FIFTHS <= ratio]
    return min(enough, key=lambda at: abs(options[at].cut - options[current].cut), default=None)
