"""Writes data/funnel.csv: made-up applicants who meet a screen, a test and an offer.

Planted: lower test scores for two groups, and women applying mostly to the site that makes the fewest offers.
"""

from pathlib import Path

import numpy as np
import pandas as pd

PEOPLE = 2400
SHARES = {"White": 0.52, "Black": 0.19, "Hispanic": 0.17, "Asian": 0.11, "Pacific Islander": 0.01}
TEST_MEANS = {"White": 72, "Black": 67, "Hispanic": 69.5, "Asian": 72, "Pacific Islander": 70}
OFFER_RATES = {"Depot": 0.75, "Plant": 0.45, "Head office": 0.15}

rng = np.random.default_rng(5)
table = pd.DataFrame({"Sex": rng.choice(["Women", "Men"], PEOPLE)})
table["Race"] = rng.choice(list(SHARES), PEOPLE, p=list(SHARES.values()))
women = table["Sex"] == "Women"
sites = [rng.choice(list(OFFER_RATES), PEOPLE, p=shares) for shares in ([0.15, 0.3, 0.55], [0.5, 0.3, 0.2])]
table["Site"] = np.where(women, *sites)
screened = rng.random(PEOPLE) < 0.85
table["Screen"] = np.where(screened, "Pass", "Fail")
sat = screened & (rng.random(PEOPLE) < 0.96)
table["Test"] = pd.Series(rng.normal(table["Race"].map(TEST_MEANS), 9)).round().clip(0, 100).where(sat).astype("Int64")
offered = rng.random(PEOPLE) < table["Site"].map(OFFER_RATES) + 0.04 * women
table["Offer"] = pd.Series(np.where(offered, "Yes", "No")).where(table["Test"].fillna(0) >= 68)
for column in ("Sex", "Race"):
    table[column] = table[column].mask(rng.random(PEOPLE) < 0.02)
table.to_csv(Path(__file__).parent / "data" / "funnel.csv", index=False)
