"""Keeps someone who opens a link again and again, and never answers, from holding all the work."""

import time
from datetime import timedelta

from django.db.models import Count
from django.http import HttpRequest
from django.utils import timezone
from django.utils.crypto import salted_hmac

from evalsite.middleware import client_address
from hits import dealing
from hits.models import Assignment, Batch, Rater, Study

State = Assignment.State

NEW_RATERS_A_MINUTE = 600
SUSPECT, SURELY_TOO_MANY = 5, 50
"""Unanswered first pages, from one address."""


def source(request: HttpRequest, study: Study) -> str:
    """Too short to name an address, and different in each study."""
    return salted_hmac(f"source {study.pk}", client_address(request)).hexdigest()[:4]


def is_flooding(study: Study, source: str) -> bool:
    recent = study.raters.filter(
        source=source, consented_at__gt=timezone.now() - timedelta(minutes=1)
    )
    return recent.count() >= NEW_RATERS_A_MINUTE


def hoarded(batch: Batch, asking: str) -> list[int]:
    """Pages that may be taken back early. One that is sent after all counts while there is room."""
    unanswered = batch.assignments.filter(answered_before=0).exclude(state=State.SUBMITTED)
    counts = (
        unanswered.exclude(rater__source="").values_list("rater__source").annotate(count=Count("*"))
    )
    usual = batch.reading_seconds + batch.per_page * batch.seconds_per_item
    found: list[int] = []
    for holder, count in counts.filter(count__gt=SUSPECT):
        pages = unanswered.filter(rater__source=holder, state=State.OPEN).order_by("dealt_at")
        if holder == asking and count <= SURELY_TOO_MANY:  # perhaps a class behind one router
            pages = pages.filter(dealt_at__lt=time.time() - usual)
        found += pages.values_list("pk", flat=True)
    return found


def deal_hoarded(batch: Batch, rater: Rater) -> dealing.Page | None:
    """Takes pages back only until there is work for this rater."""
    if rater.excluded or batch.study.state != Study.State.LIVE:
        return None
    if dealing.last_page(batch, rater).answered >= batch.most_per_rater:
        return None
    for pk in hoarded(batch, rater.source):
        with batch.study.locked():
            dealing.release(batch, batch.assignments.filter(pk=pk, state=State.OPEN))
            if page := dealing.deal(batch, rater):
                return page
    return None
