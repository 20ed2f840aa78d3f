"""Follows each session's state on Prolific. The answers themselves are already ours."""

from datetime import datetime
from typing import TYPE_CHECKING

from hits import bonuses, dealing, ledger, reviewing
from hits.channels.prolific import api, sessions
from hits.models import Assignment, Bonus, Posting, Submission

if TYPE_CHECKING:
    from hits.channels.prolific.channel import Prolific

State = Submission.State
STATES = {
    "AWAITING REVIEW": State.SUBMITTED,
    "APPROVED": State.APPROVED,
    "PARTIALLY APPROVED": State.APPROVED,
    "REJECTED": State.REJECTED,
    "RETURNED": State.RETURNED,
    "SCREENED OUT": State.RETURNED,
    "TIMED-OUT": State.TIMED_OUT,
}


def state_of(row: api.Reply) -> str:
    return STATES.get(row["status"], State.WORKING)


def collect(channel: "Prolific", posting: Posting) -> None:
    known = dict(posting.submissions.values_list("remote_id", "state"))
    # Work may still come in after a session has timed out, or has been handed in early.
    unsure = posting.submissions.filter(decision="").exclude(
        state__in=[State.WORKING, State.APPROVED]
    )
    again = set(unsure.filter(assignments__isnull=False).values_list("remote_id", flat=True))
    again |= set(unsure.filter(finished=True).values_list("remote_id", flat=True))
    for row in api.listing("submissions/", study=posting.remote_id, ordering="started_at"):
        if known.get(row["id"]) != state_of(row) or row["id"] in again:
            with channel.study.locked():
                session = sessions.enrol(posting, row["id"], row["participant_id"])
                session.seconds = seconds(row) or session.seconds
                follow(channel, session, state_of(row))
                ledger.book(posting)


def seconds(row: api.Reply) -> float | None:
    try:
        started, ended = (datetime.fromisoformat(row[at]) for at in ("started_at", "completed_at"))
        return max(0, (ended - started).total_seconds())
    except (KeyError, TypeError, ValueError):
        return None


def follow(channel: "Prolific", session: Submission, state: str) -> None:
    batch, sent = session.posting.batch, sessions.sent(session)
    session.finished |= sent >= batch.session_items
    if state != State.WORKING:
        dealing.release(batch, session.assignments.filter(state=Assignment.State.OPEN))
    progress = f"It has {sent} of its {batch.session_items} answers."
    paid = bonuses.of_study(channel.study).filter(submission=session, kind=Bonus.Kind.WORK)
    if state == State.SUBMITTED and session.state in Submission.LEFT and paid.exists():
        session.decision = ""
        session.held = "It came in late, and a bonus has paid for its work."
    elif state == State.SUBMITTED and not paid.exists():
        reviewing.by_default(session, "" if session.finished else progress)
    elif state in Submission.LEFT and (sent or session.finished):
        if session.state == State.SUBMITTED and session.decision == Submission.Decision.APPROVE:
            session.decision = ""  # returned before our approval got there
        is_owed = state == State.TIMED_OUT and session.finished
        was_decided = bool(session.decision)
        reviewing.by_default(session, "" if is_owed else f"It is {state} and unpaid. {progress}")
        if session.decision and not was_decided:
            pay_as_bonus(channel, session)
    reviewing.note_state(session, state)


def pay_as_bonus(channel: "Prolific", session: Submission) -> None:
    """The API may be unable to approve a session that timed out. A bonus can surely pay it."""
    try:
        bonuses.pay_for_work(channel, session)
    except ledger.BudgetError:
        session.decision = ""
        session.held = "It was finished too late, and the budget is used up."
        channel.lacking += session.posting.cost(1)
