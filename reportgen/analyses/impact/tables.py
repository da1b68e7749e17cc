"""The tables of one hurdle. Each holds all of its group columns and subsets, under heading rows."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from reportgen.analyses.impact import prose
from reportgen.analyses.impact.records import GroupImpact, HurdleImpact, LogitAnalysis
from reportgen.analyses.impact.voice import Voice, odds, ranked, share
from reportgen.document.blocks import Cell, Column, Ref, Row, Table, sentences
from reportgen.document.numbers import count, decimal
from reportgen.records import NotComputed, Test
from reportgen.stats.selection import Selection
from reportgen.stats.stratified import Logit, MantelHaenszel

type Records = Sequence[HurdleImpact]


def counted(group: Selection) -> list[Cell]:
    return [count(group.n), count(group.selected), share(group.rate)]


def padded(cells: Sequence[Cell], width: int) -> Row:
    return Row([*cells, *[None] * (width - len(cells))])


def rates(say: Voice, ref: Ref, records: Records) -> Table:
    first = records[0]
    columns = [say.column("rates.group", 2, numeric=False), *_count_columns(say, first), say.column("rates.ratio", 0.9)]
    if not first.descriptive:
        columns += [say.column("rates.interval", 1.5), say.column("rates.reading", 2.5, numeric=False)]

    def rows(record: HurdleImpact) -> Iterator[Row]:
        for group in record.groups:
            reading = prose.reading(say, group) if group.reading else say(f"reading.{record.obstacle or 'comparator'}")
            cells = [group.label, *counted(Selection(group.n, group.selected)), say.ratio_cell(group.impact_ratio)]
            yield Row([*cells, say.span(group.interval), reading][: len(columns)])
        left = record.uncounted
        if left.unknown_group.n:
            yield padded([say("rates.unknown"), *counted(left.unknown_group)], len(columns))
        for key, people in (("no_value", left.no_value), ("stopped", left.stopped_earlier)):
            if people:
                yield padded([say(f"rates.{key}"), count(people)], len(columns))

    note = say("rates.descriptive")
    if not first.descriptive:
        note = sentences(say("rates.note"), *prose.reading_notes(say, ranked(records)))
    return Table(ref.key, say.about(first, "rates.caption"), columns, _headed(say, records, rows), note)


def tests(say: Voice, ref: Ref, records: Records) -> Table:
    unknowns = any(group.unknown_range for record in records for group in record.groups)
    columns = [
        say.column("rates.group", 1.8, numeric=False),
        *(say.column(f"tests.{key}") for key in ("z", "fisher", "mid", "adjusted", "shortfall")),
        say.column("tests.one_person", 1.2),
        *([say.column("tests.unknown", 1.5)] if unknowns else []),
    ]

    def rows(record: HurdleImpact) -> Iterator[Row]:
        for group in record.groups:
            if group.reading and group.shortfall is not None:
                cells: list[Cell] = [
                    group.label,
                    say.z(group.z),
                    *map(say.p, (group.fisher_p, group.mid_p, group.adjusted_p)),
                    decimal(float(group.shortfall), 1),
                    say("yes" if group.one_person_reverses else "no"),
                    say.span(group.unknown_range),
                ]
                yield Row(cells[: len(columns)])

    note = sentences(say("tests.note"), say("tests.unknown_note") if unknowns else ())
    return Table(ref.key, say.about(records[0], "tests.caption"), columns, _headed(say, records, rows), note)


def reference(say: Voice, ref: Ref, records: Records) -> Table:
    def rows(record: HurdleImpact) -> Iterator[Row]:
        for group in record.groups:
            if (found := group.against_reference) and record.reference != record.comparator and not record.obstacle:
                pair = say("versus", group=group.label, comparator=record.reference)
                yield Row([pair, say.ratio_cell(found.ratio), say.z(found.z), say.p(found.fisher_p)])

    columns = [
        say.column("summary.groups", 3, numeric=False),
        *map(say.column, ("reference.ratio", "tests.z", "tests.fisher")),
    ]
    caption = say.about(records[0], "reference.caption")
    return Table(ref.key, caption, columns, _headed(say, records, rows), say("reference.note"))


def strata(say: Voice, ref: Ref, records: Records) -> Table:
    columns = [
        say.column("strata.test", 3, numeric=False),
        say.column("strata.odds"),
        say.column("rates.interval", 1.5),
    ]
    columns += _test_columns(say)
    rows, notes = [], [say("strata.note")]
    for record in records:
        for group in record.groups:
            if group.reading and record.strata:
                pair = say("versus", group=group.label, comparator=record.comparator or "")
                pair = pair if record.subset is None else say("subset", name=pair, subset=record.subset)
                rows += [Row([say.about(record, "strata.heading", pair=pair)], "heading"), *_within(say, group)]
    if any(group.within and group.within.sparse for record in records for group in record.groups):
        notes.append(say("strata.sparse"))
    notes += [
        say("strata.no_stratum", count=count(record.strata.no_stratum), group=record.group)
        for record in records
        if record.subset is None and record.strata and record.strata.no_stratum
    ]
    return Table(ref.key, say.about(records[0], "strata.caption"), columns, rows, sentences(*notes))


def each_stratum(say: Voice, ref: Ref, record: HurdleImpact) -> Table:
    assert record.strata
    names = [Column(say.wording.listing(record.strata.columns), False, 2), Column(record.group, False, 2)]
    rows = [
        Row([None if at else stratum.label, label, *counted(group)])
        for stratum in record.strata.each
        for at, (label, group) in enumerate(stratum.groups.items())
    ]
    return Table(ref.key, say.about(record, "each.caption"), [*names, *_count_columns(say, record)], rows)


def logit(say: Voice, ref: Ref, record: HurdleImpact, analysis: LogitAnalysis) -> Table:
    caption = say.about(record, "logit.caption", factors=say.wording.listing(analysis.factors))
    rows = [Row([" × ".join(term.factors), *_test(say, term.test)]) for term in analysis.terms]
    columns = [say.column("logit.term", 4, numeric=False), *_test_columns(say)]
    return Table(ref.key, caption, columns, rows, say("logit.note", n=count(analysis.n)))


def _headed(say: Voice, records: Records, rows_of: Callable[[HurdleImpact], Iterable[Row]]) -> list[Row]:
    rows = []
    for record in records:
        if (below := list(rows_of(record))) and len(records) > 1:
            rows.append(Row([say.placed(record, record.group)], "heading"))
        rows += below
    return rows


def _count_columns(say: Voice, record: HurdleImpact) -> list[Column]:
    return [say.column("rates.people"), Column(say.of(record, "count")), say.column("rates.rate", 0.9)]


def _test_columns(say: Voice) -> list[Column]:
    return [say.column("strata.chi"), say.column("strata.df", 0.7), say.column("strata.p")]


def _test(say: Voice, test: Test | NotComputed | None) -> list[Cell]:
    if not isinstance(test, Test):
        return [say("dash")] * 3
    return [decimal(test.statistic), count(test.df1), say.p(test.p)]


def _within(say: Voice, group: GroupImpact) -> list[Row]:
    common, fits = group.mantel_haenszel, group.logit
    if not (group.within and isinstance(common, MantelHaenszel) and isinstance(fits, Logit)):
        return [padded([say("strata.none")], 6)]
    pooled, adjusted = (
        odds(value) if isinstance(value, float) else say("dash")
        for value in (group.within.pooled_odds_ratio, common.odds_ratio)
    )
    overall = _test(say, Test(common.statistic, 1, None, common.p))
    others = {"breslow_day": group.breslow_day, "group": fits.group, "interaction": fits.interaction}
    return [
        padded([say("strata.pooled"), pooled], 6),
        Row([say("strata.mantel_haenszel"), adjusted, say.span(common.interval, odds), *overall]),
        *(Row([say(f"strata.{key}"), None, None, *_test(say, test)]) for key, test in others.items()),
    ]
