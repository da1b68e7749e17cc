"""Corrections for unreliability and range restriction."""

from math import sqrt


def unreliability_shift(slope: float, score_difference: float, reliability: float) -> float:
    """What to add to a gap to undo the score's unreliability (Linn & Werts, 1971)."""
    return -slope * (1 / reliability - 1) * score_difference


def break_even(gap: float, slope: float, score_difference: float) -> float | None:
    """The reliability at which unreliability explains all of the gap, if there is one."""
    explained = slope * score_difference
    return explained / (explained + gap) if explained * gap > 0 else None


def thorndike_case_two(r: float, sd_ratio: float) -> float:
    """The correlation among all applicants, from that among the selected. `sd_ratio` is selected over all."""
    return r / sqrt(sd_ratio**2 + r * r * (1 - sd_ratio**2))
