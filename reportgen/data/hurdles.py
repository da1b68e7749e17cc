"""What became of each person at each hurdle, and the counts of it."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from reportgen.data.dataset import UNKNOWN, Categories, Dataset, Measure
from reportgen.errors import InputError, suggestion
from reportgen.records import Floats, Ints, Mask
from reportgen.study.columns import Score

# OVERRULED people failed an earlier hurdle, as STOPPED ones did, yet this decision marks them as selected.
OUTCOMES = SELECTED, REJECTED, NO_VALUE, STOPPED, OVERRULED = range(5)
MOST_STRATA = 50_000

type HurdleKind = Literal["cut", "decision", "bottom_line"]


@dataclass(frozen=True, slots=True)
class Hurdle:
    """`after` names the hurdles that come before it, or for the bottom line all that it spans."""

    name: str
    kind: HurdleKind
    outcomes: Ints
    score: Measure[Score] | None = None
    strata: tuple[Categories, ...] = ()
    after: tuple[str, ...] = ()


def named[T](name: str, choices: Mapping[str, T], key: str, what: str) -> T:
    """The thing that a key of `[impact]` names."""
    if name not in choices:
        raise InputError(f'`impact.{key}` names "{name}", which is not {what}. {suggestion(name, choices)}'.strip())
    return choices[name]


def merit(score: Measure[Score], values: Floats) -> Floats:
    """Scores turned, if need be, so that higher is better. Turning twice gives them back."""
    return values if score.spec.higher_is_better else -values


def outcomes_of(selected: Mask, values: Floats) -> Ints:
    return np.where(np.isnan(values), np.int8(NO_VALUE), np.where(selected, np.int8(SELECTED), np.int8(REJECTED)))


def hurdles(dataset: Dataset) -> list[Hurdle]:
    """Those in the study's order, each on the people who reached it; their bottom line; and then the others."""
    found = [_cut(score, score.spec.cut) for score in dataset.scores if score.spec.cut is not None]
    for decision in dataset.decisions:
        outcomes = outcomes_of(decision.selected == 1, decision.selected)
        found.append(Hurdle(decision.spec.column, "decision", outcomes, strata=decision.strata))
    by_name = {hurdle.name: hurdle for hurdle in found}
    if twice := [hurdle.name for hurdle in found if by_name[hurdle.name] is not hurdle]:
        raise InputError(f'Two hurdles are called "{twice[0]}". Remove one, or give a score another `label`.')
    order = dataset.study.impact.hurdles
    ordered = [named(name, by_name, "hurdles", "a decision or a score with a cut") for name in order]
    return [*_in_order(ordered, dataset.people), *(hurdle for hurdle in found if hurdle.name not in order)]


def _cut(score: Measure[Score], cut: float) -> Hurdle:
    passed = merit(score, score.values - cut) >= 0
    return Hurdle(score.name, "cut", outcomes_of(passed, score.values), score)


def _in_order(ordered: list[Hurdle], people: int) -> list[Hurdle]:
    """Only failing stops a person: one with no value at a hurdle still counts at a later one where they have one."""
    steps: list[Hurdle] = []
    failed = np.zeros(people, dtype=bool)
    for hurdle in ordered:
        overruled = (hurdle.outcomes == SELECTED) & (hurdle.kind == "decision")
        outcomes = np.where(failed, np.where(overruled, np.int8(OVERRULED), np.int8(STOPPED)), hurdle.outcomes)
        steps.append(replace(hurdle, outcomes=outcomes, after=tuple(step.name for step in steps)))
        failed |= outcomes == REJECTED
    if len(steps) < 2:
        return steps
    names = tuple(step.name for step in steps)
    outcomes = np.where(failed, np.int8(REJECTED), steps[-1].outcomes)
    strata = distinct(column for step in steps for column in step.strata)
    return [*steps, Hurdle(" + ".join(names), "bottom_line", outcomes, strata=strata, after=names)]


def distinct(columns: Iterable[Categories | None]) -> tuple[Categories, ...]:
    return tuple({column.name: column for column in columns if column}.values())


def crossed(columns: Sequence[Categories]) -> Categories:
    """The combinations of labels that occur. A person who lacks any of the labels is UNKNOWN."""
    first, *others = columns
    for other in others:
        known = (first.codes != UNKNOWN) & (other.codes != UNKNOWN)
        width = len(other.labels)
        pairs = first.codes[known].astype(np.int64) * width + other.codes[known]
        found = np.unique(pairs)
        codes = np.full(len(known), UNKNOWN, dtype=np.int32)
        codes[known] = np.searchsorted(found, pairs)
        labels = tuple(f"{first.labels[pair // width]}, {other.labels[pair % width]}" for pair in found.tolist())
        first = Categories(f"{first.name} × {other.name}", labels, codes)
    if len(first.labels) > MOST_STRATA:
        raise InputError(f'"{first.name}" makes {len(first.labels):,} strata; the limit is {MOST_STRATA:,}.')
    return first


def subset_rows(dataset: Dataset) -> list[tuple[str | None, Ints | slice]]:
    return [(label, slice(None) if label is None else np.flatnonzero(rows)) for label, rows in dataset.subsets()]


def tally(columns: Sequence[Categories], outcomes: Ints, rows: Ints | slice) -> Ints:
    """Counts with an axis for each column and a last one for OUTCOMES. Index 0 of a column holds its unknowns."""
    shape = (*(len(column.labels) + 1 for column in columns), len(OUTCOMES))
    cells = np.zeros(len(outcomes[rows]), dtype=np.intp)
    for column, size in zip(columns, shape[1:], strict=True):
        cells += column.codes[rows]
        cells -= UNKNOWN
        cells *= size
    return np.bincount(cells + outcomes[rows], minlength=math.prod(shape)).reshape(shape)
