"""Confidence intervals for a precision."""

from math import sqrt
from statistics import NormalDist

Z = NormalDist().inv_cdf(0.975)


def wilson(positive: int, total: int) -> tuple[float, float]:
    """The 95 % score interval (Wilson 1927). `total` must be above 0."""
    centre = (positive + Z**2 / 2) / (total + Z**2)
    reach = Z * sqrt(positive * (total - positive) / total + Z**2 / 4) / (total + Z**2)
    return 0.0 if positive == 0 else centre - reach, 1.0 if positive == total else centre + reach
