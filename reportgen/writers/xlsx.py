"""A document as an Excel workbook: the findings with their limits, then a sheet for each table."""

import datetime
import io
import re
import textwrap
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

from xlsxwriter import Workbook

from reportgen.document.blocks import Callout, Cell, Document, Figure, Row, Table, plain, sentences
from reportgen.document.numbers import MINUS, Number
from reportgen.document.walk import blocks_in, chapters_in, texts_in

_NUMBER = re.compile(rf"(?P<sign>[-+{MINUS}]?)(?P<whole>[\d,]*)(?P<places>\.\d+)?(?<=\d)(?P<percent>%?)")
_PAPERS = {"letter": 1, "a4": 9}
_NARROWEST, _WIDEST, _PAGE = 11, 60, 120  # column widths, in characters
_LINE, _TALLEST = 15, 409  # row heights, in points


def write(document: Document) -> bytes:
    output = io.BytesIO()
    with Workbook(output, {"in_memory": True}) as workbook:
        created = datetime.datetime.combine(document.date, datetime.time())
        workbook.set_properties({"title": document.title, "author": document.author or "", "created": created})
        book = _Book(workbook, document)
        tables = [block for block in blocks_in(document.chapters) if isinstance(block, Table)]
        book.findings()
        book.contents(tables)
        for table in tables:
            book.table(table)
    return output.getvalue()


def number_format(number: Number) -> str:
    """The Excel format under which the value reads as it does in the report."""
    if match := _NUMBER.fullmatch(number.text):
        whole = "#,##0" if "," in match["whole"] else "0" if match["whole"] else ""
        digits = whole + re.sub(r"\d", "0", match["places"] or "") + match["percent"]
        # A negative value that rounds to zero is printed with no sign.
        minus = "" if number.value < 0 and not match["sign"] else f'"{MINUS}"'
        return f"{'+' if match['sign'] == '+' else ''}{digits};{minus}{digits}"
    # Such as "< .001", which no digits can stand for.
    literal = "".join(f"\\{character}" for character in number.text)
    return f"{literal};{literal}"


