"""A web process keeps each batch's columns, so that a live study's pages read only what is new."""

from dataclasses import dataclass
from functools import lru_cache

import polars as pl

from evalsite.database import query
from hits.models import Batch
from hits.reports.fetching import Fetcher, read_candidates, read_ratings

REMEMBERED_BATCHES = 16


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
    """Within one revision of a batch, ratings are only added.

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


REMEMBERED = RememberingFetcher()
