"""Each focal group against the reference: both tests, their checks on matching totals, and the verdicts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit, ndtri

from reportgen.analyses.items.records import (
    SMALL_EFFECT,
    SMALL_SAMPLE,
    Comparison,
    DomainDifference,
    ItemPairs,
    Profile,
    Step,
    StepPair,
    Verdict,
)
from reportgen.data.responses import ItemSample, Members, Responses
from reportgen.records import Ints, NotComputed, Test
from reportgen.stats.cml import Fit, tally
from reportgen.stats.matched_items import matched_items
from reportgen.stats.pair_dif import PairDif, pair_dif
from reportgen.stats.profile_analysis import Cells, Contrast, contrast, pooled_sd
from reportgen.stats.step_down import holm


@dataclass(frozen=True, slots=True)
class Fitted:
    """A group with its tally, its own partial credit model, and its deviations from the common one."""

    members: Members
    counts: Ints
    model: Fit | NotComputed
    deviations: Cells | NotComputed


def compare(
    test: Responses, sample: ItemSample, groups: Sequence[Fitted], common: Fit | NotComputed, alpha: float
) -> tuple[Comparison, ...]:
    reference, *focals = groups
    contrasts = [_contrast(focal, reference, alpha) for focal in focals]
    difs = [_dif(focal, reference) for focal in focals]
    comparisons = []
    for focal, plain, dif, profile_p, dif_p in zip(focals, contrasts, difs, _holm(contrasts), _holm(difs), strict=True):
        profile = _profile(test, focal, reference, plain, profile_p, alpha) if isinstance(plain, Contrast) else plain
        pairs, verdict = None, _verdict(None, None, alpha)
        if isinstance(dif, PairDif):
            strata = _by_stratum(test, sample.strata, focal.members, reference.members)
            matched = matched_items(common, strata) if isinstance(common, Fit) else common
            pairs = _item_pairs(test, dif, dif_p, matched, alpha, with_z=sample.subset is None)
            verdict = _verdict(dif.test, matched, alpha)
        small = min(len(focal.members.rows), len(reference.members.rows)) < SMALL_SAMPLE
        wald = dif.test if isinstance(dif, PairDif) else dif
        facts = focal.members.label, small, _totals_differ(focal, reference)
        comparisons.append(Comparison(*facts, profile, _profile_verdict(profile, alpha), wald, verdict, pairs))
    return tuple(comparisons)


def _totals_differ(focal: Fitted, reference: Fitted) -> bool:
    """Whether Cohen's d on the total reaches SMALL_EFFECT."""
    people = np.array([group.counts[:, 0].sum(axis=1) for group in (focal, reference)])
    totals = np.arange(people.shape[1])
    means = people @ totals / people.sum(axis=1)
    variance = (people * (totals - means[:, None]) ** 2).sum() / (people.sum() - 2)
    return bool((means[0] - means[1]) ** 2 > SMALL_EFFECT**2 * variance)


def _holm(results: Sequence[Contrast | PairDif | NotComputed]) -> list[float]:
    """Adjusted over the tests that could be made; the others get a placeholder."""
    adjusted = iter(holm([result.test.p for result in results if not isinstance(result, NotComputed)]))
    return [1.0 if isinstance(result, NotComputed) else float(next(adjusted)) for result in results]


def _verdict(test: Test | None, check: Test | NotComputed | None, alpha: float) -> Verdict:
    if not test:
        return "not_estimable"
    significant = [test.p < alpha, isinstance(check, Test) and check.p < alpha]
    return "detected" if all(significant) else "unsettled" if any(significant) else "not_detected"


def _contrast(focal: Fitted, reference: Fitted, alpha: float, *, adjusted: bool = False) -> Contrast | NotComputed:
    if isinstance(focal.deviations, NotComputed):
        return focal.deviations
    assert isinstance(reference.deviations, Cells)  # both come from the one common model
    return contrast(focal.deviations, reference.deviations, alpha, adjusted=adjusted)


def _profile(test: Responses, focal: Fitted, reference: Fitted, plain: Contrast, p: float, alpha: float) -> Profile:
    assert isinstance(focal.deviations, Cells) and isinstance(reference.deviations, Cells)
    adjusted = _contrast(focal, reference, alpha, adjusted=True)
    sds = pooled_sd(focal.deviations, reference.deviations).tolist()
    domains = tuple(
        DomainDifference(
            name, gap, gap.estimate / sd, adjusted.differences[at] if isinstance(adjusted, Contrast) else None
        )
        for at, (name, gap, sd) in enumerate(zip(test.domains, plain.differences, sds, strict=True))
    )
    # Two domains mirror each other, so the one on which the focal group leads stands for both.
    largest = max(domains, key=lambda domain: domain.d if len(domains) == 2 else abs(domain.d))
    limit = max(max(-gap.low, gap.high) for gap in plain.differences)
    return Profile(
        plain.test, p, adjusted.test if isinstance(adjusted, Contrast) else adjusted, domains, largest, limit
    )


def _profile_verdict(profile: Profile | NotComputed, alpha: float) -> Verdict:
    if isinstance(profile, NotComputed):
        return "not_estimable"
    verdict, largest = _verdict(profile.test, profile.adjusted_test, alpha), profile.largest
    if verdict != "detected":
        return verdict
    # The finding is worded "at the same total", so its size must roughly survive matching.
    if largest.adjusted and not 0.5 <= largest.adjusted.estimate / largest.difference.estimate <= 2:
        return "unsettled"
    return "small" if abs(largest.d) < SMALL_EFFECT else "detected"


def _dif(focal: Fitted, reference: Fitted) -> PairDif | NotComputed:
    if isinstance(focal.model, NotComputed):
        return focal.model
    if isinstance(reference.model, NotComputed):
        return reference.model
    return pair_dif(focal.model, reference.model, (focal.counts + reference.counts).any(axis=0))


def _by_stratum(test: Responses, strata: Ints, *pair: Members) -> Iterator[tuple[Ints, Ints]]:
    codes = [strata[group.rows] for group in pair]
    for stratum in np.intersect1d(codes[0], codes[1]):
        one, other = (test.scores[group.rows[code == stratum]] for group, code in zip(pair, codes, strict=True))
        yield tally(one, test.highest), tally(other, test.highest)


def _item_pairs(
    test: Responses, dif: PairDif, holm_p: float, matched: Test | NotComputed, alpha: float, *, with_z: bool
) -> ItemPairs:
    def named(steps: Ints) -> tuple[Step, ...]:
        items = [test.items[item] for item in steps[:, 0]]
        return tuple(Step(i.name, i.domain, i.lowest + k) for i, k in zip(items, steps[:, 2].tolist(), strict=True))

    steps, z = named(dif.steps[dif.kept]), dif.z
    upper = np.triu_indices(len(steps), 1)
    single, joint = (-float(ndtri(alpha / 2 / tests)) for tests in (1, len(upper[0])))
    i, j = divmod(int(z.argmax()), len(steps))
    clearest = StepPair(steps[i], steps[j], float(dif.shifts[i] - dif.shifts[j]), float(z[i, j]))
    return ItemPairs(
        holm_p=holm_p,
        matched_test=matched,
        spread=dif.spread,
        spread_chance=float(expit(dif.spread)) - 0.5,
        margin=single * float(np.median(dif.pair_errors[upper])),
        steps=steps,
        dropped=named(dif.steps[~dif.kept]),
        critical=(single, joint),
        pairs=len(upper[0]),
        standing_out=int((z > joint).sum()),
        clearest=clearest if clearest.z > joint else None,
        z=tuple(map(tuple, z.tolist())) if with_z else None,
    )
