"""Pausing, resuming and closing a study."""

from evalsite.errors import InputError
from hits import log
from hits.models import Rating, Study

State = Study.State


def pause(study: Study) -> None:
    """No new page is dealt. Open pages can still be sent."""
    move(study, State.PAUSED, (State.LIVE, State.PAUSED), "paused")


def resume(study: Study) -> None:
    move(study, State.LIVE, (State.PAUSED, State.LIVE), "resumed")


def close(study: Study) -> None:
    """Like pausing, but for good."""
    move(study, State.CLOSED, tuple(State), "closed")


def move(study: Study, target: State, allowed: tuple[State, ...], done: str) -> None:
    with study.locked():
        if study.simulated and not study.endpoint and target != State.CLOSED:
            raise InputError(
                f"{study.name} holds simulated ratings, so people cannot rate it. "
                f"Run `evalsite study delete {study.name}`, and create it again."
            )
        if study.state not in allowed:
            hint = {"draft": " Use `study launch`.", "paused": " Use `study resume`."}
            raise InputError(
                f"{study.name} is {study.state}, so it cannot be {done}.{hint.get(study.state, '')}"
            )
        if study.state != target:
            log.record(study, f"{done.capitalize()}.")
        study.state = target
        study.save(update_fields=["state"])


def has_real_ratings(study: Study) -> bool:
    return not study.simulated and Rating.objects.filter(rater__study=study).exists()
