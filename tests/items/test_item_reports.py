"""The item analysis from a study to its results and sentences."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import reportgen
from reportgen import InputError
from reportgen.stats import cml

ITEMS = [f"Q{number}" for number in range(12)]
TWO = {"Words": ITEMS[:6], "Sums": ITEMS[6:]}


def answers(sizes=None, *, planted=0.0, shortfall=0.0, slopes=1, top=1, seed=0):
    """`planted` makes the first six items easier for men."""
    rng = np.random.default_rng(seed)
    sizes = sizes or {"Women": 300, "Men": 200}
    labels = np.repeat(list(sizes), list(sizes.values()))
    men = (labels == "Men")[:, None]
    logits = slopes * (rng.normal(size=men.shape) - shortfall * men - np.resize([-1, 0, 1], 12))
    scores = rng.binomial(top, 1 / (1 + np.exp(-logits - planted * men * (np.arange(12) < 6))))
    return pd.DataFrame(scores, columns=ITEMS).assign(Sex=labels)


def run(frame, domains=TWO, items=None, out=None, **study):
    study = {"group": [{"column": "Sex"}], "items": {"domains": domains, **(items or {})}, **study}
    return reportgen.run(study, data=frame, out=out, formats=["html"])


def pooled(report):
    return report.results["item_profiles"][0]


def test_the_example_finds_its_planted_difference():
    report = reportgen.run(Path(__file__).parents[2] / "examples/items.toml")
    assert "score 0.81 points more on Mechanical than Women do, and less on Reading." in report.findings[0]
    assert "People who lacked an item are not in the item analysis" in report.text


def test_no_detection_says_what_remains_possible():
    report = run(answers())
    (comparison,) = pooled(report)["comparisons"]
    assert (comparison["profile_verdict"], comparison["dif_verdict"]) == ("not_detected", "not_detected")
    assert f"one of up to {comparison['profile']['limit']:.2f} points remains possible" in report.findings[0]


def test_swapping_the_reference_mirrors_the_result():
    frame = answers(planted=0.8)
    one, other = (run(frame, group=[{"column": "Sex", "reference": label}]) for label in ("Women", "Men"))
    assert pooled(one)["comparisons"][0]["dif"] == approx(pooled(other)["comparisons"][0]["dif"])
    assert "points more on Words than Women" in one.findings[0]
    assert "points more on Sums than Men" in other.findings[0]


def test_row_order_and_a_scale_from_one_change_nothing():
    frame = answers(top=3, planted=0.4)
    shifted = frame.sample(frac=1, random_state=1)
    shifted[ITEMS] += 1
    plain, other = run(frame), run(shifted)
    assert pooled(other)["groups"][1]["paths"] == pooled(plain)["groups"][1]["paths"]
    assert other.findings == plain.findings
    assert "totals here are 12 points below the plain sum" in other.text


def test_odd_items_and_missing_answers_are_reported():
    frame = answers(top=2).astype({"Q3": float})
    frame["Q0"], frame["Q1"] = 1, frame.Q1.replace(1, 2)
    frame.loc[:4, "Q3"], frame.loc[5:6, "Sex"] = np.nan, None
    frame.loc[frame.Sex == "Men", "Q2"] = frame.Q2.clip(upper=1)
    report = run(frame)
    found = pooled(report)
    assert (found["n"], found["unknown_group"], found["groups"][0]["people"]) == (493, 2, 298)
    # Ten items have two steps and one has one. Men cannot estimate one step, and another fixes the origin.
    assert found["comparisons"][0]["dif"]["df1"] == 19
    for words in (
        "same score were left out: Q0.",
        "no part in the models: Q1 (score 1).",
        "to estimate: Q2 (score 2).",
    ):
        assert words in report.text


def test_items_worth_five_points_give_the_same_tests():
    frame = answers(planted=0.5)
    plain, scaled = pooled(run(frame)), pooled(run(frame.assign(**{item: 5 * frame[item] for item in ITEMS})))
    assert scaled["comparisons"][0]["dif"] == approx(plain["comparisons"][0]["dif"])
    assert scaled["groups"][0]["path"] == [[5 * a, 5 * b] for a, b in plain["groups"][0]["path"]]


def test_many_groups_domains_and_subsets(tmp_path):
    frame = answers({"Women": 200, "Men": 150, "<b>&": 60, "_$25k-$50k": 25, "Few": 9}, planted=1.5)
    frame["Job"] = np.where((frame.Sex == "Men") & (frame.index % 3 == 0), "Solo", "Mixed")
    report = run(frame, {"*A*": ITEMS[:6], "B": ITEMS[6:9], "C": ITEMS[9:]}, by="Job", out=tmp_path)
    found, _, solo = report.results["item_profiles"]
    assert {one["focal"]: one["small_sample"] for one in found["comparisons"]} == {
        "Men": False,
        "<b>&": False,
        "_$25k-$50k": True,
    }
    assert list(found["groups"][0]["paths"]) == ["*A*", "B", "C"]
    assert (solo["reason"], solo["comparisons"]) == ("no_reference", [])
    assert "more on *A* than Women do, and less on the rest of the test" in report.text
    assert "to be compared: test takers in group “Few”" in " ".join(report.findings)
    assert "<b>&" not in (tmp_path / "report.html").read_text()


def test_a_difference_between_jobs_is_not_put_down_to_groups():
    frame = answers({"Women": 600, "Men": 600}, planted=1).rename(columns={"Sex": "Job"})
    frame["Sex"] = np.where((frame.Job == "Men") == (frame.index % 5 > 0), "M", "F")
    (comparison,) = pooled(run(frame, by="Job"))["comparisons"]
    assert max(comparison["profile"]["test"]["p"], comparison["dif"]["p"]) < 0.001
    assert (comparison["profile_verdict"], comparison["dif_verdict"]) == ("unsettled", "unsettled")


def test_unequal_discrimination_is_not_headlined_as_a_domain_difference():
    report = run(answers({"Women": 1500, "Men": 500}, shortfall=1.2, slopes=np.repeat([1.4, 0.7], 6)))
    assert pooled(report)["comparisons"][0]["profile"]["test"]["p"] < 0.001
    assert report.findings[0].startswith("The data do not settle")


def test_a_failed_fit_is_named_and_never_drawn(monkeypatch):
    monkeypatch.setattr(cml, "MOST_STEPS", 1)
    report = run(answers())
    assert pooled(report)["groups"][0]["path"] is None
    assert "could not be compared, because the model’s fit did not converge" in report.findings[0]
    assert "Figure" not in report.text


def test_one_domain_still_compares_the_items():
    report = run(answers(planted=1), {"All": ITEMS})
    assert pooled(report)["comparisons"][0]["dif_verdict"] == "detected"
    assert report.findings[0].startswith("The relative difficulty of the items differs between Men and Women")


def test_the_rasch_option_is_named():
    assert "Paths are from the Rasch" in run(answers(), items={"model": "rasch"}).text


@pytest.mark.parametrize("seed", range(15))
def test_tiny_and_lopsided_samples_give_a_report(seed):
    rng = np.random.default_rng(seed)
    sizes = {"Women": rng.integers(8, 30), "Men": rng.integers(8, 16)}
    frame = answers(sizes, shortfall=rng.uniform(-6, 6), slopes=rng.choice([1, 6]), top=rng.integers(1, 4), seed=seed)
    size = rng.integers(1, 5)
    report = run(frame, {name: ITEMS[at * size :][:size] for at, name in enumerate("ABC"[: rng.integers(2, 4)])})
    assert sum(group["people"] for group in pooled(report)["groups"]) == len(frame)
    # Only the interaction model may fail, when the total all but fixes the answers; then the report must say so.
    assert "not_converged" not in str(pooled(report)["comparisons"])
    if pooled(report)["comparisons"] and "not_converged" in str(pooled(report)["groups"]):
        assert "because the model’s fit did not converge" in report.text


@pytest.mark.parametrize(
    ("domains", "cell", "message"),
    [
        ({"A": ["Q0", "Q1"], "B": ["Q1", "Q2"]}, 1, '"Q1" is in both "A" and "B"'),
        ({"A": ["Q0", "Q0"], "B": ["Q1"]}, 1, '"Q0" is twice in "A"'),
        ({"A": ["Q0", "Q1"], "B": ["q1"]}, 1, "in both"),
        ({"A": ["Q0", "Q1"], "B": []}, 1, "lists no items"),
        (TWO, -1, "negative or not an integer"),
        (TWO, 0.5, "negative or not an integer"),
        (TWO, 9, r'"Q0" has the score 9.*missing = \[9\]'),
    ],
)
def test_mistakes_are_refused(domains, cell, message):
    frame = answers().astype({"Q0": float})
    frame.loc[3, "Q0"] = cell
    with pytest.raises(InputError, match=message):
        run(frame, domains)


def test_a_stray_code_can_be_declared_either_way():
    frame = answers()
    frame.loc[3, "Q0"] = 9
    assert pooled(run(frame, items={"missing": [9]}))["n"] == 499
    assert pooled(run(frame, items={"keep": [9]}))["domains"]["Words"] == 14


def test_too_long_a_test_is_refused():
    frame = (
        pd.DataFrame(np.random.default_rng(0).integers(0, 11, (300, 51))).add_prefix("Q").assign(Sex=["F", "M"] * 150)
    )
    with pytest.raises(InputError, match="510 points, and the limit is 500"):
        run(frame, {"All": list(frame.columns[:-1])})


def test_items_supply_a_score_and_its_reliability():
    frame = answers(shortfall=0.5)
    frame["Rating"] = frame[ITEMS].sum(axis=1) + np.random.default_rng(1).normal(0, 4, len(frame))
    study = {"criterion": [{"column": "Rating"}]}
    summed = run(frame, score=[{"from_items": True}], **study).results
    typed = run(frame.assign(Sum=frame[ITEMS].sum(axis=1)), score=[{"column": "Sum"}], **study).results
    one, other = (results["prediction"][0]["comparisons"][0] for results in (summed, typed))
    assert one["gap"] == other["gap"]
    assert one["reliability"]["corrected_gap"] is not None
    assert summed["item_profiles"] == typed["item_profiles"]
