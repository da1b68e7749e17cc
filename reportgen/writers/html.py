"""A document as one self-contained HTML file."""

import base64
from collections.abc import Mapping
from importlib.resources import files

from jinja2 import Environment, StrictUndefined

from reportgen.document.blocks import Document, plain


def write(document: Document, figures: Mapping[str, str]) -> bytes:
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    template = environment.from_string((files("reportgen.templates") / "report.html.jinja").read_text("utf-8"))
    return template.render(
        document=document,
        css=(files("reportgen.styles") / "report.css").read_text("utf-8"),
        figures={
            key: "data:image/svg+xml;base64," + base64.b64encode(svg.encode()).decode() for key, svg in figures.items()
        },
        plain=lambda text: plain(text, document.exhibits),
        kind=lambda value: type(value).__name__,
    ).encode()
