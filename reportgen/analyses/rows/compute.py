"""What became of every row, and whether missing criteria fall unevenly on the groups."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

import numpy as np

from reportgen.data.account import Account
from reportgen.data.dataset import UNKNOWN, Categories, Dataset, Numbers
from reportgen.data.sample import GroupRows, samples
from reportgen.records import Floats, Ints, Test

SMALLEST_EXPECTED = 5
DRAWS = 20_000


@dataclass(frozen=True, slots=True)
class AnalysisRows:
    score: str
    criterion: str
    group: str
    subset: str | None
    groups: tuple[GroupRows, ...]
    unknown: GroupRows


@dataclass(frozen=True, slots=True)
class Lacking:
    label: str
    scored: int
    no_criterion: int
    share: float


@dataclass(frozen=True, slots=True)
class MissingCriterion:
    """Among people of known group who have a score. If `simulated`, the test's p comes from random tables."""

    criterion: str
    group: str
    groups: tuple[Lacking, ...]
    test: Test
    simulated: bool
    uneven: bool


@dataclass(frozen=True, slots=True)
class Rows:
    account: Account
    applicants: bool
    numeric_covariates: tuple[str, ...]
    categorical_covariates: tuple[str, ...]
    analyses: tuple[AnalysisRows, ...]
    missing_criteria: tuple[MissingCriterion, ...]


def compute(dataset: Dataset) -> tuple[Rows, ...]:
    if not dataset.account:
        return ()
    numeric, categorical = (
        tuple(column.name for column in dataset.covariates if isinstance(column, kind))
        for kind in (Numbers, Categories)
    )
    missing = tuple(_missing_criteria(dataset))
    return (Rows(dataset.account, dataset.applicants, numeric, categorical, analysis_rows(dataset), missing),)


def analysis_rows(dataset: Dataset) -> tuple[AnalysisRows, ...]:
    return tuple(
        AnalysisRows(each.score.name, each.criterion.name, each.grouping.name, each.subset, each.groups, each.unknown)
        for each in samples(dataset)
    )


def _missing_criteria(dataset: Dataset) -> Iterator[MissingCriterion]:
    scored = np.any([~np.isnan(score.values) for score in dataset.scores], axis=0)
    for criterion, grouping in product(dataset.criteria, dataset.groupings):
        known = scored & (grouping.codes != UNKNOWN)
        sizes, lacking = (
            np.bincount(grouping.codes[rows], minlength=len(grouping.labels))
            for rows in (known, known & np.isnan(criterion.values))
        )
        groups = tuple(
            Lacking(label, size, count, count / size)
            for label, size, count in zip(grouping.labels, sizes.tolist(), lacking.tolist(), strict=True)
            if size
        )
        if len(groups) > 1 and 0 < lacking.sum() < sizes.sum():
            test, simulated = equal_shares(lacking[sizes > 0], sizes[sizes > 0])
            yield MissingCriterion(criterion.name, grouping.name, groups, test, simulated, test.p < dataset.study.alpha)


def equal_shares(counts: Ints, sizes: Ints) -> tuple[Test, bool]:
    """Pearson's χ² test that `counts` are the same share of all `sizes`, and whether its p had to be simulated."""
    from scipy.special import chdtrc

    share = counts.sum() / sizes.sum()

    def pearson(tables: Ints) -> Floats:
        return np.asarray(((tables - share * sizes) ** 2 / (sizes * share * (1 - share))).sum(axis=-1))

    statistic, df = float(pearson(counts)), len(sizes) - 1
    if sizes.min() * min(share, 1 - share) >= SMALLEST_EXPECTED:
        return Test(statistic, df, None, float(chdtrc(df, statistic))), False
    tables = np.random.default_rng(0).multivariate_hypergeometric(sizes, int(counts.sum()), DRAWS)
    as_extreme = int((pearson(tables) >= statistic * (1 - 1e-9)).sum())
    return Test(statistic, df, None, (as_extreme + 1) / (DRAWS + 1)), True
