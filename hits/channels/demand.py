"""What a marketplace is still needed for, and who is not."""

from django.db.models import Count, F

from hits.models import REPORTED, Batch, Rating, Study

MAX_REPORTS = 5
"""Otherwise one offensive item would be bought again and again, until the budget is gone."""


def shortfall(batch: Batch) -> dict[int, int]:
    """The ratings that each item lacks, in the items' order."""
    reports = Rating.objects.filter(answer=REPORTED, item__batch=batch, rater__excluded="")
    often = reports.values("item").annotate(count=Count("*")).filter(count__gte=MAX_REPORTS)
    lacking = batch.items.filter(withdrawn=False, rated__lt=F("wanted")).order_by("number")
    found = lacking.exclude(pk__in=often.values("item")).values_list("pk", "wanted", "rated")
    return {pk: wanted - rated for pk, wanted, rated in found}


def kept_out(study: Study) -> set[str]:
    """The marketplace ids of the raters who are to get no more work."""
    return set(study.raters.exclude(excluded="").values_list("outside_id", flat=True))


def at_their_share(study: Study) -> set[str]:
    """For where we do not deal the pages, and can only keep a rater out of the whole study."""
    most = sum(batch.most_per_rater for batch in study.batches.all())
    if not study.spec.crowd.max_share:
        return set()
    full = study.raters.annotate(count=Count("ratings")).filter(count__gte=most)
    return set(full.values_list("outside_id", flat=True))
