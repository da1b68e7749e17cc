"""Where a condition starts to hold. scipy.optimize would do, but takes longer to import than all its uses here run."""

from bisect import bisect_left
from collections.abc import Callable

STEPS = 2**52


def boundary(holds: Callable[[float], bool], low: float, high: float) -> float:
    """The point of [low, high] below which `holds` is false and above which it is true."""
    step = (high - low) / STEPS
    return low + step * bisect_left(range(STEPS), True, key=lambda at: holds(low + step * at))
