"""The tables of a study file that say which columns hold what, and which rows count."""

from typing import Self

from pydantic import model_validator

from reportgen.study.base import Label, Labels, Model, Positive, Range, Reliability, StudyPath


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


class Score(Measure):
    columns: Labels = ()
    from_items: bool = False
    cut: float | None = None
    range: Range | None = None
    applicant_sd: Positive | None = None

    @model_validator(mode="after")
    def _battery_has_no_scale(self) -> Self:
        if self.columns and (self.cut is not None or self.range):
            raise ValueError("a battery takes no cut or range, since nobody is hired on its scale. Give it `weights`")
        return self


class Criterion(Measure):
    threshold: Positive | None = None
    success: Label | None = None


class Group(Model):
    column: Label
    label: Label | None = None
    reference: Label | None = None
    labels: dict[Label, Label] = {}
    missing: Labels = ()


class Decision(Model):
    column: Label
    selected: Labels
    strata: Labels = ()
    missing: Labels = ()


class Join(Model):
    data: StudyPath
    sheet: Label | None = None


type Filter = dict[str, Labels]
