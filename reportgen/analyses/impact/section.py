"""The sections on adverse impact, in the order of their topics."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from reportgen.analyses.impact import evidence
from reportgen.analyses.impact.audit_section import audit_sections
from reportgen.analyses.impact.cut_section import cut_sections
from reportgen.analyses.impact.findings import findings
from reportgen.analyses.impact.records import Audit, HurdleImpact
from reportgen.analyses.impact.voice import Voice, exhibit, ranked
from reportgen.document.blocks import Bullets, Paragraph, Section, Text
from reportgen.document.numbers import coefficient
from reportgen.document.wording import Wording
from reportgen.study.model import Study


def sections(records: Sequence[HurdleImpact | Audit], study: Study, wording: Wording) -> Iterator[Section]:
    say = Voice(wording, study)
    if impacts := [record for record in records if isinstance(record, HurdleImpact)]:
        yield from _impact_sections(say, impacts)
    if request := study.impact.local_law_144:
        yield from audit_sections(say, [record for record in records if isinstance(record, Audit)], request)


def _impact_sections(say: Voice, records: Sequence[HurdleImpact]) -> Iterator[Section]:
    hurdles = {name: list(same) for name, same in groupby(records, lambda record: record.hurdle)}
    tables = {name: exhibit("rates", at) for at, name in enumerate(hurdles)}
    if blocks := list(findings(say, records, tables)):
        yield Section("findings", None, blocks)
    yield from evidence.overview(say, records)
    for at, same in enumerate(hurdles.values()):
        yield evidence.hurdle(say, at, same)
    yield from cut_sections(say, records)
    yield Section("methods", say("methods.title"), [Paragraph(text) for text in _methods(say, records)])
    yield Section("limits", None, [Bullets(_limits(say, records))])
    yield Section("next_steps", None, [Bullets(_next_steps(say, records))])


def _those(say: Voice, table: str, applies: dict[str, bool]) -> list[Text]:
    alpha = coefficient(say.study.alpha, clear_of=[say.study.alpha])
    return [say(f"{table}.{key}", alpha=alpha) for key, holds in applies.items() if holds]


def _methods(say: Voice, records: Sequence[HurdleImpact]) -> list[Text]:
    measured = [record for record in records if not record.descriptive]
    applies = {
        "rates": True,
        "four_fifths": say.four_fifths and bool(measured),
        "tests": bool(measured),
        "strata": any(record.strata for record in measured),
        "forecast": any(record.alternatives and record.alternatives.table.forecasts for record in records),
    }
    return _those(say, "methods", applies)


def _limits(say: Voice, records: Sequence[HurdleImpact]) -> list[Text]:
    measured = [record for record in records if not record.descriptive]
    applies = {
        say.study.setting: bool(measured),
        "descriptive": len(measured) < len(records),
        "cut": any(record.kind == "cut" for record in measured),
        "strata": any(record.strata for record in measured),
        "bottom_line": any(record.kind == "bottom_line" for record in measured),
        "unknown": any(record.uncounted.unknown_group.n for record in measured),
    }
    return _those(say, "limits", applies)


def _next_steps(say: Voice, records: Sequence[HurdleImpact]) -> list[Text]:
    groups = [group for _, group in ranked([record for record in records if not record.descriptive])]
    flagged = any(group.flagged for group in groups)
    applies = {
        "alternatives": flagged,
        "criterion": flagged and not say.study.criterion,
        "more": any(group.reading in ("below_only", "open") for group in groups),
        "unknown": any(group.unknown_could_cross for group in groups),
        "applicants": any(record.descriptive for record in records),
        "monitor": not flagged,
    }
    return _those(say, "next", applies)
