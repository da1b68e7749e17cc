"""The symmetric functions and the fits, against enumeration and R."""

import json
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import reportgen
from reportgen.records import NotComputed
from reportgen.stats import cml
from reportgen.stats.alpha import cronbach_alpha
from reportgen.stats.matched_items import matched_items
from reportgen.stats.pair_dif import pair_dif
from reportgen.stats.profile_analysis import expected_scores
from reportgen.stats.profile_path import paths
from reportgen.stats.symmetric import centred, moments, sum_distribution

ROOT = Path(__file__).parents[2]
R = json.loads((ROOT / "tests/reference/items.json").read_text())
PEOPLE = pd.read_csv(ROOT / "examples/data/items.csv").dropna()


def rasch(rng, people, items, top=1):
    return rng.binomial(top, 1 / (1 + np.exp(np.linspace(-1.5, 1.5, items) - rng.normal(size=(people, 1)))))


def fitted(responses, **options):
    return cml.fit(cml.tally(responses, responses.max(axis=0)), **options)


@pytest.mark.parametrize("spread", [0, 1, 4])
def test_symmetric_functions_agree_with_enumeration(spread):
    choices = [(0, 1), (0, 1), (0, 1, 2), (0, 2), (0, 1, 2, 3), (0, 1, 2)]
    totals = np.arange(12)
    logs = np.full((len(totals), 6, 4), -np.inf)
    items, scores = np.array([(item, score) for item, own in enumerate(choices) for score in own]).T
    logs[:, items, scores] = spread * np.random.default_rng(1).normal(size=(len(totals), len(items)))
    (found,) = moments(logs, totals, items, scores)
    chances, scales = centred(logs, totals)
    for total in totals:
        patterns = np.array([pattern for pattern in product(*choices) if sum(pattern) == total])
        weights = np.exp(logs[total, np.arange(6), patterns].sum(axis=1))
        given = patterns[:, items] == scores
        assert found.log_gamma[total] == approx(np.log(weights.sum()), abs=1e-10)
        assert sum_distribution(chances)[total, total] * np.exp(scales[total]) == approx(weights.sum())
        assert found.mean[total] == approx(np.average(given, axis=0, weights=weights), abs=1e-10)
        assert found.covariance[total] == approx(np.cov(given.T, aweights=weights, ddof=0), abs=1e-10)


def test_two_hundred_items_stay_finite_where_plain_sums_overflow():
    totals, items = np.array([1, 7, 100, 199]), np.arange(200)
    logs = np.zeros((4, 200, 2))
    logs[:, :, 1] = np.linspace(-4, 20, 200)
    exact = np.zeros(1)
    for weight in logs[0, :, 1]:
        exact = np.logaddexp(np.r_[exact, -np.inf], np.r_[-np.inf, exact + weight])
    (found,) = moments(logs, totals, items, np.ones(200, int))
    assert exact.max() > 1000
    assert found.log_gamma == approx(exact[totals], rel=1e-12)
    assert found.mean.sum(axis=1) == approx(totals)
    assert found.covariance.sum(axis=2) == approx(0, abs=1e-10)


def test_a_fit_to_two_hundred_items_gives_a_whole_path():
    responses = rasch(np.random.default_rng(2), 60, 200)
    people = np.bincount(responses.sum(axis=1), minlength=201)
    (path,) = paths(
        fitted(responses, interaction=True), np.arange(200)[None] < 80, np.ones((200, 2), bool), people, 0.05
    )
    assert [a + b for a, b in path.points] == list(range(1, 201))
    assert path.reached == tuple(people[1:] > 0)
    assert all(band[0] <= a <= band[1] for (a, _), band in zip(path.points, path.band, strict=True) if band)


def test_the_interaction_model_agrees_with_a_log_linear_fit():
    responses = PEOPLE.loc[PEOPLE.Sex == "Men", R["short"]["items"]].to_numpy(int)
    model, first, highest = fitted(responses, interaction=True), np.arange(6)[None] < 3, responses.max(axis=0)
    assert expected_scores(model, first, highest)[:, 0] == approx(R["short"]["expected"], abs=1e-8)
    (path,) = paths(model, first, np.arange(3) <= highest[:, None], np.bincount(responses.sum(axis=1)), 0.05)
    assert [a for a, _ in path.points] == R["short"]["modes"][1:]


