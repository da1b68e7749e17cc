"""The `[items]` table of a study file."""

from reportgen.study.base import Labels, Model


class Items(Model):
    domains: dict[str, Labels]
    missing: Labels = ()
