"""Timings through the doors that users use. docs/performance.md has the figures."""
