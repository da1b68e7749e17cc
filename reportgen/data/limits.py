"""The most that one study may hold. Each is well above real use, and is checked before the work that it bounds."""

from reportgen.errors import InputError

LIMITS = {
    "megabytes": 1_000,
    "rows": 5_000_000,
    "columns": 20_000,
    "people": 5_000_000,
    "groups": 100,
    "subsets": 500,
    "categories": 500,
    "comparisons": 20_000,
}


def check_limit(what: str, count: float, subject: str, remedy: str) -> None:
    if count > LIMITS[what]:
        raise InputError(f"{subject} has more than {LIMITS[what]:,} {what}, which is the limit. {remedy}")


def check_shape(file: str, *, rows: int = 0, columns: int = 0) -> None:
    check_limit("rows", rows, file, "Split it, or give repeated rows once with a `count`.")
    check_limit("columns", columns, file, "Save a copy with only the columns that the study uses.")
