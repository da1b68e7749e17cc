"""Where the table lies in a grid of cells: its header, and the rows below that are not people."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pyarrow.compute as pc

from reportgen.data.table import PADDING, Column, Table, as_mask
from reportgen.errors import InputError
from reportgen.records import Ints
from reportgen.study.columns import name_key

HEAD = 100
TOTAL = re.compile(r"(grand |sub-?)?totals?\W*", re.IGNORECASE)
_SUMMARY = re.compile(r"(overall )?(average|avg|mean|sum)\W*", re.IGNORECASE)
_STATISTIC = re.compile(r"(median|sd|std\.? ?dev|count|n|min|max)\W*", re.IGNORECASE)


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
    notes = np.union1d(headers, [*_underline(table, body), *_foot(table, body)]).astype(np.intp)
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


def _underline(table: Table, body: Ints) -> list[int]:
    """Database tools put a row of dashes below the header."""
    return [at for at in body[:1].tolist() if not any(column.cell(at).strip("-=:+ ") for column in table.columns)]


def _foot(table: Table, body: Ints) -> list[int]:
    tail = body[-12:].tolist()
    filled = {at: [(column, cell) for column in table.columns if (cell := column.cell(at))] for at in tail}
    # Max may be a name, unless it stands with a total or a mean.
    summed = any(pattern.fullmatch(cells[0][1]) for cells in filled.values() for pattern in (TOTAL, _SUMMARY))
    gap = min((at for before, at in pairwise(tail) if at > before + 1), default=len(table.rows))
    foot = []
    for at in reversed(tail[1:]):
        (first, word), *others = filled[at]
        # Without an empty row above it, a lone cell could be a person of whom little is known.
        note = not others and (word == "```" or (at >= gap and " " in word and len(table.columns) > 2))
        # "Average" can also be a rating, but a row of averages has no other words.
        statistic = summed and (_SUMMARY.fullmatch(word) or _STATISTIC.fullmatch(word))
        summary = TOTAL.fullmatch(word) or (statistic and not any(re.search(r"[^\W\d]", cell) for _, cell in others))
        if not (note or summary) or as_mask(pc.equal(first.text, word)).sum() > 1:
            break
        foot.append(at)
    return foot
