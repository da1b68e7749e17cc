"""A file's cells, before anything is known of what they mean."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NoReturn

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reportgen.errors import InputError, suggestion
from reportgen.records import Floats, Ints, Mask
from reportgen.study.base import as_label
from reportgen.study.columns import name_key

PADDING = " \t\r\n\0\x1a\N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}\N{ZERO WIDTH SPACE}\N{IDEOGRAPHIC SPACE}\ufeff"


@dataclass(frozen=True, slots=True)
class Origin:
    """A file or sheet. `decimal` is its decimal mark, if known; `usual` is the one that goes with its separator."""

    name: str
    decimal: str | None = None
    usual: str = "."
    has_cases: bool = False  # its own program numbers rows without the header


@dataclass(frozen=True)
class Column:
    """Each cell is text, a stored number, or blank in both. `rows` are numbered as in a spreadsheet."""

    name: str
    origin: Origin
    rows: Ints
    raw: pa.Array | None = None
    stored: Floats | None = None
    value_labels: Mapping[str, str] = field(default_factory=dict)
    title: str | None = None  # the file's variable label

    @cached_property
    def text(self) -> pa.Array:
        """The text cells without their padding, and "" for the others."""
        if self.raw is None:
            return pa.repeat("", len(self.rows))
        return pc.utf8_trim(self.raw.fill_null(""), PADDING)

    @property
    def blank(self) -> Mask:
        no_text = as_mask(pc.equal(self.text, ""))
        return no_text if self.stored is None else no_text & np.isnan(self.stored)

    @cached_property
    def distinct(self) -> int:
        """How many different cells there are, apart from blanks."""
        numbers = 0 if self.stored is None else len(np.unique(self.stored[~np.isnan(self.stored)]))
        return numbers + int(pc.sum(pc.not_equal(self.text.unique(), ""), min_count=0).as_py())

    def take(self, at: Ints) -> Column:
        """The cells at these positions, and a blank for each -1."""
        absent = at < 0
        raw = None if self.raw is None else self.raw.take(pa.array(at, mask=absent))
        stored = None if self.stored is None else np.where(absent, np.nan, self.stored[at])
        return replace(self, rows=self.rows[at], raw=raw, stored=stored)

    def cell(self, at: int) -> str:
        if self.stored is not None and not np.isnan(self.stored[at]):
            return str(as_label(float(self.stored[at])))
        return "" if self.raw is None else str(self.raw[at].as_py() or "").strip(PADDING)

    @property
    def place(self) -> str:
        return f'{self.origin.name}, column "{self.name}"'

    def refuse(self, faulty: Mask, problem: str, remedy: str) -> NoReturn:
        """Stops at the first of the faulty cells."""
        at, more = int(faulty.argmax()), int(faulty.sum()) - 1
        case = f" (case {self.rows[at] - 1})" if self.origin.has_cases else ""
        value = f'"{cell[:60]}"' if (cell := self.cell(at)) else "a blank"
        others = f" ({more:,} more {'cells are' if more > 1 else 'cell is'} like it)" if more else ""
        where = f'{self.origin.name}, row {self.rows[at]}{case}, column "{self.name}"'
        raise InputError(f"{where}: {value} {problem}{others}. {remedy}")


@dataclass(frozen=True, slots=True)
class Table:
    origin: Origin
    rows: Ints
    columns: Sequence[Column]
    header_row: int = 1
    file: str = ""  # without its folder; empty for a DataFrame
    sheet: str | None = None  # named only if the workbook has several
    empty_rows: int = 0
    note_rows: tuple[int, ...] = ()  # totals, footnotes and repeats of the header

    def has(self, name: str) -> bool:
        return any(name_key(column.name) == name_key(name) for column in self.columns)

    def column(self, name: str) -> Column:
        found = [column for column in self.columns if column.name == name] or [
            column for column in self.columns if name_key(column.name) == name_key(name)
        ]
        if not found:
            hint = suggestion(name, [column.name for column in self.columns if column.name])
            raise InputError(f'{self.origin.name} has no column "{name}". {hint}')
        if len(found) > 1:
            raise InputError(
                f'{self.origin.name}, row {self.header_row}: {len(found)} columns are called "{name}". '
                "Rename all but the one that the study should use."
            )
        return found[0]

    def take(self, at: Ints) -> Table:
        return replace(self, rows=self.rows[at], columns=[column.take(at) for column in self.columns])


def as_mask(flags: pa.Array) -> Mask:
    return np.asarray(flags.fill_null(False).to_numpy(zero_copy_only=False))
