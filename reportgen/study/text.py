"""The `[text]` table of a study file: the author's own words, in Markdown."""

from reportgen.study.base import Model


class AuthorText(Model):
    job_analysis: str | None = None
