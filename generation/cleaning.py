"""From records as written to candidates as stored: tidied, checked, merged and numbered."""

from dataclasses import dataclass
from pathlib import Path

import polars as pl

from evalsite.database import chunks
from evalsite.errors import InputError
from evalsite.tables.numbers import read_numbers
from generation.formats.records import Contents
from generation.kinds import ASSERTION, TEXT, Kind

INPUT = ["dataset", "subject", "predicate"]
METADATA = "metadata:"  # keeps users' column names apart from ours


@dataclass(frozen=True)
class Cleaned:
    frame: pl.DataFrame
    duplicates: int
    needless_blanks: int
    """Empty outputs for inputs that also have a usable one."""


def tidy(column: str) -> pl.Expr:
    return pl.col(column).str.replace_all(r"\s+", " ").str.strip_chars()


def read_frame(path: Path, contents: Contents, dataset: str) -> pl.DataFrame:
    """One file's records, with every fault in them found before anything is stored."""
    names = ["subject", "predicate", "object", "score"]
    names += [METADATA + name for name in contents.metadata]
    schema = pl.Schema({"line": pl.UInt32(), **dict.fromkeys(names, pl.String())})
    # The line breaks in a free text are part of what is judged.
    tidied = [] if contents.kind is TEXT else [tidy(name) for name in names[:3]]
    pieces = [
        pl.DataFrame(list(zip(*chunk, strict=True)), schema, orient="col").with_columns(tidied)
        for chunk in chunks(contents.records)
    ]
    if not pieces:
        raise InputError(f"{path}: found no candidates in it (read as: {contents.format}).")
    frame = pl.concat(pieces, rechunk=False)
    for field in () if contents.kind is TEXT else ("subject", "predicate"):
        if (line := frame.filter(pl.col(field) == "")["line"].first()) is not None:
            raise InputError(
                f"{path}, line {line!s}: the {contents.kind.columns[field]} is empty. "
                "Fill it in or remove the row."
            )
    own_dataset = METADATA + "dataset"
    from_column = own_dataset in frame.columns and not dataset
    return frame.with_columns(
        score=read_numbers(path, frame["score"], frame["line"]),
        dataset=(tidy(own_dataset) if from_column else pl.lit(dataset)).cast(pl.Categorical),
    ).drop("line", own_dataset, strict=False)


def clean(frame: pl.DataFrame, kind: Kind) -> Cleaned:
    """Merges duplicates into the first, which keeps their best score, and numbers the outputs."""
    if kind is ASSERTION:
        first_spellings: dict[str, str] = {}
        spelling = {
            predicate: first_spellings.setdefault(predicate.casefold(), predicate)
            for predicate in frame["predicate"].unique(maintain_order=True)
        }
        if len(first_spellings) < len(spelling):
            frame = frame.with_columns(pl.col("predicate").replace(spelling))
    # Grouping by a hash takes a fraction of the memory that grouping by the text does.
    keys = frame.select(
        "score",
        input=pl.struct(INPUT).hash(),
        output=pl.col("object").hash(),
        usable=pl.col("object") != "",
        has_input=pl.col("subject") != "",
    ).select(
        "input",
        score=pl.col("score").max().over("input", "output"),
        # Without inputs, each empty output is a failure of its own.
        first=pl.struct("input", "output").is_first_distinct()
        | ~(pl.col("usable") | pl.col("has_input")),
        needless=pl.col("has_input") & ~pl.col("usable") & pl.col("usable").any().over("input"),
    )
    kept = keys["first"] & ~keys["needless"]
    blanks = int(keys["needless"].sum())
    keys = keys.filter(kept).with_columns(position=pl.int_range(pl.len()).over("input"))
    return Cleaned(
        frame.filter(kept).with_columns(keys["score"], keys["position"]),
        duplicates=frame.height - keys.height - blanks,
        needless_blanks=blanks,
    )
