"""Creates a posting's study on Prolific, and keeps it open for as long as it is needed."""

import math
from typing import TYPE_CHECKING

from django.db.models import Q
from django.urls import reverse
from django.utils import timezone
from django.utils.html import format_html

from evalsite import home
from hits import ledger
from hits.channels import calling, demand
from hits.channels.prolific import account, api, sessions
from hits.models import Posting, Study, Submission
from hits.studyfile import Range

if TYPE_CHECKING:
    from hits.channels.prolific.channel import Prolific

BLOCKING = "participant_group_blocklist"
PLACEHOLDERS = "&".join(f"{name}={{{{%{name}%}}}}" for name in sessions.PARAMETERS)


def filters(study: Study) -> list[api.Reply]:
    crowd = study.spec.crowd
    chosen: dict[str, list[str] | Range] = {}
    if crowd.approval_rate:
        chosen["approval_rate"] = Range(lower=crowd.approval_rate, upper=100)
    if crowd.approved:
        chosen["approval_numbers"] = Range(lower=crowd.approved, upper=10**6)
    if crowd.blocked:
        chosen["custom_blocklist"] = crowd.blocked
    return [
        {"filter_id": name, "selected_values": values}
        if isinstance(values, list)
        else {"filter_id": name, "selected_range": values.model_dump(exclude_none=True)}
        for name, values in [*chosen.items(), *crowd.filters.items()]
    ]


def request(posting: Posting) -> api.Reply:
    batch, study = posting.batch, posting.batch.study
    minutes, arrival = batch.session_minutes, home.address() + reverse("arrive", args=[batch.key])
    about = format_html(
        "<p>Read up to {} short texts, and answer one question about each: <b>{}</b></p><p>{}</p>",
        *(batch.session_items, batch.question.prompt, study.spec.consent.warning),
    )
    code = {"code": sessions.code(posting), "code_type": "COMPLETED", "actor": "participant"}
    return {
        "name": f"Rate short texts: {batch.question.prompt}",
        "internal_name": internal_name(posting),
        "description": str(about),
        "project": study.remote["project"],
        "external_study_url": f"{arrival}?{PLACEHOLDERS}",
        "prolific_id_option": "url_parameters",
        "total_available_places": posting.places,
        "estimated_completion_time": minutes,
        "maximum_allowed_time": math.ceil(max(2 + 2 * minutes + 2 * minutes**0.5, 4 * minutes)),
        "reward": posting.reward,
        "completion_codes": [code | {"actions": [{"action": "MANUALLY_REVIEW"}]}],
        "study_labels": ["annotation"],
        "content_warnings": ["sensitive"],
        "submissions_config": {
            "max_submissions_per_participant": batch.most_per_rater // batch.session_items
        },
        "filters": filters(study),
    }


def internal_name(posting: Posting) -> str:
    return f"{posting.batch.study.name}, {posting.batch.name} (evalsite {posting.batch.mark})"


def find(study: Study, posting: Posting) -> str:
    """The id of its study there, a published one first."""
    listed = api.listing(f"projects/{study.remote['project']}/studies/")
    found = [one for one in listed if one.get("internal_name") == internal_name(posting)]
    return min(found, key=lambda one: one.get("status") == "UNPUBLISHED")["id"] if found else ""


def group_of(channel: "Prolific", posting: Posting, remote: api.Reply | None = None) -> str:
    """The id of its block list: as stored, as its study there has it, or new."""
    stored, name = channel.study.remote, f"group {posting.pk}"
    if name not in stored:
        used = [one for one in (remote or {}).get("filters", ()) if one["filter_id"] == BLOCKING]
        new = {
            "name": f"Not needed for {internal_name(posting)}",
            "workspace_id": stored["workspace"],
        }
        group = (
            used[0]["selected_values"][0]
            if used
            else api.call("POST", "participant-groups/", new)["id"]
        )
        channel.remember(**{name: group})
    return str(channel.study.remote[name])


def create_draft(channel: "Prolific", posting: Posting) -> None:
    """A second draft would cost nothing: only the one whose id we store is ever published."""
    body = request(posting)
    blocking = {"filter_id": BLOCKING, "selected_values": [group_of(channel, posting)]}

    def find_or_create() -> str:
        if posting.attempted_at and (found := find(channel.study, posting)):
            return found
        posting.attempted_at = timezone.now()
        posting.save(update_fields=["attempted_at"])
        try:
            made = api.once("POST", "studies/", body | {"filters": [*body["filters"], blocking]})
        except calling.RefusedError:
            # Prolific's documents do not name this filter. Our own pages turn those people away.
            made = api.once("POST", "studies/", body)
        return str(made["id"])

    draft = calling.persist(find_or_create)
    Posting.objects.filter(pk=posting.pk, remote_id="").update(remote_id=draft)
    posting.refresh_from_db(fields=["remote_id"])


def keep_out(channel: "Prolific", posting: Posting) -> None:
    """Filters are frozen at publishing, but a group's members are not."""
    remote, name = channel.study.remote, f"kept out of {posting.pk}"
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
    status, has_places = remote["status"], ledger.open_places(posting, ledger.states(posting))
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
