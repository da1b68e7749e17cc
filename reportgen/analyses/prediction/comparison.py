"""A pair's findings as a record: regions, effect sizes and the verdict."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from reportgen.analyses.prediction.pair import Pair
from reportgen.analyses.prediction.records import Band, ByRegion, Comparison, DMod, Finding, Point
from reportgen.records import Estimate, Floats, Interval, NotComputed
from reportgen.stats import dmod
from reportgen.stats.cohen import cohens_d
from reportgen.stats.gap import pointwise, simultaneous
from reportgen.stats.step_down import M4
from reportgen.stats.verdict import Judgement

SMALL_SAMPLE = 30
FEW_EVENTS = 10
ALIKE = 0.05  # mean scores within this many SDs do not make either group the lower-scoring one


def compare(pair: Pair, resamples: Sequence[Floats | None]) -> Comparison:
    """`resamples` are the reference's and the focal group's, for dMod's interval."""
    basis, alpha = pair.basis, pair.basis.alpha
    reference, focal = pair.lines.groups
    judgement = pair.judge(basis.standard)
    curve, classical, residual_df = pair.curve(), pair.curve("classical"), pair.df("classical")
    overlap = curve.overlap if curve.overlap[0] < curve.overlap[1] else None
    regions = (
        classical.regions(pointwise(alpha, residual_df), curve.overlap),
        classical.regions(simultaneous(alpha, residual_df), curve.overlap),
        curve.regions(simultaneous(alpha, pair.df()), curve.overlap),
    )
    shares = (sum(float(np.mean((low <= focal.scores) & (focal.scores <= high))) for low, high in r) for r in regions)
    span = judgement.range
    outcomes = [group.table[:, -1] for group in pair.lines.groups]
    step_down = pair.step_down(alpha)
    in_range = bool(span and any(low <= span[1] and span[0] <= high for low, high in regions[-1]))
    return Comparison(
        focal=pair.focal,
        n=len(focal),
        reference_n=len(reference),
        small_sample=min(len(focal), len(reference)) < SMALL_SAMPLE,
        few_events=pair.lines.binary and any(min(y.sum(), len(y) - y.sum()) < FEW_EVENTS for y in outcomes),
        firth=pair.lines.fit(M4).separated,
        step_down=step_down,
        differs_at_mean=step_down.intercept_at_mean.p < alpha,
        holm_p=step_down.omnibus.p,
        loses_to_holm=False,
        overlap=overlap,
        range=span,
        shortened=span not in (None, basis.standard.decision_range),
        verdict=judgement.verdict,
        direction=judgement.direction,
        guards=judgement.guards,
        underprediction_ruled_out=judgement.underprediction_ruled_out,
        overprediction_ruled_out=judgement.overprediction_ruled_out,
        largest_gap_not_ruled_out=judgement.largest_gap_not_ruled_out,
        findings=_findings(pair, judgement),
        shown_in_range=in_range and (step_down.outcome != "none" or not pair.lines.binary),
        regions=ByRegion(*regions),
        focal_share_in_regions=ByRegion(*shares),
        crossing=curve.crossing,
        gap=pair.gaps(span) if span else None,
        dmod=_dmod(pair, resamples) if overlap else NotComputed("no_overlap"),
        score_d=cohens_d(focal.scores, reference.scores) or 0.0,
        criterion_d=cohens_d(outcomes[1], outcomes[0]),
        lower_scoring=_lower_scoring(pair),
        band=_band(pair, overlap, span) if overlap else None,
    )


def _findings(pair: Pair, judgement: Judgement) -> tuple[Finding, ...]:
    if not judgement.range or not judgement.stretches:
        return ()
    curve, critical, standard = pair.curve(), pointwise(pair.basis.alpha, pair.df()), pair.basis.standard
    low, high = pair.quoted_scores(judgement.range)
    large = abs(pair.gap(curve, critical, (low, high)).estimate) >= standard.threshold
    return tuple(
        Finding(
            stretch.side,
            stretch.scores,
            pair.gap(curve, critical, (stretch.peak, stretch.peak)),
            stretch.exceeds_threshold,
            covers_quoted_gap=large and stretch.scores[0] <= low and high <= stretch.scores[1],
        )
        for stretch in judgement.stretches
    )


def _dmod(pair: Pair, resamples: Sequence[Floats | None]) -> DMod:
    basis, curve = pair.basis, pair.curve()
    reference, focal = pair.lines.groups
    sign, sd = basis.standard.sign, basis.criterion_sd[0]
    d = -sign * curve.gradient(focal.scores)[0] / sd
    parts = dmod.normal_parts(float(d.mean()), float(d.std(ddof=1))) if basis.sample.from_summary else dmod.parts(d)
    method: Literal["bootstrap", "large_sample", "model_based"]
    if pair.errors == "hc3" and basis.criterion_sd[1] == "reference":
        method = "large_sample" if any(drawn is None for drawn in resamples) else "bootstrap"
        low, high = np.quantile(
            sign * dmod.signed_draws(pair.sandwich, resamples), [basis.alpha / 2, 1 - basis.alpha / 2]
        )
    else:
        method = "model_based"
        se = dmod.model_based_se(d, curve.average(focal.scores)[1] / sd, reference.table[:, -1])
        low, high = parts.signed + np.array([-se, se]) * pointwise(basis.alpha, pair.df())
    signed = Estimate(parts.signed, float(low), float(high))
    return DMod(signed, Point(parts.over - parts.under), Point(parts.under), Point(parts.over), method)


def _lower_scoring(pair: Pair) -> str | None:
    basis = pair.basis
    difference = basis.mean_scores[pair.focal] - basis.mean_scores[basis.labels[0]]
    if abs(difference) < ALIKE * pair.lines.spread[0]:
        return None
    return pair.focal if (difference < 0) == basis.higher_score_is_better else basis.labels[0]


def _band(pair: Pair, overlap: Interval, span: Interval | None) -> Band:
    curve, alpha = pair.curve(), pair.basis.alpha
    scores = np.linspace(*overlap, 61)
    estimates, errors = curve.at(scores)
    ends = tuple(pointwise(2 * alpha, pair.df()) * curve.at(span)[1]) if span else None
    return Band(scores, estimates, simultaneous(alpha, pair.df()) * errors, ends)
