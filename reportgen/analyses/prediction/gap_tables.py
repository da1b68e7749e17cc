"""The tables of gaps, effect sizes and regions of significance."""

from collections.abc import Iterator

from reportgen.analyses.prediction.records import Comparison, DMod, Gap
from reportgen.analyses.prediction.voice import Voice, standardized
from reportgen.document import numbers
from reportgen.document.blocks import Cell, Row, Table, sentences

METHODS = ("johnson_neyman", "potthoff", "robust")


def gaps(voice: Voice) -> Table:
    say, binary = voice.say, voice.of.binary
    rows = []
    for found in voice.of.comparisons:
        for at, (where, gap) in enumerate(_places(found)):
            cells: list[Cell] = [None if at else found.focal, say(f"prediction.gaps.{where}")]
            cells += [voice.nothing if where == "average" else voice.score(gap.score), voice.gap(gap.estimate)]
            cells += [voice.span((gap.low, gap.high), voice.gap), voice.with_interval(gap.in_sds, standardized)]
            points = (
                voice.with_interval(gap.in_score_points, voice.score_points) if gap.in_score_points else voice.nothing
            )
            rows.append(Row(cells if binary else [*cells, points]))
    columns = [voice.group_column(1.3), voice.column("prediction.gaps.where", 1, numeric=False)]
    columns += [voice.column("prediction.gaps.score", 0.7), voice.gap_column("prediction.gaps.gap", 0.8)]
    columns += [voice.column("prediction.interval", 1.5), voice.column("prediction.gaps.sds", 2.1)]
    columns += [voice.column("prediction.gaps.points", 2.2)] * (not binary)
    note = say("prediction.gaps.note", reference=voice.reference, level=voice.level)
    note = sentences(note, () if binary else say("prediction.gaps.points_note"))
    return Table(voice.key("gaps"), voice.caption("prediction.gaps.caption"), columns, rows, note)


def _places(found: Comparison) -> Iterator[tuple[str, Gap]]:
    if not found.gap or not found.overlap:
        return
    places = {
        gap.score: (name, gap) for name, gap in (("low_end", found.gap.low_end), ("high_end", found.gap.high_end))
    }
    # A gap at a cut that one group never comes near would be a guess.
    if (cut := found.gap.cut) and found.overlap[0] <= cut.score <= found.overlap[1]:
        places[cut.score] = ("cut", cut)
    yield from (places[score] for score in sorted(places))
    yield "average", found.gap.average


def effects(voice: Voice) -> Table:
    say, of = voice.say, voice.of
    residuals = {group.label: voice.gap(group.mean_residual or 0) for group in of.groups}
    rows = [Row([voice.label(of.reference), None, None, residuals[of.reference], *[None] * 5])]
    methods = set()
    for found in of.comparisons:
        cells: list[Cell] = [found.focal, standardized(found.score_d)]
        cells += [
            voice.nothing if found.criterion_d is None else standardized(found.criterion_d),
            residuals[found.focal],
        ]
        if isinstance(dmod := found.dmod, DMod):
            methods.add(dmod.interval_method)
            cells += [standardized(dmod.signed.estimate), voice.span((dmod.signed.low, dmod.signed.high), standardized)]
            cells += [standardized(part.estimate) for part in (dmod.unsigned, dmod.under, dmod.over)]
        else:
            cells += [voice.nothing] * 5
        rows.append(Row(cells))
    columns = [voice.group_column(1.9), *(voice.column(f"prediction.effects.{n}") for n in ("score_d", "criterion_d"))]
    columns += [voice.gap_column("prediction.effects.residual"), voice.column("prediction.effects.signed")]
    columns += [voice.column("prediction.interval", 1.6)]
    columns += [voice.column(f"prediction.effects.{name}") for name in ("unsigned", "under", "over")]
    method = say(f"prediction.effects.{max(methods)}") if methods else ()
    note = sentences(say("prediction.effects.note"), method)
    return Table(voice.key("effects"), voice.caption("prediction.effects.caption"), columns, rows, note)


def regions(voice: Voice) -> Table:
    say = voice.say
    rows = []
    for found in voice.of.comparisons:
        overlap, crossing = found.overlap, found.crossing
        cells: list[Cell] = [found.focal, voice.span(overlap) if overlap else say("prediction.regions.none")]
        crosses = overlap and crossing is not None and overlap[0] <= crossing <= overlap[1]
        cells.append(voice.score(crossing) if crosses and crossing is not None else voice.nothing)
        for method in METHODS:
            spans = [voice.span(span) for span in getattr(found.regions, method)]
            share = numbers.percent(getattr(found.focal_share_in_regions, method))
            key = "region" if spans else "none"
            cells.append(say(f"prediction.regions.{key}", scores=say.listing(spans) if spans else (), share=share))
        rows.append(Row(cells))
    columns = [voice.group_column(1.2), voice.column("prediction.regions.overlap", 1.2)]
    columns += [voice.column("prediction.regions.crossing", 0.8)]
    columns += [voice.column(f"prediction.regions.{method}", 1.6) for method in METHODS]
    caption = voice.caption("prediction.regions.caption")
    return Table(voice.key("regions"), caption, columns, rows, say("prediction.regions.note"))
