"""Small studies of selection, built from counts."""

import pandas as pd

import reportgen

DECISION = {"column": "Hired", "selected": "Yes"}


def people(*cells, names=("Group",)):
    """Each cell is the values of `names`, then how many were selected, then how many there were."""
    rows = [(*labels, "Yes" if at < selected else "No") for *labels, selected, n in cells for at in range(n)]
    return pd.DataFrame(rows, columns=[*names, "Hired"])


def run(frame, **study):
    return reportgen.run({"group": [{"column": "Group"}], "decision": [DECISION]} | study, data=frame)


def record(report, **identity):
    identity = {"subset": None} | identity
    (found,) = (r for r in report.results["adverse_impact"] if identity.items() <= r.items())
    return found


def groups(report, **identity):
    return {group["label"]: group for group in record(report, **identity)["groups"]}


def page_one(report):
    return " ".join(report.findings)


def tones(report):
    return [block.tone for block in report.summary if hasattr(block, "tone")]
