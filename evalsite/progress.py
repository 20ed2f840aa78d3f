"""How long work tells its caller how far it is."""

from collections.abc import Callable

Progress = Callable[[int, int], None]
"""Called with the units done and their total, which is 0 while it is unknown."""


def silent(done: int, total: int) -> None:
    """For callers who do not ask."""
