"""One comparison's finding in plain sentences, and in a few words for a table."""

from collections.abc import Iterator
from typing import Literal

from reportgen.analyses.prediction.records import Check, Comparison, Gap, Obstacle, Rerun
from reportgen.analyses.prediction.voice import Voice
from reportgen.document import numbers
from reportgen.document.blocks import Callout, Text, sentences
from reportgen.stats.verdict import Verdict

TONES: dict[Verdict, Literal["attention", "open", "clear"]] = {
    "meaningful": "attention",
    "inconclusive": "open",
    "not_estimable": "open",
    "negligible": "clear",
}


def callout(voice: Voice, found: Comparison) -> Callout:
    caveats = (voice.say(key) for key in caveat_keys(found))
    body = sentences(*_size(voice, found), *_who_is_affected(voice, found), *_tests(voice, found), *caveats)
    return Callout(TONES[found.verdict], _headline(voice, found), body)


def caveat_keys(found: Comparison) -> list[str]:
    """The passages that must stand beside a finding, wherever it is printed."""
    result = found.step_down
    caveats = {
        "level_at_mean": result.outcome == "slope" and found.differs_at_mean,
        "level_at_zero": result.outcome == "slope_and_intercept" and not found.differs_at_mean,
        "small_sample": found.small_sample,
        "few_events": found.few_events,
        "holm": found.loses_to_holm,
    }
    guards = [f"findings.guard.{guard}" for guard in found.guards]
    return guards + [f"findings.caveat.{name}" for name, applies in caveats.items() if applies]


def _sides(voice: Voice, found: Comparison, focal_does_better: bool) -> dict[str, Text]:
    focal = voice.say.group(found.focal)
    better, worse = (focal, voice.reference) if focal_does_better else (voice.reference, focal)
    return {"better": better, "worse": worse}


def _headline(voice: Voice, found: Comparison) -> Text:
    say = voice.say
    if found.findings:
        first = found.findings[0]
        sides = _sides(voice, found, first.side == "under")
        if found.direction == "mixed":
            return say("findings.headline.mixed", first=sides["better"], second=sides["worse"])
        if first.scores == found.range:
            return say("findings.headline.meaningful", **sides)
        return say("findings.headline.meaningful_in_part", **sides, **voice.ends(first.scores))
    key: str = found.verdict
    if found.verdict == "inconclusive":
        key = "detected" if found.detected else "undetected_guarded" if found.guards else "undetected"
    return say(f"findings.headline.{key}", focal=say.group(found.focal), reference=voice.reference)


def _gap(voice: Voice, found: Comparison, gap: Gap, place: Text) -> Text:
    low, high = (gap.low, gap.high) if gap.estimate >= 0 else (-gap.high, -gap.low)
    return voice.say(
        f"findings.gap.{'rate_' * voice.of.binary}{'higher' if voice.sign > 0 else 'lower'}",
        **_sides(voice, found, voice.sign * gap.estimate >= 0),
        place=place,
        amount=voice.amount(voice.gap(abs(gap.estimate))),
        criterion=voice.of.criterion,
        level=voice.level,
        low=voice.gap(low),
        high=voice.gap(high),
    )


def _size(voice: Voice, found: Comparison) -> Iterator[Text]:
    say = voice.say
    if not found.range or not found.gap:
        yield (
            say("findings.size.outside", **voice.ends(found.overlap))
            if found.overlap
            else say("findings.size.no_overlap")
        )
        return
    ends, quoted = voice.ends(found.range), found.gap.quoted
    # An average over lines that cross would hide both gaps.
    if found.gap.headline == "cut" or all(finding.covers_quoted_gap for finding in found.findings):
        yield _gap(
            voice, found, quoted, say(f"findings.place.{found.gap.headline}", score=voice.score(quoted.score), **ends)
        )
    for finding in found.findings:
        if not finding.covers_quoted_gap:
            yield _gap(voice, found, finding.peak, say("findings.place.score", score=voice.score(finding.peak.score)))
    if found.findings:
        exceeds = all(finding.exceeds_threshold for finding in found.findings)
        yield say(f"findings.size.{'exceeds' if exceeds else 'estimated'}", threshold=voice.amount(voice.threshold))
        if found.direction != "mixed":
            yield say("findings.size.consequence", **_sides(voice, found, found.direction == "under"))
    elif not found.guards:
        limit = voice.amount(voice.limit(found.largest_gap_not_ruled_out or 0))
        yield say(f"findings.size.{'negligible' if found.verdict == 'negligible' else 'possible'}", limit=limit, **ends)
    if found.verdict == "inconclusive" and not found.detected and found.power:
        amount = voice.amount(voice.gap(found.power.detectable_gap))
        yield say("findings.size.detectable", n=numbers.count(min(found.n, found.reference_n)), amount=amount)
    if found.shortened:
        yield say("findings.size.shortened", **ends)


def _tests(voice: Voice, found: Comparison) -> Iterator[Text]:
    outcome = found.step_down.outcome
    yield voice.say(f"findings.outcome.{outcome}")
    if outcome == "none" and found.detected:
        yield voice.say("findings.disagreement.robust")
    elif outcome != "none" and found.range and found.regions.robust and not found.shown_in_range:
        yield voice.say("findings.disagreement.elsewhere")
    elif outcome != "none" and found.verdict == "negligible":
        yield voice.say("findings.disagreement.negligible")


def _who_is_affected(voice: Voice, found: Comparison) -> Iterator[Text]:
    say = voice.say
    if not found.range:
        return
    lower = found.lower_scoring
    yield (
        say("findings.lower_scoring.named", members=say.group(lower)) if lower else say("findings.lower_scoring.alike")
    )
    ruled_out = {found.focal: found.underprediction_ruled_out, voice.of.reference: found.overprediction_ruled_out}
    if sum(ruled_out.values()) == 1:
        # Both groups are named, so that clearing one never reads as clearing the other.
        for label, cleared in sorted(ruled_out.items(), key=lambda item: not item[1]):
            if cleared or not found.findings:
                key = f"findings.ruled_out.{'yes' if cleared else 'no'}"
                yield say(key, members=say.group(label), **voice.ends(found.range))


def obstacle_sentence(voice: Voice, obstacle: Obstacle) -> Text:
    say, of = voice.say, voice.of
    group = say("findings.obstacle.within", group=of.group, subset=of.subset) if of.subset else of.group
    if obstacle.focal:
        group = say("findings.obstacle.for_focal", group=group, focal=say.group(obstacle.focal))
    names = say.listing(obstacle.names) if obstacle.names else ()
    return say(f"findings.obstacle.{obstacle.reason}", score=of.score, criterion=of.criterion, group=group, names=names)


def check_name(voice: Voice, check: Check) -> Text:
    return voice.say(f"checks.check.{check.name}", detail=str(check.detail))


def short_verdict(voice: Voice, focal: str, found: Comparison | Rerun, *, ruled_out: bool = True) -> Text:
    """The verdict with who does better, for a cell that has no other to lean on."""
    say = voice.say
    if found.direction == "mixed":
        return say("findings.short.verdict.mixed")
    better = focal if found.direction == "under" else voice.of.reference
    verdict = say(f"findings.short.verdict.{'with_better' if found.direction else found.verdict}", better=better)
    if ruled_out and found.underprediction_ruled_out and found.verdict != "negligible":
        return say("findings.short.verdict.ruled_out", verdict=verdict, focal=focal)
    return verdict
