"""Other ways to weight a composite's or battery's parts, always the same for all groups."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from reportgen.analyses.validity.records import Difference, Kind, Weighting, Weightings
from reportgen.data.sample import SMALLEST_GROUP, Sample
from reportgen.records import Floats, Ints, NotComputed
from reportgen.stats.correlation import correlation
from reportgen.stats.weighting import differences, frontier, grid, most_valid, validities
from reportgen.study.model import Study

# A smaller group's d is mostly noise, which a search would chase; it counts only if no group is larger.
STEADY_GROUP = 30
NOTABLE_D = 0.1

type Named = tuple[Kind, str | None, Floats]


@dataclass(frozen=True, slots=True)
class Gaps:
    """One group column's d, reference minus focal: focal groups by weightings."""

    reference: str
    focals: list[str]
    d: Floats

    @property
    def largest(self) -> Floats:
        return np.asarray(np.abs(self.d).max(axis=0))

    def at(self, weighting: int) -> Difference:
        focal = int(np.abs(self.d[:, weighting]).argmax())
        d, pair = float(self.d[focal, weighting]), (self.reference, self.focals[focal])
        return Difference(abs(d), *(pair if d > 0 else pair[::-1]))


def weightings(drawn: Sequence[Sample], rows: Ints, study: Study) -> Weightings | NotComputed:
    sample, names = drawn[0], [part.name for part in drawn[0].score.parts]
    raw = np.array([part.values for part in sample.score.parts]).T
    merit = sample.criterion.values[rows] * (1 if sample.criterion.spec.higher_is_better else -1)
    if not (np.ptp(raw[rows], axis=0).all() and np.ptp(merit)):
        return NotComputed("no_variation")
    if np.linalg.eigvalsh(np.corrcoef(raw[rows].T))[0] < 1e-10:
        return NotComputed("collinear")
    in_use = _in_use(sample, raw)
    signs = np.where(np.where(in_use, in_use, np.cov(raw[rows].T, merit)[-1, :-1]) < 0, -1, 1)
    scales = signs / raw[sample.scored].std(axis=0, ddof=1)
    parts = raw * scales
    covariance = np.cov(parts[rows].T, merit)
    named = _named(names, in_use / scales, covariance)
    # Halfway points make the search finer near the weights that the others are compared with.
    everywhere = grid(len(names))
    shares = np.vstack([[w for *_, w in named], everywhere, (everywhere + np.maximum(named[0][2], 0)) / 2])
    shares /= np.abs(shares).sum(axis=1, keepdims=True)
    validity = validities(shares, covariance)
    columns = {one.grouping.name: gaps for one in drawn if (gaps := _gaps(one, parts, shares))}
    if not columns:
        return NotComputed("one_group")

    def option(kind: Kind, about: str | None, at: int) -> Weighting:
        standard, per_point = (dict(zip(names, w.tolist(), strict=True)) for w in (shares[at], shares[at] * scales))
        found = {name: gaps.at(at) for name, gaps in columns.items()}
        return Weighting(kind, about, standard, per_point, float(validity[at]), found)

    options = [option(kind, about, at) for at, (kind, about, _) in enumerate(named)]
    level = tuple(name for name, gaps in columns.items() if gaps.largest[0] < NOTABLE_D)
    if correlation(float(validity[0]), len(rows), study.alpha).low > 0:
        enough = validity >= study.validity.retain * validity[0]
        best = {name: int(np.where(enough, gaps.largest, np.inf).argmin()) for name, gaps in columns.items()}
        options[1:1] = [option("trade_off", name, at) for name, at in best.items() if name not in level]
    frontiers = {name: _frontier(validity, gaps.largest) for name, gaps in columns.items()}
    against = tuple(name for name, sign in zip(names, signs, strict=True) if sign < 0)
    scored = int(sample.scored.sum())
    return Weightings(scored, study.validity.retain, against, level, tuple(options), _notable(options), frontiers)


def _notable(options: Sequence[Weighting]) -> Weighting | None:
    def gain(option: Weighting) -> float:
        return options[0].differences[option.about or ""].d - option.differences[option.about or ""].d

    best = max((option for option in options if option.kind == "trade_off"), key=gain, default=None)
    return best if best and options[0].kind == "in_use" and gain(best) >= NOTABLE_D else None


def _in_use(sample: Sample, raw: Floats) -> Floats:
    """The weights for a raw point, turned so that a higher sum is better. A battery's are zero."""
    spec = sample.score.spec
    if not spec.weights:
        return np.zeros(raw.shape[1])
    weights = np.array(list(spec.weights.values())) * (1 if spec.higher_is_better else -1)
    return np.asarray(weights / np.nanstd(raw, axis=0, ddof=1) if spec.standardize else weights)


def _named(names: Sequence[str], in_use: Floats, covariance: Floats) -> list[Named]:
    first: list[Named] = (
        [("in_use", None, in_use), ("most_valid", None, most_valid(covariance))]
        if in_use.any()
        else [("regression", None, np.linalg.solve(covariance[:-1, :-1], covariance[:-1, -1]))]
    )
    alone: list[Named] = [("alone", name, row) for name, row in zip(names, np.eye(len(names)), strict=True)]
    named: list[Named] = [*first, ("equal", None, np.ones(len(names))), *alone]
    return [(kind, about, weights / np.abs(weights).sum()) for kind, about, weights in named if weights.any()]


def _gaps(sample: Sample, parts: Floats, shares: Floats) -> Gaps | None:
    """Over everyone with a score, since selection hides group differences among those with a criterion."""
    rows = {label: np.flatnonzero(sample.scored & sample.members(label)) for label in sample.grouping.labels}
    reference = rows.pop(sample.grouping.reference)
    least = STEADY_GROUP if any(len(own) >= STEADY_GROUP for own in rows.values()) else SMALLEST_GROUP
    focals = [label for label, own in rows.items() if len(own) >= least]
    if not focals or len(reference) < SMALLEST_GROUP:
        return None
    d = np.array([differences(shares, parts[reference], parts[rows[label]]) for label in focals])
    return Gaps(sample.grouping.reference, focals, d)


def _frontier(validity: Floats, difference: Floats) -> tuple[tuple[float, float], ...]:
    return tuple((float(difference[at]), float(validity[at])) for at in frontier(validity, difference))
