"""Agreement between raters, from how often each item (row) got each answer (column)."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import krippendorff

from hits.stats.votes import Counts

Level = Literal["nominal", "ordinal", "interval", "ratio"]


@dataclass(frozen=True)
class Alpha:
    value: float | None
    reason: str | None = None
    """Why it is undefined."""


def pairable(counts: Counts) -> Counts:
    paired: Counts = counts[counts.sum(axis=1) > 1]
    return paired


def alpha(counts: Counts, level: Level, scale: Sequence[float] | None = None) -> Alpha:
    """Krippendorff (2011). `scale` gives each column's number, in rising or falling order."""
    counts = pairable(counts)
    if not len(counts):
        return Alpha(None, "no item has two ratings")
    if (counts.sum(axis=0) > 0).sum() < 2:
        return Alpha(None, "every rating is the same")
    value = krippendorff.alpha(value_counts=counts, value_domain=scale, level_of_measurement=level)
    return Alpha(float(value))


def percent_agreement(counts: Counts) -> float | None:
    """The share of an item's pairs of ratings that agree, averaged over items (Fleiss 1971)."""
    counts = pairable(counts)
    if not len(counts):
        return None
    ratings = counts.sum(axis=1)
    return float(((counts * (counts - 1)).sum(axis=1) / (ratings * (ratings - 1))).mean())
