"""Lays out and paints pages with WeasyPrint. The figures are asked for last, so they can be drawn meanwhile."""

import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from weasyprint import CSS, HTML
from weasyprint.text.fonts import FontConfiguration
from weasyprint.urls import URLFetcher

from reportgen.document.blocks import Document, Figure
from reportgen.document.walk import blocks_in
from reportgen.writers import html, pdf_floats, pdf_standards
from reportgen.writers.pdf_vector import Drawing

VARIANT = "pdf/a-3a"


class Typesetter:
    def __init__(self) -> None:
        self._fonts = _bundled_fonts()
        self._fetcher = URLFetcher(allowed_protocols={"data"})
        self._sheets: dict[str, Any] = {}

    def warm_up(self) -> None:
        html.template()

    def write(self, document: Document, figures: Callable[[], Mapping[str, str]]) -> bytes:
        drawings = {
            block.key: Drawing(f"figure{at}", block.height)
            for at, block in enumerate(blocks_in(document.chapters))
            if isinstance(block, Figure)
        }

        def finish(pages: Any, pdf: Any) -> None:
            pdf_standards.mend(pdf)
            shapes: dict[Any, Any] = {}
            for key, drawing in drawings.items():
                drawing.fill(figures()[key], pdf, shapes)

        markup = html.markup(document, {key: drawing.url for key, drawing in drawings.items()})
        with _steady():
            pages = HTML(string=markup, url_fetcher=self._fetcher).render(
                self._fonts,
                stylesheets=[CSS(string=html.style_sheet(document.kind, "pdf"))],
                cache={drawing.url: drawing for drawing in drawings.values()},
                pdf_variant=VARIANT,
            )
            return bytes(pages.write_pdf(finisher=finish, pdf_variant=VARIANT))


def _bundled_fonts() -> Any:
    fonts = FontConfiguration()
    folder = Path(str(html.STYLES), "fonts").as_uri()
    faces = (html.font_face(family, f"{folder}/Source{name}.ttf", *face) for family, name, face in html.bundled_faces())
    CSS(string="".join(faces), font_config=fonts)
    return fonts


@contextmanager
def _steady() -> Iterator[None]:
    os.environ["SOURCE_DATE_EPOCH"] = "0"
    with pdf_floats.floating():
        yield
