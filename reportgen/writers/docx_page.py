"""A Word file's styles, paper, running heads and draft mark."""

import re
from dataclasses import dataclass
from typing import Any
from xml.sax.saxutils import quoteattr

from docx.document import Document as Word
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH, WD_TAB_ALIGNMENT, WD_TAB_LEADER
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.shared import Emu, Inches, Mm, Pt, RGBColor

from reportgen.document.blocks import Document, Span
from reportgen.document.canvas import INK, MUTED, WIDTH
from reportgen.writers.docx_text import add_field, element, printable, styled

# Every Word has these, and LibreOffice has fonts of the same widths.
SERIF, SANS = "Cambria", "Calibri"
_PAPERS = {"letter": (Inches(8.5), Inches(11)), "a4": (Mm(210), Mm(297))}
# Word's own watermark is a VML text path in the header.
_WATERMARK = """<w:r {names} xmlns:v="urn:schemas-microsoft-com:vml"><w:pict>
<v:shapetype id="_x0000_t136" coordsize="21600,21600" adj="10800" path="m0,0l21600,0m0,21600l21600,21600e"
 xmlns:o="urn:schemas-microsoft-com:office:office" o:spt="136"><v:path textpathok="t"/><v:textpath on="t" fitshape="t"/>
</v:shapetype>
<v:shape id="PowerPlusWaterMarkObject{number}" type="#_x0000_t136" fillcolor="#d9d9d9" stroked="f"
 style="position:absolute;width:400pt;height:130pt;rotation:315;z-index:-1;mso-position-horizontal:center;\
mso-position-horizontal-relative:margin;mso-position-vertical:center;mso-position-vertical-relative:margin">
<v:fill opacity=".5"/><v:textpath style="font-family:Calibri;font-size:1pt" string={words}/></v:shape></w:pict></w:r>"""


@dataclass(frozen=True, slots=True)
class _Style:
    """Sizes and spaces are in points. A colour of None is the accent."""

    font: str
    size: float
    before: float = 0
    after: float = 0
    colour: str | None = INK
    bold: bool = False
    keep_with_next: bool = False


_STYLES = {
    "Normal": _Style(SERIF, 10.5, after=7),
    "Title": _Style(SANS, 22, after=5, colour=None, bold=True),
    "Subtitle": _Style(SANS, 13, after=6, colour=MUTED),
    "Byline": _Style(SANS, 10, after=2, colour=MUTED),
    "Notice": _Style(SANS, 10, 6, 6, bold=True),
    "Case Caption": _Style(SERIF, 10.5, after=16),
    "Heading 1": _Style(SANS, 15, 18, 6, None, bold=True, keep_with_next=True),
    "Heading 2": _Style(SANS, 12.5, 14, 4, None, bold=True, keep_with_next=True),
    "Heading 3": _Style(SANS, 11, 11, 3, bold=True, keep_with_next=True),
    "Heading 4": _Style(SANS, 10.5, 9, 3, MUTED, bold=True, keep_with_next=True),
    "TOC Heading": _Style(SANS, 15, 18, 6, None, bold=True, keep_with_next=True),
    "TOC 1": _Style(SANS, 10.5, 4),
    "TOC 2": _Style(SANS, 10, 1),
    "List Bullet": _Style(SERIF, 10.5, after=4),
    "List Number": _Style(SERIF, 10.5, after=4),
    "Callout": _Style(SERIF, 10.5, 4, 8),
    "Caption": _Style(SANS, 10, 10, 4, keep_with_next=True),
    "Table Text": _Style(SANS, 9, 1.5, 1.5),
    "Note": _Style(SANS, 8.5, 3, 10, MUTED),
    "Bibliography": _Style(SERIF, 10, after=4),
    "Signature": _Style(SERIF, 10.5, 16, keep_with_next=True),
    "Header": _Style(SANS, 9, colour=MUTED),
    "Footer": _Style(SANS, 9, colour=MUTED),
}


def set_styles(word: Word, accent: str) -> None:
    for name, look in _STYLES.items():
        if name not in word.styles:
            word.styles.add_style(
                name, WD_STYLE_TYPE.PARAGRAPH, builtin=name.startswith(("TOC", "Bibliography", "Signature"))
            )
        style: Any = word.styles[name]
        # The template's theme fonts, borders and tabs would win over ours. Outline levels and numbering stay.
        for part in style.element.xpath("w:rPr | w:pPr/w:pBdr | w:pPr/w:tabs | w:pPr/w:contextualSpacing"):
            part.getparent().remove(part)
        style.font.name, style.font.size, style.font.bold = look.font, Pt(look.size), look.bold
        style.font.color.rgb = RGBColor.from_string((look.colour or accent).removeprefix("#").upper())
        spacing = style.paragraph_format
        spacing.space_before, spacing.space_after = Pt(look.before), Pt(look.after)
        spacing.line_spacing = 1.1 if look.font == SERIF else 1
        spacing.keep_with_next, spacing.widow_control = look.keep_with_next, True
    formats: dict[str, Any] = {name: word.styles[name].paragraph_format for name in _STYLES}
    formats["Bibliography"].left_indent, formats["Bibliography"].first_line_indent = Pt(20), Pt(-20)
    formats["Case Caption"].alignment = WD_ALIGN_PARAGRAPH.CENTER
    formats["Callout"].left_indent, formats["Callout"].keep_together = Pt(10), True
    formats["TOC 2"].left_indent = Pt(14)
    for name in ("TOC 1", "TOC 2", "Header"):
        leader = WD_TAB_LEADER.SPACES if name == "Header" else WD_TAB_LEADER.DOTS
        formats[name].tab_stops.add_tab_stop(Inches(WIDTH), WD_TAB_ALIGNMENT.RIGHT, leader)


def set_page(word: Word, document: Document) -> None:
    section = word.sections[0]
    width, height = _PAPERS[document.look.paper]
    section.page_width, section.page_height = width, height
    section.left_margin = section.right_margin = Emu((width - Inches(WIDTH)) // 2)
    section.top_margin = section.bottom_margin = Inches(1)
    section.different_first_page_header_footer = True
    section.header.paragraphs[0].add_run(printable(document.title))
    for number, header in enumerate((section.first_page_header, section.header), 1):
        if document.look.draft:
            words = quoteattr(printable(document.labels["draft"]).upper())
            header.paragraphs[0]._p.append(parse_xml(_WATERMARK.format(names=nsdecls("w"), number=number, words=words)))
    _fill_footer(section.footer, document, numbered=True)
    _fill_footer(section.first_page_footer, document, numbered=not document.cover)


def set_options(word: Word) -> None:
    """Word opens the file in its current mode, and offers to fill in the page numbers of the contents."""
    settings = word.settings.element
    compatibility = settings.find(qn("w:compat"))
    compatibility.addprevious(element("updateFields", val="true"))
    for option in compatibility.xpath("w:compatSetting[@w:name='compatibilityMode']", namespaces=settings.nsmap):
        option.set(qn("w:val"), "15")


def _fill_footer(footer: Any, document: Document, numbered: bool) -> None:
    paragraph = footer.paragraphs[0]
    if legend := document.look.legend:
        styled(paragraph.insert_paragraph_before(printable(legend)), "Footer").alignment = WD_ALIGN_PARAGRAPH.CENTER
    paragraph.alignment = WD_ALIGN_PARAGRAPH.CENTER
    for piece in re.split(r"(\{\w+\})", document.labels["page"]) if numbered else ():
        if name := {"{number}": "PAGE", "{total}": "NUMPAGES"}.get(piece):
            add_field(paragraph, name, Span(""))
        else:
            paragraph.add_run(printable(piece))
