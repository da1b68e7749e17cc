"""What the extract holds. tests/external/check_replication.py runs the scripts themselves."""

import io

import numpy as np
import pandas as pd
import pytest

from reportgen import replication
from reportgen.analyses.prediction.compute import compute
from reportgen.data.load import load
from reportgen.errors import InputError
from reportgen.study.load import build_study

ODD = '=A1"); quit() \\ Māori'
STUDY = {
    "id": "Name",
    "covariates": ["Rater"],
    "cluster": "Team",
    "score": [{"column": "Test"}],
    "criterion": [{"column": "Rating"}],
    "group": [{"column": "Group"}],
}


def people(n=80):
    random = np.random.default_rng(1)
    test = random.normal(50, 10, n)
    columns = {"Name": [f"Person {at}" for at in range(n)], "Test": test, "Rating": test / 20 + random.normal(0, 1, n)}
    labels = {"Group": ["Most", ODD], "Rater": ["Boss A", "Boss B", "Boss C"], "Team": ["Crew A", "Crew B"]}
    return pd.DataFrame(columns | {name: random.choice(each, n) for name, each in labels.items()} | {"Salary": 12345})


def files_of(frame, study=STUDY):
    dataset = load(build_study(study), frame)
    return replication.files(dataset, compute(dataset))


def test_the_extract_holds_the_analysed_columns_as_exact_numbers():
    extract = pd.read_csv(io.BytesIO(files_of(people())["replication.csv"]), float_precision="round_trip")
    assert list(extract.columns) == ["score1", "criterion1", "group1", "covariate1", "cluster"]
    assert all(dtype.kind in "if" for dtype in extract.dtypes)
    expected = people().sort_values("Test")
    np.testing.assert_allclose(extract[["score1", "criterion1"]], expected[["Test", "Rating"]], rtol=1e-11)
    assert list(extract["covariate1"]) == list(pd.factorize(expected["Rater"])[0] + 1)


def test_no_file_holds_a_name_or_the_order_of_the_rows():
    files = files_of(people())
    assert not any(word in content for content in files.values() for word in (b"Person", b"Boss", b"Crew", b"Salary"))
    assert files == files_of(people().sample(frac=1, random_state=0))


def test_labels_stay_text_in_both_scripts():
    files = {name: content.decode() for name, content in files_of(people()).items()}
    assert r'"=A1\U{22}); quit() \U{5c} M\U{101}ori"' in files["replication.R"]
    assert '=A1""); quit() \\ Māori".' in files["replication.sps"]
    assert all("Left out" in files[name] for name in replication.SCRIPTS)


def test_a_study_with_no_criterion_is_refused():
    with pytest.raises(InputError, match="needs a data file with a score and a criterion"):
        files_of(people(), {"score": [{"column": "Test", "cut": 50}], "group": [{"column": "Group"}]})
