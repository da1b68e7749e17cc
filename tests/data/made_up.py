"""Small made-up tables, and the shortest way from one to a Dataset."""

import numpy as np
import pandas as pd
import pytest

from reportgen.data.load import load
from reportgen.errors import InputError
from reportgen.study.load import build_study

BASIC = {"score": [{"column": "score"}], "criterion": [{"column": "rating"}], "group": [{"column": "group"}]}


def table(n=40, /, **columns):
    """Groups A and B in the ratio 3 to 1. A short list given for a column is repeated."""
    rng = np.random.default_rng(0)
    basic = {"score": rng.normal(50, 10, n).round(1), "rating": rng.normal(3, 1, n).round(2), "group": list("AAAB")}
    return pd.DataFrame(
        {name: [cells[at % len(cells)] for at in range(n)] for name, cells in (basic | columns).items()}
    )


def study(data=None, **keys):
    """A dict given for the score, criterion or group is added to the basic one."""
    tables = {key: [BASIC[key][0] | keys.pop(key)] for key in BASIC if isinstance(keys.get(key), dict)}
    return BASIC | tables | keys | ({"data": data} if data else {})


def read(data, **keys):
    if isinstance(data, pd.DataFrame):
        return load(build_study(study(**keys)), data)
    return load(build_study(study(data, **keys)))


def refusal(data, **keys):
    with pytest.raises(InputError) as caught:
        read(data, **keys)
    return str(caught.value)


def labels(column):
    return [column.labels[code] if code >= 0 else None for code in column.codes]


def numbers(values):
    return [None if np.isnan(value) else value for value in values.tolist()]
