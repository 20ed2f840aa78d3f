"""Who the person at a link is: new, invited, or back again."""

from collections.abc import Sequence

from django.urls import reverse
from django.utils import timezone

from evalsite import database, home
from evalsite.errors import InputError
from hits import log
from hits.models import Batch, Rater, Study

MAX_ID_LENGTH = 200


def open_link(batch: Batch) -> str:
    return home.address() + reverse("enter", args=[batch.key])


def personal_path(batch: Batch, rater: Rater) -> str:
    return reverse("rate", args=[batch.key, rater.token])


def check_id(outside_id: str) -> str:
    outside_id = outside_id.strip()
    if len(outside_id) > MAX_ID_LENGTH or not outside_id.isprintable():
        raise InputError(f"A rater's id is at most {MAX_ID_LENGTH} printable characters.")
    return outside_id


def by_token(study: Study, token: str) -> Rater | None:
    sql = "SELECT * FROM hits_rater WHERE token = %s AND study_id = %s"
    return next(iter(Rater.objects.raw(sql, [token, study.pk])), None)


def returning(study: Study, outside_id: str, cookie: str) -> Rater | None:
    """An id in the link outranks a cookie: two panel members may share a browser."""
    if outside_id:
        return study.raters.filter(outside_id=outside_id).first()
    return by_token(study, cookie) if cookie.isalnum() else None


def admit(study: Study, outside_id: str, source: str) -> Rater:
    """The rater who has just consented at an open link."""
    details = {
        "origin": Rater.Origin.SELF_DECLARED,
        "consented_at": timezone.now(),
        "source": source,
    }
    with database.taking_turns():
        if outside_id:
            return study.raters.get_or_create(outside_id=outside_id, defaults=details)[0]
        return study.raters.create(**details)


def invite(study: Study, names: Sequence[str]) -> list[Rater]:
    """One rater for each name. A name that was invited before keeps its links."""
    if study.spec.crowd.is_paid:
        raise InputError(f"The raters of {study.name} come from a marketplace, not by invitation.")
    if not all(map(check_id, names)):
        raise InputError("A name is empty. Give each rater a name or a number.")
    with database.taking_turns():
        log.record(study, f"Invited raters: {len(names):,}.")
        details = {"origin": Rater.Origin.INVITED}
        return [
            study.raters.get_or_create(outside_id=name, defaults=details)[0]
            for name in dict.fromkeys(map(check_id, names))
        ]
