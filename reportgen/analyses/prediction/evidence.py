"""The evidence for one analysis: its groups, its tests, its gaps and its regions."""

from collections.abc import Iterator

from reportgen.analyses.prediction import figures, gap_tables, model_tables, statement
from reportgen.analyses.prediction.records import Models
from reportgen.analyses.prediction.voice import Voice
from reportgen.document import numbers
from reportgen.document.blocks import Block, Paragraph, Section, Text, sentences
from reportgen.stats.step_down import StepDown

MOST_STATEMENTS = 2


def descriptives(voice: Voice) -> Iterator[Block]:
    if any(group.scores for group in voice.of.groups):
        yield Paragraph(
            voice.say("prediction.descriptives.text", table=voice.ref("descriptives"), criterion=voice.of.criterion)
        )
        yield model_tables.descriptives(voice)


def statements(voice: Voice) -> Iterator[Block]:
    """What page one had room to give only as a table's rows."""
    if not voice.alone and len(voice.of.comparisons) <= MOST_STATEMENTS:
        yield from (statement.callout(voice, found) for found in voice.of.comparisons)
    yield from (Paragraph(statement.obstacle_sentence(voice, obstacle)) for obstacle in voice.of.obstacles)


def evidence(voice: Voice) -> Iterator[Section]:
    say, of = voice.say, voice.of
    if of.models and of.step_down:
        yield Section("prediction", say("prediction.tests.title"), list(_tests(voice, of.models, of.step_down)))
    if of.comparisons:
        yield Section("prediction", say("prediction.gaps.title"), list(_gaps(voice)))
        text = Paragraph(say("prediction.regions.text", table=voice.ref("regions")))
        yield Section("prediction", say("prediction.regions.title"), [text, gap_tables.regions(voice)])


def _tests(voice: Voice, models: Models, result: StepDown) -> Iterator[Block]:
    say = voice.say
    alpha = numbers.coefficient(voice.of.alpha, clear_of=[voice.of.alpha])
    opening = say("prediction.tests.text", figure=voice.ref("flowchart"), table=voice.ref("summary"), alpha=alpha)
    yield Paragraph(sentences(opening, *_result(voice, result)))
    yield figures.flow(voice, result)
    yield model_tables.model_summary(voice, models, result)
    paired = len(models.groups) > 2 and voice.of.comparisons
    lines = say("prediction.tests.lines", figure=voice.ref("scatter"), table=voice.ref("coefficients"))
    yield Paragraph(sentences(say("prediction.tests.pairs", table=voice.ref("pairs")) if paired else (), lines))
    if paired:
        yield model_tables.pair_tests(voice)
    yield from figures.scatter(voice)
    yield model_tables.coefficients(voice, models)


def _result(voice: Voice, result: StepDown) -> Iterator[Text]:
    say, omnibus = voice.say, result.omnibus
    yield say(f"findings.outcome.{result.outcome}")
    yield say(
        f"prediction.tests.omnibus{'_binary' * voice.of.binary}",
        df1=numbers.count(omnibus.df1),
        df2=str(omnibus.df2),
        statistic=numbers.decimal(omnibus.statistic, 3),
        p=voice.is_p(omnibus.p),
        delta=numbers.coefficient(omnibus.delta_r2 or 0, 3),
    )
    if "intercept_given_slope" in result.path:
        at_zero, at_mean = voice.is_p(result.intercept_given_slope.p), voice.is_p(result.intercept_at_mean.p)
        yield say("prediction.tests.origin", zero=at_zero, mean=at_mean)


def _gaps(voice: Voice) -> Iterator[Block]:
    say, of = voice.say, voice.of
    drawn, tabled = figures.gap(voice), any(found.gap for found in of.comparisons)
    assert of.decision_range
    yield Paragraph(
        sentences(
            say(f"prediction.gaps.range.{of.range_source}", **voice.ends(of.decision_range)),
            say(f"prediction.gaps.threshold.{of.threshold_source}", threshold=voice.amount(voice.threshold)),
            say("prediction.gaps.figure", figure=voice.ref("gap")) if drawn else (),
            say("prediction.gaps.table", table=voice.ref("gaps")) if tabled else (),
            say("prediction.effects.text", table=voice.ref("effects")),
        )
    )
    yield from drawn
    if tabled:
        yield gap_tables.gaps(voice)
    yield gap_tables.effects(voice)
