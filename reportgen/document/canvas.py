"""What all charts share: a look for each group that survives greyscale, and panels placed in inches."""

import textwrap
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure as Canvas

WIDTH = 6.5
INK = "#1c1c1c"
MUTED = "#5f6368"
RULE = "#b9bdc2"
WASH = "#eceef0"
ZONE = "#e0e2e5"

# Okabe and Ito's colours, without the yellow that vanishes on paper.
_COLOURS = (INK, "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", MUTED)
_DASHES = ((), (5, 2), (1.2, 1.4), (6, 1.6, 1.2, 1.6), (2.6, 1.6), (9, 2))
_MARKERS = "o^sDvPX"


@dataclass(frozen=True, slots=True)
class Pen:
    colour: str
    dashes: tuple[float, ...]
    marker: str


def pen(index: int) -> Pen:
    """The look of a chart's `index`-th group. The reference group is 0."""
    return Pen(_COLOURS[index % len(_COLOURS)], _DASHES[index % len(_DASHES)], _MARKERS[index % len(_MARKERS)])


def wrapped(label: str, width: int) -> str:
    """A label broken into lines. Nothing is cut, since labels print as typed."""
    return textwrap.fill(label, width, break_on_hyphens=False)


def text_height(texts: Iterable[str]) -> float:
    """The inches that the tallest of these wrapped texts takes."""
    return 0.14 * max(len(text.splitlines()) for text in texts)


def text_width(texts: Iterable[str]) -> float:
    """The inches that the widest takes, generously: capitals and ideographs count for more."""
    lines = [line for text in texts for line in text.splitlines()]
    return max(
        (sum(0.115 if c in "MW" or c > "\u2e7f" else 0.072 if c.isupper() else 0.054 for c in line) for line in lines),
        default=0,
    )


def panels(
    canvas: Canvas,
    count: int = 1,
    columns: int = 1,
    *,
    left: float = 0.65,
    right: float = 0.08,
    top: float = 0.1,
    bottom: float = 0.5,
    between: tuple[float, float] = (0.2, 0.3),
) -> list[Axes]:
    """`count` axes in reading order. Margins are fixed, in inches, because automatic layout doubles the time."""
    width, height = canvas.get_size_inches()
    rows = -(-count // columns)
    across = (width - left - right - between[0] * (columns - 1)) / columns
    down = (height - top - bottom - between[1] * (rows - 1)) / rows
    boxes = []
    for row, column in (divmod(at, columns) for at in range(count)):
        x, y = left + column * (across + between[0]), height - top - down - row * (down + between[1])
        boxes.append((x / width, y / height, across / width, down / height))
    return [canvas.add_axes(box) for box in boxes]
