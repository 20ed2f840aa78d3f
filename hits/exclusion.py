"""Leaving a rater out of the numbers, and taking them back. Neither touches their pay."""

from collections import defaultdict
from collections.abc import Collection

from django.db.models.functions import Greatest

from evalsite import database
from evalsite.errors import InputError
from hits import dealing, log
from hits.models import REPORTED, Assignment, Batch, Item, Rater, Rating, Study


def find_rater(study: Study, name: str) -> Rater:
    found = study.raters.filter(pseudonym=name).first()
    if found := found or study.raters.exclude(outside_id="").filter(outside_id=name).first():
        return found
    raise InputError(f"{study.name} has no rater '{name}'. `evalsite study raters` lists them.")


def exclude(rater: Rater, reason: str) -> None:
    """Their ratings are kept and stop counting. Their items are rated again."""
    if not reason.strip():
        raise InputError("Give a reason for the exclusion. It is kept with the study.")
    change(rater, reason.strip())


def reinstate(rater: Rater) -> None:
    """Their ratings count again wherever the place has not been refilled."""
    change(rater, "")


def change(rater: Rater, reason: str) -> None:
    with rater.study.locked():
        rater.excluded = reason
        rater.save(update_fields=["excluded"])
        what = (
            f"Excluded {rater.pseudonym}: {reason}" if reason else f"Took back {rater.pseudonym}."
        )
        log.record(rater.study, what)
        for batch in rater.study.batches.all():
            if reason:
                pages = rater.assignments.filter(batch=batch, state=Assignment.State.OPEN)
                dealing.release(batch, pages)
            rated = rater.ratings.filter(item__batch=batch, item__expected="").values_list(
                "item", flat=True
            )
            for items in database.chunks(list(rated), 500):
                recount(batch, items)


def recount(batch: Batch, item_ids: Collection[int]) -> None:
    """Those who keep their places come first, and the earliest of the others fill the rest."""
    ratings = Rating.objects.filter(item__in=item_ids)
    usable = ratings.filter(rater__excluded="").exclude(answer=REPORTED).order_by("pk")
    counted: dict[int, list[Rating]] = defaultdict(list)
    for rating in sorted(usable, key=lambda rating: rating.place is None):
        if len(counted[rating.item_id]) < batch.study.spec.crowd.raters:
            counted[rating.item_id].append(rating)
    ratings.update(place=None)
    by_place, by_count = defaultdict(list), defaultdict(list)
    for item in item_ids:
        by_count[len(counted[item])].append(item)
        for place, rating in enumerate(counted[item], 1):
            by_place[place].append(rating.pk)
    for place, ids in by_place.items():
        Rating.objects.filter(pk__in=ids).update(place=place)
    for count, ids in by_count.items():
        Item.objects.filter(pk__in=ids).update(rated=count, wanted=Greatest("wanted", count))
    if batch.study.spec.crowd.stop_when_decided:
        dealing.ask_again(batch, item_ids)
    dealing.requeue(batch, item_ids)
