"""Every counted rating, as CSV."""

from collections import defaultdict
from collections.abc import Iterator

from django.db.models import QuerySet

from evalsite.database import CHUNK_ROWS
from evalsite.tables.writing import csv_chunks
from hits.models import Batch, Rating, Study

HEADER = ["batch", "item", "rater", "text", "answer", "systems", "page_seconds", "origin"]


def counted_ratings(batch: Batch) -> QuerySet[Rating]:
    return Rating.objects.filter(item__batch=batch, item__withdrawn=False, place__isnull=False)


def export_csv(study: Study, real_ids: bool = False) -> Iterator[str]:
    """Raters go by pseudonym, unless their outside ids are asked for."""
    return csv_chunks(HEADER, rows(study, real_ids))


def rows(study: Study, real_ids: bool) -> Iterator[tuple[object, ...]]:
    for batch in study.batches.all():
        systems = defaultdict(set)
        for item, system in batch.picks.values_list("item", "system__name"):
            systems[item].add(system)
        name = "rater__outside_id" if real_ids else "rater__pseudonym"
        ratings = (
            counted_ratings(batch)
            .order_by("item__number", "place")
            .values_list(
                *("item", "item__number", name, "rater__pseudonym", "item__text", "answer"),
                *("assignment__seconds", "rater__origin"),
            )
        )
        for item, number, rater, pseudonym, text, answer, seconds, origin in ratings.iterator(
            CHUNK_ROWS
        ):
            yield (
                batch.name,
                number,
                rater or pseudonym,
                text,
                answer,
                "|".join(sorted(systems[item])),
                seconds,
                origin,
            )
