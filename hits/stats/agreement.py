"""Agreement between raters, from how often each item (row) got each answer (column)."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import krippendorff
import numpy as np
from numpy.typing import NDArray

from hits.stats.votes import Counts

Level = Literal["nominal", "ordinal", "interval"]

RESAMPLES = 1000
MAX_PATTERNS = 1000
MAX_PACKAGE_CELLS = 200_000  # it holds a table of answers by answers for every item


@dataclass(frozen=True)
class Alpha:
    value: float | None
    ci: tuple[float, float] | None = None
    reason: str | None = None
    """Why it is undefined."""


def pairable(counts: Counts) -> Counts:
    return rows_where(counts, counts.sum(axis=1) > 1)


def rows_where(counts: Counts, kept: NDArray[np.bool_]) -> Counts:
    return counts.T.compress(kept, axis=1).T  # still stored by column


def patterns_of(counts: Counts) -> tuple[Counts, Counts]:
    """The distinct rows, in an order that does not depend on the items', and how often each is."""
    ordered = counts.T.take(np.lexsort(counts.T.astype(np.min_scalar_type(counts.max()))), axis=1).T
    starts = np.flatnonzero(np.r_[True, (ordered[1:] != ordered[:-1]).any(axis=1)])
    return ordered[starts], np.diff(starts, append=len(ordered))


def alphas(
    counts: Counts, levels: Sequence[Level], scale: Sequence[float] | None = None
) -> dict[str, Alpha]:
    """Krippendorff (2011). `scale` gives each column's number, in rising or falling order."""
    counts = pairable(counts)
    if not len(counts):
        return dict.fromkeys(levels, Alpha(None, reason="no item has two ratings"))
    if (counts.sum(axis=0) > 0).sum() < 2:
        return dict.fromkeys(levels, Alpha(None, reason="every rating is the same"))
    numbers = np.arange(counts.shape[1], dtype=float) if scale is None else np.array(scale, float)
    patterns, often = patterns_of(counts)
    drawn_from, resamples = resample(patterns, often)
    found = {}
    for level in levels:
        if counts.size * counts.shape[1] <= MAX_PACKAGE_CELLS:
            value = krippendorff.alpha(
                value_counts=np.repeat(patterns, often, axis=0),
                value_domain=numbers,
                level_of_measurement=level,
            )
        else:
            value = weighted_alpha(patterns, often[None], level, numbers)[0]
        centre, *others = weighted_alpha(drawn_from, resamples, level, numbers)
        errors = (np.array(others) - centre) * np.sqrt(resamples[0].sum() / len(counts))
        errors, ci = errors[np.isfinite(errors)], None
        if len(errors) > RESAMPLES / 2 and len(drawn_from) > 1:
            low, high = value + np.quantile(errors, [0.025, 0.975])
            ci = float(low), min(1.0, float(high))
        found[str(level)] = Alpha(float(value), ci)
    return found


def resample(patterns: Counts, often: Counts) -> tuple[Counts, Counts]:
    """The items as they are, and then their bootstrap resamples, as weights of the patterns.

    Where nearly every item has a pattern of its own, a random part stands in for the whole.
    """
    chance = np.random.default_rng(0)
    if len(patterns) > MAX_PATTERNS:
        often = chance.multivariate_hypergeometric(often, MAX_PATTERNS)
        patterns, often = patterns[often > 0], often[often > 0]
    drawn = chance.multinomial(often.sum(), often / often.sum(), RESAMPLES)
    return patterns, np.vstack([often, drawn])


def weighted_alpha(
    patterns: Counts, weights: Counts, level: Level, numbers: NDArray[np.float64]
) -> NDArray[np.float64]:
    """Alpha for each row of weights. The package takes none, so it cannot resample quickly."""
    table = patterns.astype(float)
    totals, sizes = weights @ table, table.sum(axis=1)
    total = totals.sum(axis=1)
    if level == "nominal":
        within = sizes**2 - (table**2).sum(axis=1)
        overall = total**2 - (totals**2).sum(axis=1)
    else:
        places = totals.cumsum(axis=1) - totals / 2 if level == "ordinal" else numbers[None]
        within = sizes * (places**2 @ table.T) - (places @ table.T) ** 2
        overall = total * (totals * places**2).sum(axis=1) - (totals * places).sum(axis=1) ** 2
    observed = (weights * within / (sizes - 1)).sum(axis=1)
    varied = (totals > 0).sum(axis=1) > 1
    return 1 - (total - 1) * observed / np.where(varied, overall, np.nan)  # type: ignore[no-any-return]


def percent_agreement(counts: Counts) -> float | None:
    """The share of an item's pairs of ratings that agree, averaged over items (Fleiss 1971)."""
    counts = pairable(counts)
    if not len(counts):
        return None
    ratings = counts.sum(axis=1)
    return float(((counts * (counts - 1)).sum(axis=1) / (ratings * (ratings - 1))).mean())


def gwet_ac1(counts: Counts) -> float | None:
    """Gwet (2008). Unlike alpha, it stays high when raters agree and one answer prevails."""
    observed = percent_agreement(counts)
    rated = rows_where(counts, counts.sum(axis=1) > 0)
    if observed is None or counts.shape[1] < 2:
        return None
    shares = (rated / rated.sum(axis=1, keepdims=True)).mean(axis=0)
    by_chance = float(shares @ (1 - shares)) / (len(shares) - 1)
    return (observed - by_chance) / (1 - by_chance)
