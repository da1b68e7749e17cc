"""Local Law 144's tables."""

import re

import pandas as pd
import pytest
from impact.impact_studies import groups, page_one, people, record, run

COLUMNS = [{"column": "Sex"}, {"column": "Race"}]


def audit(frame, request=(), **study):
    impact = {"local_law_144": {"sex": "Sex", "race": "Race", "alone": True, **dict(request)}}
    return run(frame, group=COLUMNS, impact=impact, **study)


def ratios(report, group):
    return {label: category["impact_ratio"] for label, category in groups(report, group=group).items()}


def test_the_rule_s_own_example_by_sex():
    report = audit(people(("Men", "Any", 667, 1390), ("Women", "Any", 555, 1181), names=("Sex", "Race")))
    assert "Women | 1,181 | 555 | 47.0% | 0.979" in report.text


def test_the_rule_s_own_example_by_race():
    cells = ("White", 412, 797), ("Hispanic", 204, 408), ("Black", 170, 390), ("Asian", 302, 616)
    report = audit(people(*cells, names=("Race",)).assign(Sex=lambda rows: rows.index % 2))
    expected = {"White": 1, "Hispanic": 0.97, "Black": 0.84, "Asian": 0.95}
    assert ratios(report, "Race") == pytest.approx(expected, abs=0.005)


MIXED = people(
    ("F", "A", 20, 50), ("M", "A", 25, 50), ("F", "B", 10, 40), ("M", "C", 1, 1), ("F", None, 2, 5), (None, "A", 0, 3),
    names=("Sex", "Race"),
)  # fmt: skip


def test_small_categories_keep_their_count_and_rate_and_unknowns_are_counted():
    report = audit(MIXED)
    assert ratios(report, "Sex × Race") == {"F, A": 0.8, "F, B": 0.5, "M, A": 1, "M, C": None}
    assert [r["unknown"] for r in report.results["adverse_impact"]] == [3, 5, 8]
    assert "M, C | 1 | 1 | 100.0% | Left out" in report.text
    assert ratios(audit(MIXED, {"leave_out_small": False}), "Sex × Race")["M, A"] == 0.5


def test_there_is_no_threshold_and_missing_facts_are_shown():
    report = audit(MIXED, {"audit_date": "2026-03-02"})
    assert "Date of the audit: 2026-03-02" in report.text
    assert "does not give the date of first use or the source of the data" in page_one(report)
    assert not re.search("four-fifths|4/5|significant", report.text.partition("Authorities")[0])


@pytest.mark.parametrize(("higher_is_better", "above"), [(True, [0, 1]), (False, [2, 0])])
def test_a_scoring_rate_is_strictly_beyond_everybody_s_median(higher_is_better, above):
    frame = pd.DataFrame({"Sex": [*"FFFMM", None, None], "Race": ["A", "B"] * 3 + ["A"], "Fit": [1, 2, 3, 3, 4, 5, 3]})
    report = audit(frame, decision=[], score=[{"column": "Fit", "higher_is_better": higher_is_better}])
    assert record(report, group="Sex")["median"] == 3
    assert [category["selected"] for category in record(report, group="Sex")["groups"]] == above


def test_every_record_has_its_own_identity():
    frame = MIXED.assign(Fit=MIXED.index % 9, Job=MIXED.index % 2)
    impact = {"hurdles": ["Fit", "Hired"], "local_law_144": {"sex": "Sex", "race": "Race"}}
    report = run(frame, group=COLUMNS, by="Job", score=[{"column": "Fit", "cut": 3}], impact=impact)
    identities = [(r["hurdle"], r["group"], r["subset"]) for r in report.results["adverse_impact"]]
    assert len(set(identities)) == len(identities) == 3 * 2 * 3 + 3 * 3 * 3
