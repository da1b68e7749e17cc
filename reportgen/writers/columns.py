"""Fits a table to the width of the text: its type size, its column widths and the alignment of its decimals.

Widths are estimated here, in ems, because letting the page engine measure every cell would double its time.
"""

import math
import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from reportgen.document.blocks import Cell, Row, Table, plain
from reportgen.document.canvas import WIDTH
from reportgen.document.numbers import Number

POINTS = WIDTH * 72
SIZES = (9, 8.5, 8, 7.5, 7)
# These three are also in styles/report.css.
GUTTER = 0.8
WIDE_GUTTER = 1.8
NARROW = 0.6

TALL = 20  # rows of more lines than this are not kept together
LONGEST_WORD = 11  # a longer one is broken
COMFORTABLE = 9  # wrapped text gets this much before the type stays large

# Source Sans: exact for what numbers are made of, generous for letters.
_CLASSES = {"0123456789−+<>=": 0.497, ".,:; \xa0ijl’'": 0.249, "ftrI()[]-/": 0.35, "%mwMW": 0.824, "—@": 0.95}
_EMS = {letter: width for letters, width in _CLASSES.items() for letter in letters}
_BOLD = 1.05
_FIGURES = re.compile(r"(to|[\W\d]){1,32}")  # such as an interval, which reads badly on two lines
_WHOLE_PART = re.compile(r"[^\d.]*[\d,]*")


@dataclass(frozen=True, slots=True)
class Part:
    """Columns that stand side by side. A table has several parts only if the smallest type cannot hold it."""

    columns: Sequence[int]
    shares: Sequence[float]  # of the table's width


@dataclass(frozen=True, slots=True)
class Group:
    rows: range
    together: bool  # on one page


@dataclass(frozen=True, slots=True)
class Fit:
    size: float  # in points
    narrow: bool  # so little is in it that the full width would part the labels from their numbers
    parts: Sequence[Part]
    groups: Sequence[Group]
    pads: Sequence[Sequence[int]]  # by row and column: hundredths of an em that line up the decimal points
    lines: int  # about how tall it is


@dataclass(frozen=True, slots=True)
class _Need:
    least: float  # without breaking a word or a number
    fair: float
    most: float  # without wrapping a cell
    heading: float  # without wrapping the heading either


def _ems(text: str) -> float:
    return sum(_EMS.get(letter) or _other(letter) for letter in text)


def _other(letter: str) -> float:
    return 1 if unicodedata.east_asian_width(letter) in "WF" else 0.64 if letter.isupper() else 0.53


def _pads(cells: Sequence[Cell]) -> list[int]:
    tails = [_ems(_WHOLE_PART.sub("", cell.text, count=1)) if isinstance(cell, Number) else None for cell in cells]
    longest = max((tail for tail in tails if tail is not None), default=0)
    return [0 if tail is None else round(100 * (longest - tail)) for tail in tails]


def _longest_word(text: str) -> float:
    return min(max(map(_ems, text.split(" "))), LONGEST_WORD)


def _need(heading: str, cells: Sequence[Cell], texts: Sequence[str], pads: Sequence[int], gutter: float) -> _Need:
    widths = [_ems(text) + pad / 100 for text, pad in zip(texts, pads, strict=True)]
    unbroken = (
        width if isinstance(cell, Number) or _FIGURES.fullmatch(text) else _longest_word(text)
        for cell, text, width in zip(cells, texts, widths, strict=True)
    )
    least = max((_longest_word(heading), *unbroken))
    fair = max(least, min(max(widths, default=0), COMFORTABLE), min(_ems(heading) / 2.5, COMFORTABLE))
    most = max((fair, *widths))
    return _Need(*(width * _BOLD + gutter for width in (least, fair, most, max(most, _ems(heading)))))


