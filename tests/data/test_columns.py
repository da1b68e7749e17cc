import itertools

import numpy as np
import pytest
from data.made_up import labels, numbers, read, refusal, table

from reportgen.data.wild import wild_values


def group_of(cells, **keys):
    return read(table(group=cells), group=keys).groupings[0]


def test_spellings_merge_under_the_commonest():
    assert labels(group_of(["White", " white", "WHITE.", "White", "Non White", "non  white", "Non White"]))[:7] == [
        *["White"] * 4,
        *["Non White"] * 3,
    ]
    assert group_of(["Māori", "Ma\N{COMBINING MACRON}ori", "1.0", "1", "01"]).labels == ("01", "1", "Māori")


def test_labels_merge_codes_and_may_list_unused_ones():
    grouping = group_of([1, 2, 3, 9], labels={1: "White", 2: "Other", 3: "Other", 4: "Asian"}, missing=[9], reference=1)
    assert labels(grouping)[:4] == ["White", "Other", "Other", None]
    assert (grouping.reference, grouping.reference_by_size) == ("White", False)


def test_a_mistyped_label_is_refused():
    assert 'Did you mean "White"?' in refusal(
        table(group=["White", "B"]), group={"labels": {"Whte": "W", "B": "Black"}}
    )
    assert 'Did you mean "White"?' in refusal(table(group=["White", "B"]), group={"reference": "Whte"})


@pytest.mark.parametrize(
    "answer", ["Declined", "Decline to self-identify", "Prefer not to say", "I do not wish to answer", "Not disclosed"]
)
def test_people_who_declined_are_unknown(answer):
    assert labels(group_of([answer, "NA", "None", ""]))[:4] == [None, "NA", "None", None]
    assert answer in group_of([answer, "A"], keep=[answer]).labels


def test_the_default_reference_is_the_largest_and_then_the_first():
    assert group_of(["B", "B", "A", "C"]).reference == "B"
    assert group_of(["B", "A"]).reference == "A"


def test_bands():
    grouping = group_of([39.9, 40, 54, 55, None, "Declined", 25], bands=[40, 55])
    assert grouping.labels == ("Under 40", "40 to under 55", "55 and over")
    assert grouping.codes[:6].tolist() == [0, 1, 1, 2, -1, -1]
    assert "missing = [999]" in refusal(table(group=[30, 35, 45, 50, 999]), group={"bands": [40]})


def test_crossed_groups_use_their_parts_labels():
    groups = [{"column": "sex", "label": "Sex", "labels": {1: "Men", 2: "Women"}}, {"columns": ["group", "Sex"]}]
    crossed = read(table(sex=[1, 2, None, 2]), group=groups).groupings[1]
    assert crossed.name == "group by Sex"
    assert labels(crossed)[:4] == ["A, Men", "A, Women", None, "B, Women"]


def test_a_name_column_is_refused_without_printing_a_name():
    message = refusal(table(group=[f"Person {at}" for at in range(40)]))
    assert "names" in message
    assert "Person" not in message


def test_a_subtotal_is_not_a_group():
    assert '"A Total" looks like a total' in refusal(table(group=["A", "A Total", "B", "B"]))


