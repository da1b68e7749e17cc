"""What the prediction analysis's models expect at each cut score."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
from scipy.special import expit

from reportgen.analyses.impact.records import Forecast, Projected
from reportgen.analyses.prediction.basis import Basis, basis_of
from reportgen.analyses.prediction.pair import Pair
from reportgen.data.dataset import Dataset, Grouping
from reportgen.data.hurdles import merit
from reportgen.data.sample import samples
from reportgen.records import Floats
from reportgen.stats.gap import GapCurve
from reportgen.stats.step_down import M1

if TYPE_CHECKING:
    from reportgen.analyses.impact.cuts import Ranking


def predictors(
    dataset: Dataset, grouping: Grouping, subset: str | None, everybody: Ranking
) -> Iterator[Callable[[Floats], Forecast]]:
    """For each criterion that can be modelled, the function from cuts to its forecast."""
    for criterion in dataset.criteria:
        narrowed = replace(dataset, scores=(everybody.score,), criteria=(criterion,), groupings=(grouping,))
        sample = next(sample for sample in samples(narrowed) if sample.subset == subset)
        if isinstance(basis := basis_of(sample, dataset.study.alpha), Basis):
            yield _predictor(basis, everybody)


def _predictor(basis: Basis, everybody: Ranking) -> Callable[[Floats], Forecast]:
    pairs = (Pair.of(basis, focal) for focal in basis.labels[1:])
    curves = {pair.focal: pair.curve() for pair in pairs if isinstance(pair, Pair)}
    best_first = everybody.merits[::-1]
    totals = np.cumsum(_common_line(basis, merit(everybody.score, best_first)))
    worst_known = merit(everybody.score, np.array([group.span for group in basis.lines.groups])).min()

    def forecast(cuts: Floats) -> Forecast:
        expected = tuple(
            Projected(float(totals[n - 1] / n), bool(best_first[n - 1] < worst_known)) if n else None
            for n in everybody.passing(cuts).tolist()
        )
        gaps = {focal: _gaps(curve, cuts) for focal, curve in curves.items() if curve.overlap[0] < curve.overlap[1]}
        return Forecast(basis.sample.criterion.name, basis.lines.binary, basis.criterion_sd[0], expected, gaps)

    return forecast


def _common_line(basis: Basis, scores: Floats) -> Floats:
    """At average covariates, which the models hold as zeros."""
    models = basis.lines
    coefficients = models.finite_fit(M1).coefficients
    slope = coefficients[models.terms["score"][0]] / models.spread[0]
    line = models.criterion_centre + coefficients[0] + slope * (scores - models.centre[0])
    return np.asarray(expit(line) if models.binary else line)


def _gaps(curve: GapCurve, cuts: Floats) -> tuple[Projected, ...]:
    outside = (cuts < curve.overlap[0]) | (cuts > curve.overlap[1])
    estimates, errors = curve.at(cuts)
    return tuple(map(Projected, estimates.tolist(), outside.tolist(), errors.tolist(), strict=True))
