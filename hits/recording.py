"""The one door through which ratings enter."""

from collections.abc import Mapping

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from evalsite import database
from hits import dealing
from hits.models import REPORTED, Assignment, Batch, Item, Rating

RATING_COLUMNS = ["item_id", "rater_id", "assignment_id", "answer", "place"]


def record_page(batch: Batch, page: Assignment, answers: Mapping[int, str]) -> None:
    """Stores a page's answers, by item id, once: a second call changes nothing.

    A page that lapsed is still stored. Each answer counts if its item has a place left.
    """
    allowed = {*batch.question.values, REPORTED}
    if not set(answers) <= set(page.items) or not set(answers.values()) <= allowed:
        raise ValueError("These answers do not belong to this page.")
    with transaction.atomic():
        batch.study.lock()
        row = Assignment.objects.filter(pk=page.pk)
        state = row.values_list("state", flat=True).first()
        if state in (Assignment.State.SUBMITTED, None):
            return
        seconds = (timezone.now() - page.dealt_at).total_seconds()
        row.update(state=Assignment.State.SUBMITTED, seconds=round(seconds, 2))
        # A rater whose page lapsed may have met its items again. Their first answer stands.
        earlier = Rating.objects.filter(rater=page.rater_id, item__in=answers).values("item")
        fresh = Item.objects.filter(pk__in=answers).exclude(pk__in=earlier)
        places = {
            item: rated + 1 if rated < wanted and answers[item] != REPORTED else None
            for item, rated, wanted in fresh.values_list("pk", "rated", "wanted")
        }
        rows = [(item, page.rater_id, page.pk, answers[item], places[item]) for item in places]
        database.insert_rows(Rating, RATING_COLUMNS, rows)
        counted = [item for item, place in places.items() if place]
        held = int(state == Assignment.State.OPEN)
        Item.objects.filter(pk__in=counted).update(rated=F("rated") + 1, held=F("held") - held)
        if held and (unfilled := set(page.items) - set(counted)):
            Item.objects.filter(pk__in=unfilled).update(held=F("held") - 1)
            dealing.requeue(batch, unfilled)
