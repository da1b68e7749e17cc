"""A document as a PDF."""

from collections.abc import Mapping
from importlib.resources import files
from pathlib import Path

from reportgen.document.blocks import Document
from reportgen.writers import html

FACES = {"Regular": "", "It": "font-style: italic", "Semibold": "font-weight: 600"}


def write(document: Document, figures: Mapping[str, str]) -> bytes:
    from weasyprint import CSS, HTML
    from weasyprint.text.fonts import FontConfiguration
    from weasyprint.urls import URLFetcher

    fonts = FontConfiguration()
    folder = Path(str(files("reportgen.styles") / "fonts")).as_uri()
    faces = "".join(
        f"@font-face {{ font-family: '{name}'; src: url({folder}/{name.replace(' ', '')}-{face}.ttf); {rule} }}"
        for name in ("Source Sans 3", "Source Serif 4")
        for face, rule in FACES.items()
    )
    page = HTML(string=html.write(document, figures).decode(), url_fetcher=URLFetcher(allowed_protocols={"data"}))
    return bytes(page.write_pdf(stylesheets=[CSS(string=faces, font_config=fonts)], font_config=fonts))
