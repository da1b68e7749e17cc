"""What the prediction analysis finds. The field names are those of results.json."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from reportgen.data.sample import LeftOut
from reportgen.records import UNPUBLISHED, Estimate, Floats, Interval, NotComputed, Test
from reportgen.stats.model_summary import Coefficient, ModelFit
from reportgen.stats.step_down import Change, Outcome, StepDown
from reportgen.stats.verdict import Direction, Guard, Side, Verdict


@dataclass(frozen=True, slots=True)
class Moments:
    mean: float
    sd: float
    lowest: float
    highest: float


@dataclass(frozen=True, slots=True)
class Corrected:
    """A validity corrected for whichever of range restriction and criterion unreliability is known."""

    r: float
    sd_ratio: float | None
    criterion_reliability: float | None


@dataclass(frozen=True, slots=True)
class Group:
    """One group's own line, unadjusted for covariates; in log-odds for a pass/fail criterion."""

    label: str | None  # None for all analysed groups together
    n: int
    analysed: bool
    reason: LeftOut | None = None
    scores: Moments | None = None
    outcomes: Moments | None = None
    intercept: float | None = None
    slope: float | None = None
    r: float | None = None
    r_interval: Interval | None = None
    r_p: float | None = None
    corrected: Corrected | None = None
    mean_residual: float | None = None


@dataclass(frozen=True, slots=True)
class Gap(Estimate):
    """Focal minus reference, in criterion units. An average has the middle of its range as `score`."""

    score: float
    se: float
    in_sds: Estimate
    in_score_points: Estimate | None


@dataclass(frozen=True, slots=True)
class Gaps:
    low_end: Gap
    high_end: Gap
    average: Gap
    cut: Gap | None
    headline: Literal["cut", "average"]

    @property
    def quoted(self) -> Gap:
        return self.cut if self.cut and self.headline == "cut" else self.average


@dataclass(frozen=True, slots=True)
class Finding:
    """Scores at which one group is shown to do better, and the largest gap among them."""

    side: Side
    scores: Interval
    peak: Gap
    exceeds_threshold: bool
    covers_quoted_gap: bool


@dataclass(frozen=True, slots=True)
class ByRegion[T]:
    johnson_neyman: T
    potthoff: T
    robust: T


@dataclass(frozen=True, slots=True)
class Point:
    estimate: float


@dataclass(frozen=True, slots=True)
class DMod:
    signed: Estimate
    unsigned: Point
    under: Point
    over: Point
    interval_method: Literal["bootstrap", "large_sample", "model_based"]


@dataclass(frozen=True, slots=True)
class Power:
    detectable_gap: float
    detectable_slope_difference: float
    at_threshold: float
    n_for_equivalence: int | NotComputed  # in the two groups together
    focal_n_for_equivalence: int | None
    curve: tuple[Floats, Floats] = field(metadata=UNPUBLISHED)


@dataclass(frozen=True, slots=True)
class Assumptions:
    variance_ratio: float | NotComputed  # larger over smaller
    larger_variance: str | None
    unequal_variances: bool
    bartlett: Test | NotComputed
    robust_step_down: StepDown | NotComputed
    quadratic: Change | NotComputed
    curved: bool
    influential: int | NotComputed
    largest_cooks_distance: float | NotComputed


@dataclass(frozen=True, slots=True)
class Unreliability:
    """`gap` is that between parallel lines, and `at` holds it corrected at several reliabilities."""

    gap: float
    score_difference: float
    reliability: float | None
    corrected_gap: float | None
    break_even: float | None
    at: tuple[tuple[float, float], ...]


@dataclass(frozen=True, slots=True)
class Rerun:
    outcome: Outcome
    verdict: Verdict
    direction: Direction | None
    underprediction_ruled_out: bool
    gap: Gap | None


@dataclass(frozen=True, slots=True)
class Check:
    """The comparison with one thing changed. Only those that `count` decide whether the finding held."""

    name: str
    result: Rerun | NotComputed
    changed: bool
    counts: bool
    detail: str | float | None = None


@dataclass(frozen=True, slots=True)
class Band:
    """The gap over the overlap, with its simultaneous band, and the one-sided limits at the range's ends."""

    scores: Floats
    estimates: Floats
    margins: Floats
    end_margins: tuple[float, float] | None


