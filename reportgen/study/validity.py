"""The `[validity]` table of a study file."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from reportgen.study.base import Label, Labels, Model

type Entry = Literal["standard", "sequential", "stepwise"]


class Validity(Model):
    entry: Entry | None = None
    order: tuple[Labels, ...] = ()
    squared: Labels = ()
    log: Labels = ()
    good: dict[Label, float] = Field(default_factory=dict)
    retain: Annotated[float, Field(gt=0, le=1)] = 0.95

    @property
    def method(self) -> Entry:
        return self.entry or ("sequential" if self.order else "standard")

    @model_validator(mode="after")
    def _order_is_sequential(self) -> Self:
        if self.order and self.method != "sequential":
            raise ValueError(f'`order` is for entry = "sequential", not "{self.entry}". Remove one of them')
        return self
