import pytest
from look import specimen

from reportgen.document.blocks import Column, Row, Table
from reportgen.document.numbers import Number
from reportgen.writers.columns import fit


def pads(*texts):
    table = Table("t", (), [Column("x")], [Row([Number(0, text)]) for text in texts])
    return [row[0] for row in fit(table, {}).pads]


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        ((".032", "<\xa0.001", "1.000"), [0, 0, 0]),
        ((".032", ".0496"), [50, 0]),
        (("1,089", "−0.53"), [124, 0]),
        (("45%", "7.5%"), [75, 0]),
    ],
)
def test_shorter_fractions_are_padded_by_the_width_of_what_they_lack(texts, expected):
    assert pads(*texts) == expected


def test_type_shrinks_before_a_table_is_split():
    fits = [fit(specimen.table(labels=["x" * 80], columns=count), {}) for count in (4, 12, 30)]
    assert fits[0].size > fits[1].size
    assert [len(each.parts) > 1 for each in fits] == [False, False, True]


def test_a_split_table_repeats_its_labels_and_keeps_every_column():
    parts = fit(specimen.table(columns=40), {}).parts
    assert {part.columns[0] for part in parts} == {0}
    assert [at for part in parts for at in part.columns[1:]] == list(range(1, 40))


def test_rows_stay_together_at_either_end_and_under_a_heading():
    rows = [Row(["x"], "heading" if at == 6 else "plain") for at in range(14)]
    groups = fit(Table("t", (), [Column("x")], rows), {}).groups
    assert [at for group in groups for at in group.rows] == list(range(14))
    assert [list(group.rows) for group in groups if group.together] == [[0, 1, 2], [6, 7], [11, 12, 13]]
