"""Draws figures with matplotlib. Their text becomes outlines, so that they look the same everywhere."""

import contextlib
import io
import logging
import re
import unicodedata
import warnings
from collections.abc import Sequence
from importlib.resources import files
from typing import Any

from reportgen.document.blocks import Document, Figure
from reportgen.document.canvas import WIDTH
from reportgen.document.walk import blocks_in

STYLES = files("reportgen.styles")
FAMILY = "Source Sans 3"
FACES = (("Regular", "normal", 400), ("It", "italic", 400), ("Semibold", "normal", 600), ("Semibold", "normal", 700))
MISSING_GLYPH = re.compile(r"Glyph (\d+) .* missing from", re.DOTALL)


def render(document: Document) -> dict[str, str]:
    """Each figure as SVG, by key."""
    return {block.key: svg(block) for block in blocks_in(document.chapters) if isinstance(block, Figure)}


def svg(figure: Figure) -> str:
    drawn = _picture(
        figure, format="svg", dpi=160, metadata=dict.fromkeys(("Creator", "Date", "Format", "Type"))
    ).decode()
    # Comments repeat the labels, whose control characters XML forbids.
    drawn = re.sub(r"<!--.*?-->", "", drawn[drawn.index("<svg") :], flags=re.DOTALL)
    return " ".join(drawn.split()).replace("> <", "><")


def png(figure: Figure) -> bytes:
    return _picture(figure, format="png", metadata={"Software": None}, transparent=False)


def _picture(figure: Figure, **options: Any) -> bytes:
    _add_fonts()
    picture, missing = _draw(figure, [FAMILY], options)
    if missing and (others := _families_with(missing)):
        picture, _ = _draw(figure, [FAMILY, *others], options)
    return picture


def _add_fonts() -> None:
    from matplotlib.font_manager import FontEntry, fontManager

    fonts = [
        FontEntry(f"{STYLES}/fonts/SourceSans3-{face}.ttf", name=FAMILY, style=style, weight=weight, size="scalable")
        for face, style, weight in FACES
    ]
    if fonts[0] not in fontManager.ttflist[:1]:
        # First in the list, to win over another version on the machine.
        fontManager.ttflist[:0] = fonts


def _draw(figure: Figure, families: Sequence[str], options: dict[str, Any]) -> tuple[bytes, set[int]]:
    """The picture, and the characters that `families` lack."""
    import matplotlib.style
    from matplotlib.figure import Figure as Canvas

    output = io.BytesIO()
    style: list[Any] = ["default", str(STYLES / "figures.mplstyle"), {"font.family": families}]
    with matplotlib.style.context(style), warnings.catch_warnings(record=True) as caught:
        warnings.filterwarnings("always", "Glyph ")
        canvas = Canvas(figsize=(WIDTH, figure.height))
        figure.draw(canvas)
        canvas.savefig(output, **options)
    missing = set()
    for warning in caught:
        if glyph := MISSING_GLYPH.match(str(warning.message)):
            missing.add(int(glyph[1]))
        else:
            warnings.warn_explicit(warning.message, warning.category, warning.filename, warning.lineno)
    return output.getvalue(), {code for code in missing if unicodedata.category(chr(code)) != "Cc"}


def _families_with(codes: set[int]) -> list[str]:
    """Font families on this machine that have these characters between them."""
    from matplotlib.font_manager import findSystemFonts, fontManager, get_font

    # It would warn of each family that has no semibold face.
    logging.getLogger("matplotlib.font_manager").setLevel(logging.ERROR)
    # matplotlib lists the machine's fonts only once, and would miss one installed for this very report.
    for path in sorted({*findSystemFonts()} - {font.fname for font in fontManager.ttflist}):
        with contextlib.suppress(OSError, RuntimeError):
            fontManager.addfont(path)
    families = []
    upright = (font for font in fontManager.ttflist if font.style == "normal" and "Last Resort" not in font.name)
    for font in sorted(upright, key=lambda font: (font.name != "DejaVu Sans", "Sans" not in font.name, font.name)):
        if codes and (found := codes & get_font(font.fname).get_charmap().keys()):
            families.append(font.name)
            codes = codes - found
    return families
