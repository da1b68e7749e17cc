"""Scores, criteria, items, decisions and the other columns of a study, with one entry a person."""

import re
from collections.abc import Collection, Sequence
from difflib import get_close_matches

import numpy as np

from reportgen.data.account import Declared, Outcome
from reportgen.data.dataset import UNKNOWN, Categories, Decided, Measure, Numbers
from reportgen.data.labels import Labelled, label_key, read_labels
from reportgen.data.limits import check_limit
from reportgen.data.numeric import is_numeric, numbers_in, split_numbers
from reportgen.data.roster import Roster
from reportgen.data.table import Column
from reportgen.data.wild import refuse_wild
from reportgen.errors import InputError
from reportgen.records import Floats, Mask
from reportgen.study.columns import Criterion, Decision, Score, name_key

YES = frozenset(("yes", "y", "true", "1"))
NO = re.compile(r"no?|0|false|not.+|reject(ed)?|fail(ed)?|denied")
# Sums and means that are equal on paper agree to this many digits.
DIGITS = 14


class Reader:
    """Reads a roster's columns, and notes for the report what it made of them."""

    def __init__(self, roster: Roster) -> None:
        self.roster, self.study = roster, roster.study
        self.outcomes: list[Outcome] = []
        self.declared: dict[str, Declared] = {}
        self.items = {name: self._item(name) for name in self.study.item_columns}

    def measure[Spec: (Score, Criterion)](self, spec: Spec) -> Measure[Spec]:
        parts: tuple[Numbers, ...] = ()
        if isinstance(spec, Criterion) and spec.success is not None:
            values = self._outcome(spec.column or "", [spec.success], spec.missing, "success", "missing")
        elif spec.column:
            values = self._numbers(spec.column, spec)
        elif spec.sources:
            parts = tuple(Numbers(name, self._numbers(name, spec)) for name in spec.sources)
            values = _weighted_sum(parts, spec)
        else:
            values = sum((item.values for item in self.items.values()), np.zeros(self.roster.people))
        if np.isnan(values).all():
            raise InputError(f'{self.roster.tables[0].origin.name}: nobody has every part of "{spec.name}".')
        if isinstance(spec, Score) and spec.cut is not None:
            # A spreadsheet's formula can store 69.99999999999999 for the 70 that it shows.
            values = np.where(np.abs(values - spec.cut) <= abs(spec.cut) * 10.0**-DIGITS, spec.cut, values)
        return Measure(spec.name, values, spec, parts)

    def decision(self, spec: Decision) -> Decided:
        selected = self._outcome(spec.column, spec.selected, spec.missing, "selected", spec.blank)
        return Decided(spec, selected, tuple(map(self.categories, spec.strata)))

    def categories(self, name: str, limit: str | None = None) -> Categories:
        column = self.roster.column(name)
        if limit:
            distinct = self.roster.narrow(column).distinct
            check_limit(limit, distinct, column.place, "Name a column with a few values, such as the job.")
        people = self.roster.categories(read_labels(column, self.study.missing).categories(name), column)
        if not people.labels:
            raise _empty(column)
        return people

    def covariate(self, name: str) -> Numbers | Categories:
        column, missing = self.roster.kept_column(name), self.study.missing
        if name_key(name) in map(name_key, self.study.categorical) or not is_numeric(column, missing):
            return self.categories(name, "categories")
        values = self._cells(column, missing)
        if np.isin(values, numbers_in(column.value_labels)).any():
            return self.categories(name, "categories")
        return Numbers(name, self.roster.per_person(values))

    def _cells(self, column: Column, missing: Collection[str], keep: Collection[float] = ()) -> Floats:
        """The numbers of the kept lines."""
        labelled = [code for code, label in column.value_labels.items() if label_key(label) in map(label_key, missing)]
        values, declared = split_numbers(column, [*missing, *labelled])
        if np.isnan(values).all():
            raise _empty(column)
        codes = tuple(np.unique(declared).tolist())
        kept = tuple(value for value in keep if (values == value).any())
        if codes or kept:
            self.declared[column.name] = Declared(column.name, codes, len(declared), kept)
        return values

    def _numbers(self, name: str, spec: Score | Criterion) -> Floats:
        column = self.roster.kept_column(name)
        if isinstance(spec, Criterion) and spec.column and not is_numeric(column) and 1 < column.distinct <= 4:
            labels = read_labels(column, spec.missing, marks_are_missing=True)
            if len(words := labels.named()) == 2 and not numbers_in(words):
                remedy = f'For a pass/fail criterion, add success = "{words[1]}" or success = "{words[0]}".'
                column.refuse(labels.categories(name).codes != UNKNOWN, "is not a number", remedy)
        values = self._cells(column, (*self.study.missing, *spec.missing), spec.keep)
        refuse_wild(column, values, spec.keep, f"[[{type(spec).__name__.lower()}]]")
        people = self.roster.per_person(values)
        return _as_on_paper(people, np.abs(values)) if self.roster.repeated_people else people

    def _item(self, name: str) -> Numbers:
        column = self.roster.kept_column(name)
        values = self._cells(column, (*self.study.missing, *(self.study.items.missing if self.study.items else ())))
        if (faulty := (values < 0) | (values % 1 > 0)).any():
            remedy = "Item scores are whole numbers from 0. If it means no answer, list it in `missing` under [items]."
            column.refuse(faulty, "is negative or not an integer", remedy)
        return Numbers(name, self.roster.agreed(values, column))

    def _outcome(self, name: str, wanted: Sequence[str], missing: Sequence[str], key: str, blank: str | None) -> Floats:
        """1 for the wanted labels and 0 for any other."""
        column = self.roster.column(name)
        check_limit("categories", column.distinct, column.place, f"`{key}` needs a column of outcomes.")
        values = read_labels(column, (*self.study.missing, *missing), marks_are_missing=True)
        known = np.array([label is not None for label in values.labels])
        if not known.any():
            raise _empty(column)
        nobody = all(NO.fullmatch(label_key(label)) for label in values.labels if label)
        yes = known & (values.find(wanted) if nobody and not _is_near(wanted, values) else values.require(wanted, key))
        blanks = np.array([not spelling for spelling in values.spellings])
        no = (known & ~yes) | (blanks & (blank == "not selected"))
        _refuse_doubtful(column, values, yes, no, key)
        if blank is None and blanks.any() and not no.any():
            remedy = 'Add blank = "not selected" to the [[decision]], or blank = "missing" if they had no decision.'
            column.refuse(blanks[values.codes], "may mean not selected, since no other value does", remedy)
        self.outcomes.append(Outcome(name, key, values.named(yes), values.named(no), blank == "not selected"))
        lines = np.select([yes, no], [1.0, 0.0], np.nan)[values.codes[self.roster.kept]]
        return self.roster.agreed(lines, self.roster.narrow(column))


