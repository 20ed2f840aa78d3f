"""A column of numbers as people write them."""

from pathlib import Path

import polars as pl

from evalsite.errors import InputError

MISSING = ["", "na", "n/a", "nan", "null", "none", "{}"]


def read_numbers(path: Path, cells: pl.Series, lines: pl.Series) -> pl.Series:
    """The cells as floats, null where missing. The column as a whole decides the decimal mark."""

    numbers = cells.cast(pl.Float64, strict=False)
    odd_rows = (~numbers.is_finite().fill_null(False) & (cells != "")).arg_true()
    odd = cells[odd_rows].str.replace("\N{MINUS SIGN}", "-", literal=True)

    def refuse(wrong: pl.Series, problem: str) -> None:
        if wrong.any():
            row = odd_rows[wrong.arg_true()[0]]
            raise InputError(
                f"{path}, line {lines[row]}: the {cells.name} '{cells[row]}' {problem}"
            )

    mended = odd.str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)
    refuse(
        ~odd.str.to_lowercase().is_in(MISSING) & ~mended.is_finite().fill_null(False),
        "is not a plain number. Write it like -1234.5, or leave the cell empty.",
    )
    has_comma = odd.str.contains(",", literal=True)
    if cells.str.contains(".", literal=True).any():
        refuse(has_comma, "has a comma, and others have a point. Write them all like -1234.5.")
    elif (odd.str.contains(r"^[+-]?[1-9]\d{0,2},\d{3}$") == has_comma).all():
        refuse(has_comma, "may have a decimal comma or a thousands mark. Write it like -1234.5.")
    return numbers.scatter(odd_rows, mended.fill_nan(None))
