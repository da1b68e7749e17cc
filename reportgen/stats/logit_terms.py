"""Logit analysis: a yes-or-no outcome modelled on categorical factors and all their interactions."""

import warnings
from functools import cache
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from reportgen.records import Floats, Ints, NotComputed, Test
from reportgen.stats.stratified import chi_square

type Term = tuple[int, ...]


def term_tests(counts: Ints) -> dict[Term, Test | NotComputed]:
    """Each term's likelihood-ratio test, given every term that does not contain it (type II).

    `counts` has an axis for each factor, and a last one for selected and rejected. A term is its factors' axes.
    """
    levels = counts.shape[:-1]
    cells = counts.reshape(-1, 2)
    filled = cells.any(axis=1)
    terms = [term for size in range(len(levels) + 1) for term in combinations(range(len(levels)), size)]
    columns = {term: _columns(term, levels)[filled] for term in terms}

    @cache
    def fit(model: frozenset[Term]) -> tuple[float, int]:
        return _fit(np.hstack([columns[term] for term in sorted(model)]), cells[filled])

    tests: dict[Term, Test | NotComputed] = {}
    for term in terms[1:]:
        others = frozenset(other for other in terms if not set(term) <= set(other))
        (before, fewer), (after, more) = fit(others), fit(others | {term})
        confounded = NotComputed("the other terms leave it nothing to explain")
        tests[term] = chi_square(before - after, more - fewer) if more > fewer else confounded
    return tests


def _columns(term: Term, levels: tuple[int, ...]) -> Floats:
    columns: NDArray[np.floating] = np.ones((1, 1))
    for axis, size in enumerate(levels):
        columns = np.kron(columns, np.eye(size)[:, 1:] if axis in term else np.ones((size, 1)))
    return columns.astype(float)


def _fit(design: Floats, cells: Ints) -> tuple[float, int]:
    """A model's deviance and number of parameters."""
    from scipy.linalg import orth
    from statsmodels.genmod.families import Binomial
    from statsmodels.genmod.generalized_linear_model import GLM
    from statsmodels.tools.sm_exceptions import PerfectSeparationWarning

    # Empty cells make columns redundant.
    basis = orth(design)
    if basis.shape[1] == len(cells):
        return 0.0, len(cells)
    with warnings.catch_warnings(), np.errstate(over="ignore"):
        # Under separation the coefficients diverge, but the deviance still reaches its limit.
        warnings.simplefilter("ignore", PerfectSeparationWarning)
        return float(GLM(cells, basis, family=Binomial()).fit(tol=1e-9).deviance), basis.shape[1]
