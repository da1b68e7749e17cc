"""The rows and item scores of the item analyses: complete rows only, each item counted from its lowest score."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from reportgen.data.dataset import UNKNOWN, Dataset, Grouping, Numbers
from reportgen.data.sample import SMALLEST_GROUP
from reportgen.errors import InputError
from reportgen.records import Ints, Mask
from reportgen.study.items import Items

MOST_ITEM_POINTS = 30
MOST_POINTS = 500


@dataclass(frozen=True, slots=True)
class Item:
    """Scores are as the file has them, among people with every item. `unused` ones lie between the two ends."""

    name: str
    domain: str
    lowest: int
    highest: int
    unused: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Responses:
    """`scores` is all people by `items`, and means something only in the `complete` rows."""

    items: tuple[Item, ...]
    constant: tuple[str, ...]
    scores: Ints
    complete: Mask

    @property
    def domains(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(item.domain for item in self.items))

    @property
    def membership(self) -> Mask:
        """Domains by items."""
        return np.array([[item.domain == domain for item in self.items] for domain in self.domains])

    @property
    def highest(self) -> Ints:
        return np.array([item.highest - item.lowest for item in self.items])


@dataclass(frozen=True, slots=True)
class Members:
    label: str
    people: int
    rows: Ints  # of those with every item

    @property
    def analysed(self) -> bool:
        return len(self.rows) >= SMALLEST_GROUP


@dataclass(frozen=True, slots=True)
class ItemSample:
    """One group column and subset, the reference group first. `strata` are the codes of `by`, from 0, for everyone."""

    grouping: Grouping
    subset: str | None
    groups: tuple[Members, ...]
    unknown: int
    strata: Ints


def responses(dataset: Dataset, spec: Items) -> Responses:
    columns = [(domain, dataset.items[name]) for domain, names in spec.domains.items() for name in names]
    complete = np.ones(dataset.people, dtype=bool)
    for _, column in columns:
        complete &= ~np.isnan(column.values)
    if not complete.any():
        emptiest = max((column for _, column in columns), key=lambda column: np.isnan(column.values).sum())
        raise InputError(
            f'Nobody has a score on every item; "{emptiest.name}" is missing most often. '
            "Under [items.domains], list only items that were given to everyone."
        )
    described = [_describe(column, domain, complete, spec) for domain, column in columns]
    items = tuple(item for item in described if item.highest > item.lowest)
    _check_length(items)
    scores = np.zeros((dataset.people, len(items)), dtype=np.uint8, order="F")
    for at, item in enumerate(items):
        scores[complete, at] = dataset.items[item.name].values[complete] - item.lowest
    return Responses(items, tuple(item.name for item in described if item not in items), scores, complete)


def item_samples(dataset: Dataset, complete: Mask) -> Iterator[ItemSample]:
    strata = dataset.by.codes.astype(np.intp) - UNKNOWN if dataset.by else np.zeros(dataset.people, dtype=np.intp)
    for grouping in dataset.groupings:
        for subset, rows in dataset.subsets():
            groups = [
                Members(label, int(members.sum()), np.flatnonzero(members & complete))
                for code, label in enumerate(grouping.labels)
                if (members := rows & (grouping.codes == code)).any()
            ]
            groups.sort(key=lambda group: group.label != grouping.reference)
            yield ItemSample(grouping, subset, tuple(groups), int((rows & (grouping.codes == UNKNOWN)).sum()), strata)


def _describe(column: Numbers, domain: str, complete: Mask, spec: Items) -> Item:
    used = [int(score) for score in np.unique(column.values[complete]).tolist()]
    if (code := _likely_code(used)) is not None and code not in spec.keep:
        raise InputError(
            f'The item "{column.name}" has the score {code}, far above its other scores. If that marks a missing '
            f"answer, add missing = [{code}] under [items]; if it is a real score, add keep = [{code}]."
        )
    if used[-1] - used[0] > MOST_ITEM_POINTS:
        raise InputError(
            f'The item "{column.name}" runs from {used[0]} to {used[-1]}, and an item may span at most '
            f"{MOST_ITEM_POINTS} points. Under [items], list the items themselves, and codes for no answer as missing."
        )
    return Item(column.name, domain, used[0], used[-1], tuple(sorted({*range(used[0], used[-1])} - {*used})))


def _likely_code(used: list[int]) -> int | None:
    """A 9 after 0 to 1, or after 1 to 5: one of the top two scores, past a leap as wide as the scale below it."""
    steps = np.diff(used)
    for at in range(max(len(used) - 2, 2), len(used)):
        if steps[at - 1] >= max(4, used[at - 1] - used[0]) and steps[at - 1] > 2 * steps.min():
            return used[at]
    return None


def _check_length(items: tuple[Item, ...]) -> None:
    if len(items) < 2:
        raise InputError("Fewer than two of the items under [items.domains] vary among people who have every item.")
    if (points := sum(item.highest - item.lowest for item in items)) > MOST_POINTS:
        raise InputError(
            f"The items under [items.domains] add up to {points} points, and the limit is {MOST_POINTS}. "
            "Analyze the parts of the test in separate studies."
        )
