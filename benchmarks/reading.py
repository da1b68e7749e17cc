"""CPU time to load a made-up table of ten columns, all in use, beside pandas' plain reader for the same file.

python benchmarks/reading.py [ROWS]
"""

import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pyreadstat

from reportgen.data.load import load
from reportgen.study.load import build_study

STUDY = {
    "id": "Applicant",
    "by": "Job",
    "covariates": ["Tenure"],
    "score": [{"column": "Reasoning", "cut": 50}, {"column": "Interview"}],
    "criterion": [{"column": "Rating"}, {"column": "Sales"}],
    "group": [{"column": "Race"}, {"column": "Sex"}],
    "decision": [{"column": "Hired", "selected": "Yes"}],
}
# Each format's writer and plain reader, and the share of the rows that it is given.
FORMATS = {
    "plain.csv": (partial(pd.DataFrame.to_csv, index=False), pd.read_csv, 1),
    "decimal-commas.csv": (
        partial(pd.DataFrame.to_csv, index=False, sep=";", decimal=",", encoding="cp1252"),
        partial(pd.read_csv, sep=";", decimal=",", encoding="cp1252"),
        1,
    ),
    "data.parquet": (pd.DataFrame.to_parquet, pd.read_parquet, 1),
    "data.sav": (pyreadstat.write_sav, pyreadstat.read_sav, 0.1),
    "data.dta": (pyreadstat.write_dta, pyreadstat.read_dta, 0.1),
    "data.xlsx": (partial(pd.DataFrame.to_excel, index=False), partial(pd.read_excel, engine="calamine"), 0.02),
}


def applicants(rows: int) -> pd.DataFrame:
    rng = np.random.default_rng(1)
    hired = rng.random(rows) < 0.6
    return pd.DataFrame(
        {
            "Applicant": [f"A{number:07}" for number in rng.permutation(rows)],
            "Job": rng.choice(["Clerk", "Driver", "Analyst"], rows),
            "Race": rng.choice(["White", "Black", "Hispanic", "Asian", "Métis"], rows),
            "Sex": rng.choice(["Men", "Women"], rows),
            "Tenure": rng.integers(0, 30, rows),
            "Reasoning": rng.normal(50, 10, rows).round(4),
            "Interview": rng.integers(1, 21, rows),
            "Hired": np.where(hired, "Yes", "No"),
            "Rating": np.where(hired, rng.normal(3, 1, rows).round(2), np.nan),
            "Sales": np.where(hired, rng.normal(5000, 900, rows).round(2), np.nan),
        }
    )


def best_of_three(work: Callable[[], object]) -> float:
    times = []
    for _ in range(3):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def main() -> None:
    frame = applicants(int(sys.argv[1]) if sys.argv[1:] else 1_000_000)
    with tempfile.TemporaryDirectory() as folder:
        for name, (write, read, share) in FORMATS.items():
            path, rows = Path(folder, name), int(len(frame) * share)
            write(frame[:rows], path)
            ours = best_of_three(partial(load, build_study(STUDY | {"data": path})))
            plain = best_of_three(partial(read, path))
            print(f"{name:20} {rows:>9,} rows  {ours:5.2f} s  plain reader {plain:5.2f} s  ratio {ours / plain:4.1f}")


if __name__ == "__main__":
    main()
