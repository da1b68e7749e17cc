"""Local Law 144's summary and tables."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import groupby

from reportgen.analyses.impact.records import Audit
from reportgen.analyses.impact.tables import counted, padded
from reportgen.analyses.impact.voice import Voice, exhibit
from reportgen.document.blocks import (
    Block,
    Bullets,
    Callout,
    Cell,
    Paragraph,
    Ref,
    Row,
    Section,
    Table,
    Text,
    sentences,
)
from reportgen.document.numbers import Number, count, decimal, exact
from reportgen.stats.selection import Selection
from reportgen.study.impact import LocalLaw144

TABLES = ("sex", "race", "crossed")


def audit_sections(say: Voice, audits: Sequence[Audit], request: LocalLaw144) -> Iterator[Section]:
    facts = {"audit_date": request.audit_date, "first_use": request.first_use, "data_source": request.data_source}
    stated = [say(f"audit.{key}", value=str(fact) if fact else say("audit.missing")) for key, fact in facts.items()]
    blocks: list[Block] = [Paragraph(say("audit.intro")), Bullets(stated)]
    pooled: list[tuple[Audit, Ref]] = []
    for at, (_, same_tool) in enumerate(groupby(audits, lambda audit: audit.hurdle)):
        records = list(same_tool)
        refs = [exhibit(f"audit-{table}", at) for table in TABLES]
        intro = say(f"audit.tables_{records[0].rate}", tables=say.wording.listing(refs), tool=records[0].tool)
        blocks.append(Paragraph(intro))
        for table, ref in zip(TABLES, refs, strict=True):
            parts = [record for record in records if record.table == table]
            blocks.append(_table(say, ref, parts, request))
            pooled.append((parts[0], ref))
    lacking = [say(f"audit.fact_{key}") for key, fact in facts.items() if not fact]
    gaps = say("audit.gaps", facts=say.wording.listing(lacking, "or")) if lacking else ()
    yield Section("findings", None, [Callout("note", say("audit.headline"), sentences(*_finding(say, pooled), gaps))])
    yield Section("impact", say("audit.title"), blocks)


def _ratio(value: Fraction) -> Number:
    return decimal(float(value), 3, clear_of=(0, 1))


def _finding(say: Voice, pooled: Sequence[tuple[Audit, Ref]]) -> Iterator[Text]:
    widest = max((audit for audit, _ in pooled if audit.table == "crossed"), key=lambda audit: -audit.not_assessed)
    assessed = sum(category.n for category in widest.groups) + widest.unknown
    yield say("audit.covers", n=count(assessed), unknown=count(widest.unknown))
    if not widest.applicants:
        yield say("audit.selected")
    ratios = [
        (category.impact_ratio, category.label, audit.tool, ref)
        for audit, ref in pooled
        for category in audit.groups
        if isinstance(category.impact_ratio, Fraction) and category.label != audit.comparator
    ]
    if ratios:
        lowest, label, tool, ref = min(ratios, key=lambda found: found[0])
        yield say("audit.lowest", ratio=_ratio(lowest), label=label, tool=tool, table=ref)
    else:
        yield say("audit.no_lowest")


def _table(say: Voice, ref: Ref, parts: Sequence[Audit], request: LocalLaw144) -> Table:
    first = parts[0]
    side = "higher" if first.higher_is_better else "lower"
    columns = [
        say.column("audit.category", 3, numeric=False),
        say.column("rates.people"),
        say.column("audit.count_selection" if first.rate == "selection" else f"audit.count_{side}", 1.4),
        say.column("rates.rate"),
        say.column("rates.ratio", 1.2),
    ]
    rows = []
    for part in parts:
        if len(parts) > 1:
            name = say("audit.all") if part.subset is None else say("audit.subset", subset=part.subset)
            heading = name if part.median is None else say("audit.heading", name=name, median=exact(part.median))
            rows.append(Row([heading], "heading"))
        rows += _rows(say, part)
    notes = [say("audit.ratio_note")]
    if first.median is not None:
        notes.append(say(f"audit.{side}", median=exact(first.median)))
    categories = [category for part in parts for category in part.groups]
    if any(category.left_out for category in categories):
        notes.append(say("audit.own_reason", reason=request.reason) if request.reason else say("audit.reason"))
    if not all(category.left_out or isinstance(category.impact_ratio, Fraction) for category in categories):
        notes.append(say("audit.no_ratio"))
    caption = say("audit.caption", rate=say(f"audit.{first.rate}"), table=say(f"audit.{first.table}"), tool=first.tool)
    return Table(ref.key, caption, columns, rows, sentences(*notes))


def _rows(say: Voice, audit: Audit) -> Iterator[Row]:
    for category in audit.groups:
        ratio: Cell = say("audit.left_out" if category.left_out else "dash")
        if isinstance(category.impact_ratio, Fraction):
            ratio = _ratio(category.impact_ratio)
        yield Row([category.label, *counted(Selection(category.n, category.selected)), ratio])
    yield padded([say("audit.unknown"), count(audit.unknown)], 5)
    if audit.not_assessed:
        yield padded([say("audit.not_assessed"), count(audit.not_assessed)], 5)
