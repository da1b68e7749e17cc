"""What every result record is made of."""

from dataclasses import dataclass
from types import MappingProxyType

import numpy as np
from numpy.typing import NDArray

type Floats = NDArray[np.float64]
type Ints = NDArray[np.integer]
type Mask = NDArray[np.bool_]
type Interval = tuple[float, float]

# `field(metadata=UNPUBLISHED)` keeps a field out of results.json: people's rows, and what only a figure needs.
UNPUBLISHED = MappingProxyType({"published": False})


@dataclass(frozen=True, slots=True)
class NotComputed:
    """Stands in for a value. In results.json the field is null, and `<field>_reason` holds the reason."""

    reason: str


@dataclass(frozen=True, slots=True)
class Test:
    """An F test, or a χ² test if `df2` is None."""

    statistic: float
    df1: int
    df2: int | None
    p: float


@dataclass(frozen=True, slots=True)
class Estimate:
    """A value with its confidence interval."""

    estimate: float
    low: float
    high: float
