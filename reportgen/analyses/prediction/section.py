"""The prediction analyses' share of the report: which are told in full, and which as rows."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from reportgen.analyses.prediction import cross_examination, evidence, findings, holds, scoreboard
from reportgen.analyses.prediction.overview import overview
from reportgen.analyses.prediction.records import Prediction
from reportgen.analyses.prediction.voice import Voice
from reportgen.document.blocks import Block, Bullets, Paragraph, Section, Topic, sentences
from reportgen.document.wording import Wording
from reportgen.study.model import Study


def sections(records: Sequence[Prediction], study: Study, say: Wording) -> Iterator[Section]:
    voices = [Voice(say, record, index, alone=len(records) == 1) for index, record in enumerate(records)]
    yield Section("findings", None, list(findings.findings(voices, study, say)))
    in_full = [voice for voice in voices if voice.of.in_full]
    if described := [block for voice in in_full for block in evidence.descriptives(voice)]:
        yield Section("validity", say("prediction.descriptives.title"), described)
    for voice in in_full:
        yield from _under_its_name(
            voice, "prediction", list(evidence.statements(voice)), list(evidence.evidence(voice))
        )
        yield from _under_its_name(voice, "sensitivity", [], list(_checks(voice)))
    # Every finding of a larger study stands in one of these tables, with its caveats.
    if len(voices) > 1 or len(voices[0].of.comparisons) > scoreboard.MOST_ROWS:
        families = groupby(voices, key=lambda voice: (voice.of.score, voice.of.criterion, voice.of.group))
        blocks = [block for _, family in families for block in overview(list(family))]
        yield Section("prediction", say("prediction.overview.title"), blocks)
    if rebuttals := [
        b for v in voices if v.of.alternatives or (study.step_up and v.of.comparisons) for b in holds.rebuttal(v)
    ]:
        yield Section("sensitivity", say("checks.rebuttal.title"), rebuttals)
    yield Section("methods", say("prediction.methods.title"), list(_methods(records, say)))
    yield from _closing(records, say)


def _under_its_name(voice: Voice, topic: Topic, blocks: list[Block], parts: list[Section]) -> Iterator[Section]:
    if voice.alone:
        yield from [Section(topic, None, blocks)] * bool(blocks) + parts
    elif blocks or parts:
        yield Section(topic, voice.name, blocks, parts)


def _checks(voice: Voice) -> Iterator[Section]:
    if not voice.of.comparisons:
        return
    parts = {
        "holds": [*holds.holds(voice)],
        "power": [*cross_examination.power(voice)],
        "assumptions": [*cross_examination.assumptions(voice)],
        "artifacts": [*cross_examination.unreliability(voice), *cross_examination.restriction(voice)],
    }
    yield from (
        Section("sensitivity", voice.say(f"checks.{name}.title"), blocks) for name, blocks in parts.items() if blocks
    )


def _methods(records: Sequence[Prediction], say: Wording) -> Iterator[Block]:
    several = any(len(record.comparisons) > 1 for record in records)
    yield Paragraph(say("prediction.methods.idea"))
    yield Paragraph(sentences(say("prediction.methods.tests"), say("prediction.methods.holm") if several else ()))
    used = {
        "regions": True,
        "verdict": True,
        "dmod": True,
        "binary": any(record.binary for record in records),
        "battery": any(record.models and record.models.battery_weights for record in records),
        "covariates": any(record.covariates for record in records),
        "summary": records[0].from_summary,
    }
    yield from (Paragraph(say(f"prediction.methods.{name}")) for name, applies in used.items() if applies)


def _closing(records: Sequence[Prediction], say: Wording) -> Iterator[Section]:
    criteria = findings.names([record.criterion for record in records], "criteria", say)
    limits = [
        say(f"prediction.limits.{name}", criteria=criteria) for name in ("criterion", "omitted", "selected", "impact")
    ]
    yield Section("limits", None, [Bullets(limits)])
    compared = [found for record in records for found in record.comparisons]
    steps = {
        "no_validity": any("no_validity" in found.guards for found in compared),
        "meaningful": any(found.verdict == "meaningful" for found in compared),
        "inconclusive": not compared or any(found.verdict in ("inconclusive", "not_estimable") for found in compared),
        "repeat": True,
    }
    yield Section(
        "next_steps", None, [Bullets([say(f"findings.next_steps.{name}") for name, due in steps.items() if due])]
    )
