"""Logistic regression that survives separation, with Firth's (1993) penalty on request.

statsmodels has neither Firth's fit nor a deviance that still converges when a whole group passes.
"""

import numpy as np
from scipy.special import expit

from reportgen.records import Floats, Ints
from reportgen.stats.least_squares import Fit

MOST_STEPS = 200


def logistic(design: Floats, outcome: Floats, kept: Ints, *, firth: bool = False) -> Fit:
    """Newton's method with step halving, on the independent columns `kept`."""
    x = design[:, kept]
    signs = 1 - 2 * outcome

    def state(coefficients: Floats) -> tuple[float, Floats, Floats]:
        logits = x @ coefficients
        chance = expit(logits)
        information = (x.T * (chance * (1 - chance))) @ x
        deviance = 2 * np.logaddexp(0, signs * logits).sum()
        return deviance - (np.linalg.slogdet(information)[1] if firth else 0), chance, information

    coefficients = np.zeros(len(kept))
    loss, chance, information = state(coefficients)
    for _ in range(MOST_STEPS):
        # Under separation the information dies away in one direction; the ridge keeps it invertible.
        bread = np.linalg.inv(information + 1e-13 * np.eye(len(kept)))
        residuals = outcome - chance
        if firth:
            residuals += np.einsum("ij,ij->i", x @ bread, x) * chance * (1 - chance) * (0.5 - chance)
        gradient = residuals @ x
        step = bread @ gradient
        if gradient @ step < 1e-11:
            break
        while (tried := state(coefficients + step))[0] > loss * (1 + np.sign(loss) * 1e-12):
            step /= 2
        coefficients = coefficients + step
        loss, chance, information = tried
    # The likelihood has stopped rising, yet the next step would still move some logits: they run to infinity.
    separated = firth or bool(np.abs(x @ step).max() > 0.05)
    return Fit.padded(design.shape[1], kept, coefficients + step, bread, loss, separated)
