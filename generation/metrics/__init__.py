"""Automatic metrics, against references that people wrote."""
