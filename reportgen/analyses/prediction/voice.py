"""One analysis's names and numbers as the report prints them, so that a sentence and its table agree."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from reportgen.analyses.prediction.records import Prediction
from reportgen.document import numbers
from reportgen.document.blocks import Column, Figure, Ref, Text, plain
from reportgen.document.numbers import Number
from reportgen.document.wording import Value, Wording
from reportgen.records import Estimate, Interval

MOST_PANELS = 12


@dataclass(frozen=True)
class Voice:
    say: Wording
    of: Prediction
    index: int
    alone: bool  # the report has no other analysis to tell this one from

    def key(self, name: str) -> str:
        return f"prediction-{self.index}-{name}"

    def ref(self, name: str) -> Ref:
        return Ref(self.key(name))

    @property
    def family(self) -> Text:
        return self.say("prediction.analysis", score=self.of.score, criterion=self.of.criterion, group=self.of.group)

    @property
    def name(self) -> Text:
        subset = self.of.subset
        return self.family if subset is None else self.say("prediction.in_subset", analysis=self.family, subset=subset)

    def caption(self, key: str, **slots: Value) -> Text:
        return self.titled(self.say(key, **slots))

    def titled(self, caption: Text) -> Text:
        return caption if self.alone else self.say("prediction.titled", caption=caption, analysis=self.name)

    def column(self, key: str, width: float = 1, *, numeric: bool = True, **slots: Value) -> Column:
        return Column(self.say(key, level=self.level, **slots), numeric, width)

    def gap_column(self, key: str, width: float = 1) -> Column:
        return self.column(f"{key}_percentage" if self.of.binary else key, width)

    def group_column(self, width: float = 1.5) -> Column:
        longest = max((len(group.label or "") for group in self.of.groups), default=0)
        return self.column("prediction.group", width * (1.5 if longest > 24 else 1), numeric=False)

    def label(self, label: str) -> Text | str:
        return self.say("prediction.reference", label=label) if label == self.of.reference else label

    @property
    def reference(self) -> Text:
        return self.say.group(self.of.reference)

    @cached_property
    def level(self) -> str:
        return f"{numbers.exact(100 * (1 - self.of.alpha))}%"

    @property
    def unit(self) -> int:
        """Gaps in a rate are printed as percentage points."""
        return 100 if self.of.binary else 1

    @property
    def sign(self) -> int:
        return 1 if self.of.higher_criterion_is_better else -1

    @cached_property
    def _gap_places(self) -> int:
        return numbers.places(self.unit * 0.2 * (self.of.criterion_sd or 1))

    @cached_property
    def _score_places(self) -> int:
        return numbers.places(3 * max((g.scores.sd for g in self.of.groups if g.scores), default=1), 3)

    def gap(self, value: float) -> Number:
        threshold = self.unit * (self.of.threshold or 0)
        value = self.unit * value if abs(value) > 1e-9 * (self.of.criterion_sd or 1) else 0
        return numbers.decimal(value, self._gap_places, clear_of=(-threshold, 0, threshold))

    def limit(self, value: float) -> Number:
        """A gap beyond which the data rule out: rounded up, so that no more is claimed than was shown."""
        return numbers.upper_limit(self.unit * value, self._gap_places, clear_of=[self.unit * (self.of.threshold or 0)])

    def precise(self, value: float) -> Number:
        # A digit more than the gaps have, so that no printed gap seems to lie on the wrong side of a threshold.
        if self.of.threshold_source == "given":
            return numbers.exact(self.unit * value)
        return numbers.decimal(self.unit * value, self._gap_places + 1)

    @property
    def threshold(self) -> Number:
        return self.precise(self.of.threshold or 0)

    def amount(self, number: Number) -> Text:
        return self.say(f"findings.amount.{'percentage' if self.of.binary else 'points'}", number=number)

    def score(self, value: float) -> Number:
        if value == self.of.cut or value == round(value, self._score_places):
            return numbers.exact(value)
        return numbers.decimal(value, self._score_places, clear_of=[] if self.of.cut is None else [self.of.cut])

    def mean_score(self, value: float) -> Number:
        return numbers.decimal(value, self._score_places + 1)

    def score_points(self, value: float) -> Number:
        return numbers.decimal(value, self._score_places)

    def outcome(self, value: float) -> Number:
        """A mean or SD of the criterion."""
        sd = max((group.outcomes.sd for group in self.of.groups if group.outcomes), default=1)
        return numbers.percent(value, 1) if self.of.binary else numbers.decimal(value, numbers.places(3 * sd, 3))

    def ends(self, span: Interval) -> dict[str, Number]:
        return {"low": self.score(span[0]), "high": self.score(span[1])}

    def span(self, span: Interval, number: Callable[[float], Number] | None = None) -> Text:
        low, high = map(number or self.score, span)
        return self.say("prediction.span", low=low, high=high)

    def with_interval(self, value: Estimate, number: Callable[[float], Number]) -> Text:
        estimate, low, high = map(number, (value.estimate, value.low, value.high))
        return self.say("prediction.with_interval", estimate=estimate, low=low, high=high)

    def p(self, p: float) -> Number:
        return numbers.p_value(p, self.of.alpha)

    def is_p(self, p: float) -> Number:
        return numbers.p_statement(p, self.of.alpha)

    @property
    def nothing(self) -> str:
        return plain(self.say("prediction.nothing"))

    def yes_or_no(self, answer: bool | None) -> str:
        return self.nothing if answer is None else self.say.plain(f"findings.short.held.{'yes' if answer else 'no'}")

    def in_parts[T](
        self, name: str, items: Sequence[T], figure: Callable[[str, Sequence[T]], Figure], most: int = MOST_PANELS
    ) -> list[Figure]:
        """One figure, or several of like size if there are more panels than it holds. The first has the plain key."""
        parts = -(-len(items) // most)
        figures = []
        for part in range(parts):
            shown = items[part * len(items) // parts : (part + 1) * len(items) // parts]
            drawn = figure(self.key(f"{name}-{part}" if part else name), shown)
            slots = {"part": numbers.count(part + 1), "parts": numbers.count(parts)}
            caption = self.say("prediction.part", caption=drawn.caption, **slots) if parts > 1 else drawn.caption
            figures.append(replace(drawn, caption=caption))
        return figures


def standardized(value: float) -> Number:
    """An effect in SDs. Only what is truly zero prints as zero."""
    return numbers.decimal(value if abs(value) > 1e-9 else 0, 2, clear_of=[0] if abs(value) > 5e-5 else [])