@dataclass(frozen=True, slots=True)
class Comparison:
    focal: str
    n: int
    reference_n: int
    small_sample: bool
    few_events: bool
    firth: bool
    step_down: StepDown
    differs_at_mean: bool
    holm_p: float
    loses_to_holm: bool  # a difference is reported, but the adjusted omnibus test is not significant
    overlap: Interval | None
    range: Interval | None
    shortened: bool  # whether the overlap cut the decision range
    verdict: Verdict
    direction: Direction | None
    guards: tuple[Guard, ...]
    underprediction_ruled_out: bool
    overprediction_ruled_out: bool
    largest_gap_not_ruled_out: float | None
    findings: tuple[Finding, ...]
    shown_in_range: bool  # whether the robust band excludes zero anywhere in the range
    regions: ByRegion[list[Interval]]
    focal_share_in_regions: ByRegion[float]
    crossing: float | None
    gap: Gaps | None
    dmod: DMod | NotComputed
    score_d: float
    criterion_d: float | None
    lower_scoring: str | None
    band: Band | None = field(metadata=UNPUBLISHED)
    power: Power | None = None
    assumptions: Assumptions | None = None
    reliability: Unreliability | NotComputed | None = None
    sensitivity: tuple[Check, ...] = ()
    held: bool | None = None

    @property
    def detected(self) -> bool:
        return self.step_down.outcome != "none" or self.shown_in_range

    @property
    def quotes_peak(self) -> bool:
        """Whether the gap at the cut, or on average, would hide what makes the finding meaningful."""
        return bool(self.findings) and not all(finding.covers_quoted_gap for finding in self.findings)

    @property
    def shown_gap(self) -> Gap | None:
        """The one gap that a table gives."""
        if self.quotes_peak:
            return max((finding.peak for finding in self.findings), key=lambda gap: abs(gap.estimate))
        return self.gap.quoted if self.gap else None

    @property
    def as_rerun(self) -> Rerun:
        gap = self.gap.quoted if self.gap else None
        return Rerun(self.step_down.outcome, self.verdict, self.direction, self.underprediction_ruled_out, gap)

    def keeps_verdict(self, check: Check) -> bool:
        result = check.result
        return isinstance(result, Rerun) and (result.verdict, result.direction) == (self.verdict, self.direction)

    @property
    def counted_checks(self) -> list[Check]:
        return [check for check in self.sensitivity if check.counts and isinstance(check.result, Rerun)]

    @property
    def changes(self) -> list[Check]:
        return [check for check in self.counted_checks if check.changed]


@dataclass(frozen=True, slots=True)
class Obstacle:
    """Why an analysis, or one focal group's comparison, could not be made. `names` are the columns at fault."""

    reason: Literal["no_reference", "one_group", "collinear", "confounded", "no_events", "exact_fit"]
    names: tuple[str, ...] = ()
    focal: str | None = None


@dataclass(frozen=True, slots=True)
class Models:
    """The models over all analysed groups. `predicts` is the score's effect within groups."""

    fits: Mapping[str, ModelFit]
    coefficients: Mapping[str, tuple[Coefficient, ...]]
    groups: tuple[str, ...]
    scores: tuple[str, ...]
    covariates: tuple[str, ...]
    score_test: Change
    within_groups_test: Change
    predicts: Literal["yes", "no", "reversed"]
    battery_weights: tuple[float, ...] | None


@dataclass(frozen=True, slots=True)
class Cloud:
    """What the figures show of one group's people. A pass/fail criterion is shown as rates in bins of scores."""

    scores: Floats
    outcomes: Floats
    residuals: Floats
    binned_residuals: tuple[Floats, Floats]
    residual_quantiles: tuple[Floats, Floats]
    density: tuple[Floats, Floats]
    line: tuple[Floats, Floats]
    thinned: bool


@dataclass(frozen=True, slots=True)
class Prediction:
    score: str
    criterion: str
    group: str
    subset: str | None
    n: int
    reference: str
    reference_by_size: bool
    alpha: float
    binary: bool
    from_summary: bool
    applicants: bool
    higher_score_is_better: bool
    higher_criterion_is_better: bool
    covariates: tuple[str, ...]
    cut: float | None
    groups: tuple[Group, ...]
    everyone: Group | None
    in_full: bool = field(metadata=UNPUBLISHED)  # whether it has figures and tables of its own
    decision_range: Interval | None = None
    range_source: Literal["given", "cut", "percentiles"] | None = None
    threshold: float | None = None
    threshold_source: Literal["given", "reference", "everyone"] | None = None
    criterion_sd: float | None = None
    step_down: StepDown | None = None
    models: Models | None = None
    comparisons: tuple[Comparison, ...] = ()
    obstacles: tuple[Obstacle, ...] = ()
    # The same analysis under each `[[alternative]]`, by its name.
    alternatives: Mapping[str, Prediction] = field(default_factory=dict)
    clouds: Mapping[str, Cloud] = field(default_factory=dict, metadata=UNPUBLISHED)

    @property
    def expected_sign(self) -> int:
        """The sign that the score's correlation with the criterion is declared to have."""
        return 1 if self.higher_score_is_better == self.higher_criterion_is_better else -1
