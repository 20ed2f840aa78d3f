"""Majority verdicts. Nothing breaks a tie."""

from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from hits.stats.majority import is_settled

Counts = NDArray[np.int64]
Floats = NDArray[np.float64]


class Verdict(IntEnum):
    POSITIVE = 0
    NEGATIVE = 1
    UNDECIDED = 2
    INCOMPLETE = 3


def tally(items: Counts, answers: Counts, shape: tuple[int, int]) -> Counts:
    """How often each item (row) got each answer (column)."""
    often = np.bincount(answers * shape[0] + items, minlength=shape[0] * shape[1])
    return often.reshape(shape, order="F")  # by column, in which sums over a row are far quicker


def verdicts(
    positive: Counts, negative: Counts, rated: Counts, wanted: Counts, stop_early: bool = False
) -> Counts:
    """A side wins with more than half of all N ratings, abstentions included."""
    complete = is_settled(positive, negative, rated, wanted) if stop_early else rated >= wanted
    return np.select(
        [~complete, 2 * positive > wanted, 2 * negative > wanted],
        [Verdict.INCOMPLETE, Verdict.POSITIVE, Verdict.NEGATIVE],
        Verdict.UNDECIDED,
    )


def majorities(counts: Counts, wanted: Counts) -> Counts:
    """The column that has more than half of each item's N ratings, or else -1."""
    return np.where(2 * counts.max(axis=1, initial=0) > wanted, counts.argmax(axis=1), -1)
