"""Mends what keeps WeasyPrint's output from PDF/A-3a, PDF/UA-1 and stable bytes."""

from typing import Any

import pydyf

# PDF/A wants any other standard's metadata described before it is used.
UA_METADATA = b"""\
<rdf:Description rdf:about="" xmlns:pdfuaid="http://www.aiim.org/pdfua/ns/id/" pdfuaid:part="1"/>
<rdf:Description rdf:about="" xmlns:pdfaExtension="http://www.aiim.org/pdfa/ns/extension/"
 xmlns:pdfaSchema="http://www.aiim.org/pdfa/ns/schema#" xmlns:pdfaProperty="http://www.aiim.org/pdfa/ns/property#">
<pdfaExtension:schemas><rdf:Bag><rdf:li rdf:parseType="Resource">
<pdfaSchema:schema>PDF/UA identification</pdfaSchema:schema>
<pdfaSchema:namespaceURI>http://www.aiim.org/pdfua/ns/id/</pdfaSchema:namespaceURI>
<pdfaSchema:prefix>pdfuaid</pdfaSchema:prefix>
<pdfaSchema:property><rdf:Seq><rdf:li rdf:parseType="Resource">
<pdfaProperty:name>part</pdfaProperty:name>
<pdfaProperty:valueType>Integer</pdfaProperty:valueType>
<pdfaProperty:category>internal</pdfaProperty:category>
<pdfaProperty:description>The part of ISO 14289 that the file follows</pdfaProperty:description>
</rdf:li></rdf:Seq></pdfaSchema:property>
</rdf:li></rdf:Bag></pdfaExtension:schemas>
</rdf:Description>
"""


def mend(pdf: Any) -> None:
    for item in pdf.objects:
        entries = getattr(item, "extra", item)
        if not isinstance(entries, dict):
            continue
        if entries.get("S") == "/Table":
            _mend_table(pdf, entries)
        elif "Interpolate" in entries:
            entries["Interpolate"] = "false"
        elif "Group" in entries:
            entries["Group"]["CS"] = "/DeviceRGB"  # Poppler rejects a name from the resources here.
        elif "ShadingType" in entries:
            entries["ColorSpace"] = "/DeviceRGB"
        elif entries.get("Type") == "/Metadata":
            item.stream = [item.stream[0].replace(b"</rdf:RDF>", UA_METADATA + b"</rdf:RDF>")]


def _kids(pdf: Any, element: Any) -> list[Any]:
    return [pdf.objects[int(reference.split()[0])] for reference in element["K"]]


def _mend_table(pdf: Any, table: Any) -> None:
    """Gives headers a scope in place of IDs, which are memory addresses, and spanning rows their span."""
    rows = [(group["S"], _kids(pdf, row)) for group in _kids(pdf, table) for row in _kids(pdf, group)]
    width = max((len(cells) for _, cells in rows), default=0)
    for group, cells in rows:
        for cell in cells:
            cell.pop("A", None)
            if cell.pop("ID", None) is not None:
                cell["A"] = pydyf.Dictionary({"O": "/Table", "Scope": "/Column" if group == "/THead" else "/Row"})
                if len(cells) < width:
                    cell["A"]["ColSpan"] = width


class _Frozen:
    """An object of the PDF, already turned into bytes."""

    def __init__(self, item: Any) -> None:
        self.number, self.generation, self.free, self.offset = item.number, item.generation, item.free, 0
        self.data, self.compressible = item.data, item.compressible

    indirect = pydyf.Object.indirect


def freeze(pdf: Any, but: list[Any]) -> None:
    """Turns finished objects into bytes once. pydyf does it twice for the file identifier that PDF/A needs."""
    unfinished = {item.number for item in but}
    pdf.objects[1:] = [item if item.number in unfinished else _Frozen(item) for item in pdf.objects[1:]]
