"""The tables of the groups' descriptives and of the models."""

from collections.abc import Iterator

from reportgen.analyses.prediction.records import Group, Models
from reportgen.analyses.prediction.voice import Voice
from reportgen.document import numbers
from reportgen.document.blocks import Cell, Row, Table, Text, sentences
from reportgen.document.numbers import Number
from reportgen.stats.model_summary import Coefficient, ModelFit
from reportgen.stats.step_down import TESTS, Change, StepDown

MOST_COVARIATE_ROWS = 6


def left_out_reason(voice: Voice, group: Group) -> Text:
    return voice.say(f"prediction.left_out.{group.reason}", n=numbers.count(group.n))


def descriptives(voice: Voice) -> Table:
    say, of = voice.say, voice.of
    rows = [Row([voice.label(str(g.label)), *_described(voice, g)]) for g in of.groups if g.scores]
    if of.everyone:
        rows.append(Row([say("prediction.descriptives.everyone"), *_described(voice, of.everyone)], "total"))
    outcome = [("rate", 1.1)] if of.binary else [("criterion_mean", 1.1), ("sd", 0.8), ("range", 1.6)]
    headings = [("score_mean", 0.9), ("sd", 0.8), ("range", 1.5), *outcome, ("r", 0.6)]
    columns = [voice.group_column(1.7), voice.column("prediction.n", 0.9)]
    columns += [voice.column(f"prediction.descriptives.{name}", width) for name, width in headings]
    columns += [voice.column("prediction.interval", 1.4), voice.column("prediction.p", 0.85)]
    notes = [say("prediction.descriptives.note", score=of.score, criterion=of.criterion)]
    if of.models and of.models.battery_weights:
        weights = zip(map(significant, of.models.battery_weights), of.models.scores, strict=True)
        terms = [say("prediction.descriptives.term", weight=weight, name=name) for weight, name in weights]
        notes.append(say("prediction.descriptives.battery", formula=say.listing(terms)))
    if left_out := [group for group in of.groups if not group.analysed]:
        why = [
            say("prediction.descriptives.why", label=str(g.label), reason=left_out_reason(voice, g)) for g in left_out
        ]
        notes.append(say("prediction.descriptives.left_out", groups=say.listing(why)))
    return Table(
        voice.key("descriptives"), voice.caption("prediction.descriptives.caption"), columns, rows, sentences(*notes)
    )


def _described(voice: Voice, group: Group) -> Iterator[Cell]:
    scores, outcomes = group.scores, group.outcomes
    assert scores and outcomes
    # A range that was not published is only the normal distribution's guess.
    yield from (numbers.count(group.n), voice.mean_score(scores.mean), voice.mean_score(scores.sd))
    yield voice.nothing if voice.of.from_summary else voice.span((scores.lowest, scores.highest))
    yield voice.outcome(outcomes.mean)
    if not voice.of.binary:
        yield voice.outcome(outcomes.sd)
        yield voice.nothing if voice.of.from_summary else voice.span((outcomes.lowest, outcomes.highest), voice.outcome)
    if group.r is None or group.r_interval is None or group.r_p is None:
        yield from [voice.nothing] * 3
    else:
        yield from (numbers.coefficient(group.r), voice.span(group.r_interval, numbers.coefficient), voice.p(group.r_p))


def significant(value: float, like: float | None = None) -> Number:
    """Three decimals, as SPSS prints, or enough for two digits of a small value (or of `like`, in a column)."""
    return numbers.decimal(value, min(max(numbers.places(like or value), 3), 9))


def _degrees(voice: Voice, test: Change) -> Cell:
    df1 = numbers.count(test.df1)
    return df1 if test.df2 is None else voice.say("prediction.summary.dfs", df1=df1, df2=str(test.df2))


