"""How far a study has got, and what needs the researcher's eye."""

from dataclasses import dataclass
from statistics import median

from django.db.models import Count, F, Q, Sum

from hits.models import REPORTED, Assignment, Batch, Item, Rating, Study


@dataclass(frozen=True)
class BatchStatus:
    batch: Batch
    items: int
    complete: int
    ratings: int
    wanted: int
    raters: int
    open_pages: int
    median_seconds: float | None


@dataclass(frozen=True)
class Reported:
    item: Item
    reports: int


def batch_status(batch: Batch) -> BatchStatus:
    items = batch.items.filter(withdrawn=False).aggregate(
        items=Count("*"),
        complete=Count("pk", filter=Q(rated=F("wanted"))),
        ratings=Sum("rated", default=0),
        all_wanted=Sum("wanted", default=0),
    )
    submitted = batch.assignments.filter(state=Assignment.State.SUBMITTED)
    pages = list(submitted.values_list("rater", "seconds"))
    times = [seconds for _, seconds in pages if seconds is not None]
    return BatchStatus(
        batch,
        items["items"],
        items["complete"],
        items["ratings"],
        items["all_wanted"],
        raters=len({rater for rater, _ in pages}),
        open_pages=batch.assignments.filter(state=Assignment.State.OPEN).count(),
        median_seconds=median(times) if times else None,
    )


def reported_items(study: Study) -> list[Reported]:
    reports = Rating.objects.filter(answer=REPORTED, item__batch__study=study)
    counts = dict(reports.values_list("item").annotate(count=Count("*")))
    items = Item.objects.filter(pk__in=reports.values("item")).order_by("number")
    return [Reported(item, counts.get(item.pk, 1)) for item in items]
