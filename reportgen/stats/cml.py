"""Conditional maximum likelihood for the partial credit model and for Haberman's interaction model.

Given the total s, score k on item i has weight b(i,k) · c(i)^(k·s). The partial credit model has c = 1.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from reportgen.records import Floats, Ints, NotComputed
from reportgen.stats.symmetric import Moments, moments

TOLERANCE = 1e-8
MOST_STEPS = 200
# Less information than this is none: what is left at convergence along a direction in which the estimate runs off.
NO_INFORMATION = 1e-5


@dataclass(frozen=True, slots=True)
class Fit:
    """The parameters are log b of each (`items`, `scores`), against that item's `base` score, then each log c, if any.

    A score that nobody gave has no parameter and weight zero. The lowest and highest possible totals say nothing about
    the items, so `totals` holds the others that somebody reached.
    """

    shape: tuple[int, int]  # items, and scores from 0
    base: Ints
    items: Ints
    scores: Ints
    totals: Ints
    people: Ints
    parameters: Floats
    information: Floats

    @property
    def interacts(self) -> bool:
        return len(self.parameters) > len(self.items)

    @property
    def points(self) -> Floats:
        """Items by indicators: what each indicator adds to its item's base score."""
        return np.where(np.arange(self.shape[0])[:, None] == self.items, self.scores - self.base[self.items], 0.0)

    def standardized(self, totals: Ints) -> Floats:
        """Totals on the scale on which c is estimated, which keeps it apart from b."""
        return np.asarray((totals - np.average(self.totals, weights=self.people)) / max(np.ptp(self.totals) / 4, 1))

    def log_weights(self, totals: Ints, unused: float = -np.inf) -> Floats:
        """Totals by items by scores."""
        logs = np.full(self.shape, unused)
        logs[np.arange(self.shape[0]), self.base] = 0
        logs[self.items, self.scores] = self.parameters[: len(self.items)]
        log_c = self.parameters[len(self.items) :] if self.interacts else np.zeros(self.shape[0])
        slopes = log_c[:, None] * (np.arange(self.shape[1]) - self.base[:, None])
        return np.asarray(logs + self.standardized(totals)[:, None, None] * slopes)

    def moments(self) -> Iterator[Moments]:
        return moments(self.log_weights(self.totals), self.totals, self.items, self.scores)

    def solve(self, right: Floats) -> Floats:
        """The inverse information times `right`. The slight ridge stands in for fixing the scale's origin."""
        ridge = 1e-10 * np.abs(self.information.diagonal()) + 1e-13
        return np.asarray(np.linalg.solve(self.information + np.diag(ridge), right), dtype=np.float64)


def tally(responses: Ints, highest: Ints) -> Ints:
    """People by total, item and score: all that a fit needs. `highest` is each item's top score."""
    size = int(highest.sum()) + 1, int(highest.max()) + 1
    offsets = responses.sum(axis=1, dtype=np.intp) * size[1]
    counts = [np.bincount(offsets + item, minlength=size[0] * size[1]).reshape(size) for item in responses.T]
    return np.stack(counts, axis=1)


def fit(counts: Ints, *, interaction: bool = False) -> Fit | NotComputed:
    """Newton's method on a tally, until no entry of the gradient reaches TOLERANCE."""
    people = counts[:, 0].sum(axis=1)
    totals = np.flatnonzero(people[1:-1]) + 1
    used = counts[totals].sum(axis=0)
    base = used.argmax(axis=1)
    items, scores = np.nonzero((used > 0) & (np.arange(used.shape[1]) != base[:, None]))
    if not len(items):
        return NotComputed("no_information")
    start = np.r_[np.log(used[items, scores] / used.max(axis=1)[items]), np.zeros(len(base) * interaction)]
    model = Fit(used.shape, base, items, scores, totals, people[totals], start, np.empty(0))
    observed = counts[totals][:, items, scores]
    best, step, accepted = -np.inf, np.zeros_like(start), start
    for _ in range(MOST_STEPS):
        likelihood, gradient, model = _evaluate(replace(model, parameters=accepted + step), observed)
        # The allowance is for rounding, which near the maximum is larger than any gain.
        if not likelihood >= best - 1e-11 * (people.sum() + abs(best)):
            step /= 2
        elif np.abs(gradient).max() < TOLERANCE:
            return model
        else:
            best, accepted, step = likelihood, model.parameters, model.solve(gradient)
            step /= max(np.abs(step).max() / (3 + np.abs(accepted).max()), 1)
    return NotComputed("not_converged")


@np.errstate(invalid="ignore", divide="ignore", over="ignore")
def _evaluate(model: Fit, observed: Ints) -> tuple[float, Floats, Fit]:
    """The log likelihood (NaN after too wild a step), its gradient, and the model with its information."""
    powers = model.standardized(model.totals) ** np.arange(3 if model.interacts else 1)[:, None]
    likelihood = float((observed * model.log_weights(model.totals)[:, model.items, model.scores]).sum())
    residuals = observed.astype(float)
    blocks = np.zeros((len(powers), len(model.items), len(model.items)))
    for part in model.moments():
        people = model.people[part.rows]
        likelihood -= float(people @ part.log_gamma)
        residuals[part.rows] -= people[:, None] * part.mean
        blocks += np.tensordot(powers[:, part.rows] * people, part.covariance, 1)
    gradient, information = residuals.sum(axis=0), blocks[0]
    if model.interacts:
        points = model.points
        cross = points @ blocks[1]
        gradient = np.r_[gradient, points @ (powers[1] @ residuals)]
        information = np.block([[information, cross.T], [cross, points @ blocks[2] @ points.T]])
    return likelihood if np.isfinite(likelihood) else np.nan, gradient, replace(model, information=information)
