"""The tables of the validity evidence."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import batched

from reportgen.analyses.validity.records import Coefficient, Expectancy, Model, Pair, Validity, Weightings
from reportgen.analyses.validity.voice import Voice
from reportgen.document.blocks import Cell, Column, Row, Table, sentences
from reportgen.document.numbers import Number, coefficient, count, decimal, p_value, percent, places

GROUPS_ACROSS = 8
MOST_GROUPS = 16
MOST_CORRELATIONS = 250
MOST_DIFFERENCES = 4

type Models = Sequence[tuple[Validity, Model]]


def expectancies(found: Sequence[tuple[Validity, Expectancy]], say: Voice) -> Table:
    rows = []
    for record, one in found:
        shares = one.overall, one.bands[0].share.estimate, one.bands[-1].share.estimate
        rows.append(
            Row(
                [
                    record.score,
                    say("expectancy.good", **say.did_well(record, one)),
                    count(record.n),
                    *map(percent, shares),
                ]
            )
        )
    columns = say.columns(("score", 2), ("good", 3), "n", "everyone", "best", "weakest")
    return Table("validity-bands", say("expectancy.table_caption"), columns, rows)


def correlations(records: Sequence[Validity], say: Voice) -> Iterator[Table]:
    """Pairs down and groups across. A large study keeps only the pairs with the criterion, and its largest groups."""
    sizes = {(one.group, one.label): one.n for record in records for one in record.correlations}
    largest = sorted(sizes, key=lambda key: -sizes[key])[:MOST_GROUPS]
    shown = [key for key in sizes if key in largest]
    brief = len(shown) * sum(len(record.correlations[0].pairs) for record in records) > MOST_CORRELATIONS
    note = sentences(
        say("correlations.note", alpha=coefficient(say.alpha, clear_of=[say.alpha])),
        say("correlations.brief") if brief else (),
        say("correlations.more_groups") if len(shown) < len(sizes) else (),
    )
    for at, keys in enumerate(batched(shown, GROUPS_ACROSS, strict=False)):
        rows = [row for record in records for row in _correlation_rows(record, keys, brief, say)]
        names = [
            say("correlations.column", group=g, label=label) if g and label else say("column.everyone")
            for g, label in keys
        ]
        columns = [*say.columns(("pair", 2.5)), *map(Column, names)]
        yield Table(f"validity-correlations-{at}", say("correlations.caption"), columns, rows, note)


def _correlation_rows(
    record: Validity, keys: Sequence[tuple[str | None, str | None]], brief: bool, say: Voice
) -> Iterator[Row]:
    def starred(pair: Pair) -> Number | None:
        if not pair.r:
            return None
        number = coefficient(pair.r.estimate)
        return Number(number.value, f"{number}*") if pair.r.p < say.alpha else number

    by_key = {(one.group, one.label): one for one in record.correlations}
    groups = [by_key.get(key) for key in keys]
    yield Row([say.model(record)], "heading")
    yield Row([say("column.n"), *(count(group.n) if group else None for group in groups)])
    for at, pair in enumerate(record.correlations[0].pairs):
        if pair.with_criterion or not brief:
            name = say("correlations.pair", first=pair.first, second=pair.second)
            yield Row([name, *(starred(group.pairs[at]) if group else None for group in groups)])


def _either(models: Models, linear: str, logistic: str, mixed: str) -> str:
    kinds = {model.logistic for _, model in models}
    return mixed if len(kinds) > 1 else logistic if True in kinds else linear


def _share(value: float | None) -> Number | None:
    return None if value is None else coefficient(value, 3)


def _without_blanks(table: Table) -> Table:
    """Drops the columns that apply to none of the models."""
    used = {at for row in table.rows for at, cell in enumerate(row.cells) if cell is not None}
    rows = [replace(row, cells=[cell for at, cell in enumerate(row.cells) if at in used]) for row in table.rows]
    return replace(table, columns=[column for at, column in enumerate(table.columns) if at in used], rows=rows)


def fit(models: Models, say: Voice) -> Table:
    rows = []
    for record, model in models:
        added = model.r2 - model.covariates_r2 if model.covariates else None
        shares = map(_share, (model.r, model.r2, added, model.adjusted_r2, model.cross_validated_r2))
        rows.append(
            Row([say.model(record), count(record.n), *shares, *(say.test(model.test) if model.test else [None] * 3)])
        )
    columns = say.columns(
        ("model", 2.5), "n", "r", "r2", "added", "adjusted", "cv", _either(models, "f", "chi", "either"), "df", "p"
    )
    covariates = models[0][1].covariates
    note = sentences(
        say("regression.fit_note"),
        say("regression.with_covariates", covariates=say.wording.listing(covariates)) if covariates else (),
        say("regression.logistic_note") if any(model.logistic for _, model in models) else (),
    )
    return _without_blanks(Table("validity-fit", say("regression.fit"), columns, rows, note))


def steps(models: Models, say: Voice) -> Table:
    rows = []
    for record, model in models:
        rows.append(Row([say.model(record)], "heading"))
        if model.covariates:
            rows.append(Row([say("regression.first"), _share(model.covariates_r2), *[None] * 4]))
        for step in model.steps:
            name = say(
                "regression.entered" if step.entered else "regression.removed",
                terms=say.terms(step.entered or step.removed),
            )
            rows.append(Row([name, _share(step.r2), _share(step.r2_change), *say.test(step.test)]))
    columns = say.columns(("step", 3.5), "r2", "change", _either(models, "f", "chi", "either"), "df", "p")
    return Table("validity-steps", say("regression.steps"), columns, rows)


def coefficients(models: Models, say: Voice) -> Table:
    def cells(one: Coefficient) -> list[Cell]:
        digits = max(places(one.se), 3)
        semipartial = None if one.semipartial_r is None else coefficient(one.semipartial_r)
        test = decimal(one.statistic), p_value(one.p, say.alpha)
        return [
            say.term(one.term),
            decimal(one.b, digits),
            decimal(one.se, digits),
            decimal(one.beta),
            *test,
            semipartial,
        ]

    rows = []
    for record, model in models:
        rows.append(Row([say.model(record)], "heading"))
        if model.constant is not None:
            rows.append(Row([say("regression.constant"), decimal(model.constant, 3), *[None] * 5]))
        rows += [Row(cells(one)) for one in model.coefficients]
    columns = say.columns(("term", 3), "b", "se", "beta", _either(models, "t", "z", "t_or_z"), "p", "semipartial")
    notes = {
        model.logistic: say(f"regression.{'logistic' if model.logistic else 'linear'}_terms") for _, model in models
    }
    note = sentences(*notes.values())
    return _without_blanks(Table("validity-coefficients", say("regression.coefficients"), columns, rows, note))


def weightings(key: str, found: Sequence[tuple[Validity, Weightings]], say: Voice) -> Table:
    notable = [one.notable.about for _, one in found if one.notable]
    groups = list(dict.fromkeys(name for _, one in found for name in one.frontiers))
    groups = [name for at, name in enumerate(groups) if at < MOST_DIFFERENCES or name in notable]
    omitted = ("alone", "equal") if len(found) > 2 else ()
    rows = []
    for record, one in found:
        rows.append(Row([say.heading(record)], "heading"))
        for at, option in enumerate(one.options):
            if option.kind in omitted or (option.kind == "trade_off" and option.about not in groups):
                continue
            shares = [say("weightings.share", part=part, share=percent(w)) for part, w in option.shares.items() if w]
            d = [decimal(option.differences[name].d) if name in option.differences else None for name in groups]
            cells = [say.weighting(one, option), say.wording.listing(shares), coefficient(option.validity, 3), *d]
            rows.append(Row(cells, "plain" if at else "strong"))
    columns = say.columns(("weighting", 2.6), ("weights", 3), "validity")
    columns += [Column(say("column.d", group=name)) for name in groups]
    return Table(key, say("weightings.table"), columns, rows, say("weightings.table_note"))
