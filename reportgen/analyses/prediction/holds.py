"""The table and figure of "Does the conclusion hold?", and the named alternatives of a rebuttal."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from reportgen.analyses.prediction import forest
from reportgen.analyses.prediction.marks import Marks
from reportgen.analyses.prediction.overview import short_obstacle
from reportgen.analyses.prediction.records import Check, Comparison, Rerun
from reportgen.analyses.prediction.statement import check_name, short_verdict
from reportgen.analyses.prediction.voice import Voice
from reportgen.document import numbers
from reportgen.document.blocks import Block, Cell, Column, Figure, Paragraph, Row, Table, Text, plain, sentences
from reportgen.document.wording import Value
from reportgen.records import NotComputed

MOST_FIGURE_ROWS = 14


def holds(voice: Voice) -> Iterator[Block]:
    say = voice.say
    checked = [found for found in voice.of.comparisons if found.sensitivity]
    if not checked:
        return
    yield Paragraph(say("checks.holds.text", table=voice.ref("holds"), figure=voice.ref("holds-figure")))
    columns, rows = _by_check(voice, checked[0]) if len(voice.of.comparisons) == 1 else _by_group(voice, checked)
    notes = [say("checks.holds.note")]
    notes += [say("checks.holds.parts")] * any(check.name.endswith("_part") for check in checked[0].sensitivity)
    skipped = {
        plain(
            say("checks.holds.skip", check=check_name(voice, check), reason=say(f"checks.reason.{check.result.reason}"))
        ): 0
        for found in checked
        for check in found.sensitivity
        if isinstance(check.result, NotComputed)
    }
    if skipped:
        notes.append(say(f"checks.holds.skipped{'_for_some' * (len(checked) > 1)}", checks=say.listing(list(skipped))))
    yield Table(voice.key("holds"), voice.caption("checks.holds.caption"), columns, rows, sentences(*notes))
    yield from voice.in_parts("holds-figure", checked, partial(_figure, voice), most=8)


def _detailed_name(voice: Voice, check: Check) -> Text:
    name = check_name(voice, check)
    if not isinstance(check.detail, int | float):
        return voice.say("checks.check.capital", check=name)
    detail: Value = numbers.exact(check.detail)
    if check.name.endswith("threshold"):
        detail = voice.precise(check.detail)
    elif check.name == "reliability":
        detail = numbers.coefficient(check.detail)
    return voice.say("checks.check.detailed", check=name, detail=detail)


def _by_check(voice: Voice, found: Comparison) -> tuple[list[Column], list[Row]]:
    say = voice.say

    def cells(result: Rerun) -> list[Cell]:
        gap = voice.with_interval(result.gap, voice.gap) if result.gap else voice.nothing
        return [say(f"findings.short.outcome.{result.outcome}"), gap, short_verdict(voice, found.focal, result)]

    rows = [Row([say("checks.holds.main"), *cells(found.as_rerun), None], "strong")]
    for check in found.sensitivity:
        if isinstance(check.result, Rerun):
            same = voice.yes_or_no(not check.changed) if check.counts else say("checks.holds.other_question")
            rows.append(Row([_detailed_name(voice, check), *cells(check.result), same]))
    columns = [
        voice.column("checks.holds.analysis", 2.5, numeric=False),
        voice.column("findings.table.outcome", 1.4, numeric=False),
        voice.gap_column("prediction.overview.gap", 1.8),
        voice.column("checks.holds.finding", 2.6, numeric=False),
        voice.column("checks.holds.same", 0.95, numeric=False),
    ]
    return columns, rows


def _by_group(voice: Voice, checked: Sequence[Comparison]) -> tuple[list[Column], list[Row]]:
    say, rows = voice.say, []
    for found in checked:
        results = {check: check.result for check in found.sensitivity if isinstance(check.result, Rerun)}
        changes = []
        for check in found.changes:
            result = short_verdict(voice, found.focal, results[check], ruled_out=False)
            result = say("checks.holds.weaker") if found.keeps_verdict(check) else result
            changes.append(say("checks.holds.change", check=check_name(voice, check), result=result))
        total = len(found.counted_checks)
        held = say("checks.holds.counted", held=numbers.count(total - len(changes)), total=numbers.count(total))
        others = [
            say(f"findings.short.verdict.{result.verdict}") for check, result in results.items() if not check.counts
        ]
        changed = sentences(*changes) or voice.nothing
        rows.append(
            Row([found.focal, short_verdict(voice, found.focal, found, ruled_out=False), held, changed, *others])
        )
    widths = {"finding": 2.2, "held": 0.8, "changed": 2.8, "half": 1.2, "twice": 1.2}
    return [
        voice.group_column(1.3),
        *(voice.column(f"checks.holds.{n}", w, numeric=False) for n, w in widths.items()),
    ], rows


def _figure(voice: Voice, key: str, checked: Sequence[Comparison]) -> Figure:
    say, threshold = voice.say, (voice.of.threshold or 0) / (voice.of.criterion_sd or 1)
    # A check has a row if it was computed for any group.
    computed = [
        any(c.counts and isinstance(c.result, Rerun) for c in row)
        for row in zip(*(f.sensitivity for f in checked), strict=True)
    ]

    def mark(label: str, result: Rerun | NotComputed, same: bool) -> forest.Mark:
        gap = result.gap.in_sds if isinstance(result, Rerun) and result.gap else None
        return forest.Mark.of(label, gap, threshold, 1, filled=same)

    def marks(found: Comparison) -> list[forest.Mark]:
        checks = [check for check, shown in zip(found.sensitivity, computed, strict=True) if shown][:MOST_FIGURE_ROWS]
        rows = [
            mark(say.plain("checks.check.capital", check=check_name(voice, c)), c.result, not c.changed) for c in checks
        ]
        return [mark(say.plain("checks.holds.main"), found.as_rerun, True), *rows]

    panels = [(found.focal if len(voice.of.comparisons) > 1 else "", marks(found)) for found in checked]
    return Figure(
        key,
        voice.caption("checks.holds.figure"),
        say("checks.holds.alt"),
        partial(forest.forest, panels=panels, axis=say.plain("checks.holds.axis")),
        forest.height(panels),
        say("checks.holds.figure_note", level=voice.level),
    )


def rebuttal(voice: Voice) -> Iterator[Block]:
    say, marks, rows = voice.say, Marks(voice.say), []
    for name, other in [(say.plain("checks.rebuttal.ours"), voice.of), *voice.of.alternatives.items()]:
        their = replace(voice, of=other)
        if not other.decision_range:
            stopped = say("prediction.overview.stopped", subset=name, reason=short_obstacle(their, other.obstacles[0]))
            rows.append(Row([stopped], "heading"))
            continue
        alpha = numbers.coefficient(other.alpha, clear_of=[other.alpha])
        slots = {"alpha": alpha, "threshold": their.threshold, **their.ends(other.decision_range)}
        rows.append(Row([say("checks.rebuttal.heading", name=name, **slots)], "heading"))
        for found in other.comparisons:
            outcomes = found.step_down.outcome, found.step_down.step_up_outcome
            cells: list[Cell] = [say("findings.table.pair", focal=found.focal, reference=other.reference)]
            cells += [
                numbers.count(found.n + found.reference_n),
                *(say(f"findings.short.outcome.{o}") for o in outcomes),
            ]
            cells += [their.with_interval(found.shown_gap, their.gap) if found.shown_gap else voice.nothing]
            rows.append(Row([*cells, marks.on(short_verdict(their, found.focal, found), found)]))
    columns = [
        voice.column("checks.rebuttal.comparison", 1.9, numeric=False),
        voice.column("prediction.n", 0.7),
        voice.column("checks.rebuttal.step_down", 1.3, numeric=False),
        voice.column("checks.rebuttal.step_up", 1.3, numeric=False),
        voice.gap_column("checks.rebuttal.gap", 2),
        voice.column("checks.holds.finding", 2.4, numeric=False),
    ]
    yield Paragraph(say("checks.rebuttal.text", table=voice.ref("rebuttal")))
    note = sentences(say("checks.rebuttal.note"), marks.note())
    yield Table(voice.key("rebuttal"), voice.caption("checks.rebuttal.caption"), columns, rows, note)
