"""A study's columns, read and checked. Every array has one entry a person, in the same order."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

import numpy as np

from reportgen.data.account import Account
from reportgen.records import Floats, Ints, Mask
from reportgen.study.columns import Criterion, Decision, Score
from reportgen.study.model import Study

UNKNOWN = -1


@dataclass(frozen=True, slots=True)
class Categories:
    """A column of labels. `codes` index `labels`, which all occur, in print order; UNKNOWN marks a missing one."""

    name: str
    labels: tuple[str, ...]
    codes: Ints


@dataclass(frozen=True, slots=True)
class Grouping(Categories):
    reference: str
    reference_by_size: bool


@dataclass(frozen=True, slots=True)
class Numbers:
    """A column of numbers, NaN where missing."""

    name: str
    values: Floats


@dataclass(frozen=True, slots=True)
class Measure[Spec: (Score, Criterion)](Numbers):
    """A score or criterion as it is used; a pass/fail criterion is 1 or 0.

    `parts` are the columns of a composite or battery, as they were before weighting. A battery has no scale of its
    own: its `values` only tell, by NaN, who lacks a part.
    """

    spec: Spec
    parts: tuple[Numbers, ...] = ()


@dataclass(frozen=True, slots=True)
class Decided:
    """A `[[decision]]` column: 1 for selected, 0 for not, NaN where missing."""

    spec: Decision
    selected: Floats
    strata: tuple[Categories, ...]


@dataclass(frozen=True, slots=True)
class Dataset:
    """The people left after joins, filters and averaged repeats. A row with a `count` is that many people."""

    study: Study
    people: int
    applicants: bool = False
    scores: tuple[Measure[Score], ...] = ()
    criteria: tuple[Measure[Criterion], ...] = ()
    groupings: tuple[Grouping, ...] = ()
    decisions: tuple[Decided, ...] = ()
    covariates: tuple[Numbers | Categories, ...] = ()
    by: Categories | None = None
    cluster: Categories | None = None
    items: Mapping[str, Numbers] = field(default_factory=dict)
    # The same files read under each `[[alternative]]`, by its name.
    alternatives: Mapping[str, Dataset] = field(default_factory=dict)
    account: Account | None = None

    def subsets(self) -> Iterator[tuple[str | None, Mask]]:
        """The pooled rows, under None, and then those of each value of `by`."""
        yield None, np.ones(self.people, dtype=bool)
        if self.by:
            for code, label in enumerate(self.by.labels):
                yield label, self.by.codes == code
