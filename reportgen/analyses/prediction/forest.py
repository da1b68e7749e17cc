"""Forest plots: a row for each estimate, with its interval and the zone of gaps too small to matter."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from reportgen.document import canvas as page
from reportgen.records import Estimate

if TYPE_CHECKING:
    from matplotlib.figure import Figure as Canvas

LABEL_LETTERS = 44
COLUMNS = 4

type Panels = Sequence[tuple[str, Sequence[Mark]]]


@dataclass(frozen=True, slots=True)
class Mark:
    """One row. Without a value it is left empty, so that panels side by side stay in step."""

    label: str
    value: tuple[float, float, float] | None
    threshold: float
    filled: bool

    @classmethod
    def of(cls, label: str, value: Estimate | None, threshold: float, scale: float, filled: bool) -> Mark:
        scaled = (value.estimate * scale, value.low * scale, value.high * scale) if value else None
        return cls(page.wrapped(label, LABEL_LETTERS), scaled, abs(threshold * scale), filled)


def _grid(panels: Panels) -> tuple[int, list[str], float, float]:
    """The columns, the titles, and the heights of a title and of a panel."""
    columns = min(len(panels), COLUMNS)
    titles = [page.wrapped(title, 68 // columns) for title, _ in panels]
    return columns, titles, page.text_height(titles), float(_pitches(panels[0][1]).sum())


def _pitches(marks: Sequence[Mark]) -> np.typing.NDArray[np.float64]:
    return np.array([page.text_height([mark.label]) + 0.03 for mark in marks])


def height(panels: Panels) -> float:
    columns, _, title, panel = _grid(panels)
    return -(-len(panels) // columns) * (title + panel + 0.27) + 0.2


def forest(canvas: Canvas, panels: Panels, axis: str, reverse: bool = False) -> None:
    columns, titles, title, panel = _grid(panels)
    labels = [mark.label for mark in panels[0][1]]
    left = page.text_width(labels) + 0.15
    axes = page.panels(
        canvas, len(panels), columns, left=left, top=title + 0.05, bottom=0.42, between=(0.15, title + 0.27)
    )
    pitches = _pitches(panels[0][1])
    places = pitches.cumsum() - pitches / 2
    reach = [0.0]
    for _, marks in panels:
        reach += [value for mark in marks for value in (*(mark.value or ()), -mark.threshold, mark.threshold)]
    margin = 0.06 * np.ptp(reach)
    for at, (plot, (_, marks)) in enumerate(zip(axes, panels, strict=True)):
        edges = np.repeat(np.append(0, pitches.cumsum()), 2)[1:-1]
        zones = np.repeat([mark.threshold for mark in marks], 2)
        plot.fill_betweenx(edges, -zones, zones, color=page.ZONE, linewidth=0)
        plot.axvline(0, color=page.MUTED, linewidth=0.6)
        drawn = [(place, mark.filled, *mark.value) for place, mark in zip(places, marks, strict=True) if mark.value]
        y, filled, estimate, low, high = np.array(drawn).reshape(-1, 5).T
        plot.hlines(y, low, high, color=page.INK, linewidth=1)
        for chosen, face in ((filled == 1, page.INK), (filled == 0, "white")):
            plot.plot(estimate[chosen], y[chosen], "o", color=page.INK, markerfacecolor=face, markeredgewidth=0.9)
        limits = min(reach) - margin, max(reach) + margin
        plot.set(xlim=limits[::-1] if reverse else limits, ylim=(panel, 0), yticks=[], title=titles[at])
        plot.locator_params(axis="x", nbins=max(8 // columns, 3))
        plot.spines["left"].set_visible(False)
        for place, label in zip(places, labels, strict=True) if at % columns == 0 else ():
            plot.text(-0.02, place, label, ha="right", va="center", transform=plot.get_yaxis_transform())
    canvas.supxlabel(axis, x=min((left + page.WIDTH) / 2 / page.WIDTH, 0.66), y=0.03 / canvas.get_figheight())
