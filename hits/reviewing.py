"""Deciding on submissions. A decision is stored here, and the next sync carries it out."""

import re
from collections.abc import Sequence

from django.db.models import Q, QuerySet

from evalsite.errors import InputError
from hits import bonuses, exclusion, ledger, log, syncing
from hits.models import Rating, Study, Submission

State, Decision = Submission.State, Submission.Decision
MAX_REASON_LENGTH = 1000


def submissions(study: Study) -> QuerySet[Submission]:
    found = Submission.objects.filter(posting__batch__study=study)
    return (
        found.select_related("rater", "posting")
        .prefetch_related("posting__batch__study")
        .order_by("pk")
    )


def held() -> QuerySet[Submission]:
    """Those that wait for a person."""
    undecided = Submission.objects.filter(state__in=[State.SUBMITTED, *Submission.LEFT])
    unreturned = Q(state=State.SUBMITTED, decision=Decision.RETURN)
    return undecided.filter((Q(decision="") & ~Q(held="")) | unreturned)


def waiting(study: Study) -> QuerySet[Submission]:
    return submissions(study) & held()


def find(study: Study, number: int) -> Submission:
    if found := submissions(study).filter(pk=number).first():
        return found
    raise InputError(f"{study.name} has no submission {number}. `study status` lists the waiting.")


def by_default(submission: Submission, fault: str) -> None:
    """Finished work is approved. Any other waits for a person, with its fault as the reason."""
    if not submission.decision:
        automatic = submission.posting.batch.study.spec.crowd.auto_approve
        submission.held = fault or ("" if automatic else "It is finished.")
        submission.decision = "" if submission.held else Decision.APPROVE


def note_state(submission: Submission, state: str) -> None:
    """Stores what the service says. Work that goes unpaid by our decision is not used."""
    changed = submission.state not in (state, State.APPROVED)
    submission.state = state if changed else submission.state
    submission.save()
    sent_back = state == State.RETURNED and submission.decision == Decision.RETURN
    if changed and (sent_back or state == State.REJECTED):
        leave_out(submission)


def leave_out(submission: Submission) -> None:
    submission.rater.refresh_from_db()
    has_ratings = Rating.objects.filter(assignment__submission=submission).exists()
    if has_ratings and not submission.rater.excluded:
        reason = f"Submission {submission.pk} went unpaid. {submission.reason}"
        exclusion.exclude(submission.rater, reason)


def approve(study: Study, numbers: Sequence[int]) -> None:
    """All of them or none. A session that was left is paid for its share, as a bonus."""
    channel = syncing.connected(study)
    with syncing.alone(study), study.locked():
        for submission in (find(study, number) for number in numbers):
            if submission.state == State.APPROVED or submission.decision == Decision.APPROVE:
                continue
            is_hit = bool(submission.posting.items)
            if submission.state == State.REJECTED and is_hit:
                ledger.require(study, submission.posting.cost(1))
            elif submission.state in Submission.LEFT and submission.held:
                bonuses.pay_for_work(channel, submission)
            elif submission.state != State.SUBMITTED:
                raise cannot(submission, "approved here")
            submission.decision = Decision.APPROVE
            submission.reason = ""
            submission.save()
            ledger.book(submission.posting)
            log.record(study, f"Approved submission {submission.pk}.")


def refuse(
    study: Study, number: int, decision: Submission.Decision, reason: str, ground: str = ""
) -> None:
    """Rejects a submission, or asks its rater to return it."""
    channel = syncing.connected(study)
    with syncing.alone(study), study.locked():
        submission = find(study, number)
        if submission.state == State.REJECTED and decision == Decision.REJECT:
            return
        has_left = submission.state in Submission.LEFT and submission.decision != Decision.APPROVE
        if submission.state != State.SUBMITTED and not has_left:
            raise cannot(submission, "refused")
        submission.decision, submission.ground = decision, ground
        submission.reason = checked_reason(reason)
        if has_left:
            leave_out(submission)
        else:
            channel.check_refusal(submission)
        submission.save()
        log.record(study, f"Decided to {decision} submission {number}.")


def cannot(submission: Submission, what: str) -> InputError:
    return InputError(f"Submission {submission.pk} is {submission.state}, so it cannot be {what}.")


def checked_reason(reason: str) -> str:
    reason = " ".join(reason.split())
    if not 0 < len(reason) <= MAX_REASON_LENGTH or re.search(r"[^ -~\xa0-\ud7ff]", reason):
        raise InputError(
            f"Give a reason of 1 to {MAX_REASON_LENGTH:,} characters, with no emoji. "
            "The rater will read it."
        )
    return reason
