"""Prolific: one of its studies for each batch, whose sessions run on our own pages."""
