"""Room for labels of any length, since charts have fixed margins."""

from collections.abc import Iterable

LINE = 0.135  # the height of a line of text, in inches


def most_lines(labels: Iterable[str]) -> int:
    return max(label.count("\n") for label in labels) + 1
