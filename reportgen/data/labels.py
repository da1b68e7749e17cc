"""Cells as labels: spellings merged, value labels applied, and the study's own words matched to them."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress

import numpy as np
import pandas as pd

from reportgen.data.dataset import UNKNOWN, Categories
from reportgen.data.numeric import MISSING_MARKS, number_in
from reportgen.data.table import Column
from reportgen.errors import InputError, suggestion
from reportgen.records import Ints, Mask
from reportgen.study.base import as_label
from reportgen.study.columns import name_key

_INVISIBLE = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1f\x7f\u200b\ufeff\ufffe\uffff]")
# 1.000 is left alone, because it may be a thousand.
_WHOLE = re.compile(r"(-?\d+)[.,](00?|0{4,})")


def tidy(label: str) -> str:
    label = " ".join(unicodedata.normalize("NFC", _INVISIBLE.sub("", label)).split())
    return whole[1] if (whole := _WHOLE.fullmatch(label)) else label


def label_key(label: str) -> str:
    """The same for labels that differ only in case, spaces or a final period."""
    key = name_key(tidy(label)).replace(" ", "")
    return key.rstrip(".") or key


def sort_key(label: str) -> tuple[list[str | int], str]:
    """Alphabetical whatever the case, with "Job 2" before "Job 10"."""
    pieces = re.split(r"(\d{1,18})", label.casefold())
    return [int(piece) if at % 2 else piece for at, piece in enumerate(pieces)], label


@dataclass(frozen=True)
class Labelled:
    """A column's distinct values. Each has a spelling in the file, and a label that is None if it is missing."""

    place: str
    spellings: Sequence[str]
    labels: Sequence[str | None]
    codes: Ints
    declared: Collection[str] = ()  # labels that the file defines, whether or not a row has them

    def find(self, wanted: Iterable[str]) -> Mask:
        """Which values the study means: by their label or their spelling, or failing that as a number."""
        found = np.zeros(len(self.labels), dtype=bool)
        for name in wanted:
            ways = ("label", label_key(name)), ("spelling", label_key(name)), ("number", number_in(name))
            found[next((self._index[way] for way in ways if way in self._index), [])] = True
        return found

    @cached_property
    def _index(self) -> dict[tuple[str, str | float | None], list[int]]:
        index: dict[tuple[str, str | float | None], list[int]] = {}
        for at, (label, spelling) in enumerate(zip(self.labels, self.spellings, strict=True)):
            ways = (
                ("label", label and label_key(label)),
                ("spelling", label_key(spelling)),
                ("number", number_in(spelling)),
            )
            for way in ways:
                if way[1] is not None:
                    index.setdefault(way, []).append(at)
        return index

    def require(self, wanted: Iterable[str], key: str) -> Mask:
        """As `find`, but a value that the column does not have is taken for a slip."""
        for name in (wanted := list(wanted)):
            if not self.find([name]).any() and label_key(name) not in map(label_key, self.declared):
                hint = suggestion(name, self.named())
                raise InputError(f'{self.place} has no value "{name}", which `{key}` names. {hint}'.strip())
        return self.find(wanted)

    def named(self, chosen: Iterable[bool] | None = None) -> tuple[str, ...]:
        """The labels of the chosen values, or of all, in print order."""
        labels = self.labels if chosen is None else compress(self.labels, chosen)
        return tuple(sorted({label for label in labels if label is not None}, key=sort_key))

    def relabel(self, labels: Iterable[str | None]) -> Labelled:
        return replace(self, labels=list(labels))

    def renamed(self, names: Mapping[str, str]) -> Labelled:
        """With the study's `labels`. A value that already reads like one of the new labels joins it."""
        spelled = {label_key(name): tidy(name) for name in names.values()}
        labels = [label and spelled.get(label_key(label), label) for label in self.labels]
        for old, new in names.items():
            for at in np.flatnonzero(self.find([old])):
                labels[at] = labels[at] and spelled[label_key(new)]
        return self.relabel(labels)

    def without(self, values: Iterable[bool]) -> Labelled:
        return self.relabel(None if gone else label for label, gone in zip(self.labels, values, strict=True))

    def categories(self, name: str, order: Sequence[str] = ()) -> Categories:
        """Sorted, except that those in `order` come first, as listed."""
        labels = tuple(dict.fromkeys([*(label for label in order if label in self.labels), *self.named()]))
        position: dict[str | None, int] = {label: at for at, label in enumerate(labels)}
        recode = np.array([position.get(label, UNKNOWN) for label in self.labels], dtype=np.int32)
        return Categories(name, labels, recode[self.codes])


def read_labels(column: Column, missing: Collection[str] = (), *, marks_are_missing: bool | None = None) -> Labelled:
    """By default, marks such as NA are missing among numeric codes and are labels among words."""
    spellings, codes = distinct_cells(column)
    spellings = list(map(tidy, spellings))
    named = _told_apart(column.value_labels, spellings)
    commonest: dict[str, str] = {}
    counts: Counter[str] = Counter()
    for spelling, count in zip(spellings, np.bincount(codes, minlength=len(spellings)).tolist(), strict=True):
        counts[spelling] += count
    for spelling in sorted(counts, key=lambda spelling: (-counts[spelling], spelling)):
        commonest.setdefault(label_key(spelling), spelling)
    labels = [named.get(spelling) or commonest[label_key(spelling)] or None for spelling in spellings]
    values = Labelled(column.place, spellings, labels, codes, [*column.value_labels, *column.value_labels.values()])
    values = values.without(values.find(missing))
    marks = [spelling.lower() in MISSING_MARKS and spelling not in named for spelling in spellings]
    if marks_are_missing is None:
        kept = zip(spellings, marks, values.labels, strict=True)
        marks_are_missing = all(mark or not label or number_in(spelling) is not None for spelling, mark, label in kept)
    return values.without(marks) if marks_are_missing else values


def distinct_cells(column: Column) -> tuple[list[str], Ints]:
    """Each different cell as text, and every row's position among them."""
    spellings: list[str] = []
    codes = np.full(len(column.rows), -1)
    if column.stored is not None:
        codes, numbers = pd.factorize(column.stored)
        spellings = [str(as_label(number)) for number in numbers.tolist()]
    if (rest := codes < 0).any():
        encoded = (column.text if rest.all() else column.text.filter(rest)).dictionary_encode()
        codes[rest] = np.asarray(encoded.indices) + len(spellings)
        spellings += encoded.dictionary.to_pylist()
    return spellings, codes


def _told_apart(value_labels: Mapping[str, str], spellings: Collection[str]) -> dict[str, str]:
    """The labels of the codes in use. Two codes with one label stay two, since only the study may merge them."""
    used = {code: tidy(value_labels[code]) for code in spellings if code and code in value_labels}
    taken = Counter(label_key(used.get(code, code)) for code in set(spellings))
    return {code: f"{label} ({code})" if taken[label_key(label)] > 1 else label for code, label in used.items()}


def narrowed(column: Categories, codes: Ints) -> Categories:
    """The column with these codes, and only the labels that still occur."""
    occurs = np.bincount(codes + 1, minlength=len(column.labels) + 1)[1:] > 0
    recode = np.append(np.cumsum(occurs) - 1, UNKNOWN).astype(np.int32)
    return Categories(column.name, tuple(np.array(column.labels, dtype=object)[occurs]), recode[codes])
