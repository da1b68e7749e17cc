"""The report's account of rows, and the two commands that share it."""

import subprocess
import sys
import tomllib

import numpy as np
import pytest
from data.made_up import read, study, table
from scipy import stats

from reportgen.analyses.rows.compute import compute, equal_shares
from reportgen.analyses.rows.section import sections
from reportgen.check import describe
from reportgen.document.blocks import Bullets, Paragraph, Table, plain
from reportgen.document.wording import Wording, standard_passages
from reportgen.starter import starter_study
from reportgen.study.load import build_study, load_study


def account(frame, **keys):
    """The section's words, and its tables as lists of rows."""
    dataset = read(frame, **keys)
    found = sections(compute(dataset), dataset.study, Wording(standard_passages(), "employment"))
    blocks = [block for section in found for block in section.blocks]
    tables = [block for block in blocks if isinstance(block, Table)]
    texts = [block.text for block in blocks if isinstance(block, Paragraph)]
    texts += [item for block in blocks if isinstance(block, Bullets) for item in block.items]
    words = " ".join(plain(text, {each.key: "Table" for each in tables}) for text in texts)
    rows = [
        [[plain(column.heading) for column in each.columns], *([*map(plain, row.cells)] for row in each.rows)]
        for each in tables
    ]
    return words.replace("\N{NO-BREAK SPACE}", " "), rows


def test_a_clean_study_needs_few_words():
    words, (rows,) = account(table())
    assert len(words.split()) < 60
    assert "the reference group is “A,” chosen because no group is larger" in words
    assert "only people who were hired" in words
    assert rows == [["Group", "In the data", "Analyzed"], ["A", "30", "30"], ["B", "10", "10"], ["Total", "40", "40"]]


def test_every_row_is_counted_once():
    rng = np.random.default_rng(2)
    person = rng.integers(0, 300, 400)
    frame = table(
        400,
        id=[f"ID-{at}" for at in person],
        group=np.array(["A", "a", "A", "*B*", "Declined"] * 59 + ["C"] * 5)[person],
        year=[1, 2, 2, 2],
        score=[None, *range(10)],
        rating=[None, 1, 2],
        tenure=[None, *range(6)],
    )
    words, (rows,) = account(frame, id="id", repeats="average", filter={"year": 2}, covariates=["tenure"])
    assert len(rows[0]) == 10
    for _, in_file, *fates in rows[1:]:
        assert int(in_file) == sum(map(int, fates))
    assert [row[0] for row in rows[1:]] == ["*B*", "A", "C", "Unknown", "Total"]
    assert rows[-1][1:3] == ["400", "100"]
    assert "Keeping only rows where year is “2” removed 100 rows." in words
    assert "“A” and “a” as “A”" in words
    assert "People recorded as “Declined” are of unknown group." in words
    assert "leave out “C” for having fewer than 10 usable rows" in words
    assert "ID-" not in words


def test_a_filter_on_ids_does_not_print_them():
    frame, keys = table(id=[f"ID-{at}" for at in range(40)]), {"filter": {"id": {"exclude": ["ID-7", "ID-9"]}}}
    assert "id is not one of 2 values that the study lists removed 2 rows" in account(frame, **keys)[0]
    assert "ID-" not in repr(compute(read(frame, **keys)))


def test_uneven_missing_criteria():
    words, _ = account(table(400, group=list("AB"), rating=[1, None, 2, None, 3, 4, None, None]))
    assert "Missing values of rating fall unevenly" in words
    assert "25% (A, 50 of 200) to 75% (B, 150 of 200); χ²(1) = 100.00, p < .001" in words
    assert "could differ for those who do not" in words
    words, _ = account(table(group=list("AB"), rating=[1, 2, 3, 4, 5, 6, None, None]))
    assert "does not show that the shares are the same" in words


def test_equal_shares_against_scipy():
    test, simulated = equal_shares(np.array([30, 50, 12]), np.array([100, 120, 60]))
    expected = stats.chi2_contingency([[30, 50, 12], [70, 70, 48]])
    assert (test.statistic, test.p, simulated) == (pytest.approx(expected[0]), pytest.approx(expected[1]), False)
    test, simulated = equal_shares(np.array([4, 10]), np.array([15, 200]))
    assert (test.p, simulated) == (pytest.approx(stats.hypergeom.sf(3, 215, 14, 15), abs=0.002), True)


def test_a_large_study_is_condensed():
    frame = table(
        600, group=list("ABCDEFG"), job=list("vwxyz") * 3 + ["u"], **{name: [1, 2, 3, None] for name in "abcdef"}
    )
    keys = {"score": [{"column": name} for name in "abc"], "criterion": [{"column": name} for name in "def"]}
    words, (people, analyses) = account(frame, by="job", **keys)
    assert (len(people), len(analyses)) == (9, 10)
    assert "separate models for each value of job leave out “A” in u" in words


def test_an_ignored_job_column_is_a_limit():
    columns = {"Job title": list("xy"), "Hiring manager": list("abc"), "Manager rating": [1, 2], "Site": ["Only"]}
    assert "pool over Job title (2 values) and Hiring manager (3 values)," in account(table(**columns))[0]
    assert "pool over" not in account(table(**columns), filter={"Job title": "x"}, cluster="Hiring manager")[0]


def test_check(file):
    text = describe(build_study(study(file(table(score=[1, 2, 3, None], group=["A", "N/A"], Site=list("xyz"))))))
    assert "score (score): 30 numbers from 1 to 3, mean 2, 10 missing" in text
    assert 'add covariates = ["Site"]' in text
    assert 'add missing = ["N/A"]' in text
    assert ["N/A", "20", "10", "10", "0"] in [line.split() for line in text.splitlines()]


def test_check_and_init_load_no_slow_library(file):
    data = file(table(rating=[1, 2, None]))
    code = (
        "import sys, pathlib, tomllib; from reportgen import check, starter; from reportgen.study import load;"
        "check.describe(load.build_study(tomllib.loads(starter.starter_study(pathlib.Path(sys.argv[1])))));"
        "sys.exit(any(name in sys.modules for name in ('scipy', 'statsmodels', 'matplotlib')))"
    )
    assert subprocess.run([sys.executable, "-c", code, data], check=False).returncode == 0


def test_init_writes_a_study_that_runs(file):
    frame = table(**{"Applicant ID": [f"X{at}" for at in range(40)], "Job": list("xy"), "Hired": ["Yes", "No"]})
    frame = frame.rename(columns={"score": 'Test "A" score', "group": "Race\\Ethnicity"})
    data = file("Export\n\n" + frame.to_csv(sep=";", decimal=",", index=False))
    text = starter_study(data, folder=data.parent, text=True)
    keys = tomllib.loads(text)
    assert (keys["data"], keys["id"], keys["decision"]) == (
        "data.csv",
        "Applicant ID",
        [{"column": "Hired", "selected": ["Yes"]}],
    )
    assert '# by = "Job"' in text
    assert "X1" not in text
    chosen = load_study(file(text.replace('# reference = "B"', 'reference = "B"'), "study.toml"))
    assert "the reference group is “B,” as the study specifies" in describe(chosen)
