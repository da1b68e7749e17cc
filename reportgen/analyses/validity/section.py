"""The validity evidence in a report."""

from collections.abc import Iterator, Sequence

from reportgen.analyses.validity import charts, tables
from reportgen.analyses.validity.records import Expectancy, Model, Validity, Weighting, Weightings
from reportgen.analyses.validity.voice import Voice, paragraph
from reportgen.document.blocks import Block, Bullets, Callout, Paragraph, Ref, Section, Text, sentences
from reportgen.document.numbers import coefficient, count, decimal, percent
from reportgen.document.wording import Value, Wording
from reportgen.study.model import Study

MOST_PANELS = 4
MOST_DESCRIBED = 3
WEIGHTINGS = "validity-weightings"

type Found[T] = Sequence[tuple[Validity, T]]


def sections(records: Sequence[Validity], study: Study, wording: Wording) -> Iterator[Section]:
    say = Voice(wording, study.alpha)
    expectancies = [(record, record.expectancy) for record in records if isinstance(record.expectancy, Expectancy)]
    # Two scores made of the same parts have the same correlations and regression, which are printed once.
    distinct = list({(r.predictors, r.criterion, r.correlations, r.regression): r for r in records}.values())
    models = [(record, record.regression) for record in distinct if isinstance(record.regression, Model)]
    weightings = _weighted(records)
    if notable := [(record, one, one.notable) for record, one in weightings if one.notable]:
        yield Section("findings", None, [_finding(*notable[0], len(notable) - 1, say)])
        yield Section("next_steps", None, [Bullets([say("next_steps.weightings")])])
    regression = "regression.exploratory_title" if study.validity.method == "stepwise" else "regression.title"
    for title, blocks, results in (
        ("expectancy.title", _expectancy(expectancies, say), [(r, r.expectancy) for r in records]),
        ("correlations.title", _correlations([r for r in distinct if r.correlations], say), []),
        (regression, _regression(models, say), [(r, r.regression) for r in distinct]),
        ("weightings.title", _weightings(weightings, say), [(r, r.weightings) for r in records]),
    ):
        if blocks := [*blocks, *paragraph(*say.failures(results))]:
            yield Section("validity", say(title), blocks)
    yield _methods(study, bool(models), bool(weightings), say)
    limits = [
        say(f"limits.{name}") for name, found in (("expectancy", expectancies), ("weightings", weightings)) if found
    ]
    if study.cluster:
        limits.append(say("limits.independent", cluster=study.cluster))
    if limits:
        yield Section("limits", None, [Bullets(limits)])


def _weighted(records: Sequence[Validity]) -> Found[Weightings]:
    """Without a battery whose parts are also a composite's, since that shows the same trade-offs."""
    found = [(record, record.weightings) for record in records if isinstance(record.weightings, Weightings)]
    in_use = [(record.predictors, record.criterion) for record, one in found if one.options[0].kind == "in_use"]
    return [
        (r, one) for r, one in found if one.options[0].kind == "in_use" or (r.predictors, r.criterion) not in in_use
    ]


def _finding(record: Validity, found: Weightings, other: Weighting, more: int, say: Voice) -> Callout:
    now, group = found.options[0], other.about or ""
    changes = {name: (decimal(now.differences[name].d), decimal(gap.d)) for name, gap in other.differences.items()}
    raised = [
        say("finding.raises", group=name, d_now=before, d=after)
        for name, (before, after) in changes.items()
        if after.value > before.value and after.text != before.text
    ]
    body = say(
        "finding.body",
        d=changes[group][1],
        d_now=changes[group][0],
        criterion=record.criterion,
        validity=coefficient(other.validity, 3),
        validity_now=coefficient(now.validity, 3),
        table=Ref(WEIGHTINGS),
    )
    headline = say("finding.headline", score=record.score or "", group=group, retain=say.retained(found))
    return Callout("note", headline, sentences(body, *raised, say("finding.more") if more else ()))


def _only_some(total: int, say: Voice) -> Text:
    return say("only_some", shown=count(MOST_PANELS), count=count(total)) if total > MOST_PANELS else ()


def _expectancy(found: Found[Expectancy], say: Voice) -> list[Block]:
    if not found:
        return []
    figure = charts.expectancy(found[:MOST_PANELS], say)
    if len(found) == 1:
        ((record, one),) = found
        best, worst = (percent(one.bands[at].share.estimate) for at in (0, -1))
        return [
            Paragraph(
                say(
                    "expectancy.one",
                    count=count(one.bands[0].n),
                    best=best,
                    worst=worst,
                    figure=Ref(figure.key),
                    **say.did_well(record, one),
                )
            ),
            figure,
        ]
    table = tables.expectancies(found, say)
    text = (
        say("expectancy.several", figure=Ref(figure.key)),
        _only_some(len(found), say),
        say("expectancy.table", table=Ref(table.key)),
    )
    return [*paragraph(*text), figure, table]


