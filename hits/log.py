"""Who did what to a study."""

from evalsite import acting
from hits.models import Study


def record(study: Study, what: str) -> None:
    user = acting.user.get()
    study.events.create(who=user.username if user else "the server", what=what)
