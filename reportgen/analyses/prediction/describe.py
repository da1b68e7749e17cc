"""Each group on its own: its means, its line and its validity, and what the figures show of its people."""

from dataclasses import replace

import numpy as np
from scipy.special import expit, ndtri

from reportgen.analyses.prediction.basis import Basis
from reportgen.analyses.prediction.records import Cloud, Corrected, Group, Moments
from reportgen.data.sample import Sample
from reportgen.records import Floats, Ints, Mask
from reportgen.stats.artifacts import thorndike_case_two
from reportgen.stats.correlation import correlation
from reportgen.stats.logistic import logistic
from reportgen.stats.step_down import M1, M4, Model

MOST_POINTS = 3000
BINS = 10


def describe(
    sample: Sample, basis: Basis | None, alpha: float, applicants: bool
) -> tuple[tuple[Group, ...], Group | None]:
    """Each group, and then all analysed groups together."""
    # A battery has no scale until its models are fitted.
    scores = basis.scores if basis else None if sample.is_battery else sample.score.values

    def of(label: str | None, rows: Ints, members: Mask) -> Group:
        if scores is None:
            return Group(label, len(rows), analysed=True)
        group = _line(label, scores[rows], sample.criterion.values[rows], alpha, sample.is_binary)
        pool = scores[members] if applicants and members.sum() > len(rows) else None
        return replace(group, corrected=_corrected(group, sample, pool))

    groups = []
    for rows in sample.groups:
        label = str(rows.label)
        if rows.left_out:
            groups.append(Group(label, rows.usable, analysed=False, reason=rows.left_out))
            continue
        group = of(label, sample.rows_of(label), sample.scored & sample.members(label))
        groups.append(replace(group, mean_residual=float(_residuals(basis, label, M1).mean())) if basis else group)
    pool = sample.scored & np.logical_or.reduce([sample.members(label) for label in basis.labels]) if basis else None
    return tuple(groups), None if pool is None else of(None, np.flatnonzero(sample.analysed), pool)


def _line(label: str | None, x: Floats, y: Floats, alpha: float, binary: bool) -> Group:
    scores, outcomes = (Moments(float(v.mean()), float(v.std(ddof=1)), float(v.min()), float(v.max())) for v in (x, y))
    group = Group(label, len(x), analysed=True, scores=scores, outcomes=outcomes)
    if not scores.sd:
        return group
    standard = (x - scores.mean) / scores.sd
    level, slope = outcomes.mean, float(standard @ (y - outcomes.mean)) / (len(x) - 1)
    if outcomes.sd:
        r = correlation(slope / outcomes.sd, len(x), alpha)
        group = replace(group, r=r.estimate, r_interval=(r.low, r.high), r_p=r.p)
    if binary:
        design, both = np.column_stack([np.ones(len(x)), standard]), np.arange(2)
        fit = logistic(design, y, both)
        level, slope = (logistic(design, y, both, firth=True) if fit.separated else fit).coefficients.tolist()
    return replace(group, intercept=level - slope * scores.mean / scores.sd, slope=slope / scores.sd)


def _corrected(group: Group, sample: Sample, pool: Floats | None) -> Corrected | None:
    applicant_sd = sample.score.spec.applicant_sd or (None if pool is None else float(pool.std(ddof=1)))
    reliability = sample.criterion.spec.reliability
    if group.r is None or group.scores is None or not (applicant_sd or reliability):
        return None
    # The criterion's reliability is known among the selected, so that correction comes first.
    r = float(np.clip(group.r / np.sqrt(reliability or 1), -1, 1))
    ratio = group.scores.sd / applicant_sd if applicant_sd else None
    return Corrected(thorndike_case_two(r, ratio or 1), ratio, reliability)


def _residuals(basis: Basis, label: str, model: Model) -> Floats:
    models = basis.tested
    rows = models.design_of(
        [g.table if name == label else g.table[:0] for name, g in zip(basis.labels, models.groups, strict=True)]
    )
    fitted = rows[:, :-1] @ models.finite_fit(model).coefficients
    return rows[:, -1] - (expit(fitted) if models.binary else fitted)


def clouds(basis: Basis, groups: tuple[Group, ...]) -> dict[str, Cloud]:
    by_label = {group.label: group for group in groups}
    return {label: _cloud(basis, by_label[label], at) for at, label in enumerate(basis.labels)}


def _cloud(basis: Basis, group: Group, at: int) -> Cloud:
    members, models = basis.lines.groups[at], basis.lines
    x, y = members.scores, members.table[:, -1] + models.criterion_centre
    residuals = _residuals(basis, basis.labels[at], M4)
    grid = np.linspace(*members.span, 41)
    line = (group.intercept or 0) + (group.slope or 0) * grid
    edges = np.unique(np.quantile(x, np.linspace(0, 1, min(BINS, max(len(x) // 15, 2)) + 1)[1:-1]))
    bins = np.searchsorted(edges, x)
    sizes = np.bincount(bins)
    binned = [np.bincount(bins, values)[sizes > 0] / sizes[sizes > 0] for values in (x, y, residuals)]
    shares = (np.arange(quantiles := min(len(x), 200)) + 0.5) / quantiles
    # Evenly spaced in score order: a picture of the whole group that no row order can change.
    shown = np.lexsort((y, x))[np.linspace(0, len(x) - 1, min(len(x), MOST_POINTS)).astype(int)]
    points = (binned[0], binned[1]) if models.binary else (x[shown], y[shown])
    if basis.sample.from_summary:
        points = (x[:0], y[:0])
    return Cloud(
        *points,
        residuals=residuals[shown],
        binned_residuals=(binned[0], binned[2]),
        residual_quantiles=(ndtri(shares), np.quantile(residuals, shares, method="hazen") / (residuals.std() or 1)),
        density=_density(x, members.span),
        line=(grid, expit(line) if models.binary else line),
        thinned=len(x) > MOST_POINTS and not models.binary,
    )


def _density(scores: Floats, span: tuple[float, float]) -> tuple[Floats, Floats]:
    """A histogram smoothed by a normal kernel, so that whole-number scores leave no comb."""
    counts, edges = np.histogram(scores, 200, span)
    grid = np.linspace(*span, 61)
    width = max(scores.std() * len(scores) ** -0.2, (span[1] - span[0]) / 40)
    kernel = np.exp(-0.5 * ((grid[:, None] - (edges[1:] + edges[:-1]) / 2) / width) ** 2)
    return grid, kernel @ counts / (len(scores) * width)
