"""The formats give the same numbers, and the kinds the same conclusions and caveats."""

import io
import re
import tomllib
from collections import Counter
from decimal import ROUND_HALF_UP, Decimal
from pathlib import Path

import docx
import lxml.html
import openpyxl
import pypdf
import pytest

import reportgen
from reportgen.document.blocks import Ref
from reportgen.document.walk import blocks_in, texts_in

EXAMPLES = Path(__file__).parents[2] / "examples"
NUMBER = re.compile(r"[−+]?(?:\d+(?:,\d{3})*(?:\.\d+)?|\.\d+)%?")


def study_of(example, **keys):
    study = tomllib.loads((EXAMPLES / f"{example}.toml").read_text(encoding="utf-8"))
    return study | keys | {"data": str(EXAMPLES / study["data"])}


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    out = tmp_path_factory.mktemp("report")
    reportgen.run(
        study_of("compliance", look={}, group=[{"column": "Sex"}]), out=out, formats=["html", "pdf", "docx", "xlsx"]
    )
    return {path.suffix[1:]: path.read_bytes() for path in out.glob("report.*")}


@pytest.fixture(scope="module")
def page(files):
    return lxml.html.fromstring(files["html"])


def lines_of(page):
    tags = {"p", "li", "td", "th", "h1", "h2", "h3", "h4", "h5"}
    return [each.text_content() for each in page.body.iter() if each.tag in tags or "entry" in each.classes]


def numbers_in(lines):
    return NUMBER.findall("\n".join(lines))


def test_word_has_the_numbers_of_the_html_in_the_same_order(files, page):
    word = docx.Document(io.BytesIO(files["docx"]))
    lines = [paragraph.text for paragraph in word.element.xpath("//w:p")]
    assert len(numbers_in(lines)) > 500
    assert numbers_in(lines) == numbers_in(lines_of(page))


def test_the_pdf_has_the_numbers_of_the_html(files, page):
    # By default pypdf runs close cells together.
    pages = [each.extract_text(extraction_mode="layout") for each in pypdf.PdfReader(io.BytesIO(files["pdf"])).pages]
    printed, expected = Counter(numbers_in(pages)), Counter(numbers_in(lines_of(page)))
    assert not expected - printed
    # Pages add their own numbers, and repeat running heads and the heads of tables.
    heads = numbers_in(each.text_content() for each in page.xpath("//thead//th | //h1 | //h2 | //h3"))
    assert set(printed - expected) <= {*heads, *map(str, range(1, len(pages) + 1))}


def as_excel_shows(cell):
    if cell.data_type != "n" or cell.value is None:
        return cell.value or ""
    pattern = cell.number_format.split(";")[cell.value < 0]
    if pattern.startswith("\\"):
        return pattern[1::2]
    sign, digits, percent = re.fullmatch(r"([+−]?)([#,0.]+)(%?)", pattern.replace('"', "")).groups()
    value = abs(Decimal(f"{cell.value:.15g}")) * (100 if percent else 1)
    value = value.quantize(Decimal(1).scaleb(-len(digits.partition(".")[2])), ROUND_HALF_UP)
    shown = f"{value:,f}" if "," in digits else f"{value:f}"
    return sign + (shown.removeprefix("0") if digits.startswith(".") else shown) + percent


def test_excel_shows_every_table_of_the_html_cell_for_cell(files, page):
    findings, _, *sheets = openpyxl.load_workbook(io.BytesIO(files["xlsx"]))
    for sheet, table in zip(sheets, page.xpath("//table"), strict=True):
        expected = [[cell.text_content() for cell in row] for row in table.iter("tr")]
        rows = list(sheet.iter_rows(min_row=3, max_row=len(expected) + 2))
        assert [
            [as_excel_shows(cell) for cell in row[: len(cells)]] for row, cells in zip(rows, expected, strict=True)
        ] == expected
    summary = [cell.value for cell in findings["A"][5:] if cell.value]
    assert set(summary) <= set(lines_of(page))


def passages_of(example, kind):
    """Every text of the report's body. Exhibits are named by key, since the kinds number them differently."""
    document = reportgen.run(study_of(example, kind=kind, text={})).document
    return Counter(
        "".join(span.key if isinstance(span, Ref) else span.text for span in text)
        if isinstance(text, tuple)
        else str(text)
        for block in blocks_in(chapter for chapter in document.chapters if chapter.title[0].text != "Record of the run")
        for text in texts_in(block)
    )


@pytest.mark.parametrize("example", ["consultant", "items"])
def test_no_kind_drops_a_conclusion_or_caveat(example):
    appendix = passages_of(example, "appendix")
    assert appendix.total() > 100
    assert not appendix - passages_of(example, "compliance")
    assert not appendix - passages_of(example, "consultant")
