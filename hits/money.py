"""Money is a whole number of cents."""

import math
from decimal import Decimal


def cents(amount: float) -> int:
    return round(Decimal(str(amount)) * 100)


def wage(seconds: float, hourly_cents: int) -> int:
    """The pay for this much work, rounded in the rater's favour."""
    return math.ceil(Decimal(str(round(seconds, 6))) * hourly_cents / 3600)


def show(amount: int, currency: str) -> str:
    return f"{Decimal(amount) / 100:,.2f} {currency}"
