"""What a sample will be able to show, before anyone has rated it."""

from math import ceil, sqrt
from statistics import NormalDist

POWER = 0.8
TYPICAL_LENIENCY = 0.19
"""The standard deviation of precision between raters, near 50 %, at 0.55 on the probit scale."""
USUAL_RATERS = 10
normal = NormalDist()


def half_width(sample: int, raters: float | None = None) -> float:
    """Of the interval at its widest, which is at 50 %. Without `raters`, for the items alone."""
    of_raters = TYPICAL_LENIENCY**2 / raters if raters else 0
    return min(0.5, normal.inv_cdf(0.975) * sqrt(0.25 / sample + of_raters))


def distance(comparisons: int) -> float:
    """In standard errors. At worst, Holm's correction divides the level by their number."""
    return normal.inv_cdf(1 - 0.025 / max(1, comparisons)) + normal.inv_cdf(POWER)


def allowance(stop_early: bool, raters: float) -> float:
    """A test must also estimate raters' tastes, which takes this many times the sample.

    Fitted to simulations. Early stopping leaves fewer ratings for it, which tells in a small crowd.
    """
    return 1.19 + 1.3 / raters if stop_early else 1.11


def detectable(
    sample: int, comparisons: int = 1, stop_early: bool = False, raters: float = USUAL_RATERS
) -> float:
    """Between two systems either side of 50 %, where a difference is hardest to see."""
    reach = distance(comparisons) ** 2 * allowance(stop_early, raters) / 2
    return min(1.0, sqrt(reach / sample))


def sample_for(
    difference: float, comparisons: int = 1, stop_early: bool = False, raters: float = USUAL_RATERS
) -> int:
    return ceil(distance(comparisons) ** 2 * allowance(stop_early, raters) / 2 / difference**2)
