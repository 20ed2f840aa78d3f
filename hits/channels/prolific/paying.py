"""Carries out decisions and bonuses, one at a time: in parallel they compete for one wallet."""

from statistics import mean, stdev
from typing import TYPE_CHECKING

from evalsite.errors import InputError
from hits import bonuses, ledger, money, reviewing
from hits.channels import calling, quiz
from hits.channels.prolific import api, collecting, sessions
from hits.models import Bonus, Submission

if TYPE_CHECKING:
    from hits.channels.prolific.channel import Prolific

Decision, Ground = Submission.Decision, Submission.Ground
GROUNDS: dict[str, str] = {
    Ground.NO_DATA: "NO_DATA",
    Ground.UNFINISHED: "FAILED_INSTRUCTIONS",
    Ground.TOO_QUICK: "TOO_QUICKLY",
    Ground.LOW_EFFORT: "LOW_EFFORT",
}
LEAST_REASON_LENGTH = 100


def check_rejection(session: Submission) -> None:
    sent = sessions.sent(session)
    session.ground = session.ground or ("" if sent else Ground.NO_DATA)
    if quiz.has_failed(session.posting.batch, session.rater):
        raise InputError("They failed the quiz, which Prolific allows no rejection for.")
    if session.finished and not sent:
        raise InputError("They found no work left, which is no ground for a rejection.")
    if len(session.reason) < LEAST_REASON_LENGTH:
        raise InputError(f"Prolific wants a reason of at least {LEAST_REASON_LENGTH} characters.")
    if session.ground not in GROUNDS:
        raise InputError(
            f"Prolific allows a rejection only on a --ground of {', '.join(GROUNDS)}. Disagreeing "
            "with others, or missing a check item, is none: exclude the rater, and pay them."
        )
    times = session.posting.submissions.filter(finished=True, ran_out=False).exclude(seconds=None)
    others = [one.seconds or 0 for one in times]
    least = mean(others) - 3 * stdev(others) if len(others) > 1 else 0
    untrue: dict[str, object] = {
        Ground.NO_DATA: sent and f"they sent {sent} answers",
        Ground.UNFINISHED: session.finished and "they finished",
        Ground.TOO_QUICK: (session.seconds is None or session.seconds >= least)
        and "they were not 3 standard deviations faster than the mean",
    }
    if fact := untrue.get(session.ground):
        raise InputError(f"The ground {session.ground} does not hold: {fact}.")


def decide(channel: "Prolific", session: Submission) -> None:
    path = f"submissions/{session.remote_id}/"

    def ask_to_return() -> None:
        if not api.once("GET", path).get("return_requested"):
            api.once("POST", f"{path}request-return/", {"request_return_reasons": [session.reason]})

    if session.decision == Decision.RETURN:
        return calling.persist(ask_to_return)
    body = {"action": "APPROVE"}
    if session.decision == Decision.REJECT:
        why = {"message": session.reason, "rejection_category": GROUNDS[session.ground]}
        body = {"action": "REJECT", **why}
    api.call("POST", f"{path}transition/", body)
    state = collecting.state_of(api.call("GET", path))
    with channel.study.locked():
        if state not in Submission.LEFT:  # the next listing deals with that
            reviewing.note_state(session, state)
        ledger.book(session.posting)
    return None


def alike_there(bonus: Bonus) -> int:
    """A bonus has no id on Prolific. All that shows is one more of its amount."""
    found = api.call("GET", f"submissions/{bonus.submission.remote_id}/")
    return int((found.get("bonus_payments") or []).count(bonus.amount))


def set_up(bonus: Bonus) -> tuple[str, int]:
    """An unpaid batch's id, and its price with fees."""
    line = f"{bonus.submission.remote_id},{money.units(bonus.amount)}"
    asked = {"study_id": bonus.submission.posting.remote_id, "csv_bonuses": line}
    batch = api.call("POST", "submissions/bonus-payments/", asked)
    if round(batch["amount"]) != bonus.amount:
        raise InputError(f"Prolific misread the amount of bonus {bonus.pk}, so it was not paid.")
    return batch["id"], round(batch["total_amount"])


def pay(channel: "Prolific", bonus: Bonus) -> None:
    """Each call to pay pays again, so it is made once, and only by whoever marks the attempt."""
    study = channel.study
    if bonus.state == Bonus.State.ATTEMPTED:
        if alike_there(bonus) > bonus.alike_before:
            ledger.end_bonus(study, bonus, paid=True)
        return
    alike = bonuses.of_study(study).filter(submission=bonus.submission, amount=bonus.amount)
    if alike.filter(state=Bonus.State.ATTEMPTED).exists():
        return  # the two could not be told apart
    before = max(alike_there(bonus), alike.filter(state=Bonus.State.PAID).count())
    batch, total = set_up(bonus)
    this = Bonus.objects.filter(pk=bonus.pk)
    with study.locked():
        ledger.require(study, total - bonus.line.committed)
        mark = {"state": Bonus.State.ATTEMPTED, "remote_id": batch, "alike_before": before}
        if not this.filter(state=Bonus.State.PLANNED).update(**mark):
            return
        study.ledger.filter(bonus=bonus).update(committed=total)
    try:
        api.once("POST", f"bulk-bonus-payments/{batch}/pay/")
    except calling.UnreachableError:
        this.update(state=Bonus.State.PLANNED)
        raise
    except calling.ServiceError as error:
        this.update(error=str(error))
    else:
        ledger.end_bonus(study, bonus, paid=True)
