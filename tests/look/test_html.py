import base64
from xml.etree import ElementTree

import pytest
import tinyhtml5
from look import specimen

from reportgen.writers import figures, html


def parsed(document):
    return tinyhtml5.parse(html.write(document, figures.render(document)), namespace_html_elements=False)


@pytest.fixture(scope="module")
def page():
    return parsed(specimen.document())


def test_every_link_has_one_target(page):
    ids = [element.get("id") for element in page.iter() if element.get("id")]
    links = {link.get("href") for link in page.iter("a")}
    assert len(ids) == len(set(ids))
    assert {"#table", "#figure", "#detail"} <= links <= {f"#{name}" for name in ids}


def test_it_stands_alone_and_is_small(page):
    assert not list(page.iter("script"))
    assert {image.get("src")[:5] for image in page.iter("img")} == {"data:"}
    assert page.find(".//img").get("alt") == "Description of figure"
    assert len(html.write(specimen.document(specimen.paragraph()), {})) < 150_000


@pytest.mark.parametrize("words", ['</style></title><script>"\\', "<b>&", "{{ 7 * 7 }}"])
def test_users_text_stays_text(words):
    look = {"legend": words, "case_caption": words, "bates_prefix": words[:24]}
    page = parsed(specimen.document(specimen.table(labels=[words]), look=look, title=words, author=words, client=words))
    assert not list(page.iter("script"))
    found = [page.find(path).text for path in (".//title", ".//h1", ".//tbody//th", ".//p[@class='legend']")]
    assert found == [words] * 4


def test_litigation_marks_come_only_when_asked(page):
    assert not {element.get("class") for element in page.iter()} & {"legend", "watermark", "case"}
    assert "bates" not in page.find(".//style").text


@pytest.mark.filterwarnings("error")
def test_odd_labels_make_a_valid_figure_without_a_warning():
    figure = specimen.figure(labels=["$25k-$50k", r"$\x$", "a\x01--b", "漢字", "-->", "<b>&"])
    source = parsed(specimen.document(figure)).find(".//img").get("src")
    assert ElementTree.fromstring(base64.b64decode(source.partition(",")[2])).tag.endswith("svg")


def test_a_letter_that_the_bundled_font_lacks_comes_from_another():
    drawn = figures.svg(specimen.figure(labels=["Հայ"]))
    assert "DejaVuSans" in drawn
    assert "LastResort" not in drawn


def test_figures_are_the_same_each_time():
    assert figures.svg(specimen.figure()) == figures.svg(specimen.figure())
    assert figures.png(specimen.figure()) == figures.png(specimen.figure())
