import gc
import io
import os
import re
import shutil
import subprocess
import sys
from dataclasses import replace
from importlib.resources import files

import numpy as np
import pytest
from look import specimen
from PIL import Image, ImageFilter
from pypdf import PdfReader

from reportgen.document.blocks import Column, Paragraph, Row, Table
from reportgen.document.canvas import panels
from reportgen.document.numbers import Number
from reportgen.errors import InputError
from reportgen.writers import figures, html, pdf

try:
    pdf.typesetter()
except pdf.MissingPango:
    pytest.skip("Pango is not installed", allow_module_level=True)

needs_poppler = pytest.mark.skipif(not shutil.which("pdftotext"), reason="poppler is not installed")
LABELS = ["<b>&", "$25k-$50k", "_other", "*Other*", "Māori"]


def written(document):
    return pdf.write(document, figures.render(document))


def pages(data):
    return [" ".join(page.extract_text().split()) for page in PdfReader(io.BytesIO(data)).pages]


def words(data):
    """For each page, every word with its left, top, right and bottom in points."""
    boxes = subprocess.run(
        ["pdftotext", "-bbox", "-", "-"], input=data, capture_output=True, check=True
    ).stdout.decode()
    word = re.compile(r'xMin="(.+?)" yMin="(.+?)" xMax="(.+?)" yMax="(.+?)">(.*?)</word>')
    return [[(found[4], *map(float, found[:4])) for found in word.findall(page)] for page in boxes.split("<page")[1:]]


def blank(key, height):
    return replace(specimen.figure(key), draw=lambda canvas: None, height=height)


@pytest.fixture(scope="module")
def filing():
    look = {"paper": "a4", "legend": 'Keep "private"', "draft": True, "bates_prefix": "EX-", "bates_start": 99}
    blocks = specimen.table(labels=LABELS + [f"row{at}" for at in range(70)]), specimen.figure()
    document = specimen.document(*blocks, kind="consultant", look=look)
    return document, written(document)


def test_every_page_has_its_marks(filing):
    texts = pages(filing[1])
    for at, text in enumerate(texts):
        assert all(mark in text for mark in ('Keep "private"', "DRAFT", f"EX-{99 + at:06d}"))
        assert (f"Page {at + 1} of {len(texts)}" in text) == (at > 0)
    assert round(PdfReader(io.BytesIO(filing[1])).pages[0].mediabox.width) == 595


def test_a_long_table_repeats_its_head_and_keeps_every_row(filing):
    texts = [text for text in pages(filing[1]) if "row" in text]
    assert len(texts) > 1
    assert all("Group n p Estimate" in text for text in texts)
    assert re.findall(r"row(\d+)", " ".join(texts)) == [str(at) for at in range(70)]
    assert all(label in texts[0] for label in LABELS)


def test_contents_and_bookmarks_give_the_page_of_the_heading(filing):
    texts = pages(filing[1])
    number = next(at for at, text in enumerate(texts, 1) if "The last words" in text)
    reader = PdfReader(io.BytesIO(filing[1]))
    assert reader.outline[-1].title == "2 Limits"
    assert reader.get_destination_page_number(reader.outline[-1]) + 1 == number
    assert re.search(rf"Limits {number}\b", " ".join(reader.pages[1].extract_text(extraction_mode="layout").split()))


def test_it_is_tagged_and_names_its_standards(filing):
    reader = PdfReader(io.BytesIO(filing[1]))
    metadata = reader.root_object["/Metadata"].get_data().decode()
    assert all(claim in metadata for claim in ('pdfaid:part="3"', 'pdfaid:conformance="A"', 'pdfuaid:part="1"'))
    elements = [reader.root_object["/StructTreeRoot"]]
    for element in elements:
        elements += [kid.get_object() for kid in element.get("/K", []) if not isinstance(kid, int)]
    assert [element["/Alt"] for element in elements if element.get("/S") == "/Figure"] == ["Description of figure"]
    assert {element["/A"]["/Scope"] for element in elements if element.get("/S") == "/TH"} == {"/Row", "/Column"}
    # The two running heads, the legend, the page number, the Bates number and the watermark.
    assert reader.pages[2].get_contents().get_data().count(b"/Pagination") == 6


def test_the_press_gives_the_same_bytes_and_goes_on_after_an_error(filing, tmp_path):
    document, data = filing
    with pdf.Press() as press:
        press.lay_out(specimen.document(look={"logo": tmp_path / "none.png"}))
        press.place({})
        with pytest.raises(InputError, match=r"none\.png does not exist"):
            press.collect()
        press.lay_out(document)
        press.place(figures.render(document))
        assert press.collect() == data


