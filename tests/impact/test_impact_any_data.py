"""Small, ragged studies always give a whole report."""

import json

import numpy as np
import pandas as pd
import pytest
from impact.impact_studies import DECISION, run
from matplotlib.figure import Figure as Canvas
from matplotlib.text import Text

from reportgen.document.blocks import Figure
from reportgen.document.canvas import WIDTH
from reportgen.document.walk import blocks_in

LABELS = ["<b>&", "$25k-$50k", "_other", "*Other*", "Māori " + "long " * 14 + "name"]


def ragged(seed):
    rng = np.random.default_rng(seed)
    n = rng.choice([8, 25, 120])

    def column(values):
        drawn = pd.Series(rng.choice(values, n, p=rng.dirichlet(np.ones(len(values))))).mask(rng.random(n) < 0.1)
        drawn[: len(values)] = values
        return drawn

    columns = {"Group": LABELS[: rng.integers(2, 6)], "Sex": ["F", "M"], "Site": [*"xyz"], "Job": [*"pq"]}
    columns |= {"Hired": ["Yes", "No"], "Test": [1.0, 2.0, 3.0, 4.0, 5.0]}
    frame = pd.DataFrame({name: column(values) for name, values in columns.items()})
    study = {
        "group": [{"column": "Group"}, {"column": "Sex"}],
        "score": [{"column": "Test", "cut": int(rng.integers(1, 6)), "higher_is_better": bool(rng.integers(2))}],
        "decision": [DECISION | {"strata": ["Site", "Job"][: rng.integers(3)]}],
        "setting": str(rng.choice(["employment", "admissions"])),
        "impact": {"hurdles": ["Test", "Hired"]} if rng.integers(2) else {},
    }
    if rng.integers(2):
        study["by"] = "Job"
    if rng.integers(2):
        study["impact"]["local_law_144"] = {"sex": "Sex", "race": "Group"}
    else:
        del study["group"][1]
    if rng.integers(3) == 0:
        frame["Rating"] = frame["Test"] + rng.normal(size=n)
        study |= {"criterion": [{"column": "Rating"}], "sample": str(rng.choice(["applicants", "selected"]))}
    return frame, study


@pytest.mark.parametrize("seed", range(14))
def test_every_person_is_accounted_for_and_every_exhibit_cited(seed):
    frame, study = ragged(seed)
    report = run(frame, **study)
    json.dumps(report.results, allow_nan=False)
    for found in report.results["adverse_impact"]:
        if found["kind"] == "local_law_144":
            others = found["unknown"] + found["not_assessed"]
        else:
            left = found["uncounted"]
            others = left["stopped_earlier"] + left["no_value"] + left["unknown_group"]["n"]
        expected = len(frame) if found["subset"] is None else (frame["Job"] == found["subset"]).sum()
        assert sum(group["n"] for group in found["groups"]) + others == expected
    words = report.text.replace(",", " ").replace(")", " ").replace(". ", " ")
    assert all(
        words.count(f"{name} ") > 1 for key, name in report.document.exhibits.items() if key.startswith("impact")
    )


def test_figures_print_labels_as_typed():
    rng = np.random.default_rng(1)
    frame = pd.DataFrame({"Group": rng.choice(LABELS, 900), "Test": rng.normal(size=900)})
    frame["Site"] = np.where(rng.random(900) < np.where(frame["Group"] == "_other", 0.95, 0.3), LABELS[4], "y")
    frame["Hired"] = np.where(
        rng.random(900) < np.where(frame["Site"] == "y", 0.8, 0.1) + 0.1 * (frame["Group"] == "_other"), "Yes", "No"
    )
    report = run(frame, decision=[DECISION | {"strata": "Site"}], score=[{"column": "Test", "cut": 0}])
    figures = [block for block in blocks_in(report.document.chapters) if isinstance(block, Figure)]
    assert len(figures) == 3
    for figure in figures:
        canvas = Canvas(figsize=(WIDTH, figure.height))
        figure.draw(canvas)
        printed = " ".join(" ".join(text.get_text().split()) for text in canvas.findobj(Text))
        assert all(label in printed for label in LABELS)
