"""The one error that users can mend, and the hint that goes with a mistyped name."""

from collections.abc import Iterable
from difflib import get_close_matches

LISTED = 12


class InputError(Exception):
    """A mistake in a study, a data file or the arguments. The message names the place and the remedy."""


def suggestion(name: str, choices: Iterable[str]) -> str:
    """A sentence with the nearest of `choices`, or with the choices themselves if none is near."""
    by_folded = {choice.casefold(): choice for choice in choices}
    if near := get_close_matches(name.casefold(), by_folded, n=1):
        return f'Did you mean "{by_folded[near[0]]}"?'
    listed = ", ".join(f'"{choice}"' for choice in list(by_folded.values())[:LISTED])
    more = f" and {len(by_folded) - LISTED} more" if len(by_folded) > LISTED else ""
    return f"Choose from {listed}{more}." if listed else ""
