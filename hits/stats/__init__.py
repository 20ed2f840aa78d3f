"""The mathematics, on arrays. No Django."""
