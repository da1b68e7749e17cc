"""Ordinary least squares, fitted by statsmodels to rows that QR has condensed."""

from dataclasses import dataclass

import numpy as np
from statsmodels.regression.linear_model import OLS

from reportgen.records import Floats, Ints

# R's lm() calls a column redundant at the same tolerance.
REDUNDANT = 1e-7


@dataclass(frozen=True, slots=True)
class Fit:
    """`coefficients` and `bread`, the inverse of X′X, span all of the design; columns not `kept` are zero there."""

    kept: Ints
    coefficients: Floats
    bread: Floats
    loss: float  # the residual sum of squares, or a logistic model's deviance
    separated: bool = False

    @classmethod
    def padded(cls, width: int, kept: Ints, coefficients: Floats, bread: Floats, loss: float, separated: bool) -> Fit:
        all_coefficients, all_bread = np.zeros(width), np.zeros((width, width))
        all_coefficients[kept], all_bread[kept[:, None], kept] = coefficients, bread
        return cls(kept, all_coefficients, all_bread, float(loss), separated)


def condensed(rows: Floats) -> Floats:
    """A few rows with the cross-products of all `rows`. Any model among the columns fits both alike."""
    return np.linalg.qr(rows, mode="r")


def independent(design: Floats, columns: Ints) -> Ints:
    """`columns`, without each one that those before it already determine."""
    while True:
        chosen = design[:, columns]
        new = np.zeros(len(columns))
        new[: len(design)] = np.abs(condensed(chosen).diagonal())
        redundant = np.flatnonzero(new <= REDUNDANT * np.linalg.norm(chosen, axis=0))
        if not redundant.size:
            return columns
        columns = np.delete(columns, redundant[0])


def least_squares(design: Floats, outcome: Floats, columns: Ints) -> Fit:
    kept = independent(design, columns)
    fitted = OLS(outcome, design[:, kept], hasconst=False).fit()
    return Fit.padded(design.shape[1], kept, fitted.params, fitted.normalized_cov_params, fitted.ssr, separated=False)
