"""From a study and its files to a Dataset."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from reportgen.data.account import Account
from reportgen.data.dataset import Dataset, Grouping, Measure
from reportgen.data.files import read_table
from reportgen.data.frames import format_catalog
from reportgen.data.groups import read_group
from reportgen.data.labels import label_key
from reportgen.data.limits import check_limit
from reportgen.data.measures import Reader
from reportgen.data.pooling import ignored_columns
from reportgen.data.roster import Roster
from reportgen.data.table import Table
from reportgen.errors import InputError
from reportgen.study.columns import Score, name_key
from reportgen.study.model import Study
from reportgen.study.prediction import Alternative


def source_files(study: Study) -> tuple[Path, ...]:
    """Every file that the study's data come from."""
    named = [path for path in (study.data, *(join.data for join in study.join)) if path]
    return tuple(dict.fromkeys([*named, *filter(None, map(format_catalog, named))]))


def load(study: Study, frame: pd.DataFrame | None = None) -> Dataset:
    """The study's people. `frame` stands in for its `data` file."""
    if study.summary:
        return Dataset(study, 0)
    tables = _read_tables(study, frame)
    dataset = _assemble(study, tables)
    for score in dataset.scores:
        _refuse_off_scale(score, tables[0].origin.name)
    alternatives = {}
    for other in study.alternative:
        try:
            alternatives[other.name] = _assemble(_restated(dataset, other), tables, like=dataset)
        except InputError as error:
            raise InputError(f'In the [[alternative]] "{other.name}": {error}') from None
    return replace(dataset, alternatives=alternatives)


def _read_tables(study: Study, frame: pd.DataFrame | None) -> list[Table]:
    if (data := study.data if frame is None else frame) is None:
        raise InputError('The study names no data file. Add one at its top: data = "applicants.csv".')
    wanted = [name for name, _ in study.roles()]
    measured = [name for name, role in study.roles() if role in ("score", "criterion", "covariate")]
    tables = [read_table(data, study, wanted, measured)]
    for join in study.join:
        lacking = [name for name in wanted if not any(table.has(name) for table in tables)]
        names = [join.id or study.id or "", *(join.columns or lacking), *join.filter]
        tables.append(read_table(join.data, join, names, measured))
        for name in join.columns:
            tables[-1].column(name)
    return tables


def _assemble(study: Study, tables: Sequence[Table], like: Dataset | None = None) -> Dataset:
    roster = Roster(study, tables)
    used = [roster.column(name) for name, _ in study.roles()]
    groupings, group_columns = zip(*(read_group(roster, spec) for spec in study.group), strict=True)
    reader = Reader(roster)
    by = reader.categories(study.by, "subsets") if study.by else None
    analyses = (len(study.score) * max(len(study.criterion), 1) + len(study.decision)) * (
        len(by.labels) + 1 if by else 1
    )
    comparisons = analyses * sum(len(grouping.labels) - 1 for grouping in groupings)
    check_limit("comparisons", comparisons, "The study", "Split it into several, or merge groups with `labels`.")
    scores = tuple(reader.measure(spec) for spec in study.score)
    criteria = tuple(reader.measure(spec) for spec in study.criterion)
    decisions = tuple(map(reader.decision, study.decision))
    covariates = tuple(map(reader.covariate, study.covariates))
    cluster = reader.categories(study.cluster) if study.cluster else None
    scored = np.any([~np.isnan(score.values) for score in scores], axis=0)
    unrated = np.all([np.isnan(criterion.values) for criterion in criteria], axis=0)
    applicants = study.sample == "applicants" if study.sample else not scores or bool((scored & unrated).any())
    if like:
        groupings = tuple(map(_keep_reason, groupings, like.groupings, strict=True))
    account = Account(
        roster.file,
        roster.people,
        roster.repeated_people,
        roster.joins,
        group_columns,
        tuple(reader.outcomes),
        tuple(reader.declared.values()),
        ignored_columns(roster),
        {each.name: each.title for each in used if each.title and name_key(each.title) != name_key(each.name)},
    )
    columns = scores, criteria, groupings, decisions, covariates, by, cluster, reader.items
    return Dataset(study, roster.people, applicants, *columns, account=account)


def _keep_reason(grouping: Grouping, original: Grouping) -> Grouping:
    return replace(grouping, reference_by_size=original.reference_by_size and grouping.reference == original.reference)


def _touches(score: Measure[Score], low: float, high: float) -> bool:
    return bool(low <= np.nanmax(score.values) and high >= np.nanmin(score.values))


def _refuse_off_scale(score: Measure[Score], file: str) -> None:
    cut, ends = score.spec.cut, score.spec.range
    if cut is not None and not _touches(score, cut, cut):
        stated = f"cut = {cut:.15g}"
    elif ends and not _touches(score, *ends):
        stated = f"range = [{ends[0]:.15g}, {ends[1]:.15g}]"
    else:
        return
    low, high = np.nanmin(score.values), np.nanmax(score.values)
    percent = " (a workbook stores 85% as 0.85)" if low >= 0 and high <= 1 else ""
    raise InputError(
        f'{file}: {stated} lies outside the observed scores of "{score.name}", which run from {low:g} to {high:g}. '
        f"Give it on the same scale{percent}."
    )


def _restated(dataset: Dataset, other: Alternative) -> Study:
    """The study as the alternative has it. Its reference and range go to each group column and score that they fit.

    Other references stay as they were, even if the alternative's filter makes another group the largest.
    """
    study = dataset.study
    takes_reference = [label_key(other.reference or "") in _names(dataset, at) for at in range(len(study.group))]
    if other.reference and not any(takes_reference):
        # The first group column then explains what is wrong with the label.
        takes_reference[0] = True
    groups = tuple(
        spec.model_copy(update={"reference": other.reference if takes else grouping.reference})
        for spec, grouping, takes in zip(study.group, dataset.groupings, takes_reference, strict=True)
    )
    fits = [bool(other.range and not score.spec.columns and _touches(score, *other.range)) for score in dataset.scores]
    if other.range and not any(fits):
        raise InputError("its `range` lies outside the observed scores. Give it on a score's own scale.")
    scores = tuple(
        spec.model_copy(update={"range": other.range}) if fit else spec
        for spec, fit in zip(study.score, fits, strict=True)
    )
    criteria = tuple(
        spec.model_copy(update={"threshold": other.threshold or spec.threshold}) for spec in study.criterion
    )
    changes = {"group": groups, "score": scores, "criterion": criteria, "alpha": other.alpha or study.alpha}
    changes |= {"filter": study.filter if other.filter is None else other.filter, "alternative": ()}
    return study.model_copy(update=changes)


def _names(dataset: Dataset, at: int) -> set[str]:
    """What a group column's groups can be called."""
    return set(map(label_key, [*dataset.groupings[at].labels, *dataset.study.group[at].labels]))
