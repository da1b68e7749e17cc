"""The Word and Excel writers, on a small document of awkward text."""

import datetime
import io
import time
import zipfile
from dataclasses import replace

import docx
import openpyxl
import pytest
from PIL import Image

from reportgen.document import numbers
from reportgen.document.blocks import Bullets, Callout, Column, Figure, Paragraph, Ref, Row, Section, Span, Table
from reportgen.document.custom import wording_for
from reportgen.document.outline import compose
from reportgen.study.load import build_study
from reportgen.writers import docx as word_writer
from reportgen.writers import xlsx as excel_writer

LABELS = ["=1+1", "+1", "-2", "@A1", "{=A1}", "<b>&", "<r>x</r>", "$25k-$50k", "*Other*", "Māori", "http://a.b", "007"]


def text(words):
    return (Span(words),)


def document_with(**keys):
    rows = [Row([label, numbers.decimal(-0.314)]) for label in LABELS]
    columns = [Column("Group", numeric=False), Column("Gap")]
    blocks = [
        Paragraph((Span("See "), Ref("table"), Span(" and "), Ref("figure"), Span(".\x01"))),
        Table("table", text("Gaps"), columns, [Row(["All"], "heading"), *rows], text("A note.")),
        Figure("figure", text("A line"), text("It rises."), lambda canvas: canvas.add_subplot().plot([0, 1]), 1),
        *[Bullets([text("a"), text("b")], ordered=True)] * 2,
    ]
    sections = [
        Section("findings", None, [Callout("attention", text("=Headline."), text("Body."))]),
        Section("prediction", text("Evidence"), blocks),
    ]
    decision = [{"column": "Hired", "selected": "Yes"}]
    study = build_study({"data": "x.csv", "group": [{"column": "Sex"}], "decision": decision, **keys})
    return compose(sections, study, wording_for(study), datetime.date(2026, 6, 1))


def word_of(**keys):
    return docx.Document(io.BytesIO(word_writer.write(document_with(**keys))))


def workbook_of(document):
    return openpyxl.load_workbook(io.BytesIO(excel_writer.write(document)))


def test_word_has_real_headings_captions_and_references():
    word = word_of()
    styles = {paragraph.text: paragraph.style.name for paragraph in word.paragraphs}
    assert styles["1\N{EN SPACE}Prediction by group"] == "Heading 1"
    assert styles["1.1\N{EN SPACE}Evidence"] == "Heading 2"
    assert styles["Table 1. Gaps"] == styles["Figure 1. A line"] == "Caption"
    assert "See Table 1 and Figure 1. " in styles
    fields = [code.split() for code in word.element.xpath("//w:instrText/text()")]
    assert {"TOC", "SEQ", "REF"} <= {field[0] for field in fields}
    assert {field[1] for field in fields if field[0] == "REF"} <= set(word.element.xpath("//w:bookmarkStart/@w:name"))
    assert word.element.xpath("//wp:docPr/@descr") == ["It rises."]


def test_word_tables_repeat_their_heads_and_keep_labels_as_typed():
    table = word_of().tables[0]
    assert [bool(row._tr.xpath("w:trPr/w:tblHeader")) for row in table.rows[:2]] == [True, False]
    assert [[cell.text for cell in row.cells] for row in table.rows[2:]] == [[label, "−0.31"] for label in LABELS]


def test_each_numbered_list_in_word_counts_on_its_own():
    first, second, third, fourth = word_of().element.xpath("//w:numPr/w:numId/@w:val")
    assert first == second != third == fourth


@pytest.mark.parametrize("logo", ["logo.png", "logo.svg"])
def test_word_takes_the_look(tmp_path, logo):
    Image.new("RGB", (200, 100)).save(tmp_path / "logo.png")
    (tmp_path / "logo.svg").write_text('<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 20 10"/>')
    look = {"paper": "a4", "accent": "#702030", "legend": "A & B", "case_caption": "A v. B", "draft": True}
    word = word_of(look=look | {"logo": tmp_path / logo}, made_up=True)
    (section,) = word.sections
    assert round(section.page_width.mm) == 210
    assert str(word.styles["Heading 1"].font.color.rgb) == "702030"
    assert word.inline_shapes[0].width / word.inline_shapes[0].height == pytest.approx(2, rel=1e-4)
    assert word.paragraphs[0].text == "A v. B"
    assert any(paragraph.text.startswith("Made-up data.") for paragraph in word.paragraphs)
    assert section.footer.paragraphs[0].text == section.first_page_footer.paragraphs[0].text == "A & B"
    assert all('"DRAFT"' in header._element.xml for header in (section.header, section.first_page_header))
    assert "DRAFT" not in word_of().sections[0].header._element.xml


def test_excel_keeps_users_text_as_text():
    document = document_with(title="=SUM(A1)")
    workbook = workbook_of(document)
    assert [cell.value for cell in workbook["Table 1"]["A"][3:-2]] == LABELS
    findings = [cell.value for cell in workbook["Findings"]["A"]]
    assert {"=SUM(A1)", "=Headline. Body."} <= set(findings)
    assert any("not legal advice" in line for line in findings if line)
    with zipfile.ZipFile(io.BytesIO(excel_writer.write(document))) as package:
        assert not any(b"<f>" in package.read(name) or b"<f " in package.read(name) for name in package.namelist())


def test_excel_numbers_are_unrounded():
    cell = workbook_of(document_with())["Table 1"]["B4"]
    assert (cell.value, cell.data_type) == (-0.314, "n")


def test_every_sheet_carries_the_legend_and_the_notice():
    for sheet in workbook_of(document_with(made_up=True, look={"legend": "Confidential"})):
        assert sheet["A1"].value == "Confidential"
        assert sheet["A2"].value.startswith("Made-up data.")


def test_a_reworded_label_still_makes_a_sheet_name():
    document = document_with()
    exhibits = {key: f"Exhibit: [{'long ' * 9}] {name}" for key, name in document.exhibits.items()}
    assert workbook_of(replace(document, exhibits=exhibits)).sheetnames[2].endswith("Table 1")


@pytest.mark.parametrize(
    ("number", "expected"),
    [
        (numbers.decimal(-1234.5), '#,##0.00;"−"#,##0.00'),
        (numbers.decimal(-0.001), "0.00;0.00"),
        (numbers.decimal(0.3, signed=True), '+0.00;"−"0.00'),
        (numbers.coefficient(0.45), '.00;"−".00'),
        (numbers.percent(0.125, 1), '0.0%;"−"0.0%'),
        (numbers.Number(0.0002, "<.001"), r"\<\.\0\0\1;\<\.\0\0\1"),
    ],
)
def test_number_formats(number, expected):
    assert excel_writer.number_format(number) == expected


@pytest.mark.parametrize("writer", [word_writer, excel_writer])
def test_the_bytes_do_not_depend_on_the_clock(writer, monkeypatch):
    first = writer.write(document_with())
    monkeypatch.setattr(time, "time", lambda: 2e9)
    assert writer.write(document_with()) == first
    core = zipfile.ZipFile(io.BytesIO(first)).read("docProps/core.xml")
    assert core.count(b"2026-06-01T00:00:00Z") == 2
