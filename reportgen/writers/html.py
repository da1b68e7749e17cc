"""A document as one self-contained HTML file. The PDF is made from the same markup."""

import base64
import re
import textwrap
from collections.abc import Iterator, Mapping
from functools import cache, partial
from importlib.resources import files
from typing import Any

from jinja2 import Environment, FunctionLoader, StrictUndefined, Template
from markupsafe import Markup, escape

from reportgen.document.blocks import Cell, Document, Ref, Table, plain
from reportgen.document.canvas import WIDTH
from reportgen.document.walk import blocks_in, chapters_in
from reportgen.writers import branding, columns

STYLES = files("reportgen.styles")
FAMILIES = {"Report Sans": "Sans3", "Report Serif": "Serif4"}
FACES = {"Regular": (False, False), "It": (False, True), "Semibold": (True, False)}
STATEMENT = re.compile(" (?=(=|&lt;)\N{NO-BREAK SPACE})")  # "p = .03" stays on one line
FRACTION = re.compile(r"(?<![\w.])\.\d{1,12}")  # Pango would break ".70" after its point
CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufeff\ufffe\uffff]")


def write(document: Document, figures: Mapping[str, str]) -> bytes:
    sources = {key: _data_url(svg.encode(), "image/svg+xml") for key, svg in figures.items()}
    fonts = (
        font_face(family, _data_url((STYLES / "fonts" / f"Report{name}.woff2").read_bytes(), "font/woff2"), *face)
        for family, name, face in bundled_faces()
    )
    return markup(document, sources, "".join(fonts) + style_sheet(document.kind, "screen")).encode()


def markup(document: Document, sources: Mapping[str, str], css: str = "") -> str:
    """The page, with each figure's address taken from `sources`. Without `css` it is for the PDF, which has its own."""
    brand = branding.load(document.look)
    tables = (block for block in blocks_in(document.chapters) if isinstance(block, Table))
    fits = {table.key: columns.fit(table, document.exhibits) for table in tables}
    page = template().render(
        document=document,
        look=document.look,
        labels=document.labels,
        short_title=_shortened(document.title),
        contents=[(level, chapter) for level, chapter in chapters_in(document.chapters) if level <= 2],
        sources=sources,
        width=WIDTH,
        fits=fits,
        pads=sorted({pad for fit in fits.values() for row in fit.pads for pad in row} - {0}),
        css=Markup(css),
        paged=not css,
        brand=brand,
        logo=brand.logo and _data_url(brand.logo.data, brand.logo.media_type),
        own_fonts=Markup("".join(_own_fonts(brand))),
        text=partial(_text, exhibits=document.exhibits, paged=not css),
        plain=partial(plain, exhibits=document.exhibits),
    )
    return CONTROLS.sub(" ", page)


@cache
def template() -> Template:
    environment = Environment(
        loader=FunctionLoader(lambda name: (files("reportgen.templates") / name).read_text(encoding="utf-8")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(kind=_kind, quoted=_quoted, counted=_counted, shortened=_shortened)
    return environment.get_template("report.html.jinja")


def style_sheet(kind: str, medium: str) -> str:
    return "".join((STYLES / f"{name}.css").read_text(encoding="utf-8") for name in ("report", kind, medium))


def bundled_faces() -> Iterator[tuple[str, str, tuple[bool, bool]]]:
    """Each font's family in CSS, the end of its file's name, and whether it is bold and italic."""
    return ((family, f"{stem}-{name}", face) for family, stem in FAMILIES.items() for name, face in FACES.items())


def font_face(family: str, url: str, bold: bool, italic: bool) -> str:
    descriptors = f"font-weight: {600 if bold else 400}; font-style: {'italic' if italic else 'normal'}"
    return f'@font-face {{ font-family: "{family}"; {descriptors}; src: url("{url}") }}\n'


def _own_fonts(brand: branding.Branding) -> Iterator[str]:
    faces = {(face.bold, face.italic): face.data for face in brand.faces}
    for name, style in FACES.items() if faces else ():
        # Emphasis would vanish from the PDF if a face were missing, so a bundled one stands in.
        data = faces.get(style) or (STYLES / "fonts" / f"ReportSans3-{name}.woff2").read_bytes()
        yield font_face("Own", _data_url(data, "application/octet-stream"), *style)
    if both := faces.get((True, True)):
        yield font_face("Own", _data_url(both, "application/octet-stream"), True, True)


def _data_url(data: bytes, media_type: str) -> str:
    return Markup(f"data:{media_type};base64,{base64.b64encode(data).decode()}")


def _text(cell: Cell, exhibits: Mapping[str, str], paged: bool) -> Markup:
    if not isinstance(cell, tuple):
        return escape(plain(cell))
    pieces = []
    for span in cell:
        if isinstance(span, Ref):
            pieces.append(f'<a href="#{escape(span.key)}">{escape(exhibits[span.key])}</a>')
        else:
            words = str(escape(span.text))
            words = FRACTION.sub(r'<span class="unbroken">\g<0></span>', words) if paged else words
            words = f"<i>{words}</i>" if span.italic else words
            pieces.append(f"<b>{words}</b>" if span.bold else words)
    joined = "".join(pieces).replace("</b><b>", "").replace("</i><i>", "")
    return Markup(STATEMENT.sub("\N{NO-BREAK SPACE}", joined))


def _kind(block: Any) -> str:
    return type(block).__name__


def _quoted(text: str) -> Markup:
    """A CSS string."""
    return Markup('"{}"'.format(re.sub(r'["\\<\n\r\f]', lambda match: f"\\{ord(match[0]):06x} ", text)))


def _counted(passage: str) -> Markup:
    """The passage for a page's number, as the value of `content`."""
    counters = {"{number}": "counter(page)", "{total}": "counter(pages)"}
    return Markup(" ".join(counters.get(piece) or _quoted(piece) for piece in re.split(r"(\{\w+\})", passage)))


def _shortened(title: str, length: int = 64) -> str:
    return title if len(title) <= length else textwrap.wrap(title, length - 1)[0] + "…"
