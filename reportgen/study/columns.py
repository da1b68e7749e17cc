"""The tables of a study file that say which columns hold what, and which rows count."""

import datetime
from collections import Counter
from collections.abc import Iterable
from typing import Annotated, Literal, Self
from unicodedata import normalize

from pydantic import BeforeValidator, Field, model_validator

from reportgen.study.base import Label, Labels, Model, Positive, Range, Reliability, StudyPath


def name_key(name: str) -> str:
    """Column names match whatever their case and spacing."""
    return " ".join(normalize("NFKC", name).casefold().split())


def repeated(names: Iterable[str]) -> str | None:
    """The first of the names that occurs again."""
    listed = list(names)
    counts = Counter(map(name_key, listed))
    return next((name for name in listed if counts[name_key(name)] > 1), None)


class Measure(Model):
    """What a score and a criterion have in common."""

    column: Label | None = None
    weights: dict[str, float] | None = None
    standardize: bool = False
    label: Label | None = None
    higher_is_better: bool = True
    reliability: Reliability | None = None
    missing: Labels = ()
    keep: tuple[float, ...] = ()

    @property
    def sources(self) -> tuple[str, ...]:
        """The data columns that it is made from."""
        return (self.column,) if self.column else tuple(self.weights or ())

    @property
    def name(self) -> str:
        """What the report and the results call it."""
        return self.label or " + ".join(self.sources) or "Total score"

    @model_validator(mode="after")
    def _parts_make_sense(self) -> Self:
        if self.weights is not None and not any(self.weights.values()):
            raise ValueError("`weights` needs a column whose weight is not zero")
        if self.standardize and not self.weights:
            raise ValueError("`standardize` applies to the parts of a composite, so it needs `weights`")
        if twice := repeated(self.sources):
            raise ValueError(f'the column "{twice}" is listed twice')
        return self


class Score(Measure):
    columns: Labels = ()
    from_items: bool = False
    cut: float | None = None
    range: Range | None = None
    applicant_sd: Positive | None = None

    @property
    def sources(self) -> tuple[str, ...]:
        return self.columns or super().sources

    @model_validator(mode="after")
    def _battery_has_no_scale(self) -> Self:
        if self.columns and (self.cut is not None or self.range):
            raise ValueError("a battery takes no cut or range, since nobody is hired on its scale. Give it `weights`")
        if len(self.columns) == 1:
            raise ValueError("a battery has two or more `columns`. For one, write `column`")
        return self


class Criterion(Measure):
    threshold: Positive | None = None
    success: Label | None = None

    @model_validator(mode="after")
    def _pass_or_fail(self) -> Self:
        if self.success is not None and self.weights:
            raise ValueError("`success` names a value of one `column`, so it does not go with `weights`")
        if self.success is not None and (self.threshold or 0) >= 1:
            raise ValueError("with `success`, the `threshold` is a difference of proportions: 0.05 is 5 points")
        return self


class Group(Model):
    """One `column` of labels or of numbers to cut into `bands`, or other groups' `columns` crossed."""

    column: Label | None = None
    columns: Labels = ()
    bands: tuple[float, ...] = ()
    label: Label | None = None
    reference: Label | None = None
    labels: dict[Label, Label] = Field(default_factory=dict)
    missing: Labels = ()
    keep: Labels = ()

    @property
    def name(self) -> str:
        return self.label or self.column or " by ".join(self.columns) or "Group"

    @model_validator(mode="after")
    def _well_formed(self) -> Self:
        if self.columns and (len(self.columns) < 2 or repeated(self.columns)):
            raise ValueError("`columns` crosses two or more different columns. For one, write `column`")
        if self.bands and (self.columns or list(self.bands) != sorted(set(self.bands))):
            raise ValueError("`bands` cuts one `column` at rising numbers, as in bands = [40, 55]")
        if not all(label.strip() for label in self.labels.values()):
            raise ValueError("a label cannot be blank. To make a value unknown, list it in `missing`")
        return self


class Decision(Model):
    column: Label
    selected: Annotated[Labels, Field(min_length=1)]
    strata: Labels = ()
    missing: Labels = ()
    blank: Literal["missing", "not selected"] | None = None


class Condition(Model):
    """What a filter asks of one column."""

    only: Labels = ()
    exclude: Labels = ()
    min: float | datetime.date | None = None
    max: float | datetime.date | None = None

    @model_validator(mode="after")
    def _one_test(self) -> Self:
        ends = [end for end in (self.min, self.max) if end is not None]
        if not (ends or self.only or self.exclude) or (self.only and (ends or self.exclude)):
            raise ValueError("give the values to keep, or a table with `exclude`, `min` or `max`")
        if len({type(end) for end in ends}) > 1 or ends != sorted(ends):
            raise ValueError("`min` and `max` are both numbers or both dates, and `min` is the lower")
        return self


def _as_condition(value: object) -> object:
    return value if isinstance(value, dict | Condition) else {"only": value}


type Filter = dict[str, Annotated[Condition, BeforeValidator(_as_condition)]]


class Source(Model):
    """How to read a file, where the file itself does not say."""

    sheet: Label | None = None
    decimal: Literal[".", ","] | None = None
    encoding: str | None = None
    filter: Filter = Field(default_factory=dict)


class Join(Source):
    data: StudyPath
    id: Label | None = None
    columns: Labels = ()
