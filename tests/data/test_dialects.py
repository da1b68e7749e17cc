"""One table, saved in many ways, gives one Dataset."""

import csv
import io
import random

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from data.made_up import labels, numbers, read

from reportgen.analyses.rows.compute import compute
from reportgen.writers.json import published

GROUPS = ["Métis", "NA", "None", "01", 'Black, "other"', "Two; more", None]


def truth(rng):
    n = rng.randint(20, 150)
    return pd.DataFrame(
        {
            "score": [float(rng.randint(600, 1600)) for _ in range(n)],
            "rating": [
                rng.choice([round(rng.uniform(-2, 5), 2), round(rng.uniform(-2, 5), 1), np.nan]) for _ in range(n)
            ],
            "group": [*GROUPS, *rng.choices(GROUPS, k=n - len(GROUPS))],
            "name": rng.choices(["Renée Müller", "José, Jr", "Zoë\nGarçon"], k=n),
        }
    )


def in_a_dialect(frame, rng):
    separator, decimal = rng.choice(",;\t|"), rng.choice(".,")
    thousands = rng.choice(["", "", " ", "'", "," if decimal == "." else "."])
    pad, mark = rng.choice(["", "", " "]), rng.choice(["", "NA", "n/a", ".", "#N/A"])

    def cell(value, name):
        if pd.isna(value):
            return mark if name == "rating" else ""
        if isinstance(value, float):
            value = f"{value:,g}".translate({ord(","): thousands, ord("."): decimal})
        return f"{pad}{value}{pad}"

    names = rng.sample(list(frame), k=frame.shape[1])
    rows = [[cell(row[name], name) for name in names] for row in frame.to_dict("records")]
    rows.insert(0, [rng.choice([name, name.upper(), f"{name} "]) for name in names])
    before, after = [""] * rng.choice([0, 0, 1]), [""] * rng.choice([0, 0, 2])
    rows = [before + row + (after if at or rng.random() < 0.5 else []) for at, row in enumerate(rows)]
    for _ in range(rng.choice([0, 0, 3])):
        rows.insert(rng.randint(1, len(rows)), rng.choice([[], [""] * len(names)]))
    rows[:0] = rng.choice([[], [["Validation study, March"], []], [["group", "all"], ["Exported", "2026"]]])
    text = io.StringIO()
    quoting, end = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]), rng.choice(["\n", "\r\n", "\r"])
    csv.writer(text, delimiter=separator, quoting=quoting, lineterminator=end).writerows(rows)
    return text.getvalue().encode(rng.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"]))


def assert_holds(dataset, frame):
    assert numbers(dataset.scores[0].values) == numbers(frame["score"].to_numpy())
    assert numbers(dataset.criteria[0].values) == numbers(frame["rating"].to_numpy())
    assert labels(dataset.groupings[0]) == [None if pd.isna(label) else label for label in frame["group"]]
    assert published(compute(dataset)) == published(compute(read(frame)))


@pytest.mark.parametrize("seed", range(120))
def test_text_dialects(seed, file):
    rng = random.Random(seed)
    frame = truth(rng)
    assert_holds(read(file(in_a_dialect(frame, rng), rng.choice(["a.csv", "a.txt", "a.dat", "a.xls"]))), frame)


@pytest.mark.parametrize(
    "save",
    [
        lambda frame, path: (
            frame.to_excel(path.with_suffix(".xlsx"), startrow=2, startcol=1) or path.with_suffix(".xlsx").rename(path)
        ),
        pd.DataFrame.to_parquet,
        pyreadstat.write_sav,
        lambda frame, path: pyreadstat.write_sav(frame, path, compress=True),
        pyreadstat.write_dta,
        lambda frame, path: pyreadstat.write_dta(frame, path, version=14),
        pyreadstat.write_xport,
    ],
    ids=["xlsx", "parquet", "sav", "zsav", "dta", "dta-14", "xpt"],
)
def test_other_formats_are_known_by_their_content(save, tmp_path):
    frame = truth(random.Random(0))
    save(frame, tmp_path / "export")
    assert_holds(read(tmp_path / "export"), frame)
