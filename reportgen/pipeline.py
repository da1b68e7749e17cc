"""Read, analyse, compose, write: the only module that knows the order."""

import datetime
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from reportgen import folder
from reportgen.analyses import registry
from reportgen.data.load import load
from reportgen.document.custom import wording_for
from reportgen.document.outline import compose
from reportgen.report import Report
from reportgen.study.load import build_study, load_study
from reportgen.study.model import Study
from reportgen.writers import json

if TYPE_CHECKING:
    import pandas as pd


def run(
    study: Study | Mapping[str, Any] | Path | str,
    *,
    data: pd.DataFrame | None = None,
    out: Path | str | None = None,
    formats: Sequence[str] = ("pdf", "html"),
) -> Report:
    if not isinstance(study, Study):
        study = build_study(study) if isinstance(study, Mapping) else load_study(Path(study))
    say = wording_for(study)
    dataset = load(study, data)
    records = {key: registry.compute(key, dataset) for key in registry.ANALYSES}
    results = {"schema": json.SCHEMA} | json.published(records)
    sections = [section for key in records for section in registry.sections(key, records[key], dataset, say)]
    document = compose(sections, study, say, study.date or datetime.date.today())
    summary = [block for section in sections if section.topic == "findings" for block in section.blocks]
    if out is not None:
        from importlib import import_module

        files = {"results.json": json.write(results)}
        drawn = import_module("reportgen.writers.figures").render(document) if {"pdf", "html"} & {*formats} else {}
        for name in set(formats) - {"json"}:
            extra = [drawn] if name in ("pdf", "html") else []
            files[f"report.{name}"] = import_module(f"reportgen.writers.{name}").write(document, *extra)
        for name in files:
            Path(out, name).unlink(missing_ok=True)
        folder.deliver(Path(out), files, {}, [])
    return Report(results, document, summary)
