"""Every counted rating, as CSV."""

from collections.abc import Iterator

from django.db.models import QuerySet, TextField, Value
from django.db.models.functions import Coalesce, NullIf

from evalsite.database import CHUNK_ROWS
from evalsite.tables.writing import csv_chunks
from generation.models import System
from hits.models import Batch, Pick, Rating, Study

HEADER = ["batch", "item", "rater", "text", "answer", "systems", "page_seconds", "origin"]


def counted_ratings(batch: Batch) -> QuerySet[Rating]:
    return Rating.objects.filter(item__batch=batch, item__withdrawn=False, place__isnull=False)


def export_csv(study: Study, real_ids: bool = False) -> Iterator[str]:
    """Raters go by pseudonym, unless their outside ids are asked for."""
    return csv_chunks(HEADER, rows(study, real_ids))


def rows(study: Study, real_ids: bool) -> Iterator[tuple[object, ...]]:
    """Read a stretch of items at a time, so that an item's text is fetched once, not N times."""
    systems = dict(System.objects.filter(name__in=study.spec.systems).values_list("pk", "name"))
    for batch in study.batches.all():
        last_number = 0
        items = batch.items.order_by("number").values_list("pk", "number", "text")
        while stretch := list(items.filter(number__gt=last_number)[:CHUNK_ROWS]):
            within = {"item__batch": batch, "item__number__range": (stretch[0][1], stretch[-1][1])}
            last_number = stretch[-1][1]
            sources: dict[int, str] = {}
            picks = Pick.objects.filter(**within).values_list("item", "system").distinct()
            for item, system in sorted(picks):
                name = systems[system]
                sources[item] = f"{sources[item]}|{name}" if item in sources else name
            shown = {pk: (number, text, sources[pk]) for pk, number, text in stretch}
            rater = Coalesce(
                NullIf("rater__outside_id", Value("", TextField())), "rater__pseudonym"
            )
            ratings = counted_ratings(batch).filter(**within).order_by("item__number", "place")
            for item, name, answer, seconds, origin in ratings.values_list(
                "item",
                rater if real_ids else "rater__pseudonym",
                "answer",
                "assignment__seconds",
                "rater__origin",
            ):
                number, text, source = shown[item]
                yield batch.name, number, name, text, answer, source, seconds, origin
