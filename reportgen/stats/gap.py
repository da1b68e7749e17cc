"""The gap between two groups' predictions across scores, and its regions of significance."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit, fdtri, stdtrit

from reportgen.records import Estimate, Floats, Interval
from reportgen.stats.moderated import Moderated
from reportgen.stats.step_down import Model

GRID = 401


def pointwise(alpha: float, df: float) -> float:
    """The two-sided critical value at one score."""
    return float(stdtrit(df, 1 - alpha / 2))


def simultaneous(alpha: float, df: float) -> float:
    """The critical value that holds at all scores together (Potthoff, 1964)."""
    return float(np.sqrt(2 * fdtri(2, df, 1 - alpha)))


@dataclass(frozen=True, slots=True)
class GapCurve:
    """Focal minus reference, in criterion units; for a pass/fail criterion, in probability at average covariates.

    With u the standardized score, the reference's prediction is a quadratic in u and the focal group's adds a line.
    `coefficients` are those three and these two.
    """

    centre: float
    spread: float
    coefficients: Floats
    covariance: Floats
    overlap: Interval  # the scores that both groups reach; its ends are reversed if there are none
    logistic: bool
    shift: float = 0.0

    @classmethod
    def of(cls, pair: Moderated, model: Model, covariance: Floats) -> GapCurve:
        base, score, dummy, product, square = pair.terms.values()
        picks = np.zeros((5, len(covariance)))
        picks[0, base] = pair.means[base]
        picks[1, score] = picks[2, square] = picks[3, dummy] = picks[4, product] = 1
        picks[3, product] = -pair.means[score]
        coefficients = picks @ pair.finite_fit(model).coefficients
        coefficients[0] += pair.criterion_centre
        lows, highs = zip(*(group.span for group in pair.groups), strict=True)
        scale = float(pair.centre[0]), float(pair.spread[0])
        return cls(*scale, coefficients, picks @ covariance @ picks.T, (max(lows), min(highs)), pair.binary)

    def shifted(self, by: float) -> GapCurve:
        return replace(self, shift=self.shift + by)

    def _rows(self, scores: ArrayLike) -> tuple[Floats, Floats]:
        """The reference's design, and what the focal group's adds to it."""
        u = (np.asarray(scores, dtype=float) - self.centre) / self.spread
        reference, added = np.zeros((2, len(u), 5))
        reference[:, 0] = added[:, 3] = 1
        reference[:, 1] = added[:, 4] = u
        reference[:, 2] = u * u
        return reference, added

    def predictions(self, scores: ArrayLike) -> tuple[Floats, Floats]:
        """The reference's and the focal group's predicted criterion."""
        reference, added = self._rows(scores)
        lines = reference @ self.coefficients, (reference + added) @ self.coefficients
        return (expit(lines[0]), expit(lines[1])) if self.logistic else lines

    def gradient(self, scores: ArrayLike) -> tuple[Floats, Floats]:
        """The gap at each score, and its derivatives by the coefficients."""
        reference, added = self._rows(scores)
        if not self.logistic:
            return added @ self.coefficients + self.shift, added
        p, q = self.predictions(scores)
        return q - p + self.shift, (reference + added) * (q * (1 - q))[:, None] - reference * (p * (1 - p))[:, None]

    def at(self, scores: ArrayLike) -> tuple[Floats, Floats]:
        """The gap at each score, and its standard error."""
        estimates, gradient = self.gradient(scores)
        return estimates, np.sqrt(np.maximum(((gradient @ self.covariance) * gradient).sum(axis=1), 0))

    def average(self, scores: ArrayLike) -> tuple[float, float]:
        """The mean gap over the scores, and its standard error."""
        estimates, gradient = self.gradient(scores if self.logistic else [np.mean(np.asarray(scores))])
        mean = gradient.mean(axis=0)
        return float(estimates.mean()), float(np.sqrt(max(mean @ self.covariance @ mean, 0)))

    def in_score_points(self, score: float, critical: float) -> Estimate | None:
        """The gap over the reference's slope, with Fieller's interval; None unless that slope is clearly not zero."""
        (gap,), (gradient,) = self.gradient([score])
        picks = np.array([gradient, np.eye(5)[1] / self.spread])
        both = np.array([gap, picks[1] @ self.coefficients])
        (c, b), (_, a) = np.outer(both, both) - critical**2 * picks @ self.covariance @ picks.T
        if self.logistic or a <= 0:
            return None
        half = np.sqrt(max(b * b - a * c, 0))
        return Estimate(float(gap / both[1]), float((b - half) / a), float((b + half) / a))

    def checkpoints(self, span: Interval) -> Floats:
        """Where a rule must be checked to hold over all of `span`: a line's limits peak at its ends."""
        return np.linspace(*span, GRID) if self.logistic else np.array(span)

    @property
    def crossing(self) -> float | None:
        """The score at which the two groups' predictions are equal."""
        level, slope = self.coefficients[3:]
        return float(self.centre - self.spread * level / slope) if slope else None

    def regions(self, critical: float, span: Interval) -> list[Interval]:
        """The parts of `span` where the gap lies more than `critical` standard errors from zero."""
        if span[0] >= span[1]:
            return []
        edges = self._grid_edges(critical, span) if self.logistic else self._exact_edges(critical)
        pieces = list(pairwise([span[0], *sorted(edge for edge in edges if span[0] < edge < span[1]), span[1]]))
        estimates, errors = self.at([(low + high) / 2 for low, high in pieces])
        return [piece for piece, clear in zip(pieces, np.abs(estimates) > critical * errors, strict=True) if clear]

    def _exact_edges(self, critical: float) -> list[float]:
        line = self.coefficients[3:] + (self.shift, 0)
        (c, b), (_, a) = (np.outer(line, line) - critical**2 * self.covariance[3:, 3:]).tolist()
        if (discriminant := b * b - a * c) <= 0:
            return []
        # This form of the roots loses no digits when the leading coefficient is nearly zero.
        q = -(b + np.copysign(discriminant**0.5, b))
        return [float(self.centre + self.spread * root) for root in (c / q, *([q / a] if a else []))]

    def _grid_edges(self, critical: float, span: Interval) -> list[float]:
        def margin(scores: Floats) -> Floats:
            estimates, errors = self.at(scores)
            return np.abs(estimates) - critical * errors

        grid = self.checkpoints(span)
        # However narrow the band, it holds zero where the curves cross.
        if self.crossing is not None and span[0] < self.crossing < span[1]:
            grid = np.sort(np.append(grid, self.crossing))
        edges = []
        for at in np.flatnonzero(np.diff(margin(grid) > 0)):
            fine = np.linspace(grid[at], grid[at + 1], GRID)
            edges.append(float(fine[np.argmax(np.diff(margin(fine) > 0)) :][:2].mean()))
        return edges
