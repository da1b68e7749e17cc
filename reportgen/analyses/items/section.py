"""The item analysis in a report."""

from collections.abc import Iterator, Sequence

from reportgen.analyses.items import charts, tables
from reportgen.analyses.items.findings import findings, profile_words
from reportgen.analyses.items.records import Comparison, ItemProfiles, Profile
from reportgen.analyses.items.voice import Voice, found
from reportgen.document.blocks import Block, Bullets, Figure, Paragraph, Ref, Section, Text, sentences
from reportgen.document.numbers import count, decimal
from reportgen.document.wording import Wording
from reportgen.records import NotComputed, Test
from reportgen.study.model import Study

MOST_PANELS = 12
MOST_MAPS = 2


def sections(records: Sequence[ItemProfiles], study: Study, wording: Wording) -> Iterator[Section]:
    say = Voice(wording, study.alpha)
    pooled = [record for record in records if record.subset is None]
    yield Section("findings", None, findings(records, study.by, say))
    yield _people(pooled, say)
    if any(record.comparisons for record in pooled) and len(pooled[0].domains) > 1:
        yield Section("items", say("profile.guide_title"), [Paragraph(say("profile.guide"))])
    for at, record in enumerate(pooled):
        if record.comparisons and len(record.domains) > 1:
            yield Section("items", say("profile.title", group=record.group), _profiles(f"items-{at}", record, say))
        if record.comparisons:
            yield Section("items", say("pairs.title", group=record.group), _pairs(f"items-{at}", record, say))
    if study.by and len(records) > len(pooled):
        table = tables.subsets([record for record in records if record.subset is not None], study.by, say)
        text = Paragraph(say("subsets.text", table=Ref(table.key), by=study.by))
        yield Section("items", say("subsets.title", by=study.by), [text, table])
    yield _methods(pooled[0], study, say)
    yield Section("limits", None, [Bullets(list(_limits(pooled, study, say)))])
    if any(found(comparison) for record in pooled for comparison in record.comparisons):
        yield Section("next_steps", None, [Bullets([say("next_steps.review")])])


def _people(pooled: Sequence[ItemProfiles], say: Voice) -> Section:
    record, table = pooled[0], tables.people(pooled, say)
    domains = []
    for name, top in record.domains.items():
        size = sum(item.domain == name for item in record.items)
        domains.append(
            say("sample.domain" if size > 1 else "sample.one_item", domain=name, count=count(size), top=count(top))
        )
    top = sum(record.domains.values())
    test = say("sample.test", count=count(len(record.items)), top=count(top), domains=say.wording.listing(domains))
    text = sentences(test, *_handling(record, say), say("sample.people", table=Ref(table.key)))
    return Section("items", say("sample.title"), [Paragraph(text), table])


def _handling(record: ItemProfiles, say: Voice) -> Iterator[Text]:
    if record.constant_items:
        yield say("sample.constant", items=say.some(record.constant_items))
    lowest = [item.lowest for item in record.items]
    if min(lowest) == max(lowest) > 0:
        yield say("sample.rebased_all", lowest=count(lowest[0]), shift=count(sum(lowest)))
    elif any(lowest):
        yield say("sample.rebased", items=say.some([item.name for item in record.items if item.lowest]))
    if unused := [say("step", item=item.name, score=count(score)) for item in record.items for score in item.unused]:
        yield say("sample.unused", steps=say.some(unused))


def _profiles(key: str, record: ItemProfiles, say: Voice) -> list[Block]:
    blocks: list[Block] = [Paragraph(sentences(*profile_words(record, c, say))) for c in record.comparisons]
    figures, notes = _plots(key, record, say)
    exhibits = [tables.differences(f"{key}-domains", record, say), tables.profile_tests(f"{key}-tests", record, say)]
    if exhibits[0].rows:
        notes.append(say("profile.tables", differences=Ref(exhibits[0].key), tests=Ref(exhibits[1].key)))
    return [*blocks, Paragraph(sentences(*notes)), *figures, *(exhibits if exhibits[0].rows else ())]


