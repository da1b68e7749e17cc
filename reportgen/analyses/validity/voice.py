"""The phrases that the validity sections share."""

from collections.abc import Iterable, Sequence

from reportgen.analyses.validity.records import Expectancy, Term, Validity, Weighting, Weightings
from reportgen.analyses.voice import FileVoice
from reportgen.document.blocks import Paragraph, Text, sentences
from reportgen.document.numbers import Number, decimal, exact, percent, places
from reportgen.records import NotComputed


def scale_value(value: float) -> Number:
    """A score or rating: in full, unless it is a composite's endless decimal."""
    return exact(value) if round(value, 4) == value else decimal(value, max(places(value, 4), 2))


def paragraph(*texts: Text) -> list[Paragraph]:
    return [Paragraph(text)] if (text := sentences(*texts)) else []


class Voice(FileVoice):
    file = "validity"

    def heading(self, record: Validity) -> Text:
        return self("heading", score=record.score or self("together"), criterion=record.criterion)

    def failures(self, results: Iterable[tuple[Validity, object]]) -> list[Text]:
        return [
            self("not_computed", heading=self.heading(record), reason=self.reason(result))
            for record, result in results
            if isinstance(result, NotComputed)
        ]

    def term(self, term: Term) -> Text:
        if term.centre is None:
            return self(f"term.{term.form}", name=term.predictor)
        key = "term.squared_negative" if term.centre < 0 else "term.squared"
        return self(key, name=term.predictor, centre=decimal(abs(term.centre)))

    def terms(self, terms: Sequence[Term]) -> Text:
        return self.wording.listing([self.term(term) for term in terms])

    def did_well(self, record: Validity, expectancy: Expectancy) -> Text:
        if isinstance(expectancy.good, str):
            return self("expectancy.did.success", good=expectancy.good, criterion=record.criterion)
        key = "expectancy.did.higher" if expectancy.higher_is_better else "expectancy.did.lower"
        return self(key, good=scale_value(expectancy.good), criterion=record.criterion)

    def retained(self, found: Weightings) -> Number:
        return percent(found.retain, clear_of=[found.retain])

    def weighting(self, found: Weightings, option: Weighting) -> Text:
        return self(f"weightings.kind.{option.kind}", about=option.about or "", retain=self.retained(found))
