"""The groups' lines, and the gap between them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from reportgen.analyses.prediction.records import Cloud, Comparison, Prediction
from reportgen.document import canvas as page

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure as Canvas

BAND = "#a8cbe3"
STRIP = 0.11  # of a gap panel's height, for the two groups' scores


@dataclass(frozen=True, slots=True)
class Grid:
    """Titled panels that share their axes' labels, with room for a legend below."""

    titles: Sequence[str]
    x_label: str
    y_label: str
    legend: float = 0

    @property
    def columns(self) -> int:
        count = len(self.titles)
        return count if count <= 3 else 2 if count == 4 else 3 if count in (5, 6, 9) else 4

    @property
    def _titles(self) -> list[str]:
        return [page.wrapped(title, 96 // self.columns - 2) for title in self.titles]

    @property
    def _bottom(self) -> float:
        return 0.3 + page.text_height([page.wrapped(self.x_label, 100)]) + self.legend

    @property
    def height(self) -> float:
        rows = -(-len(self.titles) // self.columns)
        panel = 2.3 if self.columns == 1 else 1.6 if rows == 1 else 1.25
        return rows * (panel + page.text_height(self._titles) + 0.28) + self._bottom - 0.2

    def axes(self, canvas: Canvas, x: Sequence[float], y: Sequence[float]) -> list[Axes]:
        title, y_label = (
            page.text_height(self._titles),
            page.wrapped(self.y_label, int(15 * (self.height - self._bottom))),
        )
        left = 0.48 + page.text_height([y_label])
        margins = {"left": left, "top": title + 0.08, "bottom": self._bottom}
        axes = page.panels(canvas, len(self.titles), self.columns, **margins, between=(0.14, title + 0.28))
        for at, (plot, name) in enumerate(zip(axes, self._titles, strict=True)):
            plot.set(xlim=x, ylim=y, title=name)
            plot.locator_params(nbins=6 if self.columns == 1 else 4)
            if at % self.columns:
                plot.set_yticks([])
        canvas.supxlabel(
            page.wrapped(self.x_label, 100), x=0.5 + left / 2 / page.WIDTH, y=(self.legend + 0.04) / self.height
        )
        canvas.supylabel(y_label, x=0.003, y=0.5 + (self._bottom - title) / 2 / self.height, multialignment="center")
        return axes


def padded(values: Sequence[np.typing.ArrayLike], below: float = 0.04, above: float = 0.04) -> tuple[float, float]:
    everything = np.hstack(values)
    reach = np.ptp(everything) or 1
    return float(everything.min() - below * reach), float(everything.max() + above * reach)


def dots(plot: Axes, x: np.typing.ArrayLike, y: np.typing.ArrayLike, pen: page.Pen, crowd: int) -> None:
    """`crowd` is how many dots share the panel."""
    size, opacity = (4, 0.8) if crowd < 150 else (2.8, 0.45) if crowd < 1500 else (2, 0.22)
    plot.plot(x, y, pen.marker, color=pen.colour, markersize=size, markeredgewidth=0, alpha=opacity, rasterized=True)


def lines(canvas: Canvas, grid: Grid, reference: Cloud, groups: Sequence[tuple[str, Cloud]], unit: int) -> None:
    """All `groups`, each with its caption, in one panel; or, if the grid has several, one in each."""
    clouds = [reference, *(cloud for _, cloud in groups)]
    together = len(grid.titles) == 1
    x = padded([cloud.line[0] for cloud in clouds])
    y = padded(
        [unit * values for cloud in clouds for values in (cloud.outcomes, cloud.line[1])],
        above=0.04 if together else 0.2,
    )
    axes = grid.axes(canvas, x, y)
    for at, (caption, cloud) in enumerate(groups):
        plot, is_reference = axes[0 if together else at], cloud is reference
        pen = page.pen(0 if is_reference else 1)
        crowd = sum(len(c.scores) for _, c in groups) if together else 4 * len(cloud.scores)
        dots(plot, cloud.scores, unit * cloud.outcomes, page.Pen(page.MUTED, (), "o") if is_reference else pen, crowd)
        if not together:
            plot.text(0.03, 0.99, caption, va="top", fontsize=7, transform=plot.transAxes)
        for drawn, look in [(reference, page.pen(0))] * (not together and not is_reference) + [(cloud, pen)]:
            x_values, y_values = drawn.line
            plot.plot(x_values, unit * y_values, color="white", linewidth=2.8, alpha=0.8, zorder=3)
            plot.plot(x_values, unit * y_values, color=look.colour, dashes=look.dashes, linewidth=1.5, zorder=4)
        if together:
            plot.plot(
                [],
                [],
                color=pen.colour,
                dashes=pen.dashes,
                marker=pen.marker if len(cloud.scores) else "",
                linewidth=1.5,
            )
    if together:
        keys = [line for line in axes[0].lines if not len(np.asarray(line.get_xdata()))][-len(groups) :]
        canvas.legend(keys, [caption for caption, _ in groups], loc="lower center", borderaxespad=0, handlelength=3.6)


def gaps(
    canvas: Canvas, grid: Grid, of: Prediction, shown: Sequence[Comparison], words: Mapping[str, str], unit: int
) -> None:
    threshold, bands = unit * (of.threshold or 0), [found.band for found in shown if found.band]
    edges = [unit * (band.estimates + side * band.margins) for band in bands for side in (-1, 1)]
    x = padded([band.scores for band in bands], 0.01, 0.01)
    axes = grid.axes(canvas, x, padded([*edges, -1.3 * threshold, 1.3 * threshold], below=0.2))
    for plot, found, band in zip(axes, shown, bands, strict=True):
        estimates, margins, strip = unit * band.estimates, unit * band.margins, plot.get_xaxis_transform()
        keys: dict[str, object] = {}
        (keys["estimate"],) = plot.plot(band.scores, estimates, color=page.INK, linewidth=1.6, zorder=4)
        keys["band"] = plot.fill_between(band.scores, estimates - margins, estimates + margins, zorder=2)
        keys["band"].set(facecolor=(BAND, 0.55), edgecolor=page.pen(1).colour, linewidth=0.6)  # type: ignore[attr-defined]
        keys["zone"] = plot.axhspan(-threshold, threshold, facecolor=page.ZONE, edgecolor=page.MUTED, linestyle=":")
        plot.axhline(0, color=page.MUTED, linewidth=0.6)
        if found.range and found.gap and band.end_margins:
            (keys["range"],) = plot.plot(
                found.range, [0.985] * 2, color=page.INK, linewidth=3, transform=strip, solid_capstyle="butt"
            )
            plot.vlines(found.range, 0, 1, color=page.RULE, linewidth=0.6, transform=strip)
            ends = unit * np.array([found.gap.low_end.estimate, found.gap.high_end.estimate])
            limits = ends + np.outer([-unit, unit], band.end_margins)
            (keys["limits"],) = plot.plot(
                found.range * 2, limits.ravel(), "D", color=page.INK, markersize=2.6, zorder=5
            )
        if of.cut is not None:
            keys["cut"] = plot.axvline(of.cut, color=page.INK, linewidth=0.8, dashes=(4, 2))
        (focal_x, focal), (reference_x, reference) = of.clouds[found.focal].density, of.clouds[of.reference].density
        scale = STRIP / max(focal.max(), reference.max())
        keys["focal_density"] = plot.fill_between(focal_x, focal * scale, color=page.RULE, linewidth=0, transform=strip)
        (keys["reference_density"],) = plot.plot(
            reference_x, reference * scale, color=page.MUTED, linewidth=0.7, transform=strip
        )
    canvas.legend(
        keys.values(), [words[name] for name in keys], loc="lower center", ncols=4, borderaxespad=0, handlelength=2
    )  # type: ignore[arg-type]
