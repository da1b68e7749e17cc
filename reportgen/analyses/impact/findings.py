"""Page one: a callout for each hurdle and group column, or one callout and a table when they are many."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Literal, get_args

from reportgen.analyses.impact import prose
from reportgen.analyses.impact.records import GroupImpact, HurdleImpact, Misleading
from reportgen.analyses.impact.voice import READINGS, Comparison, Voice, exhibit, ranked
from reportgen.document.blocks import Block, Callout, Paragraph, Ref, Row, Table, Text, sentences
from reportgen.document.numbers import count
from reportgen.document.wording import Value

MOST_NAMED = 3
MISLEADING = get_args(Misleading.__value__)


def findings(say: Voice, records: Sequence[HurdleImpact], tables: Mapping[str, Ref]) -> Iterator[Block]:
    """`tables` has each hurdle's table of rates. A study with a criterion shares the page, and so says less."""
    alone = not say.study.criterion
    measured = [record for record in records if not record.descriptive]
    pooled = [record for record in measured if record.subset is None]
    comparisons = ranked(measured)
    many = len(pooled) > (3 if alone else 2)
    listed = comparisons[: 10 if alone else 5] if many or (alone and len(comparisons) > 1) else []
    table, key = exhibit("summary", 0), "summary.some" if len(listed) < len(comparisons) else "summary.all"
    see = say(key, table=table, count=count(len(listed))) if listed else ()
    if alone:
        yield Paragraph(_studied(say, records))
        if len(measured) < len(records):
            yield Callout("open", say("obstacle.descriptive"))
    if many:
        yield _summary(say, measured, see)
    for record in () if many else pooled:
        parts = [r for r in measured if r is not record and (r.hurdle, r.group) == (record.hurdle, record.group)]
        last = see and record is pooled[-1]
        yield _callout(say, record, parts, see if last else say("group.see", table=tables[record.hurdle]))
    if overruled := sentences(*{record.hurdle: prose.overruled(say, record) for record in pooled}.values()):
        yield Paragraph(overruled)
    if listed:
        yield _table(say, table, listed)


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


def _callout(say: Voice, record: HurdleImpact, parts: Sequence[HurdleImpact], see: Text) -> Callout:
    """The gravest group in full, and any whose pooled rate misleads; the other flagged groups by name."""
    if record.obstacle:
        return Callout("open", say.about(record, f"obstacle.{record.obstacle}"), see)
    groups = [group for _, group in ranked([record])]
    lead = min(groups, key=lambda group: READINGS.index(group.reading or "higher"))
    misled = next((group for way in MISLEADING for group in groups if group.misleads == way), None)
    shown = [lead, misled] if misled and misled is not lead else [lead]
    body: list[Text] = []
    for group in shown:
        body.append(prose.rates(say, record, group, first=group is lead))
        body += [*prose.caveats(say, record, group), *prose.within_briefly(say, record, group)]
    body += _others(say, record, groups, lead, [group for group in groups if group not in shown])
    headline = [_headline(say, record, _reading(groups, lead.reading)), *(_misled(say, record, g) for g in shown)]
    if parts:
        headline.append(_only_in_subsets(say, groups, [group for _, group in ranked(parts)]))
        body.append(_tally(say, "subsets", ranked(parts)))
    return Callout(_tone([record, *parts]), sentences(*headline), sentences(*body, see))


def _headline(say: Voice, record: HurdleImpact, alike: Sequence[GroupImpact]) -> Text:
    return say.about(record, f"headline.{alike[0].reading}", groups=_named(say, record, alike))


def _misled(say: Voice, record: HurdleImpact, group: GroupImpact) -> Text:
    if not group.misleads:
        return ()
    return say.about(record, f"headline.{group.misleads}", members=say.members(record, group.label))


def _reading(groups: Sequence[GroupImpact], reading: str | None) -> list[GroupImpact]:
    return [group for group in groups if group.reading == reading]


