"""Rates, comparators, hurdles and strata: the records, and the sentences made from them."""

import re

import numpy as np
import pandas as pd
import pytest
from impact.impact_studies import DECISION, groups, page_one, people, record, run, tones

from reportgen.errors import InputError

SITES = {"decision": [DECISION | {"strata": "Site"}]}


def at_sites(*cells):
    return people(*cells, names=("Site", "Group"))


def test_exactly_four_fifths_is_not_below():
    report = run(people(("Men", 75, 100), ("Women", 60, 100)))
    assert groups(report)["Women"]["below_four_fifths"] is False
    assert "significantly lower rate than Men, though at no less than four-fifths" in page_one(report)
    assert "The two measures disagree" in report.text


def test_a_ratio_just_below_never_prints_as_four_fifths():
    report = run(people(("Men", 49, 100), ("Women", 39, 100)))
    assert "an impact ratio of 0.796" in page_one(report)
    assert "less than four-fifths of the rate of Men, though not by a statistically significant" in page_one(report)


@pytest.mark.parametrize(
    ("cells", "comparator"),
    [
        ([("A", 5, 10), ("B", 20, 40), ("C", 10, 50)], "B"),
        ([("A", 10, 20), ("B", 10, 20)], "A"),
        ([("A", 2, 2), ("B", 49, 98)], "A"),
        ([("A", 2, 2), ("B", 49, 99)], "B"),
    ],
)
def test_the_comparator(cells, comparator):
    assert record(run(people(*cells)))["comparator"] == comparator


def test_p_is_adjusted_over_all_pairs_and_groups_meet_the_reference():
    report = run(people(("A", 30, 50), ("B", 50, 100), ("C", 18, 50), ("D", 25, 50)))
    found = groups(report)
    assert found["C"]["adjusted_p"] == pytest.approx(6 * found["C"]["fisher_p"])
    assert found["A"]["against_reference"]["ratio"] == pytest.approx(1.2)
    assert "not significant after allowing for the number of groups" in page_one(report)
    assert "A against B | 1.20" in report.text


@pytest.mark.parametrize(
    ("cells", "ratio", "words"),
    [
        ([("A", 0, 40), ("B", 0, 30)], None, "none of the 70 applicants of known Group were selected"),
        ([("A", 40, 40), ("B", 30, 30)], 1, "equal only because nobody was screened out"),
        ([("A", 0, 90), ("B", 1, 1)], None, "belong to groups with under 2%"),
        ([("A", 20, 40), ("B", 0, 1)], 0, "The group has one person"),
        ([("A", 10, 20), ("B", 9, 20)], 0.9, "too small to rule out such a gap"),
    ],
)
def test_data_that_cannot_tell_are_never_an_all_clear(cells, ratio, words):
    report = run(people(*cells))
    assert groups(report)["B"]["impact_ratio"] == ratio
    assert words in page_one(report)
    assert tones(report) == ["open"]


def test_only_a_precise_ratio_is_clear():
    assert tones(run(people(("A", 500, 1000), ("B", 495, 1000)))) == ["clear"]


def test_unknown_people_are_counted_and_bound_the_ratio():
    report = run(people(("A", 500, 1000), ("B", 495, 1000), (None, 150, 300)))
    assert record(report)["uncounted"]["unknown_group"] == {"n": 300, "selected": 150}
    assert groups(report)["B"]["unknown_range"] == pytest.approx([495 / 650, 645 / 500])
    assert "could move the ratio to anywhere from 0.76 to 1.29" in page_one(report)
    assert tones(report) == ["open"]


def test_admissions_has_the_ratio_without_the_rule():
    frame = people(("A", 60, 100), ("B", 30, 100), ("C", 50, 100)).assign(Test=np.arange(300) % 47)
    report = run(frame, setting="admissions", score=[{"column": "Test", "cut": 30}])
    assert "an impact ratio of 0.50" in page_one(report)
    assert not re.search("four-fifths|4/5", report.text)


def test_a_score_at_the_cut_passes_in_either_direction():
    frame = pd.DataFrame({"Group": ["A"] * 4 + ["B"] * 4, "Time": [1, 2, 3, 4, 3, 4, 5, None]})
    for higher_is_better, passed in ((True, [2, 3]), (False, [3, 1])):
        report = run(frame, decision=[], score=[{"column": "Time", "cut": 3, "higher_is_better": higher_is_better}])
        assert [group["selected"] for group in record(report)["groups"]] == passed
        assert record(report)["uncounted"]["no_value"] == 1


def test_a_weighted_sum_that_equals_the_cut_on_paper_passes():
    frame = pd.DataFrame({"Group": list("AABB"), "X": [0.7, 0.1, 0.7, 0.9], "Y": [0.1, 0.1, 0.1, 0.2]})
    report = run(frame, decision=[], score=[{"label": "Total", "weights": {"X": 1, "Y": 1}, "cut": 0.8}])
    assert [group["selected"] for group in record(report)["groups"]] == [1, 2]


def test_pass_rates_of_the_selected_are_no_finding():
    frame = pd.DataFrame({"Group": ["A", "B"] * 50, "Test": np.arange(100) % 2 * -20 + np.arange(100)})
    report = run(frame, decision=[], sample="selected", score=[{"column": "Test", "cut": 50}])
    assert record(report)["descriptive"]
    assert "only describe this sample" in page_one(report)
    assert "impact ratio of" not in report.text


