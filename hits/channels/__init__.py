"""Where raters come from, one folder each."""
