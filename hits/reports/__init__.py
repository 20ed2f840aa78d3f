"""From counted ratings to the numbers, and from the numbers to tables."""
