"""Cells as numbers. A column is read under one convention, and what could be read two ways is refused."""

import re
from collections.abc import Collection, Iterable
from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reportgen.data.table import Column, Table, as_mask
from reportgen.records import Floats, Mask
from reportgen.study.columns import name_key

MISSING_MARKS = frozenset(
    ("", *". - -- – — na n/a n.a. <na> nan null none missing #n/a #null! #div/0!".split())  # noqa: SIM905
)
LARGEST = 1e100
_GAPS = " '’"
_UNIT = re.compile("[%$€£¥]")


def _pattern(decimal: str) -> str:
    point, other = re.escape(decimal), "," if decimal == "." else "."
    return rf"^[+-]?((\d+|[1-9]\d{{0,2}}([{other}{_GAPS}]\d{{3}})+)({point}\d*)?|{point}\d+)([eE][+-]?\d+)?$"


def number_in(text: str) -> float | None:
    """The number that a label or a `missing` value spells, if any."""
    return float(text) if re.fullmatch(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?", text) else None


def numbers_in(texts: Iterable[str]) -> list[float]:
    return [number for text in texts if (number := number_in(text)) is not None]


def decimal_mark(table: Table, measured: Collection[str]) -> str | None:
    """The file's decimal mark, from the first rows of columns that can be read only one way.

    Only a `measured` column can overrule the separator's usual mark, since in another "1,3" may be a list of codes.
    """
    keys = set(map(name_key, measured))
    if shown := _marks_shown(column for column in table.columns if name_key(column.name) in keys):
        return shown.pop() if len(shown) == 1 else None
    if shown := _marks_shown(table.columns[:200]):
        return table.origin.usual if shown == {table.origin.usual} else None
    return table.origin.decimal


def _marks_shown(columns: Iterable[Column]) -> set[str]:
    texts = (_without_marks(pc.utf8_trim_whitespace(each.raw[:1000]), ()) for each in columns if each.raw is not None)
    fitting = ([mark for mark in ".," if not _misfits(text, mark).any()] for text in texts)
    return {marks[0] for marks in fitting if len(marks) == 1}


def to_numbers(column: Column, missing: Collection[str] = ()) -> Floats:
    """NaN for a blank, a usual mark such as NA, or one of the `missing` values."""
    return split_numbers(column, missing)[0]


def split_numbers(column: Column, missing: Collection[str]) -> tuple[Floats, Floats]:
    """As `to_numbers`, along with the numbers that were dropped as `missing`."""
    codes = numbers_in(missing)
    values = np.full(len(column.rows), np.nan) if column.stored is None else column.stored
    if column.raw is not None:
        values = np.where(np.isnan(values), _parse(column, missing, codes), values)
    declared = np.isin(values, codes)
    if (endless := (np.abs(values) > LARGEST) & ~declared).any():
        column.refuse(endless, "is not a usable number", "Correct it, or leave the cell blank.")
    return np.where(declared, np.nan, values), values[declared]


def is_numeric(column: Column, missing: Collection[str] = ()) -> bool:
    """Whether most cells are numbers, so that any other is a slip and not a category."""
    text = _tidy(_without_marks(column.text[:100_000], missing))[0]
    words = int((_misfits(text, ".") & _misfits(text, ",")).sum())
    stored = 0 if column.stored is None else int((~np.isnan(column.stored[:100_000])).sum())
    return bool(2 * words < len(text) - text.null_count + stored)


def _without_marks(text: pa.Array, missing: Collection[str]) -> pa.Array:
    marks = pa.array([*MISSING_MARKS, *(value.strip().lower() for value in missing if number_in(value) is None)])
    return pc.if_else(pc.is_in(pc.utf8_lower(text), marks), None, text)


def _tidy(text: pa.Array) -> tuple[pa.Array, Mask]:
    """The cells in plain characters, without the column's percent or currency sign, and which had a percent sign."""
    if not pc.all(pc.string_is_ascii(text)).as_py():
        text = pc.replace_substring(pc.utf8_normalize(text, "NFKC"), "−", "-")
    signed = as_mask(pc.match_substring_regex(text, _UNIT.pattern))
    if not signed.any():
        return text, signed
    unit = _UNIT.findall(text[int(signed.argmax())].as_py())[0]
    return pc.replace_substring_regex(text, rf"^([+-]?)[{unit}] ?| ?[{unit}]$", r"\1"), signed & (unit == "%")


def _misfits(text: pa.Array, decimal: str) -> Mask:
    return as_mask(pc.invert(pc.match_substring_regex(text, _pattern(decimal))))


def _read(text: pa.Array, decimal: str) -> Floats:
    digits = pc.replace_substring_regex(text, f"[{',' if decimal == '.' else '.'}{_GAPS}]|^\\+", "")
    return np.asarray(pc.replace_substring(digits, ",", ".").cast(pa.float64()))


def _parse(column: Column, missing: Collection[str], codes: list[float]) -> Floats:
    text = _without_marks(column.text, missing)
    # Plain numbers need none of the patterns below. A point in a file of decimal commas makes the cast fail.
    with suppress(pa.ArrowInvalid):
        if column.origin.decimal == ".":
            return np.asarray(text.cast(pa.float64()))
        if column.origin.decimal == ",":
            return np.asarray(pc.replace_substring(pc.replace_substring(text, ".", "?"), ",", ".").cast(pa.float64()))
    text, percents = _tidy(text)
    misfits = {mark: _misfits(text, mark) for mark in ".,"}
    readings = {mark: _read(text, mark) for mark in ".," if not misfits[mark].any()}
    if not readings:
        _refuse_text(column, misfits)
    values = readings.popitem()[1] if len(readings) == 1 else _settle(column, readings)
    if percents.any():
        bare = ~percents & ~np.isnan(values) & ~np.isin(values, [0, *codes])
        if (bare := bare if column.stored is None else bare | ~np.isnan(column.stored)).any():
            column.refuse(bare, "has no percent sign, as other cells do", "Write the whole column one way.")
    return values


def _refuse_text(column: Column, misfits: dict[str, Mask]) -> None:
    if (words := misfits["."] & misfits[","]).any():
        value = column.cell(int(words.argmax()))[:60]
        column.refuse(words, "is not a number", f'Correct it, or if it means no value, add missing = ["{value}"].')
    fewer = min(misfits.values(), key=np.count_nonzero)
    column.refuse(fewer, "uses another decimal mark than other cells", "Write the whole column one way.")


def _settle(column: Column, readings: dict[str, Floats]) -> Floats:
    """Chooses between two readings that both fit, as they do for 1.234."""
    origin, point, comma = column.origin, readings["."], readings[","]
    differ = (point != comma) & ~np.isnan(point)
    if origin.decimal or not differ.any():
        return readings[origin.decimal or "."]
    usual = readings[origin.usual]
    as_decimals = np.array_equal(usual, np.where(np.abs(point) < np.abs(comma), point, comma), equal_nan=True)
    # 1.200 among 950 and 980 is hardly a decimal.
    plain = np.abs(usual[~differ] if column.stored is None else column.stored)
    if not as_decimals or (plain > 10 * np.abs(usual[differ]).max()).any():
        remedy = 'Give the file\'s decimal mark in the study file: decimal = "." or decimal = ",".'
        column.refuse(differ, "could have a decimal mark or a thousands separator", remedy)
    return usual
