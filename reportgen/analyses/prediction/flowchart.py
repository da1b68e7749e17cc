"""The step-down flowchart, with one study's path marked."""

from collections.abc import Mapping
from itertools import pairwise
from typing import TYPE_CHECKING

from reportgen.document import canvas as page
from reportgen.stats.step_down import StepDown

if TYPE_CHECKING:
    from matplotlib.figure import Figure as Canvas

HEIGHT = 2.35
QUESTION, OUTCOME = (0.58, 0.29), (0.58, 0.19)  # half the width and height, in inches

# The tests and the outcomes share two names, so the outcomes' have a prefix here.
PLACES = {
    "omnibus": (0.62, 1.18),
    "slope": (2.32, 1.18),
    "intercept_given_slope": (4.02, 1.8),
    "intercept": (4.02, 0.56),
    "outcome.none": (0.62, 0.25),
    "outcome.slope_and_intercept": (5.86, 2.1),
    "outcome.slope": (5.86, 1.5),
    "outcome.intercept": (5.86, 0.86),
    "outcome.unknown_form": (5.86, 0.25),
}
BRANCHES = {
    "omnibus": ("slope", "outcome.none"),
    "slope": ("intercept_given_slope", "intercept"),
    "intercept_given_slope": ("outcome.slope_and_intercept", "outcome.slope"),
    "intercept": ("outcome.intercept", "outcome.unknown_form"),
}


def flowchart(canvas: Canvas, result: StepDown, words: Mapping[str, str], p_values: Mapping[str, str]) -> None:
    """`words` has each box's text, and "yes" and "no"."""
    from matplotlib.lines import Line2D
    from matplotlib.patches import FancyBboxPatch

    inches = canvas.dpi_scale_trans
    path = [*result.path, f"outcome.{result.outcome}"]
    for name, (x, y) in PLACES.items():
        (across, down), taken, last = QUESTION if name in BRANCHES else OUTCOME, name in path, name == path[-1]
        face = page.INK if last else page.WASH if taken else "white"
        box = FancyBboxPatch(
            (x - across, y - down), 2 * across, 2 * down, "round,pad=0,rounding_size=0.05", transform=inches
        )
        box.set(facecolor=face, edgecolor=page.INK if taken else page.RULE, linewidth=1.3 if taken else 0.6, zorder=2)
        canvas.add_artist(box)
        text = "\n".join([page.wrapped(words[name], 19), *([p_values[name]] if name in result.path else [])])
        colour = "white" if last else page.INK if taken else page.MUTED
        canvas.text(x, y, text, ha="center", va="center", color=colour, weight=600 if taken else 400, transform=inches)
    for source, targets in BRANCHES.items():
        for answer, target in zip(("yes", "no"), targets, strict=True):
            (x, y), (to_x, to_y), taken = PLACES[source], PLACES[target], (source, target) in pairwise(path)
            end, turn = to_x - OUTCOME[0] - 0.04, x + QUESTION[0] + 0.14
            xs, ys, head, label = [x, turn, turn, end], [y, y, to_y, to_y], ">", ((turn + end) / 2, to_y + 0.08)
            if x == to_x:
                xs, ys, head, label = [x, x], [y, to_y + OUTCOME[1] + 0.04], "v", (x + 0.14, (y + to_y) / 2 - 0.04)
            line = Line2D(xs, ys, marker=head, markevery=[-1], transform=inches, zorder=1 + taken / 2)
            line.set(color=page.INK if taken else page.RULE, linewidth=1.5 if taken else 0.7, markersize=3.5)
            canvas.add_artist(line)
            colour, weight = (page.INK, 600) if taken else (page.MUTED, 400)
            canvas.text(*label, words[answer], ha="center", va="center", color=colour, weight=weight, transform=inches)
