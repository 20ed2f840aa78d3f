"""Hands out pages, at the same cost however large the study is.

A batch's items stand in a queue. Each rater walks down it once, taking items that have a free
place. An item whose place comes free again moves to the end, where every rater will still pass.
"""

import random
from collections.abc import Collection

from django.db import transaction
from django.db.models import Exists, F, OuterRef, QuerySet
from django.utils import timezone

from hits.models import OPEN_ITEMS, Assignment, Batch, Item, Rater, Rating, Study


def deal(batch: Batch, rater: Rater) -> Assignment | None:
    """The rater's open page, else a new one, else None: there is no work for them now."""
    study = batch.study
    with transaction.atomic():
        study.lock()
        last = Assignment.objects.filter(rater=rater, batch=batch).order_by("-number").first()
        if last and last.state == Assignment.State.OPEN:
            return last
        if study.state != Study.State.LIVE or study.simulated != (rater.origin == "simulated"):
            return None
        answered = last.answered_before if last else 0
        if last and last.state == Assignment.State.SUBMITTED:
            answered += len(last.items)
        if answered >= batch.most_per_rater and study.spec.crowd.pages_per_rater:
            return None
        passed = last.last_turn if last else 0
        turns = free_items(batch, rater, passed)
        if not turns and release(batch, overdue(batch)):
            turns = free_items(batch, rater, passed)
        if not turns:
            return None
        Item.objects.filter(pk__in=turns).update(held=F("held") + 1)
        now = timezone.now()
        return Assignment.objects.create(
            batch=batch,
            rater=rater,
            number=last.number + 1 if last else 1,
            items=random.sample(list(turns), len(turns)),
            last_turn=max(turns.values()),
            answered_before=answered,
            dealt_at=now,
            expires_at=now + batch.page_time,
        )


def free_items(batch: Batch, rater: Rater, passed: int) -> dict[int, int]:
    """The ids and turns of the next page's items."""
    seen = Rating.objects.filter(item=OuterRef("pk"), rater=rater)
    queue = Item.objects.filter(OPEN_ITEMS, ~Exists(seen), batch=batch, turn__gt=passed)
    return dict(queue.order_by("turn").values_list("pk", "turn")[: batch.per_page])


def overdue(batch: Batch) -> QuerySet[Assignment]:
    return batch.assignments.filter(state=Assignment.State.OPEN, expires_at__lt=timezone.now())


def release(batch: Batch, pages: QuerySet[Assignment]) -> int:
    """Returns open pages' items to the pool, and counts the pages. Needs the study's lock."""
    released = list(pages)
    for page in released:
        Item.objects.filter(pk__in=page.items).update(held=F("held") - 1)
        Assignment.objects.filter(pk=page.pk).update(state=Assignment.State.LAPSED)
    requeue(batch, {item for page in released for item in page.items})
    return len(released)


def requeue(batch: Batch, item_ids: Collection[int]) -> None:
    """Moves items to the end of the queue. Needs the study's lock."""
    if item_ids:
        batch.refresh_from_db(fields=["next_turn"])
        turns = enumerate(sorted(item_ids), batch.next_turn)
        Item.objects.bulk_update([Item(pk=pk, turn=turn) for turn, pk in turns], ["turn"], 100)
        batch.next_turn += len(item_ids)
        batch.save(update_fields=["next_turn"])


def release_abandoned() -> None:
    late = Assignment.objects.filter(state=Assignment.State.OPEN, expires_at__lt=timezone.now())
    for batch in Batch.objects.filter(pk__in=late.values("batch")).select_related("study"):
        with transaction.atomic():
            batch.study.lock()
            release(batch, overdue(batch))


def has_free_places(batch: Batch) -> bool:
    return batch.items.filter(OPEN_ITEMS).exists()
