"""Majority verdicts. Nothing breaks a tie."""

from enum import IntEnum

import numpy as np
from numpy.typing import ArrayLike, NDArray

Counts = NDArray[np.int64]


class Verdict(IntEnum):
    POSITIVE = 0
    NEGATIVE = 1
    UNDECIDED = 2
    INCOMPLETE = 3


def tally(items: Counts, answers: Counts, shape: tuple[int, int]) -> Counts:
    """How often each item (row) got each answer (column)."""
    return np.bincount(items * shape[1] + answers, minlength=shape[0] * shape[1]).reshape(shape)


def verdicts(positive: Counts, negative: Counts, rated: Counts, wanted: ArrayLike) -> Counts:
    """A side wins with more than half of all N ratings, abstentions included."""
    return np.select(
        [rated < np.asarray(wanted), 2 * positive > rated, 2 * negative > rated],
        [Verdict.INCOMPLETE, Verdict.POSITIVE, Verdict.NEGATIVE],
        Verdict.UNDECIDED,
    )
