"""The validity evidence, against R and by its own properties."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import reportgen
from reportgen import InputError
from reportgen.stats.expectancy import bands, halving_value, wilson
from reportgen.stats.regression import Regression, stepwise, stepwise_held_out

ROOT = Path(__file__).parents[2]
R = json.loads((ROOT / "tests/reference/validity.json").read_text())
PEOPLE = pd.read_csv(ROOT / "examples/data/validity.csv")
PARTS = ["Reasoning", "Interview", "Dependability"]
BATTERY = {"label": "Battery", "columns": PARTS}
COMPOSITE = {"label": "Total", "weights": dict(zip(PARTS, (0.7, 0.2, 0.1), strict=True))}
SINGLE = {"column": "Reasoning"}
FINISHED = {"column": "Training", "success": "Finished"}


def run(*scores, frame=PEOPLE, out=None, **study):
    study = {"score": list(scores), "criterion": [{"column": "Rating"}], "group": [{"column": "Race"}], **study}
    return reportgen.run(study, data=frame, out=out, formats=["html"])


def evidence(*scores, **study):
    return run(*scores, **study).results["validity"][0]


def table(model):
    return np.array([[one[key] for key in ("b", "se", "statistic", "p")] for one in model["coefficients"]])


def options(record):
    return {option["kind"]: option for option in record["weightings"]["options"]}


def test_sequential_regression_with_curved_terms_agrees_with_r():
    asked = {"order": ["Reasoning", PARTS[1:]], "squared": ["reasoning"], "log": ["Interview"]}
    record = evidence(BATTERY, validity=asked)
    model = record["regression"]
    assert table(model) == approx(np.array(R["coefficients"][1:]))
    assert model["constant"] == approx(R["coefficients"][0][0])
    assert [one["beta"] for one in model["coefficients"]] == approx(R["beta"])
    assert [one["semipartial_r"] for one in model["coefficients"]] == approx(R["semipartial"])
    assert np.cumsum([step["r2_change"] for step in model["steps"]]) == approx(R["r2"])
    assert [step["test"]["statistic"] for step in model["steps"]] == approx(R["change_f"])
    assert (model["adjusted_r2"], model["cross_validated_r2"]) == approx((R["adjusted"], R["cross_validated"]))
    (hispanic,) = (one for one in record["correlations"] if one["label"] == "Hispanic")
    assert list(hispanic["pairs"][1]["r"].values()) == approx(R["hispanic"])


def test_logistic_regression_with_a_covariate_agrees_with_r():
    model, known = evidence(BATTERY, criterion=[FINISHED], covariates=["Sex"])["regression"], R["logistic"]
    assert table(model) == approx(np.array(known["coefficients"]), rel=1e-4)
    assert (model["r2"], model["test"]["statistic"]) == approx((known["r2"], known["statistic"]))
    assert model["cross_validated_r2"] == approx(known["cross_validated"], abs=2e-4)


def test_weightings_agree_with_r_and_with_the_weights_put_to_use():
    report = run(COMPOSITE)
    found = options(report.results["validity"][0])
    for kind in ("in_use", "equal"):
        assert (found[kind]["validity"], found[kind]["differences"]["Race"]["d"]) == approx(
            (R[kind]["validity"], R[kind]["d"])
        )
    assert found["most_valid"]["validity"] == approx(R["r2"][1] ** 0.5)
    assert found["trade_off"]["validity"] >= 0.95 * found["in_use"]["validity"]
    again = options(evidence({"label": "New", "weights": found["trade_off"]["weights"]}))["in_use"]
    assert again["differences"]["Race"]["d"] == approx(found["trade_off"]["differences"]["Race"]["d"])
    assert "0.25 standard deviations instead of 0.70" in " ".join(report.findings)
    assert "Every weighting is the same for all groups." in report.text


def test_reversed_scales_give_the_same_evidence():
    flipped = PEOPLE.assign(Rating=-PEOPLE.Rating, Interview=-PEOPLE.Interview)
    score = {
        "label": "Total",
        "weights": {"Reasoning": -0.7, "Interview": 0.2, "Dependability": -0.1},
        "higher_is_better": False,
    }
    plain = evidence(COMPOSITE)
    other = evidence(score, frame=flipped, criterion=[{"column": "Rating", "higher_is_better": False}])
    for kind, option in options(plain).items():
        assert options(other)[kind]["validity"] == approx(option["validity"])
    assert other["expectancy"]["good"] == -plain["expectancy"]["good"]
    assert other["expectancy"]["bands"][0]["share"]["estimate"] == approx(
        plain["expectancy"]["bands"][0]["share"]["estimate"], abs=0.02
    )


def test_standardized_weights_are_marked_as_typed():
    shares = options(evidence({**COMPOSITE, "standardize": True}))["in_use"]["shares"]
    assert shares == approx(COMPOSITE["weights"])


def test_the_plain_study_gets_nothing_and_a_consultant_the_chart():
    assert run(SINGLE).results["validity"] == []
    report = run(SINGLE, kind="consultant")
    (record,) = report.results["validity"]
    best = record["expectancy"]["bands"][0]
    rated = PEOPLE[PEOPLE.Reasoning >= best["scores"][0]].Rating.dropna()
    assert (best["n"], best["successes"]) == (len(rated), (rated >= record["expectancy"]["good"]).sum())
    assert record["regression"] is None
    assert (
        f"best results on Reasoning, {best['successes'] / best['n']:.0%} reached 3.4 or higher on Rating" in report.text
    )


def test_an_unwanted_outcome_is_not_called_doing_well():
    left = {"column": "Training", "success": "Left", "higher_is_better": False}
    one, other = (run(SINGLE, criterion=[criterion], validity={}) for criterion in (FINISHED, left))
    assert other.results["validity"][0]["expectancy"]["bands"] == one.results["validity"][0]["expectancy"]["bands"]
    assert "did not have “Left” for Training" in other.text


def test_bands_keep_ties_together_and_count_everyone():
    scores = np.repeat([1.0, 2, 3, 4], [3, 150, 30, 17])
    assert [(band.scores, band.n) for band in bands(scores, scores > 2, 0.05)] == [((1, 2), 153), ((3, 4), 47)]
    assert halving_value(np.array([3.0, 5, 5, 5])) == 5
    interval = wilson(31, 140, 0.05)
    assert [interval.low, interval.high] == approx(R["wilson"])


def test_several_scores_are_also_regressed_together_once(tmp_path):
    groups = [{"column": "Race"}, {"column": "Sex"}]
    report = run(*({"column": part} for part in PARTS), COMPOSITE, group=groups, out=tmp_path)
    records = report.results["validity"]
    assert [record["score"] for record in records] == [*PARTS, "Total", None]
    assert records[-1]["regression"]["r2"] == approx(R["r2"][1])
    assert report.text.count("A regression on Reasoning, Interview and Dependability accounts for 30%") == 1


def test_stepwise_is_labelled_and_ignores_row_order():
    frame = PEOPLE.assign(Noise=np.random.default_rng(1).normal(size=len(PEOPLE)))
    score, asked = {"label": "All", "columns": [*PARTS, "Noise"]}, {"entry": "stepwise"}
    report, shuffled = (
        run(score, frame=rows, validity=asked) for rows in (frame, frame.sample(frac=1, random_state=2))
    )
    model, other = (one.results["validity"][0]["regression"] for one in (report, shuffled))
    assert [term["predictor"] for term in model["not_selected"]] == ["Noise"]
    assert model["r2"] == approx(R["r2"][1])
    assert other["cross_validated_r2"] == approx(model["cross_validated_r2"], rel=1e-9)
    assert "Stepwise selection is exploratory" in report.text


def test_stepwise_removes_a_predictor_that_later_ones_replace():
    a, b, noise, error = np.random.default_rng(0).normal(size=(4, 300))
    data = Regression(np.column_stack([np.ones(300), a + b + 0.6 * noise, a, b]), a + b + 0.5 * error, False)
    path = stepwise(data, [0], dict.fromkeys([1, 2, 3]), 0.05)
    assert (path[0], sorted(path[-1])) == ([0, 1], [0, 2, 3])


def test_cross_validation_sees_through_a_search_among_noise():
    rng, honest, naive = np.random.default_rng(3), [], []
    for _ in range(6):
        data = Regression(np.column_stack([np.ones(50), rng.normal(size=(50, 15))]), rng.normal(size=50), False)
        search = [0], dict.fromkeys(range(1, 16)), 0.1
        naive.append(data.predicted_r2(data.held_out([[0], *stepwise(data, *search)][-1])))
        honest.append(data.predicted_r2(stepwise_held_out(data, *search)))
    assert np.mean(honest) < 0 < np.mean(naive)


def test_what_cannot_be_estimated_is_named():
    doubled = PEOPLE.assign(Twice=2 * PEOPLE.Reasoning)
    text = run({"label": "Sum", "weights": {"Reasoning": 1, "Twice": 1, "Interview": 1}}, frame=doubled).text
    assert "determined by the others: Twice." in text
    assert "because one part is determined by the others" in text
    separated = PEOPLE.assign(Training=np.where(PEOPLE.Reasoning > 50, "Finished", "Left"))
    assert evidence(BATTERY, frame=separated, criterion=[FINISHED])["regression_reason"] == "separation"


def test_a_job_in_which_everyone_succeeds_does_not_block_the_regression():
    frame = PEOPLE.assign(Job=np.where((PEOPLE.Training == "Finished") & (PEOPLE.index % 20 == 0), "Easy", "Usual"))
    with_job = evidence(BATTERY, frame=frame, criterion=[FINISHED], by="Job")["regression"]
    without = evidence(BATTERY, frame=frame[frame.Job == "Usual"], criterion=[FINISHED])["regression"]
    assert table(with_job) == approx(table(without), rel=1e-4)


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ({"squared": ["Reasonning"]}, 'Did you mean "Reasoning"'),
        ({"squared": ["Total"]}, "not a predictor"),
        ({"order": ["Reasoning", "Reasoning"]}, "twice"),
        ({"order": ["Reasoning"], "entry": "stepwise"}, "`order` is for"),
        ({"log": ["Interview"]}, "needs values above zero"),
        ({"good": {"Rating": 7}}, "does not divide"),
    ],
)
def test_mistakes_are_refused(asked, message):
    with pytest.raises(InputError, match=message):
        run(COMPOSITE, frame=PEOPLE.assign(Interview=PEOPLE.Interview - 50), validity=asked)
