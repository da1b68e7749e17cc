import datetime

import pandas as pd
import pytest
from data.made_up import labels, numbers, read, refusal, table

from reportgen.data.account import Intake

APPLICANTS = "id,score,group\n001,1,A\n002,2,A\n003,3,B\n,4,B\n"


def test_repeats_are_refused_without_printing_the_id():
    message = refusal(table(3, id=["X17", "Y", " X17"]), id="id")
    assert "rows 2 and 4 are the same person" in message
    assert "X17" not in message


def test_blank_ids_and_long_ids_are_different_people():
    assert read(table(4, id=["", "", "NA", "NA"]), id="id").people == 4
    assert read(table(2, id=[2**60, 2**60 + 1]), id="id").people == 2


def test_repeats_averaged():
    frame = table(4, id=[1, 1, 1, 2], score=[1, 2, None, 9], group=["A", None, "A", "B"])
    dataset = read(frame, id="id", repeats="average")
    assert (numbers(dataset.scores[0].values), labels(dataset.groupings[0])) == ([1.5, 9], ["A", "B"])
    assert dataset.account.group_columns[0].groups == (Intake("A", 3, 0, 2, 1), Intake("B", 1, 0, 0, 1))
    assert "differs from row 5, which is the same person" in refusal(table(4, id=[1]), id="id", repeats="average")


def test_counts_become_people():
    dataset = read(table(3, n=[2, 0, 1], group=list("ABC")), count="n")
    assert labels(dataset.groupings[0]) == ["A", "A", "C"]
    assert dataset.groupings[0].labels == ("A", "C")
    for cell in (-1, 1.5, None):
        assert "is not a count of people" in refusal(table(n=[1, cell]), count="n")
    assert "people, which is the limit" in refusal(table(n=[10**9]), count="n")


def test_a_join_accounts_for_every_row(file):
    ratings = file("Ratings\nperson,rating\n3,30\n1,10\n7,70\n,80\n", "ratings.csv")
    dataset = read(file(APPLICANTS), id="id", join=[{"data": ratings, "id": "person"}])
    assert numbers(dataset.criteria[0].values) == [10, None, 30, None]
    (join,) = dataset.account.joins
    assert (join.file.rows, join.matched, join.unmatched, join.no_id, join.people_without) == (4, 2, 1, 1, 2)
    assert dataset.applicants


def test_ids_that_differ_by_a_leading_zero_within_a_file_stay_apart(file):
    ratings = file("id,rating\n1,10\n001,20\n", "ratings.csv")
    assert numbers(read(file(APPLICANTS), id="id", join=[{"data": ratings}]).criteria[0].values)[0] == 20


def test_several_ratings_a_person(file):
    data, join = file(APPLICANTS), {"data": file("id,year,rating\n001,2024,1\n001,2025,4\n002,2024,2\n", "b.csv")}
    assert "b.csv" in refusal(data, id="id", join=[join])
    assert numbers(read(data, id="id", join=[join], repeats="average").criteria[0].values) == [2.5, 2, None, None]
    one_year = read(data, id="id", join=[join | {"filter": {"year": 2025}}])
    assert numbers(one_year.criteria[0].values) == [4, None, None, None]


@pytest.mark.parametrize(
    ("ratings", "message"),
    [
        ("id,rating\nx,1\n", "No ID in"),
        ("id,rating,group\n1,1,A\n", 'The column "group" is in both'),
        ("id,ratng\n1,1\n", 'Did you mean "ratng"?'),
        ("id,rating\n9,1\n2,x\n1,3\n", 'b.csv, row 3, column "rating": "x"'),
    ],
)
def test_bad_joins(file, ratings, message):
    assert message in refusal(file(APPLICANTS), id="id", join=[{"data": file(ratings, "b.csv")}])


def test_a_join_can_name_its_columns(file):
    join = {"data": file("id,rating,group\n1,5,Z\n", "b.csv"), "columns": ["rating"]}
    assert read(file(APPLICANTS), id="id", join=[join]).groupings[0].labels == ("A", "B")


def test_a_filter_is_the_same_as_a_smaller_file():
    frame = table(job=["Clerk", "clerk", "Driver", "Clerk", None], year=[2023, 2024, 2025])
    dataset = read(frame, filter={"job": "Clerk", "year": {"min": 2024}})
    smaller = frame[(frame["job"].str.lower() == "clerk") & (frame["year"] >= 2024)]
    assert numbers(dataset.scores[0].values) == smaller["score"].tolist()
    assert [step.removed for step in dataset.account.file.filters] == [16, 24 - len(smaller)]
    assert read(frame, filter={"job": {"exclude": "Clerk"}}).people == 16
    assert 'Did you mean "Clerk"?' in refusal(frame, filter={"job": "Clerc"})
    assert "no row is left" in refusal(frame, filter={"year": {"min": 2030}})


@pytest.mark.parametrize(
    "dates",
    [
        ["2024-01-31", "2024-06-30 17:00", "2024-07-01", ""],
        ["1/31/2024", "6/30/2024", "7/1/2024", ""],
        ["31.01.2024", "30.06.2024", "01.07.2024", "NA"],
        ["31 Jan 2024", "30 Jun 2024", "1 Jul 2024", ""],
        pd.to_datetime(["2024-01-31 00:00", "2024-06-30 17:00", "2024-07-01 00:00", None]),
    ],
)
def test_date_filters(dates):
    first_half = {"day": {"max": datetime.date(2024, 6, 30)}}
    assert read(table(4, day=dates), filter=first_half).people == 2
    assert "day or the month first" in refusal(table(day=["1/7/2024", "2/2/2024"]), filter=first_half)


def test_alternatives_change_only_what_they_name():
    frame = table(job=["x", "x", "y", "y", "y"], group=list("AAABB"))
    alternatives = [
        {"name": "Other job", "filter": {"job": "y"}},
        {"name": "Theirs", "reference": "B", "range": [40, 60], "alpha": 0.01, "threshold": 0.5},
    ]
    other, theirs = read(frame, alternative=alternatives).alternatives.values()
    assert (other.people, other.groupings[0].reference) == (24, "A")
    assert (theirs.people, theirs.groupings[0].reference, theirs.study.alpha) == (40, "B", 0.01)
    assert (theirs.scores[0].spec.range, theirs.criteria[0].spec.threshold) == ((40, 60), 0.5)
    assert 'In the [[alternative]] "Z"' in refusal(frame, alternative=[{"name": "Z", "reference": "C"}])
