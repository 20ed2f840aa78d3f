"""Heavy results, kept until anything that they depend on changes."""

from collections.abc import Callable
from contextlib import suppress
from importlib.metadata import version
from typing import TypeVar

from django.core.cache import cache
from django.db.models import Count, Max, Sum

from evalsite import jobs
from generation.models import Score
from hits.models import Assignment, Study

Value = TypeVar("Value")

RELEASE = version("evalsite")


def current(study: Study, what: object, compute: Callable[[], Value]) -> Value:
    """Ratings come only with a page or a new state, and every other change is in the log."""
    pages = Assignment.objects.filter(batch__study=study).exclude(state=Assignment.State.OPEN)
    scores = Score.objects.filter(system__in=study.systems())
    stamp = [
        list(pages.values_list("state").annotate(Count("pk")).order_by("state")),
        [study.state, study.simulated, study.raters.count()],
        study.events.aggregate(Max("pk")),
        scores.aggregate(Max("pk"), Count("pk")),
        study.ledger.aggregate(Sum("spent")),
    ]
    key = jobs.fingerprint([RELEASE, study.pk, str(study.created_at), what])
    kept: tuple[object, Value] | None = cache.get(key)
    if not kept or kept[0] != stamp:
        kept = stamp, compute()
        with suppress(OSError):  # a full disk need not hide the result
            cache.set(key, kept)
    return kept[1]
