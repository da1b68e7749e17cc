"""Test-bias reports from scores, outcomes and group membership."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from reportgen.errors import InputError

if TYPE_CHECKING:
    from reportgen.pipeline import run
    from reportgen.report import Report
    from reportgen.verification import verify

__version__ = "0.1.0"
__all__ = ["InputError", "Report", "run", "verify"]

_HOMES = {"run": "pipeline", "Report": "report", "verify": "verification"}


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that `reportgen --help` does not wait for the numerical libraries.
    if name not in _HOMES:
        raise AttributeError(f"module 'reportgen' has no attribute {name!r}")
    return getattr(import_module(f"reportgen.{_HOMES[name]}"), name)
