"""The sections on power, assumptions, unreliability and range restriction."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from reportgen.analyses.prediction import check_charts
from reportgen.analyses.prediction.checks import UNEQUAL_VARIANCES
from reportgen.analyses.prediction.model_tables import significant
from reportgen.analyses.prediction.records import Assumptions, Comparison, Unreliability
from reportgen.analyses.prediction.voice import Voice
from reportgen.document import numbers
from reportgen.document.blocks import Block, Cell, Figure, Paragraph, Row, Table, Text, plain, sentences
from reportgen.records import NotComputed, Test
from reportgen.stats.power import TARGET
from reportgen.stats.step_down import StepDown


def power(voice: Voice) -> Iterator[Block]:
    say, of = voice.say, voice.of
    powers = [(found, found.power) for found in of.comparisons if found.power]
    rows, text = [], [say("checks.power.text", table=voice.ref("power"))]
    for found, at in powers:
        chance = (
            numbers.percent(at.at_threshold, clear_of=[TARGET])
            if at.at_threshold <= 0.99
            else say("checks.power.above")
        )
        needed = at.focal_n_for_equivalence if found.verdict == "inconclusive" else None
        sizes = numbers.count(found.n), numbers.count(needed) if needed else voice.nothing
        detectable = voice.gap(at.detectable_gap), significant(at.detectable_slope_difference)
        rows.append(Row([found.focal, *detectable, chance, *sizes]))
        if len(powers) == 1 and needed and isinstance(at.n_for_equivalence, int):
            totals = {"needed": numbers.count(at.n_for_equivalence), "n": numbers.count(found.n + found.reference_n)}
            enough = at.n_for_equivalence <= found.n + found.reference_n
            text.append(
                say(f"checks.power.{'guarded' if found.guards else 'enough' if enough else 'settle'}", **totals)
            )
    nulls = [
        (found.focal, at)
        for found, at in powers
        if found.step_down.outcome == "none" or found.verdict == "inconclusive"
    ]
    if nulls:
        text.append(say("checks.power.curve", figure=voice.ref("power-figure")))
    columns = [voice.group_column(), voice.gap_column("checks.power.gap")]
    columns += [voice.column(f"checks.power.{name}", 1.2) for name in ("slope", "at_threshold", "n", "needed")]
    note = sentences(say("checks.power.note"), say("checks.power.logit") if of.binary else ())
    yield Paragraph(sentences(*text))
    yield Table(voice.key("power"), voice.caption("checks.power.caption"), columns, rows, note)
    words = {name: say.plain(f"checks.power.{name}") for name in ("y", "threshold")}
    words["x"] = say.plain(f"checks.power.x{'_percentage' * of.binary}", criterion=of.criterion)
    yield from voice.in_parts(
        "power-figure",
        nulls,
        lambda key, curves: Figure(
            key,
            voice.caption("checks.power.figure"),
            say("checks.power.alt"),
            partial(check_charts.power, curves=dict(curves), threshold=of.threshold or 0, unit=voice.unit, words=words),
            check_charts.height([*dict(curves), words["threshold"]]),
        ),
        most=7,
    )


def assumptions(voice: Voice) -> Iterator[Block]:
    say, of = voice.say, voice.of
    checked = [(found, found.assumptions) for found in of.comparisons if found.assumptions]
    plotted = not of.binary and not of.from_summary
    text = [say("checks.assumptions.text", table=voice.ref("assumptions")), *_warnings(voice, checked)]
    if plotted:
        text.append(say("checks.assumptions.plots", figure=voice.ref("residuals")))
    yield Paragraph(sentences(*text))
    yield _assumption_table(voice, checked)
    words = {name: say.plain(f"checks.assumptions.{name}") for name in ("residual", "normal", "standardized")}
    yield from voice.in_parts(
        "residuals",
        list(of.clouds.items()) if plotted else [],
        lambda key, clouds: Figure(
            key,
            voice.caption("checks.assumptions.figure"),
            say("checks.assumptions.alt"),
            partial(check_charts.residuals, clouds=dict(clouds), words=words | {"score": of.score}),
            check_charts.height(list(dict(clouds))) + 0.2,
            say("checks.assumptions.figure_note"),
        ),
        most=8,
    )


def _warnings(voice: Voice, checked: Sequence[tuple[Comparison, Assumptions]]) -> Iterator[Text]:
    tests: dict[str, Callable[[Comparison, Assumptions], bool]] = {
        "unequal": lambda _, a: a.unequal_variances,
        "robust_differs": lambda c, a: (
            isinstance(a.robust_step_down, StepDown) and a.robust_step_down.outcome != c.step_down.outcome
        ),
        "curved": lambda _, a: a.curved,
    }
    for key, applies in tests.items():
        if groups := [found.focal for found, at in checked if applies(found, at)]:
            yield voice.say(f"checks.assumptions.{key}", groups=voice.say.groups(groups))
        elif key == "unequal" and all(isinstance(at.variance_ratio, float) for _, at in checked):
            yield voice.say("checks.assumptions.equal")


def _assumption_table(voice: Voice, checked: Sequence[tuple[Comparison, Assumptions]]) -> Table:
    say = voice.say

    def values(at: Assumptions) -> dict[str, Cell | NotComputed]:
        ratio, robust, cook = at.variance_ratio, at.robust_step_down, at.largest_cooks_distance
        return {
            "ratio": numbers.decimal(ratio, clear_of=[UNEQUAL_VARIANCES]) if isinstance(ratio, float) else ratio,
            "larger": at.larger_variance if isinstance(ratio, float) else ratio,
            "bartlett": voice.p(at.bartlett.p) if isinstance(at.bartlett, Test) else at.bartlett,
            "robust_p": voice.p(robust.omnibus.p) if isinstance(robust, StepDown) else robust,
            "robust": say(f"findings.short.outcome.{robust.outcome}") if isinstance(robust, StepDown) else robust,
            "quadratic": voice.p(at.quadratic.p) if isinstance(at.quadratic, Test) else at.quadratic,
            "influential": numbers.count(at.influential) if isinstance(at.influential, int) else at.influential,
            "cook": numbers.decimal(cook, 3) if isinstance(cook, float) else cook,
        }

    table = {found.focal: values(at) for found, at in checked}
    names = [
        name
        for name in next(iter(table.values()))
        if not all(isinstance(row[name], NotComputed) for row in table.values())
    ]
    rows = [
        Row([focal, *(voice.nothing if isinstance(cell := row[name], NotComputed) else cell for name in names)])
        for focal, row in table.items()
    ]
    text_columns = {"larger": 1.3, "robust": 1.8}
    columns = [
        voice.column(f"checks.assumptions.{n}", text_columns.get(n, 1.1), numeric=n not in text_columns) for n in names
    ]
    reasons = dict.fromkeys(
        cell.reason for row in table.values() for cell in row.values() if isinstance(cell, NotComputed)
    )
    notes = [say("checks.assumptions.note")] * ("influential" in names) + [
        say(f"checks.assumptions.{r}") for r in reasons
    ]
    caption = voice.caption("checks.assumptions.caption")
    return Table(voice.key("assumptions"), caption, [voice.group_column(1.4), *columns], rows, sentences(*notes))


def unreliability(voice: Voice) -> Iterator[Block]:
    say, of = voice.say, voice.of
    corrected = {
        found.focal: found.reliability for found in of.comparisons if isinstance(found.reliability, Unreliability)
    }
    if isinstance(why := of.comparisons[0].reliability, NotComputed):
        yield Paragraph(say("checks.artifacts.not_computed", reason=say(f"checks.reason.{why.reason}")))
        return
    first = next(iter(corrected.values()))
    given = (
        say("checks.artifacts.given", reliability=numbers.coefficient(first.reliability)) if first.reliability else ()
    )
    text = [say("checks.artifacts.text", table=voice.ref("unreliability")), given or say("checks.artifacts.not_given")]
    yield Paragraph(sentences(*text, () if of.applicants else say("checks.artifacts.selected")))
    rows = []
    for focal, at in corrected.items():
        gaps = [voice.gap(gap) for gap in (at.gap, *(gap for _, gap in at.at))]
        even = (
            numbers.coefficient(at.break_even, clear_of=[0, 1, *dict(at.at)])
            if at.break_even
            else say("checks.artifacts.none")
        )
        rows.append(Row([focal, voice.mean_score(at.score_difference), *gaps, even]))
    columns = [voice.group_column(), voice.column("checks.artifacts.difference"), voice.column("checks.artifacts.gap")]
    columns += [voice.column("checks.artifacts.at", reliability=numbers.coefficient(value)) for value, _ in first.at]
    columns.append(voice.column("checks.artifacts.break_even"))
    yield Table(
        voice.key("unreliability"),
        voice.caption("checks.artifacts.caption"),
        columns,
        rows,
        say("checks.artifacts.note"),
    )


def restriction(voice: Voice) -> Iterator[Block]:
    say, of = voice.say, voice.of
    rows, restricted = [], False
    for group in (*of.groups, *filter(None, [of.everyone])):
        if group.corrected and group.r is not None and group.r_interval:
            ratio, reliability = group.corrected.sd_ratio, group.corrected.criterion_reliability
            restricted |= ratio is not None
            cells: list[Cell] = [group.label or plain(say("prediction.descriptives.everyone"))]
            cells += [numbers.coefficient(group.r), voice.span(group.r_interval, numbers.coefficient)]
            cells += [numbers.decimal(ratio) if ratio else voice.nothing]
            cells += [numbers.coefficient(reliability) if reliability else voice.nothing]
            rows.append(Row([*cells, numbers.coefficient(group.corrected.r)], "plain" if group.label else "total"))
    text = [say("checks.restriction.text", table=voice.ref("restriction"))] * bool(rows)
    yield Paragraph(sentences(*text, () if restricted else say("checks.restriction.unknown")))
    if rows:
        columns = [
            voice.group_column(),
            voice.column("checks.restriction.uncorrected"),
            voice.column("prediction.interval"),
        ]
        columns += [voice.column(f"checks.restriction.{name}") for name in ("ratio", "reliability", "corrected")]
        caption = voice.caption("checks.restriction.caption")
        yield Table(voice.key("restriction"), caption, columns, rows, say("checks.restriction.note"))
