"""The practical verdict: is the gap large enough to matter where decisions are made?"""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from reportgen.records import Interval
from reportgen.stats.gap import GapCurve, pointwise, simultaneous

type Verdict = Literal["meaningful", "negligible", "inconclusive", "not_estimable"]
type Side = Literal["under", "over"]
type Direction = Literal["under", "over", "mixed"]
type Guard = Literal["no_validity", "short_range", "curvature"]


@dataclass(frozen=True, slots=True)
class Standard:
    """What a gap is judged by. `sign` is −1 if a lower criterion is better."""

    alpha: float
    threshold: float
    decision_range: Interval
    sign: int


@dataclass(frozen=True, slots=True)
class Stretch:
    """Scores over which the band excludes zero, and whose gap reaches the threshold at `peak`."""

    side: Side
    scores: Interval
    peak: float
    exceeds_threshold: bool


@dataclass(frozen=True, slots=True)
class Judgement:
    verdict: Verdict
    range: Interval | None = None
    direction: Direction | None = None
    guards: tuple[Guard, ...] = ()
    underprediction_ruled_out: bool = False
    overprediction_ruled_out: bool = False
    largest_gap_not_ruled_out: float | None = None
    stretches: tuple[Stretch, ...] = ()


def judge(
    curve: GapCurve, bent: GapCurve | None, df: int, standard: Standard, *, valid: bool, may_find: bool = True
) -> Judgement:
    """`bent` is the gap once a common squared term is added. `may_find` is false if no finding may be claimed."""
    wanted = standard.decision_range
    span = max(wanted[0], curve.overlap[0]), min(wanted[1], curve.overlap[1])
    if span[0] > span[1] or curve.overlap[0] == curve.overlap[1] or (span[0] == span[1] and wanted[0] < wanted[1]):
        return Judgement("not_estimable")
    guards: list[Guard] = []
    if not valid:
        guards.append("no_validity")
    if span[1] - span[0] < (wanted[1] - wanted[0]) / 2:
        guards.append("short_range")
    stretches = _stretches(curve, span, df, standard) if may_find else []
    limits = _limits(curve, span, df, standard)
    under_out, over_out = (not guards and limit < standard.threshold for limit in limits)
    if bent is not None:
        claims = bool(stretches), under_out, under_out and over_out
        bent_limits = _limits(bent, span, df, standard)
        under_out &= bent_limits[0] < standard.threshold
        over_out &= bent_limits[1] < standard.threshold
        if stretches and not {s.side for s in stretches} & {s.side for s in _stretches(bent, span, df, standard)}:
            stretches = []
        if claims != (bool(stretches), under_out, under_out and over_out):
            guards.append("curvature")
    verdict: Verdict = "meaningful" if stretches else "negligible" if under_out and over_out else "inconclusive"
    direction: Direction | None = None
    if stretches:
        direction = "mixed" if len({stretch.side for stretch in stretches}) > 1 else stretches[0].side
    return Judgement(verdict, span, direction, tuple(guards), under_out, over_out, max(limits), tuple(stretches))


def _limits(curve: GapCurve, span: Interval, df: int, standard: Standard) -> tuple[float, float]:
    """The largest under-prediction and the largest over-prediction that one-sided tests leave possible."""
    estimates, errors = curve.at(curve.checkpoints(span))
    advantage, margin = standard.sign * estimates, pointwise(2 * standard.alpha, df) * errors
    return float((advantage + margin).max()), float((margin - advantage).max())


def _stretches(curve: GapCurve, span: Interval, df: int, standard: Standard) -> list[Stretch]:
    critical = simultaneous(standard.alpha, df)
    regions = curve.regions(critical, span)
    if span[0] == span[1] and abs((point := curve.at(span[:1]))[0][0]) > critical * point[1][0]:
        regions = [span]
    stretches = []
    for region in regions:
        scores = curve.checkpoints(region)
        estimates, _ = curve.at(scores)
        peak = np.abs(estimates).argmax()
        if abs(estimates[peak]) >= standard.threshold:
            beyond = curve.shifted(-np.sign(estimates[peak]) * standard.threshold)
            exceeds = any(beyond.average(part)[0] * estimates[peak] > 0 for part in beyond.regions(critical, region))
            side: Side = "under" if standard.sign * estimates[peak] > 0 else "over"
            stretches.append(Stretch(side, region, float(scores[peak]), exceeds))
    return stretches