def wild_by_definition(values):
    distinct = sorted(set(values))
    for size in range(max(3, -(-len(distinct) // 2)), len(distinct)):
        for start in range(len(distinct) - size + 1):
            rest = distinct[start : start + size]
            others = [value for value in distinct if value not in rest]
            if all(max(rest[0] - value, value - rest[-1]) > 2 * (rest[-1] - rest[0]) for value in others):
                return others
    return []


def test_wild_values_agree_with_their_definition():
    rng = np.random.default_rng(3)
    found = 0
    for size, _ in itertools.product(range(1, 12), range(60)):
        values = (rng.standard_cauchy(size) * 3).round()
        assert wild_values(values).tolist() == wild_by_definition(values.tolist())
        found += bool(len(wild_values(values)))
    assert found > 100


def test_wild_values_at_both_ends_can_be_declared():
    frame = table(rating=[1, 2, 3, 4, 5, 999, -99])
    assert 'row 7 (case 6), column "rating": "999"' in refusal(frame)
    assert "missing = [-99, 999]" in refusal(frame)
    assert numbers(read(frame, criterion={"missing": [-99], "keep": [999]}).criteria[0].values)[5:7] == [999, None]


def test_a_cut_or_range_off_the_scale():
    assert "stores 85% as 0.85" in refusal(table(score=[0.5, 0.7, 0.9]), score={"cut": 70})
    assert "range = [0.1, 0.9] lies outside" in refusal(table(), score={"range": [0.1, 0.9]})


def test_sums_that_equal_the_cut_on_paper_pass_it():
    first, second = np.arange(400, 1000) / 10, (7000 - 8 * np.arange(400, 1000)) / 20
    assert (0.8 * first + 0.2 * second < 70).any()
    frame = table(600, a=first, b=second)
    assert set(read(frame, score=[{"weights": {"a": 0.8, "b": 0.2}, "cut": 70}]).scores[0].values) == {70}


def test_standardized_parts():
    frame = table(other=[1, 5, None, 2])
    z = (frame[["score", "other"]] - frame[["score", "other"]].mean()) / frame[["score", "other"]].std()
    score = read(frame, score=[{"weights": {"score": 2, "other": -1}, "standardize": True}]).scores[0]
    np.testing.assert_allclose(score.values, 2 * z["score"] - z["other"], atol=1e-12)
    assert numbers(score.parts[1].values)[:4] == [1, 5, None, 2]


def test_items_and_their_total():
    keys = {"items": {"domains": {"One": ["a"], "Two": ["b"]}}, "score": [{"from_items": True}]}
    assert numbers(read(table(a=[0, 1, 2], b=[1, None, 1]), **keys).scores[0].values)[:3] == [1, None, 3]
    assert numbers(read(table(a=[True, False], b=[1, 1, 0]), **keys).scores[0].values)[:3] == [2, 1, 1]
    for cell in (-1, 0.5):
        assert f'row 3 (case 2), column "b": "{cell}"' in refusal(table(a=[0, 1], b=[1, cell]), **keys)


def test_a_missing_mark_is_not_a_failure():
    criterion = read(table(rating=["Yes", "no", "NA", "YES"]), criterion={"success": "yes"}).criteria[0]
    assert numbers(criterion.values)[:4] == [1, 0, None, 1]
    assert 'add success = "Yes"' in refusal(table(rating=["Yes", "No"]))


def test_decisions():
    def decision(**keys):
        return [{"column": "hired", "selected": "Yes", **keys}]

    assert not read(table(hired=["No"]), decision=decision()).decisions[0].selected.any()
    assert 'no value "Yes"' in refusal(table(hired=["Hired", "No"]), decision=decision())
    assert '"Y" reads as a yes' in refusal(table(hired=["Yes", "No", "Y"]), decision=decision())
    assert "a blank may mean not selected" in refusal(table(hired=["Yes", ""]), decision=decision())
    for blank, value in (("not selected", 0), ("missing", None)):
        selected = read(table(hired=["Yes", ""]), decision=decision(blank=blank)).decisions[0].selected
        assert numbers(selected)[:2] == [1, value]


def test_covariates():
    frame = table(site=["North", "NA"], grade=[1, 2, "NA"], tenure=[1, 2, -99])
    site, grade, tenure = read(
        frame, covariates=["site", "grade", "tenure"], categorical="grade", missing=-99
    ).covariates
    assert (site.labels, grade.labels, numbers(tenure.values)[:3]) == (("NA", "North"), ("1", "2"), [1, 2, None])
    assert '"1O" is not a number' in refusal(table(tenure=[1, 2, 3, "1O"]), covariates=["tenure"])


def test_applicants_by_default_only_if_a_scored_person_has_no_criterion():
    assert not read(table(score=[1, 2, None], rating=[1, 2, None])).applicants
    assert read(table(rating=[1, 2, None])).applicants
    assert not read(table(rating=[1, 2, None]), sample="selected").applicants
    assert not read(table(second=[1, None]), criterion=[{"column": "rating"}, {"column": "second"}]).applicants