def _is_near(wanted: Sequence[str], values: Labelled) -> bool:
    """Whether a wanted label that nobody has could be a slip for one that they do have."""
    keys = [label_key(label) for label in values.labels if label]
    return any(get_close_matches(label_key(name), keys, cutoff=0.9) for name in wanted)


def _refuse_doubtful(column: Column, values: Labelled, yes: Mask, no: Mask, key: str) -> None:
    """A "Y" among "Yes" and "No" would otherwise count as a no."""
    affirms = np.array([label_key(label or "") in YES for label in values.labels])
    if (affirms & yes).any() and (affirms & no).any():
        remedy = "Write the column one way" + (", or list both in `selected`." if key == "selected" else ".")
        column.refuse((affirms & no)[values.codes], f"reads as a yes, but is not what `{key}` names", remedy)


def _empty(column: Column) -> InputError:
    return InputError(f"{column.place} has no value for anyone in the study. Check the column, `missing` and `filter`.")


def _weighted_sum(parts: Sequence[Numbers], spec: Score | Criterion) -> Floats:
    terms = []
    for part in parts:
        values = part.values
        if spec.standardize:
            if np.nanmin(values) == np.nanmax(values):
                raise InputError(f'"{part.name}" is the same for everyone, so "{spec.name}" cannot `standardize` it.')
            values = (values - np.nanmean(values)) / np.nanstd(values, ddof=1)
        terms.append((spec.weights or {}).get(part.name, 1) * values)
    return _as_on_paper(np.sum(terms, axis=0), np.abs(terms).sum(axis=0))


def _as_on_paper(values: Floats, sizes: Floats) -> Floats:
    """Without the error of binary arithmetic, so that sums which are equal on paper are equal here."""
    largest = np.nanmax(sizes, initial=0)
    return np.round(values, DIGITS - int(np.ceil(np.log10(largest)))) if largest else values
