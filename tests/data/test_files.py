import openpyxl
import pandas as pd
import pyreadstat
import pytest
from data.made_up import labels, numbers, read, refusal, table

from reportgen.data.limits import LIMITS

HEADER = "score,rating,group\n"


def scores_of(file, cells, separator=";", **keys):
    rows = [f"score{separator}rating{separator}group", *(f"{cell}{separator}3{separator}A" for cell in cells)]
    return numbers(read(file("\n".join(rows)), **keys).scores[0].values)


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1.234,5", "980"], [1234.5, 980]),
        (["1,234.5", "980"], [1234.5, 980]),
        (["1,234", "2,345"], [1.234, 2.345]),
        (["1\N{NO-BREAK SPACE}234,5", "−2"], [1234.5, -2]),
        (["85%", "90 %", "0"], [85, 90, 0]),
        (["$1,200.50", "-$3", "7"], [1200.5, -3, 7]),
        (["１２", "+1e2", ".5"], [12, 100, 0.5]),
        (["NA", " n/a ", ".", "-", "#N/A", "4"], [None] * 5 + [4]),
    ],
)
def test_spellings_of_numbers(file, cells, values):
    assert scores_of(file, cells) == values


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["1.234", "980"], 'row 2, column "score": "1.234" could have a decimal mark or a thousands separator'),
        (["1,200", "980"], "could have a decimal mark"),
        (["1.5", "2.5", "3,5"], 'row 4, column "score": "3,5" uses another decimal mark'),
        (["1,5", "31.01.2024"], '"31.01.2024" is not a number'),
        (["85%", "0,9"], '"0,9" has no percent sign'),
        (["$5", "€6"], '"€6" is not a number'),
        (["1", "inf"], 'row 3, column "score": "inf" is not'),
        (["1", "1e400"], "is not a usable number"),
        (["1", "#REF!"], '"#REF!" is not a number'),
    ],
)
def test_doubtful_numbers_are_refused(file, cells, message):
    assert message in refusal(file("\n".join(["score;rating;group", *(f"{cell};3;A" for cell in cells)])))


def test_a_list_of_codes_does_not_set_the_decimal_mark(file):
    dataset = read(file('score,rating,group\n3.456,2,"1,3"\n2.125,3,2\n'))
    assert numbers(dataset.scores[0].values) == [3.456, 2.125]


def test_the_study_can_settle_the_decimal_mark(file):
    assert scores_of(file, ["1.234", "980"], decimal=",") == [1234, 980]
    assert scores_of(file, ["1.234", "980"], decimal=".") == [1.234, 980]


def test_rows_are_numbered_as_in_a_spreadsheet(file):
    text = 'Title\n\nscore,rating,group\n1,2,"two\nlines"\n\n4O,2,A\n'
    assert 'row 6, column "score": "4O"' in refusal(file(text))
    assert 'row 6, column "score": "4O"' in refusal(file(text + "1,2\n"))
    assert 'row 3 (case 2), column "score": "x"' in refusal(table(score=[1, "x", 2, 3, 4]))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEADER + "1,2,A\n1,5,2,B\n", "row 3 has 4 cells, but the header has 3"),
        (HEADER + "1,2,A,\n1,5,2,B\n", "row 3 has 4 cells, but the header has 3"),
        (HEADER + '1,2,"A\n3,4,B\n5,6,B"\n7,8,A\n', 'row 2, column "group": a quote opens this cell'),
        (HEADER + '1,2,A\n1,2,"A\n3,4,B\n', "row 3"),
        ("score rating group\n1 2 A\n1 B\n", "row 3 has 2 cells"),
        ("score,rating,group,score \n1,2,A,3\n", '2 columns are called "score"'),
        ("scor,rating,group\n1,2,A\n", 'has no column "score". Did you mean "scor"?'),
        (HEADER, "no rows of data"),
        ("", "is empty"),
        (b"PK\x03\x04 cut short", "damaged"),
        (b"$FL2 cut short", "damaged"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "cannot be read as text"),
    ],
)
def test_broken_files(file, text, message):
    assert message in refusal(file(text))


def test_a_missing_file_suggests_its_neighbour(file):
    assert 'Did you mean "data.csv"?' in refusal(file(table()).with_name("dta.csv"))


def test_a_backslash_that_toml_took_for_an_escape():
    assert "forward slashes" in refusal("data\new.csv")


def test_spaces_and_row_names_as_r_writes_them(file):
    dataset = read(file('"score" "rating" "group"\n"1" 5.5 NA "New York"\n"2" 6 3 "B"\n'))
    assert numbers(dataset.scores[0].values) == [5.5, 6]
    assert labels(dataset.groupings[0]) == ["New York", "B"]


def test_an_accent_far_down_a_windows_file(file):
    text = HEADER + "1,2,White\n" * 30_000 + "3,4,Métis\n5,6,Québécois\n"
    assert read(file(text.encode("cp1252"))).groupings[0].labels == ("Métis", "Québécois", "White")


@pytest.mark.parametrize("label", ["Métis", "Männer", "Don’t know", "Åland", "Français"])
def test_one_accented_word_among_numbers(file, label):
    text = table(group=["A", label]).to_csv(index=False)
    assert read(file(text.encode("cp1252"))).groupings[0].labels == ("A", label)


