"""The `[impact]` table of a study file."""

import datetime
from typing import Annotated, Self

from pydantic import AfterValidator, Field, model_validator

from reportgen.study.base import Label, Labels, Model

MOST_CUTS = 7
MOST_FACTORS = 4


def _distinct(names: tuple[str, ...]) -> tuple[str, ...]:
    if repeated := [name for name in names if names.count(name) > 1]:
        raise ValueError(f'"{repeated[0]}" is listed twice')
    return names


Names = Annotated[Labels, AfterValidator(_distinct)]


class LocalLaw144(Model):
    """A request for New York City's tables, with the facts that their summary states."""

    sex: Label
    race: Label
    tools: Names = ()
    audit_date: datetime.date | None = None
    first_use: datetime.date | None = None
    data_source: str | None = None
    leave_out_small: bool = True
    reason: str | None = None
    alone: bool = False

    @model_validator(mode="after")
    def _two_columns(self) -> Self:
        if self.sex == self.race:
            raise ValueError("`sex` and `race` must name two different group columns")
        return self


class Impact(Model):
    hurdles: Names = ()
    logit: Names = ()
    cuts: dict[str, Annotated[tuple[float, ...], Field(min_length=1, max_length=MOST_CUTS)]] = Field(
        default_factory=dict
    )
    local_law_144: LocalLaw144 | None = None

    @model_validator(mode="after")
    def _factors_are_few(self) -> Self:
        if self.logit and not 2 <= len(self.logit) <= MOST_FACTORS:
            raise ValueError(f"`logit` takes 2 to {MOST_FACTORS} columns")
        return self
