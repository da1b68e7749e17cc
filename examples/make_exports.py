"""Writes two made-up exports as an HR system might: data/export_applicants.csv and data/export_ratings.csv."""

from pathlib import Path

import numpy as np
import pandas as pd

PEOPLE = 1200
FOLDER = Path(__file__).parent / "data"

rng = np.random.default_rng(3)
people = pd.DataFrame(
    {
        "Applicant ID": [f"{number:05}" for number in range(1, PEOPLE + 1)],
        "Job": rng.choice(["Clerk", "Driver"], PEOPLE, p=[0.8, 0.2]),
        "Site": rng.choice(["North", "South", "East"], PEOPLE),
        "Sex": rng.choice(["Female", "female ", "Male", "Prefer not to say"], PEOPLE, p=[0.5, 0.03, 0.43, 0.04]),
        "Age": rng.integers(19, 62, PEOPLE),
        "Test score": rng.normal(70, 10, PEOPLE).round(1),
    }
)
hired = people[people["Test score"] + rng.normal(0, 10, PEOPLE) > 66]
ratings = pd.DataFrame({"Employee": hired["Applicant ID"].astype(int)})
ratings["Rating"] = (0.04 * hired["Test score"] + rng.normal(0.5, 0.6, len(hired))).round(2)
ratings = pd.concat([ratings, pd.DataFrame({"Employee": [9001, 9002], "Rating": [3.1, 3.6]})])
people.loc[rng.random(PEOPLE) < 0.01, "Test score"] = -99

table = people.to_csv(index=False, sep=";", decimal=",", lineterminator="\n")
(FOLDER / "export_applicants.csv").write_text(f"Applicants (made up)\n\n{table}", encoding="utf-8")
ratings.to_csv(FOLDER / "export_ratings.csv", index=False)
