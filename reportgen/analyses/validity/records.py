"""The records of the validity evidence."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from reportgen.records import UNPUBLISHED, NotComputed, Test
from reportgen.stats.correlation import Correlation
from reportgen.stats.expectancy import Band
from reportgen.stats.regression import Slope
from reportgen.study.validity import Entry

type Form = Literal["linear", "squared", "log"]
type Kind = Literal["in_use", "regression", "most_valid", "equal", "trade_off", "alone"]


@dataclass(frozen=True, slots=True)
class Pair:
    first: str
    second: str
    with_criterion: bool
    r: Correlation | None


@dataclass(frozen=True, slots=True)
class Correlations:
    """`group` and `label` are None for everyone together."""

    group: str | None
    label: str | None
    n: int
    pairs: tuple[Pair, ...]


@dataclass(frozen=True, slots=True)
class Term:
    """A square is of the distance from `centre`, the predictor's mean."""

    predictor: str
    form: Form = "linear"
    centre: float | None = None


@dataclass(frozen=True, slots=True)
class Coefficient(Slope):
    term: Term


@dataclass(frozen=True, slots=True)
class Step:
    entered: tuple[Term, ...]
    removed: tuple[Term, ...]
    r2: float
    r2_change: float
    test: Test


@dataclass(frozen=True, slots=True)
class Model:
    """R² counts the covariates, which alone give `covariates_r2`; `test` is of the predictors beyond them.

    A logistic model has McFadden's R², and no R or adjusted R². With covariates, `constant` is not given.
    """

    entry: Entry
    logistic: bool
    covariates: tuple[str, ...]
    covariates_r2: float
    steps: tuple[Step, ...]
    constant: float | None
    coefficients: tuple[Coefficient, ...]
    redundant: tuple[Term, ...]
    not_selected: tuple[Term, ...]
    test: Test | None
    r: float | None
    r2: float
    adjusted_r2: float | None
    cross_validated_r2: float


@dataclass(frozen=True, slots=True)
class Expectancy:
    """Doing well is reaching `good` on the criterion, or its `success` value. The best scores' band is first."""

    good: float | str
    chosen_by_user: bool
    higher_is_better: bool
    overall: float
    bands: tuple[Band, ...]


@dataclass(frozen=True, slots=True)
class Difference:
    """The largest standardized difference between the reference and another group of one column."""

    d: float
    higher: str
    lower: str


@dataclass(frozen=True, slots=True)
class Weighting:
    """`shares` weight the standardized parts, and `weights` the raw scores. `about` is a part or group column."""

    kind: Kind
    about: str | None
    shares: Mapping[str, float]
    weights: Mapping[str, float]
    validity: float
    differences: Mapping[str, Difference]


@dataclass(frozen=True, slots=True)
class Weightings:
    """The first of `options` is the weights in use or, for a battery, the regression's.

    `frontiers` holds (difference, validity) by group column. `reversed` parts count against a person.
    """

    scored: int
    retain: float
    reversed: tuple[str, ...]
    level: tuple[str, ...]  # group columns with too small a difference to trade anything for
    options: tuple[Weighting, ...]
    notable: Weighting | None  # a trade-off that clearly lessens the difference that the weights in use give
    frontiers: Mapping[str, tuple[tuple[float, float], ...]] = field(metadata=UNPUBLISHED)


@dataclass(frozen=True, slots=True)
class Validity:
    """One score and criterion; where `score` is None, several scores together. What was not called for is None."""

    score: str | None
    criterion: str
    n: int
    predictors: tuple[str, ...]
    correlations: tuple[Correlations, ...]
    regression: Model | NotComputed | None
    expectancy: Expectancy | NotComputed | None
    weightings: Weightings | NotComputed | None
