"""Page one's table and forest plot, for a study with several comparisons."""

from collections.abc import Iterator, Sequence
from functools import partial

from reportgen.analyses.prediction import forest
from reportgen.analyses.prediction.marks import Marks
from reportgen.analyses.prediction.records import Comparison
from reportgen.analyses.prediction.voice import Voice, standardized
from reportgen.document import numbers
from reportgen.document.blocks import Block, Cell, Figure, Ref, Row, Table, Text, plain, sentences
from reportgen.document.wording import Value, Wording
from reportgen.study.model import Study

MOST_ROWS = 10
TABLE, FIGURE = "prediction-findings", "prediction-forest"
URGENCY = ("meaningful", "inconclusive", "not_estimable", "negligible")

type Entry = tuple[Voice, Comparison]


def urgency(entry: Entry) -> tuple[float, ...]:
    """Meaningful findings first; then those that survive Holm's adjustment, pooled ones, and the largest."""
    voice, found = entry
    size = abs(found.shown_gap.in_sds.estimate) if found.shown_gap else 0
    harmless = found.direction == "over" and found.lower_scoring == found.focal
    harmless |= found.direction == "under" and found.lower_scoring == voice.of.reference
    return URGENCY.index(found.verdict), found.loses_to_holm, voice.of.subset is not None, harmless, -round(size, 9)


def pointer(entries: Sequence[Entry], say: Wording) -> Text:
    key = "all_shown" if len(entries) <= MOST_ROWS else "some_shown"
    exhibits = [Ref(TABLE), *[Ref(FIGURE)] * any(found.gap for _, found in _shown(entries))]
    counts = {"total": numbers.count(len(entries)), "shown": numbers.count(MOST_ROWS)}
    return sentences(say(f"findings.lead.{key}", exhibits=say.listing(exhibits), **counts), say("findings.lead.chance"))


def _shown(entries: Sequence[Entry]) -> list[Entry]:
    return sorted(entries, key=urgency)[:MOST_ROWS]


def exhibits(entries: Sequence[Entry], study: Study, say: Wording) -> Iterator[Block]:
    shown = _shown(entries)
    first = shown[0][0]
    # Gaps on different criteria have no unit in common but the SD.
    in_sds = len({voice.of.criterion for voice, _ in shown}) > 1
    labels = [_name(entry, study) for entry in shown]
    marks = Marks(say)
    rows = [Row([label, *_cells(*entry, in_sds, marks)]) for label, entry in zip(labels, shown, strict=True)]
    columns = [
        first.column("findings.table.comparison", 1.5 if first.alone else 2.6, numeric=False),
        first.column("findings.table.n", 0.7),
        first.column("findings.table.outcome", 1.5, numeric=False),
        first.column("findings.table.better", 1.6, numeric=False),
        first.column("findings.table.gap_sds", 0.8) if in_sds else first.gap_column("findings.table.gap", 0.8),
        first.column("findings.table.interval", 1.6),
        first.column("findings.table.verdict", 1.7, numeric=False),
        first.column("findings.table.underprediction", 1.25, numeric=False),
        first.column("findings.table.held", 0.65, numeric=False),
    ]
    yield Table(
        TABLE, say("findings.table.caption"), columns, rows, sentences(say("findings.table.note"), marks.note())
    )
    marks_drawn = [
        _mark(plain(label), *entry, in_sds) for label, entry in zip(labels, shown, strict=True) if entry[1].gap
    ]
    if marks_drawn:
        unit = say.plain("findings.forest.sds") if in_sds else plain(columns[4].heading)
        axis = say.plain("findings.forest.axis", unit=unit)
        draw = partial(forest.forest, panels=[("", marks_drawn)], axis=axis, reverse=not in_sds and first.sign < 0)
        caption, alt = say("findings.forest.caption"), say("findings.forest.alt")
        note = say("findings.forest.note", level=first.level)
        yield Figure(FIGURE, caption, alt, draw, forest.height([("", marks_drawn)]), note)


def _name(entry: Entry, study: Study) -> Cell:
    voice, found = entry
    say, of = voice.say, voice.of
    if voice.alone:
        return found.focal
    context: list[Value] = [of.score] * (len(study.score) > 1) + [of.criterion] * (len(study.criterion) > 1)
    if study.by:
        context.append(of.subset or say("findings.table.pooled", by=study.by))
    pair = say("findings.table.pair", focal=found.focal, reference=of.reference)
    if len(study.group) > 1:
        pair = say("findings.table.grouped", group=of.group, pair=pair)
    return say("findings.table.context", pair=pair, context=say.listing(context, "comma")) if context else pair


def _cells(voice: Voice, found: Comparison, in_sds: bool, marks: Marks) -> list[Cell]:
    say, gap = voice.say, found.shown_gap
    number = standardized if in_sds else voice.gap
    sizes: list[Cell] = [voice.nothing] * 2
    if gap:
        value = gap.in_sds if in_sds else gap
        sizes = [number(value.estimate), voice.span((value.low, value.high), number)]
    verdict = say(f"findings.short.verdict.{found.verdict}")
    if found.verdict == "inconclusive" and not found.guards:
        limit = found.largest_gap_not_ruled_out or 0
        printed = standardized(limit / (voice.of.criterion_sd or 1)) if in_sds else voice.limit(limit)
        verdict = say("findings.short.verdict.possible", limit=printed)
    under = (
        "found" if found.direction in ("under", "mixed") else "ruled_out" if found.underprediction_ruled_out else "open"
    )
    return [
        numbers.count(found.n),
        say(f"findings.short.outcome.{found.step_down.outcome}"),
        _better(voice, found),
        *sizes,
        marks.on(verdict, found),
        say(f"findings.short.underprediction.{under}"),
        voice.yes_or_no(found.held),
    ]


def _better(voice: Voice, found: Comparison) -> Cell:
    gap = found.shown_gap
    if not gap:
        return voice.nothing
    if found.direction == "mixed":
        return voice.say("findings.short.better.mixed")
    label = found.focal if voice.sign * gap.estimate > 0 else voice.of.reference
    if found.findings and found.findings[0].scores != found.range:
        return voice.say("findings.short.better.in_part", label=label, **voice.ends(found.findings[0].scores))
    shown = found.findings or (found.shown_in_range and gap.low * gap.high > 0 and "curvature" not in found.guards)
    return label if shown else voice.say("findings.short.better.unclear")


def _mark(label: str, voice: Voice, found: Comparison, in_sds: bool) -> forest.Mark:
    assert found.shown_gap
    scale = voice.sign / (voice.of.criterion_sd or 1) if in_sds else voice.unit
    return forest.Mark.of(label, found.shown_gap, voice.of.threshold or 0, scale, filled=found.verdict == "meaningful")
