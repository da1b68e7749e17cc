"""A table in a Word file: ruled above and below, with a head that repeats and decimal points in line."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from docx.document import Document as Word
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.shared import Inches, Pt

from reportgen.document.blocks import Row, Table
from reportgen.document.canvas import INK, WIDTH
from reportgen.writers.columns import Fit, Part, fit
from reportgen.writers.docx_text import Scribe, element, styled

# A table of no more lines than this is kept on one page.
_SHORT = 14
_MARGIN = 45  # on each side of a cell, in twentieths of a point


def add_table(word: Word, table: Table, scribe: Scribe) -> None:
    fitted = fit(table, scribe.document.exhibits)
    head = Row([column.heading for column in table.columns], "strong")
    last = len(table.rows) - 1
    for part in fitted.parts:
        if part is not fitted.parts[0]:
            # Word would join two tables that touch.
            styled(word.add_paragraph(), "Table Text")
        grid = _Grid(_empty(word, part), table, part, fitted, scribe)
        grid.add(head, [0] * len(table.columns), keep=True, is_head=True)
        for at, (row, pads) in enumerate(zip(table.rows, fitted.pads, strict=True)):
            # No row stands alone on a page, and the last stays with the note.
            keep = fitted.lines <= _SHORT or at in (0, last - 1) or row.style == "heading"
            grid.add(row, pads, keep=bool(table.note) if at == last else keep)


def _empty(word: Word, part: Part) -> Any:
    grid: Any = word.add_table(0, len(part.columns))
    grid.autofit = False
    for column, share in zip(grid.columns, part.shares, strict=True):
        column.width = Inches(WIDTH * share)
    layout = grid._tbl.tblPr.xpath("w:tblLayout")[0]
    layout.addprevious(element("tblBorders", _rule("top", 8), _rule("bottom", 8)))
    layout.addnext(element("tblCellMar", *(element(side, w=_MARGIN, type="dxa") for side in ("left", "right"))))
    return grid


@dataclass(frozen=True, slots=True)
class _Grid:
    grid: Any
    table: Table
    part: Part
    fitted: Fit
    scribe: Scribe

    def add(self, row: Row, pads: Sequence[int], *, keep: bool, is_head: bool = False) -> None:
        line = self.grid.add_row()
        line._tr.get_or_add_trPr().extend([element("cantSplit"), *([element("tblHeader")] if is_head else [])])
        boxes = [line.cells[0].merge(line.cells[-1])] if row.style == "heading" else line.cells
        for box, at in zip(boxes, self.part.columns, strict=False):
            paragraph = styled(box.paragraphs[0], "Table Text")
            self.scribe.write(
                paragraph, row.cells[at] if at < len(row.cells) else None, row.style in ("strong", "heading")
            )
            for run in paragraph.runs:
                run.font.size = Pt(self.fitted.size)
            if keep:
                paragraph.paragraph_format.keep_with_next = True
            if self.table.columns[at].numeric and row.style != "heading":
                paragraph.alignment = WD_ALIGN_PARAGRAPH.RIGHT
                paragraph.paragraph_format.right_indent = Pt(self.fitted.size * pads[at] / 100)
            elif at and self.table.columns[at - 1].numeric:
                paragraph.paragraph_format.left_indent = Pt(4)
            if is_head:
                box._tc.tcPr.extend([element("tcBorders", _rule("bottom", 4)), element("vAlign", val="bottom")])
            elif row.style == "total":
                box._tc.tcPr.append(element("tcBorders", _rule("top", 4)))


def _rule(side: str, eighths: int) -> Any:
    return element(side, val="single", sz=eighths, color=INK.removeprefix("#"))
