"""Page one: a callout for each hurdle and group column, or one callout and a table when they are many."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Literal

from reportgen.analyses.impact import prose
from reportgen.analyses.impact.records import GroupImpact, HurdleImpact
from reportgen.analyses.impact.voice import Comparison, Voice, exhibit, ranked
from reportgen.document.blocks import Block, Callout, Paragraph, Ref, Row, Table, Text, sentences
from reportgen.document.numbers import count
from reportgen.document.wording import Value

MOST_NAMED = 3


def findings(say: Voice, records: Sequence[HurdleImpact], tables: Mapping[str, Ref]) -> Iterator[Block]:
    """`tables` has each hurdle's table of rates."""
    alone = not say.study.criterion
    measured = [record for record in records if not record.descriptive]
    pooled = [record for record in measured if record.subset is None]
    if alone:
        yield Paragraph(_studied(say, records))
        if len(measured) < len(records):
            yield Callout("open", say("obstacle.descriptive"))
    if len(pooled) > (4 if alone else 2):
        yield from _summary(say, measured, rows=12 if alone else 5)
    else:
        detailed = max(MOST_NAMED // len(pooled), 1) if alone and pooled else 1
        for record in pooled:
            parts = [
                r for r in measured if r.subset is not None and (r.hurdle, r.group) == (record.hurdle, record.group)
            ]
            yield _callout(say, record, parts, detailed, tables[record.hurdle])
    if notes := [text for text in {r.hurdle: prose.overruled(say, r) for r in reversed(pooled)}.values() if text]:
        yield Paragraph(sentences(*notes))


def is_lower(group: GroupImpact) -> bool:
    """Whether the group's rate is significantly lower than the comparator's."""
    return group.significant and group.reading != "higher"


def _studied(say: Voice, records: Sequence[HurdleImpact]) -> Text:
    first = records[0]
    left = first.uncounted
    hurdles: list[Value] = list({r.hurdle: say.about(r, f"studied.{r.kind}") for r in records}.values())
    if len(hurdles) > MOST_NAMED + 1:
        hurdles = [say("studied.many", count=count(len({r.hurdle for r in records if r.kind != "bottom_line"})))]
    studied = say(
        "studied.intro",
        groups=say.wording.listing(list(dict.fromkeys(record.group for record in records))),
        n=count(first.n + left.unknown_group.n + left.no_value + left.stopped_earlier),
        who=say.who(first),
        hurdles=say.wording.listing(hurdles),
    )
    return sentences(studied, say("studied.ratio"), say("studied.no_criterion"))


def _callout(say: Voice, record: HurdleImpact, parts: Sequence[HurdleImpact], detailed: int, table: Ref) -> Callout:
    see = say("group.see", table=table)
    if record.obstacle:
        return Callout("open", say.about(record, f"obstacle.{record.obstacle}"), see)
    groups = [group for _, group in ranked([record])]
    twist, cause = _twist(groups, [group for _, group in ranked(parts)], say.four_fifths)
    shown = groups[:detailed] if cause is None or cause in groups[:detailed] else [*groups[:detailed], cause]
    body: list[Text] = []
    for group in shown:
        body.append(prose.rates(say, record, group, first=not body))
        if group.reading != groups[0].reading:
            body.append(say(f"verdict.{group.reading}"))
        body += [*prose.caveats(say, record, group), *prose.within_briefly(say, record, group)]
    unsaid = [group for group in groups if group not in shown and group.reading != groups[0].reading]
    body += [say(f"also.{reading}", groups=_named(say, record, unsaid, reading)) for reading in _flags(unsaid)]
    if parts:
        body.append(_tally(say, "subsets", ranked(parts)))
    headline = say.about(record, f"headline.{groups[0].reading}", groups=_named(say, record, groups, groups[0].reading))
    turn = say.about(record, f"headline.{twist}") if twist else ()
    return Callout(_tone(ranked([record, *parts]), say.four_fifths), sentences(headline, turn), sentences(*body, see))


def _flags(groups: Sequence[GroupImpact]) -> list[str]:
    readings = dict.fromkeys(group.reading for group in groups)
    return [reading for reading in readings if reading in ("significant_only", "below_only")]


def _named(say: Voice, record: HurdleImpact, groups: Sequence[GroupImpact], reading: str | None) -> Text:
    names = [say.members(record, group.label) for group in groups if group.reading == reading]
    return say.wording.listing(names) if len(names) <= MOST_NAMED else say("several", count=count(len(names)))


def _twist(
    groups: Sequence[GroupImpact], in_subsets: Sequence[GroupImpact], four_fifths: bool
) -> tuple[str | None, GroupImpact | None]:
    """What the strata or subsets add that the pooled headline would hide, and the group that it concerns."""
    for group in groups:
        found = group.within
        if found and found.reversed and (found.significant or group.significant or group.below_four_fifths):
            return "reversed", group
    if any(map(is_lower, groups)):
        return None, None
    for group in groups:
        if group.within and (group.within.significant or group.within.varies):
            return "hidden" if group.within.significant else "varies", group
    if any(map(is_lower, in_subsets)):
        return "subsets", None
    below = [any(group.below_four_fifths for group in part) for part in (groups, in_subsets)]
    return "subsets_below" if four_fifths and below == [False, True] else None, None


def _tone(comparisons: Sequence[Comparison], four_fifths: bool) -> Literal["attention", "open", "clear"]:
    groups = [group for _, group in comparisons]
    if any(is_lower(group) or (group.within and group.within.significant) for group in groups):
        return "attention"
    settled = all(group.reading == "neither" and not group.unknown_could_cross for group in groups)
    return "clear" if groups and settled and not any(g.within and g.within.varies for g in groups) else "open"


def _tally(say: Voice, table: str, comparisons: Sequence[Comparison]) -> Text:
    groups = [group for _, group in comparisons]
    below, lower = sum(bool(group.below_four_fifths) for group in groups), sum(map(is_lower, groups))
    if not groups:
        return say(f"{table}.none")
    return say.by_setting(table, total=count(len(groups)), below=count(below), significant=count(lower))


def _summary(say: Voice, records: Sequence[HurdleImpact], rows: int) -> Iterator[Block]:
    comparisons = ranked(records)
    groups = [group for _, group in comparisons]
    readings = Counter(group.reading for group in groups)
    counts = {
        "disagree": readings["below_only"] + readings["significant_only"],
        "adjusted": sum(is_lower(group) and not group.survives_adjustment for group in groups),
        "open": readings["open"],
        "unknown": sum(say.four_fifths and group.unknown_could_cross for group in groups),
        "reversed": sum(group.within.reversed for group in groups if group.within),
        "hidden": sum(group.within.significant and not group.significant for group in groups if group.within),
        "obstacles": sum(record.obstacle is not None for record in records),
    }
    body = [say(f"summary.{key}", count=count(n), total=count(len(records))) for key, n in counts.items() if n]
    table = exhibit("summary", 0)
    if comparisons:
        body.append(say("summary.some" if len(groups) > rows else "summary.all", table=table, count=count(rows)))
    yield Callout(_tone(comparisons, say.four_fifths), _tally(say, "summary", comparisons), sentences(*body))
    if comparisons:
        yield _table(say, table, comparisons[:rows])


def _table(say: Voice, table: Ref, comparisons: Sequence[Comparison]) -> Table:
    columns = [
        say.column("summary.step", 1.8, numeric=False),
        say.column("summary.groups", 2.2, numeric=False),
        say.column("rates.ratio", 0.8),
        say.column("rates.interval", 1.3),
        say.column("rates.reading", 2.3, numeric=False),
    ]
    rows = []
    for record, group in comparisons:
        step = say.placed(record, say.of(record, "name"))
        pair = say("versus", group=group.label, comparator=record.comparator or "")
        reading = say(f"reading.{group.reading}")
        rows.append(Row([step, pair, say.ratio_cell(group.impact_ratio), say.span(group.interval), reading]))
    return Table(table.key, say("summary.caption"), columns, rows)
