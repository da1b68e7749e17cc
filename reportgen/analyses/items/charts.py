"""The profile plot and the heat map of item pairs."""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import batched, groupby, product
from typing import TYPE_CHECKING

import numpy as np

from reportgen.analyses.items.records import ItemPairs, ItemProfiles
from reportgen.analyses.items.voice import Voice
from reportgen.analyses.margins import LINE, most_lines
from reportgen.document.blocks import Figure, plain, sentences
from reportgen.document.canvas import INK, MUTED, RULE, WIDTH, Pen, panels, pen, wrapped
from reportgen.document.numbers import count, decimal, percent
from reportgen.document.wording import Value
from reportgen.stats.profile_path import Path

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure as Canvas

type Paths = Mapping[str, Mapping[str, Path]]

PANELS = 6
MOST_NAMED = 48
SHADES = ("#ffffff", "#e4e9ef", "#93abc6", "#14304f")


def profile_plots(key: str, record: ItemProfiles, paths: Paths, focals: Sequence[str], say: Voice) -> list[Figure]:
    """A panel for each focal group and plotted domain. With several domains, each focal group has its own figure."""
    domains = list(paths[record.reference])
    sets = [focals] if len(domains) == 1 else [[focal] for focal in focals]
    batches = [batch for labels in sets for batch in batched(product(labels, domains), PANELS, strict=False)]
    figures = []
    for at, shown in enumerate(batches):
        plot = _Plot(record, paths, shown, say)
        caption = say("profile.caption", groups=say.wording.listing([say.members(label) for label in plot.pens]))
        alt = say("profile.alt", domains=say.wording.listing(list(dict.fromkeys(domain for _, domain in shown))))
        note = sentences(say("profile.note"), say(f"profile.model.{record.model}"))
        figures.append(Figure(f"{key}-plot-{at}", caption, alt, plot.draw, plot.height, note, featured=not at))
    return figures


