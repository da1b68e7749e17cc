"""The `[validity]` table of a study file."""

from typing import Literal

from reportgen.study.base import Model


class Validity(Model):
    entry: Literal["standard", "sequential", "stepwise"] = "standard"
