"""Profile plots, profile analysis and item-pair DIF for every group column and subset."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from reportgen.analyses.items.compare import Fitted, compare
from reportgen.analyses.items.records import GroupProfile, ItemProfiles
from reportgen.data.dataset import Dataset
from reportgen.data.responses import ItemSample, Members, Responses, item_samples, responses
from reportgen.records import Ints, NotComputed
from reportgen.stats import cml
from reportgen.stats.alpha import cronbach_alpha
from reportgen.stats.profile_analysis import Cells, deviations, expected_scores, tally_domains
from reportgen.stats.profile_path import Path, paths


def compute(dataset: Dataset) -> tuple[ItemProfiles, ...]:
    spec = dataset.study.items
    if not spec:
        return ()
    test = responses(dataset, spec)
    return tuple(
        _analyse(test, sample, spec.model, dataset.study.alpha) for sample in item_samples(dataset, test.complete)
    )


def _analyse(test: Responses, sample: ItemSample, model: str, alpha: float) -> ItemProfiles:
    analysed = [group for group in sample.groups if group.analysed]
    tallies = [cml.tally(test.scores[group.rows], test.highest) for group in analysed]
    common = cml.fit(np.sum(tallies, axis=0)) if tallies else NotComputed("too_few")
    fitted = [
        Fitted(group, counts, cml.fit(counts), cells)
        for group, counts, cells in zip(analysed, tallies, _deviations(test, sample, analysed, common), strict=True)
    ]
    profiles = {group.label: _describe(test, group) for group in sample.groups}
    for one in fitted:
        profiles[one.members.label] = _with_profile(profiles[one.members.label], test, one, model, alpha)
    has_reference = bool(analysed) and analysed[0].label == sample.grouping.reference
    return ItemProfiles(
        group=sample.grouping.name,
        subset=sample.subset,
        reference=sample.grouping.reference,
        reference_by_size=sample.grouping.reference_by_size,
        model=model,
        n=sum(len(group.rows) for group in analysed),
        unknown_group=sample.unknown,
        domains=dict(zip(test.domains, (test.membership @ test.highest).tolist(), strict=True)),
        items=test.items,
        constant_items=test.constant,
        groups=tuple(profiles.values()),
        comparisons=compare(test, sample, fitted, common, alpha) if has_reference else (),
        reason="no_reference" if not has_reference else "one_group" if len(fitted) < 2 else None,
    )


def _deviations(
    test: Responses, sample: ItemSample, groups: list[Members], common: cml.Fit | NotComputed
) -> list[Cells | NotComputed]:
    if len(test.domains) < 2:
        return [NotComputed("one_domain")] * len(groups)
    if isinstance(common, NotComputed):
        return [common] * len(groups)
    expected = expected_scores(common, test.membership, test.highest)
    return [deviations(tally_domains(_domain_scores(test, g), sample.strata[g.rows]), expected) for g in groups]


def _domain_scores(test: Responses, group: Members) -> Ints:
    scores = test.scores[group.rows]
    return np.column_stack([scores[:, domain].sum(axis=1, dtype=np.intp) for domain in test.membership])


def _describe(test: Responses, group: Members) -> GroupProfile:
    too_few = NotComputed("too_few")
    scores = test.scores[group.rows]
    mean, alpha = (int(scores.sum()) / len(scores), cronbach_alpha(scores)) if group.analysed else (None, None)
    return GroupProfile(group.label, group.people, len(scores), group.analysed, mean, alpha, too_few, too_few, too_few)


def _with_profile(group: GroupProfile, test: Responses, fitted: Fitted, model: str, alpha: float) -> GroupProfile:
    cells, plots = fitted.deviations, _paths(test, fitted, model, alpha)
    return replace(
        group,
        deviations=dict(zip(test.domains, cells.mean.tolist(), strict=True)) if isinstance(cells, Cells) else cells,
        path=plots if isinstance(plots, NotComputed) else plots[test.domains[0]].points,
        paths=plots,
    )


def _paths(test: Responses, fitted: Fitted, model: str, alpha: float) -> Mapping[str, Path] | NotComputed:
    if len(test.domains) < 2:
        return NotComputed("one_domain")
    fit = cml.fit(fitted.counts, interaction=True) if model == "interaction" else fitted.model
    if isinstance(fit, NotComputed):
        return fit
    scores = range(fit.shape[1])
    possible = [
        [item.lowest + k <= item.highest and item.lowest + k not in item.unused for k in scores] for item in test.items
    ]
    plotted = test.membership[: 1 if len(test.domains) == 2 else None]
    found = paths(fit, plotted, np.array(possible), fitted.counts[:, 0].sum(axis=1), alpha)
    return dict(zip(test.domains, found, strict=False))