def _correlations(records: Sequence[Validity], say: Voice) -> list[Block]:
    if not records:
        return []
    found = list(tables.correlations(records, say))
    return [
        Paragraph(say("correlations.text", tables=say.wording.listing([Ref(table.key) for table in found]))),
        *found,
    ]


def _regression(models: Found[Model], say: Voice) -> list[Block]:
    if not models:
        return []
    exhibits = {"fit": tables.fit(models, say)}
    if stepped := [(r, m) for r, m in models if len(m.steps) > 1]:
        exhibits["steps"] = tables.steps(stepped, say)
    if fitted := [(record, model) for record, model in models if model.coefficients]:
        exhibits["coefficients"] = tables.coefficients(fitted, say)
    described = [_model_words(*pair, say) for pair in models] if len(models) <= MOST_DESCRIBED else []
    cited = [say(f"regression.cite.{name}", table=Ref(table.key)) for name, table in exhibits.items()]
    left_out = [
        say(f"regression.{key}", heading=say.model(record), terms=say.terms(terms))
        for record, model in models
        for key, terms in (("redundant", model.redundant), ("not_selected", model.not_selected))
        if terms
    ]
    caution = say("regression.exploratory") if models[0][1].entry == "stepwise" else ()
    return [*paragraph(caution), *paragraph(*described, *cited), *exhibits.values(), *paragraph(*left_out)]


def _model_words(record: Validity, model: Model, say: Voice) -> Text:
    if not model.test:
        return say("regression.none_entered", heading=say.model(record))
    predictors = say.wording.listing(list(dict.fromkeys(one.term.predictor for one in model.coefficients)))
    slots: dict[str, Value] = {"predictors": predictors, "criterion": record.criterion, "p": say.p_is(model.test)}
    r2, cv = model.r2, model.cross_validated_r2
    if model.logistic:
        return say("regression.logistic", r2=coefficient(r2, 3), cv=coefficient(cv, 3), **slots)
    if model.covariates:
        added = percent(r2 - model.covariates_r2)
        return say("regression.covariates", added=added, covariates=say.wording.listing(model.covariates), **slots)
    return say("regression.linear" if cv > 0 else "regression.linear_worse", r2=percent(r2), cv=percent(cv), **slots)


def _weightings(found: Found[Weightings], say: Voice) -> list[Block]:
    if not found:
        return []
    panels = [(record, one, group) for record, one in found for group in one.frontiers]
    # Where groups hardly differ there is nothing to trade, so those panels give way to any others.
    panels = [panel for panel in panels if panel[2] not in panel[1].level] or panels[:1]
    figure, table = charts.weightings(panels[:MOST_PANELS], say), tables.weightings(WEIGHTINGS, found, say)
    opening = paragraph(
        say("weightings.text", figure=Ref(figure.key), table=Ref(table.key)),
        _only_some(len(panels), say),
        say("weightings.battery") if any(one.options[0].kind == "regression" for _, one in found) else (),
        *dict.fromkeys(
            say("weightings.reversed", score=record.score or "", parts=say.wording.listing(one.reversed))
            for record, one in found
            if one.reversed
        ),
    )
    described = [Paragraph(_trade_off(*panel, say)) for panel in panels] if len(panels) <= MOST_PANELS else []
    return [*opening, *described, figure, table]


def _trade_off(record: Validity, found: Weightings, group: str, say: Voice) -> Text:
    now = found.options[0]
    gap = now.differences[group]
    higher, lower = (
        say.wording.members(label, say.wording.plain("validity.people")) for label in (gap.higher, gap.lower)
    )
    if group in found.level:
        return say("weightings.level", score=record.score or "", group=group, d=decimal(gap.d))
    start = say(
        f"weightings.start.{now.kind}",
        score=record.score or "",
        criterion=record.criterion,
        group=group,
        validity=coefficient(now.validity, 3),
        d=decimal(gap.d),
        higher=higher,
        lower=lower,
    )
    other = next((option for option in found.options if option.kind == "trade_off" and option.about == group), None)
    if not other:
        return sentences(start, say("weightings.no_trade_off"))
    d, validity = decimal(other.differences[group].d), coefficient(other.validity, 3)
    return sentences(start, say("weightings.trade_off", retain=say.retained(found), d=d, validity=validity))


def _methods(study: Study, regression: bool, weightings: bool, say: Voice) -> Section:
    alpha, twice = (coefficient(level, clear_of=[level]) for level in (study.alpha, 2 * study.alpha))
    key = "methods.stepwise" if study.validity.method == "stepwise" else "methods.leave_one_out"
    blocks = paragraph(
        say("methods.rows"),
        say("methods.expectancy"),
        say(key, alpha=alpha, twice=twice) if regression else (),
        say("methods.terms") if study.validity.squared or study.validity.log else (),
        say("methods.weightings") if weightings else (),
    )
    return Section("methods", say("methods.title"), blocks)
