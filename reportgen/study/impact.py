"""The `[impact]` table of a study file."""

from reportgen.study.base import Labels, Model


class Impact(Model):
    hurdles: Labels = ()
