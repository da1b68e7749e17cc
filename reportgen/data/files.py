"""Opens a data file as what its first bytes say it is, whatever its extension."""

import re
from collections.abc import Collection
from dataclasses import replace
from glob import escape
from pathlib import Path

import pandas as pd

from reportgen.data.delimited import read_delimited
from reportgen.data.frames import read_frame, read_labelled, read_parquet
from reportgen.data.layout import people_only
from reportgen.data.limits import check_limit
from reportgen.data.numeric import decimal_mark
from reportgen.data.table import Table
from reportgen.data.workbook import read_workbook
from reportgen.errors import InputError, suggestion
from reportgen.study.columns import Source

_SIGNATURES = {
    "workbook": rb"PK\x03\x04|\xd0\xcf\x11\xe0",
    "parquet": rb"PAR1[^ -~]",
    "sav": rb"\$FL[23]",
    "por": rb".{0,60}SPSS PORT FILE",
    "dta": rb"<stata_dta>|[f-s][\x01\x02]\x01",
    "sas7bdat": rb"\x00{12}\xc2\xea\x81\x60",
    "xport": rb"HEADER RECORD\*{7}LIB",
}


def read_table(
    data: Path | pd.DataFrame, source: Source, wanted: Collection[str] = (), measured: Collection[str] = ()
) -> Table:
    """The people's rows of a file. The `wanted` column names show where its header is, and the `measured` ones
    how it writes numbers."""
    if not isinstance(data, Path | pd.DataFrame):
        raise InputError(f"The data must be a pandas DataFrame, not a {type(data).__name__}.")
    table = people_only(_open(data, source, wanted) if isinstance(data, Path) else read_frame(data))
    origin = replace(table.origin, decimal=source.decimal or decimal_mark(table, measured))
    columns = [replace(column, origin=origin) for column in table.columns]
    return replace(table, origin=origin, columns=columns, file=data.name if isinstance(data, Path) else "")


def _open(path: Path, source: Source, wanted: Collection[str]) -> Table:
    if re.search(r"[\x00-\x1f]", str(path)):
        # Between double quotes, TOML reads the \n of data\new.csv as a line break.
        raise InputError(f"The path {str(path)!r} holds a backslash code. Write it with forward slashes.")
    try:
        with path.open("rb") as file:
            start = file.read(100)
    except OSError as error:
        beside = [file.name for file in path.parent.glob(f"*{escape(path.suffix)}") if file != path]
        hint = suggestion(path.name, beside) if isinstance(error, FileNotFoundError) else ""
        raise InputError(f"Cannot read the data file {path}: {error.strerror}. {hint}".strip()) from None
    check_limit("megabytes", path.stat().st_size / 1e6, str(path), "Save a copy with only the columns in use.")
    kind = next((kind for kind, signature in _SIGNATURES.items() if re.match(signature, start, re.DOTALL)), None)
    if source.sheet and kind != "workbook":
        raise InputError(f"{path} is not a workbook, so it has no `sheet`. Remove that key.")
    if not kind:
        return read_delimited(path, wanted, source.encoding)
    try:
        if kind == "workbook":
            return read_workbook(path, wanted, source.sheet)
        return read_parquet(path) if kind == "parquet" else read_labelled(path, kind)
    except InputError, MemoryError:
        raise
    except Exception as error:
        # Each reader has its own family of errors for a file that is cut short or locked.
        remedy = "If it is damaged or has a password, save it again without one."
        raise InputError(f"Cannot read {path}: {error}. {remedy}") from error