def test_both_tests_agree_with_psychotools():
    names = list(PEOPLE.columns[1:])
    domains = {"A": names[:12], "B": names[12:18], "C": names[18:]}
    study = {"group": [{"column": "Sex"}], "items": {"domains": domains}}
    (found,) = reportgen.run(study, data=PEOPLE).results["item_profiles"]
    (comparison,) = found["comparisons"]
    assert comparison["dif"]["statistic"] == approx(R["dif"]["statistic"], rel=1e-4)
    assert comparison["dif"]["df1"] == R["dif"]["df"]
    assert comparison["item_pairs"]["z"][1][19] == approx(R["dif"]["z_2_20"], rel=1e-4)
    for group in found["groups"]:
        assert list(group["deviations"].values()) == approx(R["deviations"][group["label"]], rel=1e-4)
    assert found["groups"][1]["alpha"] == approx(R["alpha"])
    profile, df = comparison["profile"], found["groups"][1]["n"] - 1
    assert [domain["adjusted"]["estimate"] for domain in profile["domains"][1:]] == approx(
        R["adjusted"]["estimates"], rel=1e-4
    )
    for test, name in ((profile["test"], "plain"), (profile["adjusted_test"], "adjusted")):
        assert (test["df1"], test["df2"]) == (2, df - 1)
        assert test["statistic"] * 2 * df / (df - 1) == approx(R[name]["wald"], rel=1e-4)


def test_two_items_reduce_to_the_two_by_two_table():
    # Among people with one item right, the groups split 30:10 and 15:25.
    one, other = (np.repeat([[1, 0], [0, 1], [1, 1]], counts, axis=0) for counts in ([30, 10, 4], [15, 25, 9]))
    dif = pair_dif(fitted(one), fitted(other), np.ones((2, 2), bool))
    assert dif.test.statistic == approx(np.log(5) ** 2 / (1 / 30 + 1 / 10 + 1 / 15 + 1 / 25))
    tallies = tuple(cml.tally(group, np.ones(2, int)) for group in (one, other))
    pearson = 80 * (30 * 25 - 10 * 15) ** 2 / (40 * 40 * 45 * 35)
    assert matched_items(cml.fit(sum(tallies)), [tallies]).statistic == approx(pearson)


def test_items_that_never_overlap_with_the_rest_are_dropped():
    rng = np.random.default_rng(3)
    other, one = rasch(rng, 300, 7), rasch(rng, 300, 7)
    # Only those with all of the first five ever get the last two, so the distance between the sets is infinite.
    one[one[:, :5].sum(axis=1) < 5, 5:] = 0
    dif = pair_dif(fitted(one), fitted(other), np.ones((7, 2), bool))
    assert dif.kept.tolist() == [True] * 5 + [False] * 2
    assert dif.test.df1 == 4


def test_the_spread_recovers_the_planted_shifts():
    rng = np.random.default_rng(4)
    one, other = (
        rng.binomial(1, 1 / (1 + np.exp(np.resize([s, -s], 20) - rng.normal(size=(5000, 1))))) for s in (0.3, 0)
    )
    assert pair_dif(fitted(one), fitted(other), np.ones((20, 2), bool)).spread == approx(0.31, abs=0.04)


def test_a_fit_that_stops_short_is_no_result(monkeypatch):
    monkeypatch.setattr(cml, "MOST_STEPS", 2)
    assert fitted(rasch(np.random.default_rng(5), 200, 10)) == NotComputed("not_converged")


def test_millions_of_people_converge_to_the_same_estimates():
    counts = cml.tally(rasch(np.random.default_rng(6), 500, 30), np.ones(30, int))
    few, many = (cml.fit(counts * copies, interaction=True) for copies in (1, 10_000))
    assert next(many.moments()).mean == approx(next(few.moments()).mean, abs=1e-8)


def test_alpha_needs_variation():
    assert cronbach_alpha(np.array([[0, 1], [1, 0]])) is None
    assert cronbach_alpha(np.array([[0, 1], [1, 1]])) is None
    assert cronbach_alpha(np.array([[0, 0], [1, 1]])) == 1