def test_an_abandoned_press_leaves_nothing_behind(tmp_path, monkeypatch, capfd):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    with pdf.Press() as press:
        press.lay_out(specimen.document())
    assert press._worker.returncode == 0
    assert not list(tmp_path.iterdir())
    assert capfd.readouterr() == ("", "")


def test_the_press_is_light_to_import():
    code = "import sys, reportgen.writers.pdf; sys.exit(bool({'numpy', 'pydantic', 'weasyprint'} & {*sys.modules}))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_without_pango_the_error_says_what_to_install(tmp_path, monkeypatch, capfd):
    (tmp_path / "weasyprint.py").write_text("print('banner')\nraise OSError('cannot load library')")
    monkeypatch.syspath_prepend(tmp_path)
    with pdf.Press() as press:
        press.lay_out(specimen.document())
        press.place({})
        with pytest.raises(pdf.MissingPango, match=r"(?s)Windows.*macOS.*Linux"):
            press.collect()
    assert capfd.readouterr() == ("", "")


def test_shared_styles_change_nothing_and_the_process_is_left_as_it_was(filing, tmp_path):
    document, data = filing
    (tmp_path / "empty.css").touch()
    before = gc.isenabled(), dict(os.environ)
    assert written(replace(document, look=document.look.model_copy(update={"css": tmp_path / "empty.css"}))) == data
    assert (gc.isenabled(), dict(os.environ)) == before


def test_the_engine_loads_no_file_even_if_the_markup_names_one(tmp_path, monkeypatch):
    (tmp_path / "extra.css").write_text('h1::after { content: "loaded" }')
    markup = f'<html lang=en><link rel=stylesheet href="{(tmp_path / "extra.css").as_uri()}"><h1>Title</h1>'
    monkeypatch.setattr(html, "markup", lambda *_: markup)
    assert pages(written(specimen.document(specimen.paragraph()))) == ["Title"]


def test_a_users_css_font_and_logo_are_used(tmp_path):
    (tmp_path / "extra.css").write_text('h1::after { content: " again" }')
    Image.new("RGB", (60, 20), "navy").save(tmp_path / "logo.png")
    font = files("reportgen.styles") / "fonts" / "ReportSerif4-Regular.woff2"
    data = written(specimen.document(look={"css": tmp_path / "extra.css", "logo": tmp_path / "logo.png", "font": font}))
    first = PdfReader(io.BytesIO(data)).pages[0]
    assert "A made-up study again" in pages(data)[0]
    assert (60, 20) in [image.image.size for image in first.images]
    assert any("Own" in face.get_object()["/BaseFont"] for face in first["/Resources"]["/Font"].values())


def test_a_character_that_no_font_has_is_spelled_out(caplog):
    assert "a[U+10FFFD]" in pages(written(specimen.document(specimen.table(labels=["a\U0010fffd"]))))[0]
    assert "Install a font" in caplog.text


@needs_poppler
def test_decimal_points_line_up():
    texts = [".032", "<\xa0.001", ".0496", "1,234.5", "17"]
    table = Table("t", (), [Column("x", numeric=False), Column("y")], [Row(["r", Number(0, text)]) for text in texts])
    ends = {word: right for word, _, _, right, _ in words(written(specimen.document(table)))[0]}
    digit, point = 0.497 * 9, 0.249 * 9
    places = [ends[text] - len(text.partition(".")[2]) * digit for text in (".032", ".001", ".0496", "1,234.5")]
    assert places == pytest.approx([ends["17"] + point] * 4, abs=0.1)


@needs_poppler
def test_nothing_passes_the_margin_and_no_number_is_broken():
    labels = ["W" * 80, "An eighty character label " * 3, "short"]
    tables = [specimen.table(f"t{count}", labels, count) for count in (4, 11, 30)]
    look = {"legend": "W" * 200, "bates_prefix": "W" * 24}
    document = specimen.document(*tables, Paragraph(specimen.text("W" * 200)), title="W" * 80, look=look)
    found = [word for page in words(written(document)) for word in page]
    assert all(left > 71.5 and right < 540.5 and bottom < 785 for _, left, _, right, bottom in found)
    assert sum(word == "12.62" for word, *_ in found) == 1 + 8 + 27