FUNNEL = pd.DataFrame(
    [("A", 80, "Yes")] * 6
    + [("A", 80, "No")] * 2
    + [("A", 40, "No"), ("A", 40, "Yes"), ("A", None, "Yes")]
    + [("B", 80, "Yes")] * 3
    + [("B", 80, "No"), ("B", 80, None), ("B", 40, None)]
    + [("B", 40, "No")] * 4,
    columns=["Group", "Test", "Hired"],
)
TEST = {"score": [{"column": "Test", "cut": 60}]}


def counts(report, hurdle):
    return [(group["selected"], group["n"]) for group in record(report, hurdle=hurdle)["groups"]]


def test_without_an_order_each_hurdle_uses_every_row_with_a_value():
    report = run(FUNNEL, **TEST)
    assert [r["hurdle"] for r in report.results["adverse_impact"]] == ["Test", "Hired"]
    assert counts(report, "Hired") == [(8, 11), (3, 8)]


def test_ordered_hurdles_use_those_who_reached_them():
    report = run(FUNNEL, **TEST, impact={"hurdles": ["Test", "Hired"]})
    assert counts(report, "Test") == [(8, 10), (5, 10)]
    assert counts(report, "Hired") == [(7, 9), (3, 4)]
    assert counts(report, "Test + Hired") == [(7, 11), (3, 9)]
    assert "Some people (1) are marked as selected in “Hired”" in page_one(report)
    for found in report.results["adverse_impact"]:
        left = found["uncounted"]
        assert found["n"] + left["stopped_earlier"] + left["no_value"] + left["unknown_group"]["n"] == len(FUNNEL)


@pytest.mark.parametrize(
    ("impact", "words"),
    [
        ({"hurdles": ["Test", "Hierd"]}, 'Did you mean "Hired"'),
        ({"hurdles": ["Test", "Test"]}, "listed twice"),
        ({"cuts": {"Hired": [1]}}, "not a score with a cut"),
        ({"logit": ["Group", "Site"]}, '"Site", which is not'),
        ({"local_law_144": {"sex": "Group", "race": "Race"}}, "local_law_144.race"),
    ],
)
def test_a_wrong_name_is_refused(impact, words):
    with pytest.raises(InputError, match=words):
        run(FUNNEL, **TEST, impact=impact)


def test_pooling_that_reverses_the_direction_is_in_the_headline():
    frame = at_sites(("N", "Men", 240, 400), ("N", "Women", 70, 100), ("S", "Men", 10, 100), ("S", "Women", 80, 400))
    report = run(frame, **SITES)
    assert groups(report)["Women"]["within"]["reversed"]
    assert "the direction reverses for Women, and that difference is statistically significant" in page_one(report)


def test_a_gap_that_pooling_hides_needs_attention():
    frame = at_sites(("N", "Men", 320, 400), ("N", "Women", 360, 600), ("S", "Men", 120, 600), ("S", "Women", 80, 400))
    report = run(frame, **SITES)
    assert groups(report)["Women"]["impact_ratio"] == 1
    assert "same Site, there is a statistically significant difference for Women" in page_one(report)
    assert tones(report) == ["attention"]


def test_strata_that_separate_the_groups_give_no_test():
    report = run(at_sites(("N", "Men", 30, 50), ("S", "Women", 10, 50), (None, "Women", 1, 2)), **SITES)
    assert groups(report)["Women"]["mantel_haenszel"] is None
    assert record(report)["strata"]["no_stratum"] == 2
    assert "Women cannot be compared with Men among people with the same Site" in page_one(report)


def test_by_is_the_strata_of_the_pooled_record_and_subsets_reach_page_one():
    frame = at_sites(
        ("N", "A", 40, 50), ("N", "B", 20, 50), ("S", "A", 380, 900), ("S", "B", 400, 900), ("W", "A", 1, 3)
    )
    report = run(frame, by="Site")
    assert groups(report)["A"]["mantel_haenszel"] == groups(run(frame, **SITES))["A"]["mantel_haenszel"]
    assert groups(report, subset="N")["B"]["mantel_haenszel"] is None
    assert record(report, subset="W")["obstacle"] == "one_group"
    assert "Within Site, however, some differences are statistically significant" in page_one(report)
    assert tones(report) == ["attention"]


def test_the_logit_analysis_finds_a_planted_interaction():
    cells = [
        (site, sex, group, 15 if (sex, group) == ("F", "B") else 40, 80)
        for site in "NS"
        for sex in "FM"
        for group in "AB"
    ]
    frame = people(*cells, names=("Site", "Sex", "Group"))
    columns = [{"column": "Group"}, {"column": "Sex"}]
    report = run(frame, **SITES, group=columns, impact={"logit": ["Site", "Group", "Sex"]})
    assert record(report, group="Sex")["logit_analysis"] is None
    assert "The tests are statistically significant for Group, Sex and Group × Sex." in report.text
    unasked = run(frame, decision=[DECISION | {"strata": ["Sex", "Site"]}])
    assert record(unasked)["logit_analysis"] == record(report, group="Group")["logit_analysis"]


def test_many_comparisons_make_one_callout_and_a_bounded_table():
    rng = np.random.default_rng(2)
    frame = pd.DataFrame({f"T{at}": rng.normal(size=600) for at in range(5)})
    frame = frame.assign(Group=rng.choice(list("ABC"), 600), Job=rng.choice(list("wxyz"), 600))
    frame["T3"] -= 2.0 * (frame["Group"] == "C")
    report = run(frame, decision=[], by="Job", score=[{"column": f"T{at}", "cut": 0} for at in range(5)])
    assert tones(report) == ["attention"]
    assert "on T3, applicants in group “C” passed at less than four-fifths" in page_one(report)
    assert "Of 50 comparisons" in page_one(report)
    assert [len(block.rows) for block in report.summary if hasattr(block, "rows")] == [10]
