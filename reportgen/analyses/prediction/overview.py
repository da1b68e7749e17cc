"""Analyses as rows: one table for a score, criterion and group column, with a part for each subset."""

from collections.abc import Iterator, Sequence

from reportgen.analyses.prediction.marks import Marks
from reportgen.analyses.prediction.model_tables import left_out_reason
from reportgen.analyses.prediction.records import Comparison, Group, Obstacle
from reportgen.analyses.prediction.statement import short_verdict
from reportgen.analyses.prediction.voice import Voice
from reportgen.document import numbers
from reportgen.document.blocks import Block, Cell, Paragraph, Row, Table, Text, sentences


def overview(voices: Sequence[Voice]) -> Iterator[Block]:
    first = voices[0]
    say, marks = first.say, Marks(first.say)
    rows = [row for voice in voices for row in _rows(voice, marks)]
    columns = [
        first.group_column(1.3),
        first.column("prediction.n", 0.7),
        first.column("prediction.overview.score", 1.35),
        first.column("prediction.descriptives.rate" if first.of.binary else "prediction.overview.criterion", 1.2),
        first.column("prediction.descriptives.r", 0.55),
        first.column("prediction.overview.outcome", 1.6, numeric=False),
        first.gap_column("prediction.overview.gap", 2.1),
        first.column("prediction.overview.verdict", 2.3, numeric=False),
        first.column("findings.table.held", 0.6, numeric=False),
    ]
    note = sentences(say("findings.table.note"), marks.note(), say("prediction.overview.note"))
    yield Paragraph(say("prediction.overview.text", table=first.ref("overview"), analysis=first.family))
    yield Table(first.key("overview"), say("prediction.overview.caption", analysis=first.family), columns, rows, note)


def short_obstacle(voice: Voice, obstacle: Obstacle) -> Text:
    names = voice.say.listing(obstacle.names) if obstacle.names else ()
    return voice.say(f"prediction.overview.obstacle.{obstacle.reason}", names=names)


def _rows(voice: Voice, marks: Marks) -> Iterator[Row]:
    say, of = voice.say, voice.of
    subset = of.subset or say("prediction.overview.everyone")
    if of.decision_range:
        heading = say(
            "prediction.overview.heading", subset=subset, threshold=voice.threshold, **voice.ends(of.decision_range)
        )
    else:
        heading = say("prediction.overview.stopped", subset=subset, reason=short_obstacle(voice, of.obstacles[0]))
    yield Row([heading], "heading")
    compared = {found.focal: found for found in of.comparisons}
    stopped = {obstacle.focal: obstacle for obstacle in of.obstacles}
    for group in sorted(of.groups, key=lambda group: group.label != of.reference):
        label = str(group.label)
        result: list[Cell] = [None] * 4
        if label in compared:
            result = _compared(voice, compared[label], marks)
        elif label in stopped:
            result[2] = short_obstacle(voice, stopped[label])
        elif not group.analysed:
            result[2] = say("prediction.overview.left_out", reason=left_out_reason(voice, group))
        yield Row([voice.label(label), numbers.count(group.n), *_described(voice, group), *result])


def _described(voice: Voice, group: Group) -> list[Cell]:
    scores, outcomes = group.scores, group.outcomes
    if not scores or not outcomes:
        return [None] * 3
    score = voice.say("prediction.with_sd", mean=voice.mean_score(scores.mean), sd=voice.mean_score(scores.sd))
    outcome: Cell = voice.outcome(outcomes.mean)
    if not voice.of.binary:
        outcome = voice.say("prediction.with_sd", mean=voice.outcome(outcomes.mean), sd=voice.outcome(outcomes.sd))
    return [score, outcome, voice.nothing if group.r is None else numbers.coefficient(group.r)]


def _compared(voice: Voice, found: Comparison, marks: Marks) -> list[Cell]:
    say, result = voice.say, found.step_down
    outcome = say(f"findings.short.outcome.{result.outcome}")
    return [
        say("prediction.overview.tested", outcome=outcome, p=voice.p(result.omnibus.p)),
        voice.with_interval(found.shown_gap, voice.gap) if found.shown_gap else voice.nothing,
        marks.on(short_verdict(voice, found.focal, found), found),
        voice.yes_or_no(found.held),
    ]
