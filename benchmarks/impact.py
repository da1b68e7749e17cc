"""CPU time of the adverse impact analysis for a million made-up applicants in eight groups, and of reading them."""

import statistics
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from reportgen.analyses.impact.compute import compute
from reportgen.data.load import load
from reportgen.study.load import build_study

PEOPLE = 1_000_000
ONE_CUT = {"data": "million.csv", "group": [{"column": "Group"}], "score": [{"column": "Score", "cut": 70}]}
FUNNEL = ONE_CUT | {
    "decision": [{"column": "Hired", "selected": "Yes", "strata": "Site"}],
    "impact": {"hurdles": ["Score", "Hired"]},
}
STUDIES = {
    "One cut score": ONE_CUT,
    "One cut score, by 20 sites": ONE_CUT | {"by": "Site"},
    "Two hurdles, 20 strata": FUNNEL,
    "The same, with a criterion": FUNNEL | {"criterion": [{"column": "Rating"}]},
}


def applicants():
    rng = np.random.default_rng(1)
    group = rng.choice(8, PEOPLE, p=[0.4, 0.2, 0.15, 0.1, 0.06, 0.04, 0.03, 0.02])
    score = (rng.normal(70, 10, PEOPLE) - group / 2).round(2)
    hired = (score >= 70) & (rng.random(PEOPLE) < 0.5)
    rating = np.where(hired, score / 20 + rng.normal(size=PEOPLE), np.nan).round(2)
    columns = {"Group": np.array(list("ABCDEFGH"))[group], "Site": rng.integers(20, size=PEOPLE), "Score": score}
    return pd.DataFrame(columns | {"Hired": np.where(hired, "Yes", "No"), "Rating": rating})


def seconds(job):
    times = []
    for _ in range(5):
        start = time.process_time()
        job()
        times.append(time.process_time() - start)
    return statistics.median(times)


with tempfile.TemporaryDirectory() as folder:
    applicants().to_csv(Path(folder, "million.csv"), index=False)
    for name, settings in STUDIES.items():
        study = build_study(settings, folder=Path(folder))
        reading, analysis = seconds(partial(load, study)), seconds(partial(compute, load(study)))
        print(f"{name:30} reading once {reading:.2f} s, analysis {analysis:.2f} s")
