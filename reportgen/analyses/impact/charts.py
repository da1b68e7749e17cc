"""Figures of impact ratios, of rates within strata, and of other cut scores."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate
from typing import TYPE_CHECKING, Any

import numpy as np

from reportgen.analyses.impact.records import CutSeries, GroupImpact, Projected
from reportgen.document.canvas import INK, MUTED, RULE, WASH, WIDTH, panels, pen, wrapped
from reportgen.stats.selection import FOUR_FIFTHS

if TYPE_CHECKING:
    from matplotlib.figure import Figure as Canvas

LINE = 0.135  # inches for a line of text
AIR = 0.07
AXIS = 0.5
LABEL = 32  # characters in a line of a row's label
HEADING = 115
LARGEST_RATIO = 1.6

type Blocks = Sequence[tuple[str, Sequence[Mark]]]
type StratumRows = Sequence[tuple[str, dict[str, float]]]


@dataclass(frozen=True, slots=True)
class Mark:
    label: str
    ratio: float
    low: float
    high: float
    filled: bool

    @classmethod
    def of(cls, group: GroupImpact) -> Mark:
        assert group.interval and isinstance(group.impact_ratio, Fraction)
        return cls(wrapped(group.label, LABEL), float(group.impact_ratio), *group.interval, group.significant)


def _depth(text: str) -> float:
    return (text.count("\n") + 1) * LINE + AIR


def _middles(texts: Sequence[str]) -> list[float]:
    """Where each row's middle lies, in inches from the top."""
    return [end - _depth(text) / 2 for text, end in zip(texts, accumulate(map(_depth, texts)), strict=True)]


def _margin(labels: Iterable[str]) -> float:
    return 0.25 + 0.062 * max(len(line) for label in labels for line in label.split("\n"))


def _ratio_rows(blocks: Blocks) -> list[tuple[str, Mark | None]]:
    rows: list[tuple[str, Mark | None]] = []
    for heading, marks in blocks:
        rows += [(wrapped(heading, HEADING), None), *((mark.label, mark) for mark in marks)]
    return rows


def ratios_height(blocks: Blocks) -> float:
    return AXIS + sum(_depth(text) for text, _ in _ratio_rows(blocks))


def ratios(canvas: Canvas, blocks: Blocks, axis: str, four_fifths: bool) -> None:
    rows = _ratio_rows(blocks)
    marks = [mark for _, mark in rows if mark]
    left = _margin(mark.label for mark in marks)
    (axes,) = panels(canvas, left=left, right=0.15, top=0, bottom=AXIS)
    end = min(max(1.1, *(mark.high + 0.05 for mark in marks)), LARGEST_RATIO)
    axes.set(xlim=(0, end), ylim=(ratios_height(blocks) - AXIS, 0), yticks=[], xlabel=axis)
    axes.spines["left"].set_visible(False)
    axes.axvline(1, color=MUTED, linewidth=0.7)
    if four_fifths:
        axes.axvline(float(FOUR_FIFTHS), color=MUTED, linewidth=0.7, dashes=(4, 2))
    edge, blend = -left / (WIDTH - left - 0.15), axes.get_yaxis_transform()
    for (text, mark), y in zip(rows, _middles([text for text, _ in rows]), strict=True):
        if mark is None:
            paper = {"facecolor": "white", "linewidth": 0, "pad": 1}
            axes.text(edge + 0.005, y, text, transform=blend, va="center", weight=600, bbox=paper)
            continue
        axes.text(edge + 0.025, y, text, transform=blend, va="center")
        axes.plot([min(mark.low, end), min(mark.high, end)], [y, y], color=INK, linewidth=1)
        face = INK if mark.filled else "white"
        if mark.high > end:
            axes.plot(end, y, ">", color=INK, markersize=4, clip_on=False)
        if mark.ratio <= end:
            axes.plot(mark.ratio, y, "o", color=INK, markerfacecolor=face, markersize=5, clip_on=False)


