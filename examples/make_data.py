"""Makes the data of the prediction examples. All of it is made up, from fixed seeds.

python examples/make_data.py
"""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy.optimize import least_squares
from scipy.special import expit

DATA = Path(__file__).with_name("data")


def hiring():
    """All applicants for three jobs, with ratings for those who were hired. Women are rated above men at any score."""
    draw = np.random.default_rng(1)
    n = 2400
    race = draw.choice(["White", "Black", "Hispanic"], n, p=[0.58, 0.24, 0.18])
    sex = draw.choice(["Men", "Women"], n, p=[0.56, 0.44])
    job = draw.choice(["Dispatcher", "Inspector", "Technician"], n, p=[0.25, 0.3, 0.45])
    ability = draw.standard_normal(n) - 0.4 * (race == "Black") - 0.25 * (race == "Hispanic")
    reasoning = np.clip(np.round(66 + 11 * (0.92 * ability + 0.39 * draw.standard_normal(n))), 0, 100)
    interview = np.clip(np.round(6 + 1.5 * (0.35 * ability + 0.94 * draw.standard_normal(n))), 1, 10)
    hired = (reasoning >= 60) & (draw.random(n) < expit(0.9 + 0.6 * (interview - 6)))
    tenure = draw.integers(6, 37, n)
    supervisor = draw.integers(1, 61, n)
    performance = 0.5 * ability + 0.08 * (interview - 6) + 0.012 * (tenure - 21) + 0.42 * (sex == "Women")
    performance += 0.2 * draw.standard_normal(61)[supervisor] + 0.8 * draw.standard_normal(n)
    outcomes = pd.DataFrame(
        {
            "Tenure": tenure,
            "Supervisor": [f"S{code:02}" for code in supervisor],
            "Rating": np.clip(np.round(3.1 + 0.6 * performance, 1), 1, 5),
            "Finished training": np.where(draw.random(n) < expit(0.5 + 1.3 * ability), "Yes", "No"),
        }
    ).convert_dtypes()
    applicants = {"Applicant": [f"A{row:04}" for row in range(1, n + 1)], "Job": job, "Sex": sex, "Race": race}
    applicants |= {"Reasoning": reasoning.astype(int), "Interview": interview.astype(int)}
    return pd.DataFrame(applicants | {"Hired": np.where(hired, "Yes", "No")}).join(outcomes[hired])


def standardized(values):
    return (values - values.mean()) / values.std(ddof=1)


def worked_example():
    """72 people who reproduce the printed output of Hurtz (2007), which gives no data.

    The lines and their R² are his. The scores' means and spreads are not printed, so they are solved for: they must
    give his F of 110.290 for the common line, F change of 7.430, and standard error of 10.041 for separate lines.
    """
    lines = {0: (54.97, 1.97, 0.51), 1: (36.64, 2.82, 0.78)}
    draw = np.random.default_rng(2)
    shapes = {}
    for sex in lines:
        score, noise = standardized(draw.uniform(size=36)), standardized(draw.standard_normal(36))
        shapes[sex] = score, standardized(noise - score * (score @ noise) / (score @ score))

    def people(unknowns):
        means, spreads = unknowns[:2], unknowns[2:]
        groups = []
        for sex, (intercept, slope, r2) in lines.items():
            x = means[sex] + spreads[sex] * shapes[sex][0]
            y = intercept + slope * x + slope * spreads[sex] * np.sqrt(1 / r2 - 1) * shapes[sex][1]
            groups.append(pd.DataFrame({"TestScore": x, "JobPerformance": y, "Sex": sex}))
        return pd.concat(groups)

    def error_sum(rows):
        return np.polyfit(rows.TestScore, rows.JobPerformance, 1, full=True)[1][0]

    def misfit(unknowns):
        rows = people(unknowns)
        common, separate = error_sum(rows), sum(error_sum(group) for _, group in rows.groupby("Sex"))
        total = 71 * rows.JobPerformance.var()
        return (
            (total / common - 1) * 70 - 110.290,
            (common / separate - 1) * 34 - 7.430,
            (separate / 68) ** 0.5 - 10.041,
        )

    return people(least_squares(misfit, [12, 12, 5.5, 6], xtol=1e-12).x).round(5)


def low_scores_only():
    """Lines that are far apart at low scores and meet among the high ones, where people are hired."""
    draw = np.random.default_rng(3)
    n = 9000
    women = draw.random(n) < 0.45
    score = np.clip(np.round(draw.normal(62, 14, n)), 5, 100)
    rating = 1.2 + 0.03 * score + women * 0.008 * (88 - score) + draw.normal(0, 0.55, n)
    return pd.DataFrame({"Score": score.astype(int), "Rating": rating.round(2), "Sex": np.where(women, "Women", "Men")})


if __name__ == "__main__":
    DATA.mkdir(exist_ok=True)
    for make in (hiring, worked_example, low_scores_only):
        make().to_csv(DATA / f"{make.__name__}.csv", index=False, lineterminator="\n")
