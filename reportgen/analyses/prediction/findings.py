"""Page one: what was studied, what was found, and whether it held."""

from collections import Counter
from collections.abc import Iterator, Sequence

from reportgen.analyses.prediction import scoreboard, statement
from reportgen.analyses.prediction.records import Comparison
from reportgen.analyses.prediction.scoreboard import Entry
from reportgen.analyses.prediction.voice import Voice
from reportgen.document import numbers
from reportgen.document.blocks import Block, Callout, Paragraph, Text, plain, sentences
from reportgen.document.wording import Value, Wording
from reportgen.study.model import Study

MOST_IN_PROSE = 2
MOST_NAMED = 8


def findings(voices: Sequence[Voice], study: Study, say: Wording) -> Iterator[Block]:
    entries = [(voice, found) for voice in voices for found in voice.of.comparisons]
    yield Paragraph(sentences(*(_one_study(voices[0]) if len(voices) == 1 else _several(voices, study, say))))
    in_prose = len(voices) == 1 and len(entries) <= MOST_IN_PROSE
    if in_prose:
        yield from (statement.callout(*entry) for entry in sorted(entries, key=scoreboard.urgency))
    elif len(voices) == 1 and len(entries) <= MOST_NAMED:
        yield from _leads(voices[0])
    elif entries:
        yield _tally(entries, say)
    yield from _obstacles(voices, say)
    closing = [*_left_out(voices, say)]
    if entries:
        criteria = names([voice.of.criterion for voice in voices], "criteria", say)
        closing = [*_held(entries, in_prose, say), *closing, say("findings.caveat.criterion", criterion=criteria)]
        closing += [say("findings.caveat.summary")] * voices[0].of.from_summary
    if entries and not in_prose:
        yield Paragraph(sentences(scoreboard.pointer(entries, say), *closing))
        yield from scoreboard.exhibits(entries, study, say)
    elif closing:
        yield Paragraph(sentences(*closing))


def names(values: Sequence[str], kind: str, say: Wording) -> Text:
    distinct = list(dict.fromkeys(values))
    return (
        say.listing(distinct)
        if len(distinct) <= 3
        else say(f"report.counted.{kind}", count=numbers.count(len(distinct)))
    )


def _one_study(voice: Voice) -> Iterator[Text]:
    say, of = voice.say, voice.of
    n = of.n if of.step_down else sum(group.n for group in of.groups)
    slots: dict[str, Value] = {"score": of.score, "criterion": of.criterion, "group": of.group, "n": numbers.count(n)}
    if len(of.groups) == 2 and of.comparisons:
        yield say("findings.intro.two", first=say.group(of.comparisons[0].focal), second=voice.reference, **slots)
    else:
        yield say("findings.intro.one", **slots)
    if of.from_summary:
        yield say("findings.intro.summary")
    if not of.models or not of.everyone or not of.decision_range:
        return
    r, (low, high) = of.everyone.r or 0, of.everyone.r_interval or (0, 0)
    key: str = of.models.predicts
    if key == "yes" and min(low * of.expected_sign, high * of.expected_sign) <= 0:
        key = "within"
    r_slots = {name: numbers.coefficient(value) for name, value in {"r": r, "low": low, "high": high}.items()}
    yield say(f"findings.validity.{key}", criterion=of.criterion, level=voice.level, **r_slots)
    of_two, by_size = len(of.models.groups) == 2, of.reference_by_size
    yield say(f"findings.intro.reference{'_of_two' * of_two}{'_by_size' * by_size}", reference=voice.reference)
    if of.covariates:
        yield say("findings.intro.covariates", covariates=say.listing(of.covariates))
    yield say("findings.intro.standard", **voice.ends(of.decision_range))
    yield say(f"findings.intro.threshold.{of.threshold_source}", threshold=voice.amount(voice.threshold))


def _several(voices: Sequence[Voice], study: Study, say: Wording) -> Iterator[Text]:
    analyses = [voice.of for voice in voices]
    yield say(
        f"findings.intro.{'several' if len(study.score) > 1 else 'several_of_one'}",
        scores=names([of.score for of in analyses], "scores", say),
        criteria=names([of.criterion for of in analyses], "criteria", say),
        groups=names([of.group for of in analyses], "groups", say),
        analyses=numbers.count(len(analyses)),
    )
    if study.by:
        yield say("findings.intro.by", by=study.by)
    if study.covariates:
        yield say("findings.intro.covariates", covariates=say.listing(study.covariates))
    if by_size := [of.group for of in analyses if of.reference_by_size]:
        yield say("findings.intro.references_by_size", groups=names(by_size, "groups", say))
    if fitted := [of.models for of in analyses if of.models]:
        failed = sum(models.predicts != "yes" for models in fitted)
        key = "some" if failed else "all"
        yield say(f"findings.validity.{key}", count=numbers.count(failed), total=numbers.count(len(fitted)))
        yield say("findings.intro.threshold.several")


