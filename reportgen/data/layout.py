"""Where the table lies in a grid of cells: its header, and the rows below that are not people."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from reportgen.data.table import PADDING, Column, Table, as_mask
from reportgen.errors import InputError
from reportgen.records import Ints
from reportgen.study.columns import name_key

HEAD = 100
TOTAL = re.compile(r"((grand |sub-?)?totals?|sum)\b\W*", re.IGNORECASE)
AVERAGE = re.compile(r"(overall )?(average|avg|mean|median|sd|std\.? ?dev|count|n|min|max)\W*", re.IGNORECASE)


def heading(cell: str) -> str:
    return " ".join(cell.strip(PADDING).split())


def find_header(head: Sequence[Sequence[str]], wanted: Collection[str]) -> tuple[int, int]:
    """The position of the header among the first rows, and how many of the `wanted` names it holds.

    It is the row with most of those names. Failing that it is the first that is about as full as any, which titles
    are not.
    """
    keys = set(map(name_key, wanted))
    names = [[name_key(name) for name in map(heading, row) if name] for row in head]
    fullest = max(map(len, names), default=0)
    ranks = [(len(keys.intersection(row)), len(row) > 0.6 * fullest) for row in names]
    best = max(ranks, default=(0, False))
    return (ranks.index(best) if ranks else 0), best[0]


def people_only(table: Table) -> Table:
    """The table without its empty rows, repeats of its header, and the totals and notes at its foot."""
    empty = _rows_where_all(table, table.columns, "blank")
    body = np.delete(np.arange(len(table.rows)), empty)
    headers = _rows_where_all(table, [column for column in table.columns if column.name], "name")
    foot = _foot(table, body)
    notes = np.union1d(headers, foot).astype(np.intp)
    kept = np.setdiff1d(body, notes, assume_unique=True)
    if not len(kept):
        raise InputError(f"{table.origin.name} has no rows of data below its header.")
    trimmed = table if len(kept) == len(table.rows) else table.take(kept)
    return replace(trimmed, empty_rows=int((empty < kept[-1]).sum()), note_rows=tuple(table.rows[notes].tolist()))


def _rows_where_all(table: Table, columns: Sequence[Column], are: str) -> Ints:
    rows = np.arange(len(table.rows))
    for column in columns:
        part = column if len(rows) == len(table.rows) else column.take(rows)
        rows = rows[part.blank if are == "blank" else as_mask(pc.equal(part.text, column.name))]
        if not len(rows):
            break
    return rows


def _foot(table: Table, body: Ints) -> list[int]:
    foot: list[int] = []
    tail = body[-12:].tolist()
    # A note is one cell below an empty row. Without that gap it could be a person of whom little is known.
    below_gap = [at for before, at in zip(tail, tail[1:], strict=False) if at > before + 1]  # noqa: RUF007
    for at in reversed(tail[1:]):
        filled = [column for column in table.columns if column.cell(at)]
        first, word = filled[0], filled[0].cell(at)
        lone = len(filled) == 1 < len(table.columns) - 1
        note = lone and (word == "```" or (any(at >= gap for gap in below_gap) and len(word.split()) > 1))
        # "Average" can also be a rating, but a row of averages leaves its text columns blank.
        average = AVERAGE.fullmatch(word) and not any(re.search(r"[^\W\d]", other.cell(at)) for other in filled[1:])
        if not (note or TOTAL.fullmatch(word) or average) or as_mask(pc.equal(first.text, word)).sum() > 1:
            break
        foot.append(at)
    return foot