def _others(
    say: Voice, record: HurdleImpact, groups: Sequence[GroupImpact], lead: GroupImpact, unsaid: Sequence[GroupImpact]
) -> list[Text]:
    flagged = {key: _reading(groups, key) for key in ("significant_only", "below_only") if key != lead.reading}
    flagged["adjusted"] = [group for group in unsaid if group.is_lower and not group.survives_adjustment]
    return [say(f"also.{key}", groups=_named(say, record, found)) for key, found in flagged.items() if found]


def _named(say: Voice, record: HurdleImpact, groups: Sequence[GroupImpact]) -> Text:
    names = [say.members(record, group.label) for group in groups]
    return say.wording.listing(names) if len(names) <= MOST_NAMED else say("several", count=count(len(names)))


def _only_in_subsets(say: Voice, pooled: Sequence[GroupImpact], apart: Sequence[GroupImpact]) -> Text:
    """What the subsets show and the pooled headline does not."""
    if any(group.needs_attention for group in pooled):
        return ()
    if any(group.needs_attention for group in apart):
        return say("headline.subsets")
    below = [any(group.below_four_fifths for group in groups) for groups in (pooled, apart)]
    return say("headline.subsets_below") if say.four_fifths and below == [False, True] else ()


def _tone(records: Sequence[HurdleImpact]) -> Literal["attention", "open", "clear"]:
    groups = [group for _, group in ranked(records)]
    if any(group.needs_attention for group in groups):
        return "attention"
    settled = (group.reading == "neither" and not (group.unknown_could_cross or group.misleads) for group in groups)
    return "clear" if all(settled) and not any(record.obstacle for record in records) else "open"


def _tally(say: Voice, table: str, comparisons: Sequence[Comparison]) -> Text:
    groups = [group for _, group in comparisons]
    if not groups:
        return say(f"{table}.none")
    below, lower = sum(bool(group.below_four_fifths) for group in groups), sum(group.is_lower for group in groups)
    slots = {name: count(n) if n else say("none") for name, n in (("below", below), ("significant", lower))}
    return say.by_setting(table, total=count(len(groups)), **slots)


def _summary(say: Voice, records: Sequence[HurdleImpact], see: Text) -> Callout:
    comparisons = ranked(records)
    groups = [group for _, group in comparisons]
    readings, misled = Counter(group.reading for group in groups), Counter(group.misleads for group in groups)
    counts = {
        "disagree": readings["below_only"] + readings["significant_only"],
        "adjusted": sum(group.is_lower and not group.survives_adjustment for group in groups),
        "open": readings["open"],
        "unknown": sum(say.four_fifths and group.unknown_could_cross for group in groups),
        "reversed": misled["reversed"] + misled["reversed_significant"],
        "hidden": misled["hidden"],
        "obstacles": sum(record.obstacle is not None for record in records),
    }
    body = [say(f"summary.{key}", count=count(n), total=count(len(records))) for key, n in counts.items() if n]
    if len(groups) * say.study.alpha >= 1 and any(group.is_lower for group in groups):
        body.append(say("summary.chance"))
    tally = _tally(say, "summary", comparisons)
    if not (groups and (groups[0].is_lower or groups[0].reading == "below_only")):
        return Callout(_tone(records), tally, sentences(*body, see))
    record, group = comparisons[0]
    headline = _headline(say, record, [group]), _misled(say, record, group)
    body = [prose.rates(say, record, group), *prose.caveats(say, record, group), tally, *body]
    return Callout(_tone(records), sentences(prose.scope(say, record), *headline), sentences(*body, see))


def _table(say: Voice, table: Ref, comparisons: Sequence[Comparison]) -> Table:
    columns = [
        say.column("summary.step", 2, numeric=False),
        say.column("summary.groups", 2, numeric=False),
        say.column("rates.ratio", 0.9),
        say.column("rates.interval", 1.3),
        say.column("rates.reading", 2.4, numeric=False),
    ]
    rows = []
    for record, group in comparisons:
        step = say.placed(record, say.of(record, "name"))
        pair = say("versus", group=group.label, comparator=record.comparator or "")
        rows.append(
            Row([step, pair, say.ratio_cell(group.impact_ratio), say.span(group.interval), prose.reading(say, group)])
        )
    return Table(table.key, say("summary.caption"), columns, rows, sentences(*prose.reading_notes(say, comparisons)))
