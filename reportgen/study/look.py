"""The `[look]` table of a study file: paper, branding and the marks of a litigation copy."""

from typing import Literal

from reportgen.study.base import Model, StudyPath


class Look(Model):
    paper: Literal["letter", "a4"] = "letter"
    accent: str | None = None
    logo: StudyPath | None = None
    css: StudyPath | None = None
    font: StudyPath | None = None
    case_caption: str | None = None
    legend: str | None = None
    draft: bool = False
    bates_prefix: str | None = None
    bates_start: int = 1