def model_summary(voice: Voice, models: Models, result: StepDown) -> Table:
    say, binary = voice.say, voice.of.binary

    def row(name: str, fit: ModelFit, test: Change) -> Row:
        sizes = [numbers.decimal(fit.deviance or 0), numbers.coefficient(fit.r2, 3)]
        if not binary:
            sizes = [numbers.coefficient(value or 0, 3) for value in (fit.r, fit.r2, fit.adjusted_r2)]
            sizes += [significant(fit.standard_error or 0), numbers.coefficient(test.delta_r2 or 0, 3)]
        tested = [numbers.decimal(test.statistic, 3), _degrees(voice, test), voice.p(test.p)]
        effect = [] if binary else [numbers.decimal(test.f2 or 0, 3)]
        return Row(
            [say(f"prediction.summary.{name}"), *sizes, *tested, *effect], "strong" if name in result.path else "plain"
        )

    rows = [row("score", models.fits["M1"], models.score_test)]
    rows += [row(name, models.fits["M2" if name == "intercept" else "M4"], getattr(result, name)) for name in TESTS]
    linear = [("r", 0.65), ("r2", 0.65), ("adjusted", 0.65), ("error", 0.85), ("delta", 0.9), ("f", 1.2)]
    headings = [("deviance", 1), ("pseudo_r2", 1), ("chi2", 1)] if binary else linear
    columns = [voice.column("prediction.summary.test", 2.8, numeric=False)]
    columns += [voice.column(f"prediction.summary.{name}", width) for name, width in (*headings, ("df", 1.15))]
    columns += [voice.column("prediction.p", 0.85), *[voice.column("prediction.summary.f2", 0.75)] * (not binary)]
    covariates = voice.of.covariates and say(
        "prediction.summary.covariates", covariates=say.listing(voice.of.covariates)
    )
    note = sentences(say("prediction.summary.note"), covariates or ())
    return Table(voice.key("summary"), voice.caption("prediction.summary.caption"), columns, rows, note)


def coefficients(voice: Voice, models: Models) -> Table:
    say, binary = voice.say, voice.of.binary
    hide = len(models.covariates) > MOST_COVARIATE_ROWS
    finest = min(c.se for c in models.coefficients["M4"] if c.term != "covariate")
    rows = []
    for name in ("M1", "M2", "M4") if len(models.groups) == 2 else ("M1", "M4"):
        rows.append(Row([say(f"prediction.coefficients.{name}")], "heading"))
        rows += [
            Row(
                [
                    _term(voice, models, c),
                    significant(c.b, finest),
                    significant(c.se, finest),
                    numbers.decimal(c.statistic),
                    voice.p(c.p),
                ]
            )
            for c in models.coefficients[name]
            if not (hide and c.term == "covariate")
        ]
    columns = [voice.column("prediction.coefficients.term", 3, numeric=False)]
    columns += [voice.column(f"prediction.coefficients.{name}") for name in ("b", "se", "z" if binary else "t")]
    note = sentences(
        say("prediction.coefficients.note", reference=voice.reference),
        say("prediction.coefficients.logistic") if binary else (),
        say("prediction.coefficients.hidden", count=numbers.count(len(models.covariates))) if hide else (),
    )
    caption = voice.caption("prediction.coefficients.caption")
    return Table(voice.key("coefficients"), caption, [*columns, voice.column("prediction.p")], rows, note)


def _term(voice: Voice, models: Models, coefficient: Coefficient) -> Cell:
    column = coefficient.column or 0
    if coefficient.term == "covariate":
        return models.covariates[column]
    if coefficient.term == "score":
        return models.scores[column]
    slots = {"score": models.scores[column], "group": voice.of.group, "label": models.groups[coefficient.group or 0]}
    return voice.say(f"prediction.coefficients.{coefficient.term}", **slots)


def pair_tests(voice: Voice) -> Table:
    binary, rows = voice.of.binary, []
    for found in voice.of.comparisons:
        result = found.step_down
        omnibus, sloped = result.omnibus, "intercept_given_slope" in result.path
        intercepts = (result.intercept_given_slope.p, result.intercept_at_mean.p) if sloped else (result.intercept.p,)
        cells: list[Cell] = [found.focal, numbers.decimal(omnibus.statistic), _degrees(voice, omnibus)]
        cells += [] if binary else [numbers.coefficient(omnibus.delta_r2 or 0, 4)]
        cells += [
            *map(voice.p, (omnibus.p, found.holm_p, result.slope.p, *intercepts)),
            *[voice.nothing] * (not sloped),
        ]
        rows.append(Row([*cells, voice.say(f"findings.short.outcome.{result.outcome}")]))
    keys = [f"pairs.{'chi2' if binary else 'statistic'}", "summary.df", *["summary.delta"] * (not binary), "p"]
    keys += ["pairs.holm", "pairs.slope", "pairs.intercept", "pairs.at_mean"]
    columns = [voice.group_column(), *(voice.column(f"prediction.{key}", 1.1) for key in keys)]
    columns.append(voice.column("findings.table.outcome", 2.1, numeric=False))
    return Table(
        voice.key("pairs"), voice.caption("prediction.pairs.caption"), columns, rows, voice.say("prediction.pairs.note")
    )
