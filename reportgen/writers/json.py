"""Result records as strict JSON."""

import json
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from numbers import Integral, Real
from typing import Any

from reportgen.records import NotComputed

SCHEMA = 1


def published(value: Any) -> Any:
    """Plain dicts, lists and numbers, without the fields that are marked UNPUBLISHED."""
    if value is None or isinstance(value, str | bool):
        return value
    if isinstance(value, float):
        return float(value)
    if isinstance(value, NotComputed):
        return None
    if is_dataclass(value):
        value = {f.name: getattr(value, f.name) for f in fields(value) if f.metadata.get("published", True)}
    if isinstance(value, Mapping):
        reasons = {f"{key}_reason": item.reason for key, item in value.items() if isinstance(item, NotComputed)}
        return {str(key): published(item) for key, item in value.items()} | reasons
    if isinstance(value, list | tuple):
        return [published(item) for item in value]
    if isinstance(value, Real):
        return int(value) if isinstance(value, Integral) else float(value)
    return published(value.tolist())


def write(content: Mapping[str, Any]) -> bytes:
    return (json.dumps(content, indent=1, ensure_ascii=False, allow_nan=False) + "\n").encode()
