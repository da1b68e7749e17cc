import base64
import io
import os

import pytest
from look import chromium, specimen
from pypdf import PdfReader

from reportgen.writers import figures, html

pytestmark = pytest.mark.skipif(not chromium.PROGRAM or os.name != "posix", reason="needs Chromium and a POSIX shell")


@pytest.fixture(scope="module")
def tab(tmp_path_factory):
    with chromium.tab(tmp_path_factory.mktemp("profile")) as opened:
        yield opened


@pytest.fixture(scope="module", params=["appendix", "compliance", "consultant"])
def page(request, tmp_path_factory):
    blocks = specimen.table(labels=["W" * 80, "Women"], columns=11), specimen.figure(), specimen.paragraph(60)
    look = {"legend": "Confidential", "draft": True, "bates_prefix": "EX-"}
    document = specimen.document(*blocks, kind=request.param, look=look, title="W" * 80)
    path = tmp_path_factory.mktemp("page") / "report.html"
    path.write_bytes(html.write(document, figures.render(document)))
    return path


@pytest.mark.parametrize("width", [360, 1400])
def test_it_fits_loads_nothing_and_can_be_navigated(tab, page, width):
    tab.open(page, width)
    assert tab.value("document.documentElement.scrollWidth") <= width
    assert tab.value("[...document.images].every(image => image.naturalWidth > 0)")
    assert tab.value("[...document.fonts].filter(font => font.status == 'loaded').length") >= 4
    tab.value("document.querySelector('nav a[href=\"#detail\"]').click()")
    assert 0 <= tab.value("document.getElementById('detail').getBoundingClientRect().top") < 100
    # The contents stay in view, or a link to them does.
    assert tab.value(f"document.querySelector('{'.jump' if width < 800 else 'nav'}').getBoundingClientRect().top") >= 0
    requests = [event["request"]["url"] for event in tab.seen("Network.requestWillBeSent")]
    assert [url for url in requests if not url.startswith("data:")] == [page.as_uri()]
    assert tab.seen("Log.entryAdded") == tab.seen("Runtime.exceptionThrown") == []


def test_it_prints_with_its_marks_on_every_page(tab, page):
    tab.open(page, 1400)
    printed = base64.b64decode(tab.send("Page.printToPDF", preferCSSPageSize=True)["data"])
    texts = ["".join(sheet.extract_text().split()) for sheet in PdfReader(io.BytesIO(printed)).pages]
    assert len(texts) > 1
    assert "Thelastwords." in texts[-1]
    for at, text in enumerate(texts, 1):
        assert all(mark in text for mark in ("Confidential", "DRAFT", f"EX-{at:06d}"))
