"""Lays out and paints pages with WeasyPrint. The figures are asked for last, so they can be drawn meanwhile."""

import gc
import logging
import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import pydyf
import weasyprint.css
from weasyprint import CSS, HTML
from weasyprint.formatting_structure import boxes
from weasyprint.layout import block
from weasyprint.text.fonts import FontConfiguration
from weasyprint.urls import URLFetcher

from reportgen.document.blocks import Document, Figure
from reportgen.document.walk import blocks_in
from reportgen.writers import html, pdf_standards
from reportgen.writers.pdf_floats import Floats
from reportgen.writers.pdf_styles import SharedStyles
from reportgen.writers.pdf_vector import Drawing

VARIANT = "pdf/a-3a"
REHEARSAL = "<html lang=en-US><h2>a</h2><p>a <b>a</b> <i>a</i><div class=table><table><tr><th>a<td><b>a</b><i>a</i>"


class Typesetter:
    def __init__(self) -> None:
        self._fonts = FontConfiguration()
        folder = Path(str(html.STYLES), "fonts").as_uri()
        for family, name, face in html.bundled_faces():
            CSS(string=html.font_face(family, f"{folder}/Source{name}.ttf", *face), font_config=self._fonts)
        self._fetcher = URLFetcher(allowed_protocols={"data"})
        self._sheets: dict[str, Any] = {}

    def warm_up(self) -> None:
        """Does now what would otherwise delay the first report."""
        html.template()
        self._lay_out(REHEARSAL, "appendix", {}).write_pdf(pdf_variant=VARIANT)

    def write(self, document: Document, figures: Callable[[], Mapping[str, str]]) -> bytes:
        heights = {item.key: item.height for item in blocks_in(document.chapters) if isinstance(item, Figure)}
        markup = html.markup(document, {key: _url(at) for at, key in enumerate(heights)})
        with _tuned(share_styles=document.look.css is None):
            data, missing = self._print(markup, document.kind, heights, figures)
            if missing:
                # Empty boxes would break PDF/A, and make two groups' names look the same.
                logging.getLogger("reportgen").warning(
                    "No font on this computer has %s, so the PDF shows code points, such as [U+%04X]. "
                    "Install a font that has them and run again.",
                    " ".join(map(chr, missing[:8])),
                    missing[0],
                )
                markup = markup.translate({code: f"[U+{code:04X}]" for code in missing})
                data, _ = self._print(markup, document.kind, heights, figures)
        return data

    def _print(
        self, markup: str, kind: str, heights: Mapping[str, float], figures: Callable[[], Mapping[str, str]]
    ) -> tuple[bytes, list[int]]:
        """The PDF, and the characters that no font has."""
        drawings = {key: Drawing(f"figure{at}", height) for at, (key, height) in enumerate(heights.items())}

        def finish(pages: Any, pdf: Any) -> None:
            pdf_standards.mend(pdf)
            pdf_standards.freeze(pdf, but=[drawing.form for drawing in drawings.values()])
            shapes: dict[Any, Any] = {}
            for key, drawing in drawings.items():
                drawing.fill(figures()[key], pdf, shapes)

        pages = self._lay_out(markup, kind, {_url(at): drawing for at, drawing in enumerate(drawings.values())})
        _number_contents(pages.pages)
        data = pages.write_pdf(finisher=finish, pdf_variant=VARIANT)
        return data, sorted({code for font in pages.fonts.values() for code in font.missing})

    def _lay_out(self, markup: str, kind: str, images: dict[str, Drawing]) -> Any:
        if kind not in self._sheets:
            self._sheets[kind] = CSS(string=html.style_sheet(kind, "pdf"))
        page = HTML(string=markup, url_fetcher=self._fetcher)
        with _replaced(block, "_in_flow_layout", Floats()):
            return page.render(self._fonts, stylesheets=[self._sheets[kind]], cache=images, pdf_variant=VARIANT)


def _url(at: int) -> str:
    return f"figure:{at}"


def _number_contents(pages: list[Any]) -> None:
    """Writes page numbers over the one digit that holds their place; `target-counter` would lay out pages twice."""
    numbers = {anchor: str(at) for at, page in reversed(list(enumerate(pages, 1))) for anchor in page.anchors}
    for page in pages:
        for box in (
            page._page_box.children[0].descendants(placeholders=True) if "table-of-contents" in page.anchors else ()
        ):
            if isinstance(box, boxes.TextBox) and (anchor := box.element.get("data-page-of")):
                box.text = box.pango_layout.text = numbers.get(anchor, "")
                box.position_x -= box.width * (len(box.text) - 1)


@contextmanager
def _tuned(share_styles: bool) -> Iterator[None]:
    """Changes to the process that last as long as one PDF takes."""
    with ExitStack() as stack:
        if gc.isenabled():
            gc.disable()
            stack.callback(gc.enable)
        if "SOURCE_DATE_EPOCH" not in os.environ:
            # fontTools would stamp each font with the time.
            os.environ["SOURCE_DATE_EPOCH"] = "0"
            stack.callback(os.environ.pop, "SOURCE_DATE_EPOCH")
        # pydyf lists all the pages anew for every tag, which takes the square of a long report's time.
        references = cache(pydyf.PDF.page_references.fget)
        stack.enter_context(_replaced(pydyf.PDF, "page_references", property(references)))
        # A user's CSS may have rules, such as ::first-line, for which WeasyPrint alters a style in place.
        if share_styles:
            styles = SharedStyles()
            stack.enter_context(_replaced(weasyprint.css, "ComputedStyle", styles.computed))
            stack.enter_context(_replaced(boxes, "AnonymousStyle", styles.anonymous))
        yield


@contextmanager
def _replaced(owner: Any, name: str, stand_in: Any) -> Iterator[None]:
    original = getattr(owner, name)
    setattr(owner, name, stand_in)
    try:
        yield
    finally:
        setattr(owner, name, original)
