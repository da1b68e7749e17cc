"""What the adverse impact analysis finds. The field names are those of results.json."""

from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal

from reportgen.data.hurdles import HurdleKind
from reportgen.records import UNPUBLISHED, Interval, NotComputed, Test
from reportgen.stats.selection import Selection
from reportgen.stats.stratified import Logit, MantelHaenszel

# The ratio and its significance read together, the gravest first. Admissions has no four-fifths rule, and so
# has only "significant", "not_significant" and "higher".
type Reading = Literal[
    "below_and_significant",
    "significant",
    "significant_only",
    "below_only",
    "not_significant",
    "open",
    "neither",
    "higher",
]
# How the pooled rates mislead, the gravest first.
type Misleading = Literal["reversed_significant", "hidden", "reversed", "varies"]
# Why a record has no readings.
type Obstacle = Literal["no_rows", "one_group", "nobody", "only_small_groups", "everybody"]


@dataclass(frozen=True, slots=True)
class AgainstReference:
    ratio: Fraction | NotComputed
    z: float | NotComputed
    fisher_p: float


@dataclass(frozen=True, slots=True)
class Within:
    """What the strata change. `direction` is that of the group's odds of selection against the comparator's."""

    strata_used: int
    pooled_odds_ratio: float | NotComputed
    direction: Literal["lower", "equal", "higher"]
    significant: bool
    survives_adjustment: bool
    reversed: bool
    varies: bool
    misleads: Misleading | None
    sparse: bool


@dataclass(frozen=True, slots=True)
class GroupImpact:
    """One group against the comparator, which has no tests of its own."""

    label: str
    n: int
    selected: int
    rate: Fraction
    under_two_percent: bool
    impact_ratio: Fraction | NotComputed
    below_four_fifths: bool | None
    against_reference: AgainstReference | None
    interval: Interval | None = None
    z: float | NotComputed | None = None
    fisher_p: float | None = None
    mid_p: float | None = None
    adjusted_p: float | None = None
    significant: bool = False
    survives_adjustment: bool = False
    z_disagrees: bool = False
    shortfall: Fraction | None = None
    shortfall_at_comparator_rate: Fraction | None = None
    one_person_reverses: bool | None = None
    unknown_range: tuple[Fraction, Fraction] | None = None
    unknown_could_cross: bool = False
    reading: Reading | None = None
    mantel_haenszel: MantelHaenszel | NotComputed | None = None
    breslow_day: Test | NotComputed | None = None
    logit: Logit | NotComputed | None = None
    within: Within | None = None

    @property
    def is_lower(self) -> bool:
        """Whether its rate is significantly lower than the comparator's."""
        return self.significant and self.reading != "higher"

    @property
    def needs_attention(self) -> bool:
        return self.is_lower or bool(self.within and self.within.significant)

    @property
    def flagged(self) -> bool:
        return self.needs_attention or self.reading == "below_only" or self.misleads is not None

    @property
    def misleads(self) -> Misleading | None:
        return self.within.misleads if self.within else None


@dataclass(frozen=True, slots=True)
class Uncounted:
    """The people who are in no group's rate, each under the first reason that applies."""

    stopped_earlier: int
    no_value: int
    unknown_group: Selection
    selected_though_stopped: int  # among `stopped_earlier`
    absent_groups: tuple[str, ...]  # those that have people, but none with a value


@dataclass(frozen=True, slots=True)
class Stratum:
    label: str
    groups: dict[str, Selection]


@dataclass(frozen=True, slots=True)
class Strata:
    """`each` is empty when there are too many to list."""

    columns: tuple[str, ...]
    count: int
    no_stratum: int
    each: tuple[Stratum, ...]


@dataclass(frozen=True, slots=True)
class LogitTerm:
    factors: tuple[str, ...]
    test: Test | NotComputed
    significant: bool


@dataclass(frozen=True, slots=True)
class LogitAnalysis:
    factors: tuple[str, ...]
    n: int
    terms: tuple[LogitTerm, ...]


@dataclass(frozen=True, slots=True)
class CutOption:
    """What one cut, the same for everybody, would do. A ratio is None if the comparator would have nobody passing."""

    cut: float
    pass_rate: Fraction
    comparator: str
    pass_rates: dict[str, Fraction]
    impact_ratios: dict[str, Fraction | None]
    lowest_ratio: Fraction | None


@dataclass(frozen=True, slots=True)
class Projected:
    """A model's value at a cut. It is `extrapolated` if it reaches beyond the scores that the model was fitted to."""

    estimate: float
    extrapolated: bool
    se: float | None = None


@dataclass(frozen=True, slots=True)
class Forecast:
    """One criterion's values at each cut of a series. Nothing is expected where nobody passes."""

    criterion: str
    binary: bool
    sd: float
    expected: tuple[Projected | None, ...]
    gaps: dict[str, tuple[Projected, ...]]


@dataclass(frozen=True, slots=True)
class CutSeries:
    options: tuple[CutOption, ...]
    forecasts: tuple[Forecast, ...]


@dataclass(frozen=True, slots=True)
class Alternatives:
    """`current` and `less_adverse` index the table's options."""

    table: CutSeries
    current: int
    less_adverse: int | None
    curve: CutSeries | None = field(metadata=UNPUBLISHED)


@dataclass(frozen=True, slots=True)
class HurdleImpact:
    """One hurdle, group column and subset. A `descriptive` one has a cut applied to people already selected."""

    hurdle: str
    group: str
    subset: str | None
    kind: HurdleKind
    cut: float | None
    higher_is_better: bool
    after: tuple[str, ...]
    applicants: bool
    descriptive: bool
    n: int
    selected: int
    comparator: str | None
    reference: str
    obstacle: Obstacle | None
    groups: tuple[GroupImpact, ...]
    uncounted: Uncounted
    strata: Strata | None
    logit_analysis: LogitAnalysis | NotComputed | None = None
    alternatives: Alternatives | None = None


@dataclass(frozen=True, slots=True)
class Category:
    label: str
    n: int
    selected: int
    rate: Fraction
    left_out: bool
    impact_ratio: Fraction | NotComputed


@dataclass(frozen=True, slots=True)
class Audit:
    """One of Local Law 144's three tables. For a scoring rate, `selected` counts those better than the `median`."""

    hurdle: str
    group: str
    subset: str | None
    tool: str
    rate: Literal["selection", "scoring"]
    table: Literal["sex", "race", "crossed"]
    median: float | None
    higher_is_better: bool
    comparator: str | None
    groups: tuple[Category, ...]
    unknown: int
    not_assessed: int
    applicants: bool
    kind: Literal["local_law_144"] = "local_law_144"
