"""One group's comparison in plain words."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from reportgen.analyses.impact.records import GroupImpact, HurdleImpact
from reportgen.analyses.impact.voice import Comparison, Voice, odds, ratio, share
from reportgen.document.blocks import Text
from reportgen.document.numbers import count, p_statement
from reportgen.records import NotComputed
from reportgen.stats.stratified import MantelHaenszel

SMALL_GROUP = 30


def rates(say: Voice, record: HurdleImpact, group: GroupImpact, *, first: bool = True) -> Text:
    assert group.interval and isinstance(group.impact_ratio, Fraction)
    return say.about(
        record,
        "group.rates" if first else "group.rates_next",
        members=say.members(record, group.label),
        share=share(group.rate),
        selected=count(group.selected),
        n=count(group.n),
        other=share(_comparator(record).rate),
        ratio=ratio(group.impact_ratio),
        low=ratio(group.interval[0]),
        high=ratio(group.interval[1]),
    )


def tests(say: Voice, group: GroupImpact) -> Iterator[Text]:
    assert group.fisher_p is not None
    yield say("group.test", p=p_statement(group.fisher_p, say.study.alpha))
    if group.z_disagrees and isinstance(group.z, float):
        yield say("group.z_not_significant" if group.significant else "group.z_significant", z=say.z(group.z))


def caveats(say: Voice, record: HurdleImpact, group: GroupImpact) -> Iterator[Text]:
    if group.significant and not group.survives_adjustment:
        yield say("group.adjusted")
    if group.z_disagrees:
        yield say("group.approximate")
    if group.n < SMALL_GROUP:
        yield say("group.one" if group.n == 1 else "group.small", n=count(group.n))
    elif (others := _comparator(record).n) < SMALL_GROUP:
        yield say("group.small_comparator", n=count(others))
    if group.one_person_reverses and group.below_four_fifths:
        yield say("group.one_person")
    if group.unknown_range and group.unknown_could_cross:
        yield say("group.unknown", low=ratio(group.unknown_range[0]), high=ratio(group.unknown_range[1]))


def within(say: Voice, record: HurdleImpact, group: GroupImpact) -> Iterator[Text]:
    members, common, found = say.members(record, group.label), group.mantel_haenszel, group.within
    if isinstance(common, NotComputed):
        yield say.about(record, "within.none", members=members)
    if not (found and isinstance(common, MantelHaenszel)):
        return
    if isinstance(common.odds_ratio, float) and isinstance(common.interval, tuple):
        low, high = map(odds, common.interval)
        yield say.about(record, "within.odds", members=members, odds=odds(common.odds_ratio), low=low, high=high)
    else:
        yield say.about(record, f"within.{found.direction}", members=members)
    yield say("within.significant" if found.significant else "within.not_significant")
    if found.significant and not found.survives_adjustment:
        yield say("within.adjusted")
    if found.reversed:
        yield say.about(record, "within.reversed")
    if found.varies:
        yield say.about(record, "within.varies")
        if found.sparse:
            yield say("within.sparse")


def within_briefly(say: Voice, record: HurdleImpact, group: GroupImpact) -> Iterator[Text]:
    """The odds are given only where the strata change the answer."""
    found = group.within
    if not found or found.misleads or found.significant != group.significant:
        yield from within(say, record, group)
    elif found.significant:
        yield say.about(record, "within.holds")


def scope(say: Voice, record: HurdleImpact) -> Text:
    """The words that open a passage on one subset, or on all of them pooled."""
    if record.subset is not None:
        return say("in_subset", subset=record.subset)
    return say("pooled") if say.study.by else ()


def reading(say: Voice, group: GroupImpact) -> Text:
    """For a table's cell."""
    text = say(f"reading.{group.reading}")
    if group.is_lower and not group.survives_adjustment:
        text = say("reading.unadjusted", reading=text)
    return say(f"reading.{group.misleads}", reading=text) if group.misleads else text


def reading_notes(say: Voice, comparisons: Sequence[Comparison]) -> Iterator[Text]:
    if any(group.reading in ("open", "neither") for _, group in comparisons):
        yield say("summary.note")
    if any(group.is_lower and not group.survives_adjustment for _, group in comparisons):
        yield say("summary.unadjusted")


def overruled(say: Voice, record: HurdleImpact) -> Text:
    people = record.uncounted.selected_though_stopped
    return say.about(record, "intro.overruled", count=count(people)) if people else ()


def _comparator(record: HurdleImpact) -> GroupImpact:
    return next(group for group in record.groups if group.label == record.comparator)