def test_another_code_page_can_be_named(file):
    text = table(group=["女性", "男性"]).to_csv(index=False)
    assert read(file(text.encode("shift_jis")), encoding="shift_jis").groupings[0].labels == ("女性", "男性")


def test_totals_notes_and_repeated_headers_are_not_people(file):
    header = "name,score,rating,group\n"
    text = header + "----,--,--,--\na,1,2,A\n" + header + "b,3,4,B\nTotal,4,6,\nAverage,2,3,\n\nSource: HR system\n"
    dataset = read(file(text))
    assert numbers(dataset.scores[0].values) == [1, 3]
    assert dataset.account.file.note_rows == (2, 4, 6, 7, 9)


def test_a_last_row_that_only_looks_like_a_note_is_a_person(file):
    assert read(file("level,score,rating,group\nHigh,1,2,A\nAverage,3,4,B\n")).people == 2
    assert read(file("name,score,rating,group\nAda,1,2,1\nMax,3,4,2\n")).people == 2
    assert read(file("group,score,rating\nA,1,2\nNative American,,\n")).people == 2


def workbook(tmp_path, merge=None, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    if merge:
        sheet.merge_cells(merge)
    book.save(tmp_path / "book.xlsx")
    return tmp_path / "book.xlsx"


ROWS = [["score", "rating", "group"], [1.234, 2, 1], ["2,5", 3, "1"], [3, None, 2]]


def test_the_sheet_with_the_columns_is_found(tmp_path):
    dataset = read(workbook(tmp_path, Notes=[["About this file"]], Empty=[], Data=ROWS))
    assert numbers(dataset.scores[0].values) == [1.234, 2.5, 3]
    assert labels(dataset.groupings[0]) == ["1", "1", "2"]


def test_two_sheets_that_fit_need_a_name(tmp_path):
    path = workbook(tmp_path, First=ROWS, Second=ROWS[:3])
    assert 'several sheets: "First", "Second"' in refusal(path)
    assert read(path, sheet="second").people == 2
    assert 'Did you mean "Second"?' in refusal(path, sheet="Secnd")


def test_a_workbook_error_is_not_a_blank(tmp_path):
    assert 'row 5, column "rating": "#REF!"' in refusal(workbook(tmp_path, Data=[*ROWS, [4, "#REF!", 2]]))


def test_a_merged_cell_holds_for_all_its_rows(tmp_path):
    path = workbook(tmp_path, merge="C4:C5", Data=[*ROWS, [4, 5, None]])
    assert labels(read(path).groupings[0]) == ["1", "1", "2", "2"]


def test_spss_labels_and_declared_missing_values(tmp_path):
    pyreadstat.write_sav(
        table(score=[1, 2, 3, 4, -9], group=[1, 2, 3, 4, 9], level=[1, 2], age=[30, 41, 52, 99]),
        path := tmp_path / "a.sav",
        column_labels={"score": "Reasoning test"},
        variable_value_labels={
            "score": {1: "Lowest"},
            "group": {1: "White", 2: "Other", 3: "Other", 9: "Not asked"},
            "level": {1: "Junior", 2: "Senior"},
            "age": {99: "Not asked"},
        },
        missing_ranges={"score": [-9], "group": [{"lo": 8, "hi": 9}], "age": [99]},
    )
    dataset = read(path, group={"reference": 1}, covariates=["level", "age"])
    assert numbers(dataset.scores[0].values)[:5] == [1, 2, 3, 4, None]
    assert labels(dataset.groupings[0])[:5] == ["White", "Other (2)", "Other (3)", "4", None]
    assert dataset.groupings[0].reference == "White"
    assert dataset.covariates[0].labels == ("Junior", "Senior")
    assert numbers(dataset.covariates[1].values)[:4] == [30, 41, 52, None]
    assert (dataset.scores[0].name, dataset.account.titles) == ("score", {"score": "Reasoning test"})


def test_a_single_precision_score_equals_its_cut(tmp_path):
    frame = table(score=[3.1, 3.0, 3.2]).astype({"score": "float32"})
    frame.to_stata(tmp_path / "a.dta")
    frame.to_parquet(tmp_path / "a.parquet")
    for data in (tmp_path / "a.dta", tmp_path / "a.parquet", frame):
        assert numbers(read(data, score={"cut": 3.1}).scores[0].values)[:3] == [3.1, 3.0, 3.2]


def test_every_kind_of_frame_column_and_the_frame_is_untouched():
    frame = table(score=[1, None, 3], group=["A", None, "B"], rating=[True, False, None], id=range(40))
    frame = frame.astype({"score": "Int64", "group": "category", "rating": "boolean"}).set_index("id")
    before = frame.copy()
    dataset = read(frame, criterion={"success": True}, id="id")
    assert numbers(dataset.scores[0].values)[:3] == [1, None, 3]
    assert numbers(dataset.criteria[0].values)[:3] == [1, 0, None]
    assert labels(dataset.groupings[0])[:3] == ["A", None, "B"]
    pd.testing.assert_frame_equal(frame, before)


@pytest.mark.parametrize("limit", ["megabytes", "rows", "columns", "groups", "subsets", "comparisons"])
def test_limits(file, monkeypatch, limit):
    monkeypatch.setitem(LIMITS, limit, 0 if limit == "megabytes" else 2)
    path = file(table(200, group=list("ABC"), job=list("xyzw")))
    assert f"{limit}, which is the limit" in refusal(path, by="job")
