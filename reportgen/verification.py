"""Recomputes a finished report, and says what differs from what was delivered."""

import json
import math
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from reportgen import pipeline, provenance
from reportgen.errors import InputError
from reportgen.provenance import Input
from reportgen.study.load import build_study

# Another processor or library build may differ in the last digits.
TOLERANCE = 1e-8
NAMING_KEYS = ("score", "criterion", "hurdle", "group", "subset", "label", "focal", "name")


def verify(folder: Path | str, *, inputs: Path | str | None = None, data: pd.DataFrame | None = None) -> list[str]:
    """What differs, a sentence each; nothing if the report stands.

    `inputs` is the folder that now holds the data and study files, if they have moved. `data` is the DataFrame that the
    report was made from, if it was made from one.
    """
    folder = Path(folder)
    record = provenance.read(folder)
    try:
        paths = {each["path"]: folder / each["path"] for each in record["inputs"] if each["path"]}
        if inputs is not None:
            paths = {name: Path(inputs, path.name).resolve() for name, path in paths.items()}
        faults = [*_changed_files(folder, record["files"]), *_changed_inputs(record["inputs"], paths, data)]
        typed = {
            key: _relocated(value, paths) for key, value in record["study"].items() if key not in ("look", "templates")
        }
        split = record["split"]
    except LookupError, TypeError, AttributeError:
        raise InputError(f"{folder / provenance.NAME} is not a record that reportgen wrote.") from None
    try:
        for part in pipeline.parts(build_study(typed, str(folder / provenance.NAME), folder), data, split):
            recomputed = pipeline.results(pipeline.analysed(part.dataset))
            faults += _changed_results(folder, part.prefix + pipeline.RESULTS, recomputed)
    except InputError as error:
        faults.append(f"The results could not be recomputed. {error}")
    return faults


def _changed_files(folder: Path, files: Mapping[str, str]) -> Iterator[str]:
    for name, digest in files.items():
        if not (folder / name).is_file():
            yield f"{name} is missing."
        elif (now := Input.of_file("data", folder / name).sha256) != digest:
            yield f"{name} has changed: its SHA-256 is {now}, not {digest}."


def _changed_inputs(
    inputs: list[dict[str, str]], paths: Mapping[str, Path], data: pd.DataFrame | None
) -> Iterator[str]:
    for each in inputs:
        role, digest = each["role"], each["sha256"]
        if role == "frame":
            if data is None:
                raise InputError(
                    "This report was made from a DataFrame. Check it with reportgen.verify(folder, data=frame)."
                )
            if Input.of_frame(data).sha256 != digest:
                yield "The DataFrame is not the one that the report was made from."
        elif path := paths.get(each["path"]):
            if not path.is_file():
                yield f"The {role} file {path} is missing. If it has moved, name its folder with --inputs."
            elif (now := Input.of_file("data", path).sha256) != digest:
                yield f"The {role} file {path.name} has changed: its SHA-256 is {now}, not {digest}."


def _relocated(value: Any, paths: Mapping[str, Path], key: str = "data") -> Any:
    """The study's value, with each data file where it is now."""
    if isinstance(value, list):
        return [_relocated(item, paths, key) for item in value]
    if isinstance(value, dict):
        return {name: _relocated(item, paths, name) for name, item in value.items()}
    return paths[value].resolve() if key == "data" and isinstance(value, str) and value in paths else value


def _changed_results(folder: Path, name: str, recomputed: Mapping[str, Any]) -> Iterator[str]:
    try:
        delivered = json.loads((folder / name).read_bytes())
    except OSError, ValueError:
        yield f"{name} cannot be read as JSON, so no result could be compared."
        return
    yield from (f"{name}: {difference}" for difference in _differences(delivered, recomputed, ""))


def _differences(delivered: Any, recomputed: Any, where: str) -> Iterator[str]:
    if isinstance(delivered, dict) and isinstance(recomputed, dict):
        # A later release may add fields, so only those that were delivered are compared.
        for key, value in delivered.items():
            yield from _differences(value, recomputed.get(key), f"{where}.{key}".lstrip("."))
    elif isinstance(delivered, list) and isinstance(recomputed, list):
        if len(delivered) != len(recomputed):
            yield f"{where} has {len(delivered)} entries, but {len(recomputed)} when recomputed."
        for at, (old, new) in enumerate(zip(delivered, recomputed, strict=False)):
            names = [old[key] for key in NAMING_KEYS if isinstance(old, dict) and isinstance(old.get(key), str)]
            yield from _differences(old, new, f"{where}[{', '.join(names) or at}]")
    elif not _same(delivered, recomputed):
        yield f"{where} is {json.dumps(delivered)[:80]}, but {json.dumps(recomputed)[:80]} when recomputed."


def _same(delivered: Any, recomputed: Any) -> bool:
    if isinstance(delivered, float) and isinstance(recomputed, float):
        return math.isclose(delivered, recomputed, rel_tol=TOLERANCE, abs_tol=1e-12)
    return bool(delivered == recomputed)
