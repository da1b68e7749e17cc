"""The criterion on a set of predictors, entered at once, in order or stepwise, after any covariates."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from itertools import accumulate, pairwise

import numpy as np

from reportgen.analyses.prediction.basis import _covariate_columns as covariate_columns
from reportgen.analyses.validity.records import Coefficient, Model, Step, Term
from reportgen.data.dataset import Numbers
from reportgen.data.sample import Sample
from reportgen.errors import InputError
from reportgen.records import Floats, Ints, NotComputed
from reportgen.stats.regression import Regression, stepwise, stepwise_held_out
from reportgen.study.columns import name_key
from reportgen.study.model import Study
from reportgen.study.validity import Validity

FEWEST_DF = 5

type Terms = Mapping[int, Term]  # by column of the design


def regress(sample: Sample, predictors: Sequence[Numbers], rows: Ints, study: Study) -> Model | NotComputed:
    options = study.validity
    values = dict(_terms(predictors, rows, options))
    covariates = [column.values for column in covariate_columns(sample, rows)]
    data, means, sds = _standardized([*covariates, *values.values()], sample, rows)
    listed = dict(enumerate(values, 1 + len(covariates)))
    usable = data.usable(range(len(means)))
    base, terms = [at for at in usable if at not in listed], {at: listed[at] for at in usable if at in listed}
    if obstacle := _obstacle(data, usable, terms):
        return obstacle
    path, held_out = _search(data, base, terms, options, study.alpha)
    final = [base, *path][-1]
    r2, constant = data.r2(final), data.fit(final).coefficients @ np.r_[1, -means[1:] / sds[1:]]
    return Model(
        entry=options.method,
        logistic=data.binary,
        covariates=tuple(covariate.name for covariate in sample.covariates),
        covariates_r2=data.r2(base),
        steps=tuple(_step(data, before, after, terms) for before, after in pairwise([base, *path])),
        constant=None if covariates else float(constant),
        coefficients=tuple(
            Coefficient(**asdict(data.slope(final, at, float(sds[at]))), term=terms[at]) for at in final if at in terms
        ),
        redundant=tuple(term for at, term in listed.items() if at not in terms),
        not_selected=tuple(term for at, term in terms.items() if at not in final),
        test=data.change(base, final) if len(final) > len(base) else None,
        r=None if data.binary else r2**0.5,
        r2=r2,
        adjusted_r2=None if data.binary else 1 - (1 - r2) * (len(rows) - 1) / data.residual_df(final),
        cross_validated_r2=data.predicted_r2(held_out),
    )


def predicted(sample: Sample, rows: Ints) -> Floats:
    """A battery's prediction for each person, with weights fitted to everyone else so that they cannot flatter it."""
    data, means, _ = _standardized([part.values[rows] for part in sample.predictors], sample, rows)
    linear = Regression(data.design, data.outcome, binary=False)
    return linear.held_out(range(len(means))).astype(np.float32).astype(np.float64)


def _terms(predictors: Sequence[Numbers], rows: Ints, options: Validity) -> Iterator[tuple[Term, Floats]]:
    columns = {predictor.name: predictor.values[rows] for predictor in predictors}
    yield from ((Term(name), values) for name, values in columns.items())
    for name, values in columns.items():
        if name_key(name) in map(name_key, options.squared):
            yield Term(name, "squared", float(values.mean())), (values - values.mean()) ** 2
        if name_key(name) in map(name_key, options.log):
            if values.min() <= 0:
                raise InputError(
                    f'In [validity], `log` names "{name}", whose values go down to {values.min():g}. '
                    "A logarithm needs values above zero; use `squared` instead."
                )
            yield Term(name, "log"), np.log(values)


def _standardized(columns: Sequence[Floats], sample: Sample, rows: Ints) -> tuple[Regression, Floats, Floats]:
    """The regression, with its columns' means and SDs. A column that does not vary becomes zeros."""
    design = np.array([np.ones(len(rows)), *columns]).T
    means, sds = design.mean(axis=0), design.std(axis=0, ddof=1)
    sds[sds <= 1e-13 * np.abs(means)] = np.inf
    design -= means
    design /= sds
    design[:, 0] = 1
    return Regression(design, sample.criterion.values[rows], sample.is_binary), means, sds


def _obstacle(data: Regression, usable: list[int], terms: Terms) -> NotComputed | None:
    if not terms or not np.ptp(data.outcome):
        return NotComputed("no_variation")
    # Cross-validation may set a tenth of the people aside.
    if len(data.outcome) * 0.9 - len(usable) < FEWEST_DF:
        return NotComputed("too_few")
    # A covariate's category in which everyone succeeds does no harm, so only the predictors' own errors count.
    if data.fit(usable).separated and data.fit(usable).bread.diagonal()[list(terms)].max() > 1e4:
        return NotComputed("separation")
    return NotComputed("exact_fit") if data.r2(usable) > 1 - 1e-12 else None


def _search(
    data: Regression, base: list[int], terms: Terms, options: Validity, alpha: float
) -> tuple[list[list[int]], Floats]:
    """The columns after each step, and cross-validated predictions."""
    linear = {name_key(term.predictor): at for at, term in terms.items() if term.form == "linear"}
    if options.method == "stepwise":
        needs = {at: linear.get(name_key(t.predictor)) if t.form == "squared" else None for at, t in terms.items()}
        return stepwise(data, base, needs, alpha), stepwise_held_out(data, base, needs, alpha)
    order = options.order or ([(name,) for name in linear] if options.method == "sequential" else [])
    blocks = [[linear.pop(name_key(name)) for name in block if name_key(name) in linear] for block in order]
    blocks += [list(linear.values()), [at for at, term in terms.items() if term.form != "linear"]]
    path = list(accumulate(filter(None, blocks), initial=base))[1:]
    return path, data.held_out(path[-1])


def _step(data: Regression, before: list[int], after: list[int], terms: Terms) -> Step:
    entered, removed = (
        tuple(terms[at] for at in one if at not in other) for one, other in ((after, before), (before, after))
    )
    test = data.change(before, after) if entered else data.change(after, before)
    return Step(entered, removed, data.r2(after), data.r2(after) - data.r2(before), test)
