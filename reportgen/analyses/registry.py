"""The analyses, in the order in which a report gives them."""

from importlib import import_module
from typing import Any

from reportgen.data.dataset import Dataset
from reportgen.document.blocks import Section
from reportgen.document.wording import Wording

# Each key of results.json, with the folder whose `compute` and `sections` it comes from.
ANALYSES = {
    "rows": "rows",
    "prediction": "prediction",
    "validity": "validity",
    "adverse_impact": "impact",
    "item_profiles": "items",
}


def compute(key: str, dataset: Dataset) -> Any:
    """The analysis's frozen records: an empty tuple if the study does not call for it."""
    return import_module(f"reportgen.analyses.{ANALYSES[key]}.compute").compute(dataset)


def sections(key: str, records: Any, dataset: Dataset, say: Wording) -> list[Section]:
    if not records:
        return []
    return list(import_module(f"reportgen.analyses.{ANALYSES[key]}.section").sections(records, dataset.study, say))
