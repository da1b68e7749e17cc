"""Which rows meet a study's conditions."""

import datetime

import numpy as np
import pandas as pd

from reportgen.data.labels import distinct_cells, read_labels
from reportgen.data.numeric import MISSING_MARKS, to_numbers
from reportgen.data.table import Column
from reportgen.records import Mask
from reportgen.study.columns import Condition

_DATE_FORMATS = (
    *("%Y-%m-%d", "%d-%b-%Y", "%d-%B-%Y", "%b-%d-%Y", "%B-%d-%Y", "%d%b%Y", "%Y%m%d", "%d-%b-%y"),
    *("%m-%d-%Y", "%d-%m-%Y", "%m-%d-%y", "%d-%m-%y"),
)


def meets(column: Column, condition: Condition, missing: tuple[str, ...], labels: dict[str, str]) -> Mask:
    """A blank fails `only`, `min` and `max`. `labels` are those that a `[[group]]` gives to this column."""
    passing = np.ones(len(column.rows), dtype=bool)
    if condition.only or condition.exclude:
        values = read_labels(column, marks_are_missing=False).renamed(labels)
        passing = values.require(condition.only or condition.exclude, "filter")[values.codes] == bool(condition.only)
    low, high = condition.min, condition.max
    if isinstance(low, datetime.date) or isinstance(high, datetime.date):
        passing &= _within_dates(column, pd.Timestamp(low or "1700-01-01"), pd.Timestamp(high or "2200-01-01"))
    elif low is not None or high is not None:
        numbers = to_numbers(column, missing)
        passing &= (numbers >= (-np.inf if low is None else low)) & (numbers <= (np.inf if high is None else high))
    return passing


def _within_dates(column: Column, first: pd.Timestamp, last: pd.Timestamp) -> Mask:
    spellings, codes = distinct_cells(column)
    cells = pd.Series(spellings, dtype=str)
    given = ~cells.str.lower().isin(MISSING_MARKS).to_numpy()
    days = cells.str.replace(r"[T ]\d+:\d.*", "", regex=True).str.replace(r"[-/., ]+", "-", regex=True)
    readings = [pd.to_datetime(days, format=form, errors="coerce") for form in _DATE_FORMATS]
    unread = [given & dates.isna().to_numpy() for dates in readings]
    verdicts = [
        dates.between(first, last).to_numpy() for dates, bad in zip(readings, unread, strict=True) if not bad.any()
    ]
    remedy = "Write the column's dates as in 2024-01-31."
    if not verdicts:
        column.refuse(min(unread, key=np.count_nonzero)[codes], "cannot be read as a date", remedy)
    if (disputed := np.any(verdicts, axis=0) & ~np.all(verdicts, axis=0)).any():
        column.refuse(disputed[codes], "could have the day or the month first", remedy)
    return np.asarray(verdicts[0][codes])
