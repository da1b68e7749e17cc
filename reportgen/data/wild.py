"""Values so far from the rest that they are probably codes, such as 999 among 5-point ratings."""

from collections.abc import Collection

import numpy as np

from reportgen.data.table import Column
from reportgen.records import Floats
from reportgen.study.base import as_label

FEWEST_IN_REST = 3


def ordinary_span(values: Floats) -> tuple[float, float]:
    """The ends of the rest: the tightest run of at least half the distinct values, and at least three, from which
    all others lie more than twice its span away. There must be a value."""
    distinct = np.unique(values[~np.isnan(values)])
    count, least = len(distinct), max(FEWEST_IN_REST, (len(distinct) + 1) // 2)
    if count <= least:
        return float(distinct[0]), float(distinct[-1])
    gaps = np.diff(distinct, prepend=-np.inf, append=np.inf)
    # No run is narrower than its first or last `least` values, which leaves few places where one can start or end.
    narrowest = 2 * (distinct[least - 1 :] - distinct[: count - least + 1])
    starts = np.flatnonzero(gaps[: count - least + 1] > narrowest)
    ends = np.flatnonzero(gaps[least:] > narrowest) + least - 1
    runs = [
        (end - start, float(distinct[start]), float(distinct[end]))
        for start in starts
        for end in ends
        if end - start + 1 >= least and min(gaps[start], gaps[end + 1]) > 2 * (distinct[end] - distinct[start])
    ]
    return min(runs)[1:]


def wild_values(values: Floats, keep: Collection[float] = ()) -> Floats:
    judged = values[~np.isin(values, list(keep)) & ~np.isnan(values)]
    if not len(judged):
        return judged
    low, high = ordinary_span(judged)
    return np.unique(judged[(judged < low) | (judged > high)])


def refuse_wild(column: Column, values: Floats, keep: Collection[float], table: str) -> None:
    if len(wild := wild_values(values, keep)):
        rest = values[~np.isin(values, [*wild, *keep])]
        listed = ", ".join(f"{as_label(value)}" for value in wild[:12].tolist())
        column.refuse(
            np.isin(values, wild),
            f"lies far from the other values, which run from {np.nanmin(rest):g} to {np.nanmax(rest):g}",
            f"If it means no value, add missing = [{listed}] to its {table}. If it is real, add keep = [{listed}].",
        )
