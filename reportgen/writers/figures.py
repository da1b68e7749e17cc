"""Draws a document's figures with matplotlib."""

import io
from collections.abc import Iterator, Sequence
from importlib.resources import files

from reportgen.document.blocks import Chapter, Document, Figure
from reportgen.document.canvas import WIDTH

STYLES = files("reportgen.styles")


def _figures(chapters: Sequence[Chapter]) -> Iterator[Figure]:
    for chapter in chapters:
        yield from (block for block in chapter.blocks if isinstance(block, Figure))
        yield from _figures(chapter.chapters)


def picture(figure: Figure, format: str) -> bytes:
    """One figure as "svg" or "png"."""
    import matplotlib.style
    from matplotlib.figure import Figure as Canvas
    from matplotlib.font_manager import fontManager

    if not any(font.name == "Source Sans 3" for font in fontManager.ttflist):
        for face in ("Regular", "It", "Semibold"):
            fontManager.addfont(str(STYLES / "fonts" / f"SourceSans3-{face}.ttf"))
    with matplotlib.style.context(["default", str(STYLES / "figures.mplstyle")]):
        canvas = Canvas(figsize=(WIDTH, figure.height))
        figure.draw(canvas)
        output = io.BytesIO()
        canvas.savefig(output, format=format, metadata={"Date": None} if format == "svg" else None)
    return output.getvalue()


def render(document: Document) -> dict[str, str]:
    """Each figure as SVG, by key."""
    return {figure.key: picture(figure, "svg").decode() for figure in _figures(document.chapters)}
