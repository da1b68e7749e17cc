"""The names and number formats that all of this analysis's sections share."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import get_args

from reportgen.analyses.impact.records import GroupImpact, HurdleImpact, Reading
from reportgen.document import numbers
from reportgen.document.blocks import Column, Ref, Text, plain
from reportgen.document.numbers import Number
from reportgen.document.wording import Value, Wording
from reportgen.records import Interval, NotComputed
from reportgen.stats.selection import FOUR_FIFTHS, critical_z
from reportgen.study.model import Study

MOST_PENS = 8
READINGS: tuple[Reading, ...] = get_args(Reading.__value__)

type Comparison = tuple[HurdleImpact, GroupImpact]


def share(rate: Fraction | float) -> Number:
    return numbers.percent(float(rate), 1)


def ratio(value: Fraction | float) -> Number:
    return numbers.decimal(float(value), clear_of=(0, float(FOUR_FIFTHS), 1))


def odds(value: float) -> Number:
    return numbers.decimal(value, clear_of=(0, 1))


def ranked(records: Sequence[HurdleImpact]) -> list[Comparison]:
    """The comparisons that have a reading, those that need attention first."""
    keyed = [
        (
            (
                not group.needs_attention,
                not group.flagged,
                READINGS.index(group.reading),
                record.subset is not None,
                group.impact_ratio,
            ),
            (record, group),
        )
        for record in records
        for group in record.groups
        if group.reading
    ]
    return [comparison for _, comparison in sorted(keyed, key=lambda pair: pair[0])]


def exhibit(kind: str, at: int) -> Ref:
    return Ref(f"impact-{kind}-{at}")


@dataclass(frozen=True, slots=True)
class Voice:
    """Says passages for one study. A key is in impact.toml, unless it names audit.toml or cuts.toml."""

    wording: Wording
    study: Study

    def __call__(self, key: str, /, **slots: Value) -> Text:
        level = numbers.exact(100 * (1 - self.study.alpha))
        key = key if key.startswith(("audit.", "cuts.")) else f"impact.{key}"
        return self.wording(key, level=level, by=self.study.by or "", **slots)

    def plain(self, key: str, /, **slots: Value) -> str:
        return plain(self(key, **slots))

    @property
    def four_fifths(self) -> bool:
        return self.study.setting == "employment"

    def by_setting(self, table: str, /, **slots: Value) -> Text:
        return self(f"{table}.{self.study.setting}", **slots)

    def column(self, key: str, width: float = 1, *, numeric: bool = True) -> Column:
        return Column(self(key), numeric, width)

    def of(self, record: HurdleImpact, word: str) -> Text:
        """One of the words that differ by kind of hurdle."""
        return self(f"{record.kind}.{word}", **self._hurdle(record))

    def about(self, record: HurdleImpact, key: str, /, **slots: Value) -> Text:
        """A passage that may use any of the record's names as a slot."""
        names: dict[str, Value] = {word: self.of(record, word) for word in ("where", "title", "passed", "rate")}
        names |= {"group": record.group, "who": self.who(record), "n": numbers.count(record.n)}
        if record.comparator is not None:
            names["comparator"] = self.members(record, record.comparator)
        if record.strata:
            names["strata"] = self.wording.listing(record.strata.columns)
        return self(key, **(self._hurdle(record) | names | slots))

    def _hurdle(self, record: HurdleImpact) -> dict[str, Value]:
        cut = "" if record.cut is None else numbers.exact(record.cut)
        return {"hurdle": record.hurdle, "cut": cut, "steps": numbers.count(len(record.after))}

    def who(self, record: HurdleImpact) -> str:
        return self.wording.plain("impact.applicants" if record.applicants else f"terms.{self.study.setting}.people")

    def members(self, record: HurdleImpact, label: str) -> Text:
        return self.wording.members(label, self.who(record))

    def drawn(self, record: HurdleImpact) -> tuple[list[str], Text]:
        """The groups that a chart can tell apart, the reference first, and a note if that leaves any out."""
        largest = sorted(record.groups, key=lambda group: -group.n)[:MOST_PENS]
        labels = sorted((g.label for g in record.groups if g in largest), key=lambda label: label != record.reference)
        return labels, self("largest", count=numbers.count(MOST_PENS)) if len(record.groups) > MOST_PENS else ()

    def placed(self, record: HurdleImpact, name: Text | str) -> Text | str:
        """A name, with the record's subset if the study has any."""
        if record.subset is not None:
            return self("subset", name=name, subset=record.subset)
        return self("pooled_name", name=name) if self.study.by else name

    def span(
        self, ends: Interval | tuple[Fraction, Fraction] | NotComputed | None, shown: Callable[[float], Number] = ratio
    ) -> Text | None:
        if isinstance(ends, NotComputed):
            return self("dash")
        return ends and self("interval", low=shown(float(ends[0])), high=shown(float(ends[1])))

    def ratio_cell(self, value: Fraction | NotComputed | None) -> Number | Text:
        return ratio(value) if isinstance(value, Fraction) else self("dash")

    def p(self, p: float | None) -> Number | None:
        return None if p is None else numbers.p_value(p, self.study.alpha)

    def z(self, z: float | NotComputed | None) -> Number | Text:
        if not isinstance(z, float):
            return self("dash")
        critical = critical_z(self.study.alpha)
        return numbers.decimal(z, clear_of=(-critical, critical))
