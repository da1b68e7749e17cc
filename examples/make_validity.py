"""Writes data/validity.csv: made-up applicants with three scores, and later results for those who were hired."""

from pathlib import Path

import numpy as np
import pandas as pd

PEOPLE = 1400

rng = np.random.default_rng(6)
race = rng.choice(["White", "Black", "Hispanic"], PEOPLE, p=[0.6, 0.22, 0.18])
sex = rng.choice(["Men", "Women"], PEOPLE, p=[0.55, 0.45])
reasoning, interview, dependability = rng.multivariate_normal(
    np.zeros(3), [[1, 0.3, 0.05], [0.3, 1, 0.2], [0.05, 0.2, 1]], PEOPLE
).T
# Group differences are planted in the scores only: everyone's later results follow one equation.
reasoning -= 0.7 * (race == "Black") + 0.5 * (race == "Hispanic")
interview -= 0.2 * (race != "White")
dependability += 0.2 * (sex == "Women")
merit = 0.36 * reasoning + 0.27 * interview + 0.22 * dependability
table = pd.DataFrame(
    {
        "Race": race,
        "Sex": sex,
        "Reasoning": np.round(52 + 10 * reasoning).astype(int),
        "Interview": np.round(50 + 10 * interview).astype(int),
        "Dependability": np.round(50 + 10 * dependability).astype(int),
        "Rating": np.clip(3.3 + 0.7 * (merit + rng.normal(0, 0.85, PEOPLE)), 1, 5).round(1),
        "Training": np.where(1.0 + 1.6 * merit + rng.logistic(size=PEOPLE) > 0, "Finished", "Left"),
    }
)
hired = 0.7 * reasoning + 0.2 * interview + rng.normal(0, 1, PEOPLE) > -0.3
table.loc[~hired, ["Rating", "Training"]] = None
table.to_csv(Path(__file__).parent / "data" / "validity.csv", index=False)