def _plots(key: str, record: ItemProfiles, say: Voice) -> tuple[list[Figure], list[Text]]:
    """The profile plots, and the sentences that cite them and say what they leave out."""
    paths = {group.label: group.paths for group in record.groups if not isinstance(group.paths, NotComputed)}
    notes = [
        say("profile.no_path", members=say.members(group.label), reason=say.reason(group.paths))
        for group in record.groups
        if isinstance(group.paths, NotComputed)
    ]
    drawable = [comparison for comparison in record.comparisons if comparison.focal in paths]
    if record.reference not in paths or not drawable:
        return [], notes
    ranked = sorted(drawable, key=lambda c: c.profile.test.p if isinstance(c.profile, Profile) else 1)
    chosen = ranked[: max(MOST_PANELS // len(paths[record.reference]), 1)]
    figures = charts.profile_plots(key, record, paths, [c.focal for c in drawable if c in chosen], say)
    cited = say("profile.figure", figures=say.wording.listing([Ref(figure.key) for figure in figures]))
    some = say("profile.some", count=count(len(chosen)), all=count(len(drawable))) if chosen != ranked else ()
    return figures, [cited, some, *notes]


def _pairs(key: str, record: ItemProfiles, say: Voice) -> list[Block]:
    table = tables.pair_tests(f"{key}-pairs", record, say)
    blocks: list[Block] = [Paragraph(say("pairs.guide", table=Ref(table.key))), table]
    ranked = sorted(record.comparisons, key=lambda c: c.dif.p if isinstance(c.dif, Test) else 2)
    mapped = [ranked[0], *(c for c in ranked[1:MOST_MAPS] if c.dif_verdict != "not_detected")]
    for at, comparison in enumerate(record.comparisons):
        text, figures = _pair_words(record, comparison, say), []
        if comparison.item_pairs and comparison in mapped:
            figures = [charts.heat_map(f"{key}-map-{at}", comparison.item_pairs, say.pair(record, comparison), say)]
            text = sentences(text, say("pairs.figure", figure=Ref(figures[0].key)))
        blocks += [Paragraph(text), *figures]
    return blocks


def _pair_words(record: ItemProfiles, comparison: Comparison, say: Voice) -> Text:
    pairs, verdict, slots = comparison.item_pairs, comparison.dif_verdict, say.pair(record, comparison)
    if isinstance(comparison.dif, NotComputed):
        return say("pairs.not_estimable", reason=say.reason(comparison.dif), **slots)
    assert pairs
    sizes = {
        "spread": decimal(pairs.spread),
        "chance": decimal(100 * pairs.spread_chance, 0),
        "margin": decimal(pairs.margin),
    }
    texts = [say(f"pairs.{verdict}", **sizes, **slots)]
    if pairs.clearest and verdict == "detected":
        harder, easier = say.step(pairs.clearest.harder, record), say.step(pairs.clearest.easier, record)
        texts.append(
            say("pairs.clearest", harder=harder, easier=easier, logits=decimal(pairs.clearest.logits), **slots)
        )
    elif verdict == "detected":
        texts.append(say("pairs.none_stands_out"))
    if pairs.dropped:
        texts.append(say("pairs.dropped", steps=say.some([say.step(step, record) for step in pairs.dropped])))
    return sentences(*texts)


def _methods(record: ItemProfiles, study: Study, say: Voice) -> Section:
    paragraphs = [
        sentences(say("methods.fit"), say(f"methods.plot.{record.model}"), say("methods.band")),
        say("methods.profile"),
        sentences(say("methods.pairs"), say("methods.by", by=study.by) if study.by else ()),
    ]
    return Section("methods", say("methods.title"), [Paragraph(text) for text in paragraphs])


def _limits(pooled: Sequence[ItemProfiles], study: Study, say: Voice) -> Iterator[Text]:
    yield say("limits.internal")
    yield say("limits.cause")
    if any(group.n < group.people for record in pooled for group in record.groups):
        yield say("limits.complete")
    if study.cluster:
        yield say("limits.independent", cluster=study.cluster)
