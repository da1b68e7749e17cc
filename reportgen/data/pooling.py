"""Columns whose names suggest a job, a site or a rater. Pooling over one can invent a gap or hide it."""

import re

from reportgen.data.account import Ignored
from reportgen.data.labels import read_labels
from reportgen.data.roster import Roster
from reportgen.data.table import Column
from reportgen.study.columns import name_key

_KINDS = {
    "job": "job jobcode jobtitle position role occupation department dept division program programme major course",
    "site": "site location plant store branch office region facility unit school campus college institution district",
    "rater": "rater supervisor manager evaluator assessor reviewer interviewer instructor teacher grader",
}
_FILLERS = "id code name title type family class group level no num number nr applied for of"


def words_of(name: str) -> list[str]:
    """As in "Job title", "job_title" and "JobTitle"."""
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Za-z][a-z]*", name)]


def pooling_kind(column: Column) -> str | None:
    """Goes by the name's last telling word, so "Hiring manager" is a rater and "Manager rating" is not."""
    for name in (column.name, column.title or ""):
        words = [word for word in words_of(name) if word not in _FILLERS.split()]
        for kind, nouns in _KINDS.items():
            if words and words[-1] in nouns.split():
                return kind
    return None


def ignored_columns(roster: Roster) -> tuple[Ignored, ...]:
    used = {name_key(name) for name, role in roster.study.roles() if role != "filter"}
    found: dict[str, Ignored] = {}
    for column in roster.kept_columns(lambda column: name_key(column.name) not in used and bool(pooling_kind(column))):
        if column.distinct <= min(len(column.rows) / 2, 50_000):
            values = len(set(read_labels(column).labels) - {None})
            if values > 1:
                found.setdefault(name_key(column.name), Ignored(column.name, pooling_kind(column) or "", values))
    return tuple(found.values())
