"""The one error that a user can put right."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(Exception):
    """Says what is wrong, where, and what to do. Shown as it is, with no traceback."""


def suggestion(typed: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known name, or else lists them."""
    names = sorted(known)
    if nearest := get_close_matches(typed, names, n=1):
        return f"Did you mean '{nearest[0]}'?"
    return f"Choose from: {', '.join(names)}." if names else "There are none yet."
