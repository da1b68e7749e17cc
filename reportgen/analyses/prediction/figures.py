"""The three figures of an analysis's evidence, with their words."""

from collections.abc import Sequence
from functools import partial

from reportgen.analyses.prediction import charts, flowchart
from reportgen.analyses.prediction.describe import MOST_POINTS
from reportgen.analyses.prediction.records import Comparison, Group
from reportgen.analyses.prediction.voice import Voice
from reportgen.document import canvas, numbers
from reportgen.document.blocks import Figure, plain, sentences
from reportgen.stats.step_down import StepDown


def flow(voice: Voice, result: StepDown) -> Figure:
    say = voice.say
    words = {name: say.plain(f"prediction.flowchart.{name}") for name in (*flowchart.PLACES, "yes", "no")}
    p_values = {
        name: say.plain("prediction.flowchart.p", p=voice.is_p(getattr(result, name).p)) for name in result.path
    }
    return Figure(
        voice.key("flowchart"),
        voice.caption("prediction.flowchart.caption"),
        say("prediction.flowchart.alt", outcome=say(f"findings.outcome.{result.outcome}")),
        partial(flowchart.flowchart, result=result, words=words, p_values=p_values),
        flowchart.HEIGHT,
        say("prediction.flowchart.note"),
    )


def scatter(voice: Voice) -> list[Figure]:
    say, of = voice.say, voice.of
    groups = sorted((group for group in of.groups if group.analysed), key=lambda group: group.label != of.reference)
    together = len(groups) == 2
    notes = {
        "note": True,
        "panels": not together,
        "thinned": any(cloud.thinned for cloud in of.clouds.values()),
        "binary": of.binary,
        "unadjusted": bool(of.covariates),
        "summary": of.from_summary,
    }
    slots = {"count": numbers.count(MOST_POINTS), "covariates": say.listing(of.covariates) if of.covariates else ()}
    note = sentences(*(say(f"prediction.scatter.{name}", **slots) for name, applies in notes.items() if applies))  # type: ignore[arg-type]
    y_label = say.plain("prediction.scatter.rate", criterion=of.criterion) if of.binary else of.criterion

    def figure(key: str, shown: Sequence[Group]) -> Figure:
        titles = [plain(voice.label(str(group.label))) for group in shown]
        captions = [_equation(voice, group) for group in shown]
        grid = charts.Grid(titles, of.score, y_label)
        if together:
            captions = [canvas.wrapped(f"{title}: {text}", 110) for title, text in zip(titles, captions, strict=True)]
            grid = charts.Grid(
                [""], of.score, y_label, legend=sum(canvas.text_height([text]) + 0.06 for text in captions)
            )
        clouds = [(caption, of.clouds[str(group.label)]) for caption, group in zip(captions, shown, strict=True)]
        draw = partial(charts.lines, grid=grid, reference=of.clouds[of.reference], groups=clouds, unit=voice.unit)
        caption, alt = (
            say(f"prediction.scatter.{k}", score=of.score, criterion=of.criterion) for k in ("caption", "alt")
        )
        return Figure(key, voice.titled(caption), alt, draw, grid.height, note, featured=True)

    return voice.in_parts("scatter", groups, figure)


def _equation(voice: Voice, group: Group) -> str:
    intercept, slope = group.intercept or 0, group.slope or 0
    return voice.say.plain(
        f"prediction.scatter.{'logit' if voice.of.binary else 'equation'}",
        intercept=numbers.decimal(intercept, max(numbers.places(intercept), 2)),
        sign=numbers.MINUS if slope < 0 else "+",
        slope=numbers.decimal(abs(slope), min(max(numbers.places(slope), 2), 8)),
        r2=numbers.coefficient((group.r or 0) ** 2),
    )


def gap(voice: Voice) -> list[Figure]:
    say, of = voice.say, voice.of
    keys = ("estimate", "band", "zone", "range", "cut", "limits", "focal_density", "reference_density")
    words = {name: say.plain(f"prediction.gap_figure.{name}", level=voice.level) for name in keys}
    drawn = [found for found in of.comparisons if found.band]

    def figure(key: str, shown: Sequence[Comparison]) -> Figure:
        axis = say(
            f"prediction.gap_figure.axis{'_panels' * (len(drawn) > 1)}", focal=shown[0].focal, reference=of.reference
        )
        y_label = plain(say("prediction.gap_figure.percentage", axis=axis) if of.binary else axis)
        grid = charts.Grid([found.focal for found in shown] if len(drawn) > 1 else [""], of.score, y_label, legend=0.4)
        return Figure(
            key,
            voice.caption("prediction.gap_figure.caption", criterion=of.criterion),
            say("prediction.gap_figure.alt"),
            partial(charts.gaps, grid=grid, of=of, shown=shown, words=words, unit=voice.unit),
            grid.height,
            say("prediction.gap_figure.note", reference=voice.reference),
            featured=True,
        )

    return voice.in_parts("gap", drawn, figure)
