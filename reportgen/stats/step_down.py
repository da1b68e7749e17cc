"""The step-down flowchart of Lautenschlager and Mendoza (1986), for any test of two nested models."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from reportgen.records import Test

type Outcome = Literal["none", "intercept", "slope", "slope_and_intercept", "unknown_form"]


@dataclass(frozen=True, slots=True)
class Model:
    """The terms beside the constant and the covariates. Lines that share an intercept meet at the `pivot`."""

    score: bool = True
    intercepts: bool = False
    slopes: bool = False
    square: bool = False
    pivot: Literal["mean", "zero"] = "mean"


M0 = Model(score=False)
M1 = Model()
M2 = Model(intercepts=True)
M3 = Model(slopes=True, pivot="zero")
M3_AT_MEAN = Model(slopes=True)
M4 = Model(intercepts=True, slopes=True)
M4_CURVED = Model(intercepts=True, slopes=True, square=True)
GROUPS_ALONE = Model(score=False, intercepts=True)

TESTS = {
    "omnibus": (M1, M4),
    "slope": (M2, M4),
    "intercept": (M1, M2),
    "intercept_given_slope": (M3, M4),
    "intercept_at_mean": (M3_AT_MEAN, M4),
}


@dataclass(frozen=True, slots=True)
class Change(Test):
    """A test of added terms. Only the classical F test has the effect sizes."""

    delta_r2: float | None = None
    f2: float | None = None


@dataclass(frozen=True, slots=True)
class StepDown:
    outcome: Outcome
    path: tuple[str, ...]
    step_up_outcome: Outcome
    omnibus: Change
    slope: Change
    intercept: Change
    intercept_given_slope: Change
    intercept_at_mean: Change


def step_down(compare: Callable[[Model, Model], Change], alpha: float) -> StepDown:
    tests = {name: compare(*models) for name, models in TESTS.items()}
    differs = {name: test.p < alpha for name, test in tests.items()}
    outcome: Outcome
    if not differs["omnibus"]:
        outcome, path = "none", ["omnibus"]
    elif differs["slope"]:
        outcome = "slope_and_intercept" if differs["intercept_given_slope"] else "slope"
        path = ["omnibus", "slope", "intercept_given_slope"]
    else:
        outcome, path = "intercept" if differs["intercept"] else "unknown_form", ["omnibus", "slope", "intercept"]
    # Older reports add the group and then the product, and read each test on its own.
    step_up: tuple[Outcome, ...] = ("none", "intercept", "slope", "slope_and_intercept")
    return StepDown(outcome, tuple(path), step_up[differs["intercept"] + 2 * differs["slope"]], **tests)


def holm(p_values: Sequence[float]) -> list[float]:
    order = np.argsort(p_values)
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(np.take(p_values, order) * np.arange(len(order), 0, -1))
    return [min(float(p), 1.0) for p in adjusted]
