"""The records of the item analysis."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from reportgen.data.responses import Item
from reportgen.records import Estimate, NotComputed, Test
from reportgen.stats.profile_path import Path

SMALL_EFFECT = 0.2
SMALL_SAMPLE = 30

# `unsettled`: the test and its check on people with matching totals disagree.
type Verdict = Literal["detected", "small", "unsettled", "not_detected", "not_estimable"]


@dataclass(frozen=True, slots=True)
class GroupProfile:
    """`paths` sets each domain against the rest; of two domains, only the first. `path` is the first one's points."""

    label: str
    people: int
    n: int
    analysed: bool
    mean_total: float | None
    alpha: float | None
    deviations: Mapping[str, float] | NotComputed
    path: tuple[tuple[int, int], ...] | NotComputed
    paths: Mapping[str, Path] | NotComputed


@dataclass(frozen=True, slots=True)
class DomainDifference:
    """Focal minus reference in points, and in SDs of the deviations. `adjusted` allows for the groups' totals."""

    domain: str
    difference: Estimate
    d: float
    adjusted: Estimate | None


@dataclass(frozen=True, slots=True)
class Profile:
    """`largest` is the domain whose difference is clearest, and `limit` the widest that any interval reaches."""

    test: Test
    holm_p: float
    adjusted_test: Test | NotComputed
    domains: tuple[DomainDifference, ...]
    largest: DomainDifference
    limit: float


@dataclass(frozen=True, slots=True)
class Step:
    """An item parameter: the difficulty of going up to `score`, as the file has it."""

    item: str
    domain: str
    score: int


@dataclass(frozen=True, slots=True)
class StepPair:
    """Against the step `easier`, the step `harder` is `logits` more difficult for the focal group."""

    harder: Step
    easier: Step
    logits: float
    z: float


@dataclass(frozen=True, slots=True)
class ItemPairs:
    """`z[i][j]` is positive if step i, against step j, is harder for the focal group. Subsets have no `z`.

    `critical` holds the |z| that is significant for one pair, and over all pairs (Bonferroni). `margin` is half the
    width of the median pair's interval. `spread_chance` is how far `spread` moves an even chance.
    """

    holm_p: float
    matched_test: Test | NotComputed
    spread: float
    spread_chance: float
    margin: float
    steps: tuple[Step, ...]
    dropped: tuple[Step, ...]
    critical: tuple[float, float]
    pairs: int
    standing_out: int
    clearest: StepPair | None
    z: tuple[tuple[float, ...], ...] | None


@dataclass(frozen=True, slots=True)
class Comparison:
    focal: str
    small_sample: bool
    totals_differ: bool
    profile: Profile | NotComputed
    profile_verdict: Verdict
    dif: Test | NotComputed
    dif_verdict: Verdict
    item_pairs: ItemPairs | None


@dataclass(frozen=True, slots=True)
class ItemProfiles:
    """One group column and subset. `reason` says why there are no comparisons; `domains` holds their top scores."""

    group: str
    subset: str | None
    reference: str
    reference_by_size: bool
    model: str
    n: int
    unknown_group: int
    domains: Mapping[str, int]
    items: tuple[Item, ...]
    constant_items: tuple[str, ...]
    groups: tuple[GroupProfile, ...]
    comparisons: tuple[Comparison, ...]
    reason: Literal["no_reference", "one_group"] | None
