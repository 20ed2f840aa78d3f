"""Creates each posting's HIT once: by its token within a day, and by its annotation after that."""

import re
import secrets
from datetime import timedelta
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from django.utils import timezone

from evalsite import database
from hits import ledger, money, pages
from hits.channels import calling, demand
from hits.channels.mturk import questions
from hits.models import Posting, Study

if TYPE_CHECKING:
    from hits.channels.mturk.channel import MTurk

LIFETIME = timedelta(days=30)
AUTO_APPROVAL = timedelta(days=7)
LIST_LAG = timedelta(minutes=15)
DISPOSAL = timedelta(days=120)
AT_ONCE = 200
APPROVAL_RATE, APPROVED, LOCALE = (f"000000000000000000{end}" for end in ("L0", "40", "71"))


def keep_out(channel: "MTurk") -> None:
    """Gives the qualification that no HIT admits to those who are to get no more work."""
    study, api = channel.study, channel.api
    if "qualification" not in study.remote:
        # A fresh name for each try: names are unique, and a stray qualification does no harm.
        reply = calling.persist(
            lambda: api.once(
                "create_qualification_type",
                Name=f"Has taken part in study {secrets.token_hex(6)}",
                Description="Marks workers from whom this study needs no more answers.",
                QualificationTypeStatus="Active",
            )
        )
        channel.remember(qualification=reply["QualificationType"]["QualificationTypeId"])
    wanted = demand.kept_out(study) | demand.at_their_share(study) | set(study.spec.crowd.blocked)
    marked = set(study.remote.get("kept_out", ()))

    def change(worker: str) -> None:
        whom = {"QualificationTypeId": study.remote["qualification"], "WorkerId": worker}
        try:
            if worker in wanted:
                quietly = {"IntegerValue": 1, "SendNotification": False}
                api.call("associate_qualification_with_worker", **whom, **quietly)
            else:
                api.call("disassociate_qualification_from_worker", **whom)
        except calling.RefusedError as error:
            if worker in wanted or not error.says("does not exist", "status of"):
                raise

    for worker, _ in calling.each(change, wanted ^ marked, channel.problems):
        marked ^= {worker}
        channel.remember(kept_out=sorted(marked))


def requirements(study: Study) -> list[dict[str, Any]]:
    crowd = study.spec.crowd
    least = {
        APPROVAL_RATE: 95 if crowd.approval_rate is None else crowd.approval_rate,
        APPROVED: 100 if crowd.approved is None else crowd.approved,
    }
    found: list[tuple[str, str, dict[str, Any]]] = [
        (name, "GreaterThanOrEqualTo", {"IntegerValues": [value]})
        for name, value in least.items()
        if value
    ]
    if crowd.countries:
        found.append((LOCALE, "In", {"LocaleValues": [{"Country": c} for c in crowd.countries]}))
    found.append((study.remote["qualification"], "DoesNotExist", {}))
    return [{"QualificationTypeId": name, "Comparator": how, **rest} for name, how, rest in found]


def request(posting: Posting, host: str) -> dict[str, Any]:
    batch = posting.batch
    title = re.sub(
        r"[^ -\ud7ff]", "", " ".join(f"Rate short texts: {batch.question.prompt}".split())
    )
    return {
        "Title": title[:128],
        "Description": "Answer one question about each text. Some texts may be offensive.",
        "Keywords": "rating, text, language, research",
        "Reward": money.units(posting.reward),
        "MaxAssignments": posting.places,
        "AssignmentDurationInSeconds": max(30, int(batch.page_time.total_seconds())),
        "LifetimeInSeconds": int(LIFETIME.total_seconds()),
        "AutoApprovalDelayInSeconds": int(AUTO_APPROVAL.total_seconds()),
        "QualificationRequirements": requirements(batch.study),
        "Question": questions.html_question(batch, pages.shown_items(batch, posting.items), host),
        "RequesterAnnotation": f"{batch.mark}-{posting.key}",
        "UniqueRequestToken": posting.key,
    }


def find_lost(channel: "MTurk") -> None:
    """Looks for the HITs that we asked for and heard nothing about."""
    unpublished = channel.postings().filter(remote_id="", ended=False)
    lost = {posting.key: posting for posting in unpublished.exclude(attempted_at=None)}
    for hit in channel.api.listing("list_hits", "HITs") if lost else ():
        if posting := lost.pop(hit.get("RequesterAnnotation", "").partition("-")[2], None):
            published(posting, hit["HITId"])
    now = timezone.now()
    for posting in unpublished.all():
        surely_absent = not posting.attempted_at or posting.attempted_at < now - LIST_LAG
        if surely_absent and (posting.retired or channel.study.state == Study.State.CLOSED):
            with channel.study.locked():
                posting.ended = True
                posting.save(update_fields=["ended"])
                ledger.book(posting)


def published(posting: Posting, hit_id: str) -> None:
    with database.taking_turns():
        Posting.objects.filter(pk=posting.pk).update(remote_id=hit_id, offered=posting.places)


def publish(channel: "MTurk") -> None:
    due = channel.postings().filter(remote_id="", ended=False, retired=False)
    if (forgotten := due.filter(attempted_at__lt=timezone.now() - DISPOSAL)).exists():
        channel.problems.append(
            "Some HITs were asked for so long ago that MTurk no longer lists them. They may have "
            "been paid for, so they are not sent again. Close the study."
        )
    for chunk in database.chunks(list(due.exclude(pk__in=forgotten)), AT_ONCE):
        if not channel.is_live():
            return
        api, refusals = channel.api, len(channel.problems)
        host = urlsplit(api.address).hostname or ""
        requests = {posting: request(posting, host) for posting in channel.with_batches(chunk)}
        due.filter(pk__in=[posting.pk for posting in chunk]).update(attempted_at=timezone.now())

        def create(posting: Posting, requests: dict[Posting, Any] = requests) -> str:
            try:
                return str(channel.api.call("create_hit", **requests[posting])["HIT"]["HITId"])
            except calling.RefusedError as error:
                found = re.search(r'ID "?([A-Z0-9]+)', str(error))
                if found and error.says("HitAlreadyExists", "already exists"):
                    return found[1]
                raise

        for posting, hit_id in calling.each(create, chunk, channel.problems):
            published(posting, hit_id)
        if len(channel.problems) - refusals == len(chunk):
            return  # such as for lack of funds: the rest would fare no better
