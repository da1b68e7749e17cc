"""Mends what keeps WeasyPrint's output from PDF/A-3a, PDF/UA-1 and stable bytes."""

from collections import defaultdict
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
    _mark_margins(pdf)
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


def _follow(pdf: Any, reference: bytes) -> Any:
    return pdf.objects[int(reference.split()[0])]


def _kids(pdf: Any, element: Any) -> list[Any]:
    return [_follow(pdf, reference) for reference in element["K"]]


def _marks(pdf: Any, element: Any) -> list[int]:
    return [mark for kid in element["K"] for mark in ([kid] if type(kid) is int else _marks(pdf, _follow(pdf, kid)))]


def _mark_margins(pdf: Any) -> None:
    """Makes running heads and feet artifacts, which screen readers skip. WeasyPrint leaves them as loose tags."""
    root = _follow(pdf, pdf.catalog["StructTreeRoot"])
    (document,) = _kids(pdf, root)
    parent, attached = document.reference, set(document["K"])
    loose: dict[bytes, list[int]] = defaultdict(list)
    for item in pdf.objects:
        if isinstance(item, pydyf.Dictionary) and item.get("P") == parent and item.reference not in attached:
            loose[item["Pg"]] += _marks(pdf, item)
    parents = _follow(pdf, root["ParentTree"])["Nums"]
    for reference, marks in loose.items():
        page = _follow(pdf, reference)
        operators = _follow(pdf, page["Contents"]).stream
        for at, operand in enumerate(operators):
            if isinstance(operand, dict) and operand["MCID"] in marks:
                parents[2 * page["StructParents"] + 1][operand["MCID"]] = "null"
                operators[at - 1 : at + 1] = ["/Artifact", "<</Type /Pagination>>"]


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
