"""The analyses, in the order in which a report gives them. Each is loaded only for a study that may need it."""

from collections.abc import Callable
from importlib import import_module
from typing import Any

from reportgen.data.dataset import Dataset
from reportgen.document.blocks import Section
from reportgen.document.wording import Wording
from reportgen.study.model import Study

# Each key of results.json, with the folder whose `compute` and `sections` it comes from, and when it may apply.
ANALYSES: dict[str, tuple[str, Callable[[Study], object]]] = {
    "rows": ("rows", lambda study: not study.summary),
    "prediction": ("prediction", lambda study: study.criterion or study.summary),
    "validity": ("validity", lambda study: study.criterion),
    "adverse_impact": ("impact", lambda study: study.score or study.decision),
    "item_profiles": ("items", lambda study: study.items),
}


def compute(key: str, dataset: Dataset) -> Any:
    """The analysis's frozen records: an empty tuple if the study does not call for it."""
    folder, may_apply = ANALYSES[key]
    return import_module(f"reportgen.analyses.{folder}.compute").compute(dataset) if may_apply(dataset.study) else ()


def sections(key: str, records: Any, dataset: Dataset, say: Wording) -> list[Section]:
    if not records:
        return []
    return list(import_module(f"reportgen.analyses.{ANALYSES[key][0]}.section").sections(records, dataset.study, say))
