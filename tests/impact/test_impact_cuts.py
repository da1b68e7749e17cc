"""Other cut scores."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from impact.impact_studies import groups, record, run

R = json.loads((Path(__file__).parents[1] / "reference" / "impact.json").read_text())["cuts"]
PEOPLE = pd.DataFrame(R["people"]).rename(columns={"group": "Group"})


def study(frame=PEOPLE, cut=50, higher_is_better=True, **more):
    return run(
        frame, decision=[], score=[{"column": "score", "cut": cut, "higher_is_better": higher_is_better}], **more
    )


def table(report):
    return record(report)["alternatives"]["table"]


@pytest.mark.parametrize("criterion", [{"column": "rating"}, {"column": "success", "success": 1}])
@pytest.mark.parametrize("sign", [1, -1])
def test_forecasts_match_r_whichever_way_the_score_points(criterion, sign):
    frame, cuts = PEOPLE.assign(score=sign * PEOPLE["score"]), [sign * cut for cut in R["cuts"]]
    report = study(frame, sign * 50, sign > 0, criterion=[criterion], impact={"cuts": {"score": cuts}})
    (forecast,) = table(report)["forecasts"]
    expected, gaps = forecast["expected"][::sign], forecast["gaps"]["B"][::sign]
    assert [value["estimate"] for value in expected] == pytest.approx(R[criterion["column"]]["expected"])
    assert [value["estimate"] for value in gaps] == pytest.approx(R[criterion["column"]]["gaps"], rel=1e-5)
    assert [value["extrapolated"] for value in (*expected, *gaps)] == [True, False, False] * 2
    assert "† Extrapolated" in report.text


def test_the_gap_at_the_present_cut_is_the_prediction_analysis_s():
    report = study(criterion=[{"column": "rating"}])
    gap = table(report)["forecasts"][0]["gaps"]["B"][record(report)["alternatives"]["current"]]
    theirs = report.results["prediction"][0]["comparisons"][0]["gap"]["cut"]
    assert (gap["estimate"], gap["se"]) == pytest.approx((theirs["estimate"], theirs["se"]))


def test_each_option_is_what_a_study_with_that_cut_finds():
    options = table(study())["options"]
    assert [option["cut"] for option in options] == [35, 40, 45, 50, 55, 60]
    for option in options:
        found = groups(study(cut=option["cut"]))
        assert option["impact_ratios"] == {label: group["impact_ratio"] for label, group in found.items()}
        assert option["pass_rates"] == {label: group["rate"] for label, group in found.items()}


def test_the_nearest_less_adverse_cut_is_named():
    frame = pd.DataFrame({"Group": ["A"] * 100 + ["B"] * 100, "score": [*range(10, 110), *range(100)]})
    text = study(frame, 80, impact={"cuts": {"score": [0, 40, 60, 70]}}).text
    assert "At the present cut of 80, 25.0% pass and the lowest impact ratio is 0.67." in text
    assert "no ratio is below four-fifths is 60, where 45.0% pass" in text
    assert "No cut in the table that screens anybody out" in study(frame, 80, impact={"cuts": {"score": [0, 70]}}).text


@pytest.mark.parametrize(
    ("scores", "cut", "cuts"),
    [
        (np.arange(100) % 4, 2, [0, 1, 2, 3]),
        (np.arange(100) / 100, 0.3, [0.1, 0.3, 0.5, 0.7, 0.9]),
        (np.array([4, 6, *[5] * 98]), 5, [4, 5, 6]),
    ],
)
def test_the_cuts_tried_are_round(scores, cut, cuts):
    report = study(pd.DataFrame({"Group": ["A"] * 50 + ["B"] * 50, "score": scores}), cut)
    assert [option["cut"] for option in table(report)["options"]] == cuts
