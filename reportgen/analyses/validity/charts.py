"""The expectancy chart, and the trade-off between validity and group differences."""

from collections.abc import Sequence
from itertools import cycle
from typing import TYPE_CHECKING

from reportgen.analyses.margins import LINE, most_lines
from reportgen.analyses.validity.records import Expectancy, Validity, Weightings
from reportgen.analyses.validity.voice import Voice, scale_value
from reportgen.document.blocks import Figure, plain, sentences
from reportgen.document.canvas import INK, MUTED, panels, pen, wrapped
from reportgen.document.numbers import count, percent
from reportgen.stats.expectancy import Band

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure as Canvas
    from matplotlib.lines import Line2D

BAR = "#a9c4dd"
MOST_NAMED = 6
LONGEST_NAME = 24
# Marker, size, fill and edge. Rings are larger than the solid marks, so that marks at one place stay apart.
MARKS = {
    "in_use": ("*", 11, INK, INK),
    "regression": ("P", 7, INK, INK),
    "most_valid": ("^", 8, "none", pen(1).colour),
    "trade_off": ("D", 7, "none", pen(2).colour),
    "equal": ("s", 5, "none", INK),
    "alone": ("o", 3.5, MUTED, MUTED),
}


def expectancy(found: Sequence[tuple[Validity, Expectancy]], say: Voice) -> Figure:
    alone = len(found) == 1
    columns = 1 if alone else 2
    slots = [say.did_well(record, one) for record, one in found]
    titles = ["" if alone else wrapped(plain(say("expectancy.panel", **own)), 52) for own in slots]
    top, side = (0.05 if alone else 0.12 + LINE * most_lines(titles)), (1.75 if alone else 1.5)

    def draw(canvas: Canvas) -> None:
        grid = panels(canvas, len(found), columns, left=1.3, right=0.45, top=top, bottom=0.3, between=(1.55, top + 0.3))
        for axes, (_, one), title in zip(grid, found, titles, strict=True):
            _bars(axes, one, say)
            axes.annotate(title, (0, 1), (-88, 5), "axes fraction", "offset points", va="bottom", fontweight=600)

    note = sentences(
        say("expectancy.note"),
        say("expectancy.halves")
        if any(not (one.chosen_by_user or isinstance(one.good, str)) for _, one in found)
        else (),
        say("expectancy.battery") if any(not one.bands[0].scores for _, one in found) else (),
    )
    caption = say("expectancy.caption_one", **slots[0]) if alone else say("expectancy.caption")
    height = -(-len(found) // columns) * (top + side + 0.3)
    return Figure("validity-expectancy", caption, say("expectancy.alt"), draw, height, note, featured=True)


def _bars(axes: Axes, found: Expectancy, say: Voice) -> None:
    shares, places = [band.share for band in found.bands], range(len(found.bands))
    axes.barh(places, [share.estimate for share in shares], height=0.66, color=BAR)
    axes.hlines(places, [share.low for share in shares], [share.high for share in shares], color=INK, linewidth=0.7)
    axes.axvline(found.overall, color=MUTED, linewidth=0.6, dashes=(3, 2))
    for place, share in enumerate(shares):
        axes.text(1.02, place, str(percent(share.estimate)), va="center", fontweight=600)
    axes.set_yticks(
        places, [_band_name(band, at, len(shares), say) for at, band in enumerate(found.bands)], fontsize=7.5
    )
    axes.set_xticks([0, 0.5, 1], [str(percent(share)) for share in (0, 0.5, 1)])
    axes.set(xlim=(0, 1), ylim=(len(shares) - 0.5, -0.5))
    axes.tick_params(axis="y", length=0)


def _band_name(band: Band, at: int, bands: int, say: Voice) -> str:
    rank = say(
        "expectancy.best" if not at else "expectancy.weakest" if at == bands - 1 else "expectancy.middle",
        rank=count(at + 1),
    )
    size = plain(say("expectancy.band", name=rank, count=count(band.n)))
    if not band.scores:
        return size
    low, high = map(scale_value, band.scores)
    return f"{low if low == high else plain(say('expectancy.range', low=low, high=high))}\n{size}"


def weightings(shown: Sequence[tuple[Validity, Weightings, str]], say: Voice) -> Figure:
    columns = min(len(shown), 2)
    titles = [wrapped(plain(say.heading(record)), 96 // columns) for record, _, _ in shown]
    across = [wrapped(plain(say("weightings.across", group=group)), 96 // columns) for _, _, group in shown]
    above, below, legend = 0.1 + LINE * most_lines(titles), 0.35 + LINE * most_lines(across), 0.52

    def draw(canvas: Canvas) -> None:
        grid = panels(canvas, len(shown), columns, top=above + legend, bottom=below, between=(0.65, above + below))
        entries: dict[str, Line2D] = {}
        for axes, (_, found, group), title, label in zip(grid, shown, titles, across, strict=True):
            _trade_offs(axes, found, group, say)
            axes.set(title=title, xlabel=label, ylabel=plain(say("weightings.upright")))
            entries |= {str(line.get_label()): line for line in axes.lines}
        canvas.legend(
            list(entries.values()), list(entries), loc="upper center", ncols=4, columnspacing=1.2, handlelength=1.5
        )

    height = legend + -(-len(shown) // columns) * (above + 1.9 + below)
    return Figure(
        "validity-trade-offs", say("weightings.caption"), say("weightings.alt"), draw, height, say("weightings.note")
    )


def _trade_offs(axes: Axes, found: Weightings, group: str, say: Voice) -> None:
    axes.plot(
        *zip(*found.frontiers[group], strict=True), color=MUTED, linewidth=1, label=plain(say("weightings.frontier"))
    )
    for option in found.options:
        if option.kind == "trade_off" and option.about != group:
            continue
        marker, size, fill, edge = MARKS[option.kind]
        point = option.differences[group].d, option.validity
        name = plain(say(f"weightings.{'mark' if option.about else 'kind'}.{option.kind}", retain=say.retained(found)))
        axes.plot(*point, marker, markersize=size, markerfacecolor=fill, markeredgecolor=edge, mew=0.9, label=name)
    alone = sorted((o.differences[group].d, o.validity, o.about or "") for o in found.options if o.kind == "alone")
    fits = len(alone) <= MOST_NAMED and all(len(part) <= LONGEST_NAME for *_, part in alone)
    # Names go below and above by turns, so that neighbours stay apart.
    for (d, validity, part), (shift, side) in zip(alone if fits else (), cycle(((-4, "top"), (4, "bottom")))):
        axes.annotate(part, (d, validity), (0, shift), textcoords="offset points", ha="center", va=side, fontsize=7)
    axes.margins(0.14)
    axes.set_xlim(left=max(axes.get_xlim()[0], -0.1 * axes.get_xlim()[1]))
    axes.locator_params(nbins=5)