def _legend_layout(labels: Sequence[str]) -> tuple[list[str], int, float]:
    """The labels as printed, how many stand in a row, and the inches that they need."""
    texts = [wrapped(label, 2 * LABEL // 3) for label in labels]
    columns = min(len(texts), int(WIDTH / (_margin(texts) + 0.45)))
    stacks = np.array_split([_depth(text) for text in texts], columns)
    return texts, columns, float(max(map(sum, stacks))) + AIR


def _legend(canvas: Canvas, handles: Sequence[Any], labels: Sequence[str]) -> None:
    texts, columns, _ = _legend_layout(labels)
    canvas.legend(handles, texts, loc="upper center", ncols=columns, borderaxespad=0)


def strata_height(rows: StratumRows, labels: Sequence[str]) -> float:
    return AXIS + _legend_layout(labels)[2] + sum(_depth(wrapped(name, LABEL)) for name, _ in rows)


def strata(canvas: Canvas, rows: StratumRows, labels: Sequence[str], axis: str) -> None:
    """The last row is the pooled one."""
    names = [wrapped(name, LABEL) for name, _ in rows]
    (axes,) = panels(canvas, left=_margin(names), right=0.2, top=_legend_layout(labels)[2], bottom=AXIS)
    ys, depth = _middles(names), sum(map(_depth, names))
    axes.set(xlim=(0, 1), ylim=(depth, 0), xlabel=axis)
    axes.set_yticks(ys, names)
    axes.xaxis.set_major_formatter("{x:.0%}")
    axes.axhspan(depth - _depth(names[-1]), depth, color=WASH, linewidth=0)
    axes.hlines(ys, *zip(*((min(r.values()), max(r.values())) for _, r in rows), strict=True), color=RULE)
    handles = []
    for at, label in enumerate(labels):
        look, rates = pen(at), [rates.get(label, math.nan) for _, rates in rows]
        face = "none" if at else look.colour
        handles += axes.plot(rates, ys, look.marker, color=look.colour, markerfacecolor=face, ms=5.5, clip_on=False)
    _legend(canvas, handles, labels)


def cuts_height(titles: Sequence[str], labels: Sequence[str]) -> float:
    return _legend_layout(labels)[2] + 0.35 + 0.85 * len(titles)


def cuts(
    canvas: Canvas, curve: CutSeries, cut: float, labels: Sequence[str], titles: Sequence[str], axis: str, shaded: bool
) -> None:
    """Pass rates and ratios; with four titles, the first criterion's forecast too."""
    top = _legend_layout(labels)[2] + 0.2
    every = panels(canvas, len(titles), 2, left=0.5, top=top, bottom=0.42, between=(0.55, 0.45))
    xs = [option.cut for option in curve.options]
    gaps = curve.forecasts[0].gaps if curve.forecasts else {}
    handles = []
    for at, label in enumerate(labels):
        look: dict[str, Any] = {"color": pen(at).colour, "dashes": pen(at).dashes}
        handles += every[0].plot(xs, [float(option.pass_rates[label]) for option in curve.options], **look)
        found = [option.impact_ratios[label] for option in curve.options]
        every[1].plot(xs, [math.nan if value is None else float(value) for value in found], **look)
        if label in gaps:
            every[3].plot(xs, _known(gaps[label]), **look)
    every[0].set_ylim(0, 1.03)
    every[0].yaxis.set_major_formatter("{x:.0%}")
    every[1].set_ylim(0, 1.1)
    if shaded:
        every[1].axhspan(0, float(FOUR_FIFTHS), color=WASH, linewidth=0)
    if curve.forecasts:
        forecast = curve.forecasts[0]
        expected = [value.estimate if value else math.nan for value in forecast.expected]
        every[2].plot(xs, expected, color=MUTED, linewidth=0.6)
        every[2].plot(xs, _known(forecast.expected), color=MUTED, linewidth=1.8)
        # Left to scale itself, the axis would make a trivial gap look large.
        every[3].update_datalim([(cut, -forecast.sd / 2), (cut, forecast.sd / 2)])
        every[3].axhline(0, color=RULE, linewidth=0.7, zorder=0)
    for axes, title in zip(every, titles, strict=True):
        axes.set(title=title, xlim=(xs[0], xs[-1]), xlabel=axis if axes in every[-2:] else None)
        axes.locator_params(nbins=6)
        axes.axvline(cut, color=MUTED, linewidth=0.7, clip_on=False)
    _legend(canvas, handles, labels)


def _known(values: Iterable[Projected | None]) -> list[float]:
    return [value.estimate if value and not value.extrapolated else math.nan for value in values]
