"""The phrases that the validity sections share."""

from collections.abc import Iterable, Sequence

from reportgen.analyses.validity.records import Expectancy, Term, Validity, Weighting, Weightings
from reportgen.analyses.voice import FileVoice
from reportgen.document.blocks import Paragraph, Text, sentences
from reportgen.document.numbers import Number, decimal, exact, percent, places
from reportgen.document.wording import Value
from reportgen.records import NotComputed


def scale_value(value: float) -> Number:
    """A score or rating: in full, unless it is a composite's endless decimal."""
    return exact(value) if round(value, 4) == value else decimal(value, max(places(value, 4), 2))


def paragraph(*texts: Text) -> list[Paragraph]:
    return [Paragraph(text)] if (text := sentences(*texts)) else []


class Voice(FileVoice):
    file = "validity"

    def heading(self, record: Validity) -> Text:
        return self("heading", score=record.score, criterion=record.criterion) if record.score else self.model(record)

    def model(self, record: Validity) -> Text:
        """A regression on a composite's parts is not the composite's own validity, so its name says which it is."""
        key = "together" if record.score is None else "parts" if len(record.predictors) > 1 else "score"
        return self(f"model.{key}", score=record.score or "", criterion=record.criterion)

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

    def did_well(self, record: Validity, expectancy: Expectancy) -> dict[str, Value]:
        """The slots `score` and `did_well`, as in "reached 4 or higher on Rating"."""
        good = expectancy.good
        key = ("success", "no_success") if isinstance(good, str) else ("higher", "lower")
        value = good if isinstance(good, str) else scale_value(good)
        words = self(f"expectancy.did.{key[not expectancy.higher_is_better]}", good=value, criterion=record.criterion)
        return {"score": record.score or "", "did_well": words}

    def retained(self, found: Weightings) -> Number:
        return percent(found.retain, clear_of=[found.retain])

    def weighting(self, found: Weightings, option: Weighting) -> Text:
        return self(f"weightings.kind.{option.kind}", about=option.about or "", retain=self.retained(found))
