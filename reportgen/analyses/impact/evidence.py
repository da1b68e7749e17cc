"""The body of the report on selection rates: an overview figure, then a section for each hurdle."""

from collections.abc import Iterator, Sequence
from functools import partial

from reportgen.analyses.impact import charts, prose, tables
from reportgen.analyses.impact.records import HurdleImpact, LogitAnalysis
from reportgen.analyses.impact.voice import Voice, exhibit, ranked, ratio
from reportgen.document.blocks import Block, Figure, Paragraph, Section, Text, plain, sentences
from reportgen.document.numbers import count
from reportgen.records import NotComputed

MOST_DRAWN = 20
MOST_IN_WORDS = 4
MOST_STRATUM_ROWS = 90


def overview(say: Voice, records: Sequence[HurdleImpact]) -> Iterator[Section]:
    every = ranked([record for record in records if not record.descriptive])
    if len(every) < 2:
        return
    drawn = {id(group) for _, group in every[:MOST_DRAWN]}
    blocks: list[tuple[str, list[charts.Mark]]] = []
    for record in records:
        if marks := [charts.Mark.of(group) for group in record.groups if id(group) in drawn]:
            name = say.placed(record, say("cuts.name", hurdle=say.of(record, "name"), group=record.group))
            blocks.append((say.plain("overview.heading", name=name, comparator=record.comparator or ""), marks))
    values = [mark.ratio for _, marks in blocks for mark in marks]
    ref, shown = exhibit("overview", 0), count(len(drawn))
    figure = Figure(
        ref.key,
        say("overview.caption"),
        say("overview.alt", count=shown, low=ratio(min(values)), high=ratio(max(values))),
        partial(charts.ratios, blocks=blocks, axis=say.plain("overview.axis"), four_fifths=say.four_fifths),
        charts.ratios_height(blocks),
        say.by_setting("overview"),
        featured=True,
    )
    intro = say("overview.some" if len(every) > len(drawn) else "overview.all", figure=ref, count=shown)
    yield Section("impact", None, [Paragraph(intro), figure])


def hurdle(say: Voice, at: int, records: Sequence[HurdleImpact]) -> Section:
    """`records` are those of the `at`-th hurdle."""
    first = records[0]
    builders = {"rates": tables.rates}
    if not first.descriptive:
        builders |= {"tests": tables.tests, "reference": tables.reference, "strata": tables.strata}
    built = {key: build(say, exhibit(key, at), records) for key, build in builders.items()}
    filled = {key: table for key, table in built.items() if table.rows or key == "rates"}
    cited = [say.about(first, f"intro.{key}", table=exhibit(key, at)) for key in filled]
    blocks: list[Block] = [Paragraph(sentences(*_rules(say, first), *cited))]
    worded = records if len(records) <= MOST_IN_WORDS else [record for record in records if record.subset is None]
    if not first.descriptive:
        blocks += [Paragraph(text) for record in worded for text in _in_words(say, record)]
    blocks += filled.values()
    for index, record in enumerate(records):
        if record.subset is None and not record.descriptive and not record.obstacle:
            key = at * len(records) + index
            blocks += [*_strata(say, key, record), *_logit(say, key, record)]
    return Section("impact", say.of(first, "title"), blocks)


def _rules(say: Voice, record: HurdleImpact) -> Iterator[Text]:
    if record.kind == "cut":
        yield say.of(record, "higher" if record.higher_is_better else "lower")
    if record.kind == "bottom_line":
        yield say("intro.bottom_line", last=record.after[-1], steps=say.wording.listing(record.after[:-1], "or"))
    elif record.after:
        yield say("intro.after", steps=say.wording.listing(record.after, "or"))
    yield prose.overruled(say, record)
    if record.descriptive:
        yield say("obstacle.descriptive")


def _in_words(say: Voice, record: HurdleImpact) -> Iterator[Text]:
    """The groups that most need attention: a paragraph for each, or in a subset one for all."""
    lead = prose.scope(say, record)
    if record.obstacle:
        yield sentences(lead, say.about(record, f"obstacle.{record.obstacle}"))
    groups = [group for at, (_, group) in enumerate(ranked([record])) if not at or group.flagged][:MOST_IN_WORDS]
    readings = [
        sentences(
            prose.rates(say, record, group, first=not at),
            say(f"verdict.{group.reading}"),
            *prose.tests(say, group),
            *prose.caveats(say, record, group),
            *prose.within(say, record, group),
        )
        for at, group in enumerate(groups)
    ]
    if readings and record.subset is not None:
        readings = [sentences(*readings)]
    for at, reading in enumerate(readings):
        yield reading if at else sentences(lead, reading)
    if record.groups and (absent := record.uncounted.absent_groups):
        yield sentences(lead, say.about(record, "intro.absent", labels=say.wording.listing(absent, "or")))


def _strata(say: Voice, at: int, record: HurdleImpact) -> Iterator[Block]:
    """The rates in each stratum, unless the subsets already give them or they are too many."""
    strata = record.strata
    if not strata or strata.columns == (say.study.by,):
        return
    # A figure, or a long table, earns its place only where the pooled rates mislead.
    misleads = any(group.misleads for group in record.groups)
    if not 0 < sum(len(stratum.groups) for stratum in strata.each) <= (MOST_STRATUM_ROWS if misleads else 12):
        return
    table, figure = exhibit("each", at), exhibit("each-figure", at)
    yield Paragraph(
        sentences(say.about(record, "intro.each", table=table), say("intro.drawn", figure=figure) if misleads else ())
    )
    if misleads:
        rows = [(each.label, {label: float(g.rate) for label, g in each.groups.items()}) for each in strata.each]
        rows.append((say.plain("each.all"), {group.label: float(group.rate) for group in record.groups}))
        (labels, omitted), axis = say.drawn(record), plain(say.about(record, "each.axis"))
        draw = partial(charts.strata, rows=rows, labels=labels, axis=axis)
        caption, alt = say.about(record, "each.caption"), say.about(record, "each.alt")
        yield Figure(figure.key, caption, alt, draw, charts.strata_height(rows, labels), omitted, featured=True)
    yield tables.each_stratum(say, table, record)


def _logit(say: Voice, at: int, record: HurdleImpact) -> Iterator[Block]:
    analysis = record.logit_analysis
    if isinstance(analysis, NotComputed):
        yield Paragraph(say.about(record, "intro.no_logit"))
    if isinstance(analysis, LogitAnalysis):
        ref = exhibit("logit", at)
        terms = [" × ".join(term.factors) for term in analysis.terms if term.significant]
        found = say("intro.logit_significant", terms=say.wording.listing(terms)) if terms else say("intro.logit_none")
        yield Paragraph(sentences(say("intro.logit", table=ref, factors=say.wording.listing(analysis.factors)), found))
        yield tables.logit(say, ref, record, analysis)
