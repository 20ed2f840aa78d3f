"""A batch's ratings and candidates, read from the database as columns."""

from dataclasses import dataclass
from functools import lru_cache

import polars as pl

from evalsite.database import CHUNK_ROWS, query, stream
from evalsite.tables.frames import frame
from evalsite.tables.numbers import MISSING
from generation.kinds import ASSERTION
from hits.models import REPORTED, Batch, Study
from hits.reports.evidence import FACET, NUMBER

METADATA = "metadata:"
REMEMBERED_BATCHES = 16


def facets_of(study: Study) -> list[str]:
    """What its results can be broken down by."""
    usual = ["predicate", "rank"] if study.kind == ASSERTION.name else ["rank"]
    own = [column for system in study.systems() for column in system.columns]
    return list(dict.fromkeys(usual + own))


def read_ratings(batch: Batch, after: int = 0) -> pl.DataFrame:
    """In order of arrival, with those of checks and withdrawn items. Reports are left out."""
    schema = {
        "id": pl.Int64(),
        "item": pl.Int64(),
        "rater": pl.Int64(),
        "page": pl.Int64(),
        "answer": pl.Enum(batch.question.values),
        "place": pl.UInt8(),
        "expected": pl.Categorical(),
        "withdrawn": pl.Boolean(),
        "seconds": pl.Float64(),
    }
    sql = """SELECT rating.id, item.number, rating.rater_id, page.id, answer, place, expected,
        withdrawn, seconds FROM hits_assignment AS page
        JOIN hits_rating AS rating ON assignment_id = page.id
        JOIN hits_item AS item ON item.id = item_id
        WHERE answer <> %s AND page.batch_id = %s AND rating.id > %s"""
    return frame(stream(sql, REPORTED, batch.pk, after), schema).sort("id")


def read_candidates(batch: Batch) -> pl.DataFrame:
    """With every facet, and with the score and any metadata that is all numbers."""
    fields = {
        "candidate": ("candidate", pl.Int64()),
        "system": ("system__name", pl.Categorical()),
        "item": ("item__number", pl.Int64()),
        "withdrawn": ("item__withdrawn", pl.Boolean()),
        "input": ("input", pl.Int64()),
        "group": ("group", pl.String()),
        FACET + "rank": ("rank", pl.String()),
        FACET + "dataset": ("candidate__dataset", pl.String()),
        NUMBER + "score": ("candidate__score", pl.Float64()),
    }
    if batch.study.kind == ASSERTION.name:
        fields[FACET + "predicate"] = "candidate__predicate", pl.String()
    keys = sorted({key for system in batch.study.systems() for key in system.columns} - {"dataset"})
    stored = [field for field, _ in fields.values()]
    schema = {name: kind for name, (_, kind) in fields.items()}
    if keys:
        stored.append("candidate__metadata")
        schema |= {METADATA + key: pl.String() for key in keys}
    rows = batch.picks.order_by("pk").values_list(*stored).iterator(CHUNK_ROWS)
    if keys:
        rows = ((*row, *((cells or {}).get(key, "") for key in keys)) for *row, cells in rows)
    found = frame(rows, schema)
    found = found.with_columns(pl.col("withdrawn").fill_null(False))
    if FACET + "predicate" in fields:
        found = found.with_columns(in_one_spelling(found[FACET + "predicate"]))
    for key in keys:
        cells = found.drop_in_place(METADATA + key)
        if FACET + key not in fields:
            found = found.with_columns(cells.alias(FACET + key))
        if key != "xintent" and (numbers := as_numbers(cells)) is not None:
            found = found.with_columns(numbers.alias(NUMBER + key))
    return found


def in_one_spelling(predicates: pl.Series) -> pl.Series:
    """Each system has its own."""
    written = predicates.unique().sort(descending=True)
    chosen = {name.casefold(): name for name in written}
    return predicates.replace({name: chosen[name.casefold()] for name in written})


def as_numbers(cells: pl.Series) -> pl.Series | None:
    numbers = cells.str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)
    is_blank = cells.str.to_lowercase().is_in(MISSING)
    return numbers.fill_nan(None) if (numbers.is_not_null() | is_blank).all() else None


class Fetcher:
    """Reads everything afresh."""

    def ratings(self, batch: Batch) -> pl.DataFrame:
        return read_ratings(batch)

    def candidates(self, batch: Batch) -> pl.DataFrame:
        return read_candidates(batch)


@dataclass
class Memory:
    """Each with the batch's revision from before it was read."""

    ratings: tuple[int, pl.DataFrame] | None = None
    candidates: tuple[int, pl.DataFrame] | None = None


@lru_cache(maxsize=REMEMBERED_BATCHES)
def memory_of(batch_key: str) -> Memory:
    return Memory()


def revision_of(batch: Batch) -> int:
    return int(query("SELECT revision FROM hits_batch WHERE id = %s", batch.pk)[0][0])


class RememberingFetcher(Fetcher):
    """For a web process. Within one revision ratings are only added, so it reads only the new.

    A study's ratings are written under its lock, so their ids rise in the order of their commits.
    """

    def ratings(self, batch: Batch) -> pl.DataFrame:
        memory = memory_of(batch.key)
        kept = memory.ratings
        found = with_newer(batch, kept[1]) if kept else None
        revision = revision_of(batch)  # after the newer ones, which may be of a later revision
        if found is None or not kept or kept[0] != revision:
            found = read_ratings(batch)
        memory.ratings = revision, found
        return found

    def candidates(self, batch: Batch) -> pl.DataFrame:
        memory, revision = memory_of(batch.key), revision_of(batch)
        kept = memory.candidates
        if not kept or kept[0] != revision:
            kept = memory.candidates = revision, read_candidates(batch)
        return kept[1]


def with_newer(batch: Batch, known: pl.DataFrame) -> pl.DataFrame | None:
    """None if the last known rating is gone, as after a restore."""
    tail = read_ratings(batch, known["id"][-1] - 1 if known.height else 0)
    if not tail.head(1).equals(known.tail(1)):
        return None
    return pl.concat([known, tail.slice(1)], rechunk=True) if tail.height > 1 else known


AFRESH, REMEMBERED = Fetcher(), RememberingFetcher()
