"""The record of other cut scores: a table for each score and group column, and a figure for the first few."""

from collections.abc import Iterator, Sequence
from functools import partial

from reportgen.analyses.impact import charts
from reportgen.analyses.impact.records import Alternatives, CutOption, CutSeries, Forecast, HurdleImpact, Projected
from reportgen.analyses.impact.voice import Voice, exhibit, ratio, share
from reportgen.document.blocks import Block, Cell, Column, Figure, Paragraph, Ref, Row, Section, Table, Text, sentences
from reportgen.document.numbers import Number, decimal, exact, places
from reportgen.document.wording import Value
from reportgen.stats.selection import FOUR_FIFTHS

MOST_FIGURES = 3


def cut_sections(say: Voice, records: Sequence[HurdleImpact]) -> Iterator[Section]:
    found = [(record, record.alternatives) for record in records if record.alternatives]
    if not found:
        return
    caveat = say("cuts.descriptive") if found[0][0].descriptive else ()
    blocks: list[Block] = [Paragraph(sentences(say("cuts.intro"), caveat))]
    figures = 0
    for at, (record, cuts) in enumerate(found):
        name = say.placed(record, say("cuts.name", hurdle=record.hurdle, group=record.group))
        table, figure = exhibit("cuts", at), exhibit("cuts-figure", at)
        curve = cuts.curve if figures < MOST_FIGURES and cuts.curve and len(cuts.curve.options) > 1 else None
        cited = say("cuts.table", table=table, name=name), say("cuts.figure", figure=figure) if curve else ()
        blocks.append(Paragraph(sentences(*cited, *(() if record.descriptive else _reading(say, cuts)))))
        if curve:
            figures += 1
            blocks.append(_figure(say, figure, record, name, curve))
        blocks.append(_table(say, table, record, name, cuts))
    yield Section("cut_scores", say("cuts.title"), blocks)


def _reading(say: Voice, cuts: Alternatives) -> Iterator[Text]:
    def slots(option: CutOption) -> dict[str, Value]:
        return {"cut": exact(option.cut), "share": share(option.pass_rate), "ratio": ratio(option.lowest_ratio or 0)}

    now = cuts.table.options[cuts.current]
    if now.lowest_ratio is not None:
        yield say("cuts.now", **slots(now))
    if cuts.less_adverse is None:
        if say.four_fifths and now.lowest_ratio is not None and now.lowest_ratio < FOUR_FIFTHS:
            yield say("cuts.none")
        return
    yield say.by_setting("cuts", **slots(cuts.table.options[cuts.less_adverse]))
    for forecast in cuts.table.forecasts:
        before, after = forecast.expected[cuts.current], forecast.expected[cuts.less_adverse]
        if before and after:
            values = {"before": _expected(forecast, before), "after": _expected(forecast, after)}
            yield say("cuts.cost_binary" if forecast.binary else "cuts.cost", criterion=forecast.criterion, **values)
            if after.extrapolated:
                yield say("cuts.cost_extrapolated")


def _units(forecast: Forecast, value: float) -> Number:
    return decimal(value, places(forecast.sd / 2))


def _expected(forecast: Forecast, value: Projected) -> Number:
    return share(value.estimate) if forecast.binary else _units(forecast, value.estimate)


def _table(say: Voice, ref: Ref, record: HurdleImpact, name: Value, cuts: Alternatives) -> Table:
    options = cuts.table.options
    columns = [say.column("cuts.cut", 2.4, numeric=False)]
    for at, option in enumerate(options):
        columns.append(Column(say("cuts.current" if at == cuts.current else "cuts.other", cut=exact(option.cut))))
    labels = [group.label for group in record.groups]
    rows = [
        Row([say("cuts.pass_rate")], "heading"),
        Row([say("cuts.everybody"), *(share(option.pass_rate) for option in options)]),
        *(Row([label, *(share(option.pass_rates[label]) for option in options)]) for label in labels),
        Row([say("cuts.ratio")], "heading"),
        *(Row([label, *(say.ratio_cell(option.impact_ratios[label]) for option in options)]) for label in labels),
    ]
    values: list[Projected | None] = []
    for forecast in cuts.table.forecasts:
        rows += _forecast_rows(say, forecast, record.reference)
        values += [*forecast.expected, *(gap for gaps in forecast.gaps.values() for gap in gaps)]
    dagger = say("cuts.forecast_note") if any(value and value.extrapolated for value in values) else ()
    return Table(ref.key, say("cuts.caption", name=name), columns, rows, sentences(say("cuts.note"), dagger))


def _forecast_rows(say: Voice, forecast: Forecast, reference: str) -> Iterator[Row]:
    def marked(number: Number, value: Projected) -> Cell:
        return Number(number.value, say.plain("cuts.extrapolated", value=number)) if value.extrapolated else number

    heading = say("cuts.expected_binary" if forecast.binary else "cuts.expected", criterion=forecast.criterion)
    yield Row([heading], "heading")
    expected = (marked(_expected(forecast, value), value) if value else say("dash") for value in forecast.expected)
    yield Row([say("cuts.everybody"), *expected])
    if forecast.gaps:
        yield Row([say("cuts.gap", criterion=forecast.criterion, reference=reference)], "heading")
    for focal, gaps in forecast.gaps.items():
        yield Row([focal, *(marked(_units(forecast, gap.estimate), gap) for gap in gaps)])
        yield Row([say("cuts.error"), *(_units(forecast, gap.se or 0) for gap in gaps)])


def _figure(say: Voice, ref: Ref, record: HurdleImpact, name: Value, curve: CutSeries) -> Figure:
    assert record.cut is not None
    shaded = say.four_fifths and not record.descriptive
    caption = say("cuts.figure_caption", name=name)
    titles = [say.plain("cuts.pass_rate"), say.plain("cuts.ratio")]
    notes = [say("cuts.figure_note"), say("cuts.four_fifths") if shaded else ()]
    if curve.forecasts:
        criterion = curve.forecasts[0].criterion
        caption = say("cuts.forecast_caption", name=name, criterion=criterion)
        titles += [say.plain("cuts.panel_expected"), say.plain("cuts.panel_gap")]
        notes.append(say("cuts.gap_note", criterion=criterion, reference=record.reference))
    if record.descriptive:
        notes.append(say("cuts.descriptive"))
    (labels, omitted), axis = say.drawn(record), say.plain("cuts.cut")
    draw = partial(charts.cuts, curve=curve, cut=record.cut, labels=labels, titles=titles, axis=axis, shaded=shaded)
    return Figure(
        ref.key, caption, say("cuts.alt"), draw, charts.cuts_height(titles, labels), sentences(*notes, omitted)
    )
