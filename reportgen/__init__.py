"""Test-bias reports from scores, outcomes and group membership."""

__version__ = "0.1.0"
