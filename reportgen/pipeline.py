"""Read, analyse, compose, write: the only module that knows the order."""

import datetime
import re
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pandas as pd

from reportgen import folder, provenance, work
from reportgen.analyses import registry
from reportgen.data.dataset import Dataset
from reportgen.data.load import load
from reportgen.document.custom import templates_for
from reportgen.document.outline import compose
from reportgen.document.wording import Wording
from reportgen.formats import DEFAULT_FORMATS, chosen_formats
from reportgen.provenance import Provenance
from reportgen.report import Report
from reportgen.study.load import build_study, load_study
from reportgen.study.model import Study
from reportgen.writers import branding, json, pdf

RESULTS = "results.json"


@dataclass(frozen=True, slots=True)
class Order:
    """What a run is to write. `press` makes the PDF, if one is wanted."""

    out: Path | None
    formats: Sequence[str]
    press: pdf.Press | None
    replication: bool
    split: bool


@dataclass(frozen=True, slots=True)
class Part:
    """The whole study, or one value of `by` in a run that is split. Its files' names start with `prefix`."""

    dataset: Dataset
    prefix: str = ""
    subset: str | None = None


def run(
    study: Mapping[str, Any] | Path | str,
    *,
    data: pd.DataFrame | None = None,
    out: Path | str | None = None,
    formats: Sequence[str] | str = DEFAULT_FORMATS,
    replication: bool = False,
    split: bool = False,
) -> Report:
    """Analyse a study, given as a study file or a mapping with the same keys.

    `data` stands in for the study's data file. Files are written only if `out` names a folder. A mistake in the study
    or the data raises InputError.
    """
    formats = chosen_formats(formats)
    checked, file = (build_study(study), None) if isinstance(study, Mapping) else (load_study(study), Path(study))
    with pdf.Press() if out and "pdf" in formats else nullcontext() as press:
        report = produce(checked, file, data, Order(Path(out) if out else None, formats, press, replication, split))
    if report.warning:
        warnings.warn(report.warning, stacklevel=2)
    return report


def produce(study: Study, file: Path | None, frame: pd.DataFrame | None, order: Order) -> Report:
    """`file` is the study's, if it has one."""
    templates = templates_for(study)
    branding.load(study.look)
    if order.out:
        folder.check(order.out)
    whole, *subsets = parts(study, frame, order.split)
    made = Provenance(study, provenance.inputs(study, file, frame, templates.files), templates.replaced, order.split)
    say = Wording(templates.passages, study.setting)
    report, files = _make(whole, made, say, order)
    if not order.out:
        return report
    for done, part in enumerate(subsets):
        work.tell("Writing each report", done, len(subsets))
        files |= _make(part, made, say, replace(order, replication=False))[1]
    files[provenance.NAME] = json.write(made.file(order.out, files))
    folder.deliver(order.out, files, provenance.delivered(order.out), [each.path for each in made.inputs if each.path])
    return replace(report, files=tuple(order.out / name for name in files))


def parts(study: Study, frame: pd.DataFrame | None, split: bool) -> list[Part]:
    from reportgen.data import load as loading

    subsets = enumerate(loading.load_each(study, frame).items() if split else (), 1)
    return [
        Part(load(study, frame)),
        *(Part(each, re.sub(r"\W+", "-", f"{n:02} {name}")[:60].strip("-") + "/", name) for n, (name, each) in subsets),
    ]


def analysed(dataset: Dataset) -> dict[str, Any]:
    return {key: registry.compute(key, dataset) for key in registry.ANALYSES}


def results(records: Mapping[str, Any]) -> dict[str, Any]:
    return {"schema": json.SCHEMA, **json.published(records)}


def _make(part: Part, made: Provenance, say: Wording, order: Order) -> tuple[Report, dict[str, bytes]]:
    dataset, study = part.dataset, part.dataset.study
    records = analysed(dataset)
    if not part.subset:
        work.tell("Writing the report", 0, 1)
    sections = [section for key in records for section in registry.sections(key, records[key], dataset, say)]
    document = compose([*sections, made.section(say)], study, say, study.date or datetime.date.today())
    if part.subset:
        document = replace(document, title=say.plain("record.part", title=document.title, subset=part.subset))
    if order.press:
        order.press.lay_out(document)
    summary = [block for section in sections if section.topic == "findings" for block in section.blocks]
    report = Report(results(records), document, summary)
    files: dict[str, bytes] = {}
    if order.replication:
        from reportgen import replication

        files |= replication.files(dataset, records["prediction"])
    try:
        for name, content in _written(report, order) if order.out else ():
            files[part.prefix + name] = content
    except pdf.MissingPango as missing:
        if set(order.formats) == {"pdf"}:
            raise
        report = replace(report, warning=str(missing))
    return report, files


def _written(report: Report, order: Order) -> Iterator[tuple[str, bytes]]:
    """Each writer is loaded only if it is wanted. The PDF comes last, since its pages are being laid out meanwhile."""
    if order.press or "html" in order.formats:
        from reportgen.writers import figures, html

        drawn = figures.render(report.document)
        if order.press:
            order.press.place(drawn)
        if "html" in order.formats:
            yield "report.html", html.write(report.document, drawn)
    yield RESULTS, json.write(report.results)
    if "docx" in order.formats:
        from reportgen.writers import docx

        yield "report.docx", docx.write(report.document)
    if "xlsx" in order.formats:
        from reportgen.writers import xlsx

        yield "report.xlsx", xlsx.write(report.document)
    if order.press:
        yield "report.pdf", order.press.collect()
