"""The tables of a study file that only the prediction analysis reads."""

from typing import Annotated

from pydantic import Field

from reportgen.study.base import Alpha, Label, Model, Positive, Range
from reportgen.study.columns import Filter


class Alternative(Model):
    """Another expert's specification, shown beside the study's own."""

    name: Label
    filter: Filter | None = None
    reference: Label | None = None
    range: Range | None = None
    alpha: Alpha | None = None
    threshold: Positive | None = None


class Summary(Model):
    """One group's published figures, in place of its rows."""

    label: Label
    n: Annotated[int, Field(ge=1, le=2_000_000)]
    score_mean: float
    score_sd: Positive
    criterion_mean: float
    criterion_sd: Positive
    r: Annotated[float, Field(gt=-1, lt=1)]
    score_range: Range | None = None
