"""Writes data/items.csv: made-up answers to 24 items, with the mechanical ones planted as easier for men."""

from pathlib import Path

import numpy as np
import pandas as pd

PEOPLE = 900
PLANTED = 0.6  # logits

rng = np.random.default_rng(24)
table = pd.DataFrame({"Sex": rng.choice(["Women", "Men"], PEOPLE, p=[0.65, 0.35])})
ability = rng.normal(0, 1.1, PEOPLE)
for prefix, advantage in (("Mech", PLANTED / 2), ("Read", -PLANTED / 2)):
    skill = ability + rng.normal(0, 0.25, PEOPLE) + advantage * (table["Sex"] == "Men").to_numpy()
    for number, difficulty in enumerate(rng.permutation(np.linspace(-1.4, 1.4, 12)), 1):
        # The last four items of each domain give partial credit.
        scores = np.arange(3 if number > 8 else 2)
        logits = np.outer(skill - difficulty, scores) + rng.gumbel(size=(PEOPLE, len(scores)))
        table[f"{prefix}{number}"] = pd.Series(logits.argmax(axis=1), dtype="Int64").mask(rng.random(PEOPLE) < 0.001)
table.to_csv(Path(__file__).parent / "data" / "items.csv", index=False)
