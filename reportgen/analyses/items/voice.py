"""The phrases, numbers and rows that the item sections share."""

from collections.abc import Sequence

from reportgen.analyses.items.records import Comparison, ItemProfiles, Profile, Step, Verdict
from reportgen.analyses.voice import FileVoice
from reportgen.document.blocks import Cell, Column, Row, Text
from reportgen.document.numbers import Number, count, decimal
from reportgen.document.wording import Value
from reportgen.records import Estimate

NAMED = 12
FOUND = ("detected", "small")


def found(comparison: Comparison) -> bool:
    return comparison.profile_verdict in FOUND or comparison.dif_verdict in FOUND


def points(value: float, *, signed: bool = False) -> Number:
    return decimal(value, 2, signed=signed, clear_of=[0] if abs(value) > 1e-6 else [])


class Voice(FileVoice):
    file = "items"

    def members(self, label: str) -> Text:
        return self.wording.members(label, self.wording.plain("items.takers"))

    def pair(self, record: ItemProfiles, comparison: Comparison) -> dict[str, Value]:
        return {"focal": self.members(comparison.focal), "reference": self.members(record.reference)}

    def some(self, values: Sequence[Value]) -> Text:
        """A list that stays short; results.json has all of it."""
        rest = [self("more", count=count(len(values) - NAMED))] if len(values) > NAMED else []
        return self.wording.listing([*values[:NAMED], *rest])

    def step(self, step: Step, record: ItemProfiles) -> Value:
        """An item with one step needs no score to tell its steps apart."""
        item = next(item for item in record.items if item.name == step.item)
        return step.item if item.highest - item.lowest == 1 else self("step", item=step.item, score=count(step.score))

    def why_not(self, record: ItemProfiles) -> Text:
        return self(f"reason.{record.reason}", reference=record.reference)

    def interval(self, estimate: Estimate) -> Text:
        return self("interval", low=points(estimate.low), high=points(estimate.high))

    def brief_columns(self) -> list[Column]:
        return self.columns(
            ("comparison", 2.3), ("domain", 1.3), "difference", ("interval", 1.4), ("domains", 1.5), ("items", 1.5)
        )

    def brief_row(self, record: ItemProfiles, comparison: Comparison) -> Row:
        """One comparison on one line."""
        name = self("pair", group=record.group, focal=comparison.focal, reference=record.reference)
        profile, pairs = comparison.profile, comparison.item_pairs
        gap: list[Cell] = [None, None, None]
        if isinstance(profile, Profile):
            difference = profile.largest.difference
            gap = [profile.largest.domain, points(difference.estimate, signed=True), self.interval(difference)]
        verdicts = (
            self._verdict(comparison.profile_verdict, profile.holm_p if isinstance(profile, Profile) else 0),
            self._verdict(comparison.dif_verdict, pairs.holm_p if pairs else 0),
        )
        return Row([self("small_group", name=name) if comparison.small_sample else name, *gap, *verdicts])

    def _verdict(self, verdict: Verdict, holm_p: float) -> Text:
        text = self(f"verdict.{verdict}")
        return self("fails_holm", verdict=text) if verdict in FOUND and holm_p >= self.alpha else text
