"""Delimited text. Every cell stays text, so that `NA` and `01` survive."""

import csv
import io
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import batched, islice, zip_longest
from pathlib import Path
from typing import TYPE_CHECKING

import chardet
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from reportgen.data.layout import HEAD, find_header, heading
from reportgen.data.limits import check_shape
from reportgen.data.table import Column, Origin, Table, as_mask
from reportgen.errors import InputError

if TYPE_CHECKING:
    from _csv import Reader

SEPARATORS = "\t;|, "
# A table of numbers has too few words to tell code pages apart: given them all, the detector reads Métis as Chinese.
ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
QUOTING = "Put quotes around a cell that holds the separator, and close every quote that opens a cell."


def read_delimited(path: Path, wanted: Collection[str], encoding: str | None) -> Table:
    data = _as_utf8(path, encoding)
    check_shape(str(path), rows=data.count(b"\n") - HEAD)
    separator = max(SEPARATORS, key=lambda separator: _fit(_head(data, separator), separator, wanted))
    head = _head(data, separator)
    at, _ = find_header(head, wanted)
    if not any(map(any, head)):
        raise InputError(f"{path} is empty, or does not begin with a table.")
    names = [heading(cell) for cell in head[at]]
    check_shape(str(path), columns=len(names))
    records = _records(data, separator)
    list(islice(records, at + 1))
    if _has_row_names(data, separator, len(names), head[at + 1 :]):
        names.insert(0, "")
    # A separator at the end of each row but the header makes empty columns, which are dropped.
    width = max(len(names), len(next(filter(None, head[at + 1 :]), ())))
    cells = _regular(data, separator, records.line_num, width)
    if cells is None or (
        width > len(names) and any(pc.any(pc.not_equal(extra, "")).as_py() for extra in cells[_named(names) :])
    ):
        cells = _irregular(records, names, at + 2, path)
    origin = Origin(str(path), "." if separator == "," else None, "," if separator == ";" else ".")
    rows = np.arange(len(cells[0])) + at + 2
    columns = [Column(name, origin, rows, text) for name, text in zip(names, cells, strict=False)]
    if b'"' in data:
        _refuse_swallowed_rows(columns, separator)
    return Table(origin, rows, columns, at + 1)


def _as_utf8(path: Path, encoding: str | None) -> bytes:
    data = path.read_bytes()
    if not encoding and data:
        # The detector reads a window of the file, which has to be where the accented letters start.
        start = int((np.frombuffer(data, np.uint8) > 127).argmax()) // 4096 * 4096
        window = data[start : start + 200_000]
        encoding = chardet.detect(window, include_encodings=ENCODINGS)["encoding"]
    try:
        return data.decode(encoding or "utf-8").removeprefix("\ufeff").encode()
    except LookupError:
        raise InputError(f'"{encoding}" is not a known `encoding`. Try "utf-8" or "windows-1252".') from None
    except UnicodeError:
        raise InputError(
            f"{path} cannot be read as text, a workbook, or an SPSS, Stata, SAS or Parquet file. "
            'Save it again as "CSV UTF-8", or name its `encoding` in the study file.'
        ) from None


def _records(data: bytes, separator: str) -> Reader:
    lines = io.TextIOWrapper(io.BytesIO(data), encoding="utf-8", newline="")
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _head(data: bytes, separator: str) -> list[list[str]]:
    head = []
    # The wrong separator can make a quote run on past the longest cell allowed.
    with suppress(csv.Error):
        for record in islice(_records(data, separator), HEAD):
            head.append(record)
    return head


def _fit(head: list[list[str]], separator: str, wanted: Collection[str]) -> tuple[int, bool, int]:
    """How well a separator fits: by the names that it finds, and then by how many rows it splits alike."""
    width, alike = max(Counter(map(len, filter(None, head))).items(), key=lambda pair: pair[::-1], default=(0, 0))
    return find_header(head, wanted)[1], width > 1 and separator != " ", alike * (width > 1)


def _has_row_names(data: bytes, separator: str, width: int, body: list[list[str]]) -> bool:
    """R's write.table starts each row with a quoted row name, for which the header has no cell."""
    body = list(filter(None, body))
    if not body or not all(len(row) == width + 1 and row[-1] and row[0].isdigit() for row in body):
        return False
    return data.startswith(b'"') and f'\n"{body[0][0]}"{separator}'.encode() in data[:1_000_000]


def _regular(data: bytes, separator: str, skipped_lines: int, width: int) -> list[pa.Array] | None:
    """The columns by Arrow's fast parser, or None if rows differ in width or quotes are padded."""
    quoted = b'"' in data
    if separator == " " or (quoted and f'{separator} "'.encode() in data):
        return None
    names = list(map(str, range(width)))
    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(data),
            pyarrow.csv.ReadOptions(skip_rows=skipped_lines, column_names=names),
            pyarrow.csv.ParseOptions(delimiter=separator, newlines_in_values=quoted, ignore_empty_lines=False),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
        )
    except pa.ArrowInvalid:
        return None
    return [column.combine_chunks() for column in table.columns]


def _irregular(records: Reader, names: list[str], first_row: int, path: Path) -> list[pa.Array]:
    chunks: list[list[pa.Array]] = [[] for _ in names]
    for batch in batched(_checked(records, names, first_row, path), 20_000, strict=False):
        # The header leads each batch, so that it has every column however short its rows are.
        for chunk, cells in zip(chunks, zip_longest(names, *batch), strict=False):
            chunk.append(pa.array(cells[1:], pa.string()))
    return [pa.chunked_array(chunk, pa.string()).combine_chunks() for chunk in chunks]


def _named(names: list[str]) -> int:
    """How many columns there are up to the last that has a name."""
    return max((at for at, name in enumerate(names, 1) if name), default=1)


def _checked(records: Reader, names: list[str], first_row: int, path: Path) -> Iterator[list[str]]:
    named = _named(names)
    spaced = records.dialect.delimiter == " "
    row = first_row - 1
    try:
        for row, record in enumerate(records, first_row):
            too_many = len(record) > len(names) and any(map(str.strip, record[named:]))
            # Between spaces, nothing shows which cell was left out.
            if too_many or (spaced and 0 < sum(map(bool, record)) < named):
                remedy = "Write NA for a missing number, and put quotes around text with spaces." if spaced else QUOTING
                raise InputError(
                    f"{path}, row {row} has {len(record)} cells, but the header has {len(names)}. {remedy}"
                )
            yield record
    except csv.Error:
        raise InputError(f"{path}, row {row + 1}: a quote opens a cell and is never closed. {QUOTING}") from None


def _refuse_swallowed_rows(columns: list[Column], separator: str) -> None:
    """A stray quote turns the rows after it into one cell, and those people would vanish."""
    mark = f"\\x{ord(separator):02x}"
    whole_row = rf"[\r\n]([^\r\n{mark}]*{mark}){{{min(max(len(columns) - 1, 1), 50)}}}"
    for column in columns:
        if separator != " " and (swallowed := as_mask(pc.match_substring_regex(column.raw, whole_row))).any():
            raise InputError(
                f'{column.origin.name}, row {column.rows[swallowed.argmax()]}, column "{column.name}": '
                f"a quote opens this cell and runs on into the rows below. {QUOTING}"
            )
