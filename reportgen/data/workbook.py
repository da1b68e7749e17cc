"""Excel and OpenDocument workbooks."""

import re
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import Any
from xml.etree import ElementTree
from zipfile import ZipFile, is_zipfile

import numpy as np
from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from reportgen.data.frames import as_text, mixed_cells
from reportgen.data.layout import HEAD, find_header, heading
from reportgen.data.limits import check_limit, check_shape
from reportgen.data.table import Column, Origin, Table
from reportgen.errors import InputError, suggestion
from reportgen.study.columns import name_key

ERROR_CELL = re.compile(rb'<c r="([A-Z]+)(\d+)"[^>]* t="e"[^>/]*>.*?<v>(.*?)</v>', re.DOTALL)


def read_workbook(path: Path, wanted: Collection[str], sheet_name: str | None) -> Table:
    if is_zipfile(path):
        with ZipFile(path) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
        check_limit("megabytes", unpacked / 1e6, f"{path}, once unpacked,", "Save the sheet as CSV.")
    with path.open("rb") as file:
        book = CalamineWorkbook.from_filelike(file)
    sheet = _named(book, sheet_name, path) if sheet_name else _best(book, wanted, path)
    origin = Origin(f'{path}, sheet "{sheet.name}"')
    if not sheet.height:
        raise InputError(f"{origin.name} is empty.")
    check_shape(origin.name, rows=sheet.height - HEAD, columns=sheet.width)
    grid: list[list[Any]] = sheet.to_python(skip_empty_area=False)
    for row, column, error in _errors(path, sheet.name):
        if row < len(grid) and column < len(grid[row]):
            grid[row][column] = error
    # A cell merged down several rows shows its value for all of them.
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or ():
        for cells in grid[top + 1 : bottom + 1]:
            if left < len(cells):
                cells[left] = grid[top][left]
    at, _ = _header(grid, wanted)
    rows = np.arange(at + 2, len(grid) + 1)
    columns = [
        Column(heading(as_text(cells[0])), origin, rows, *mixed_cells(cells[1:]))
        for cells in zip(*grid[at:], strict=True)
    ]
    return Table(origin, rows, columns, at + 1, sheet=sheet.name if len(book.sheet_names) > 1 else None)


def _header(grid: Sequence[Sequence[Any]], wanted: Collection[str]) -> tuple[int, int]:
    return find_header([list(map(as_text, row)) for row in grid[:HEAD]], wanted)


def _named(book: CalamineWorkbook, name: str, path: Path) -> CalamineSheet:
    for known in book.sheet_names:
        if name_key(known) == name_key(name):
            return book.get_sheet_by_name(known)
    raise InputError(f'{path} has no sheet "{name}". {suggestion(name, book.sheet_names)}')


def _best(book: CalamineWorkbook, wanted: Collection[str], path: Path) -> CalamineSheet:
    """The visible sheet with most of the wanted columns, or failing that the largest."""
    sheets = [
        book.get_sheet_by_name(about.name)
        for about in book.sheets_metadata
        if about.visible == SheetVisibleEnum.Visible and about.typ == SheetTypeEnum.WorkSheet
    ]
    if not sheets:
        raise InputError(f"{path} has no visible sheet. Name one with `sheet`.")
    found = [_header(sheet.to_python(nrows=HEAD), wanted)[1] if sheet.height else 0 for sheet in sheets]
    best = [sheet for sheet, count in zip(sheets, found, strict=True) if count == max(found)]
    if len(best) > 1 and max(found):
        names = ", ".join(f'"{sheet.name}"' for sheet in best)
        raise InputError(
            f'{path} has the study\'s columns on several sheets: {names}. Name one: sheet = "{best[0].name}".'
        )
    return max(best, key=lambda sheet: sheet.height * sheet.width)


def _errors(path: Path, sheet_name: str) -> Iterator[tuple[int, int, str]]:
    """The row, column and text of each cell such as #REF!, which calamine gives as blank."""
    if not is_zipfile(path):
        return
    with ZipFile(path) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            return
        sheets = ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
        keys = next(sheet.attrib for sheet in sheets if sheet.get("name") == sheet_name)
        link = next(value for key, value in keys.items() if key.endswith("}id"))
        links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
        target = next(each.attrib["Target"] for each in links if each.get("Id") == link)
        xml = archive.read(target[1:] if target.startswith("/") else f"xl/{target}")
    for letters, row, error in ERROR_CELL.findall(xml) if b't="e"' in xml else ():
        column = sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))
        yield int(row) - 1, column - 1, error.decode()
