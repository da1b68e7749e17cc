"""Cohen's d."""

from reportgen.records import Floats


def cohens_d(first: Floats, second: Floats) -> float | None:
    """The first mean minus the second, in pooled SDs; None if neither varies."""
    pooled = (first.var() * len(first) + second.var() * len(second)) / (len(first) + len(second) - 2)
    return float((first.mean() - second.mean()) / pooled**0.5) if pooled > 0 else None
