"""Words in a Word paragraph: runs, fields and bookmarks."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.text.paragraph import Paragraph

from reportgen.document.blocks import Cell, Document, Ref, Span

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def element(tag: str, *children: Any, **attributes: object) -> Any:
    """An element of Word's own namespace, for what python-docx has no name for."""
    made = OxmlElement(f"w:{tag}", {qn(f"w:{name}"): str(value) for name, value in attributes.items()})
    made.extend(children)
    return made


def printable(words: str) -> str:
    return _NOT_XML.sub(" ", words)


def styled(paragraph: Paragraph, style: str) -> Paragraph:
    # By id, because python-docx searches every style for a name, which takes most of the time in a long table.
    paragraph._p.style = style.replace(" ", "")
    return paragraph


def mark(paragraph: Paragraph, kind: str, instruction: str = "") -> None:
    """Where a field begins, shows its result, or ends."""
    paragraph._p.append(element("r", element("fldChar", fldCharType=kind)))
    if instruction:
        code = element("instrText")
        code.text = f" {instruction} "
        code.set(qn("xml:space"), "preserve")
        paragraph._p.append(element("r", code))
        mark(paragraph, "separate")


def add_field(paragraph: Paragraph, instruction: str, shown: Span) -> None:
    mark(paragraph, "begin", instruction)
    add_span(paragraph, shown)
    mark(paragraph, "end")


def add_span(paragraph: Paragraph, span: Span) -> None:
    run = paragraph.add_run(printable(span.text))
    if span.bold:
        run.bold = True
    if span.italic:
        run.italic = True


@dataclass(slots=True)
class Scribe:
    """Writes a document's texts, and knows the bookmark of each heading and exhibit."""

    document: Document
    _numbers: dict[str, int] = field(default_factory=dict)

    def bookmark(self, key: str) -> str:
        return f"_Ref{self._numbers.setdefault(key, len(self._numbers) + 1):06}"

    @contextmanager
    def bookmarked(self, paragraph: Paragraph, key: str) -> Iterator[None]:
        name = self.bookmark(key)
        paragraph._p.append(element("bookmarkStart", id=self._numbers[key], name=name))
        yield
        paragraph._p.append(element("bookmarkEnd", id=self._numbers[key]))

    def write(self, paragraph: Paragraph, cell: Cell, bold: bool = False) -> Paragraph:
        for span in cell if isinstance(cell, tuple) else (Span(str(cell or "")),):
            if isinstance(span, Ref):
                shown = Span(self.document.exhibits[span.key], bold)
                add_field(paragraph, rf"REF {self.bookmark(span.key)} \h \* MERGEFORMAT", shown)
            elif span.text:
                add_span(paragraph, Span(span.text, span.bold or bold, span.italic))
        return paragraph

    def caption(self, paragraph: Paragraph, key: str, series: str, text: Cell) -> None:
        """As Word's own Insert Caption would, so that it renumbers when an exhibit is added."""
        with self.bookmarked(paragraph, key):
            *before, after = re.split(r"(\d+)(?=\D*$)", self.document.exhibits[key])
            if before:
                add_span(paragraph, Span(before[0]))
                add_field(paragraph, rf"SEQ {series} \* ARABIC", Span(before[1]))
            self.write(paragraph, after)
        self.write(paragraph, ". ")
        for run in paragraph.runs:
            run.bold = True
        self.write(paragraph, text)
