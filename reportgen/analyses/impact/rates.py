"""Each group's selection rate against the comparator's, and what the ratio and its test say together."""

from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from math import comb

from reportgen.analyses.impact.records import AgainstReference, GroupImpact, Obstacle, Reading
from reportgen.data.dataset import Categories
from reportgen.data.hurdles import REJECTED, SELECTED
from reportgen.records import Ints, NotComputed
from reportgen.stats import selection as stats
from reportgen.stats.fisher import fisher
from reportgen.stats.selection import FOUR_FIFTHS, Selection
from reportgen.study.model import Study

NO_RATIO = NotComputed("nobody was selected from the group that it is compared with")
_NO_Z = NotComputed("everybody or nobody in the two groups was selected")


def selection_of(counts: Ints) -> Selection:
    return Selection(int(counts[SELECTED] + counts[REJECTED]), int(counts[SELECTED]))


def selections(column: Categories, counts: Ints) -> dict[str, Selection]:
    """From one column's tally, the groups in which somebody has an outcome."""
    every = zip(column.labels, map(selection_of, counts[1:]), strict=True)
    return {label: group for label, group in every if group.n}


def comparator_of(groups: Mapping[str, Selection]) -> str | None:
    return stats.highest(groups, stats.large_enough(groups)) if groups else None


def ratio_of(group: Selection, comparator: Selection) -> Fraction | NotComputed:
    ratio = stats.impact_ratio(group, comparator)
    return NO_RATIO if ratio is None else ratio


def bonferroni(p: float, groups: int) -> float:
    """Over all pairs, since any group could have turned out to be the comparator."""
    return min(p * comb(groups, 2), 1.0)


def obstacle(groups: Mapping[str, Selection], comparator: str | None) -> Obstacle | None:
    if comparator is None:
        return "no_rows"
    if len(groups) == 1:
        return "one_group"
    if not groups[comparator].selected:
        return "only_small_groups" if any(group.selected for group in groups.values()) else "nobody"
    return None if any(group.rejected for group in groups.values()) else "everybody"


def compare(
    groups: Mapping[str, Selection], comparator: str, reference: str, unknown: Selection, study: Study
) -> list[GroupImpact]:
    large = stats.large_enough(groups)
    readable = obstacle(groups, comparator) is None
    impacts = []
    for label, group in groups.items():
        ratio = ratio_of(group, groups[comparator])
        below = ratio < FOUR_FIFTHS if isinstance(ratio, Fraction) else None
        against = _against(group, groups[reference]) if reference in groups and label != reference else None
        impact = GroupImpact(label, group.n, group.selected, group.rate, label not in large, ratio, below, against)
        if label != comparator:
            impact = _tested(impact, group, groups[comparator], len(groups), study.alpha)
            if isinstance(ratio, Fraction):
                impact = _bounded(impact, group, groups[comparator], unknown, study.alpha)
            if readable:
                impact = replace(impact, reading=_reading(impact, groups[comparator], study))
        impacts.append(impact)
    return impacts


def _against(group: Selection, reference: Selection) -> AgainstReference:
    z = stats.pooled_z(group, reference)
    return AgainstReference(ratio_of(group, reference), _NO_Z if z is None else z, fisher(group, reference).p)


def _tested(impact: GroupImpact, group: Selection, comparator: Selection, groups: int, alpha: float) -> GroupImpact:
    z = stats.pooled_z(group, comparator)
    exact = fisher(group, comparator)
    adjusted = bonferroni(exact.p, groups)
    return replace(
        impact,
        z=_NO_Z if z is None else z,
        fisher_p=exact.p,
        mid_p=exact.mid_p,
        adjusted_p=adjusted,
        significant=exact.p < alpha,
        survives_adjustment=adjusted < alpha,
        z_disagrees=z is not None and (abs(z) > stats.critical_z(alpha)) != (exact.p < alpha),
        shortfall=stats.shortfall(group, (group + comparator).rate),
        shortfall_at_comparator_rate=stats.shortfall(group, comparator.rate),
        one_person_reverses=stats.one_person_reverses(group, comparator),
    )


def _bounded(
    impact: GroupImpact, group: Selection, comparator: Selection, unknown: Selection, alpha: float
) -> GroupImpact:
    low, high = stats.ratio_bounds(group, comparator, unknown)
    return replace(
        impact,
        interval=stats.ratio_interval(group, comparator, alpha),
        unknown_range=(low, high) if unknown.n else None,
        unknown_could_cross=low < FOUR_FIFTHS <= high,
    )


def _reading(impact: GroupImpact, comparator: Selection, study: Study) -> Reading:
    if impact.rate > comparator.rate:
        return "higher"
    if study.setting == "admissions":
        return "significant" if impact.significant else "not_significant"
    if impact.below_four_fifths:
        return "below_and_significant" if impact.significant else "below_only"
    if impact.significant:
        return "significant_only"
    return "neither" if impact.interval and impact.interval[0] >= FOUR_FIFTHS else "open"
