"""Raters who come by our own links."""
