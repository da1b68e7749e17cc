"""Power curves and residual plots."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from reportgen.analyses.prediction.charts import dots, padded
from reportgen.analyses.prediction.records import Cloud, Power
from reportgen.document import canvas as page
from reportgen.stats.power import TARGET

if TYPE_CHECKING:
    from matplotlib.figure import Figure as Canvas

LEGEND_LETTERS = 26


def height(labels: Sequence[str]) -> float:
    """Tall enough for a legend of these at the side."""
    return max(1.75, 0.2 + sum(page.text_height([page.wrapped(label, LEGEND_LETTERS)]) + 0.06 for label in labels))


def _side_legend(canvas: Canvas, keys: Sequence[object], labels: Sequence[str]) -> None:
    canvas.legend(keys, labels, loc="upper right", borderaxespad=0.3)  # type: ignore[arg-type]


def power(canvas: Canvas, curves: Mapping[str, Power], threshold: float, unit: int, words: Mapping[str, str]) -> None:
    labels = [page.wrapped(label, LEGEND_LETTERS) for label in (*curves, words["threshold"])]
    x_label = page.wrapped(words["x"], 70)
    (plot,) = page.panels(
        canvas, left=0.5, right=page.text_width(labels) + 0.6, bottom=0.28 + page.text_height([x_label])
    )
    keys = []
    for at, found in enumerate(curves.values(), 1):
        pen, (gaps, chances) = page.pen(at), found.curve
        keys += plot.plot(
            unit * gaps, 100 * chances, color=pen.colour, dashes=pen.dashes, marker=pen.marker, markevery=10
        )
    plot.axhline(100 * TARGET, color=page.RULE, linewidth=0.6, zorder=0)
    keys.append(plot.axvline(unit * threshold, color=page.INK, linewidth=0.8))
    plot.set(xlabel=x_label, ylabel=words["y"], ylim=(0, 102), yticks=[0, 40, 80, 100], xmargin=0)
    plot.locator_params(axis="x", nbins=6)
    _side_legend(canvas, keys, labels)


def residuals(canvas: Canvas, clouds: Mapping[str, Cloud], words: Mapping[str, str]) -> None:
    labels = [page.wrapped(label, LEGEND_LETTERS) for label in clouds]
    x_label = page.wrapped(words["score"], 36)
    margins = {"left": 0.55, "right": page.text_width(labels) + 0.6, "bottom": 0.28 + page.text_height([x_label])}
    by_score, normal = page.panels(canvas, 2, 2, **margins, between=(0.55, 0))
    keys, crowd = [], 3 * sum(len(cloud.scores) for cloud in clouds.values())
    for at, cloud in enumerate(clouds.values()):
        pen = page.pen(at)
        dots(by_score, cloud.scores, cloud.residuals, page.Pen(page.RULE, (), pen.marker), crowd)
        look = {"color": pen.colour, "dashes": pen.dashes, "linewidth": 1.1, "zorder": 3}
        keys += by_score.plot(*cloud.binned_residuals, marker=pen.marker, markersize=2.8, **look)  # type: ignore[arg-type]
        normal.plot(*cloud.residual_quantiles, **look)  # type: ignore[arg-type]
    by_score.axhline(0, color=page.MUTED, linewidth=0.6)
    by_score.set(xlabel=x_label, ylabel=words["residual"])
    diagonal = padded([cloud.residual_quantiles[0] for cloud in clouds.values()])
    normal.plot(diagonal, diagonal, color=page.RULE, linewidth=0.8)
    normal.set(xlabel=words["normal"], ylabel=words["standardized"])
    for plot in (by_score, normal):
        plot.locator_params(nbins=4)
    _side_legend(canvas, keys, labels)
