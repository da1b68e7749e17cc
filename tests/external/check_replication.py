"""Runs the generated scripts in R and PSPP, on made-up data, and compares their numbers with the results.

    python tests/external/check_replication.py [RSCRIPT]

It needs pspp, and an Rscript with the sandwich package. pytest does not collect it.
"""

import csv
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from reportgen import replication
from reportgen.analyses.prediction.compute import compute
from reportgen.data.load import load
from reportgen.study.load import build_study
from reportgen.writers.json import published

TESTS = ("omnibus", "slope", "intercept", "intercept_given_slope", "intercept_at_mean")
# Relative to a value's size, or to 1 if it is smaller. PSPP prints six decimals.
TOLERANCE = {"R": 1e-6, "PSPP": 1e-5}
# The report finds the edges of a pass/fail criterion's regions on a grid.
GRID_TOLERANCE = 1e-4
# Under separation a χ² can be zero. Its p is infinitely steep there, so it is checked only to be above .999.
ZERO = 1e-9
ODD_LABELS = ['He said "no". \\n', "Māori <b>& $25k-$50k /* !span", "=1+1 " + "long " * 30 + "end"]

SCORE, RATING, RACE = {"column": "Test", "cut": 50}, {"column": "Rating"}, {"column": "Race"}
PASSED, BATTERY = {"column": "Passed", "success": "Yes"}, {"label": "Battery", "columns": ["Test", "Interview"]}
STUDIES = {
    "several analyses": {"score": [SCORE, {"column": "Interview"}], "group": [RACE, {"column": "Odd"}], "alpha": 0.1},
    "by and covariates": {"by": "Job", "covariates": ["Tenure", "Rater"], "cluster": "Rater"},
    "composite": {"score": [{"label": "Total", "weights": {"Test": 0.6, "Interview": 4}, "range": [35, 60]}]},
    "battery": {"score": [BATTERY], "covariates": ["Tenure"]},
    "lower is better": {"score": [{"column": "Errors", "cut": 1_000_050, "higher_is_better": False}]},
    "pass/fail": {"score": [SCORE, BATTERY], "criterion": [PASSED]},
    "pass/fail with covariates": {"criterion": [PASSED], "covariates": ["Tenure"], "by": "Job"},
    "separation": {"criterion": [{"column": "Stayed", "success": "Yes"}]},
}


def made_up(n=900):
    random = np.random.default_rng(7)
    race = random.choice(["White", "Black", "Asian", "Few", ""], n, p=[0.55, 0.25, 0.17, 0.01, 0.02])
    test, interview = random.normal(52, 10, n).round(), random.normal(3, 1, n).round(1)
    rating = 1 + 0.04 * test + 0.2 * interview + (race == "Black") * 0.02 * (test - 42) + random.normal(0, 0.6, n)
    frame = pd.DataFrame({"Test": test, "Interview": interview, "Errors": 1_000_100 - test, "Race": race})
    frame["Rating"] = np.where(random.random(n) < 0.15, np.nan, rating.round(2))
    frame["Passed"] = np.where(rating > 3.7, "Yes", "No")
    frame["Stayed"] = np.where((rating > 3.2) | (race == "Asian"), "Yes", "No")
    frame["Tenure"] = np.where(random.random(n) < 0.03, np.nan, random.gamma(2, 3, n).round(1))
    frame["Rater"] = [f"Rater {at if at < 3 else at % 6 + 3}" for at in range(n)]
    return frame.assign(Job=random.choice(["Clerk", "Driver"], n), Odd=random.choice(ODD_LABELS, n))


def expected_in_r(predictions, dataset):
    """Every number that the R script should give, by analysis, focal code, table, row and column."""
    values = {}
    for number, prediction in enumerate(predictions, 1):
        labels = next(each.labels for each in dataset.groupings if each.name == prediction["group"])
        for found in [prediction, *prediction["comparisons"]] if prediction["step_down"] else []:
            tables = {"step_down": {test: found["step_down"][test] for test in TESTS}}
            if "focal" in found and not found["firth"]:
                for name, intervals in found["regions"].items():
                    tables[name] = {str(at): {"low": a, "high": b} for at, (a, b) in enumerate(intervals, 1)}
                tables["gap"] = {name: gap for name, gap in (found["gap"] or {}).items() if isinstance(gap, dict)}
            focal = labels.index(found["focal"]) + 1 if "focal" in found else 0
            values |= {
                (number, focal, table, row, column): value
                for table, rows in tables.items()
                for row, cells in rows.items()
                for column, value in cells.items()
                if isinstance(value, int | float) and column != "f2"
            }
    return values


def check_r(folder, predictions, dataset, rscript):
    subprocess.run([rscript, "replication.R", "again.csv"], cwd=folder, check=True, stdout=subprocess.DEVNULL)
    again = pd.read_csv(folder / "again.csv", dtype={"row": str}).dropna()
    found = {tuple(row[:-1]): row[-1] for row in again.itertuples(index=False)}
    expected = expected_in_r(predictions, dataset)
    assert found.keys() == expected.keys(), found.keys() ^ expected.keys()
    on_grid = [key for key in expected if predictions[key[0] - 1]["binary"] and key[3].isdigit()]
    steep = {key for key in expected if key[4] == "p" and expected[*key[:4], "statistic"] < ZERO}
    assert all(found[key] > 0.999 for key in steep)
    assert all(difference(found[key], expected[key]) < GRID_TOLERANCE for key in on_grid)
    return len(expected), max(difference(found[key], expected[key]) for key in expected.keys() - on_grid - steep)


def check_pspp(folder, predictions):
    subprocess.run(["pspp", "replication.sps", "-o", "pspp.csv"], cwd=folder, check=True, stdout=subprocess.DEVNULL)
    rows = list(csv.reader((folder / "pspp.csv").read_text(encoding="utf-8").splitlines()))
    assert not [row for row in rows if row and ("warning:" in row[0] or "error:" in row[0])]
    lines = [" ".join(row).split() for row in rows]
    names = ("omnibus", "slope", "interc", "at_zero", "at_mean")
    found = [float(word) for line in lines if line and line[0] in names for word in line[1:]]
    expected = [
        None if field == "p" and tested["step_down"][test]["statistic"] < ZERO else value
        for each in predictions
        if each["step_down"]
        for tested in [each, *(each["comparisons"] if len(each["models"]["groups"]) > 2 else [])]
        for test in TESTS
        for field in ("statistic", "df1", "df2", "p", "delta_r2")
        if (value := tested["step_down"][test][field]) is not None
    ]
    pairs = list(zip(found, expected, strict=True))
    assert all(value > 0.999 for value, wanted in pairs if wanted is None)
    return len(pairs), max(difference(value, wanted) for value, wanted in pairs if wanted is not None)


def difference(found, expected):
    return abs(found - expected) / max(abs(expected), 1)


def main(rscript="Rscript"):
    passed = True
    for name, keys in STUDIES.items():
        study = build_study({"score": [SCORE], "criterion": [RATING], "group": [RACE], "made_up": True} | keys)
        dataset = load(study, made_up())
        records = compute(dataset)
        with tempfile.TemporaryDirectory() as temporary:
            folder, predictions = Path(temporary), published(records)
            for file, content in replication.files(dataset, records).items():
                (folder / file).write_bytes(content)
            checks = {"R": check_r(folder, predictions, dataset, rscript), "PSPP": check_pspp(folder, predictions)}
        for tool, (count, worst) in checks.items():
            passed &= worst < TOLERANCE[tool]
            print(f"{name:26} {tool:4} {count:5} numbers, largest difference {worst:.0e}")
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
