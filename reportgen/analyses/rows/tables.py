"""The counts of rows, by group and by reason. A reason that applies to nobody gets no column."""

from collections import Counter
from collections.abc import Sequence

from reportgen.analyses.rows.compute import AnalysisRows
from reportgen.data.account import Account, GroupColumn
from reportgen.data.sample import GroupRows
from reportgen.document.blocks import Column, Row, Table, Text, sentences
from reportgen.document.numbers import count
from reportgen.document.wording import Wording

MOST_ROWS = 40
_REASONS = ("filtered_out", "repeats", "no_score", "no_criterion", "no_covariate", "no_group", "left_out")

# A table's lines: a heading, or a label with its counts by column.
type Line = tuple[Text | str, Counter[str] | None]


def tables(account: Account, analyses: Sequence[AnalysisRows], say: Wording) -> list[Table]:
    """One table that follows each group through each pooled analysis, or two shorter ones if that is too long."""
    pooled = [analysis for analysis in analyses if analysis.subset is None]
    columns = {column.name: column for column in account.group_columns}
    several = len(pooled) > len(columns)
    if pooled and not (several and sum(len(analysis.groups) + 2 for analysis in pooled) > MOST_ROWS):
        parts = [(_title(each, say) if several else each.group, columns[each.group], each) for each in pooled]
        return [_table("groups", "analyzed", _by_group(parts, say), say)]
    found = [_table("people", "people", _by_group([(name, each, None) for name, each in columns.items()], say), say)]
    if pooled:
        totals = [(_title(each, say), sum(map(_fate, (*each.groups, each.unknown)), Counter())) for each in pooled]
        found.append(_table("analyses", "analyzed", totals, say, start="people"))
    return found


def _title(analysis: AnalysisRows, say: Wording) -> Text:
    return say("rows.table.analysis", score=analysis.score, criterion=analysis.criterion, group=analysis.group)


def _fate(group: GroupRows) -> Counter[str]:
    end = "no_group" if group.label is None else "left_out" if group.left_out else "analyzed"
    lacking = {name: getattr(group, name) for name in ("people", "no_score", "no_criterion", "no_covariate")}
    return Counter({**lacking, end: group.usable})


def _by_group(parts: Sequence[tuple[Text | str, GroupColumn, AnalysisRows | None]], say: Wording) -> list[Line]:
    lines: list[Line] = []
    for title, column, analysis in parts:
        fates = {group.label: _fate(group) for group in (*analysis.groups, analysis.unknown)} if analysis else {}
        lines += [(title, None)] * (len(parts) > 1)
        total: Counter[str] = Counter()
        for group in column.groups:
            intake = {name: getattr(group, name) for name in ("in_file", "filtered_out", "repeats", "people")}
            counts = Counter(intake) | fates.get(group.label, Counter())
            lines.append((group.label or say("rows.table.unknown"), counts))
            total += counts
        lines.append((say("rows.table.total"), total + Counter(total=1)))
    return lines


def _table(key: str, end: str, lines: Sequence[Line], say: Wording, start: str = "in_file") -> Table:
    reasons = [reason for reason in _REASONS if any(counts and counts[reason] for _, counts in lines)]
    names = [start, *reasons, end] if reasons or end == "analyzed" else [end]
    first = Column(say(f"rows.table.{key}.first"), numeric=False, width=3.5 if key == "analyses" else 2.2)
    rows = [
        Row([label], "heading")
        if counts is None
        else Row([label, *(count(counts[name]) for name in names)], "total" if counts["total"] else "plain")
        for label, counts in lines
    ]
    notes = {"first_reason": len(reasons) > 1, "no_covariate": "no_covariate" in reasons}
    note = sentences(*(say(f"rows.table.{name}") for name, applies in notes.items() if applies))
    headings = [Column(say(f"rows.table.columns.{name}")) for name in names]
    return Table(f"rows-{key}", say(f"rows.table.{key}.caption"), [first, *headings], rows, note)
