"""A study from published figures: stand-in rows that have exactly each group's n, means, SDs and r.

Least squares sees rows through those figures alone, so the classical results are those of the real rows. The scores
are spread as a normal distribution's, which settles the overlap and the percentiles. No figure shows these rows.
"""

import numpy as np
from scipy.special import ndtri

from reportgen.data.dataset import Dataset, Grouping, Measure
from reportgen.errors import InputError, suggestion
from reportgen.records import Floats
from reportgen.study.columns import Criterion, Group, Score
from reportgen.study.model import Study
from reportgen.study.prediction import Summary


def stand_ins(study: Study) -> Dataset:
    groups = sorted(study.summary, key=lambda group: group.label)
    score = study.score[0] if study.score else Score(column="Score")
    criterion = study.criterion[0] if study.criterion else Criterion(column="Criterion")
    grouping = study.group[0] if study.group else Group(column="Group")
    labels = tuple(group.label for group in groups)
    if grouping.reference is not None and grouping.reference not in labels:
        raise InputError(
            f'The reference "{grouping.reference}" is the label of no [[summary]]. {suggestion(grouping.reference, labels)}'
        )
    x, y = np.hstack([_rows(group) for group in groups])
    if score.cut is not None and not x.min() <= score.cut <= x.max():
        raise InputError(
            f"The cut of {score.cut:g} is outside the scores that the summaries imply ({x.min():.4g} to {x.max():.4g}). "
            "Correct it, or give each [[summary]] its `score_range`."
        )
    codes = np.repeat(np.arange(len(groups)), [group.n for group in groups])
    reference = grouping.reference or max(groups, key=lambda group: group.n).label
    return Dataset(
        study,
        people=len(x),
        scores=(Measure(score.label or score.column or "Score", x, score),),
        criteria=(Measure(criterion.label or criterion.column or "Criterion", y, criterion),),
        groupings=(
            Grouping(grouping.label or grouping.column or "Group", labels, codes, reference, not grouping.reference),
        ),
    )


def _rows(group: Summary) -> Floats:
    if group.n < 3:
        return np.repeat([[group.score_mean], [group.criterion_mean]], group.n, axis=1)
    z = _standardized(ndtri((np.arange(group.n) + 0.625) / (group.n + 0.25)))
    if group.score_range:
        z = _reaching(z, group, *((end - group.score_mean) / group.score_sd for end in group.score_range))
    noise = _standardized(np.random.default_rng(group.n).standard_normal(group.n))
    noise = _standardized(noise - z * (z @ noise) / (z @ z))
    outcome = group.r * z + np.sqrt(1 - group.r**2) * noise
    return np.array([group.score_mean + group.score_sd * z, group.criterion_mean + group.criterion_sd * outcome])


def _reaching(z: Floats, group: Summary, low: float, high: float) -> Floats:
    """Standard scores that run from `low` to `high` exactly."""
    for _ in range(1000):
        z = np.clip(_standardized(z), low, high)
        z[0], z[-1] = low, high
        if abs(z.mean()) + abs(z.std(ddof=1) - 1) < 1e-13:
            return z
    raise InputError(
        f'In the [[summary]] for "{group.label}", no scores have that mean, SD and `score_range`. Check them.'
    )


def _standardized(values: Floats) -> Floats:
    return (values - values.mean()) / (values.std(ddof=1) or 1)
