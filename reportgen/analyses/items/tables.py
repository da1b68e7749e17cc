"""The tables of the item analysis."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from reportgen.analyses.items.records import Comparison, ItemProfiles, Profile
from reportgen.analyses.items.voice import Voice, points
from reportgen.document.blocks import Cell, Row, Table
from reportgen.document.numbers import coefficient, count, decimal, p_value
from reportgen.records import NotComputed


def people(records: Sequence[ItemProfiles], say: Voice) -> Table:
    rows = []
    for record in records:
        rows.append(Row([record.group], "heading"))
        for group in record.groups:
            label = say("sample.reference", label=group.label) if group.label == record.reference else group.label
            mean = None if group.mean_total is None else decimal(group.mean_total, 1)
            alpha = None if group.alpha is None else coefficient(group.alpha)
            counts = group.people, group.people - group.n, group.n if group.analysed else 0
            rows.append(Row([label, *map(count, counts), mean, alpha]))
        if record.unknown_group:
            rows.append(Row([say("sample.unknown"), count(record.unknown_group), None, count(0), None, None]))
    columns = say.columns(("group", 2.6), "people", "lacking", "analysed", "mean", "alpha")
    return Table("items-people", say("sample.caption"), columns, rows, say("sample.note"))


def differences(key: str, record: ItemProfiles, say: Voice) -> Table:
    means = {group.label: group.deviations for group in record.groups if not isinstance(group.deviations, NotComputed)}
    rows = []
    for comparison in record.comparisons:
        if isinstance(comparison.profile, NotComputed):
            continue
        rows.append(
            Row([say("pair", group=record.group, focal=comparison.focal, reference=record.reference)], "heading")
        )
        for domain in comparison.profile.domains:
            values = [means[label][domain.domain] for label in (comparison.focal, record.reference)]
            signed = [decimal(value, signed=True) for value in values]
            gap = points(domain.difference.estimate, signed=True), say.interval(domain.difference)
            adjusted = points(domain.adjusted.estimate, signed=True) if domain.adjusted else None
            rows.append(Row([domain.domain, *signed, *gap, decimal(domain.d, signed=True), adjusted]))
    columns = say.columns(("domain", 2), "focal", "reference", "difference", ("interval", 1.5), "d", "adjusted")
    return Table(key, say("profile.differences", group=record.group), columns, rows, say("profile.differences_note"))


def profile_tests(key: str, record: ItemProfiles, say: Voice) -> Table:
    def cells(profile: Profile | NotComputed) -> list[Cell]:
        if isinstance(profile, NotComputed):
            return [None] * 5
        return [*say.test(profile.test), p_value(profile.holm_p, say.alpha), say.p(profile.adjusted_test)]

    rows = [Row([c.focal, *cells(c.profile), say(f"verdict.{c.profile_verdict}")]) for c in record.comparisons]
    columns = say.columns(("group", 2), "f", "df", "p", "holm", "adjusted_p", ("result", 1.8))
    note = say("profile.tests_note", reference=say.members(record.reference))
    return Table(key, say("profile.tests", group=record.group), columns, rows, note)


def pair_tests(key: str, record: ItemProfiles, say: Voice) -> Table:
    def cells(comparison: Comparison) -> list[Cell]:
        pairs = comparison.item_pairs
        if not pairs or isinstance(comparison.dif, NotComputed):
            return [None] * 7
        standing_out = say("column.of", count=count(pairs.standing_out), pairs=count(pairs.pairs))
        checks = p_value(pairs.holm_p, say.alpha), say.p(pairs.matched_test)
        return [*say.test(comparison.dif), *checks, decimal(pairs.spread), standing_out]

    rows = [Row([c.focal, *cells(c), say(f"verdict.{c.dif_verdict}")]) for c in record.comparisons]
    columns = say.columns(
        ("group", 1.8), "chi", "df", "p", "holm", "matched_p", "spread", "standing_out", ("result", 1.6)
    )
    note = say("pairs.note", reference=say.members(record.reference))
    return Table(key, say("pairs.caption", group=record.group), columns, rows, note)


def subsets(records: Sequence[ItemProfiles], by: str, say: Voice) -> Table:
    rows = []
    for subset, within in groupby(sorted(records, key=lambda r: r.subset or ""), key=lambda r: r.subset or ""):
        rows.append(Row([say("subset", by=by, subset=subset)], "heading"))
        rows += [row for record in within for row in _subset_rows(record, say)]
    return Table("items-subsets", say("subsets.caption", by=by), say.brief_columns(), rows, say("brief_note"))


def _subset_rows(record: ItemProfiles, say: Voice) -> Iterator[Row]:
    yield from (say.brief_row(record, comparison) for comparison in record.comparisons)
    untested = [None, None, None, say("verdict.not_estimable"), say("verdict.not_estimable")]
    if record.reason:
        yield Row([say("subsets.none", group=record.group, reason=say.why_not(record)), *untested])
    elif small := [group.label for group in record.groups if not group.analysed]:
        yield Row([say("subsets.left_out", group=record.group, groups=say.some(small)), *untested])
