"""Selection rates, and what is asked of two of them."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

from scipy.special import ndtri

from reportgen.records import Interval
from reportgen.stats.bisection import boundary

FOUR_FIFTHS = Fraction(4, 5)
SMALLEST_SHARE = Fraction(2, 100)
# No ratio of two counts, and no limit of its interval, has a logarithm beyond this.
LOG_LIMIT = 50.0


@dataclass(frozen=True, slots=True)
class Selection:
    n: int
    selected: int

    @property
    def rejected(self) -> int:
        return self.n - self.selected

    @property
    def rate(self) -> Fraction:
        # Exact, because in floats 60/100 against 75/100 falls just below four-fifths.
        return Fraction(self.selected, self.n)

    def __add__(self, other: Selection) -> Selection:
        return Selection(self.n + other.n, self.selected + other.selected)


def large_enough[Key](groups: Mapping[Key, Selection]) -> list[Key]:
    """The groups with at least 2% of the people; all of them, if none has."""
    least = SMALLEST_SHARE * sum(group.n for group in groups.values())
    return [key for key, group in groups.items() if group.n >= least] or list(groups)


def highest[Key](groups: Mapping[Key, Selection], among: list[Key]) -> Key:
    """The group with the highest rate. Ties go to the larger, and then to the first."""
    return max(among, key=lambda key: (groups[key].rate, groups[key].n))


def impact_ratio(group: Selection, comparator: Selection) -> Fraction | None:
    return group.rate / comparator.rate if comparator.selected else None


def pooled_z(group: Selection, comparator: Selection) -> float | None:
    """Two proportions, without a continuity correction. None if everybody or nobody was selected."""
    pooled = (group + comparator).rate
    variance = pooled * (1 - pooled) * (Fraction(1, group.n) + Fraction(1, comparator.n))
    return float(group.rate - comparator.rate) / math.sqrt(variance) if variance else None


def critical_z(alpha: float) -> float:
    return float(-ndtri(alpha / 2))


def ratio_interval(group: Selection, comparator: Selection, alpha: float) -> Interval:
    """Koopman's (1984) score interval. It allows a zero count, and excludes 1 just when `pooled_z` is significant."""
    critical = critical_z(alpha) ** 2

    def rejects(log_ratio: float) -> bool:
        return _score_statistic(group, comparator, math.exp(log_ratio)) > critical

    if not group.selected:
        return 0.0, math.exp(boundary(rejects, -LOG_LIMIT, LOG_LIMIT))
    centre = math.log(group.rate / comparator.rate)
    low = boundary(lambda log_ratio: not rejects(log_ratio), -LOG_LIMIT, centre)
    return math.exp(low), math.exp(boundary(rejects, centre, LOG_LIMIT))


def _score_statistic(group: Selection, comparator: Selection, ratio: float) -> float:
    """Pearson's χ² against the likeliest two rates that stand in this ratio."""
    a = ratio * (group.n + comparator.n)
    b = ratio * (group.n + comparator.selected) + group.selected + comparator.n
    c = group.selected + comparator.selected
    base = 2 * c / (b + math.sqrt(max(b * b - 4 * a * c, 0)))
    fitted = (group, ratio * base), (comparator, base)
    return sum((side.selected - side.n * p) ** 2 / (side.n * p * (1 - p)) for side, p in fitted if 0 < p < 1)


def shortfall(group: Selection, rate: Fraction) -> Fraction:
    """How many more of the group would have been selected at this rate."""
    return group.n * rate - group.selected


def one_person_reverses(group: Selection, comparator: Selection) -> bool:
    """Whether moving one selection from the higher rate to the lower would put the lower one ahead."""
    lower, higher = sorted((group, comparator), key=lambda side: side.rate)
    return lower.rate < higher.rate and Fraction(lower.selected + 1, lower.n) > Fraction(higher.selected - 1, higher.n)


def ratio_bounds(group: Selection, comparator: Selection, unknown: Selection) -> tuple[Fraction, Fraction]:
    """The lowest and highest ratio that any sharing of the unknown people between the two groups could give."""
    chosen, refused = Selection(unknown.selected, unknown.selected), Selection(unknown.rejected, 0)
    return (group + refused).rate / (comparator + chosen).rate, (group + chosen).rate / (comparator + refused).rate