class _Book:
    def __init__(self, workbook: Any, document: Document) -> None:
        self.workbook, self.document = workbook, document
        self.format = cache(lambda **properties: workbook.add_format({"valign": "top", **properties}))
        look = document.look
        marks = (look.legend, document.labels["draft"] if look.draft else None, document.notice)
        self.marks = [mark for mark in marks if mark]

    def findings(self) -> None:
        document = self.document
        sheet = self._sheet(document.labels["findings"])
        sheet.set_column(0, 0, _PAGE)
        front = [document.look.case_caption, document.subtitle, document.client, document.author, document.dateline]
        lines = [(document.title, True), *((line, False) for line in front if line), *self._summary()]
        for at, (line, bold) in enumerate(lines, len(self.marks)):
            self._put(sheet, at, 0, line, bold=bold, text_wrap=True)
            self._fit(sheet, at, [line], [_PAGE])

    def contents(self, tables: list[Table]) -> None:
        sheet = self._sheet(self.document.labels["contents"])
        sheet.set_column(0, 0, _NARROWEST)
        sheet.set_column(1, 1, _PAGE)
        for at, table in enumerate(tables, len(self.marks)):
            name = self.document.exhibits[table.key]
            sheet.write_url(at, 0, f"internal:'{_sheet_name(name)}'!A1", string=name)
            self._put(sheet, at, 1, table.caption, text_wrap=True)
            self._fit(sheet, at, [table.caption], [_PAGE])

    def table(self, table: Table) -> None:
        name = self.document.exhibits[table.key]
        sheet = self._sheet(name)
        top = len(self.marks)
        self._put(sheet, top, 0, f"{name}. {self._words(table.caption)}", bold=True)
        widths = [self._width(table, at) for at in range(len(table.columns))]
        for at, width in enumerate(widths):
            sheet.set_column(at, at, width)
        sheet.freeze_panes(top + 2, 0)
        sheet.repeat_rows(0, top + 1)
        self._row(sheet, top + 1, Row([column.heading for column in table.columns], "strong"), table, widths, bottom=1)
        for at, row in enumerate(table.rows, top + 2):
            self._row(sheet, at, row, table, widths)
        if table.note:
            at = top + len(table.rows) + 3
            if len(widths) > 1:
                sheet.merge_range(at, 0, at, len(widths) - 1, "")
            self._put(sheet, at, 0, table.note, text_wrap=True)
            self._fit(sheet, at, [table.note], [sum(widths)])

    def _row(self, sheet: Any, at: int, row: Row, table: Table, widths: Sequence[int], bottom: int = 0) -> None:
        if row.style == "heading":
            self._put(sheet, at, 0, row.cells[0], bold=True)
            return
        style = {"bold": row.style == "strong", "top": int(row.style == "total"), "bottom": bottom, "text_wrap": True}
        for index, (cell, column) in enumerate(zip(row.cells, table.columns, strict=False)):
            align = {"align": "right"} if column.numeric else {"align": "left", "indent": min(index, 1)}
            self._put(sheet, at, index, cell, **style, **align)
        self._fit(sheet, at, row.cells, widths)

    def _fit(self, sheet: Any, at: int, cells: Sequence[Cell], widths: Sequence[int]) -> None:
        # LibreOffice does not fit a row to its text when it opens a file, nor Excel to a merged cell.
        heights = (
            sum(len(textwrap.wrap(line, width)) for line in self._words(cell).splitlines())
            for cell, width in zip(cells, widths, strict=False)
        )
        if (lines := max(heights, default=1)) > 1:
            sheet.set_row(at, min(_LINE * lines, _TALLEST))

    def _summary(self) -> Iterator[tuple[Cell, bool]]:
        """The lines of the findings and the limits, each with whether it is a heading."""
        for _, chapter in chapters_in(self.document.chapters):
            if chapter.role in ("summary", "limits"):
                yield from (("", False), (chapter.title, True))
                for block in blocks_in([chapter]):
                    if isinstance(block, Callout):
                        yield sentences(block.headline, block.body), False
                    elif not isinstance(block, Table | Figure):
                        yield from ((text, False) for text in texts_in(block))

    def _sheet(self, name: str) -> Any:
        sheet = self.workbook.add_worksheet(_sheet_name(name))
        sheet.set_paper(_PAPERS[self.document.look.paper])
        sheet.set_landscape()
        sheet.fit_to_pages(1, 0)
        for at, mark in enumerate(self.marks):
            self._put(sheet, at, 0, mark, italic=True)
        if self.marks:
            sheet.repeat_rows(0, len(self.marks) - 1)
        return sheet

    def _put(self, sheet: Any, row: int, column: int, cell: Cell, **style: Any) -> None:
        if isinstance(cell, Number):
            sheet.write_number(row, column, cell.value, self.format(num_format=number_format(cell), **style))
            return
        words = self._words(cell)
        # The quote prefix keeps the cell text even after someone edits it.
        format = self.format(quote_prefix=words.startswith(("=", "+", "-", "@")), **style)
        if words.startswith("<r>"):
            # XlsxWriter would pass such a string through as markup.
            sheet.write_rich_string(row, column, words[0], words[1], words[2:], format)
        elif words:
            sheet.write_string(row, column, words, format)
        else:
            sheet.write_blank(row, column, None, format)

    def _words(self, cell: Cell) -> str:
        return plain(cell, self.document.exhibits)

    def _width(self, table: Table, at: int) -> int:
        cells = [self._words(row.cells[at]) for row in table.rows if row.style != "heading" and at < len(row.cells)]
        longest = max(map(len, [*cells, *self._words(table.columns[at].heading).split()]), default=0)
        return min(max(longest + 3, _NARROWEST), _WIDEST)


def _sheet_name(name: str) -> str:
    # Excel's rules. The end is kept, since that is where a table's number stands.
    return re.sub(r"[\[\]:*?/\\']", " ", name)[-31:]
