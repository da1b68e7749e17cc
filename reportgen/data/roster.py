"""From rows to people: files joined, rows filtered, repeats averaged and counts expanded.

A line is a row of the main file beside one matching row of each joined file.
"""

import datetime
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from reportgen.data.account import FileRows, Filtered, Joined
from reportgen.data.dataset import UNKNOWN, Categories
from reportgen.data.filters import meets
from reportgen.data.join import ABSENT, id_text, identify, pair, refuse_repeats
from reportgen.data.labels import narrowed
from reportgen.data.limits import check_limit
from reportgen.data.numeric import to_numbers
from reportgen.data.table import Column, Table
from reportgen.errors import InputError, suggestion
from reportgen.records import Floats, Ints, Mask
from reportgen.study.columns import Condition, Filter, name_key
from reportgen.study.model import Study


class Roster:
    """`tables` are the study's own file and then one for each `[[join]]`."""

    def __init__(self, study: Study, tables: Sequence[Table]) -> None:
        self.study, self.tables = study, tables
        main = tables[0]
        # For each table, the position of every line's row in it.
        self._at: list[Ints] = [np.arange(len(main.rows))]
        joined = [self._join(number) for number in range(1, len(tables))]
        passing, filters = self._filter(study.filter, self.column, self._at[0], self.counts())
        self.kept = np.flatnonzero(passing)
        self.file = _file_rows(main, filters)
        self.kept_rows = np.bincount(self._at[0][self.kept], minlength=len(main.rows)) > 0
        self._person = self._identify()
        self._copies = self.counts()[self.kept] if study.count else None
        self.people = len(self.per_person(np.zeros(len(self.kept))))
        if not self.people:
            raise InputError(f'{main.origin.name}: every `count` in "{study.count}" is zero.')
        self.joins = tuple(self._account_for(number, *facts) for number, facts in enumerate(joined, 1))

    def column(self, name: str) -> Column:
        """The column for every line, filtered out or not."""
        home = self._home(name)
        column = self.tables[home].column(name)
        return column.take(self._at[home]) if self.study.join else column

    def kept_column(self, name: str) -> Column:
        return self.narrow(self.column(name))

    def narrow(self, column: Column) -> Column:
        return column if len(self.kept) == len(column.rows) else column.take(self.kept)

    def kept_columns(self, chosen: Callable[[Column], bool]) -> Iterator[Column]:
        for table, at in zip(self.tables, self._at, strict=True):
            yield from (column.take(at[self.kept]) for column in table.columns if chosen(column))

    def counts(self) -> Ints:
        """How many people each row of the main file stands for."""
        if not self.study.count:
            return np.ones(len(self.tables[0].rows), dtype=np.intp)
        column = self.tables[0].column(self.study.count)
        counts = to_numbers(column)
        if (faulty := ~((counts >= 0) & (counts == np.rint(counts)))).any():
            column.refuse(faulty, "is not a count of people", "Give a whole number, 0 or more.")
        check_limit("people", counts.sum(), column.place, "Check that it is the column of counts.")
        return counts.astype(np.intp)

    def per_person(self, values: Floats) -> Floats:
        """From a value for each kept line to one for each person: the mean of those that a repeated person has."""
        if self._person is None:
            return values if self._copies is None else np.repeat(values, self._copies)
        known = ~np.isnan(values)
        with np.errstate(invalid="ignore"):
            return np.bincount(self._person, np.where(known, values, 0)) / np.bincount(self._person, known)

    def agreed(self, values: Floats, column: Column) -> Floats:
        """As `per_person`, for what cannot be averaged. `column` holds the kept lines."""
        if self._person is None:
            return self.per_person(values)
        highest = np.full(self.people, np.nan)
        np.fmax.at(highest, self._person, values)
        if (differs := values < highest[self._person]).any():
            at = differs.argmax()
            other = column.rows[(self._person == self._person[at]) & (values > values[at])][0]
            column.refuse(
                differs,
                f"differs from row {other}, which is the same person, and cannot be averaged",
                "Make the rows agree, choose among them with a `filter`, or leave this column out of the study.",
            )
        return highest

    def categories(self, lines: Categories, column: Column) -> Categories:
        """From a label for every line to one for each person."""
        codes = lines.codes[self.kept]
        agreed = self.agreed(np.where(codes == UNKNOWN, np.nan, codes), self.narrow(column))
        return narrowed(lines, np.nan_to_num(agreed, nan=UNKNOWN).astype(np.int32))

    def by_row(self, codes: Ints) -> Ints:
        """From a code for every line to one for each row of the main file. A person's kept rows share theirs."""
        codes = codes.copy()
        if self._person is not None:
            shared = np.full(self.people, UNKNOWN)
            np.maximum.at(shared, self._person, codes[self.kept])
            codes[self.kept] = shared[self._person]
        rows = np.full(len(self.kept_rows), UNKNOWN)
        rows[self._at[0]] = codes
        rows[self._at[0][self.kept]] = codes[self.kept]
        return rows

    @property
    def repeated_people(self) -> int:
        return 0 if self._person is None else int((np.bincount(self._person) > 1).sum())

    def _home(self, name: str) -> int:
        """Which table a column comes from."""
        if not self.study.join or name_key(name) == name_key(self.study.id or ""):
            return 0
        joins = list(enumerate(self.study.join, 1))
        homes = [at for at, join in joins if name_key(name) in map(name_key, join.columns)] or [
            at for at in (0, *(at for at, join in joins if not join.columns)) if self.tables[at].has(name)
        ]
        files = [self.tables[at].origin.name for at in homes or range(len(self.tables))]
        if not homes:
            hint = suggestion(name, [column.name for table in self.tables for column in table.columns if column.name])
            raise InputError(f'There is no column "{name}" in {" or ".join(files)}. {hint}')
        if len(homes) > 1:
            raise InputError(
                f'The column "{name}" is in both {files[0]} and {files[1]}. '
                "In the [[join]] table, list the `columns` to take from that file."
            )
        return homes[0]

    def _filter(
        self, conditions: Filter, column: Callable[[str], Column], row: Ints, counts: Ints
    ) -> tuple[Mask, tuple[Filtered, ...]]:
        """The lines that pass, and how many rows each condition removes. `row` gives each line's row."""
        passing, left, steps = np.ones(len(row), dtype=bool), int(counts.sum()), []
        for name, condition in conditions.items():
            cells, group = column(name), self.study.group_named(name)
            passing &= meets(cells, condition, (*self.study.missing, *group.missing), group.labels)
            if not passing.any():
                raise InputError(f"{cells.place}: no row is left after the `filter` on this column. Widen it.")
            before, left = left, int(counts[np.bincount(row[passing], minlength=len(counts)) > 0].sum())
            withheld = name_key(name) == name_key(self.study.id or "") or cells.distinct > max(10, len(counts) / 2)
            steps.append(_filtered(name, condition, withheld, before - left))
        return passing, tuple(steps)

    def _ids(self, number: int) -> Column:
        return self.tables[number].column((number and self.study.join[number - 1].id) or self.study.id or "")

    def _join(self, number: int) -> tuple[FileRows, int]:
        """Adds a table to the lines. Returns its rows, and how many of those that pass its filter have no ID."""
        table = self.tables[number]
        rows = np.arange(len(table.rows))
        passing, filters = self._filter(self.study.join[number - 1].filter, table.column, rows, np.ones_like(rows))
        ids = self._ids(number).take(rows[passing])
        if not self.study.repeats:
            refuse_repeats(ids, identify(ids))
        own, other = pair(self._ids(0).take(self._at[0]), ids)
        self._at = [*(at[own] for at in self._at), np.append(rows[passing], ABSENT)[other]]
        return _file_rows(table, filters), id_text(ids).null_count

    def _identify(self) -> Ints | None:
        """Each kept line's person, or None if nobody has two lines."""
        if not self.study.id:
            return None
        ids = self.kept_column(self.study.id)
        person = identify(ids)
        if not self.study.repeats:
            refuse_repeats(ids, person)
        return person if person.max() + 1 < len(person) else None

    def _account_for(self, number: int, file: FileRows, no_id: int) -> Joined:
        at = self._at[number]
        matched = len(np.unique(at[at != ABSENT]))
        unmatched = file.rows - sum(step.removed for step in file.filters) - matched - no_id
        without = int((self.per_person((at[self.kept] != ABSENT).astype(float)) == 0).sum())
        return Joined(file, matched, no_id, unmatched, without)


def _file_rows(table: Table, filters: tuple[Filtered, ...]) -> FileRows:
    facts = table.sheet, table.header_row, table.empty_rows, table.note_rows
    return FileRows(table.file, *facts, len(table.rows), filters)


def _filtered(name: str, condition: Condition, withheld: bool, removed: int) -> Filtered:
    only, exclude = (("",) * len(values) if withheld else values for values in (condition.only, condition.exclude))
    low, high = (str(end) if isinstance(end, datetime.date) else end for end in (condition.min, condition.max))
    return Filtered(name, only, exclude, low, high, withheld, removed)
