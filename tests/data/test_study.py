import subprocess
import sys

import pytest
from data.made_up import study

from reportgen.data.load import load
from reportgen.errors import InputError
from reportgen.study.load import build_study, load_study

SUMMARY = {"n": 50, "score_mean": 5, "score_sd": 1, "criterion_mean": 3, "criterion_sd": 1, "r": 0.3}
SUMMARIES = [SUMMARY | {"label": "A"}, SUMMARY | {"label": "B"}]
VALID = 'data = "a.csv"\n[[score]]\ncolumn = "s"\ncut = 1\n[[group]]\ncolumn = "g"\n'


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"alpah": 0.05}, '"alpah" is not a known key. Did you mean "alpha"?'),
        ({"score": [{"colum": "x"}]}, '[[score]] 1: "colum" is not a known key. Did you mean "column"?'),
        ({"filter": {"year": {"mim": 1}}}, 'Did you mean "min"?'),
        ({"group": {"alpha": 0.1}}, "belongs at the top of the file"),
        ({"cut": 5}, "belongs in a score table"),
        ({"alpha": 5}, "alpha: the value should be less than 0.5. It is 5."),
        ({"score": {"cut": "high"}}, "[[score]] 1, cut: the value should be a valid number"),
        ({"score": {"range": [5]}}, "range: the list is too short"),
        ({"decision": [{"column": "hired"}]}, 'the key "selected" is required'),
        ({"decision": {"column": "hired"}}, "write [[decision]] with double brackets"),
        ({"score": {"weights": {"a": 1}}}, "[[score]] 1 needs exactly one of"),
        ({"score": [{"columns": ["a", "b"], "cut": 1}]}, "Give it `weights`"),
        ({"score": [{"from_items": True}]}, "needs an [items.domains] table"),
        ({"score": [{"column": "a"}, {"column": "a"}]}, 'two [[score]] tables are called "a"'),
        ({"covariates": ["Rating"]}, '"Rating" is used both as criterion and as covariate'),
        ({"criterion": []}, "nothing to analyze"),
        ({"group": []}, "no [[group]] table"),
        ({"join": [{"data": "b.csv"}]}, "needs `id`"),
        ({"filter": {"year": {"min": 2, "max": 1}}}, "`min` is the lower"),
        ({"summary": SUMMARIES[:1]}, "at least two groups"),
        ({"summary": SUMMARIES, "by": "job"}, "`by` needs people's rows"),
    ],
)
def test_mistakes_get_one_plain_line(keys, message):
    with pytest.raises(InputError) as caught:
        build_study(study(**keys), "study.toml")
    assert message in str(caught.value)
    assert str(caught.value).startswith("In study.toml")
    assert "\n" not in str(caught.value)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (VALID.replace("a.csv", r"C:\Users\a.csv"), "(?s)line 1.*forward slashes"),
        (VALID.replace('"s"', "“s”"), "(?s)line 3.*straight quotes"),
        (VALID.replace('"s"', "s"), "(?s)line 3.*text in quotes"),
        (VALID + 'label = """never closed\n', "not valid TOML"),
        (VALID.encode("utf-16"), "not UTF-8"),
    ],
)
def test_syntax_errors(file, text, message):
    with pytest.raises(InputError, match=message):
        load_study(file(text, "study.toml"))


def test_a_byte_order_mark_is_fine_and_paths_are_beside_the_study(file):
    path = file(VALID.encode("utf-8-sig"), "study.toml")
    assert load_study(path).data == path.with_name("a.csv")


def test_a_summary_study_needs_no_data():
    assert load(build_study({"summary": SUMMARIES})).people == 0


def test_reading_a_study_loads_no_numerical_library():
    code = "import sys, reportgen.study.load; sys.exit('numpy' in sys.modules or 'pandas' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
