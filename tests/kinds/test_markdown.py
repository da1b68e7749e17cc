import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reportgen.document.blocks import Bullets, Paragraph, Span, Table, plain
from reportgen.document.markdown import blocks
from reportgen.document.numbers import Number
from reportgen.document.walk import texts_in


def parsed(markdown):
    return blocks(markdown, "key", (Span("Caption"),))


def words(markdown):
    return [plain(text) for block in parsed(markdown) for text in texts_in(block)]


def test_paragraphs_keep_their_emphasis():
    first, second = parsed("One *two*\nthree.\n\n**Four**")
    assert plain(first.text) == "One two three."
    assert Span("two", italic=True) in first.text
    assert second == Paragraph((Span("Four", bold=True),))


@pytest.mark.parametrize(
    "text",
    [
        "<b>bold</b> &amp; <script>x</script>",
        "[a link](https://example.com) and <https://example.com>",
        "![a picture](logo.png)",
        "$25k-$50k, _other, snake_case_name and {slot}",
        "`code` and Māori",
        "[note]: a line that looks like a link's definition",
    ],
)
def test_markup_that_is_not_supported_prints_as_typed(text):
    assert words(text) == [text]


def test_indented_text_is_read_like_any_other():
    bullets, ordered = parsed("\n    - a\n    - b\n\n    1. c\n    2. d\n    ")
    assert bullets == Bullets([(Span("a"),), (Span("b"),)])
    assert ordered == Bullets([(Span("c"),), (Span("d"),)], ordered=True)


def test_a_forced_break_starts_a_line():
    assert words("Testing office  \n1 Main Street") == ["Testing office", "1 Main Street"]


def test_a_list_keeps_the_numbers_and_levels_that_were_typed():
    assert words("2019. The study began.") == ["2019. The study began."]
    assert words("1. a\n   - b\n2. c") == ["1. a", "- b", "2. c"]
    assert words("1. a\n3. b") == ["1. a", "3. b"]


def test_a_table_holds_numbers_as_numbers_and_codes_as_text():
    (table,) = parsed("| Task | Share | Code |\n|---|--:|---|\n| Plans | 12.5% | 007 |\n| Sells | -1,200 | 12 |")
    assert isinstance(table, Table)
    assert [column.numeric for column in table.columns] == [False, True, False]
    assert [row.cells[1] for row in table.rows] == [Number(0.125, "12.5%"), Number(-1200, "-1,200")]


def test_a_row_with_too_many_cells_loses_none():
    assert "extra" in " ".join(words("| a | b |\n|---|---|\n| 1 | 2 | extra |"))


PIECES = ["word", " ", "\n", "\n\n", "*", "**", "- ", "|", "|---|", "# ", "    ", "\\", "<", "[", "](", ")", "> ", "_"]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_no_word_is_lost(markdown):
    assert len(re.findall("word", " ".join(words(markdown)))) == markdown.count("word")
