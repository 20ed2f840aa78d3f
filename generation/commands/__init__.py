"""Commands that make and show systems."""