def _shares(needs: Sequence[_Need], weights: Sequence[float], room: float) -> list[float]:
    """While room lasts, each column gets its least width, its fair one, then all it can use, short columns first."""
    widths = [need.least for need in needs]
    for wants in (
        [need.fair - need.least for need in needs],
        [need.most - need.fair if need.most <= room / 4 else 0 for need in needs],
        [need.most - need.fair if need.most > room / 4 else 0 for need in needs],
        [need.heading - need.most for need in needs],
        [weight * room / sum(weights) for weight in weights],
    ):
        granted = min(max(room - sum(widths), 0) / sum(wants), 1) if any(wants) else 0
        widths = [width + granted * want for width, want in zip(widths, wants, strict=True)]
    return [width / sum(widths) for width in widths]


def _split(needs: Sequence[_Need], repeated: int, room: float) -> list[list[int]]:
    """The columns in as few even parts as fit. Each part repeats the columns that name the rows."""
    names, rest = list(range(repeated)), range(repeated, len(needs))
    for count in range(1, len(rest)):
        step = math.ceil(len(rest) / count)
        parts = [[*names, *rest[at : at + step]] for at in range(0, len(rest), step)]
        if all(sum(needs[column].least for column in part) <= room for part in parts):
            return parts
    return [[*names, column] for column in rest] or [names]


def _size(needs: Sequence[_Need]) -> float:
    roomy = (size for size in SIZES[:3] if sum(need.fair for need in needs) <= POINTS / size)
    tight = (size for size in SIZES[2:] if sum(need.least for need in needs) * 1.08 <= POINTS / size)
    return next(roomy, None) or next(tight, SIZES[-1])


def _lines(part: Part, texts: Sequence[Sequence[str]], room: float) -> list[int]:
    heights = (
        [math.ceil(0.45 * len(text) / (share * room)) for text in texts[at]]
        for at, share in zip(part.columns, part.shares, strict=True)
    )
    return [max(1, *row) for row in zip(*heights, strict=True)]


def _groups(rows: Sequence[Row], lines: Sequence[int]) -> list[Group]:
    """No page ends on a heading row, or leaves fewer than three rows at either end of a table."""
    groups: list[Group] = []
    start = 0
    for at, row in enumerate(rows):
        if at + 1 < len(rows) and (row.style == "heading" or at < 2 or at >= len(rows) - 3):
            continue
        if at == start and groups and not groups[-1].together:
            groups[-1] = Group(range(groups[-1].rows.start, at + 1), together=False)
        else:
            groups.append(Group(range(start, at + 1), together=at > start and sum(lines[start : at + 1]) <= TALL))
        start = at + 1
    return groups


def fit(table: Table, exhibits: Mapping[str, str]) -> Fit:
    rows = [[] if row.style == "heading" else row.cells for row in table.rows]
    texts, pads, needs = [], [], []
    for at, column in enumerate(table.columns):
        cells = [row[at] if at < len(row) else None for row in rows]
        texts.append([plain(cell, exhibits) for cell in cells])
        pads.append(_pads(cells) if column.numeric else [0] * len(rows))
        words_after_numbers = not column.numeric and table.columns[at - 1].numeric
        gutter = 0 if at == 0 else WIDE_GUTTER if words_after_numbers else GUTTER
        needs.append(_need(plain(column.heading, exhibits), cells, texts[at], pads[at], gutter))
    size = _size(needs)
    narrow = sum(need.heading for need in needs) < 0.7 * NARROW * POINTS / size
    room = POINTS / size * (NARROW if narrow else 1)
    names = 2 if len(needs) > 2 and not table.columns[1].numeric else 1
    parts = [
        Part(part, _shares([needs[at] for at in part], [table.columns[at].width for at in part], room))
        for part in _split(needs, names, room)
    ]
    lines = [sum(row) for row in zip(*(_lines(part, texts, room) for part in parts), strict=True)]
    return Fit(size, narrow, parts, _groups(table.rows, lines), list(zip(*pads, strict=True)), sum(lines))
