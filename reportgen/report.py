"""What `reportgen.run` returns."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import Any

import pandas as pd

from reportgen.document.blocks import Block, Bullets, Callout, Cell, Chapter, Document, Figure, Paragraph, Table, plain
from reportgen.document.numbers import Number
from reportgen.document.walk import chapters_in


@dataclass(frozen=True, slots=True, repr=False)
class Report:
    """`results` is what results.json holds, and `files` are the files that were written."""

    results: dict[str, Any]
    document: Document
    summary: Sequence[Block]
    files: tuple[Path, ...] = ()
    warning: str | None = None  # why the PDF is not among them

    @property
    def findings(self) -> list[str]:
        """The paragraphs of page one."""
        return list(self._lines(block for block in self.summary if not isinstance(block, Table | Figure)))

    @property
    def text(self) -> str:
        """All of the report's words, a paragraph or table row to a line."""
        return "\n".join(self._lines(_contents(self.document.chapters)))

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        """Every table, with unrounded numbers, under a name like "Table 3. Model summary"."""
        tables = (block for block in _contents(self.document.chapters) if isinstance(block, Table))
        return {self._name(table): self._frame(table) for table in tables}

    def __repr__(self) -> str:
        return "\n\n".join(self.findings)

    def _repr_html_(self) -> str:
        parts = [f"<h3>{escape(self.document.title)}</h3>"]
        for block in self.summary:
            if isinstance(block, Table):
                parts.append(self._frame(block, printed=True).to_html(index=False))
                parts.append(f"<p><small>{escape(self._plain(block.note))}</small></p>")
            elif isinstance(block, Callout):
                parts.append(f"<p><b>{escape(self._plain(block.headline))}</b> {escape(self._plain(block.body))}</p>")
            elif not isinstance(block, Figure):
                parts.extend(f"<p>{escape(line)}</p>" for line in self._lines([block]))
        # The classes keep a notebook from reading "$25k-$50k" as a formula.
        return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'

    def _plain(self, cell: Cell) -> str:
        return plain(cell, self.document.exhibits)

    def _name(self, exhibit: Table | Figure) -> str:
        return f"{self.document.exhibits.get(exhibit.key, '')}. {self._plain(exhibit.caption)}".removeprefix(". ")

    def _frame(self, table: Table, printed: bool = False) -> pd.DataFrame:
        def value(cell: Cell) -> float | str | None:
            if printed:
                return self._plain(cell)
            return cell.value if isinstance(cell, Number) else self._plain(cell) or None

        width = len(table.columns)
        rows = [[value(cell) for cell in (*row.cells, *[None] * (width - len(row.cells)))] for row in table.rows]
        return pd.DataFrame(rows, columns=[self._plain(column.heading) for column in table.columns])

    def _lines(self, blocks: Iterable[Block]) -> Iterator[str]:
        for block in blocks:
            match block:
                case Paragraph(text):
                    yield self._plain(text)
                case Bullets(items):
                    yield from map(self._plain, items)
                case Callout(_, headline, body):
                    yield f"{self._plain(headline)} {self._plain(body)}".strip()
                case Table(_, _, columns, rows, note):
                    yield self._name(block)
                    for cells in ([column.heading for column in columns], *(row.cells for row in rows), [note]):
                        yield " | ".join(map(self._plain, cells))
                case Figure():
                    yield from (self._name(block), self._plain(block.alt), self._plain(block.note))


def _contents(chapters: Sequence[Chapter]) -> Iterator[Block]:
    for _, chapter in chapters_in(chapters):
        yield from (Paragraph(chapter.title), *chapter.blocks)
