"""Group columns: labels, bands and crossings, who is unknown, and the reference."""

import re
from collections.abc import Sequence
from difflib import get_close_matches
from itertools import pairwise

import numpy as np

from reportgen.data.account import GroupColumn, Intake, Merged
from reportgen.data.dataset import UNKNOWN, Categories, Grouping
from reportgen.data.hurdles import crossed
from reportgen.data.labels import Labelled, label_key, read_labels, sort_key
from reportgen.data.layout import TOTAL
from reportgen.data.limits import LIMITS, check_limit
from reportgen.data.numeric import is_numeric, number_in, numbers_in, to_numbers
from reportgen.data.roster import Roster
from reportgen.data.table import Column
from reportgen.data.wild import refuse_wild
from reportgen.errors import InputError
from reportgen.study.base import as_label
from reportgen.study.columns import Group

DECLINED = re.compile(
    r"(i )?(decline[ds]?|refuse[ds]?|undisclosed|not disclosed"
    r"|(would )?(prefer(s|red)?|choose|chose|rather) not|(do not|don['’]t|does not|did not) (wish|want))"
    r"( to)?( (answer|say|state|respond|disclose|specify|provide|(self.?)?identify)\b.*)?\.?"
    r"|did not (answer|say|respond|disclose|(self.?)?identify)\.?",
    re.IGNORECASE,
)


def read_group(roster: Roster, spec: Group) -> tuple[Grouping, GroupColumn]:
    parts = [roster.study.group_named(name) for name in spec.columns] or [spec]
    columns = [roster.column(part.column or "") for part in parts]
    read = [_values(roster, part, column) for part, column in zip(parts, columns, strict=True)]
    lines = [values.categories(part.name, _band_labels(part)) for part, values in zip(parts, read, strict=True)]
    values = _declare(_cross(lines, spec), spec) if spec.columns else read[0]
    everyone = values.categories(spec.name) if spec.columns else lines[0]
    people = roster.categories(everyone, columns[0])
    if not people.labels:
        raise InputError(f"{values.place} gives no group for anyone in the study.")
    check_limit("groups", len(people.labels), values.place, "Merge some with `labels`.")
    reference = _reference(people, values, spec.reference)
    grouping = Grouping(spec.name, people.labels, people.codes, reference, spec.reference is None)
    unknown = {spelling for spelling, label in zip(values.spellings, values.labels, strict=True) if label is None}
    named = sorted({columns[0].value_labels.get(value, value) for value in unknown if value}, key=sort_key)
    intake = _intake(roster, everyone, people)
    return grouping, GroupColumn(spec.name, reference, spec.reference is None, intake, *_merges(values), tuple(named))


def _values(roster: Roster, spec: Group, column: Column) -> Labelled:
    missing = (*roster.study.missing, *spec.missing)
    if spec.bands:
        return _declare(_banded(column, spec, missing), spec)
    _refuse_names(column, int(roster.counts().sum()), spec)
    values = _declare(read_labels(column, missing, marks_are_missing=False), spec)
    totals = np.array([bool(label and TOTAL.fullmatch(label.split()[-1])) for label in values.labels])
    if (totals := totals & ~values.find(spec.keep)).any():
        remedy = "Delete such rows, or leave them out with a `filter`. If it is a group, list it in `keep`."
        if totals[values.codes[roster.kept]].any():
            column.refuse(totals[values.codes], "looks like a total, not a group", remedy)
    return values


def _refuse_names(column: Column, people: int, spec: Group) -> None:
    """Runs before any label is looked at, so that a million names are refused at once."""
    distinct = column.distinct
    if len(spec.labels) < distinct / 2 and (distinct > 10 * LIMITS["groups"] or distinct > max(10, people / 2)):
        numeric = "If it is a number such as age, cut it into groups with bands = [40]. Otherwise, name"
        raise InputError(
            f"{column.place} has {distinct:,} different values for {people:,} people, so it looks like a column of "
            f"names, IDs or measurements, not of groups. {numeric if is_numeric(column) else 'Name'} the column that "
            "holds each person's group."
        )


