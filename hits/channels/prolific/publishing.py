"""Keeps a posting's study on Prolific open for as long as it is needed, and to whom."""

import math
from typing import TYPE_CHECKING

from django.db.models import Q
from django.utils import timezone

from hits import ledger
from hits.channels import calling, demand
from hits.channels.prolific import account, api
from hits.channels.prolific.drafts import group_of
from hits.models import Posting, Submission

if TYPE_CHECKING:
    from hits.channels.prolific.channel import Prolific


def keep_out(channel: "Prolific", posting: Posting) -> None:
    """Filters are frozen at publishing, but a group's members are not."""
    remote = channel.study.remote
    name = f"kept out of {posting.pk}"
    # Whoever found less work than a session holds would be paid for none on coming again.
    short = posting.submissions.filter(Q(ran_out=True) | Q(decision=Submission.Decision.RETURN))
    wanted = demand.kept_out(channel.study) | set(short.values_list("rater__outside_id", flat=True))
    marked = set(remote.get(name, ()))
    path = f"participant-groups/{group_of(channel, posting)}/participants/"
    for method, ids in (("POST", wanted - marked), ("DELETE", marked - wanted)):
        if ids:
            api.call(method, path, {"participant_ids": sorted(ids)})
            marked ^= ids
            channel.remember(**{name: sorted(marked)})


def add_places(channel: "Prolific", posting: Posting, lacking: dict[int, int]) -> None:
    """Only once every place is used and nobody is at work is it known how many more it takes."""
    states = ledger.states(posting)
    if ledger.open_places(posting, states) or states[Submission.State.WORKING]:
        return
    needed = max(
        *lacking.values(), math.ceil(sum(lacking.values()) / posting.batch.session_ratings)
    )
    left = ledger.totals(channel.study).left
    more = min(needed, left // posting.cost(1))
    if more > 0:
        price = max(posting.price, account.price(posting.reward, posting.places + more))
        try:
            with channel.study.locked():
                ledger.add_places(channel.study, posting, posting.places + more, price)
        except ledger.BudgetError as error:
            channel.lacking += error.lacking
    if more < needed:
        channel.lacking += posting.cost(needed - max(0, more))


def transition(posting: Posting, action: str, before: str) -> None:
    path = f"studies/{posting.remote_id}/"
    try:
        api.call("POST", f"{path}transition/", {"action": action})
    except calling.RefusedError:
        if api.call("GET", path)["status"] == before:  # else our own lost call has done it
            raise


def open_up(channel: "Prolific", posting: Posting, remote: api.Reply) -> None:
    path = f"studies/{posting.remote_id}/"
    if remote["total_available_places"] < posting.places:
        api.call("PATCH", path, {"total_available_places": posting.places})
        remote = api.call("GET", path)
    status = remote["status"]
    has_places = ledger.open_places(posting, ledger.states(posting))
    if status == "UNPUBLISHED":
        transition(posting, "PUBLISH", status)
    elif (status == "PAUSED" and posting.withheld_at) or (
        status == "AWAITING REVIEW" and has_places
    ):
        transition(posting, "START", status)
    elif status in ("PAUSED", "COMPLETED") and has_places:
        channel.problems.append(
            f"{posting.batch.name} was stopped on Prolific's own site. Start it there, or close it."
        )
    posting.withheld_at = None
    posting.save(update_fields=["withheld_at"])


def withhold(posting: Posting, status: str) -> None:
    if status == "ACTIVE":
        posting.withheld_at = timezone.now()
        posting.save(update_fields=["withheld_at"])
        transition(posting, "PAUSE", status)


def stop(posting: Posting, status: str) -> bool:
    """Says whether it has stopped."""
    path = f"studies/{posting.remote_id}/"
    if status == "UNPUBLISHED":
        try:
            api.call("DELETE", path)  # refused if a call to publish it has landed after all
        except calling.RefusedError as error:
            if error.code != "404":
                raise
        posting.deleted = True
        return True
    if status in ("ACTIVE", "PAUSED"):
        transition(posting, "STOP", status)
        status = api.call("GET", path)["status"]
    return status in ("AWAITING REVIEW", "COMPLETED")
