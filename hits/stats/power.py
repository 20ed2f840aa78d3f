"""What a sample will be able to show, before anyone has rated it."""

from math import ceil, sqrt
from statistics import NormalDist

POWER = 0.8
TYPICAL_LENIENCY = 0.19
"""The standard deviation of precision between raters, near 50 %, at 0.55 on the probit scale."""
UNKNOWN_TASTE = {False: 1.11, True: 1.23}
"""A test must also estimate raters' tastes. By simulation, without and with early stopping, that
takes this many times the sample."""

normal = NormalDist()


def half_width(sample: int, raters: float | None = None) -> float:
    """Of the interval at its widest, which is at 50 %. Without `raters`, for the items alone."""
    of_raters = TYPICAL_LENIENCY**2 / raters if raters else 0
    return min(0.5, normal.inv_cdf(0.975) * sqrt(0.25 / sample + of_raters))


def distance(comparisons: int) -> float:
    """In standard errors. At worst, Holm's correction divides the level by their number."""
    return normal.inv_cdf(1 - 0.025 / max(1, comparisons)) + normal.inv_cdf(POWER)


def detectable(sample: int, comparisons: int = 1, stop_early: bool = False) -> float:
    """Between two systems either side of 50 %, where a difference is hardest to see."""
    reach = distance(comparisons) ** 2 * UNKNOWN_TASTE[stop_early] / 2
    return min(1.0, sqrt(reach / sample))


def sample_for(difference: float, comparisons: int = 1, stop_early: bool = False) -> int:
    return ceil(distance(comparisons) ** 2 * UNKNOWN_TASTE[stop_early] / 2 / difference**2)
