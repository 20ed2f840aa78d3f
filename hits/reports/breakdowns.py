"""Splits a batch's candidates by a column."""

from collections.abc import Iterator

import polars as pl

from evalsite.errors import InputError, suggestion
from hits.reports.evidence import FACET

MAX_VALUES = 100
RANK_EDGES = (1, 2, 3, 5, 10, 20, 50, 100, 200, 500, 1000)
QUANTILES = 5


def split(candidates: pl.DataFrame, name: str) -> Iterator[tuple[str, pl.DataFrame]]:
    """By value. Ranks past 10 go in bands, and a column of many numbers in fifths."""
    if FACET + name not in candidates.columns:
        known = [
            column.removeprefix(FACET) for column in candidates.columns if column.startswith(FACET)
        ]
        raise InputError(f"There is no column '{name}' to break down by. {suggestion(name, known)}")
    cells = candidates[FACET + name].fill_null("")
    numbers = cells.cast(pl.Float64, strict=False).fill_nan(None)
    is_numeric = bool((numbers.is_not_null() | (cells == "")).all())
    if is_numeric and name == "rank" and (numbers > 10).any():
        bands = pl.Series(RANK_EDGES, dtype=pl.Float64).search_sorted(numbers, "left")
    elif is_numeric and cells.n_unique() > 4 * QUANTILES:
        bands = (numbers.rank("min") - 1) * QUANTILES // numbers.count()
    elif cells.n_unique() <= MAX_VALUES:
        bands = cells
    else:
        raise InputError(f"'{name}' has over {MAX_VALUES} values, too many to break down by.")
    parts = candidates.with_columns(band=bands, number=numbers, cell=cells)
    parts = parts.sort("number" if is_numeric else "cell", nulls_last=True)
    for part in parts.partition_by("band"):
        yield "–".join(dict.fromkeys([part["cell"][0], part["cell"][-1]])), part