@needs_poppler
def test_text_fills_the_room_that_a_figure_cannot_use():
    numbered = [Paragraph(specimen.text(f"para{at} {specimen.SENTENCE * 4}")) for at in range(24)]
    blocks = [blank("a", 6), *numbered[:12], blank("b", 7), blank("c", 1), *numbered[12:]]
    found = words(written(specimen.document(*blocks, contents_after=3)))
    in_order = [word for page in found for word, *_ in page]
    assert [word for word in in_order if word.startswith("para") and word[4].isdigit()] == [
        f"para{at}" for at in range(24)
    ]
    assert [word for word in in_order if word in ("1.", "2.", "3.")] == ["1.", "2.", "3."]
    assert "para0" in [word for word, *_ in found[0]]
    assert "1." in [word for word, *_ in found[1]]


@pytest.mark.parametrize("seed", range(3))
def test_floating_loses_and_repeats_nothing(seed):
    random = np.random.default_rng(seed)
    makers = (
        lambda key: Paragraph(specimen.text(f"Caption of {key} {specimen.SENTENCE * random.integers(1, 9)}")),
        lambda key: blank(key, random.uniform(1, 7)),
        lambda key: specimen.table(key, ["x"] * random.integers(1, 22), 3),
    )
    kinds = random.integers(0, 3, 16)
    text = " ".join(pages(written(specimen.document(*(makers[kind](f"k{at}") for at, kind in enumerate(kinds))))))
    found = [int(at) for at in re.findall(r"Caption of k(\d+)", text)]
    for kind in range(3):
        assert [at for at in found if kinds[at] == kind] == list(np.flatnonzero(kinds == kind))


@needs_poppler
def test_a_figure_looks_as_matplotlib_draws_it(tmp_path):
    def draw(canvas):
        (axes,) = panels(canvas)
        axes.bar([0, 1], [2, 3], hatch="//", facecolor="none", edgecolor="black")
        axes.fill_between([2, 5], [0, 1], [2, 9], alpha=0.3)
        axes.plot([0, 5], [1, 3], "s--", linewidth=4, markersize=14, markerfacecolor="white")
        axes.scatter([3, 4], [0.5, 3.5], s=500, color="black", rasterized=True)
        axes.text(1, 3.2, "Quig 8", size=30, rotation=10)
        axes.set_ylim(0, 4)

    figure = replace(specimen.figure(), draw=draw, height=3)
    (tmp_path / "alone.css").write_text(".figure { break-before: page; margin: 0 } .caption { display: none }")
    data = written(specimen.document(figure, look={"css": tmp_path / "alone.css"}))
    crop = ["-f", "2", "-singlefile", "-r", "200", "-x", "200", "-y", "190", "-W", "1300", "-H", "600", "-png"]
    subprocess.run(["pdftoppm", *crop, "-", tmp_path / "page"], input=data, check=True)
    ours, theirs = (
        np.asarray(Image.open(file).convert("L").filter(ImageFilter.GaussianBlur(10)), float)
        for file in (tmp_path / "page.png", io.BytesIO(figures.png(figure)))
    )
    assert np.abs(ours - theirs).max() < 25


def test_a_number_is_not_broken_at_its_point():
    blocks = [Paragraph(specimen.text(f"{'i' * shift} {'reliability .70 ' * 12}")) for shift in range(0, 24, 2)]
    assert " ".join(pages(written(specimen.document(*blocks)))).count(".70") == 12 * 12


def test_in_a_filing_a_figure_stays_under_its_heading():
    text = " ".join(pages(written(specimen.document(blank("a", 7), kind="compliance", contents_after=3))))
    assert text.index("Caption of a") < text.index("The last words")


def test_a_table_does_not_start_with_fewer_than_three_rows(tmp_path):
    rows = [Row(["Section"], "heading"), *(Row([f"row{at}"]) for at in range(30))]
    table = Table("t", specimen.text("Long"), [Column("x", numeric=False)], rows)
    # The caption, the head and one row would fit below the first paragraph.
    (tmp_path / "tall.css").write_text("#detail { break-before: page } #detail + p { height: 7.7in }")
    texts = pages(written(specimen.document(specimen.paragraph(), table, look={"css": tmp_path / "tall.css"})))
    assert "Table 1" not in texts[1]
    assert "Table 1" in texts[2]


def test_rows_taller_than_a_page_and_empty_tables_print():
    tall = specimen.table(labels=["word " * 1200, "second", "third"])
    text = " ".join(pages(written(specimen.document(tall, specimen.table("empty", labels=[]), blank("tall", 14)))))
    assert len(re.findall(r"\bword\b", text)) == 1200
    assert all(words in text for words in ("third", "Note to empty", "Note to tall"))
