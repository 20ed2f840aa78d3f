"""MTurk's fees. It has no call that tells them."""

LARGE_HIT = 10
"""From this many places the fee doubles, and a smaller HIT can never grow to it."""


def fee(amount: int, percent: int = 20) -> int:
    """Rounded half up, and at least a cent."""
    return max(1, (amount * percent + 50) // 100)


def hit_price(reward: int, places: int) -> int:
    return places * (reward + fee(reward, 40 if places >= LARGE_HIT else 20))
