"""The whole study file."""

import datetime
from collections.abc import Iterator, Sequence
from typing import Literal, Self

from pydantic import model_validator

from reportgen.study.base import Alpha, Label, Labels, StudyPath
from reportgen.study.columns import Criterion, Decision, Group, Join, Score, Source, name_key, repeated
from reportgen.study.impact import Impact
from reportgen.study.items import Items
from reportgen.study.look import Look
from reportgen.study.prediction import Alternative, Summary
from reportgen.study.text import AuthorText
from reportgen.study.validity import Validity

type Kind = Literal["appendix", "compliance", "consultant"]
type Setting = Literal["employment", "admissions"]


_ROW_KEYS = (
    *("data", "sheet", "decimal", "encoding", "filter", "join", "id", "repeats", "count", "missing"),
    *("by", "covariates", "categorical", "cluster", "decision", "items", "impact", "validity"),
)


class Study(Source):
    data: StudyPath | None = None
    join: tuple[Join, ...] = ()
    missing: Labels = ()
    id: Label | None = None
    repeats: Literal["average"] | None = None
    count: Label | None = None
    summary: tuple[Summary, ...] = ()

    setting: Setting = "employment"
    sample: Literal["applicants", "selected"] | None = None
    alpha: Alpha = 0.05
    by: Label | None = None
    covariates: Labels = ()
    categorical: Labels = ()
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

    @property
    def item_columns(self) -> tuple[str, ...]:
        return tuple(name for domain in self.items.domains.values() for name in domain) if self.items else ()

    def group_named(self, name: str) -> Group:
        """A part of a crossed group: the `[[group]]` with that label or column, or else the column as it stands."""
        for names in ([group.name for group in self.group], [group.column for group in self.group]):
            for group, known_as in zip(self.group, names, strict=True):
                if group.column and name_key(known_as or "") == name_key(name):
                    return group
        return Group(column=name)

    def roles(self) -> Iterator[tuple[str, str]]:
        """Each data column that the study uses, with what it is used as."""
        groups = [part for group in self.group for part in [*map(self.group_named, group.columns), group]]
        filters = [self.filter, *(other.filter or {} for other in self.alternative)]
        by_role: dict[str, Sequence[str | None]] = {
            "score": [name for score in self.score for name in score.sources],
            "criterion": [name for criterion in self.criterion for name in criterion.sources],
            "group": [group.column for group in groups],
            "decision": [decision.column for decision in self.decision],
            "item": self.item_columns,
            "covariate": self.covariates,
            "strata": [name for decision in self.decision for name in decision.strata],
            "filter": [name for conditions in filters for name in conditions],
        }
        by_role |= {role: [getattr(self, role)] for role in ("by", "cluster", "id", "count")}
        return iter(dict.fromkeys((name, role) for role, names in by_role.items() for name in names if name))

    @model_validator(mode="after")
    def _holds_together(self) -> Self:
        for check in (_summary_faults,) if self.summary else (_gaps, _source_faults, _role_faults):
            for fault in check(self):
                raise ValueError(fault)
        for table in ("score", "criterion", "group", "alternative"):
            if twice := repeated(entry.name for entry in getattr(self, table)):
                remedy = "name" if table == "alternative" else "label"
                raise ValueError(f'two [[{table}]] tables are called "{twice}". Give each its own `{remedy}`')
        return self


def _summary_faults(study: Study) -> Iterator[str]:
    if len(study.summary) < 2:
        yield "a study from summary figures needs a [[summary]] table for each of at least two groups"
    if twice := repeated(summary.label for summary in study.summary):
        yield f'two [[summary]] tables have the label "{twice}"'
    if max(len(study.score), len(study.criterion), len(study.group)) > 1:
        yield "[[summary]] tables describe one score, one criterion and one group column"
    blank = Study.model_construct()
    keys = [key for key in _ROW_KEYS if getattr(study, key) != getattr(blank, key)]
    keys += ["filter" for other in study.alternative if other.filter]
    for table in (*study.score, *study.criterion, *study.group):
        row_keys = ("weights", "columns", "from_items", "success", "bands", "labels", "missing", "keep")
        keys += [key for key in row_keys if getattr(table, key, None)]
    for key in keys:
        yield f"`{key}` needs people's rows, which a study from [[summary]] tables does not have. Remove one of them"


def _gaps(study: Study) -> Iterator[str]:
    if not study.group:
        yield 'there is no [[group]] table. Add one that names the group column: column = "Race"'
    if study.criterion and not study.score:
        yield "a [[criterion]] needs a [[score]] that predicts it"
    has_hurdle = study.decision or any(score.cut is not None for score in study.score)
    if not (study.criterion or has_hurdle or study.items or (study.score and study.impact.local_law_144)):
        yield (
            "there is nothing to analyze. Give a [[score]] and a [[criterion]], a [[score]] with a `cut`, "
            "a [[decision]], or [items.domains]"
        )
    if (study.join or study.repeats) and not study.id:
        yield f"{'[[join]]' if study.join else '`repeats`'} needs `id`, the column that identifies a person"
    if study.count and study.id:
        yield "with `count` a row is several people, so it cannot have an `id`. Remove one of them"
    if not study.items and any(score.from_items for score in study.score):
        yield "`from_items` needs an [items.domains] table that lists the items"
    if study.alternative and not study.criterion:
        yield "an [[alternative]] repeats the prediction analysis, so it needs a [[criterion]]"
    for name in study.categorical:
        if name_key(name) not in map(name_key, study.covariates):
            yield f'`categorical` lists "{name}", which is not one of the `covariates`'


def _source_faults(study: Study) -> Iterator[str]:
    choices = {
        "score": ("column", "weights", "columns", "from_items"),
        "criterion": ("column", "weights"),
        "group": ("column", "columns"),
    }
    for table, keys in choices.items():
        for number, entry in enumerate(getattr(study, table), 1):
            if sum(bool(getattr(entry, key)) for key in keys) != 1:
                yield f"[[{table}]] {number} needs exactly one of {', '.join(f'`{key}`' for key in keys)}"


# The pairs of roles that one column can have. A filter goes with any.
_SHARED_ROLES = (
    {"score", "item"},
    {"criterion", "decision"},
    {"id", "cluster"},
    *({"strata", role} for role in ("by", "covariate", "cluster", "decision")),
    *({"cluster", role} for role in ("by", "covariate")),
)


def _role_faults(study: Study) -> Iterator[str]:
    seen: dict[str, set[str]] = {}
    for name, role in study.roles():
        if role != "filter":
            for other in sorted(seen.setdefault(name_key(name), set()) - {role}):
                if {role, other} not in _SHARED_ROLES:
                    yield f'the column "{name}" is used both as {other} and as {role}. Remove it from one of them'
            seen[name_key(name)].add(role)
    if twice := repeated(study.covariates) or repeated(decision.column for decision in study.decision):
        yield f'the column "{twice}" is listed twice'
    for decision in study.decision:
        if twice := repeated([decision.column, *decision.strata]):
            yield f'the [[decision]] "{decision.column}" names the column "{twice}" twice'
