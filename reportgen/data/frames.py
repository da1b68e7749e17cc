"""Tables whose cells have types: DataFrames, and Parquet, SPSS, Stata and SAS files."""

import datetime
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from reportgen.data.layout import heading
from reportgen.data.limits import check_shape
from reportgen.data.table import Column, Origin, Table
from reportgen.records import Floats
from reportgen.study.base import as_label

EXACT_INTEGERS = 2**53
TRUTHS = {"0": "False", "1": "True"}


def read_frame(frame: pd.DataFrame, name: str = "the DataFrame") -> Table:
    check_shape(name, rows=len(frame), columns=frame.shape[1])
    if levels := [level for level in frame.index.names if level is not None and level not in frame.columns]:
        frame = frame.reset_index(levels)
    origin, rows = Origin(name, has_cases=True), np.arange(len(frame)) + 2
    columns = [
        Column(heading(as_text(name)), origin, rows, *_cells(series), TRUTHS if series.dtype.kind == "b" else {})
        for name, series in frame.items()
    ]
    return Table(origin, rows, columns)


def read_parquet(path: Path) -> Table:
    import pyarrow.parquet

    with pyarrow.parquet.ParquetFile(path) as file:
        check_shape(str(path), rows=file.metadata.num_rows, columns=file.metadata.num_columns)
        return read_frame(file.read().to_pandas(types_mapper={pa.int64(): pd.Int64Dtype()}.get), str(path))


def format_catalog(path: Path) -> Path | None:
    """SAS keeps value labels in a file of their own."""
    beside = (path.with_suffix(".sas7bcat"), path.with_name("formats.sas7bcat"))
    return next((file for file in beside if path.suffix.lower() == ".sas7bdat" and file.is_file()), None)


def read_labelled(path: Path, kind: str) -> Table:
    """Codes and their labels are kept apart. Values that the file declares missing arrive as blanks."""
    import pyreadstat

    read = getattr(pyreadstat, f"read_{kind}")
    _, about = read(path, metadataonly=True)
    check_shape(str(path), rows=about.number_rows or 0, columns=about.number_columns)
    frame, about = read(path)
    labels = about.variable_value_labels
    if catalog := format_catalog(path):
        formats = pyreadstat.read_sas7bcat(catalog)[1].value_labels
        labels = {name: formats.get(format_name, {}) for name, format_name in about.variable_to_label.items()}
    singles = [name for name, stored in about.readstat_variable_types.items() if stored == "float"]
    table = read_frame(frame.astype({name: "float32" for name in singles if frame[name].dtype.kind == "f"}), str(path))
    columns = [
        replace(
            column,
            value_labels={as_text(code).strip(): label for code, label in labels.get(name, {}).items()},
            title=heading(about.column_names_to_labels.get(name) or "") or None,
        )
        for name, column in zip(frame.columns, table.columns, strict=True)
    ]
    return replace(table, columns=columns)


def as_text(cell: Any) -> str:
    if isinstance(cell, datetime.datetime) and cell.time() == datetime.time():
        cell = cell.date()
    return cell.decode(errors="replace") if isinstance(cell, bytes) else str(as_label(cell))


def mixed_cells(cells: Sequence[Any]) -> tuple[pa.Array | None, Floats]:
    """The text and the stored numbers of cells of any type."""
    numeric = [type(cell) is float or _is_number(cell) for cell in cells]
    stored = np.array([cell if is_number else np.nan for cell, is_number in zip(cells, numeric, strict=True)], float)
    text = ["" if is_number else as_text(cell) for cell, is_number in zip(cells, numeric, strict=True)]
    return (pa.array(text, pa.string()) if any(text) else None), stored


def _is_number(cell: Any) -> bool:
    if isinstance(cell, int | np.integer):
        # A long ID would lose its last digits as a float.
        return not isinstance(cell, bool) and abs(int(cell)) < EXACT_INTEGERS
    return isinstance(cell, float | np.floating | Decimal)


def _cells(series: pd.Series) -> tuple[pa.Array | None, Floats | None]:
    kind = series.dtype.kind
    if isinstance(series.dtype, pd.StringDtype) or (kind in "iu" and (series.abs() >= EXACT_INTEGERS).any()):
        return pa.table({"": series})[0].cast(pa.string()).combine_chunks(), None
    if series.dtype.name in ("float32", "Float32", "float[pyarrow]"):
        # By way of its shortest decimal, or a single-precision 3.1 would fall below a cut of 3.1.
        return None, np.asarray(pa.array(series).cast(pa.string()).cast(pa.float64()))
    if kind in "iufb":
        return None, series.to_numpy(float, na_value=np.nan)
    if kind == "M" or isinstance(series.dtype, pd.CategoricalDtype):
        codes, distinct = pd.factorize(series)
        text, stored = mixed_cells([*distinct.tolist(), ""])
        return text and text.take(codes % len(stored)), stored[codes]
    return mixed_cells(series.astype(object).where(series.notna(), "").tolist())
