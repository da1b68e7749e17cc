"""Does the conclusion hold? Each comparison again, with one thing changed. The list is fixed in advance."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from reportgen.analyses.prediction.basis import Basis, basis_of
from reportgen.analyses.prediction.checks import BINARY, NEEDS_ROWS, influential
from reportgen.analyses.prediction.pair import Pair
from reportgen.analyses.prediction.records import Check, Comparison, Obstacle, Rerun, Unreliability
from reportgen.data.sample import SMALLEST_GROUP, Sample
from reportgen.records import NotComputed
from reportgen.stats.gap import pointwise
from reportgen.stats.sandwich import Errors
from reportgen.stats.verdict import Standard

FEWEST_CLUSTERS = 3
OTHER_QUESTIONS = ("half_threshold", "twice_threshold")


@dataclass(frozen=True, slots=True)
class Variant:
    """The same people under another model, fitted once for all of an analysis's comparisons."""

    name: str
    detail: str | None
    basis: Basis | Obstacle


def variants(basis: Basis, without_covariates: Sample | None) -> list[Variant]:
    sample = basis.sample
    others: list[tuple[str, str | None, Sample]] = []
    if without_covariates:
        others.append(("no_covariates", None, without_covariates))
    others += [("score_part", name, part) for name, part in sample.score_parts()]
    others += [("criterion_part", name, part) for name, part in sample.criterion_parts()]
    return [Variant(name, detail, basis_of(other, basis.alpha)) for name, detail, other in others]


def sensitivity(pair: Pair, main: Comparison, comparisons: int, others: Sequence[Variant]) -> tuple[Check, ...]:
    if main.verdict == "not_estimable":
        return ()
    return tuple(
        Check(name, result, _changed(main, result, weaken_only=name == "trimmed"), name not in OTHER_QUESTIONS, detail)
        for name, result, detail in _reruns(pair, main, comparisons, others)
    )


def _changed(main: Comparison, result: Rerun | NotComputed, weaken_only: bool) -> bool:
    if isinstance(result, NotComputed):
        return False
    if main.underprediction_ruled_out and not result.underprediction_ruled_out:
        return True
    # Trimming narrows intervals, so it can take a finding away but never supply one.
    if weaken_only and main.verdict == "inconclusive":
        return False
    return (main.verdict, main.direction) != (result.verdict, result.direction)


def _reruns(
    pair: Pair, main: Comparison, comparisons: int, others: Sequence[Variant]
) -> Iterator[tuple[str, Rerun | NotComputed, str | float | None]]:
    standard, sample = pair.basis.standard, pair.basis.sample
    yield "classical", BINARY if sample.is_binary else _rerun(pair, standard, "classical"), None
    yield "trimmed", *((NEEDS_ROWS, None) if sample.from_summary else _trimmed(pair))
    yield "whole_overlap", _rerun(pair, replace(standard, decision_range=pair.curve().overlap)), None
    if comparisons > 1:
        yield "adjusted_alpha", _rerun(pair, replace(standard, alpha=standard.alpha / comparisons)), comparisons
    match main.reliability:
        case Unreliability(gap=gap, corrected_gap=float(corrected), reliability=reliability):
            yield "reliability", _rerun(pair, standard, shift=corrected - gap), reliability
        case other:
            yield "reliability", other if isinstance(other, NotComputed) else NotComputed("no_reliability"), None
    if sample.cluster:
        enough = pair.sandwich.clusters >= FEWEST_CLUSTERS
        yield (
            "cluster",
            _rerun(pair, standard, "cluster") if enough else NotComputed("few_clusters"),
            sample.cluster.name,
        )
    for variant in others:
        yield variant.name, _on_variant(pair, variant), variant.detail
    for name, factor in zip(OTHER_QUESTIONS, (0.5, 2), strict=True):
        threshold = factor * standard.threshold
        yield name, _rerun(pair, replace(standard, threshold=threshold)), threshold


def _rerun(pair: Pair, standard: Standard, errors: Errors | None = None, shift: float = 0.0) -> Rerun:
    judgement = pair.judge(standard, errors, shift)
    gap = None
    if judgement.range:
        critical = pointwise(standard.alpha, pair.df(errors))
        gap = pair.gap(pair.curve(errors).shifted(shift), critical, pair.quoted_scores(judgement.range))
    outcome = pair.step_down(standard.alpha, errors).outcome
    return Rerun(outcome, judgement.verdict, judgement.direction, judgement.underprediction_ruled_out, gap)


def _trimmed(pair: Pair) -> tuple[Rerun | NotComputed, int]:
    dropped = influential(pair)
    reference = len(pair.lines.groups[0])
    count = int(dropped.sum())
    for group, lost in zip(pair.lines.groups, (dropped[:reference], dropped[reference:]), strict=True):
        if len(group) - lost.sum() < SMALLEST_GROUP:
            return NotComputed("too_few_left"), count
        if pair.lines.binary:
            # The rarer outcome is always the influential one, and without it the group's rate is no longer its own.
            rarer = group.table[:, -1] == (group.table[:, -1].mean() < 0.5)
            if lost[rarer].sum() > rarer.sum() / 2:
                return NotComputed("removes_events"), count
    trimmed = Pair.of(pair.basis, pair.focal, ~dropped)
    return NotComputed("too_few_left") if isinstance(trimmed, Obstacle) else _rerun(trimmed, pair.basis.standard), count


def _on_variant(pair: Pair, variant: Variant) -> Rerun | NotComputed:
    if isinstance(variant.basis, Obstacle) or isinstance(other := Pair.of(variant.basis, pair.focal), Obstacle):
        return NotComputed("no_model")
    standard = variant.basis.standard
    if variant.name != "criterion_part":
        standard = replace(standard, threshold=pair.basis.standard.threshold)
    return _rerun(other, standard)
