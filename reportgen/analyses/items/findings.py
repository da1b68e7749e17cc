"""What the item analysis puts on page one."""

from collections.abc import Iterator, Sequence

from reportgen.analyses.items.records import SMALL_EFFECT, Comparison, ItemProfiles, Profile
from reportgen.analyses.items.voice import FOUND, Voice, found, points
from reportgen.document.blocks import Block, Callout, Paragraph, Ref, Table, Text, sentences
from reportgen.document.numbers import count, decimal, exact
from reportgen.records import NotComputed, Test

MOST_CALLOUTS = 2
MOST_ROWS = 6
URGENCY = ("detected", "small", "unsettled", "not_estimable", "not_detected")

type Pair = tuple[ItemProfiles, Comparison]


def findings(records: Sequence[ItemProfiles], by: str | None, say: Voice) -> list[Block]:
    pooled = [record for record in records if record.subset is None]
    pairs = [(record, comparison) for record in pooled for comparison in record.comparisons]
    blocks: list[Block] = [
        *([callout(*pair, say) for pair in pairs] if len(pairs) <= MOST_CALLOUTS else _overview(pairs, say)),
        *(
            Callout("open", say("finding.headline.none", group=r.group, reason=say.why_not(r)))
            for r in pooled
            if r.reason
        ),
    ]
    small = [say.members(g.label) for record in pooled if not record.reason for g in record.groups if not g.analysed]
    within = [found(comparison) for record in records if record.subset is not None for comparison in record.comparisons]
    notes = sentences(
        say("finding.left_out", groups=say.some(small)) if small else (),
        say("finding.subsets", by=by, detected=count(sum(within)), count=count(len(within))) if by and within else (),
    )
    return [*blocks, Paragraph(notes)] if notes else blocks


def callout(record: ItemProfiles, comparison: Comparison, say: Voice) -> Callout:
    headline, detail = profile_words(record, comparison, say)
    dif = comparison.dif
    about = {"p": say.p_is(dif)} if isinstance(dif, Test) else {"reason": say.reason(dif)}
    items = say(f"finding.dif.{comparison.dif_verdict}", **about, **say.pair(record, comparison))
    # The headline is the domains', unless only the items have something to report.
    if len(record.domains) < 2 or (comparison.dif_verdict == "detected" and comparison.profile_verdict not in FOUND):
        headline, detail, items = items, sentences(headline, detail) if len(record.domains) > 1 else (), ()
    body = sentences(detail, items, *_caveats([comparison], say))
    urgent = "detected" in (comparison.profile_verdict, comparison.dif_verdict)
    return Callout("attention" if urgent else "open", headline, body)


def profile_words(record: ItemProfiles, comparison: Comparison, say: Voice) -> tuple[Text, Text]:
    """The finding on domain scores as a headline, and the detail behind it."""
    profile, verdict, pair = comparison.profile, comparison.profile_verdict, say.pair(record, comparison)
    if isinstance(profile, NotComputed):
        return say("finding.headline.not_estimable", reason=say.reason(profile), **pair), ()
    if verdict == "not_detected":
        return say("finding.headline.not_detected", limit=points(profile.limit), **pair), ()
    if verdict == "unsettled":
        return say("finding.headline.unsettled", **pair), _unsettled(record, comparison, profile, say)
    domain, gap = profile.largest.domain, profile.largest.difference
    if gap.low <= 0 <= gap.high:
        clearest = say(
            "finding.diffuse", points=points(gap.estimate, signed=True), domain=domain, interval=say.interval(gap)
        )
        return say("finding.headline.diffuse", **pair), clearest
    sign = 1 if gap.estimate > 0 else -1
    others = [name for name in record.domains if name != domain]
    headline = say(
        "finding.headline.more" if sign > 0 else "finding.headline.less",
        points=points(abs(gap.estimate)),
        domain=domain,
        other=others[0] if len(others) == 1 else say("finding.rest"),
        **pair,
    )
    low, high = sorted([sign * gap.low, sign * gap.high])
    d, small = decimal(abs(profile.largest.d), clear_of=[SMALL_EFFECT]), exact(SMALL_EFFECT)
    top = count(record.domains[domain])
    return headline, say(f"finding.{verdict}", low=points(low), high=points(high), top=top, d=d, small=small)


def _unsettled(record: ItemProfiles, comparison: Comparison, profile: Profile, say: Voice) -> Text:
    largest, slots = profile.largest, say.pair(record, comparison)
    slots |= {"domain": largest.domain, "points": points(largest.difference.estimate, signed=True)}
    if not largest.adjusted or isinstance(profile.adjusted_test, NotComputed):
        return say("finding.unchecked", p=say.p_is(profile.test), **slots)
    adjusted, adjusted_p = points(largest.adjusted.estimate, signed=True), say.p_is(profile.adjusted_test)
    return say("finding.unsettled", p=say.p_is(profile.test), adjusted=adjusted, adjusted_p=adjusted_p, **slots)


def _caveats(comparisons: Sequence[Comparison], say: Voice) -> Iterator[Text]:
    detected = [comparison for comparison in comparisons if found(comparison)]
    if detected:
        yield say("finding.meaning")
    if any(comparison.totals_differ for comparison in detected):
        yield say("finding.totals_differ")
    if any(_fails_holm(comparison, say.alpha) for comparison in detected):
        yield say("finding.holm")
    if any(comparison.small_sample for comparison in comparisons):
        yield say("finding.small_sample")


def _fails_holm(comparison: Comparison, alpha: float) -> bool:
    results = (comparison.profile_verdict, comparison.profile), (comparison.dif_verdict, comparison.item_pairs)
    return any(verdict in FOUND and getattr(result, "holm_p", 0) >= alpha for verdict, result in results)


def _overview(pairs: Sequence[Pair], say: Voice) -> list[Block]:
    comparisons = [comparison for _, comparison in pairs]
    ranked = sorted(pairs, key=lambda pair: sorted(map(URGENCY.index, (pair[1].profile_verdict, pair[1].dif_verdict))))
    rows = [say.brief_row(*pair) for pair in ranked[:MOST_ROWS]]
    table = Table("items-findings", say("finding.caption"), say.brief_columns(), rows, say("brief_note"))
    detected = sum(map(found, comparisons))
    headline = say("finding.headline.many", detected=count(detected), count=count(len(pairs)))
    cited = say(
        f"finding.table.{'all' if len(rows) == len(pairs) else 'some'}", table=Ref(table.key), shown=count(len(rows))
    )
    body = sentences(cited, say("finding.possible"), *_caveats(comparisons, say))
    return [Callout("attention" if detected else "open", headline, body), table]
