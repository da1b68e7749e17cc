"""Bartlett's test of equal variances, from the variances and their degrees of freedom."""

from collections.abc import Sequence

import numpy as np
from scipy.special import chdtrc

from reportgen.records import Test


def bartlett(groups: Sequence[tuple[float, float]]) -> Test:
    # scipy's takes samples and gives each n − 1 degrees of freedom; residuals from a line have fewer.
    variances, dfs = np.array(groups).T
    pooled = dfs @ variances / dfs.sum()
    df1 = len(groups) - 1
    statistic = max(dfs @ np.log(pooled / variances) / (1 + ((1 / dfs).sum() - 1 / dfs.sum()) / (3 * df1)), 0)
    return Test(float(statistic), df1, None, float(chdtrc(df1, statistic)))
