"""The whole study file."""

import datetime
from typing import Literal

from reportgen.study.base import Alpha, Label, Labels, Model, StudyPath
from reportgen.study.columns import Criterion, Decision, Filter, Group, Join, Score
from reportgen.study.impact import Impact
from reportgen.study.items import Items
from reportgen.study.look import Look
from reportgen.study.prediction import Alternative, Summary
from reportgen.study.text import AuthorText
from reportgen.study.validity import Validity

type Kind = Literal["appendix", "compliance", "consultant"]
type Setting = Literal["employment", "admissions"]


class Study(Model):
    data: StudyPath | None = None
    sheet: Label | None = None
    join: tuple[Join, ...] = ()
    filter: Filter = {}
    id: Label | None = None
    repeats: Literal["average"] | None = None
    count: Label | None = None
    summary: tuple[Summary, ...] = ()

    setting: Setting = "employment"
    sample: Literal["applicants", "selected"] | None = None
    alpha: Alpha = 0.05
    by: Label | None = None
    covariates: Labels = ()
    cluster: Label | None = None
    step_up: bool = False

    score: tuple[Score, ...] = ()
    criterion: tuple[Criterion, ...] = ()
    group: tuple[Group, ...] = ()
    decision: tuple[Decision, ...] = ()
    alternative: tuple[Alternative, ...] = ()
    impact: Impact = Impact()
    validity: Validity = Validity()
    items: Items | None = None

    kind: Kind = "appendix"
    title: str | None = None
    author: str | None = None
    client: str | None = None
    date: datetime.date | None = None
    made_up: bool = False
    templates: StudyPath | None = None
    look: Look = Look()
    text: AuthorText = AuthorText()
