"""The formats that a report comes in."""

from collections.abc import Sequence

from reportgen.errors import InputError, suggestion

FORMATS = ("pdf", "html", "docx", "xlsx", "json")
DEFAULT_FORMATS = "pdf,html"


def chosen_formats(names: Sequence[str] | str) -> tuple[str, ...]:
    chosen = tuple(name.strip().lower() for name in (names.split(",") if isinstance(names, str) else names))
    for name in chosen:
        if name not in FORMATS:
            raise InputError(f'There is no format "{name}". {suggestion(name, FORMATS)}')
    return chosen