class _Plot:
    """Panels of (focal group, domain), with margins that fit their labels."""

    def __init__(self, record: ItemProfiles, paths: Paths, shown: Sequence[tuple[str, str]], say: Voice):
        self.record, self.paths, self.shown, self.say = record, paths, shown, say
        labels = {record.reference, *(focal for focal, _ in shown)}
        self.pens = {label: pen(at) for at, label in enumerate(paths) if label in labels}
        self.columns, self.side = {1: (1, 3.5), 2: (2, 2.5), 4: (4, 1.3)}.get(len(shown), (3, 1.6))
        letters = int(self.side * 18)
        upright = say("profile.axis", domain=[*record.domains][1]) if len(record.domains) == 2 else say("profile.rest")
        self.upright = wrapped(plain(upright), letters)
        self.across = [wrapped(plain(say("profile.axis", domain=domain)), letters) for _, domain in shown]
        self.names = [wrapped(label, 26) for label in self.pens]
        self.left = 0.4 + LINE * most_lines([self.upright])
        self.below = 0.35 + LINE * most_lines(self.across)
        legend = (LINE * most_lines(self.names) + 0.05) * -(-(len(self.names) + 2) // 4)
        self.top = 0.1 if self.columns == 1 else 0.2 + legend
        self.height = self.top + -(-len(shown) // self.columns) * (self.side + self.below)

    def draw(self, canvas: Canvas) -> None:
        margins = {"left": self.left, "top": self.top, "bottom": self.below}
        if self.columns == 1:
            margins |= {"left": self.left + 0.25, "right": WIDTH - self.left - 0.25 - self.side}
        grid = panels(canvas, len(self.shown), self.columns, between=(0.4, self.below), **margins)
        for at, (axes, (focal, domain)) in enumerate(zip(grid, self.shown, strict=True)):
            top = self.record.domains[domain]
            _diagonals(axes, top, sum(self.record.domains.values()) - top)
            for label in (self.record.reference, focal):
                _path(axes, self.paths[label][domain], self.pens[label], self.side)
            axes.set(xlabel=self.across[at], ylabel="" if at % self.columns else self.upright)
        self._legend(canvas, grid[0])

    def _legend(self, canvas: Canvas, first: Axes) -> None:
        from matplotlib.lines import Line2D
        from matplotlib.patches import Patch

        handles = [
            *(Line2D([], [], color=p.colour, dashes=p.dashes, marker=p.marker) for p in self.pens.values()),
            Line2D([], [], color=MUTED, linestyle="none", marker="o", markerfacecolor="white"),
            Patch(facecolor=MUTED, alpha=0.2),
        ]
        names = [*self.names, plain(self.say("profile.unreached")), plain(self.say("profile.band"))]
        if self.columns == 1:
            first.legend(handles, names, loc="upper left", bbox_to_anchor=(1.03, 1))
        else:
            canvas.legend(handles, names, loc="upper center", ncols=4, columnspacing=1, handlelength=2)


def _diagonals(axes: Axes, width: int, height: int) -> None:
    totals = np.arange(0, width + height, -(-(width + height) // 30))
    starts, ends = np.maximum(totals - height, 0), np.minimum(totals, width)
    across = np.column_stack([starts, ends, np.full(len(totals), np.nan)])
    axes.plot(across.ravel(), (totals[:, None] - across).ravel(), color=RULE, linewidth=0.35, zorder=0)
    axes.set(xlim=(-0.03 * width, 1.03 * width), ylim=(-0.03 * height, 1.03 * height))
    axes.locator_params(integer=True, nbins=6)


def _path(axes: Axes, path: Path, look: Pen, side: float) -> None:
    points, reached = np.array(path.points), np.array(path.reached)
    # The top total has only one split, so it is no evidence for the band below it.
    if known := [(a + b, *ends) for (a, b), ends in zip(path.points[:-1], path.band, strict=False) if ends]:
        totals, low, high = np.array(known).T
        edge = np.r_[low, high[::-1]]
        axes.fill(edge, np.r_[totals, totals[::-1]] - edge, color=look.colour, alpha=0.17, linewidth=0)
    axes.plot(*np.vstack([[0, 0], points]).T, color=look.colour, dashes=look.dashes, linewidth=1.1)
    size = float(np.clip(60 * side / len(points), 1.8, 4))
    for where, face in ((reached, look.colour), (~reached, "white")):
        axes.plot(*points[where].T, look.marker, color=look.colour, markerfacecolor=face, markersize=size, mew=0.6)


def heat_map(key: str, pairs: ItemPairs, groups: Mapping[str, Value], say: Voice) -> Figure:
    single, joint = map(decimal, pairs.critical)
    levels = [
        plain(say(f"pairs.levels.{name}", single=single, joint=joint)) for name in ("none", "weak", "single", "joint")
    ]
    alt = say("pairs.map_alt", pairs=count(pairs.pairs), count=count(pairs.standing_out))
    note = say("pairs.map_note", alpha=percent(say.alpha, clear_of=[say.alpha]), single=single)
    draw = partial(_draw_map, pairs, [wrapped(level, 24) for level in levels], plain(say("pairs.scale")))
    return Figure(key, say("pairs.map", **groups), alt, draw, 4.2, note)


def _draw_map(pairs: ItemPairs, levels: Sequence[str], title: str, canvas: Canvas) -> None:
    from matplotlib.colors import ListedColormap
    from matplotlib.patches import Patch

    (axes,) = panels(canvas, left=1.25, right=WIDTH - 1.25 - 3.6, top=0.05, bottom=0.55)
    size = len(pairs.steps)
    classes = np.digitize(np.abs(np.array(pairs.z)), [min(1, pairs.critical[0]), *pairs.critical], right=True)
    axes.pcolormesh(classes, cmap=ListedColormap(SHADES), vmin=-0.5, vmax=3.5, rasterized=True)
    axes.plot([0, size], [0, size], color=RULE, linewidth=0.5)
    items, domains = (_spans([getattr(step, name) for step in pairs.steps]) for name in ("item", "domain"))
    borders = [start for start, _ in domains.values()][1:]
    axes.vlines(borders, 0, size, color=INK, linewidth=0.6)
    axes.hlines(borders, 0, size, color=INK, linewidth=0.6)
    side = items if len(items) <= MOST_NAMED and max(map(len, items)) <= 22 else domains
    small = 8 if side is domains else min(7, 250 / len(items))
    axes.set_yticks([sum(span) / 2 for span in side.values()], [wrapped(name, 22) for name in side], fontsize=small)
    # Names that cannot fit under their blocks are left out, since labels are never cut.
    names = {name: wrapped(name, max(74 * (end - start) // size, 1)) for name, (start, end) in domains.items()}
    fitting = [name for name in domains if most_lines([names[name]]) <= 4]
    axes.set_xticks([sum(domains[name]) / 2 for name in fitting], [names[name] for name in fitting], fontsize=7)
    axes.set(xlim=(0, size), ylim=(size, 0))
    axes.tick_params(length=0)
    axes.spines[:].set_visible(True)
    handles = [Patch(facecolor=shade, edgecolor=RULE) for shade in SHADES]
    axes.legend(
        handles, levels, title=title, alignment="left", loc="upper left", bbox_to_anchor=(1.01, 1), handlelength=1.2
    )


def _spans(names: Sequence[str]) -> dict[str, tuple[int, int]]:
    """Where each run of one name starts and ends."""
    runs = {name: [at for at, _ in run] for name, run in groupby(enumerate(names), key=lambda entry: entry[1])}
    return {name: (run[0], run[-1] + 1) for name, run in runs.items()}
