"""The statistics against R's output, and properties that hold for any counts."""

import json
from fractions import Fraction
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from scipy.stats import fisher_exact

from reportgen.records import NotComputed
from reportgen.stats import selection, stratified
from reportgen.stats.fisher import fisher
from reportgen.stats.logit_terms import term_tests
from reportgen.stats.selection import Selection

R = json.loads((Path(__file__).parents[1] / "reference" / "impact.json").read_text())
SMALL = [Selection(n, selected) for n in (1, 2, 5, 12) for selected in range(n + 1)]


def same(test, expected):
    assert test.df1 == expected["df1"]
    assert test.statistic == pytest.approx(expected["statistic"], rel=1e-7, abs=1e-7)
    assert test.p == pytest.approx(expected.get("p", test.p), rel=1e-5)


@pytest.mark.parametrize("case", R["pairs"])
def test_two_rates_match_r(case):
    group, comparator = map(Selection, case["n"], case["x"], strict=True)
    exact = fisher(group, comparator)
    assert (exact.p, exact.mid_p) == pytest.approx((case["fisher_p"], case["mid_p"]), rel=1e-8, abs=1e-300)
    assert selection.pooled_z(group, comparator) == pytest.approx(case["z"])
    assert selection.ratio_interval(group, comparator, 0.05) == pytest.approx(case["interval"], rel=1e-7)


@pytest.mark.parametrize("case", R["strata"])
def test_strata_match_r(case):
    tables = np.array(case["cells"], dtype=float).reshape(-1, 2, 2)
    common = stratified.mantel_haenszel(tables, 0.05)
    found = common.statistic, common.p, common.odds_ratio, *common.interval
    assert found == pytest.approx((case["statistic"], case["p"], case["odds_ratio"], *case["interval"]), rel=1e-8)
    same(stratified.breslow_day(tables), case["breslow_day"])
    logit = stratified.logit(tables)
    same(logit.group, case["group"])
    same(logit.interaction, case["interaction"])


@pytest.mark.parametrize("case", R["factorial"])
def test_logit_terms_match_r(case):
    tests = term_tests(np.array(case["counts"]).reshape(3, 2, 3, 2))
    for test, expected in zip(tests.values(), case["tests"], strict=True):
        same(test, expected)


def test_the_two_logit_fits_agree_on_sparse_tables():
    rng = np.random.default_rng(3)
    for _ in range(15):
        counts = rng.poisson(2, (5, 2, 2))
        pair, general = stratified.logit(counts.astype(float)), term_tests(counts)
        assert pair.group.statistic == pytest.approx(general[(1,)].statistic, abs=1e-6)
        assert pair.interaction.statistic == pytest.approx(general[0, 1].statistic, abs=1e-6)
        assert pair.interaction.df1 == general[0, 1].df1


def test_a_group_never_selected_has_a_test_but_no_interval():
    tables = np.array([[[0, 10], [6, 4]], [[0, 8], [5, 5]]], dtype=float)
    common, swapped = stratified.mantel_haenszel(tables, 0.05), stratified.mantel_haenszel(tables[:, ::-1], 0.05)
    assert common.odds_ratio == 0
    assert common.p == pytest.approx(swapped.p)
    assert common.p < 0.01
    assert all(
        isinstance(v, NotComputed) for v in (common.interval, swapped.odds_ratio, stratified.breslow_day(tables))
    )
    assert stratified.logit(tables).interaction.statistic == 0


def test_fisher_matches_scipy_on_every_small_table():
    for group, other in product(SMALL, SMALL):
        expected = fisher_exact([[group.selected, group.rejected], [other.selected, other.rejected]]).pvalue
        assert fisher(group, other).p == pytest.approx(expected)


def test_fisher_underflows_to_zero():
    assert fisher(Selection(500_000, 100_000), Selection(500_000, 400_000)).p == 0


def test_the_interval_holds_the_ratio_and_agrees_with_z():
    for group, other in product(SMALL, (side for side in SMALL if side.selected)):
        low, high = selection.ratio_interval(group, other, 0.05)
        assert low <= selection.impact_ratio(group, other) < high
        assert (not low <= 1 <= high) == (abs(selection.pooled_z(group, other) or 0) > 1.959964)


def test_bounds_are_the_extremes_of_every_assignment():
    group, other, unknown = Selection(9, 3), Selection(14, 8), Selection(5, 2)
    ratios = []
    for places in product(range(3), repeat=unknown.n):
        sides = [group, other, Selection(0, 0)]
        for person, place in enumerate(places):
            sides[place] += Selection(1, person < unknown.selected)
        ratios.append(sides[0].rate / sides[1].rate)
    assert selection.ratio_bounds(group, other, unknown) == (min(ratios), max(ratios))


@pytest.mark.parametrize(
    ("group", "other", "reverses"),
    [((10, 1), (30, 6), True), ((10, 1), (30, 7), False), ((10, 2), (30, 6), False), ((1, 0), (50, 50), True)],
)
def test_one_person_must_reverse_the_rates_not_just_level_them(group, other, reverses):
    assert selection.one_person_reverses(Selection(*group), Selection(*other)) is reverses


def test_shortfall():
    group, other = Selection(40, 8), Selection(60, 30)
    assert selection.shortfall(group, (group + other).rate) == Fraction(36, 5)
    assert selection.shortfall(group, other.rate) == 12