def _leads(voice: Voice) -> Iterator[Callout]:
    """One statement for each kind of finding, naming the groups that share it."""
    kinds: dict[str, list[Comparison]] = {}
    for _, found in sorted(((voice, found) for found in voice.of.comparisons), key=scoreboard.urgency):
        kinds.setdefault(found.direction or found.verdict, []).append(found)
    for kind, group in kinds.items():
        focals = voice.say.groups(sorted(found.focal for found in group))
        headline = voice.say(f"findings.lead.{kind}", focals=focals, reference=voice.reference)
        body = sentences(*_lead_body(voice, kind, group)) if kind in ("under", "over") else ()
        yield Callout(statement.TONES[group[0].verdict], headline, body)


def _lead_body(voice: Voice, kind: str, group: Sequence[Comparison]) -> Iterator[Text]:
    say = voice.say
    slots: dict[str, Value] = {"reference": voice.reference, "focals": say.groups(sorted(c.focal for c in group))}
    sizes = sorted(abs(found.shown_gap.estimate) for found in group if found.shown_gap)
    largest = voice.amount(voice.gap(sizes[-1]))
    yield say(f"findings.lead.{'sizes' if len(sizes) > 1 else 'size'}", low=voice.gap(sizes[0]), amount=largest)
    if any(found.findings[0].scores != found.range for found in group):
        yield say("findings.lead.in_part")
    if len(group) == 1:
        yield say(f"findings.lead.{kind}_one", **slots)
    else:
        yield say(f"findings.lead.{kind}_several", **slots)
    lower = sorted(found.focal for found in group if found.lower_scoring == found.focal)
    if len(lower) == len(group) > 1:
        yield say("findings.lead.all_lower", **slots)
    else:
        slots["focals"] = say.groups(lower) if lower else slots["focals"]
        yield say(f"findings.lead.{'lower' if lower else 'not_lower'}", **slots)


def _tally(entries: Sequence[Entry], say: Wording) -> Callout:
    verdicts = Counter(found.verdict for _, found in entries)
    counts = {"total": len(entries), "meaningful": verdicts["meaningful"], "negligible": verdicts["negligible"]}
    counts["open"] = verdicts["inconclusive"] + verdicts["not_estimable"]
    slots = {name: numbers.count(value) for name, value in counts.items()}
    if counts["meaningful"]:
        return Callout("attention", say("findings.lead.tally_found", **slots), say("findings.lead.tally", **slots))
    if counts["open"]:
        return Callout("open", say("findings.lead.tally_open", **slots), say("findings.lead.tally", **slots))
    return Callout("clear", say("findings.lead.tally_clear", **slots))


def _obstacles(voices: Sequence[Voice], say: Wording) -> Iterator[Callout]:
    stopped = [statement.obstacle_sentence(voice, obstacle) for voice in voices for obstacle in voice.of.obstacles]
    if len(stopped) > MOST_IN_PROSE:
        stopped = [say("findings.obstacle.counted", count=numbers.count(len(stopped)))]
    yield from (Callout("open", sentence, say("findings.obstacle.meaning")) for sentence in stopped)


def _left_out(voices: Sequence[Voice], say: Wording) -> Iterator[Text]:
    lacking = [groups for voice in voices if (groups := [g for g in voice.of.groups if not g.analysed])]
    if lacking and len(voices) == 1 and len(lacking[0]) <= MOST_NAMED:
        named = [
            say("findings.left_out.group", members=say.group(str(g.label)), n=numbers.count(g.n)) for g in lacking[0]
        ]
        yield say("findings.left_out.named", groups=say.listing(named))
    elif lacking:
        yield say("findings.left_out.counted", count=numbers.count(len(lacking)), total=numbers.count(len(voices)))


def _held(entries: Sequence[Entry], in_prose: bool, say: Wording) -> Iterator[Text]:
    checked = [(voice, found) for voice, found in entries if found.held is not None]
    changed = [(voice, found) for voice, found in checked if not found.held]
    if in_prose:
        yield from (_held_sentence(*entry, named=len(entries) > 1) for entry in checked)
    elif 0 < len(changed) <= MOST_IN_PROSE and changed[0][0].alone:
        yield from (_held_sentence(*entry, named=True) for entry in changed)
        yield say("findings.held.rest") if len(checked) > len(changed) else ()
    elif changed:
        causes = Counter(plain(statement.check_name(voice, c)) for voice, found in changed for c in found.changes)
        listed = [say("findings.held.cause", check=cause, count=numbers.count(n)) for cause, n in causes.most_common()]
        slots = {"changed": numbers.count(len(changed)), "total": numbers.count(len(checked))}
        yield say("findings.held.some", checks=say.listing(listed), **slots)
    elif checked:
        yield say("findings.held.all")


def _held_sentence(voice: Voice, found: Comparison, named: bool) -> Text:
    say, changes = voice.say, [statement.check_name(voice, check) for check in found.changes]
    key = "yes" if found.held else "weaker" if all(map(found.keeps_verdict, found.changes)) else "no"
    return say(
        f"findings.held.{key}{'_for' * named}",
        checks=say.listing(changes) if changes else (),
        changed=numbers.count(len(changes)),
        count=numbers.count(len(found.counted_checks)),
        members=say.group(found.focal),
    )
