"""From a study and its files to a Dataset."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from reportgen.data.dataset import Categories, Dataset, Decided, Grouping, Measure, Numbers
from reportgen.study.base import as_label
from reportgen.study.model import Study


def source_files(study: Study) -> tuple[Path, ...]:
    return tuple(dict.fromkeys(path for path in (study.data, *(join.data for join in study.join)) if path))


def load(study, frame=None):
    if study.summary:
        return Dataset(study, 0)
    if frame is None:
        if study.data.suffix in (".dta", ".sav", ".xlsx"):
            frame = {".dta": pd.read_stata, ".sav": pd.read_spss, ".xlsx": pd.read_excel}[study.data.suffix](study.data)
        else:
            frame = pd.read_csv(study.data, keep_default_na=False, na_values=[""], float_precision="round_trip")
    alternatives = {}
    for other in study.alternative:

        def set_in(specs, key):
            value = getattr(other, key)
            return specs if value is None else tuple(s.model_copy(update={key: value}) for s in specs)

        changed = study.model_copy(
            update={
                "alternative": (),
                "filter": study.filter if other.filter is None else other.filter,
                "alpha": other.alpha or study.alpha,
                "score": set_in(study.score, "range"),
                "criterion": set_in(study.criterion, "threshold"),
                "group": set_in(study.group, "reference"),
            }
        )
        alternatives[other.name] = load(changed, frame)
    for name, wanted in study.filter.items():
        frame = frame[frame[name].map(as_label).isin(wanted)]
    if study.count:
        frame = frame.iloc[np.repeat(np.arange(len(frame)), frame[study.count])]

    def categories(name, missing=(), labels={}):
        text = frame[name].astype(object).map(as_label, na_action="ignore")
        codes, found = pd.factorize(text.mask(text.isin(missing)).map(lambda x: labels.get(x, x)), sort=True)
        return Categories(name, tuple(found), codes)

    def numbers(name, missing=()):
        values = pd.to_numeric(frame[name], errors="coerce").to_numpy(float)
        return Numbers(name, np.where(np.isin(values, [float(m) for m in missing]), np.nan, values))

    def flag(name, wanted, missing):
        column = categories(name, missing)
        return np.array([*(label in wanted for label in column.labels), np.nan])[column.codes]

    items = {n: numbers(n, study.items.missing) for d in study.items.domains.values() for n in d} if study.items else {}

    def measure(spec):
        name = spec.label or spec.column or "Total"
        if getattr(spec, "success", None) is not None:
            return Measure(name, flag(spec.column, [spec.success], spec.missing), spec)
        if spec.column:
            return Measure(name, numbers(spec.column, spec.missing).values, spec)
        if getattr(spec, "from_items", False):
            return Measure(name, sum(item.values for item in items.values()), spec)
        parts = tuple(numbers(n, spec.missing) for n in spec.weights or spec.columns)

        def scaled(v):
            return (v - np.nanmean(v)) / np.nanstd(v, ddof=1) if spec.standardize else v

        return Measure(name, sum((spec.weights or {}).get(p.name, 1) * scaled(p.values) for p in parts), spec, parts)

    def grouping(spec):
        c = categories(spec.column, spec.missing, spec.labels)
        reference = (
            spec.labels.get(spec.reference, spec.reference) or c.labels[np.bincount(c.codes[c.codes >= 0]).argmax()]
        )
        return Grouping(spec.label or spec.column, c.labels, c.codes, reference, spec.reference is None)

    scores, criteria = tuple(map(measure, study.score)), tuple(map(measure, study.criterion))
    lacking = any((~np.isnan(s.values) & np.isnan(c.values)).any() for s in scores for c in criteria)
    return Dataset(
        study,
        len(frame),
        study.sample == "applicants" if study.sample else lacking or not criteria,
        scores,
        criteria,
        tuple(map(grouping, study.group)),
        tuple(
            Decided(d, flag(d.column, d.selected, d.missing), tuple(map(categories, d.strata))) for d in study.decision
        ),
        tuple(numbers(n) if frame[n].dtype.kind in "iuf" else categories(n) for n in study.covariates),
        categories(study.by) if study.by else None,
        categories(study.cluster) if study.cluster else None,
        items,
        alternatives,
    )
