"""Reading a document in order."""

from collections.abc import Iterable, Iterator

from reportgen.document.blocks import Block, Bullets, Callout, Cell, Chapter, Figure, Paragraph, Table


def chapters_in(chapters: Iterable[Chapter], level: int = 1) -> Iterator[tuple[int, Chapter]]:
    """Every chapter and subsection, with its heading level."""
    for chapter in chapters:
        yield level, chapter
        yield from chapters_in(chapter.chapters, level + 1)


def blocks_in(chapters: Iterable[Chapter]) -> Iterator[Block]:
    return (block for _, chapter in chapters_in(chapters) for block in chapter.blocks)


def texts_in(block: Block) -> list[Cell]:
    """All that a block prints, in reading order."""
    match block:
        case Paragraph():
            return [block.text]
        case Bullets():
            return list(block.items)
        case Callout():
            return [block.headline, block.body]
        case Table():
            cells = [cell for row in block.rows for cell in row.cells]
            return [block.caption, *(column.heading for column in block.columns), *cells, block.note]
        case Figure():
            return [block.caption, block.note]
