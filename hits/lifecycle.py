"""Pausing, closing and deleting a study, and withdrawing its items."""

from evalsite import staging
from evalsite.errors import InputError
from hits import dealing, ledger, log
from hits.models import Item, Rating, Study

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


def delete(study: Study, with_ratings: bool = False) -> None:
    """Only a study that nobody can be working on, and that no real money went into."""
    with study.locked():
        if has_real_ratings(study) and not with_ratings:
            raise InputError(
                f"{study.name} holds people's ratings, so it is kept. --with-ratings deletes them."
            )
        books = ledger.totals(study)
        if books.committed or (study.endpoint and study.state != State.CLOSED):
            raise InputError(f"{study.name} is on a marketplace. Close it and let it settle.")
        if books.spent and study.spec.crowd.channel != "mturk-sandbox":
            raise InputError(f"{study.name} has spent money, so it is kept.")
        at_work = study.raters.filter(assignments__state="open").exists()
        if not study.simulated and (study.state == State.LIVE or at_work):
            raise InputError(
                f"Raters may be at work on {study.name}. Close it and let them finish."
            )
        study.stage, study.state = Study.Stage.DISCARDED, State.CLOSED
        study.save(update_fields=["stage", "state"])
    staging.delete(study)


def withdraw(study: Study, number: int, withdrawn: bool = True) -> Item:
    """A withdrawn item is shown to nobody and enters no number. Its ratings are kept."""
    with study.locked():
        item = Item.objects.filter(batch__study=study, number=number).first()
        if not item:
            raise InputError(
                f"{study.name} has no item {number}. `study status` lists the numbers."
            )
        item.withdrawn = withdrawn
        item.save(update_fields=["withdrawn"])
        dealing.requeue(item.batch, [item.pk])
        item.batch.revise()
        log.record(study, f"{'Withdrew' if withdrawn else 'Put back'} item {number}.")
    return item
