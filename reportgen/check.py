"""`reportgen check`: how a study's data will be read, before anything is fitted."""

import textwrap
from collections.abc import Iterable, Iterator

import numpy as np

from reportgen.analyses.rows import prose
from reportgen.analyses.rows.compute import analysis_rows
from reportgen.analyses.rows.tables import tables
from reportgen.data.account import Account
from reportgen.data.dataset import UNKNOWN, Categories, Dataset, Numbers
from reportgen.data.hurdles import hurdles
from reportgen.data.load import load
from reportgen.data.numeric import MISSING_MARKS
from reportgen.data.responses import responses
from reportgen.document.blocks import Table, Text, plain
from reportgen.document.wording import Wording, standard_passages
from reportgen.study.model import Study

WIDTH = 100
REMEDIES = {"job": 'by = "{}"', "site": 'covariates = ["{}"]', "rater": 'cluster = "{}"'}


def describe(study: Study) -> str:
    """Raises InputError for whatever in the data would stop a run."""
    dataset = load(study)
    if not (account := dataset.account):
        return "\n".join(["Groups, from summary figures", *(f"  {each.label}: {each.n:,}" for each in study.summary)])
    hurdles(dataset)
    if study.items:
        responses(dataset, study.items)
    say = Wording(standard_passages(), study.setting)
    analyses = analysis_rows(dataset)
    groups = [text for column in account.group_columns for text in prose.group_notes(column, say)]
    parts = {
        "Rows": _wrapped(
            [
                f"The header is in row {account.file.header_row}." * (account.file.header_row > 1),
                *prose.origins(account, study, say),
                prose.sample_kind(dataset.applicants, study, say),
            ]
        ),
        "Columns": _wrapped([*_columns(dataset, account), *prose.value_notes(account, say)]),
        "Groups": _wrapped([*groups, *prose.left_out(analyses, study, say)]),
        **{plain(table.caption): _aligned(table) for table in tables(account, analyses, say)},
        "Alternatives": _wrapped(f"{name}: {other.people:,} people" for name, other in dataset.alternatives.items()),
        "Worth a look": _wrapped(_warnings(dataset, account, say)),
    }
    return "\n\n".join("\n".join([title, *lines]) for title, lines in parts.items() if lines)


def _wrapped(texts: Iterable[Text | str]) -> list[str]:
    return [textwrap.fill(plain(text), WIDTH, initial_indent="  ", subsequent_indent="    ") for text in texts if text]


def _aligned(table: Table) -> list[str]:
    rows = [[plain(column.heading) for column in table.columns], *(list(map(plain, row.cells)) for row in table.rows)]
    widths = [max(map(len, cells)) for cells in zip(*(row for row in rows if row[1:]), strict=True)]
    return [
        "  ".join(["", label.ljust(widths[0]), *map(str.rjust, numbers, widths[1:], strict=False)]).rstrip()
        for label, *numbers in rows
    ]


def _columns(dataset: Dataset, account: Account) -> Iterator[str]:
    def line(role: str, column: Numbers | Categories, source: str | None = None, detail: str = "") -> str:
        title = account.titles.get(source or column.name)
        names = [f'column "{source}"' * bool(source and source != column.name), f"“{title}”" * bool(title)]
        also = ", ".join(filter(None, names))
        return f"{column.name} ({role}{also and ', '}{also}): {_contents(column)}{detail}"

    for role, measures in (("score", dataset.scores), ("criterion", dataset.criteria)):
        for measure in measures:
            if not getattr(measure.spec, "columns", ()):
                direction = "higher" if measure.spec.higher_is_better else "lower"
                yield line(role, measure, measure.spec.column, f"; {direction} is better")
            yield from (line(f"part of {measure.name}", part) for part in measure.parts)
    for spec, grouping in zip(dataset.study.group, dataset.groupings, strict=True):
        yield line("group", grouping, spec.column)
    for decision in dataset.decisions:
        yes, no, missing = (
            (decision.selected == 1).sum(),
            (decision.selected == 0).sum(),
            np.isnan(decision.selected).sum(),
        )
        yield f"{decision.spec.column} (decision): {yes:,} selected, {no:,} not selected, {missing:,} missing"
        yield from (line("strata", column) for column in decision.strata)
    yield from (line("covariate", column) for column in dataset.covariates)
    yield from (line(role, column) for role, column in (("by", dataset.by), ("cluster", dataset.cluster)) if column)
    if dataset.items:
        cells = np.concatenate([item.values for item in dataset.items.values()])
        yield line("items", Numbers(f"{len(dataset.items)} columns", cells))


def _contents(column: Numbers | Categories) -> str:
    if isinstance(column, Categories):
        return f"{len(column.labels):,} categories, {(column.codes == UNKNOWN).sum():,} unknown"
    known = column.values[~np.isnan(column.values)]
    missing = len(column.values) - len(known)
    return (
        f"{len(known):,} numbers from {known.min():g} to {known.max():g}, mean {known.mean():.4g}, {missing:,} missing"
    )


def looks_unknown(label: str) -> bool:
    """Whether a group's label may only mean that nobody recorded the group."""
    words = ("unknown", "not specified", "unspecified", "not stated", "not provided", "not reported", "no answer")
    return label.lower() in (*MISSING_MARKS, *words, "no response", "-9", "-99", "99", "999")


def _warnings(dataset: Dataset, account: Account, say: Wording) -> Iterator[Text | str]:
    yield prose.ignored(account, say)
    for each in account.ignored:
        yield f"To take {each.column} into account, add {REMEDIES[each.kind].format(each.column)} at the study's top."
    for grouping in dataset.groupings:
        for label in filter(looks_unknown, grouping.labels):
            yield f'"{label}" counts as a group of {grouping.name}. If it means unknown, add missing = ["{label}"].'
        if grouping.reference_by_size:
            yield f"{grouping.name} has no `reference`, so its largest group is used. Choose one in its [[group]]."