def _declare(values: Labelled, spec: Group) -> Labelled:
    """Applies the study's `labels` and `missing`. People who declined to answer are no group."""
    for name in spec.labels:
        # A codebook may list codes that nobody has, so only a near miss of an unlabelled word is a slip.
        if number_in(name) is None and not values.find([name]).any():
            others = values.without(values.find([*spec.labels, *spec.labels.values()])).labels
            if get_close_matches(label_key(name), [label_key(label) for label in others if label], cutoff=0.8):
                values.require([name], "labels")
    if spec.labels and not values.find([*spec.labels, *spec.labels.values()]).any():
        values.require(spec.labels, "labels")
    values = values.renamed(spec.labels)
    declined = np.array([bool(DECLINED.fullmatch(label or "")) for label in values.labels])
    return values.without(values.find(spec.missing) | (declined & ~values.find(spec.keep)))


def _band_labels(spec: Group) -> list[str]:
    if not (edges := [as_label(edge) for edge in spec.bands]):
        return []
    return [f"Under {edges[0]}", *(f"{a} to under {b}" for a, b in pairwise(edges)), f"{edges[-1]} and over"]


def _banded(column: Column, spec: Group, missing: Sequence[str]) -> Labelled:
    words = read_labels(column).spellings if column.distinct < 1000 else ()
    numbers = to_numbers(column, [*missing, *filter(DECLINED.fullmatch, words)])
    refuse_wild(column, numbers, numbers_in(spec.keep), "[[group]]")
    for edge in spec.bands:
        if not (numbers < edge).any() or not (numbers >= edge).any():
            raise InputError(f"{column.place}: `bands` cuts at {edge:g}, but nobody is on one side of that.")
    labels = _band_labels(spec)
    codes = np.where(np.isnan(numbers), len(labels), np.digitize(numbers, spec.bands))
    return Labelled(column.place, [*labels, ""], [*labels, None], codes)


def _cross(parts: Sequence[Categories], spec: Group) -> Labelled:
    """Whoever is unknown in one part is unknown in the crossing."""
    cells = crossed(parts)
    place = f'The crossed group "{spec.name}"'
    return Labelled(place, ["", *cells.labels], [None, *cells.labels], cells.codes - UNKNOWN)


def _reference(people: Categories, values: Labelled, wanted: str | None) -> str:
    if wanted is None:
        return people.labels[int(np.bincount(people.codes[people.codes != UNKNOWN]).argmax())]
    meant = values.named(values.require([wanted], "reference"))
    for label in people.labels:
        if label in meant:
            return label
    raise InputError(
        f'{values.place}: nobody is left in the `reference` group "{wanted}" once filters and missing values are '
        "applied. Choose another."
    )


def _merges(values: Labelled) -> tuple[tuple[Merged, ...], tuple[Merged, ...]]:
    """The groups with several spellings, and those that the study made of several values."""
    spelled: dict[str, set[str]] = {}
    for spelling, label in zip(values.spellings, values.labels, strict=True):
        if label is not None:
            spelled.setdefault(label, set()).add(spelling)
    merged = [Merged(label, tuple(sorted(spelled[label], key=sort_key))) for label in sorted(spelled, key=sort_key)]
    keys = {group: len(set(map(label_key, group.values))) for group in merged}
    return (
        tuple(group for group in merged if keys[group] == 1 < len(group.values)),
        tuple(group for group in merged if keys[group] > 1),
    )


def _intake(roster: Roster, everyone: Categories, people: Categories) -> tuple[Intake, ...]:
    bins, counts = roster.by_row(everyone.codes) + 1, roster.counts()
    in_file, kept = (
        np.bincount(bins, weights, len(everyone.labels) + 1).astype(int).tolist()
        for weights in (counts, counts * roster.kept_rows)
    )
    sizes = dict(zip([None, *people.labels], np.bincount(people.codes + 1).tolist(), strict=True))
    unknown, *known = (
        Intake(label, in_file[at], in_file[at] - kept[at], kept[at] - sizes.get(label, 0), sizes.get(label, 0))
        for at, label in enumerate([None, *everyone.labels])
    )
    return tuple(group for group in (*known, unknown) if group.in_file)
