"""The data extract, and the R and SPSS scripts that reproduce the prediction analyses from it."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from importlib.resources import files as package_files

import numpy as np
import pandas as pd
from jinja2 import Environment, StrictUndefined

from reportgen.analyses.prediction.records import Prediction
from reportgen.data.dataset import Categories, Dataset, Numbers
from reportgen.data.sample import Sample, samples
from reportgen.errors import InputError
from reportgen.stats.gap import GRID

EXTRACT = "replication.csv"
SCRIPTS = ("replication.R", "replication.sps")
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")
# SPSS refuses a line of over 256 bytes, and a character may take four.
_SPSS_CHARACTERS = 60

type Column = Numbers | Categories


@dataclass(frozen=True, slots=True)
class _Variable:
    """A column under a name of our own. The labels of a `private` one, such as raters' names, are not given out."""

    name: str
    column: Column
    private: bool = False

    @property
    def levels(self) -> int:
        return len(self.column.labels) if isinstance(self.column, Categories) else 0

    @property
    def labels(self) -> tuple[str, ...]:
        return self.column.labels if isinstance(self.column, Categories) and not self.private else ()


@dataclass(frozen=True, slots=True)
class _Analysis:
    """What a script needs of one analysis. Groups and the subset are given by their codes in the extract."""

    number: int  # its place in results.json, from 1
    record: Prediction
    sample: Sample
    scores: list[str]
    criterion: str
    group: str
    covariates: list[_Variable]
    subset: int | None
    groups: list[int]  # the reference first
    focal: list[int]
    firth: list[int]


def files(dataset: Dataset, predictions: Sequence[Prediction]) -> dict[str, bytes]:
    if dataset.study.summary or not predictions:
        raise InputError("--replication needs a data file with a score and a criterion, and this study has none.")
    variables = list(_variables(dataset))
    analyses = [
        _analysis(number, record, sample, variables)
        for number, (record, sample) in enumerate(zip(predictions, samples(dataset), strict=True), 1)
        if record.step_down
    ]
    environment = Environment(
        undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True, keep_trailing_newline=True
    )
    environment.filters.update(r=_r_string, spss=_spss_strings)
    context = {"analyses": analyses, "variables": variables, "study": dataset.study, "extract": EXTRACT, "grid": GRID}
    folder = package_files("reportgen.templates") / "replication"
    scripts = {name: (folder / f"{name}.jinja").read_text(encoding="utf-8") for name in SCRIPTS}
    written = {name: environment.from_string(script).render(context).encode() for name, script in scripts.items()}
    return {EXTRACT: _extract(variables)} | written


def _variables(dataset: Dataset) -> Iterator[_Variable]:
    scores = [part for score in dataset.scores for part in (score.parts if score.spec.columns else [score])]
    kinds: dict[str, Sequence[Column]] = {
        "score": scores,
        "criterion": dataset.criteria,
        "group": dataset.groupings,
        "covariate": dataset.covariates,
    }
    for kind, columns in kinds.items():
        yield from (_Variable(f"{kind}{at}", column, kind == "covariate") for at, column in enumerate(columns, 1))
    if dataset.by:
        yield _Variable("subset", dataset.by)
    if dataset.cluster:
        yield _Variable("cluster", dataset.cluster, private=True)


def _analysis(number: int, record: Prediction, sample: Sample, variables: Sequence[_Variable]) -> _Analysis:
    def find(column: Column) -> _Variable:
        return next(variable for variable in variables if variable.column is column)

    def code(label: str | None) -> int:
        return sample.grouping.labels.index(label) + 1

    others = [code(group.label) for group in record.groups if group.analysed and group.label != record.reference]
    subsets = next((variable.labels for variable in variables if variable.name == "subset"), ())
    return _Analysis(
        number=number,
        record=record,
        sample=sample,
        scores=[find(column).name for column in sample.predictors],
        criterion=find(sample.criterion).name,
        group=find(sample.grouping).name,
        covariates=[find(column) for column in sample.covariates],
        subset=None if sample.subset is None else subsets.index(sample.subset) + 1,
        groups=[code(record.reference), *others],
        focal=[code(comparison.focal) for comparison in record.comparisons],
        firth=[code(comparison.focal) for comparison in record.comparisons if comparison.firth],
    )


def _extract(variables: Sequence[_Variable]) -> bytes:
    """Numbers only, so that no cell can be a formula, and sorted, so that the order tells nothing of the file's."""
    frame = pd.DataFrame({variable.name: _values(variable.column) for variable in variables})
    frame = frame[frame.filter(like="score").notna().any(axis=1)].sort_values(list(frame.columns))
    for variable in variables:
        if variable.levels and variable.private:
            # Numbered as they appear, because the codes so far follow the alphabet.
            frame[variable.name] = frame[variable.name].map(
                {old: new for new, old in enumerate(frame[variable.name].dropna().unique(), 1)}
            )
    codes = {variable.name: "Int64" for variable in variables if variable.levels}
    return str(frame.astype(codes).to_csv(index=False, lineterminator="\n")).encode()


def _values(column: Column) -> np.ndarray:
    return column.values if isinstance(column, Numbers) else np.where(column.codes < 0, np.nan, column.codes + 1.0)


def _r_string(text: str) -> str:
    # In ASCII, so that the script reads the same in any locale.
    escaped = re.sub(r'["\\]|[^ -~]', lambda match: f"\\U{{{ord(match[0]):x}}}", _CONTROLS.sub(" ", text))
    return f'"{escaped}"'


def _spss_strings(text: str) -> list[str]:
    lines = textwrap.wrap(_CONTROLS.sub(" ", text), _SPSS_CHARACTERS if not text.isascii() else 2 * _SPSS_CHARACTERS)
    return ['"{}"'.format(line.replace('"', '""')) for line in lines]
