"""Pictures in a Word file."""

import io
import re
from typing import Any
from xml.etree import ElementTree

from docx.opc.constants import RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import Inches
from docx.text.paragraph import Paragraph
from PIL import Image

from reportgen.writers.branding import Logo
from reportgen.writers.docx_text import printable

_LOGO_WIDTH, _LOGO_HEIGHT = 2.4, 0.6  # the most that it may take, in inches
_SVG = """<a:extLst {names}><a:ext uri="{{96DAC541-7B7A-43D3-8B79-37D633B846F1}}">
<svg:svgBlip xmlns:svg="http://schemas.microsoft.com/office/drawing/2016/SVG/main" r:embed="{id}"/>
</a:ext></a:extLst>"""


def add_picture(paragraph: Paragraph, png: bytes, alt: str, **size: Any) -> Any:
    shape = paragraph.add_run().add_picture(io.BytesIO(png), **size)
    shape._inline.docPr.set("descr", printable(alt))
    # LibreOffice would add margins, and push a full-width figure past the text.
    shape._inline.attrib.update({"distL": "0", "distR": "0"})
    return shape


def add_logo(paragraph: Paragraph, logo: Logo, alt: str) -> None:
    if logo.media_type == "image/png":
        add_picture(paragraph, logo.data, alt, **_fitted(*Image.open(io.BytesIO(logo.data)).size))
        return
    # Word holds an SVG as an extension of a bitmap, which only versions before 2016 show.
    blank = io.BytesIO()
    Image.new("RGBA", (1, 1)).save(blank, "PNG")
    shape = add_picture(paragraph, blank.getvalue(), alt, **_fitted(*_svg_size(logo.data)))
    part = Part(PackURI("/word/media/logo.svg"), logo.media_type, logo.data)
    link = paragraph.part.relate_to(part, RELATIONSHIP_TYPE.IMAGE)
    shape._inline.xpath(".//a:blip")[0].append(parse_xml(_SVG.format(names=nsdecls("a", "r"), id=link)))


def _fitted(width: float, height: float) -> dict[str, Inches]:
    scale = min(_LOGO_WIDTH / width, _LOGO_HEIGHT / height)
    return {"width": Inches(width * scale), "height": Inches(height * scale)}


def _svg_size(svg: bytes) -> tuple[float, float]:
    root = ElementTree.fromstring(svg)
    box = root.get("viewBox") or f"{root.get('width')} {root.get('height')}"
    sides = [float(side) for side in re.findall(r"\d*\.?\d+", box)[-2:]]
    return (sides[0], sides[1]) if len(sides) == 2 and all(sides) else (_LOGO_WIDTH, _LOGO_HEIGHT)
